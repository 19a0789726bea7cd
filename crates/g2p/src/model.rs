//! A learned model of either kind.

use crate::inventory::Inventory;
use crate::joint::Joint;
use crate::rules::RuleList;
use crate::spelling::Spelling;
use crate::{Kind, Lexicon, Prediction, Predictor, Rules, Settings, TrainError, Training};

/// Gives pronunciations for words. It holds all that it needs, and can be shared between threads.
#[derive(Clone, Debug)]
pub struct Model {
    pub(crate) spelling: Spelling,
    pub(crate) inventory: Inventory,
    pub(crate) engine: Engine,
}

#[derive(Clone, Debug)]
pub(crate) enum Engine {
    Rules(RuleList),
    Joint(Box<Joint>),
}

impl Model {
    /// Learns a model from every entry of `lexicon`. [`Training`] offers more control.
    pub fn train(lexicon: &Lexicon, settings: &Settings) -> Result<Self, TrainError> {
        Ok(Training::new(lexicon, settings).run()?.0)
    }

    /// Which kind of model this is.
    pub fn kind(&self) -> Kind {
        match self.engine {
            Engine::Rules(_) => Kind::Rules,
            Engine::Joint(_) => Kind::Best,
        }
    }

    /// The likeliest pronunciation of one word. A [`Predictor`] gives lists, and takes many words at once.
    pub fn predict(&self, word: &str) -> Prediction {
        Predictor::new(self).predict(word)
    }

    /// The rules of a model of [`Kind::Rules`].
    pub fn rules(&self) -> Option<Rules<'_>> {
        match &self.engine {
            Engine::Rules(list) => Some(Rules::new(self, list)),
            Engine::Joint(_) => None,
        }
    }
}
