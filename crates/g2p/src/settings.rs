//! Everything that training can be told. `configs/g2p.toml` lists the defaults.

use std::fmt::Display;
use std::ops::RangeInclusive;
use std::str::FromStr;

use base::SettingError;
use morphism::Width;
use neural::Backend;
use serde::{Deserialize, Serialize};

use crate::network::PANEL;
use crate::ngram::MAX_ORDER;
use crate::spelling::Spelling;

pub(crate) const MAX_BEAM: usize = 1000;
pub(crate) const MAX_UNITS: usize = 2048;
pub(crate) const MAX_RECURRENT_LAYERS: usize = 8;
pub(crate) const MAX_NETWORKS: usize = 64;

/// Which model to learn.
#[derive(
    Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, strum::IntoStaticStr, strum::VariantArray,
)]
#[serde(rename_all = "lowercase")]
#[strum(serialize_all = "lowercase")]
#[non_exhaustive]
pub enum Kind {
    /// A joint n-gram model and a window network in one beam search.
    #[default]
    Best,
    /// Rules over letter windows, which a person can read.
    Rules,
}

impl FromStr for Kind {
    type Err = SettingError;

    fn from_str(name: &str) -> Result<Self, SettingError> {
        base::choose("kind", name)
    }
}

/// How long a model of [`Kind::Best`] may take to train.
#[derive(
    Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, strum::IntoStaticStr, strum::VariantArray,
)]
#[serde(rename_all = "lowercase")]
#[strum(serialize_all = "lowercase")]
#[non_exhaustive]
pub enum Effort {
    /// Seconds.
    #[default]
    Normal,
    /// Minutes: recurrent networks of both directions also score what the search finds.
    High,
}

impl FromStr for Effort {
    type Err = SettingError;

    fn from_str(name: &str) -> Result<Self, SettingError> {
        base::choose("effort", name)
    }
}

/// How to train a model.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct Settings {
    /// Which model to learn.
    pub kind: Kind,
    /// How long that may take.
    pub effort: Effort,
    /// The seed of every random choice.
    pub seed: u64,
    /// Where the network is trained.
    pub backend: Backend,
    /// Whether to read every word in lower case.
    pub fold_case: bool,
    /// Whether to remove ARPAbet's stress digits and the IPA's stress marks.
    pub strip_stress: bool,
    /// Whether [`Kind::Best`] learns outputs that are Hangul syllables whole. Their jamo give a more accurate model,
    /// whose exports write jamo.
    pub whole_syllables: bool,
    /// How letters and phones are aligned.
    pub align: AlignSettings,
    /// The rules of [`Kind::Rules`].
    pub rules: RuleSettings,
    /// The n-gram model and the search of [`Kind::Best`].
    pub best: BestSettings,
    /// The network of [`Kind::Best`].
    pub network: NetworkSettings,
    /// The recurrent networks of [`Effort::High`].
    pub rescoring: RescoringSettings,
}

/// How letters and phones are aligned.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct AlignSettings {
    /// Rounds of expectation maximisation.
    pub iterations: usize,
    /// The most phones for one letter. An entry that needs more is allowed more.
    pub max_phones: usize,
    /// What each of a letter's phones after the first does to an alignment's weight.
    pub extra_phone_factor: f64,
}

impl Default for AlignSettings {
    fn default() -> Self {
        Self { iterations: 10, max_phones: 2, extra_phone_factor: 0.1 }
    }
}

/// How rules are grown and pruned.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct RuleSettings {
    /// The letters that a rule may look at, its own included.
    pub window: Width,
    /// The most rules to keep. Every letter keeps one, whatever this says.
    pub max_rules: usize,
}

impl Default for RuleSettings {
    fn default() -> Self {
        Self { window: window(9), max_rules: 10_000 }
    }
}

/// The n-gram model, and how it is combined with the network.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct BestSettings {
    /// The length of the longest n-grams.
    pub order: usize,
    /// The most partial pronunciations that the search keeps.
    pub beam: usize,
    /// The share of the words, up to 2,000, on which the two models' weights are tuned.
    pub held_out: f64,
}

impl Default for BestSettings {
    fn default() -> Self {
        Self { order: 8, beam: 16, held_out: 0.1 }
    }
}

/// The window network and its training.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct NetworkSettings {
    /// The letters that it sees in order, its own included.
    pub window: Width,
    /// The units of its two hidden layers, each a multiple of 64.
    pub layers: [usize; 2],
    /// Passes over the lexicon. If absent, smaller lexicons get more. Where letters have over 100 readings on average,
    /// there are then half as many, at 1.6 times the learning rate and with two thirds of the units.
    pub epochs: Option<usize>,
    /// Letters in a batch. If absent, larger lexicons get more.
    pub batch: Option<usize>,
    /// The share of hidden units silenced in training, rounded to sixteenths. If absent, smaller lexicons get more.
    pub dropout: Option<f64>,
    /// AdamW's highest rate.
    pub learning_rate: f64,
    /// AdamW's weight decay.
    pub weight_decay: f64,
    /// Whether CPU backends find and follow gradients with sparse vector code, which is much faster than tensor operations.
    pub fused: bool,
}

impl Default for NetworkSettings {
    fn default() -> Self {
        Self {
            window: window(11),
            layers: [384, 192],
            epochs: None,
            batch: None,
            dropout: None,
            learning_rate: 0.005,
            weight_decay: 0.05,
            fused: true,
        }
    }
}

