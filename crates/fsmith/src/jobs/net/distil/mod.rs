//! A machine from any recurrent network: one that can be run, or one whose states were recorded.
//!
//! A trained network is a small machine with faults. Clustering, a search of its states and the noise-tolerant learner
//! each propose machines, and the one that best trades size against fidelity is taken for what the network meant.

mod fidelity;
mod field;
mod outcome;
mod plot;
mod recorded;
mod running;
mod strings;
#[cfg(test)]
mod tests;

use std::time::Duration;

use base::SettingError;
use serde::{Deserialize, Serialize};

pub use self::fidelity::{Band, Disagreement};
pub use self::field::Proposer;
pub use self::outcome::Distilled;
pub use self::plot::StatePoint;
pub use self::recorded::distil_recording;
pub use self::running::distil;

/// How to distil a network. Start from the default, and change what you need.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct DistilSettings {
    /// The labels of shorter strings are ignored, as for a network that was never trained on the empty string.
    pub min_length: usize,
    /// The machine is chosen on strings up to this length, and tested on strings four times as long. A recording has
    /// lengths of its own.
    pub max_length: usize,
    /// The random strings that a running network is first asked about.
    pub strings: usize,
    /// The most clusters to try.
    pub max_clusters: usize,
    /// The most states that the machine may have.
    pub max_states: Option<usize>,
    /// A machine with twice the states must make 2 to this power times fewer mistakes. At 0, fidelity alone counts.
    pub simplicity: f64,
    /// The cap on wall-clock time.
    #[serde(with = "humantime_serde")]
    pub time: Duration,
    /// The seed of every random choice.
    pub seed: u64,
}

impl Default for DistilSettings {
    fn default() -> Self {
        Self {
            min_length: 0,
            max_length: 20,
            strings: 4000,
            max_clusters: 128,
            max_states: None,
            simplicity: 2.0,
            time: Duration::from_secs(25),
            seed: 0,
        }
    }
}

impl DistilSettings {
    /// Refuses a setting outside its range.
    pub fn check(&self) -> Result<(), SettingError> {
        let Self { max_length, strings, max_clusters, simplicity, .. } = *self;
        SettingError::require((2..=1000).contains(&max_length), "max_length", max_length, "2 to 1000")?;
        let most = 4_000_000 / max_length;
        SettingError::require((100..=most).contains(&strings), "strings", strings, format_args!("100 to {most}"))?;
        SettingError::require((1..=4096).contains(&max_clusters), "max_clusters", max_clusters, "1 to 4096")?;
        SettingError::require(self.max_states != Some(0), "max_states", 0, "at least 1")?;
        SettingError::require((0.0..=100.0).contains(&simplicity), "simplicity", simplicity, "0 to 100")?;
        SettingError::require(!self.time.is_zero(), "time", "0s", "above zero, such as \"30s\"")
    }
}
