//! Machines from networks that Python runs, or has recorded.

use std::path::PathBuf;

use fsmith::base::{Alphabet, Symbol};
use fsmith::extract::{Batched, NetworkError};
use fsmith::files::Recording;
use fsmith::jobs::net::{self, Distilled};
use pyo3::prelude::*;
use pyo3::pybacked::PyBackedBytes;
use pyo3::types::PyBytes;
use serde_json::json;

use crate::control::Control;
use crate::error::Result;
use crate::outcome::Outcome;
use crate::settings;

/// Two Python functions, to which states are the bytes of doubles.
struct Callbacks {
    initial: Vec<f64>,
    /// Takes states and the number of a symbol, and gives states.
    step: Py<PyAny>,
    /// Takes states, and gives the names of their labels once each, with the place of each state's among them.
    outputs: Py<PyAny>,
    labels: Alphabet,
}

impl Batched for Callbacks {
    fn initial_state(&self) -> Vec<f64> {
        self.initial.clone()
    }

    fn step(&mut self, states: &[f64], symbol: Symbol) -> std::result::Result<Vec<f64>, NetworkError> {
        let call = |py: Python<'_>| -> PyResult<Vec<f64>> {
            let next = self.step.call1(py, (PyBytes::new(py, bytemuck::cast_slice(states)), symbol.index()))?;
            let bytes = next.bind(py).cast::<PyBytes>()?.as_bytes();
            let mut numbers = vec![0.0; bytes.len().div_ceil(size_of::<f64>())];
            bytemuck::cast_slice_mut(&mut numbers)[..bytes.len()].copy_from_slice(bytes);
            Ok(numbers)
        };
        Python::attach(|py| call(py).map_err(NetworkError::new))
    }

    fn outputs(&mut self, states: &[f64]) -> std::result::Result<Vec<Symbol>, NetworkError> {
        let call = |py: Python<'_>| -> PyResult<(Vec<String>, Vec<usize>)> {
            self.outputs.call1(py, (PyBytes::new(py, bytemuck::cast_slice(states)),))?.extract(py)
        };
        let (names, places) = Python::attach(|py| call(py).map_err(NetworkError::new))?;
        let labels = names.iter().map(|name| self.labels.intern(name)).collect::<std::result::Result<Vec<_>, _>>();
        let labels = labels.map_err(NetworkError::new)?;
        Ok(places.into_iter().filter_map(|place| labels.get(place).copied()).collect())
    }

    fn labels(&self) -> &Alphabet {
        &self.labels
    }
}

fn outcome(distilled: Distilled) -> Result<Outcome> {
    let mut fields = json!(distilled);
    (fields["points"], fields["plot"]) = (json!(distilled.points), json!(distilled.plot()));
    Ok(Outcome::described(&fields, &distilled)?.with(distilled.machine))
}

#[pyfunction]
pub fn distil(
    py: Python<'_>,
    control: &Control,
    initial: Vec<f64>,
    step: Py<PyAny>,
    outputs: Py<PyAny>,
    alphabet: Vec<String>,
    keywords: &str,
) -> Result<Outcome> {
    let mut network = Callbacks { initial, step, outputs, labels: Alphabet::default() };
    control.run(py, || {
        let (inputs, settings) = (Alphabet::new(alphabet)?, settings::parse(keywords)?);
        outcome(net::distil(&mut network, &inputs, &settings, &control.budget, &|stage| control.report(stage))?)
    })
}

/// The contents of a `.npz` file, or its path.
#[derive(FromPyObject)]
pub enum Recorded {
    Contents(PyBackedBytes),
    Path(PathBuf),
}

#[pyfunction]
pub fn distil_recording(py: Python<'_>, control: &Control, recorded: Recorded, keywords: &str) -> Result<Outcome> {
    control.run(py, || {
        let (recording, warnings) = match &recorded {
            Recorded::Contents(bytes) => Recording::from_bytes("the recording", bytes)?,
            Recorded::Path(path) => Recording::read(path)?,
        };
        let (settings, report) = (settings::parse(keywords)?, |stage: &str| control.report(stage));
        Ok(outcome(net::distil_recording(&recording, &settings, &control.budget, &report)?)?.warning(warnings))
    })
}
