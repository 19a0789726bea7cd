//! What training did.

use neural::Backend;
use serde::Serialize;

use crate::{Alignment, Kind, Tuning};

/// What training did.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Summary {
    /// The kind of model.
    pub kind: Kind,
    /// The entries learned from. That is all of them, unless the budget was spent before they were aligned and counted.
    pub entries: usize,
    /// Distinct letters.
    pub letters: usize,
    /// Distinct phones.
    pub phones: usize,
    /// The number of rules, for [`Kind::Rules`].
    pub rules: Option<usize>,
    /// The number of n-grams, for [`Kind::Best`].
    pub ngrams: Option<usize>,
    /// The network's finished epochs, for [`Kind::Best`].
    pub epochs: Option<usize>,
    /// The result on held-out words, for [`Kind::Best`] on a lexicon large enough to spare some.
    pub held_out: Option<Tuning>,
    /// The recurrent networks of [`Effort::High`](crate::Effort::High), unless they were stopped too early to be of use.
    pub rescoring: Option<RescoringSummary>,
    /// False if the budget cut training short. The model works all the same.
    pub finished: bool,
}

/// What the training of the recurrent networks did.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct RescoringSummary {
    /// How many there are.
    pub networks: usize,
    /// The finished epochs of each.
    pub epochs: usize,
    /// Where they were trained.
    pub backend: Backend,
    /// The weights of the n-gram model, the window network and the recurrent networks in the final ranking.
    pub weights: [f32; 3],
    /// The word error rate in percent on the held-out words, with two unfinished networks and weights fitted to them.
    pub held_out_wer: Option<f64>,
}

impl Summary {
    /// What is known once the lexicon is aligned.
    pub(super) fn new(kind: Kind, alignment: &Alignment) -> Self {
        Self {
            kind,
            entries: alignment.rows.len(),
            letters: alignment.inventory.letters().len(),
            phones: alignment.inventory.phones().len(),
            rules: None,
            ngrams: None,
            epochs: None,
            held_out: None,
            rescoring: None,
            finished: false,
        }
    }
}
