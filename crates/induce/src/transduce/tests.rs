//! The learner against functions that are known.

use automata::generate::random_words;
use automata::{StateId, TransducerArc};
use base::{SeededRng, seeded};

use super::*;
use crate::merge::{Decision, Folding};
use crate::tests::unmetered;

type Word = Vec<Symbol>;

fn output(states: &[TransducerState], input: &[Symbol]) -> Word {
    let mut state = &states[0];
    let mut written = Vec::new();
    for symbol in input {
        let arc = &state.arcs[symbol.index()];
        written.extend(&arc.writes);
        state = &states[arc.to.index()];
    }
    [written, state.ending.clone()].concat()
}

fn random_states(count: usize, symbols: usize, rng: &mut SeededRng) -> Vec<TransducerState> {
    let mut outputs = random_words(symbols, 0..=2, seeded(rng.random(), &[]));
    let mut state = |_| {
        let arc = |writes| TransducerArc { to: StateId::new(rng.random_range(0..count)), writes, is_guess: false };
        TransducerState { arcs: outputs.by_ref().take(symbols).map(arc).collect(), ending: outputs.next().unwrap() }
    };
    (0..count).map(&mut state).collect()
}

fn search(symbols: usize) -> Transduction {
    Transduction { symbols: [symbols; 2], noise: None, max_states: usize::MAX, rounds: None, seed: 0 }
}

fn learned(search: Transduction, pairs: &[(Word, Word)], budget: &Budget) -> Transduced {
    search.run(&Vec::from_iter(pairs.iter().map(|(input, output)| (&input[..], &output[..]))), budget, |_, _| ())
}

/// Learns from short strings of which every fiftieth has a symbol too many, and must be right on long ones.
fn assert_learns(symbols: usize, function: impl Fn(&[Symbol]) -> Word, most_states: usize) {
    let words = random_words(symbols, 1..=8, seeded(1, &[])).take(1000);
    let mut pairs: Vec<(Word, Word)> = words.map(|word| (word.clone(), function(&word))).collect();
    pairs.iter_mut().step_by(50).for_each(|(_, output)| output.insert(output.len() / 2, Symbol::new(0)));
    let states = learned(search(symbols), &pairs, &Budget::unlimited()).states;
    assert!(states.len() <= most_states, "{}", states.len());
    let unseen = random_words(symbols, 9..=30, seeded(2, &[])).take(300);
    assert_eq!(
        unseen.filter(|word| output(&states, word) != function(word)).count(),
        0,
        "{symbols} symbols: {states:?}"
    );
}

#[test]
fn random_transducers_are_found_despite_wrong_pairs() {
    for (seed, symbols) in [(0, 2), (1, 3), (2, 6)] {
        let target = random_states(6, symbols, &mut seeded(seed, &[]));
        assert_learns(symbols, |word| output(&target, word), 7);
    }
}

#[test]
fn harmony_and_final_devoicing_are_found() {
    // The vowel 2 copies the last of the vowels 0 and 1. At the end, 3 and 4 become 5 and 6.
    let harmony = |word: &[Symbol]| -> Word {
        let copied = word.iter().scan(Symbol::new(0), |last, &own| {
            *last = if own.index() < 2 { own } else { *last };
            Some(if own.index() == 2 { *last } else { own })
        });
        copied.collect()
    };
    let devoiced = |mut word: Word| {
        word.last_mut()
            .filter(|last| [3, 4].contains(&last.index()))
            .into_iter()
            .for_each(|last| *last = Symbol::new(last.index() + 2));
        word
    };
    assert_learns(8, harmony, 2);
    assert_learns(8, |word| devoiced(word.to_vec()), 3);
    assert_learns(8, |word| devoiced(harmony(word)), 6);
}

fn arbitrary_pairs(seed: u64, count: usize) -> Vec<(Word, Word)> {
    let inputs = std::collections::BTreeSet::from_iter(random_words(3, 0..=5, seeded(seed, &[0])).take(count));
    inputs.into_iter().zip(random_words(3, 0..=4, seeded(seed, &[1]))).collect()
}

#[test]
fn without_noise_any_function_is_fitted_unless_the_states_are_capped() {
    for seed in 0..30 {
        let (pairs, exact) =
            (arbitrary_pairs(seed, 12), Transduction { noise: Some(0.0), rounds: Some(1), ..search(3) });
        let states = learned(exact, &pairs, &Budget::unlimited()).states;
        assert!(pairs.iter().all(|(input, wanted)| output(&states, input) == *wanted), "{seed}");
        assert!(learned(Transduction { max_states: 2, ..exact }, &pairs, &Budget::unlimited()).states.len() <= 2);
    }
}

#[test]
fn a_spent_budget_still_gives_a_transducer() {
    let budget = Budget::unlimited();
    budget.cancel();
    let found = learned(search(3), &arbitrary_pairs(0, 50), &budget);
    assert!(found.was_cut_short && found.states[0].arcs.iter().all(|arc| arc.is_guess));
}

#[test]
fn undoing_decisions_leaves_the_same_pairs_waiting() {
    let (target, rng, meter) = (random_states(3, 2, &mut seeded(0, &[])), &mut seeded(1, &[]), &mut unmetered());
    let owned =
        Vec::from_iter(random_words(2, 0..=7, seeded(2, &[])).take(100).map(|word| (output(&target, &word), word)));
    let pairs = distinct(&Vec::from_iter(owned.iter().map(|(output, input)| (&input[..], &output[..]))));
    let evidence = PairEvidence { likeness: Likeness::new(0.1), is_exact: true, pairs: PhantomData };
    let (mut fold, mut path, mut seen) =
        (Waiting::new(Draft::blank(2), &pairs, 0.1, meter).unwrap(), Vec::new(), Vec::new());
    let blues = |fold: &Waiting| Vec::from_iter(PairEvidence::blues(fold).map(|blue| (blue.arc, blue.weight)));
    while let Some(&(arc, _)) = blues(&fold).first() {
        seen.push((blues(&fold), fold.draft.clone()));
        path.push(Decision {
            arc,
            target: if path.len() < 3 { fold.draft.states() as u32 } else { rng.random_range(0..4) },
        });
        evidence.go_to(&mut fold, &path, meter).unwrap();
    }
    assert_eq!(seen.len(), 8);
    while let Some(earlier) = seen.pop() {
        evidence.go_to(&mut fold, &path[..seen.len()], meter).unwrap();
        assert_eq!((blues(&fold), fold.draft.clone()), earlier);
    }
}
