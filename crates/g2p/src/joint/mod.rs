//! The model of `--kind best`: a joint n-gram model and a window network, whose costs one beam search adds up.

mod mix;
mod search;
mod shortlist;

pub(crate) use mix::Mix;
pub use mix::Tuning;
pub(crate) use search::Search;
#[cfg(feature = "training")]
pub(crate) use search::{LONGEST_RESCORED, Path, rescored};

use crate::network::Network;
use crate::ngram::Ngrams;
use crate::recurrent::Ensemble;

#[derive(Clone, Debug)]
pub(crate) struct Joint {
    pub ngrams: Ngrams,
    pub network: Network,
    pub mix: Mix,
    pub beam: usize,
    pub rescoring: Option<Rescoring>,
}

/// What `--effort high` adds: networks that have the last word on the paths that the search finds.
#[derive(Clone, Debug)]
pub(crate) struct Rescoring {
    pub ensemble: Ensemble,
    pub mix: Mix<3>,
}
