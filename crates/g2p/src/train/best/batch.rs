//! A batch of training letters, with every random choice already made, so that both gradient paths see the same one.

use base::{SeededRng, Symbol};
use rand::Rng;

use crate::network::{PANEL, Term};
use crate::ragged::Ragged;

/// Dropout rates are whole multiples of one in two to the power of this.
const RATE_BITS: u32 = 4;

/// One letter of one training word.
#[derive(Clone, Copy, Debug)]
pub(super) struct Example {
    pub letter: Symbol,
    /// The right one among the letter's readings.
    pub target: usize,
    /// The factor on its cross-entropy.
    pub weight: f32,
}

#[derive(Debug)]
pub(super) struct Batch {
    pub examples: Vec<Example>,
    pub features: Ragged<Term>,
    /// For each hidden layer and example, a bit for each unit that dropout spares.
    pub masks: [Ragged<u64>; 2],
    layers: [usize; 2],
    dropout: Dropout,
}

#[derive(Clone, Copy, Debug)]
pub(super) struct Dropout {
    /// The chance that a unit is spared, in sixteenths.
    spared: u32,
}

impl Dropout {
    pub fn new(rate: f64) -> Self {
        Self { spared: ((1.0 - rate) * f64::from(1 << RATE_BITS)).round() as u32 }
    }

    /// The factor on spared units that keeps a layer's expected output.
    pub fn scale(self) -> f32 {
        (1 << RATE_BITS) as f32 / self.spared as f32
    }

    pub fn spared_bits(self, rng: &mut SeededRng) -> u64 {
        random_bits(self.spared, rng)
    }
}

impl Batch {
    pub fn new(layers: [usize; 2], dropout: f64) -> Self {
        let dropout = Dropout::new(dropout);
        Self { examples: Vec::new(), features: Ragged::default(), masks: Default::default(), layers, dropout }
    }

    pub fn scale(&self) -> f32 {
        self.dropout.scale()
    }

    pub fn push(&mut self, example: Example, features: impl IntoIterator<Item = Term>, rng: &mut SeededRng) {
        self.examples.push(example);
        self.features.push(features);
        for (masks, units) in self.masks.iter_mut().zip(self.layers) {
            masks.push((0..units / PANEL).map(|_| self.dropout.spared_bits(rng)));
        }
    }

    pub fn clear(&mut self) {
        self.examples.clear();
        self.features.clear();
        self.masks.iter_mut().for_each(Ragged::clear);
    }
}

/// Bits that are each set with a chance of `sixteenths`. Each binary digit of the chance, from the last, halves the
/// chance so far and adds half of itself.
fn random_bits(sixteenths: u32, rng: &mut SeededRng) -> u64 {
    if sixteenths == 1 << RATE_BITS {
        return u64::MAX;
    }
    (sixteenths.trailing_zeros()..RATE_BITS)
        .fold(0, |bits, digit| if sixteenths >> digit & 1 == 1 { bits | rng.next_u64() } else { bits & rng.next_u64() })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn masks_spare_the_share_asked_for() {
        let mut rng = base::seeded(0, &[]);
        for sixteenths in 1..=16 {
            let set: u32 = (0..1000).map(|_| random_bits(sixteenths, &mut rng).count_ones()).sum();
            assert!(set.abs_diff(4000 * sixteenths) < 600, "{sixteenths}: {set}");
        }
    }
}
