//! What the unit tests share.

use base::{Alphabet, Split};
use proptest::prelude::*;

use crate::{Morphism, Pairs, Width};

/// The same cases in every run.
pub fn config(cases: u32) -> ProptestConfig {
    let rng_seed = proptest::test_runner::RngSeed::Fixed(0);
    ProptestConfig { cases, rng_seed, failure_persistence: None, ..ProptestConfig::default() }
}

pub fn pairs<S: AsRef<str>>(rows: &[(S, S)]) -> Pairs {
    Pairs::new(Split::Chars, rows.iter().map(|(input, output)| (input, output))).unwrap()
}

/// A morphism from written rules, in which `#` is padding.
pub fn rules(width: usize, rules: &[(&str, &str)]) -> Morphism {
    let (mut inputs, mut outputs) = (Alphabet::default(), Alphabet::default());
    let mut number = |&(window, image): &(&str, &str)| -> (Vec<_>, Vec<_>) {
        let window = Split::Chars.tokens(window).map(|name| (name != "#").then(|| inputs.intern(name).unwrap()));
        (window.collect(), image.split_whitespace().map(|name| outputs.intern(name).unwrap()).collect())
    };
    let numbered: Vec<_> = rules.iter().map(&mut number).collect();
    let mut morphism = Morphism::new(inputs, outputs, Split::Chars, Width::new(width).unwrap()).unwrap();
    numbered.iter().for_each(|(window, image)| morphism.insert(window, image).unwrap());
    morphism
}
