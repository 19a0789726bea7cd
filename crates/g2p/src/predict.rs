//! From words to pronunciations.

use base::{SettingError, Symbol};
use rayon::prelude::*;
use rustc_hash::FxHashMap;
use serde::Serialize;

use crate::inventory::Answer;
use crate::joint::Search;
use crate::model::Engine;
use crate::ngram::Forward;
use crate::spelling::canonical;
use crate::{ExportError, Lexicon, Model, UnseenLetter};

const LONGEST_LIST: usize = 1000;
/// The first list that is searched for a mass. A longer one follows while over half of it is needed.
const FIRST_LIST: usize = 8;
/// MFA takes probabilities from this to 1, and Kaldi any above 0.
const LEAST_IN_DICTIONARY: f64 = 0.01;
/// The share that the likelier answers keep, however many unlikely ones are raised.
const LEAST_SHARE_KEPT: f64 = 0.9;

/// One way to say a word.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Pronunciation {
    /// The phones as the lexicon spells them. There are none only if no letter of the word ever had a sound.
    pub phones: Vec<String>,
    /// The model's estimate of the chance that this is right. Listed pronunciations share 1, in proportion to the
    /// lexicon's probabilities or else evenly.
    pub probability: f64,
}

/// What a model says about one word.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Prediction {
    /// At least one pronunciation, the likeliest first. No two are the same.
    pub pronunciations: Vec<Pronunciation>,
    /// Whether they were looked up in the predictor's lexicon.
    pub listed: bool,
    /// The word's letters that training never saw.
    pub unseen: Vec<UnseenLetter>,
}

impl Prediction {
    /// The phones of the likeliest pronunciation.
    pub fn phones(&self) -> &[String] {
        self.pronunciations.first().map_or(&[], |best| &best.phones)
    }

    /// For each pronunciation, the probability to write in a Kaldi or MFA dictionary, from 0.01 to 1.
    ///
    /// Those below 0.01 are raised to it. The others pay for that, so that up to ten still sum to at most 1.
    pub fn dictionary_probabilities(&self) -> Vec<f64> {
        let excesses = self.pronunciations.iter().map(|it| (it.probability - LEAST_IN_DICTIONARY).max(0.0));
        let room = 1.0 - LEAST_IN_DICTIONARY * self.pronunciations.len() as f64;
        let kept = (room / excesses.clone().sum::<f64>().max(f64::MIN_POSITIVE)).clamp(LEAST_SHARE_KEPT, 1.0);
        excesses.map(|excess| (LEAST_IN_DICTIONARY + kept * excess).min(1.0)).collect()
    }
}

impl Model {
    /// The likeliest pronunciation of one word. A [`Predictor`] gives lists, and takes many words at once.
    pub fn predict(&self, word: &str) -> Prediction {
        Predictor::new(self).predict(word)
    }
}

/// A model, with how many answers to give and which words to look up first.
#[derive(Clone, Debug)]
pub struct Predictor<'a> {
    model: &'a Model,
    nbest: usize,
    mass: Option<f64>,
    listed: FxHashMap<String, Vec<(String, f64)>>,
    /// What answers in the model's place.
    ngrams: Option<Forward>,
    is_for_text: bool,
}

impl<'a> Predictor<'a> {
    /// Gives one answer for each word, and looks none up.
    pub fn new(model: &'a Model) -> Self {
        Self { model, nbest: 1, mass: None, listed: FxHashMap::default(), ngrams: None, is_for_text: false }
    }

    /// Gives up to `nbest` answers for each word. The first stays the same. Rules give only one.
    pub fn nbest(self, nbest: usize) -> Result<Self, SettingError> {
        SettingError::require(
            (1..=LONGEST_LIST).contains(&nbest),
            "nbest",
            nbest,
            format!("from 1 to {LONGEST_LIST}"),
        )?;
        Ok(Self { nbest, ..self })
    }

    /// Gives only as many of the [`nbest`](Self::nbest) answers as it takes for their probabilities to sum to `mass`.
    pub fn mass(self, mass: f64) -> Result<Self, SettingError> {
        SettingError::require(mass > 0.0 && mass <= 1.0, "mass", mass, "above 0 and at most 1, such as 0.9")?;
        Ok(Self { mass: Some(mass), ..self })
    }

    /// Answers as the model's [export](Model::to_att) does, with no network, and so once for each word.
    pub fn ngrams_only(self) -> Result<Self, ExportError> {
        Ok(Self { ngrams: Some(self.model.forward_ngrams()?), ..self })
    }

    /// Takes words as running text has them: one is looked up in any case, and its case is not reported as unseen.
    pub fn for_text(self) -> Self {
        Self { is_for_text: true, ..self }
    }

    /// Answers from `lexicon` for the words that it has, by its probabilities and then in its order. The model's case
    /// folding and stress removal apply to it.
    pub fn lexicon(self, lexicon: &Lexicon) -> Self {
        Self { listed: lexicon.weighted_by_word(self.model.spelling), ..self }
    }

