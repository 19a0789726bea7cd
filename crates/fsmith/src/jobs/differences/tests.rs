use std::collections::BTreeMap;

use automata::generate::{all_words, random_machine};
use automata::{Predictor, StateId};
use base::{Alphabet, Budget, seeded};
use rand::RngExt;

use super::*;
use crate::files::Model;
use crate::jobs::compare;

fn random(kind: Kind, states: usize, seed: u64) -> Machine {
    let signature = Signature::new(kind, Alphabet::binary(), Alphabet::new(["x", "y"]).unwrap());
    extract::minimise(&random_machine(&signature, states, &mut seeded(seed, &[])).unwrap())
}

#[test]
fn every_first_difference_is_listed_once_with_a_string_that_is_no_longer() {
    for (seed, kind) in (0..150).zip([Kind::Dfa, Kind::Moore, Kind::Mealy].into_iter().cycle()) {
        let machines = [seed, seed + 1000].map(|seed| random(kind, 3, seed));
        let differ = |word: &[Symbol]| machines[0].output(word) != machines[1].output(word);
        let key = |word: &[Symbol]| {
            let (way, last) = word.split_at(word.len() - usize::from(kind == Kind::Mealy));
            (machines.each_ref().map(|it| it.transitions().state_after(way)), last.to_vec())
        };
        let found = differences(&machines[0], &machines[1]).unwrap();
        let listed: BTreeMap<_, _> = found.words.iter().map(|word| (key(word), word.len())).collect();
        assert!(found.complete && listed.len() == found.words.len() && found.words.iter().all(|word| differ(word)));
        for word in
            all_words(2, 0..=9).filter(|word| (0..=word.len()).find(|&n| differ(&word[..n])) == Some(word.len()))
        {
            assert!(listed[&key(&word)] <= word.len(), "{machines:?}");
        }
    }
}

#[test]
fn changed_outputs_are_listed_one_each_even_behind_each_other() {
    for seed in 0..30 {
        let (first, rng) = (random(Kind::Mealy, 12, seed), &mut seeded(seed, &[1]));
        let flip = |output: &Symbol| Symbol::new(output.index() ^ usize::from(rng.random_bool(0.3)));
        let outputs: Vec<Symbol> = first.outputs().iter().map(flip).collect();
        let changed = outputs.iter().zip(first.outputs()).filter(|(new, old)| new != old).count();
        let second = Machine::new(first.signature().clone(), first.transitions().clone(), outputs).unwrap();
        let found = differences(&first, &second).unwrap();
        assert_eq!(found.differences.len(), changed);
        let (picture, drawn) = found.picture().unwrap();
        let accepted = all_words(2, 0..=12).filter(|word| picture.accepts(word)).count();
        assert!([drawn, accepted] == [changed; 2] && found.words.iter().all(|word| picture.accepts(word)));
    }
}

#[test]
fn differences_with_evidence_come_before_shorter_guesses() {
    let regex = |pattern| automata::from_regex(pattern, None).unwrap();
    let b = Symbol::new(1);
    let first = regex("b|aab|aaa").with_guesses(|state, input| state == StateId::new(0) && input == b);
    let second = regex("aab");
    let listed = differences(&first, &second).unwrap().differences;
    assert_eq!(listed.iter().map(|it| (&*it.string, it.guessed)).collect::<Vec<_>>(), [("aaa", false)]);

    let models = [first.clone(), second, regex("aab|aaa")].map(Model::Machine);
    let compared = compare(&models[0], &models[1], &Budget::unlimited()).unwrap();
    let shown = compared.difference.unwrap();
    assert_eq!((&*shown.string, shown.guessed, shown.shortest), ("aaa", false, false));
    assert_eq!(compared.shorter_guess.as_deref(), Some("b"));

    let only_guess = compare(&models[0], &models[2], &Budget::unlimited()).unwrap();
    assert!(only_guess.describe(["1", "2"]).contains("guessed arc"));
    assert!(only_guess.difference.is_some_and(|it| it.string == "b" && it.guessed && it.shortest));
}
