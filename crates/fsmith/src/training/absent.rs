//! Stands in for `mod.rs` in a build without the feature `neural`: what needs Burn says how to get it.

use std::path::Path;

use automata::{Learner, PrefixTree, Sample, Score, Task};
use base::Budget;
use neural::BackendError::NoTraining;
use r2bf::{Curves, Distilled, Network, SetupError, Trained, Witness};

use crate::learn::{LearnError, Method, Settings};

pub type Boxed = Box<dyn Learner<Witness = Witness> + Send + Sync>;

/// The method `auto` does without a network.
pub fn learner(settings: &Settings) -> Result<Option<Boxed>, SetupError> {
    if settings.method == Method::R2bf { Err(NoTraining.into()) } else { Ok(None) }
}

pub fn one_start(_: &r2bf::Settings, _: &PrefixTree, _: u64, _: &Budget) -> Result<Option<Trained>, SetupError> {
    Err(NoTraining.into())
}

pub fn second_order(_: &r2bf::Settings, _: &PrefixTree, _: u64, _: &Budget) -> Result<(Network, Curves), SetupError> {
    Err(NoTraining.into())
}

pub fn search(
    _: &Task,
    _: &Settings,
    _: Option<(&Path, &Sample)>,
    _: &Budget,
    _: impl FnMut(u64, Option<Score>, bool),
) -> Result<(u64, Distilled, Trained), LearnError> {
    Err(SetupError::from(NoTraining).into())
}
