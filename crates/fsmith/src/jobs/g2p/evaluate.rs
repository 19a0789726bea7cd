//! Measuring a model's word and phone error rates.

use std::fmt::{self, Display};

use base::Warning;
use g2p::{Band, Confusion, Evaluation, Lexicon, Model, Predictor};
use serde::Serialize;

use super::predict::unseen_letters;

/// How many of the phones that a model lacks are named.
const PHONES_NAMED: usize = 8;

/// What [`evaluate`] gives.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct ErrorRates {
    /// The rates, and the commonest confusions.
    #[serde(flatten)]
    pub record: Evaluation,
    /// The letters and phones that training never saw.
    #[serde(skip)]
    pub warnings: Vec<Warning>,
}

/// Scores `model` on `lexicon`, and lists up to this many `confusions`. The [module](super) has an example.
pub fn evaluate(model: &Model, lexicon: &Lexicon, confusions: usize) -> ErrorRates {
    evaluate_predictor(&Predictor::new(model), lexicon, confusions)
}

/// The same for the first answers of any predictor.
pub fn evaluate_predictor(predictor: &Predictor, lexicon: &Lexicon, confusions: usize) -> ErrorRates {
    let mut record = predictor.evaluate(lexicon);
    record.confusions.truncate(confusions);
    let named: Vec<&str> = record.unseen_phones.iter().take(PHONES_NAMED).map(String::as_str).collect();
    let more = if named.len() < record.unseen_phones.len() { " and more" } else { "" };
    let of_phones = format!("the model cannot give phones not seen in training: {}{more}", named.join(" "));
    let of_letters = record.unseen_letters.iter().filter_map(|(word, unseen)| unseen_letters(word, unseen));
    let messages = (!named.is_empty()).then_some(of_phones).into_iter().chain(of_letters);
    let warnings = messages.map(|message| Warning::new(lexicon.name(), None, message)).collect();
    ErrorRates { record, warnings }
}

impl ErrorRates {
    /// A table of how often the first answer is right, by its probability.
    pub fn calibration_table(&self) -> String {
        let row = |Band { words, expected, right, .. }: &Band| format!("{expected:10.1}%  {right:5.1}%  {words:6}\n");
        let (rows, gap) = (self.record.calibration.iter().map(row).collect::<String>(), self.record.calibration_error);
        format!("\nprobability   right   words\n{rows}The mean gap is {gap:.1} points.\n")
    }
}

impl Display for ErrorRates {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Evaluation { words, wrong, wer, per, confusions, .. } = &self.record;
        writeln!(f, "WER {wer:.2}% ({wrong} of {words} words wrong)\nPER {per:.2}%")?;
        if !confusions.is_empty() {
            writeln!(f, "\ncount  expected  predicted  example")?;
        }
        confusions.iter().try_for_each(|Confusion { expected, predicted, count, example, .. }| {
            let [expected, predicted] = [expected, predicted].map(|phone| phone.as_deref().unwrap_or("∅"));
            writeln!(f, "{count:5}  {expected:8}  {predicted:9}  {example}")
        })
    }
}
