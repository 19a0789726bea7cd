//! The R²BF network.

use std::path::PathBuf;

use fsmith::jobs::net;
use pyo3::prelude::*;

use crate::control::Control;
use crate::data::Sample;
use crate::error::Result;
use crate::model::Model;
use crate::outcome::Outcome;
use crate::settings;

#[pyfunction]
pub fn net_train(
    py: Python<'_>,
    control: &Control,
    sample: &Sample,
    keywords: &str,
    checkpoint: Option<PathBuf>,
) -> Result<Outcome> {
    control.run(py, || {
        let (settings, report) = (settings::parse(keywords)?, |progress| control.report(progress));
        let trained = net::train(&sample.0, &settings, checkpoint.as_deref(), &control.budget, report)?;
        Ok(Outcome::of(&trained)?.warning(&trained.warnings).with(trained.network))
    })
}

#[pyfunction]
pub fn net_extract(
    py: Python<'_>,
    control: &Control,
    network: &Model,
    sample: &Sample,
    cluster_distance: Option<f64>,
    noise: &str,
) -> Result<Outcome> {
    control.run(py, || {
        let found = net::extract(network.network()?, &sample.0, cluster_distance, noise.parse()?, &control.budget)?;
        Ok(Outcome::of(&found)?.warning(&found.warnings).with(found.machine))
    })
}

#[pyfunction]
pub fn net_inject(py: Python<'_>, control: &Control, machine: &Model, keywords: &str) -> Result<Outcome> {
    control.run(py, || {
        let injected = net::inject(machine.machine()?, &settings::parse(keywords)?)?;
        Ok(Outcome::of(&injected)?.with(injected.network))
    })
}

#[pyfunction]
pub fn net_certify(py: Python<'_>, control: &Control, network: &Model, machine: &Model) -> Result<Outcome> {
    control.run(py, || Outcome::of(&net::certify(network.network()?, machine.machine()?, &control.budget)?))
}
