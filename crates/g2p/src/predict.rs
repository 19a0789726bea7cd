//! From words to pronunciations.

use base::SettingError;
use rayon::prelude::*;
use rustc_hash::FxHashMap;
use serde::Serialize;

use crate::inventory::Answer;
use crate::joint::Search;
use crate::model::Engine;
use crate::{Lexicon, Model, UnseenLetter};

const LONGEST_LIST: usize = 1000;

/// One way to say a word.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Pronunciation {
    /// The phones as the lexicon spells them. There are none only if no letter of the word ever had a sound.
    pub phones: Vec<String>,
    /// The model's estimate of the chance that this is right. Listed pronunciations share 1 evenly.
    pub probability: f64,
}

/// What a model says about one word.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Prediction {
    /// At least one pronunciation, the likeliest first.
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
    listed: FxHashMap<String, Vec<String>>,
}

impl<'a> Predictor<'a> {
    /// Gives one answer for each word, and looks none up.
    pub fn new(model: &'a Model) -> Self {
        Self { model, nbest: 1, listed: FxHashMap::default() }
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

    /// Answers from `lexicon`, in its order, for the words that it has. The model's case folding and stress removal
    /// apply to it.
    pub fn lexicon(self, lexicon: &Lexicon) -> Self {
        Self { listed: lexicon.by_word(self.model.spelling), ..self }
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
        let (letters, unseen) = spelling.read(word, inventory.letters());
        if let Some(listed) = self.look_up(word, !unseen.is_empty()) {
            let pronounce = |phones: &String| Pronunciation {
                phones: phones.split_whitespace().map(String::from).collect(),
                probability: 1.0 / listed.len() as f64,
            };
            let pronunciations = listed.iter().take(self.nbest).map(pronounce).collect();
            return Prediction { pronunciations, listed: true, unseen: Vec::new() };
        }
        let answers = match engine {
            Engine::Rules(rules) => vec![rules.answer(&letters, inventory)],
            Engine::Joint(joint) => {
                search.get_or_insert_with(|| Search::new(joint, inventory)).answers(&letters, self.nbest)
            }
        };
        let pronounce = |Answer { phones, probability }| Pronunciation {
            phones: phones.iter().map(|&phone| inventory.phones().name(phone).to_owned()).collect(),
            probability,
        };
        Prediction { pronunciations: answers.into_iter().map(pronounce).collect(), listed: false, unseen }
    }

    /// If the model would have to change the word's case anyway, the entry in another case is the better answer.
    fn look_up(&self, word: &str, any_case: bool) -> Option<&Vec<String>> {
        if self.listed.is_empty() {
            return None;
        }
        let find = |word: &str| self.listed.get(&self.model.spelling.normalise(word));
        let recased = || find(&word.to_lowercase()).or_else(|| find(&word.to_uppercase()));
        find(word).or_else(|| any_case.then(recased)?)
    }
}
