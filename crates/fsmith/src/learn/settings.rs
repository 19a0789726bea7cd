//! Every setting of a learning run. `configs/default.toml` shows them all.

use std::str::FromStr;
use std::time::Duration;

use automata::Noise;
use base::{Budget, FileError, SettingError, Text};
use neural::Backend;
use serde::{Deserialize, Serialize};

use super::LearnError;

const DEFAULT_TIME: Duration = Duration::from_secs(60);

/// Which learners a run uses.
#[derive(
    Clone,
    Copy,
    Debug,
    Default,
    PartialEq,
    Eq,
    Serialize,
    Deserialize,
    strum::Display,
    strum::IntoStaticStr,
    strum::VariantArray,
)]
#[serde(rename_all = "lowercase")]
#[strum(serialize_all = "lowercase")]
#[non_exhaustive]
pub enum Method {
    /// All of them, each as far as it pays.
    #[default]
    Auto,
    /// The R²BF network.
    R2bf,
    /// State merging.
    Merge,
    /// The smallest machine that fits every label, by SAT.
    Exact,
}

impl FromStr for Method {
    type Err = SettingError;

    fn from_str(name: &str) -> Result<Self, SettingError> {
        base::choose("method", name)
    }
}

/// How to learn. Start from the default, and change what you need.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct Settings {
    /// The learners to use.
    pub method: Method,
    /// The cap on wall-clock time. Without one it is 60 s, or none if `rounds` is set.
    #[serde(with = "humantime_serde", skip_serializing_if = "Option::is_none")]
    pub time: Option<Duration>,
    /// The rounds to do, those in a checkpoint included. Without it, a run ends when rounds have stopped paying.
    pub rounds: Option<u64>,
    /// The seed of every random choice.
    pub seed: u64,
    /// The threads to use. Without it, those of the current rayon pool. They never change the result.
    pub threads: Option<usize>,
    /// Where the network's arithmetic is done.
    pub backend: Backend,
    /// The share of labels that are wrong.
    pub noise: Noise,
    /// The most states that the machine may have.
    pub max_states: Option<usize>,
    /// Whether some strings are held out for a while, to estimate the accuracy on new ones.
    pub estimate: bool,
    /// The network and its training.
    pub r2bf: r2bf::Settings,
    /// State merging.
    pub merge: induce::Merge,
    /// Local search on the best machines.
    pub polish: induce::Polish,
    /// SAT solving.
    pub exact: induce::Exact,
}

impl Default for Settings {
    fn default() -> Self {
        Self {
            method: Method::default(),
            time: None,
            rounds: None,
            seed: 0,
            threads: None,
            backend: Backend::default(),
            noise: Noise::default(),
            max_states: None,
            estimate: true,
            r2bf: r2bf::Settings::default(),
            merge: induce::Merge::default(),
            polish: induce::Polish::default(),
            exact: induce::Exact::default(),
        }
    }
}

impl Settings {
    /// Reads and checks TOML. Settings that it leaves out keep their defaults.
    pub fn from_toml(text: &Text) -> Result<Self, FileError> {
        crate::read_config(text, Self::check)
    }

    /// Refuses a setting outside its range.
    pub fn check(&self) -> Result<(), SettingError> {
        SettingError::require(self.time != Some(Duration::ZERO), "time", "0s", "above zero, such as \"30s\"")?;
        SettingError::require(self.rounds != Some(0), "rounds", 0, "at least 1")?;
        SettingError::require(self.max_states != Some(0), "max_states", 0, "at least 1")?;
        let threads = self.threads.unwrap_or(1);
        SettingError::require((1..=1024).contains(&threads), "threads", threads, "1 to 1024")?;
        self.noise.check()?;
        let fits_method = self.method != Method::Exact || matches!(self.noise, Noise::Auto | Noise::Rate(0.0));
        SettingError::require(fits_method, "noise", self.noise, "0 or auto, since `exact` fits every label")?;
        self.r2bf.check()?;
        self.merge.check()?;
        self.polish.check()?;
        self.exact.check()
    }

    /// The cap on wall-clock time that holds, if one does.
    pub fn time_cap(&self) -> Option<Duration> {
        self.time.or(self.rounds.is_none().then_some(DEFAULT_TIME))
    }

    /// `budget`, ended by the cap on time at the latest.
    pub(crate) fn capped(&self, budget: &Budget) -> Budget {
        self.time_cap().map_or(budget.clone(), |time| budget.capped(time))
    }

    /// Does `work` on the threads that these settings ask for.
    pub(crate) fn on_its_threads<T: Send>(
        &self,
        work: impl FnOnce() -> Result<T, LearnError> + Send,
    ) -> Result<T, LearnError> {
        let Some(threads) = self.threads else { return work() };
        let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build();
        pool.map_err(|error| LearnError::Threads(error.to_string()))?.install(work)
    }

    /// Only the settings that decide what each round finds. The rest may change when a run is resumed.
    pub(super) fn deciding(&self) -> Self {
        Self { time: None, rounds: None, threads: None, estimate: true, ..self.clone() }
    }
}
