//! Giving running text its pronunciation, line for line.

use std::fmt::{self, Display};

use g2p::Predictor;
use serde::Serialize;

use super::{Pronounced, predict};
use crate::jobs::JobError;

/// It only shows where a word may be broken.
const SOFT_HYPHEN: char = '\u{ad}';

/// One line of text. It displays as the phones of its words, with a tab between two words.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct PronouncedLine {
    /// Its words, in order.
    pub words: Vec<Pronounced>,
}

/// The pronunciations of the words in each of `lines`. The predictor should be one [for text](Predictor::for_text).
pub fn predict_text(
    predictor: &Predictor,
    lines: &[impl AsRef<str>],
    placeholder: Option<&str>,
) -> Result<Vec<PronouncedLine>, JobError> {
    let lines: Vec<String> = lines.iter().map(|line| line.as_ref().replace(SOFT_HYPHEN, "")).collect();
    let lines: Vec<Vec<&str>> = lines.iter().map(|line| predictor.words_in(line)).collect();
    let mut words = predict(predictor, lines.concat(), placeholder)?.words.into_iter();
    Ok(lines.iter().map(|line| PronouncedLine { words: words.by_ref().take(line.len()).collect() }).collect())
}

impl Display for PronouncedLine {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        writeln!(f, "{}", self.words.iter().map(|it| it.prediction.phones().join(" ")).collect::<Vec<_>>().join("\t"))
    }
}
