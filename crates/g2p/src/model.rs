//! A learned model of either kind.

use crate::inventory::Inventory;
use crate::joint::Joint;
use crate::rules::RuleList;
use crate::spelling::Spelling;
use crate::{Kind, Rules};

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
    /// Which kind of model this is.
    pub fn kind(&self) -> Kind {
        match self.engine {
            Engine::Rules(_) => Kind::Rules,
            Engine::Joint(_) => Kind::Best,
        }
    }

    /// The rules of a model of [`Kind::Rules`].
    pub fn rules(&self) -> Option<Rules<'_>> {
        match &self.engine {
            Engine::Rules(list) => Some(Rules::new(self.spelling, &self.inventory, list)),
            Engine::Joint(_) => None,
        }
    }
}
