//! The one score that ranks all candidate machines: description length (Rissanen, 1978).
//!
//! A machine costs the bits that name the arcs and outputs which the sample uses. Its mistakes cost the bits that say
//! where they are. So a state that only fits one wrong label costs more than the label does.

use std::cmp::Ordering;
use std::fmt::{self, Display};
use std::str::FromStr;

use base::SettingError;
use serde::{Deserialize, Serialize};

use super::machine_bits::{arc_bits, hinted_bits, output_bits};
use crate::{Evidence, Machine, PrefixTree, StateId, Transitions};

/// Below this many labels, description length can prefer a wrong machine to the right one.
const TINY_SAMPLE: usize = 100;
/// Many samples are clean, so calling one noisy has a price of its own.
const FIRST_MISTAKE_BITS: f64 = 6.0;

/// The price of a machine that owes nothing to the hint.
const IGNORED_HINT_BITS: f64 = 24.0;

/// The share of labels that are wrong.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(try_from = "WrittenNoise", into = "WrittenNoise")]
pub enum Noise {
    /// Estimated from the sample.
    #[default]
    Auto,
    /// Known: from 0 up to, but not including, 0.5.
    Rate(f64),
}

impl Noise {
    /// Refuses a rate outside its range.
    pub fn check(self) -> Result<(), SettingError> {
        let holds = matches!(self, Self::Auto | Self::Rate(0.0..0.5));
        SettingError::require(holds, "noise", self, "auto, or a rate from 0 to below 0.5, such as 0.1")
    }
}

impl Display for Noise {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Auto => f.write_str("auto"),
            Self::Rate(rate) => rate.fmt(f),
        }
    }
}

impl FromStr for Noise {
    type Err = SettingError;

    fn from_str(text: &str) -> Result<Self, SettingError> {
        let noise = text.parse().map_or(Self::Auto, Self::Rate);
        let understood = noise != Self::Auto || text.eq_ignore_ascii_case("auto");
        SettingError::require(understood, "noise", text, "auto, or a rate such as 0.1")?;
        noise.check().map(|()| noise)
    }
}

#[derive(Serialize, Deserialize)]
#[serde(untagged, expecting = "\"auto\", or a rate such as 0.1")]
enum WrittenNoise {
    Rate(f64),
    Word(String),
}

impl From<Noise> for WrittenNoise {
    fn from(noise: Noise) -> Self {
        if let Noise::Rate(rate) = noise { Self::Rate(rate) } else { Self::Word(noise.to_string()) }
    }
}

impl TryFrom<WrittenNoise> for Noise {
    type Error = SettingError;

    fn try_from(written: WrittenNoise) -> Result<Self, SettingError> {
        match written {
            WrittenNoise::Rate(rate) => Self::Rate(rate).check().map(|()| Self::Rate(rate)),
            WrittenNoise::Word(word) => word.parse(),
        }
    }
}

/// How well a machine explains a sample. The lesser score is the better.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Score {
    /// Observations that the machine gets wrong.
    pub mistakes: usize,
    /// The machine's states.
    pub states: usize,
    /// The bits that describe the machine.
    pub machine_bits: f64,
    /// The bits that describe its mistakes.
    pub mistake_bits: f64,
    /// What counts before the bits do.
    precedence: (usize, usize),
}

impl Score {
    /// The whole description length.
    pub fn bits(&self) -> f64 {
        self.machine_bits + self.mistake_bits
    }
}

impl Ord for Score {
    fn cmp(&self, other: &Self) -> Ordering {
        let by_bits = self.bits().total_cmp(&other.bits());
        self.precedence.cmp(&other.precedence).then(by_bits).then(self.states.cmp(&other.states))
    }
}

impl PartialOrd for Score {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

impl PartialEq for Score {
    fn eq(&self, other: &Self) -> bool {
        self.cmp(other).is_eq()
    }
}

impl Eq for Score {}

/// Scores machines against one prefix tree.
#[derive(Clone, Copy, Debug)]
pub struct Scorer<'a> {
    tree: &'a PrefixTree,
    noise: Noise,
    observations: usize,
    hint: Option<&'a Machine>,
}

impl<'a> Scorer<'a> {
    /// Under [`Noise::Auto`], a sample of under 100 labels with no conflict is taken as clean.
    pub fn new(tree: &'a PrefixTree, noise: Noise) -> Self {
        let observations = tree.observations();
        let tiny = noise == Noise::Auto && observations < TINY_SAMPLE && tree.conflicts().next().is_none();
        Self { tree, noise: if tiny { Noise::Rate(0.0) } else { noise }, observations, hint: None }
    }

