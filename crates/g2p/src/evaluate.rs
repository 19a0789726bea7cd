//! Word and phone error rates, and what was confused with what.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet};

use rustc_hash::FxHashSet;
use serde::Serialize;

use crate::spelling::canonical;
use crate::{Band, Lexicon, Model, Predictor, UnseenLetter, calibration};

/// How many words are predicted at once.
const CHUNK: usize = 8192;

/// One kind of wrong phone.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Confusion {
    /// The lexicon's phone, or none if the model added one.
    pub expected: Option<String>,
    /// The model's phone, or none if it left one out.
    pub predicted: Option<String>,
    /// How often.
    pub count: usize,
    /// A word where it happened.
    pub example: String,
}

/// How well a model gives the pronunciations of a lexicon.
#[derive(Clone, Debug, Default, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Evaluation {
    /// The number of distinct words.
    pub words: usize,
    /// Those whose first answer is none of their listed pronunciations.
    pub wrong: usize,
    /// The word error rate: `wrong` in percent of `words`.
    pub wer: f64,
    /// The phone error rate: edits to each word's nearest listed pronunciation, in percent of the phones of those.
    pub per: f64,
    /// Those edits, the commonest first.
    pub confusions: Vec<Confusion>,
    /// How often the first answer is right, by its probability.
    pub calibration: Vec<Band>,
    /// The mean gap between the two, in points.
    pub calibration_error: f64,
    /// The words with letters that training never saw.
    pub unseen_letters: Vec<(String, Vec<UnseenLetter>)>,
    /// The lexicon's phones that the model can never give.
    pub unseen_phones: BTreeSet<String>,
}

/// An expected phone and the one predicted in its place.
type Edit<'a> = (Option<&'a str>, Option<&'a str>);

impl Model {
    /// Predicts each word of `lexicon`, to which the model's case folding and stress removal apply.
    pub fn evaluate(&self, lexicon: &Lexicon) -> Evaluation {
        Predictor::new(self).evaluate(lexicon)
    }
}

impl Predictor<'_> {
    /// As [`Model::evaluate`], with the first answers of this predictor.
    pub fn evaluate(&self, lexicon: &Lexicon) -> Evaluation {
        let Model { spelling, inventory, .. } = self.model();
        let mut listed = lexicon.by_word(*spelling);
        let first_mentions = lexicon.entries().iter().map(|entry| entry.word());
        let words: Vec<(&str, Vec<String>)> =
            first_mentions.filter_map(|word| Some((word, listed.remove(&spelling.normalise(word))?))).collect();
        let mut evaluation = Evaluation { words: words.len(), ..Evaluation::default() };
        let mut confusions = BTreeMap::new();
        let (mut phones, mut outcomes, mut distinct) = (0, Vec::new(), FxHashSet::default());
        for chunk in words.chunks(CHUNK) {
            let predictions = self.predict_all(&chunk.iter().map(|(word, _)| word).collect::<Vec<_>>());
            for (&(word, ref listed), prediction) in chunk.iter().zip(predictions) {
                let predicted: Vec<&str> = prediction.phones().iter().map(String::as_str).collect();
                let listed: Vec<Vec<&str>> = listed.iter().map(|phones| phones.split_whitespace().collect()).collect();
                let compared = listed.iter().map(|expected| (edits(expected, &predicted), expected.len()));
                let (edits, length) = compared.min_by_key(|(edits, length)| (edits.len(), *length)).unwrap_or_default();
                evaluation.wrong += usize::from(!edits.is_empty());
                outcomes.extend(prediction.pronunciations.first().map(|first| (first.probability, edits.is_empty())));
                phones += length;
                for (expected, predicted) in edits {
                    let key = (expected.map(String::from), predicted.map(String::from));
                    confusions.entry(key).or_insert((0, word)).0 += 1;
                }
                distinct.extend(listed.iter().flatten().copied());
                if !prediction.unseen.is_empty() {
                    evaluation.unseen_letters.push((word.to_owned(), prediction.unseen));
                }
            }
        }
        evaluation.unseen_phones.extend(distinct.into_iter().filter(|it| !inventory.can_write(it)).map(String::from));
        for ((expected, predicted), (count, example)) in confusions {
            evaluation.confusions.push(Confusion { expected, predicted, count, example: example.to_owned() });
        }
        evaluation.confusions.sort_by_key(|confusion| Reverse(confusion.count));
        let edits: usize = evaluation.confusions.iter().map(|confusion| confusion.count).sum();
        evaluation.calibration = calibration::bands(&outcomes);
        evaluation.calibration_error = calibration::mean_gap(&evaluation.calibration);
        evaluation.wer = 100.0 * evaluation.wrong as f64 / evaluation.words as f64;
        evaluation.per = 100.0 * edits as f64 / phones.max(1) as f64;
        evaluation
    }
}

