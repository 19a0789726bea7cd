//! The model of `--kind best`: a joint n-gram model and a window network, whose costs one beam search adds up.

mod mix;
mod search;

pub(crate) use mix::Mix;
pub use mix::Tuning;
pub(crate) use search::Search;

use crate::network::Network;
use crate::ngram::Ngrams;

#[derive(Clone, Debug)]
pub(crate) struct Joint {
    pub ngrams: Ngrams,
    pub network: Network,
    pub mix: Mix,
    pub beam: usize,
}
