//! Random machines, and samples that a machine labels.

use std::collections::VecDeque;
use std::ops::RangeInclusive;

use base::limits::{self, Limit};
use base::{LimitError, SeededRng, Symbol};
use rand::RngExt;
use rand::distr::Distribution;
use rand::distr::weighted::WeightedIndex;
use rand::seq::IndexedRandom;
use rustc_hash::FxHashSet;

use crate::{Kind, Machine, MachineError, Predictor, Sample, SampleError, Signature, StateId, Transitions};

const BALANCING: Limit =
    Limit::new(100_000_000, "arcs times labels times the longest length, in balancing", "ask for shorter strings");
/// After this many draws in a row that were all seen before, a label is taken to have no more words.
const MOST_REPEATS: usize = 1000;

/// A complete machine whose states are all reachable, with uniformly random outputs. It need not be minimal.
pub fn random_machine(signature: &Signature, states: usize, rng: &mut SeededRng) -> Result<Machine, MachineError> {
    let symbols = signature.inputs().len();
    limits::MACHINE_ARCS.check(states.saturating_mul(symbols.max(1)))?;
    let mut transitions = Transitions::from_fn(states, symbols, |_, _| Some(StateId::new(rng.random_range(0..states))));
    let mut free_arcs = Vec::new();
    for state in transitions.states() {
        if !free_arcs.is_empty() {
            let (from, symbol) = free_arcs.swap_remove(rng.random_range(0..free_arcs.len()));
            transitions.set(from, symbol, Some(state));
        }
        free_arcs.extend(transitions.symbols().map(|symbol| (state, symbol)));
    }
    let slots = if signature.kind() == Kind::Mealy { states * symbols } else { states };
    let outputs = (0..slots).map(|_| Symbol::new(rng.random_range(0..signature.outputs().len().max(1)))).collect();
    Machine::new(signature.clone(), transitions, outputs)
}

/// Every word over `symbols` symbols whose length is in `lengths`, shortest first.
pub fn all_words(symbols: usize, lengths: RangeInclusive<usize>) -> impl Iterator<Item = Vec<Symbol>> {
    lengths.take_while(move |&length| symbols > 0 || length == 0).flat_map(move |length| {
        std::iter::successors(Some(vec![Symbol::default(); length]), move |word| {
            let last = word.iter().rposition(|symbol| symbol.index() + 1 < symbols)?;
            let mut next = word.clone();
            next[last] = Symbol::new(word[last].index() + 1);
            next[last + 1..].fill(Symbol::default());
            Some(next)
        })
    })
}

/// An endless stream of random words. Each length in `lengths` is as likely as any other, and words may repeat.
pub fn random_words(
    symbols: usize,
    lengths: RangeInclusive<usize>,
    mut rng: SeededRng,
) -> impl Iterator<Item = Vec<Symbol>> {
    std::iter::from_fn(move || {
        (symbols > 0 && !lengths.is_empty()).then(|| random_word(symbols, rng.random_range(lengths.clone()), &mut rng))
    })
}

/// Like [`random_words`], but with no word twice. It ends when none is left.
pub fn distinct_words(
    symbols: usize,
    lengths: RangeInclusive<usize>,
    mut rng: SeededRng,
) -> impl Iterator<Item = Vec<Symbol>> {
    let words_of = |length: usize| symbols.saturating_pow(length.min(64) as u32);
    let mut left: Vec<_> = lengths.map(|length| (length, words_of(length))).filter(|&(_, count)| count > 0).collect();
    let mut seen = FxHashSet::default();
    std::iter::from_fn(move || {
        let choice = (!left.is_empty()).then(|| rng.random_range(0..left.len()))?;
        let length = left[choice].0;
        let word =
            std::iter::repeat_with(|| random_word(symbols, length, &mut rng)).find(|word| !seen.contains(word))?;
        seen.insert(word.clone());
        left[choice].1 -= 1;
        if left[choice].1 == 0 {
            left.swap_remove(choice);
        }
        Some(word)
    })
}

/// Like [`distinct_words`], but a DFA's or a Moore machine's labels take turns, so that rare ones are as common as any.
///
/// A label drops out when it seems to have no more words. Within a label, each length that has a word is as likely as
/// any other, and so is each word of a length.
pub fn balanced_words(
    target: &Machine,
    lengths: RangeInclusive<usize>,
    mut rng: SeededRng,
) -> Result<impl Iterator<Item = Vec<Symbol>>, LimitError> {
    let labels = target.signature().outputs();
    let entries = labels.len() * (target.state_count() + 1) * target.signature().inputs().len().max(2);
    BALANCING.check(entries.saturating_mul(lengths.end().saturating_add(1)))?;
    let mut waiting: VecDeque<_> = labels.symbols().map(|label| Endings::new(target, label, lengths.clone())).collect();
    let mut seen = FxHashSet::default();
    Ok(std::iter::from_fn(move || {
        loop {
            let endings = waiting.pop_front()?;
            let mut draws = std::iter::from_fn(|| endings.draw(&mut rng)).take(MOST_REPEATS);
            if let Some(word) = draws.find(|word| seen.insert(word.clone())) {
                waiting.push_back(endings);
                return Some(word);
            }
        }
    }))
}

/// How many words of each length lead from each state to one label.
struct Endings<'a> {
    target: &'a Machine,
    /// By length, then by state, with the state past a missing arc last. Each row is scaled to a largest entry of 1.
    counts: Vec<f64>,
    lengths: Vec<usize>,
}

