//! Learning and testing a system that Python runs.
//!
//! These jobs stay on the calling thread, since a system may belong to it, and is called millions of times.

use std::path::PathBuf;

use fsmith::automata::{Kind, Signature, spelled_names};
use fsmith::base::{Alphabet, Budget};
use fsmith::jobs::{self, JobError};
use fsmith::probe::{Probe, Progress, Run, Settings, System, SystemError};
use pyo3::intern;
use pyo3::prelude::*;

use crate::control::Control;
use crate::error::Result;
use crate::model::Model;
use crate::outcome::Outcome;

/// How much to ask, and where to keep the answers.
#[derive(FromPyObject)]
#[pyo3(from_item_all)]
pub struct Asking {
    budget: Option<u64>,
    extra_states: Option<usize>,
    patience: Option<u64>,
    max_states: Option<usize>,
    seed: u64,
    checkpoint: Option<PathBuf>,
    /// What a checkpoint knows the system by.
    name: String,
}

/// An object with `reset()`, `step(name)` and `label(names)`. It keeps any exception, and raises it after the run.
struct Adapter<'a> {
    system: Py<PyAny>,
    signature: &'a Signature,
    clock: &'a Budget,
}

impl Adapter<'_> {
    fn call<T>(&self, call: impl FnOnce(&Bound<'_, PyAny>) -> PyResult<T>) -> std::result::Result<T, SystemError> {
        Python::attach(|py| {
            call(self.system.bind(py)).map_err(|error| {
                self.clock.cancel();
                let _ = self.system.setattr(py, "error", error.into_value(py));
                SystemError::new("the system raised an exception", "see that")
            })
        })
    }
}

impl System for Adapter<'_> {
    fn reset(&mut self) -> std::result::Result<(), SystemError> {
        self.call(|system| system.call_method0(intern!(system.py(), "reset")).map(drop))
    }

    fn step(&mut self, input: &str) -> std::result::Result<String, SystemError> {
        self.call(|system| match self.signature.kind() {
            Kind::Mealy => system.call_method1(intern!(system.py(), "step"), (input,))?.extract(),
            _ => {
                let names = Vec::from_iter(spelled_names(self.signature.split(), input));
                system.call_method1(intern!(system.py(), "label"), (names,))?.extract()
            }
        })
    }
}

impl Asking {
    fn run<T>(
        &self,
        control: &Control,
        mut adapter: Adapter,
        hint: Option<&Model>,
        job: impl FnOnce(Probe) -> std::result::Result<T, JobError>,
    ) -> Result<T> {
        let mut settings = Settings::default();
        (settings.budget, settings.extra_states, settings.patience) = (self.budget, self.extra_states, self.patience);
        (settings.max_states, settings.seed) = (self.max_states, self.seed);
        let report =
            |Progress { states, cost, .. }| control.report(format_args!("{states} states, {cost} inputs and resets"));
        let run = Probe::new([&mut adapter], &settings).clock(control.budget.clone()).on_progress(&report);
        let run = hint.map(Model::machine).transpose()?.into_iter().fold(run, Probe::hint);
        Ok(job(self.checkpoint.iter().fold(run, |run, folder| run.checkpoint(folder, &self.name)))?)
    }
}

/// Fails if the run did, unless the adapter has an exception to raise.
fn finished(outcome: Outcome, run: &Run, control: &Control) -> Result<Outcome> {
    let error = run.error.clone().filter(|_| !control.budget.is_cancelled());
    error.map_or(Ok(outcome.warning(&run.warnings)), |error| Err(error.into()))
}

#[pyfunction]
pub fn probe(
    py: Python<'_>,
    control: &Control,
    system: Py<PyAny>,
    inputs: Vec<String>,
    kind: &str,
    hint: Option<&Model>,
    asking: Asking,
) -> Result<Outcome> {
    let signature = Signature::new(kind.parse()?, Alphabet::new(inputs)?, Alphabet::default());
    let adapter = Adapter { system, signature: &signature, clock: &control.budget };
    py.detach(|| {
        let probed = asking.run(control, adapter, hint, |run| jobs::probe(run, &signature))?;
        Ok(finished(Outcome::of(&probed)?, &probed.learned.run, control)?.with(probed.learned.machine))
    })
}

#[pyfunction]
pub fn test(py: Python<'_>, control: &Control, system: Py<PyAny>, machine: &Model, asking: Asking) -> Result<Outcome> {
    let machine = machine.machine()?;
    let adapter = Adapter { system, signature: machine.signature(), clock: &control.budget };
    py.detach(|| {
        let found = asking.run(control, adapter, None, |run| jobs::test(run, machine))?;
        finished(Outcome::of(&found)?, &found.tested.run, control)
    })
}
