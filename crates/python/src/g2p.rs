//! Letter-to-sound models.

use std::path::PathBuf;

use fsmith::g2p::{Predictor, Progress};
use fsmith::jobs::g2p;
use pyo3::prelude::*;

use crate::control::Control;
use crate::data::Lexicon;
use crate::error::Result;
use crate::model::{Held, Model};
use crate::outcome::Outcome;
use crate::settings;

#[pyfunction]
pub fn g2p_train(
    py: Python<'_>,
    control: &Control,
    lexicon: &Lexicon,
    keywords: &str,
    checkpoint: Option<PathBuf>,
) -> Result<Outcome> {
    let report = |Progress { stage, done, total, .. }| {
        control.report(format_args!("{}: {} of {total}", stage.label(), done + 1));
    };
    control.run(py, || {
        let trained =
            g2p::train(&lexicon.0, &settings::parse(keywords)?, checkpoint.as_deref(), &control.budget, report)?;
        Ok(Outcome::of(&trained)?.warning(&trained.warnings).with(Held::G2p(trained.model)))
    })
}

/// `answers` has the most answers for a word, the probability at which they may end sooner, and the phone of a word that
/// would get none.
#[pyfunction]
pub fn g2p_predict(
    py: Python<'_>,
    control: &Control,
    model: &Model,
    words: Vec<String>,
    answers: (Option<usize>, Option<f64>, Option<String>),
    lexicon: Option<&Lexicon>,
) -> Result<Outcome> {
    /// Between two batches the run may be cancelled.
    const BATCH: usize = 1024;
    control.run(py, || {
        let (nbest, mass, placeholder) = answers;
        let predictor = Predictor::new(model.g2p()?).nbest(g2p::most_answers(nbest, mass))?;
        let predictor = mass.into_iter().try_fold(predictor, Predictor::mass)?;
        let predictor = lexicon.into_iter().fold(predictor, |predictor, lexicon| predictor.lexicon(&lexicon.0));
        let mut found = Vec::new();
        for batch in words.chunks(BATCH).take_while(|_| !control.budget.is_spent()) {
            control.report(format_args!("{} of {} words", found.len(), words.len()));
            found.extend(g2p::predict(&predictor, batch, placeholder.as_deref())?.words);
        }
        Ok(Outcome::described(&found, "")?.warning(found.iter().flat_map(g2p::Pronounced::warnings)))
    })
}

#[pyfunction]
pub fn g2p_evaluate(
    py: Python<'_>,
    control: &Control,
    model: &Model,
    lexicon: &Lexicon,
    confusions: usize,
    ngrams_only: bool,
) -> Result<Outcome> {
    control.run(py, || {
        let predictor = Predictor::new(model.g2p()?);
        let predictor = if ngrams_only { predictor.ngrams_only()? } else { predictor };
        let rates = g2p::evaluate_predictor(&predictor, &lexicon.0, confusions);
        Ok(Outcome::of(&rates)?.warning(&rates.warnings))
    })
}

#[pyfunction]
pub fn g2p_rules(model: &Model) -> Result<Outcome> {
    Outcome::of(&g2p::rules(model.g2p()?)?)
}

#[pyfunction]
pub fn g2p_export(py: Python<'_>, control: &Control, model: &Model, path: PathBuf) -> Result<Outcome> {
    control.run(py, || {
        let exported = g2p::export(model.g2p()?, &[path])?;
        Ok(Outcome::of(&exported)?.warning(&exported.warnings))
    })
}