impl<'a> Endings<'a> {
    fn new(target: &'a Machine, label: Symbol, lengths: RangeInclusive<usize>) -> Self {
        let states = || target.transitions().states().map(Some).chain([None]);
        let output =
            |state: Option<StateId>| state.map_or(target.output_when_lost(), |state| target.state_output(state));
        let counts = states().map(|state| f64::from(output(state) == Some(label))).collect();
        let mut endings = Self { target, counts, lengths: Vec::new() };
        for length in 0..*lengths.end() {
            let row: Vec<f64> = states().map(|state| endings.onward(state, length).sum()).collect();
            let largest = row.iter().copied().fold(f64::MIN_POSITIVE, f64::max);
            endings.counts.extend(row.iter().map(|count| count / largest));
        }
        endings.lengths = lengths.filter(|&length| endings.count(Some(target.start()), length) > 0.0).collect();
        endings
    }

    fn count(&self, state: Option<StateId>, length: usize) -> f64 {
        let lost = self.target.state_count();
        self.counts[length * (lost + 1) + state.map_or(lost, StateId::index)]
    }

    /// For each symbol, the count for `length` more after it.
    fn onward(&self, state: Option<StateId>, length: usize) -> impl Iterator<Item = f64> {
        let symbols = self.target.transitions().symbols();
        symbols.map(move |symbol| self.count(state.and_then(|state| self.target.next(state, symbol)), length))
    }

    fn draw(&self, rng: &mut SeededRng) -> Option<Vec<Symbol>> {
        let mut state = Some(self.target.start());
        let length = *self.lengths.choose(rng)?;
        let step = |left| {
            let symbol = Symbol::new(WeightedIndex::new(self.onward(state, left)).ok()?.sample(rng));
            state = state.and_then(|state| self.target.next(state, symbol));
            Some(symbol)
        };
        (0..length).rev().map(step).collect()
    }
}

fn random_word(symbols: usize, length: usize, rng: &mut SeededRng) -> Vec<Symbol> {
    (0..length).map(|_| Symbol::new(rng.random_range(0..symbols))).collect()
}

/// `words` with `target`'s outputs, each replaced by a random other one with probability `noise`.
///
/// A trace ends before a missing arc. A string to which a Moore machine gives no class stays unlabelled.
pub fn labelled(
    target: &(impl Predictor + ?Sized),
    words: impl IntoIterator<Item = Vec<Symbol>>,
    noise: f64,
    rng: &mut SeededRng,
) -> Result<Sample, SampleError> {
    let signature = target.signature();
    let choices = signature.outputs().len();
    let mut sample = Sample::new(signature.clone());
    let mut answers = Vec::new();
    for mut word in words {
        answers.clear();
        target.run(&word, &mut answers);
        let first = if signature.kind() == Kind::Mealy { 1 } else { word.len() };
        let mut outputs: Vec<Symbol> = answers[first..].iter().map_while(|&output| output).collect();
        if signature.kind() == Kind::Mealy {
            word.truncate(outputs.len());
        }
        for output in &mut outputs {
            if choices > 1 && rng.random::<f64>() < noise {
                *output = Symbol::new((output.index() + rng.random_range(1..choices)) % choices);
            }
        }
        sample.push(&word, &outputs)?;
    }
    Ok(sample)
}

#[cfg(test)]
pub(crate) mod tests {
    use base::{Alphabet, seeded};
    use proptest::prelude::*;

    use super::*;

    /// The same cases in every run.
    pub fn cases(cases: u32) -> ProptestConfig {
        let rng_seed = proptest::test_runner::RngSeed::Fixed(0);
        ProptestConfig { cases, rng_seed, failure_persistence: None, ..ProptestConfig::default() }
    }

    pub fn kinds() -> impl Strategy<Value = Kind> {
        prop::sample::select(vec![Kind::Dfa, Kind::Moore, Kind::Mealy])
    }

    /// Small machines with missing arcs and unreachable states.
    pub fn machines(signature: Signature) -> impl Strategy<Value = Machine> {
        (1..5usize, any::<u64>()).prop_map(move |(states, seed)| {
            let rng = &mut seeded(seed, &[]);
            let outputs = random_machine(&signature, states, rng).unwrap().outputs().to_vec();
            let next = |_, _| rng.random_bool(0.85).then(|| StateId::new(rng.random_range(0..states)));
            Machine::new(signature.clone(), Transitions::from_fn(states, signature.inputs().len(), next), outputs)
                .unwrap()
        })
    }

    pub fn machine_pairs() -> impl Strategy<Value = (Machine, Machine)> {
        kinds().prop_flat_map(|kind| {
            let signature = Signature::new(kind, Alphabet::binary(), Alphabet::binary());
            (machines(signature.clone()), machines(signature))
        })
    }

    #[test]
    fn distinct_words_end_when_all_are_drawn() {
        let mut drawn: Vec<_> = distinct_words(3, 0..=4, seeded(1, &[])).collect();
        drawn.sort_by_key(|word| (word.len(), word.clone()));
        assert_eq!(drawn, all_words(3, 0..=4).collect::<Vec<_>>());
        assert_eq!(drawn.len(), 121);
    }

    #[test]
    fn balancing_finds_strings_that_chance_would_not() {
        let machine = crate::from_regex("abcabc[ab]{6}c*", None).unwrap();
        let words: FxHashSet<_> = balanced_words(&machine, 0..=14, seeded(1, &[])).unwrap().take(100).collect();
        assert_eq!((words.len(), words.iter().filter(|word| machine.accepts(word)).count()), (100, 50));
        assert_eq!(balanced_words(&machine, 0..=2, seeded(1, &[])).unwrap().count(), 13);
    }

    #[test]
    fn every_state_of_a_random_machine_is_reachable() {
        let machine = random_machine(&Signature::dfa(Alphabet::binary()), 200, &mut seeded(1, &[])).unwrap();
        assert_eq!(machine.transitions().reachable().len(), 200);
    }
}
