//! Giving words their pronunciations.

use std::fmt::{self, Display};

use g2p::{Prediction, Predictor, UnseenLetter};
use serde::Serialize;

use crate::jobs::JobError;

const ANSWERS_FOR_A_MASS: usize = 100;
/// Kaldi refuses a probability of zero.
const LEAST_PRINTED: f64 = 0.000_001;

/// The most answers for a word: `nbest`, or else one unless they are to reach a `mass` of probability.
pub fn most_answers(nbest: Option<usize>, mass: Option<f64>) -> usize {
    nbest.unwrap_or(if mass.is_some() { ANSWERS_FOR_A_MASS } else { 1 })
}

/// What [`predict`] gives.
#[derive(Clone, Debug, Default, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Pronunciations {
    /// The words, in order.
    pub words: Vec<Pronounced>,
}

/// One word, and how to say it.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Pronounced {
    /// The word.
    pub word: String,
    /// What the model says.
    #[serde(flatten)]
    pub prediction: Prediction,
}

/// The pronunciations of `words`. One that has no phones gets the `placeholder`. The [module](super) has an example.
pub fn predict(
    predictor: &Predictor,
    words: impl IntoIterator<Item = impl Into<String>>,
    placeholder: Option<&str>,
) -> Result<Pronunciations, JobError> {
    if placeholder.is_some_and(|phone| phone.is_empty() || phone.contains(char::is_whitespace)) {
        return Err(JobError::unsuitable("`placeholder=` must be one phone, such as spn"));
    }
    let words: Vec<String> = words.into_iter().map(Into::into).collect();
    let mut predictions = predictor.predict_all(&words);
    if let Some(placeholder) = placeholder {
        predictions.iter_mut().for_each(|prediction| fill_silence(prediction, placeholder));
    }
    let words = words.into_iter().zip(predictions).map(|(word, prediction)| Pronounced { word, prediction });
    Ok(Pronunciations { words: words.collect() })
}

/// Gives the placeholder to the answer with no phones. If another answer is that very phone, the two become one.
fn fill_silence(prediction: &mut Prediction, placeholder: &str) {
    let answers = &mut prediction.pronunciations;
    answers.iter_mut().filter(|it| it.phones.is_empty()).for_each(|silent| silent.phones.push(placeholder.to_owned()));
    let places: Vec<usize> = (0..answers.len()).filter(|&place| answers[place].phones == [placeholder]).collect();
    if let [first, second] = places[..] {
        answers[first].probability += answers.remove(second).probability;
        answers.sort_by(|one, other| other.probability.total_cmp(&one.probability));
    }
}

impl Pronunciations {
    /// Of these words and `more`, keeps the `count` whose first answer is least certain, the least first.
    ///
    /// Each comes once, and none that was looked up.
    pub fn keep_least_certain(&mut self, more: impl IntoIterator<Item = Pronounced>, count: usize) {
        let certainty =
            |word: &Pronounced| word.prediction.pronunciations.first().map_or(0.0, |first| first.probability);
        self.words.extend(more.into_iter().filter(|word| !word.prediction.listed));
        self.words
            .sort_by(|one, other| certainty(one).total_cmp(&certainty(other)).then_with(|| one.word.cmp(&other.word)));
        self.words.dedup_by(|one, other| one.word == other.word);
        self.words.truncate(count);
    }

    /// A dictionary that Kaldi and MFA read: the word, its probability if asked for, and its phones, between tabs.
    pub fn lines(&self, with_probabilities: bool) -> impl Display {
        self.lines_by(move |word| if with_probabilities { word.dictionary_probabilities() } else { Vec::new() })
    }

    /// The same with the model's own probabilities, which sum to a mass. Kaldi reads those below 0.01, and MFA does not.
    pub fn lines_with_exact_probabilities(&self) -> impl Display {
        self.lines_by(|word| word.pronunciations.iter().map(|it| it.probability.max(LEAST_PRINTED)).collect())
    }

    fn lines_by(&self, probabilities: impl Fn(&Prediction) -> Vec<f64>) -> impl Display {
        fmt::from_fn(move |f| {
            for Pronounced { word, prediction } in &self.words {
                let mut probabilities = probabilities(prediction).into_iter();
                for pronunciation in &prediction.pronunciations {
                    write!(f, "{word}\t")?;
                    if let Some(probability) = probabilities.next() {
                        write!(f, "{probability:.6}\t")?;
                    }
                    writeln!(f, "{}", pronunciation.phones.join(" "))?;
                }
            }
            Ok(())
        })
    }
}

impl Pronounced {
    /// What is odd about the word.
    pub fn warnings(&self) -> impl Iterator<Item = String> {
        let is_silent = self.prediction.pronunciations.iter().any(|it| it.phones.is_empty());
        let of_silence = || format!("\"{}\" gets no phones; for Kaldi or MFA, add `placeholder=spn`", self.word);
        unseen_letters(&self.word, &self.prediction.unseen).into_iter().chain(is_silent.then(of_silence))
    }
}

pub(super) fn unseen_letters(word: &str, unseen: &[UnseenLetter]) -> Option<String> {
    let changes: Vec<String> = unseen.iter().map(UnseenLetter::to_string).collect();
    (!changes.is_empty()).then(|| format!("\"{word}\" has letters not seen in training: {}", changes.join(", ")))
}