/// The fewest substitutions, omissions and additions that turn `expected` into `predicted`, in any Unicode form.
fn edits<'a>(expected: &[&'a str], predicted: &[&'a str]) -> Vec<Edit<'a>> {
    let [wanted_forms, given_forms] =
        [expected, predicted].map(|phones| Vec::from_iter(phones.iter().map(|phone| canonical(phone))));
    // `distances[row][column]` is between the two strings from those positions on.
    let (rows, columns) = (expected.len(), predicted.len());
    let mut distances = vec![vec![0; columns + 1]; rows + 1];
    for row in (0..=rows).rev() {
        for column in (0..=columns).rev() {
            distances[row][column] = if row == rows || column == columns {
                (rows - row) + (columns - column)
            } else {
                let paired = distances[row + 1][column + 1] + usize::from(wanted_forms[row] != given_forms[column]);
                paired.min(1 + distances[row + 1][column].min(distances[row][column + 1]))
            };
        }
    }
    let (mut row, mut column, mut edits) = (0, 0, Vec::new());
    while distances[row][column] > 0 {
        let (wanted, given) = (expected.get(row).copied(), predicted.get(column).copied());
        let saves = |row_step: usize, column_step: usize| {
            let next = distances.get(row + row_step).and_then(|next| next.get(column + column_step));
            next == Some(&(distances[row][column] - 1))
        };
        let is_same = wanted_forms.get(row) == given_forms.get(column);
        let edit = match () {
            () if is_same || saves(1, 1) => (wanted, given),
            () if saves(1, 0) => (wanted, None),
            () => (None, given),
        };
        row += usize::from(edit.0.is_some());
        column += usize::from(edit.1.is_some());
        edits.extend((!is_same).then_some(edit));
    }
    edits
}

#[cfg(test)]
mod tests {
    use base::Symbol;
    use morphism::{Levenshtein, Loss};
    use proptest::collection::vec;
    use proptest::prelude::*;

    use super::*;
    use crate::{Kind, Settings};

    proptest! {
        #[test]
        fn edits_are_as_few_as_the_edit_distance(expected in vec(0..3_usize, 0..8), predicted in vec(0..3_usize, 0..8)) {
            let names = |phones: &[usize]| phones.iter().map(|&phone| ["A", "B", "C"][phone]).collect::<Vec<_>>();
            let symbols = |phones: &[usize]| phones.iter().copied().map(Symbol::new).collect::<Vec<_>>();
            let distance = Levenshtein.between(&symbols(&predicted), &symbols(&expected));
            prop_assert_eq!(edits(&names(&expected), &names(&predicted)).len(), distance as usize);
        }
    }

    #[test]
    fn a_phone_in_another_unicode_form_is_the_same() {
        assert_eq!(edits(&["e\u{301}", "a"], &["\u{e9}", "b"]), [(Some("a"), Some("b"))]);
    }

    #[test]
    fn any_listed_pronunciation_is_right() {
        let settings = Settings { kind: Kind::Rules, ..Settings::default() };
        let model = Model::train(&Lexicon::new("train", [("a", "A"), ("b", "B")]).unwrap(), &settings).unwrap();
        let test = [("ab", "B B"), ("ba", "B E"), ("ab", "A B"), ("aab", "A A B B"), ("bé", "B")];
        let evaluation = model.evaluate(&Lexicon::new("test", test).unwrap());
        assert_eq!((evaluation.words, evaluation.wer, evaluation.per), (4, 50.0, 200.0 / 9.0));
        let confusions: Vec<_> = evaluation
            .confusions
            .iter()
            .map(|it| (it.expected.as_deref(), it.predicted.as_deref(), &*it.example))
            .collect();
        assert_eq!(confusions, [(Some("B"), None, "aab"), (Some("E"), Some("A"), "ba")]);
        assert_eq!(evaluation.unseen_phones, BTreeSet::from(["E".to_owned()]));
        assert_eq!(evaluation.unseen_letters[0].0, "bé");
    }
}