    /// The pronunciations of one word.
    pub fn predict(&self, word: &str) -> Prediction {
        self.predict_with(&mut None, word)
    }

    /// The pronunciations of each word, in order, found on all the threads of rayon's pool.
    pub fn predict_all<W: AsRef<str> + Sync>(&self, words: &[W]) -> Vec<Prediction> {
        words.par_iter().map_init(|| None, |search, word| self.predict_with(search, word.as_ref())).collect()
    }

    fn predict_with(&self, search: &mut Option<Search<'a>>, word: &str) -> Prediction {
        let Model { spelling, inventory, engine } = self.model;
        let (letters, mut unseen) = spelling.read(word, inventory.letters());
        if self.is_for_text {
            unseen.retain(|it| it.letter.to_lowercase() != it.read_as.to_lowercase() && !matches!(&*it.read_as, "'"));
        }
        if let Some(listed) = self.look_up(word, self.is_for_text || !unseen.is_empty()) {
            let mut pronunciations = ranked(listed);
            pronunciations.truncate(self.needed(pronunciations.iter().map(|it| it.probability)));
            return Prediction { pronunciations, listed: true, unseen: Vec::new() };
        }
        let pronunciations = match (&self.ngrams, engine) {
            (Some(ngrams), _) => vec![self.written(ngrams.answer(&letters, inventory))],
            (_, Engine::Rules(rules)) => vec![self.written(rules.answer(&letters, inventory))],
            (_, Engine::Joint(joint)) => {
                self.list(search.get_or_insert_with(|| Search::new(joint, inventory)), &letters)
            }
        };
        Prediction { pronunciations, listed: false, unseen }
    }

    fn written(&self, Answer { phones, probability }: Answer) -> Pronunciation {
        Pronunciation { phones: self.model.inventory.written(&phones), probability }
    }

    fn list(&self, search: &mut Search, letters: &[Symbol]) -> Vec<Pronunciation> {
        let mut count = self.mass.map_or(self.nbest, |_| self.nbest.min(FIRST_LIST));
        loop {
            let mut answers = merged(search.answers(letters, count).into_iter().map(|it| self.written(it)).collect());
            answers.truncate(count);
            answers.truncate(self.needed(answers.iter().map(|it| it.probability)));
            if count == self.nbest || 2 * answers.len() <= count {
                return answers;
            }
            count = self.nbest.min(4 * count);
        }
    }

    /// How many answers to give, of those with these probabilities.
    fn needed(&self, probabilities: impl Iterator<Item = f64>) -> usize {
        let sums_before = probabilities.scan(0.0, |sum, own| Some(std::mem::replace(sum, *sum + own)));
        sums_before.take(self.nbest).take_while(|&sum| self.mass.is_none_or(|mass| sum < mass)).count()
    }

    pub(crate) fn model(&self) -> &'a Model {
        self.model
    }

    pub(crate) fn knows(&self, letter: char) -> bool {
        self.model.inventory.letters().get(letter.encode_utf8(&mut [0; 4])).is_some()
    }

    pub(crate) fn is_listed(&self, word: &str) -> bool {
        self.look_up(word, true).is_some()
    }

    /// If the model would have to change the word's case anyway, the entry in another case is the better answer.
    fn look_up(&self, word: &str, any_case: bool) -> Option<&Vec<(String, f64)>> {
        if self.listed.is_empty() {
            return None;
        }
        let find = |word: &str| self.listed.get(&self.model.spelling.normalise(word));
        let recased = || find(&word.to_lowercase()).or_else(|| find(&word.to_uppercase()));
        let retyped =
            || (self.is_for_text && word.contains('’')).then(|| self.look_up(&word.replace('’', "'"), any_case))?;
        find(word).or_else(|| any_case.then(recased)?).or_else(retyped)
    }
}

/// A lexicon's pronunciations of one word, the likeliest first.
fn ranked(listed: &[(String, f64)]) -> Vec<Pronunciation> {
    let total: f64 = listed.iter().map(|(_, weight)| weight).sum();
    let pronounce = |(phones, weight): &(String, f64)| Pronunciation {
        phones: phones.split_whitespace().map(String::from).collect(),
        probability: if total > 0.0 { weight / total } else { 1.0 / listed.len() as f64 },
    };
    let mut pronunciations: Vec<_> = listed.iter().map(pronounce).collect();
    pronunciations.sort_by(|one, other| other.probability.total_cmp(&one.probability));
    pronunciations
}

