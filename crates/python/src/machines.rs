//! Learning from labels, and using what labels strings.

use std::path::PathBuf;

use fsmith::base::Alphabet;
use fsmith::jobs::{self, Answer, GenerateSettings, Selection, Target};
use fsmith::{Job, Settings, automata};
use pyo3::prelude::*;
use serde_json::{Value, json};

use crate::control::Control;
use crate::data::Sample;
use crate::error::Result;
use crate::model::{Held, Model};
use crate::outcome::Outcome;
use crate::settings;

/// What a comparison calls the two.
const NAMES: [&str; 2] = ["the first", "the second"];

/// The settings as JSON, a hint and a checkpoint.
#[derive(FromPyObject)]
pub struct Search(String, Option<Py<Model>>, Option<PathBuf>);

impl Search {
    fn job<'a>(&'a self, control: &'a Control, sample: &'a Sample, settings: &'a Settings) -> Result<Job<'a>> {
        let job = Job::new(&sample.0, settings).budget(control.budget.clone()).on_progress(|it| control.report(it));
        let hint = self.1.as_ref().map(|hint| hint.get().machine()).transpose()?;
        Ok(self.2.as_deref().into_iter().fold(hint.into_iter().fold(job, Job::hint), Job::checkpoint))
    }
}

#[pyfunction]
pub fn learn(
    py: Python<'_>,
    control: &Control,
    sample: &Sample,
    name: &str,
    search: Search,
    cautious: bool,
) -> Result<Outcome> {
    control.run(py, || {
        let learned = search.job(control, sample, &settings::parse(&search.0)?)?.cautious(cautious).run()?;
        let outcome = Outcome::of(&learned.summary())?.warning(learned.warnings(name));
        Ok(outcome.with(Model { evidence: Some(learned.evidence), ..learned.machine.into() }))
    })
}

#[pyfunction]
pub fn suggest(
    py: Python<'_>,
    control: &Control,
    sample: &Sample,
    name: &str,
    search: Search,
    count: usize,
) -> Result<Outcome> {
    control.run(py, || {
        let found = jobs::suggest(search.job(control, sample, &settings::parse(&search.0)?)?, count)?;
        let inputs = found.learned.machine.signature().inputs();
        let names = found.learned.suggestions.iter().map(|word| Vec::from_iter(word.iter().map(|&it| inputs.name(it))));
        let both = json!({ "strings": found.strings, "symbols": Vec::from_iter(names) });
        Ok(Outcome::described(&both, "")?.warning(found.learned.warnings(name)))
    })
}

#[pyfunction]
pub fn predict(py: Python<'_>, model: &Model, strings: &Sample, name: &str) -> Result<Outcome> {
    py.detach(|| {
        let predictions = jobs::predict(model.labelling()?.predictor(), &strings.0);
        let answers = predictions.iter().map(|prediction| match prediction.answer {
            Answer::Label(label) => Value::from(label),
            Answer::Outputs(outputs) => Value::from(outputs),
            _ => Value::Null,
        });
        Ok(Outcome::described(&Value::from_iter(answers), "")?.warning(predictions.warnings(name)))
    })
}

#[pyfunction]
pub fn evaluate(py: Python<'_>, model: &Model, sample: &Sample, name: &str) -> Result<Outcome> {
    py.detach(|| {
        let accuracy = jobs::evaluate(model.labelling()?.predictor(), &sample.0);
        Ok(Outcome::of(&accuracy)?.warning(accuracy.warnings(name)))
    })
}

#[pyfunction]
pub fn diff(py: Python<'_>, control: &Control, first: &Model, second: &Model, all: bool) -> Result<Outcome> {
    control.run(py, || match &first.held {
        _ if all => {
            let found = jobs::differences(first.machine()?, second.machine()?)?;
            Ok(Outcome::described(&found, found.describe(NAMES))?.warning(found.warnings(NAMES)))
        }
        Held::Stochastic(first) => {
            let found = jobs::log::compare(first, second.stochastic()?);
            Outcome::described(&found, found.describe(NAMES))
        }
        Held::Transducer(first) => {
            let found = jobs::transducer::compare(first, second.transducer()?);
            Outcome::described(&found, found.describe(NAMES))
        }
        _ => {
            let found = jobs::compare(first.labelling()?, second.labelling()?, &control.budget)?;
            Ok(Outcome::described(&found, found.describe(NAMES))?.warning(found.warnings(NAMES)))
        }
    })
}

#[pyfunction]
pub fn from_regex(py: Python<'_>, pattern: &str, alphabet: Option<Vec<String>>) -> Result<Model> {
    py.detach(|| {
        let machine = automata::from_regex(pattern, alphabet.map(Alphabet::new).transpose()?.as_ref())?;
        Ok(jobs::convert(machine, true).machine.into())
    })
}

/// Gives each string, with the names of its outputs.
#[pyfunction]
pub fn generate(
    py: Python<'_>,
    model: &Model,
    count: usize,
    lengths: (Option<usize>, Option<usize>),
    balanced: bool,
    noise: f64,
    seed: u64,
) -> Result<Outcome> {
    let mut settings = GenerateSettings::default();
    (settings.count, settings.noise, settings.seed) = (count, noise, seed);
    (settings.min_length, settings.max_length) = lengths;
    settings.selection = if balanced { Selection::Balanced } else { Selection::Random };
    py.detach(|| {
        let generated = jobs::generate(Target::Machine(model.machine()?.clone()), &settings)?;
        let signature = generated.sample.signature();
        let rows = generated.sample.examples().map(|example| {
            let outputs = example.outputs().iter().map(|&output| signature.outputs().name(output));
            json!([signature.spell(example.input()), Value::from_iter(outputs)])
        });
        Ok(Outcome::described(&Value::from_iter(rows), "")?.warning(&generated.warnings))
    })
}
