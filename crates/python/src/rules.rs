//! Rules from pairs of strings: morphisms and transducers.

use fsmith::base::Split;
use fsmith::jobs::{morphism, transducer};
use fsmith::morphism::{Levenshtein, Loss, ZeroOne};
use pyo3::prelude::*;
use serde_json::Value;

use crate::control::Control;
use crate::data::Pairs;
use crate::error::{Failure, Result};
use crate::model::{Held, Model};
use crate::outcome::Outcome;
use crate::settings;

#[pyfunction]
pub fn morphism_check(py: Python<'_>, control: &Control, pairs: &Pairs, name: &str, keywords: &str) -> Result<Outcome> {
    control.run(py, || {
        let checked = morphism::check(&pairs.0, &settings::parse(keywords)?, &control.budget)?;
        let outcome = Outcome::described(&checked, checked.describe(name))?;
        Ok(checked.morphism.into_iter().fold(outcome, |outcome, rules| outcome.with(Held::Morphism(rules.0))))
    })
}

#[pyfunction]
pub fn morphism_fit(py: Python<'_>, control: &Control, pairs: &Pairs, loss: &str, keywords: &str) -> Result<Outcome> {
    control.run(py, || {
        let loss: &dyn Loss = match loss {
            "zero-one" => &ZeroOne,
            "edit" => &Levenshtein,
            _ => return Err(Failure::value(format_args!("the setting `loss` is {loss}; make it zero-one or edit"))),
        };
        let fitted = morphism::fit(&pairs.0, loss, &settings::parse(keywords)?, &control.budget)?;
        Ok(Outcome::of(&fitted)?.with(Held::Morphism(fitted.morphism.0)))
    })
}

#[pyfunction]
pub fn transducer_learn(py: Python<'_>, control: &Control, pairs: &Pairs, keywords: &str) -> Result<Outcome> {
    control.run(py, || {
        let found =
            transducer::learn(&pairs.0, &settings::parse(keywords)?, &control.budget, &|it| control.report(it))?;
        Ok(Outcome::of(&found)?
            .with(Model { held: Held::Transducer(found.transducer), evidence: Some(found.evidence) }))
    })
}

#[pyfunction]
pub fn transducer_evaluate(py: Python<'_>, model: &Model, pairs: &Pairs, name: &str) -> Result<Outcome> {
    py.detach(|| {
        let accuracy = transducer::evaluate(model.transducer()?, &pairs.0);
        Ok(Outcome::of(&accuracy)?.warning(accuracy.warnings(name)))
    })
}

/// The output of a transducer, or of a morphism, for each string.
#[pyfunction]
pub fn translate(py: Python<'_>, model: &Model, strings: Vec<String>) -> Result<Outcome> {
    py.detach(|| {
        let Held::Morphism(rules) = &model.held else {
            let found = transducer::predict(model.transducer()?, &strings);
            let outputs = Value::from_iter(found.predictions.iter().map(|it| it.output.as_deref()));
            return Ok(Outcome::described(&outputs, "")?.warning(found.warnings("strings")));
        };
        let output = |(position, string): (usize, &String)| {
            let split = morphism::known_split(rules).unwrap_or_else(|| Split::detect([string.as_str()]));
            let refusal = |cause| Failure::value(format_args!("strings[{position}]: {cause}; add a pair that has it"));
            rules.translate_names(split.tokens(string)).map(Value::from).map_err(refusal)
        };
        Outcome::described(&strings.iter().enumerate().map(output).collect::<Result<Value>>()?, "")
    })
}