/// The recurrent networks and their training. What is absent follows from the size of the lexicon.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct RescoringSettings {
    /// Where they are trained. If absent, on a GPU if the build can use one, and else where the window network is.
    pub backend: Option<Backend>,
    /// How many there are. Every second one reads words from their end.
    pub networks: Option<usize>,
    /// The layers of each.
    pub layers: Option<usize>,
    /// The units of a layer, a multiple of 64.
    pub units: Option<usize>,
    /// Each network's passes over the lexicon.
    pub epochs: Option<usize>,
    /// Letters in a batch.
    pub batch: Option<usize>,
    /// The share of each layer's inputs silenced in training, rounded to sixteenths.
    pub dropout: Option<f64>,
    /// AdamW's highest rate.
    pub learning_rate: f64,
    /// AdamW's weight decay.
    pub weight_decay: Option<f64>,
}

impl Default for RescoringSettings {
    fn default() -> Self {
        Self {
            backend: None,
            networks: None,
            layers: None,
            units: None,
            epochs: None,
            batch: None,
            dropout: None,
            learning_rate: 0.008,
            weight_decay: None,
        }
    }
}

impl RescoringSettings {
    fn check(&self) -> Result<(), SettingError> {
        self.networks.map_or(Ok(()), |networks| within("rescoring.networks", networks, 1..=MAX_NETWORKS))?;
        self.layers.map_or(Ok(()), |layers| within("rescoring.layers", layers, 1..=MAX_RECURRENT_LAYERS))?;
        if let Some(units) = self.units {
            let expected = format!("a multiple of {PANEL}, from {PANEL} to {MAX_UNITS}");
            SettingError::require(is_layer(units), "rescoring.units", units, expected)?;
        }
        self.epochs.map_or(Ok(()), |epochs| within("rescoring.epochs", epochs, 1..=10_000))?;
        self.batch.map_or(Ok(()), |batch| within("rescoring.batch", batch, 1..=16_384))?;
        self.dropout.map_or(Ok(()), |dropout| within("rescoring.dropout", dropout, 0.0..=0.75))?;
        within("rescoring.learning_rate", self.learning_rate, 0.000_001..=0.1)?;
        self.weight_decay.map_or(Ok(()), |decay| within("rescoring.weight_decay", decay, 0.0..=5.0))
    }
}

impl Settings {
    /// Fails if any setting is out of range.
    pub fn check(&self) -> Result<(), SettingError> {
        let Self { align, rules, best, network, .. } = self;
        within("align.iterations", align.iterations, 1..=1000)?;
        within("align.max_phones", align.max_phones, 1..=8)?;
        within("align.extra_phone_factor", align.extra_phone_factor, 0.001..=1.0)?;
        within("rules.max_rules", rules.max_rules, 1..=200_000)?;
        within("best.order", best.order, 1..=MAX_ORDER)?;
        within("best.beam", best.beam, 1..=MAX_BEAM)?;
        within("best.held_out", best.held_out, 0.0..=0.5)?;
        for units in network.layers {
            let expected = format!("two multiples of {PANEL}, from {PANEL} to {MAX_UNITS}");
            SettingError::require(is_layer(units), "network.layers", format!("{:?}", network.layers), expected)?;
        }
        network.epochs.map_or(Ok(()), |epochs| within("network.epochs", epochs, 1..=10_000))?;
        network.batch.map_or(Ok(()), |batch| within("network.batch", batch, 1..=16_384))?;
        network.dropout.map_or(Ok(()), |dropout| within("network.dropout", dropout, 0.0..=0.75))?;
        within("network.learning_rate", network.learning_rate, 0.000_001..=0.1)?;
        within("network.weight_decay", network.weight_decay, 0.0..=5.0)?;
        let suits_kind = self.effort == Effort::Normal || self.kind == Kind::Best;
        SettingError::require(suits_kind, "effort", "high", "normal for rules, which have no network")?;
        self.rescoring.check()
    }

    pub(crate) fn spelling(&self) -> Spelling {
        Spelling { fold_case: self.fold_case, strip_stress: self.strip_stress }
    }
}

pub(crate) fn is_layer(units: usize) -> bool {
    (PANEL..=MAX_UNITS).contains(&units) && units.is_multiple_of(PANEL)
}

fn window(cells: usize) -> Width {
    Width::new(cells).expect("the default windows are odd and narrow")
}

fn within<T: PartialOrd + Display>(key: &str, value: T, range: RangeInclusive<T>) -> Result<(), SettingError> {
    SettingError::require(range.contains(&value), key, &value, format!("from {} to {}", range.start(), range.end()))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_bad_setting_is_refused_by_name() {
        assert_eq!(Settings::default().check(), Ok(()));
        for line in [
            "align.iterations = 0",
            "align.max_phones = 0",
            "align.extra_phone_factor = nan",
            "rules.max_rules = 0",
            "best.order = 9",
            "best.beam = 0",
            "best.held_out = 0.9",
            "network.layers = [64, 100]",
            "network.epochs = 0",
            "network.batch = 0",
            "network.dropout = nan",
            "network.learning_rate = -1.0",
            "network.weight_decay = inf",
            "effort = 'high'\nkind = 'rules'",
            "rescoring.networks = 0",
            "rescoring.layers = 9",
            "rescoring.units = 100",
            "rescoring.epochs = 0",
            "rescoring.batch = 0",
            "rescoring.dropout = 1.0",
            "rescoring.learning_rate = nan",
            "rescoring.weight_decay = -1.0",
        ] {
            let error = toml::from_str::<Settings>(line).unwrap().check().unwrap_err();
            assert_eq!(Some(error.key.as_str()), line.split(' ').next());
        }
        assert!(toml::from_str::<Settings>("network.epoch = 3").unwrap_err().to_string().contains("`epoch`"));
    }
}
