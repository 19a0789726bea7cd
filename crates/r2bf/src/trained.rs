//! What training gives, as plain data.

use automata::LearnerError;
use base::SettingError;
use extract::Cluster;
use neural::BackendError;
use serde::{Deserialize, Serialize};

use crate::Network;

/// Why training cannot begin.
#[derive(Clone, Debug, thiserror::Error)]
#[non_exhaustive]
pub enum SetupError {
    /// A setting is outside its range.
    #[error(transparent)]
    Setting(#[from] SettingError),
    /// The backend is not there.
    #[error(transparent)]
    Backend(#[from] BackendError),
    /// The sample does not suit, or the network would be too large for it.
    #[error(transparent)]
    Task(#[from] LearnerError),
}

/// How a start's training went. Each entry is a sum over the batches of one epoch.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Curves {
    /// The cost E.
    pub cost: Vec<f32>,
    /// The penalty P, whether or not it was in force.
    pub penalty: Vec<f32>,
}

impl Curves {
    /// E and P in the last epoch, or zeros if there was none.
    pub fn last(&self) -> (f32, f32) {
        (self.cost.last().copied().unwrap_or_default(), self.penalty.last().copied().unwrap_or_default())
    }
}

/// One start after training.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Trained {
    /// The network.
    pub network: Network,
    /// Its cost and penalty on the way.
    pub curves: Curves,
}

/// The network that a machine came from.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Witness {
    /// The network.
    pub network: Network,
    /// Its cost and penalty during training.
    pub curves: Curves,
    /// The clusters of its states, before the machine was minimised.
    pub clusters: Vec<Cluster>,
}

impl Witness {
    /// A witness with these fields.
    pub fn new(network: Network, curves: Curves, clusters: Vec<Cluster>) -> Self {
        Self { network, curves, clusters }
    }
}
