//! All that trains a network, and so needs Burn. `absent.rs` stands in for it in a build without the feature `neural`.

mod search;

use automata::{Learner, Predictor, PrefixTree};
use base::Budget;
use extract::Dynamics;
use neural::Backend;
use r2bf::{Curves, NetworkLearner, SecondOrder, SetupError, Trained, Trainer, Witness};
pub use search::search;

use crate::learn::Settings;

pub type Boxed = Box<dyn Learner<Witness = Witness> + Send + Sync>;

/// The learner that trains networks and extracts their machines.
pub fn learner(settings: &Settings) -> Result<Option<Boxed>, SetupError> {
    Ok(Some(Box::new(NetworkLearner::new(&settings.r2bf, settings.backend)?)))
}

/// The last of the networks that `settings` ask for. None if its loss turned NaN.
pub fn one_start(
    settings: &r2bf::Settings,
    tree: &PrefixTree,
    seed: u64,
    budget: &Budget,
) -> Result<Option<Trained>, SetupError> {
    Ok(Trainer::new(settings, Backend::Flex, tree)?.train(seed, budget).pop())
}

/// The second-order network that the paper compares with.
pub fn second_order(
    settings: &r2bf::Settings,
    tree: &PrefixTree,
    seed: u64,
    budget: &Budget,
) -> Result<(impl Dynamics + Predictor + use<>, Curves), SetupError> {
    SecondOrder::train(settings, Backend::Flex, tree, seed, budget)
}
