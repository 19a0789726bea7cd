//! The `[r2bf]` table of a config.

use automata::{Kind, PrefixTree};
use base::SettingError;
use serde::{Deserialize, Serialize};

use crate::Wiring;

/// The most neurons in a network that is trained.
pub(crate) const MOST_NEURONS: usize = 4096;
/// What a known arc adds to a weight, or takes from it, unless the user says otherwise.
pub(crate) const HINT_STRENGTH: f64 = 4.0;

/// Whether a sample is one that training begins on with a normalised state: a DFA's, with 1,000 labels or more, at most
/// 32 symbols, and no string longer than 64.
pub fn suits_normalised_state(tree: &PrefixTree) -> bool {
    let signature = tree.signature();
    signature.kind() == Kind::Dfa && tree.observations() >= 1000 && signature.inputs().len() <= 32 && tree.depth() <= 64
}

/// A way to train. Each supplies its own values for the settings that are left out.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum Training {
    /// The paper's way for a tiny sample that is taken as clean, and the noisy way for any other.
    #[default]
    Auto,
    /// Section 6.1: the whole sample in each step, the threshold-LMS cost (2), and the gated index (17).
    Paper,
    /// Mini-batches, a cross-entropy that allows for wrong labels, weight decay, and the penalty brought in late.
    Noisy,
}

/// How the gate in the index V is differentiated.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum Gate {
    /// As a constant.
    #[default]
    Held,
    /// As the function of E that it is. Its gradient can then reward a larger E, which shuts the penalty out.
    Whole,
}

/// The network and its training. A setting that is None is chosen from the sample and the way of training.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct Settings {
    /// The way to train.
    pub training: Training,
    /// How the state feeds back.
    pub wiring: Wiring,
    /// State neurons. Without it, rounds try several sizes.
    pub neurons: Option<usize>,
    /// σ, the width of each unit.
    pub width: Option<f64>,
    /// The coordinate at which a unit expects a neuron that is on.
    pub centre: Option<f64>,
    /// Whether the centres are trained.
    pub free_centres: bool,
    /// Whether the widths are trained.
    pub free_widths: bool,
    /// Networks trained in each round, each from its own random weights.
    pub starts: Option<usize>,
    /// Passes over the sample.
    pub epochs: Option<usize>,
    /// Examples in each step.
    pub batch_size: Option<usize>,
    /// AdamW's learning rate.
    pub learning_rate: Option<f64>,
    /// AdamW's weight decay.
    pub weight_decay: Option<f64>,
    /// The largest norm of a start's gradient.
    pub clip_norm: Option<f64>,
    /// The standard deviation of the noise added to each neuron's activation during training.
    pub jitter: Option<f64>,
    /// The share of wrong labels that noisy training allows for.
    pub flip_rate: Option<f64>,
    /// λ, the weight of the penalty (16). 0 turns it off.
    pub penalty: Option<f64>,
    /// The penalty applies to states between this and 1 minus this.
    pub rho: f64,
    /// How the gate in (17) is differentiated.
    pub gate: Gate,
    /// E₀, the cost at which the gate is half open.
    pub gate_cost: f64,
    /// K·T, the temperature of the gate.
    pub gate_temperature: f64,
    /// Section 6.5: add longer examples only as the shorter ones are learned. Needs the paper's training.
    pub incremental: bool,
    /// What each hinted arc adds to a starting weight.
    pub hint_strength: f64,
    /// d_c, the first cluster distance that extraction tries. Without it, 0.6 and then every distance.
    pub cluster_distance: Option<f64>,
    /// Whether extracted machines lose the states that do not pay for themselves. Not done under 100 labels.
    pub prune: bool,
    /// Whether the fused operation is used where it applies, and not plain tensor operations.
    pub fused: bool,
    /// Whether a learner's round on [a sample that suits it](suits_normalised_state) begins with a normalised state.
    pub normalised: bool,
}

impl Default for Settings {
    fn default() -> Self {
        Self {
            training: Training::default(),
            wiring: Wiring::default(),
            neurons: None,
            width: None,
            centre: None,
            free_centres: false,
            free_widths: false,
            starts: None,
            epochs: None,
            batch_size: None,
            learning_rate: None,
            weight_decay: None,
            clip_norm: None,
            jitter: None,
            flip_rate: None,
            penalty: None,
            rho: 0.1,
            gate: Gate::default(),
            gate_cost: 0.05,
            gate_temperature: 0.01,
            incremental: false,
            hint_strength: HINT_STRENGTH,
            cluster_distance: None,
            prune: true,
            fused: true,
            normalised: true,
        }
    }
}

impl Settings {
    /// The set-up of section 6.1, with five neurons. The paper names no optimiser, rate, λ, E₀ or K·T.
    pub fn paper() -> Self {
        Self {
            training: Training::Paper,
            neurons: Some(5),
            width: Some(0.3),
            centre: Some(0.9),
            epochs: Some(2000),
            learning_rate: Some(0.05),
            penalty: Some(0.01),
            cluster_distance: Some(0.6),
            prune: false,
            ..Self::default()
        }
    }

    /// Refuses a setting outside its range.
    pub fn check(&self) -> Result<(), SettingError> {
        let most_neurons = if self.wiring == Wiring::Full { 16 } else { MOST_NEURONS };
        for (key, value, most) in [
            ("neurons", self.neurons, most_neurons),
            ("starts", self.starts, 4096),
            ("epochs", self.epochs, 1_000_000),
            ("batch_size", self.batch_size, 100_000_000),
        ] {
            let value = value.unwrap_or(1);
            SettingError::require((1..=most).contains(&value), &format!("r2bf.{key}"), value, format!("1 to {most}"))?;
        }
        for (key, value, least, most) in [
            ("width", self.width, 0.01, 100.0),
            ("centre", self.centre, 0.5, 2.0),
            ("learning_rate", self.learning_rate, 1e-6, 10.0),
            ("weight_decay", self.weight_decay, 0.0, 1.0),
            ("clip_norm", self.clip_norm, 1e-6, 1e9),
            ("jitter", self.jitter, 0.0, 10.0),
            ("flip_rate", self.flip_rate, 0.0, 0.49),
            ("penalty", self.penalty, 0.0, 1e3),
            ("rho", Some(self.rho), 0.0, 0.49),
            ("gate_cost", Some(self.gate_cost), 0.0, 1e9),
            ("gate_temperature", Some(self.gate_temperature), 1e-6, 1e9),
            ("hint_strength", Some(self.hint_strength), 0.0, 100.0),
            ("cluster_distance", self.cluster_distance, 1e-6, 100.0),
        ] {
            let value = value.unwrap_or(least);
            let expected = format!("a number from {least} to {most}");
            SettingError::require((least..=most).contains(&value), &format!("r2bf.{key}"), value, expected)?;
        }
        let holds = !(self.incremental && self.training == Training::Noisy);
        SettingError::require(holds, "r2bf.incremental", true, "false, or set `training` to \"paper\"")
    }
}
