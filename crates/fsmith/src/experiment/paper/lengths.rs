//! Test strings of one length, half of them accepted. Nearly all uniformly random long strings are rejected by most
//! of Tomita's languages, so those would flatter a network that rejects everything.

use automata::{ACCEPT, Machine};
use base::{SeededRng, Symbol};
use rand::RngExt;
use rand::seq::IndexedRandom;

/// Up to `pairs` uniformly drawn accepted strings. Each is followed by a copy in which random symbols were redrawn
/// until it was rejected. There are none if `language`, which must be complete, accepts no string of this length.
pub fn balanced_words(language: &Machine, length: usize, pairs: usize, rng: &mut SeededRng) -> Vec<Vec<Symbol>> {
    let (weights, symbols) = (completions(language, length), language.transitions().symbols().collect::<Vec<_>>());
    let next = |state, symbol| language.next(state, symbol).unwrap_or(state);
    let mut pair = || {
        let (mut state, mut accepted) = (language.start(), Vec::new());
        for left in (0..length).rev() {
            let symbol = *symbols.choose_weighted(rng, |&symbol| weights[left][next(state, symbol).index()]).ok()?;
            accepted.push(symbol);
            state = next(state, symbol);
        }
        let mut rejected = accepted.clone();
        (0..1000).find(|_| {
            rejected[rng.random_range(0..length)] = symbols[rng.random_range(0..symbols.len())];
            !language.accepts(&rejected)
        })?;
        Some([accepted, rejected])
    };
    (0..pairs).filter_map(|_| pair()).flatten().collect()
}

/// For each number of symbols left and each state, the accepted completions, as a share of the most that any has.
fn completions(language: &Machine, length: usize) -> Vec<Vec<f64>> {
    let last = language.outputs().iter().map(|&label| f64::from(label == ACCEPT)).collect();
    let before = |after: &Vec<f64>| {
        let mut counts = vec![0.0; after.len()];
        let arcs = language.transitions().arcs();
        arcs.for_each(|(from, _, to)| counts[from.index()] += after[to.index()]);
        let most = counts.iter().copied().fold(f64::MIN_POSITIVE, f64::max);
        Some(counts.into_iter().map(|count| count / most).collect())
    };
    std::iter::successors(Some(last), before).take(length).collect()
}

#[cfg(test)]
mod tests {
    use automata::tomita;
    use base::seeded;

    use super::*;

    #[test]
    fn every_other_word_is_accepted() {
        for language in (1..=7).filter_map(tomita::language) {
            let words = balanced_words(&language, 10_000, 3, &mut seeded(0, &[]));
            let labels: Vec<bool> = words.iter().map(|word| language.accepts(word)).collect();
            assert_eq!(labels, [true, false].repeat(3));
            assert!(words.iter().all(|word| word.len() == 10_000));
        }
        assert!(balanced_words(&tomita::language(2).unwrap(), 7, 3, &mut seeded(0, &[])).is_empty());
    }
}
