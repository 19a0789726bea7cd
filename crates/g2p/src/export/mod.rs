//! A model in the forms that speech tools load: ARPA, and AT&T text for OpenFst. Neither has room for the network.

mod arpa;
mod diagram;
mod joint;
mod rules;
#[cfg(test)]
mod tests;

use base::{Alphabet, LimitError};
use morphism::Att;
use unicode_normalization::UnicodeNormalization;

use crate::Model;
use crate::model::Engine;
use crate::ngram::Forward;

/// Why a model cannot take some form.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum ExportError {
    /// N-grams were asked of a model of rules.
    #[error("this model is rules, and has no n-grams; export it as .att, or train with `kind=best`")]
    NoNgrams,
    /// The result would be too large.
    #[error(transparent)]
    Limit(#[from] LimitError),
}

impl Model {
    pub(crate) fn forward_ngrams(&self) -> Result<Forward, ExportError> {
        match &self.engine {
            Engine::Joint(joint) => Ok(Forward::of(&joint.ngrams)),
            Engine::Rules(_) => Err(ExportError::NoNgrams),
        }
    }

    /// The joint n-grams in ARPA form, read from left to right, with tokens such as `x}K|S` and `e}_` as in Phonetisaurus.
    pub fn to_arpa(&self) -> Result<String, ExportError> {
        Ok(arpa::write(&self.forward_ngrams()?, &self.inventory))
    }

    /// A transducer from letters to phones: that of the joint n-grams, with costs in nats, or that of the rules.
    ///
    /// The shortest path for a word gives what [`Predictor::ngrams_only`](crate::Predictor::ngrams_only) does, or what
    /// the rules do. Words must come decomposed, and in lower case if the model folds case.
    pub fn to_att(&self) -> Result<Att, ExportError> {
        let transducer = match &self.engine {
            Engine::Joint(_) => joint::write(&self.forward_ngrams()?, &self.inventory),
            Engine::Rules(list) => rules::write(list, &self.inventory)?,
        };
        Ok(Att::new(transducer, symbol_table(self.inventory.letters()), symbol_table(self.inventory.phones())))
    }

    /// What must be done to words before an export of this model reads them, and what else its user should know.
    pub fn export_notes(&self, is_arpa: bool) -> Vec<String> {
        let letters = self.inventory.letters().names();
        let composes =
            |letter: &String| ["a", "\u{1100}"].iter().any(|base| format!("{base}{letter}").nfc().count() == 1);
        let mut names = letters.iter().chain(self.inventory.phones().names());
        let reserved = names.find(|name| is_arpa && arpa::escaped(name) != **name);
        let notes = [
            self.spelling.fold_case.then(|| "the export reads words in lower case".to_owned()),
            letters.iter().any(composes).then(|| "the export reads words in decomposed form (Unicode NFD)".to_owned()),
            self.inventory.is_in_jamo().then(|| {
                "the export writes Hangul as jamo: put ㅇ before a lone vowel and ㅡ after a lone consonant, \
                 and compose them (Unicode NFC); for syllables, train with `whole_syllables = true` in the settings"
                    .to_owned()
            }),
            reserved.map(|name| {
                format!("ARPA has no room for {name:?} and its like, so it is written as {}", arpa::escaped(name))
            }),
        ];
        notes.into_iter().flatten().collect()
    }
}

/// Phonetisaurus takes the symbols 1 and 2 for its own marks, whatever they are called.
fn symbol_table(alphabet: &Alphabet) -> String {
    let unused = |mark: &str| {
        let mut name = format!("<{mark}>");
        while alphabet.names().iter().any(|own| own.contains(&name)) {
            name.push('\'');
        }
        name
    };
    let marks = ["tie", "skip"].map(unused);
    base::att::table_of(marks.iter().chain(alphabet.names()).map(String::as_str))
}
