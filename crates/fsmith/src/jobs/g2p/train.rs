//! Learning a letter-to-sound model.

use std::fmt::{self, Display};
use std::path::Path;

use base::Budget;
use g2p::{Kind, Lexicon, Model, Progress, RescoringSummary, Settings, Summary, TrainError, Training, Tuning};
use serde::Serialize;

/// What [`train`] gives.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct TrainedModel {
    /// The model.
    #[serde(skip)]
    pub model: Model,
    /// What training did.
    #[serde(flatten)]
    pub summary: Summary,
    /// Whether training was cancelled, or stopped too early, for the model to replace an earlier one.
    #[serde(skip)]
    pub is_unfinished: bool,
    /// What was odd about the run.
    #[serde(skip)]
    pub warnings: Vec<String>,
}

/// Learns from `lexicon` until it is done or `budget` is spent. It saves the network in `checkpoint` after each epoch,
/// and resumes the run that it finds there. The [module](super) has an example.
pub fn train(
    lexicon: &Lexicon,
    settings: &Settings,
    checkpoint: Option<&Path>,
    budget: &Budget,
    on_progress: impl Fn(Progress),
) -> Result<TrainedModel, TrainError> {
    let training = Training::new(lexicon, settings).budget(budget.clone());
    let (model, summary) = training.checkpoint(checkpoint).on_progress(&on_progress).run()?;
    let mut warnings = Vec::new();
    if settings.kind == Kind::Rules && checkpoint.is_some() {
        warnings.push("`checkpoint=` saves a network, and `kind=rules` has none".to_owned());
    }
    if !summary.finished {
        warnings.push("training was stopped early, so the model is less accurate than it could be".to_owned());
    }
    if summary.entries < lexicon.entries().len() {
        let (used, all) = (summary.entries, lexicon.entries().len());
        warnings.push(format!("there was time for only {used} of the {all} entries; raise `time=`"));
    }
    if summary.rules.is_some_and(|rules| rules > settings.rules.max_rules) {
        warnings.push(format!("each of the {} letters needs a rule, so `max_rules=` is passed", summary.letters));
    }
    let is_unfinished = !summary.finished && (budget.is_cancelled() || summary.epochs.unwrap_or(0) == 0);
    Ok(TrainedModel { model, summary, is_unfinished, warnings })
}

impl Display for TrainedModel {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Summary { entries, letters, phones, rules, ngrams, epochs, held_out, rescoring, .. } = self.summary;
        let names = ["entries", "letters", "phones", "rules", "n-grams", "epochs"];
        for (name, count) in names.into_iter().zip([Some(entries), Some(letters), Some(phones), rules, ngrams, epochs])
        {
            count.into_iter().try_for_each(|count| writeln!(f, "{name:10}{count}"))?;
        }
        if let Some(Tuning { ngram_weight, network_weight, wer, words, .. }) = held_out {
            writeln!(f, "weights   n-grams {ngram_weight:.2}, network {network_weight:.2}")?;
            writeln!(f, "held out  WER {wer:.1}% on {words} of the words, before they joined the rest")?;
        }
        let Some(RescoringSummary { networks, epochs, backend, held_out_wer, .. }) = rescoring else { return Ok(()) };
        writeln!(f, "recurrent networks {networks}, epochs {epochs}, backend {backend}")?;
        held_out_wer.map_or(Ok(()), |wer| writeln!(f, "rescored  WER {wer:.1}% on the same words"))
    }
}