    /// The same scorer, under which what a machine shares with `hint` costs next to nothing.
    pub fn with_hint(self, hint: Option<&'a Machine>) -> Self {
        Self { hint, ..self }
    }

    /// The noise that scores assume. At a rate of 0, fewer mistakes win, then fewer states unless there is a hint,
    /// then fewer bits.
    pub fn noise(&self) -> Noise {
        self.noise
    }

    /// The score of `machine`, which must have the tree's signature. Takes one pass over the tree.
    pub fn score(&self, machine: &Machine) -> Score {
        let evidence = Evidence::of(machine, self.tree);
        let plain = arc_bits(machine, &evidence) + output_bits(machine, &evidence);
        let with_hint = |hint| hinted_bits(hint, machine, &evidence).map(|bits| bits.min(plain + IGNORED_HINT_BITS));
        Score {
            mistakes: evidence.mistakes,
            states: machine.state_count(),
            machine_bits: self.hint.and_then(with_hint).unwrap_or(plain),
            mistake_bits: self.mistake_bits(evidence.mistakes),
            precedence: match (self.noise, self.hint) {
                (Noise::Rate(0.0), None) => (evidence.mistakes, machine.state_count()),
                (Noise::Rate(0.0), Some(_)) => (evidence.mistakes, 0),
                _ => (0, 0),
            },
        }
    }

    /// The bits of a sample that only its commonest output explains. In traces, each input has its own.
    pub fn baseline_bits(&self) -> f64 {
        let loops = Transitions::from_fn(1, self.tree.signature().inputs().len(), |_, _| Some(StateId::new(0)));
        Machine::fitted(loops, self.tree).map_or(f64::INFINITY, |machine| self.score(&machine).bits())
    }

    /// The bits that say which observations are wrong, and what they hold.
    pub fn mistake_bits(&self, mistakes: usize) -> f64 {
        let (all, wrong) = (self.observations as f64, mistakes as f64);
        let other_outputs = self.tree.signature().outputs().len().saturating_sub(1).max(1) as f64;
        let places = match self.noise {
            Noise::Rate(rate) if rate > 0.0 => -wrong * rate.log2() - (all - wrong) * (1.0 - rate).log2(),
            _ if mistakes == 0 => 0.0,
            _ => {
                let subsets = log2_factorial(all) - log2_factorial(wrong) - log2_factorial((all - wrong).max(0.0));
                FIRST_MISTAKE_BITS + (wrong * (wrong + 1.0)).log2() + subsets
            }
        };
        places + wrong * other_outputs.log2()
    }
}

/// Stirling's series, good to 0.004 bits.
fn log2_factorial(n: f64) -> f64 {
    if n < 2.0 {
        return 0.0;
    }
    (n * n.ln() - n + 0.5 * (std::f64::consts::TAU * n).ln() + 1.0 / (12.0 * n)) / std::f64::consts::LN_2
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{Sample, tomita};

    fn chain(states: usize, tree: &PrefixTree) -> Machine {
        let next = |state: StateId, _| Some(StateId::new((state.index() + 1).min(states - 1)));
        Machine::fitted(Transitions::from_fn(states, tree.signature().inputs().len(), next), tree).unwrap()
    }

    #[test]
    fn a_tiny_sample_is_taken_as_clean() {
        for number in 1..=7 {
            let tree = PrefixTree::new(&tomita::training_set(number).unwrap());
            let scorer = Scorer::new(&tree, Noise::Auto);
            assert!(scorer.score(&tomita::language(number).unwrap()) < scorer.score(&chain(1, &tree)));
        }
    }

    #[test]
    fn fitting_one_wrong_label_loses_unless_noise_is_ruled_out() {
        let tree = PrefixTree::new(&Sample::from_labelled((0..200).map(|n| ("a".repeat(n), n != 150))).unwrap());
        let rank = |noise| {
            let scorer = Scorer::new(&tree, noise);
            scorer.score(&chain(1, &tree)).cmp(&scorer.score(&chain(152, &tree)))
        };
        assert_eq!(rank(Noise::Auto), Ordering::Less);
        assert_eq!(rank(Noise::Rate(0.0)), Ordering::Greater);
    }

    #[test]
    fn noise_outside_its_range_is_refused() {
        for text in ["NaN", "0.5", "-0.1", "some"] {
            assert_eq!(text.parse::<Noise>().unwrap_err().key, "noise");
        }
        assert_eq!("0.1".parse(), Ok(Noise::Rate(0.1)));
    }
}
