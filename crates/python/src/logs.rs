//! Logs that have no labels.

use fsmith::jobs::GenerateSettings;
use fsmith::jobs::log::{self, ScoreSettings};
use pyo3::prelude::*;
use serde_json::Value;

use crate::control::Control;
use crate::data::Log;
use crate::error::Result;
use crate::model::{Held, Model};
use crate::outcome::Outcome;
use crate::settings;

#[pyfunction]
pub fn log_learn(py: Python<'_>, control: &Control, traces: &Log, keywords: &str) -> Result<Outcome> {
    control.run(py, || {
        let learned = log::learn(&traces.0, &settings::parse(keywords)?, &control.budget, &|it| control.report(it))?;
        Ok(Outcome::of(&learned)?.with(Held::Stochastic(learned.model)))
    })
}

#[pyfunction]
pub fn log_score(
    py: Python<'_>,
    control: &Control,
    model: &Model,
    traces: &Log,
    name: &str,
    false_alarms: f64,
    top: Option<usize>,
) -> Result<Outcome> {
    let (model, mut settings) = (model.stochastic()?, ScoreSettings::default());
    (settings.false_alarms, settings.top) = (false_alarms, top);
    control.run(py, || {
        let scores = log::score(model, &traces.0, &settings)?;
        Ok(Outcome::described(&scores, scores.verdict())?.warning(log::warnings(model, &traces.0, name)))
    })
}

#[pyfunction]
pub fn log_predict(
    py: Python<'_>,
    control: &Control,
    model: &Model,
    traces: &Log,
    name: &str,
    nbest: usize,
) -> Result<Outcome> {
    let model = model.stochastic()?;
    control.run(py, || {
        let next = log::predict(model, &traces.0, nbest)?;
        Ok(Outcome::described(&next, "")?.warning(log::warnings(model, &traces.0, name)))
    })
}

#[pyfunction]
pub fn log_evaluate(py: Python<'_>, control: &Control, model: &Model, traces: &Log, name: &str) -> Result<Outcome> {
    let model = model.stochastic()?;
    control
        .run(py, || Ok(Outcome::of(&log::evaluate(model, &traces.0)?)?.warning(log::warnings(model, &traces.0, name))))
}

#[pyfunction]
pub fn log_generate(py: Python<'_>, model: &Model, count: usize, seed: u64) -> Result<Outcome> {
    let mut settings = GenerateSettings::default();
    (settings.count, settings.seed) = (count, seed);
    py.detach(|| {
        let drawn = log::generate(model.stochastic()?, &settings)?.log;
        let traces = drawn.traces().map(|trace| Value::from_iter(trace.iter().map(|&it| drawn.alphabet().name(it))));
        Outcome::described(&Value::from_iter(traces), "")
    })
}

#[pyfunction]
pub fn log_validator(py: Python<'_>, control: &Control, model: &Model, threshold: f64) -> Result<Model> {
    control.run(py, || Ok(log::validator(model.stochastic()?, threshold)?.machine.into()))
}