/// Adds up the answers that look the same. A lexicon that writes `é` in both its Unicode forms gives a model two phones,
/// and a jamo that stands alone is written as if it had its partner.
fn merged(answers: Vec<Pronunciation>) -> Vec<Pronunciation> {
    if answers.len() < 2 {
        return answers;
    }
    let (mut distinct, mut places) = (Vec::<Pronunciation>::new(), FxHashMap::default());
    for answer in answers {
        let place = *places.entry(canonical(&answer.phones.join(" ")).into_owned()).or_insert(distinct.len());
        match distinct.get_mut(place) {
            Some(earlier) => earlier.probability += answer.probability,
            None => distinct.push(answer),
        }
    }
    // The first answer must stay first, so no other may pass it.
    let most = distinct[0].probability.min(1.0);
    distinct.iter_mut().for_each(|answer| answer.probability = answer.probability.min(most));
    distinct.sort_by(|one, other| other.probability.total_cmp(&one.probability));
    distinct
}

#[cfg(test)]
mod tests {
    use base::Text;

    use super::*;
    use crate::{Kind, Settings};

    fn lexicon(content: &str) -> Lexicon {
        Lexicon::parse(&Text::new("lexicon", content)).unwrap()
    }

    fn answers(list: &[(&str, f64)]) -> Vec<Pronunciation> {
        let answer = |&(phones, probability): &(&str, f64)| Pronunciation {
            phones: phones.split(' ').map(String::from).collect(),
            probability,
        };
        list.iter().map(answer).collect()
    }

    #[test]
    fn noises_teach_no_letters_and_listed_words_are_ranked() {
        let noisy = lexicon(include_str!("../../../tests/cases/noise-entries.txt"));
        let model = Model::train(&noisy, &Settings { kind: Kind::Rules, ..Settings::default() }).unwrap();
        assert_eq!((model.predict("son").phones(), noisy.warnings().len()), (&["N".to_owned()][..], 1));
        let look_up = |lexicon: &Lexicon, word| Predictor::new(&model).lexicon(lexicon).nbest(5).unwrap().predict(word);
        assert_eq!(look_up(&noisy, "<unk>").phones(), ["SPN"]);
        let tin = |content| look_up(&lexicon(content), "tin").pronunciations;
        let expected = answers(&[("T IH N", 1.0 / 1.2), ("T AY N", 0.2 / 1.2)]);
        assert_eq!(tin(include_str!("../../../tests/cases/likeliest-last.txt")), expected);
        assert_eq!(tin("tin\t0.2\tT AY N\ntin\t0.1\tT IH N\ntin\tT IH N\n"), expected);
        assert_eq!(tin("tin\t3.5\tT IH N\ntin\t9.1\tT AY N\n"), answers(&[("T IH N", 0.5), ("T AY N", 0.5)]));
        assert_eq!(tin("tin\tt \u{ed} n\ntin\tt i\u{301} n\n"), answers(&[("t \u{ed} n", 1.0)]));
    }

    #[test]
    #[cfg_attr(not(feature = "training"), ignore = "trains a network")]
    fn a_mass_takes_the_fewest_answers_that_reach_it() {
        let listed = lexicon("tin\t0.6\tT IH N\ntin\t0.3\tT AY N\ntin\t0.1\tT N\n");
        let predictor = Predictor::new(crate::testing::toy_model()).lexicon(&listed).nbest(100).unwrap();
        let list = |word, mass| predictor.clone().mass(mass).unwrap().predict(word).pronunciations;
        assert_eq!([0.5, 0.8, 1.0].map(|mass| list("tin", mass).len()), [1, 2, 3]);
        for mass in [0.5, 0.999, 0.999_999] {
            let shares: Vec<f64> = list("ccaehs", mass).iter().rev().map(|it| it.probability).collect();
            assert!(shares.iter().sum::<f64>() >= mass && shares[1..].iter().sum::<f64>() < mass, "{shares:?}");
        }
        assert!(list("ccaehs", 0.999_999).len() > 1 && predictor.mass(f64::NAN).is_err());
    }

    #[test]
    fn answers_that_look_the_same_are_one() {
        let list = answers(&[("a", 0.5), ("b", 0.1875), ("\u{e9}", 0.125), ("e\u{301}", 0.125)]);
        assert_eq!(merged(list), answers(&[("a", 0.5), ("\u{e9}", 0.25), ("b", 0.1875)]));
    }

    #[test]
    fn a_dictionarys_probabilities_are_in_range() {
        let written = |probabilities: &[f64]| {
            let list: Vec<_> = probabilities.iter().map(|&probability| ("a", probability)).collect();
            let prediction = Prediction { pronunciations: answers(&list), listed: false, unseen: Vec::new() };
            prediction.dictionary_probabilities().iter().map(|figure| format!("{figure:.3}")).collect::<Vec<_>>()
        };
        assert_eq!(written(&[1.0]), ["1.000"]);
        assert_eq!(written(&[0.7, 0.2]), ["0.700", "0.200"]);
        assert_eq!(written(&[0.9999, 0.0001, 0.0]), ["0.980", "0.010", "0.010"]);
        assert_eq!(written(&[&[1.0][..], &[0.0; 999]].concat())[..2], ["0.901", "0.010"]);
        assert_eq!(written(&[0.001; 100]), ["0.010"; 100]);
    }
}
