//! The learners against enumeration and against known targets.

use std::sync::LazyLock;

use automata::generate::{all_words, distinct_words, labelled, random_machine, random_words};
use automata::{
    Evidence, Kind, Learner, Noise, PrefixTree, Signature, Standing, Transitions, shortest_difference, tomita,
};
use base::{Alphabet, Budget, Meter, seeded};
use proptest::prelude::*;

use super::*;

/// The same cases in every run.
pub fn cases(cases: u32) -> ProptestConfig {
    let rng_seed = proptest::test_runner::RngSeed::Fixed(0);
    ProptestConfig { cases, rng_seed, failure_persistence: None, ..ProptestConfig::default() }
}

pub fn unmetered() -> Meter<'static> {
    static UNLIMITED: LazyLock<Budget> = LazyLock::new(Budget::unlimited);
    UNLIMITED.meter()
}

pub fn kinds() -> impl Strategy<Value = Kind> {
    prop::sample::select(vec![Kind::Dfa, Kind::Moore, Kind::Mealy])
}

pub fn target(kind: Kind, states: usize, seed: u64) -> Machine {
    let signature = Signature::new(kind, Alphabet::binary(), Alphabet::new(["x", "y", "z"]).unwrap());
    random_machine(&signature, states, &mut seeded(seed, &[0])).unwrap()
}

/// Short strings, which may repeat and so conflict.
pub fn tree_of(target: &Machine, strings: usize, noise: f64, seed: u64) -> PrefixTree {
    let words = random_words(2, 1..=7, seeded(seed, &[1])).take(strings);
    PrefixTree::new(&labelled(target, words, noise, &mut seeded(seed, &[2])).unwrap())
}

fn first_round(learner: &impl Learner<Witness = ()>, task: &Task) -> automata::Round {
    learner.round(task, &Standing::default(), &Budget::unlimited()).unwrap()
}

fn some_machine_fits(tree: &PrefixTree, states: usize) -> bool {
    all_words(states, 2 * states..=2 * states).any(|targets| {
        let next = |from: StateId, on: base::Symbol| Some(StateId::new(targets[2 * from.index() + on.index()].index()));
        Evidence::of(&Machine::fitted(Transitions::from_fn(states, 2, next), tree).unwrap(), tree).mistakes == 0
    })
}

proptest! {
    #![proptest_config(cases(90))]

    #[test]
    fn exact_agrees_with_enumeration(kind in kinds(), strings in 1..25_usize, seed in any::<u64>()) {
        let tree = tree_of(&target(kind, 4, seed), strings, 0.0, seed);
        let round = first_round(&Exact { first_work: u64::MAX / 2 }, &Task::new(&tree, Noise::Rate(0.0)));
        let least = (1..4).find(|&states| some_machine_fits(&tree, states)).unwrap_or(4);
        let found = &round.found[0].0;
        prop_assert_eq!((round.least_states, found.state_count(), Evidence::of(found, &tree).mistakes), (least, least, 0));
    }

    #[test]
    fn merging_with_no_noise_fits_every_label(kind in kinds(), strings in 1..80_usize, seed in any::<u64>()) {
        let tree = tree_of(&target(kind, 30, seed), strings, 0.0, seed);
        let round = first_round(&Merge::default(), &Task::new(&tree, Noise::Rate(0.0)));
        prop_assert_eq!(Evidence::of(&round.found[0].0, &tree).mistakes, 0);
    }

    #[test]
    fn polish_never_loses_and_keeps_the_cap(kind in kinds(), seed in any::<u64>()) {
        let tree = tree_of(&target(kind, 6, seed), 120, 0.05, seed);
        let mut task = Task::new(&tree, Noise::Auto);
        task.max_states = Some(4);
        let machine = Machine::fitted(target(kind, 4, !seed).transitions().clone(), &tree).unwrap();
        let leaders = [automata::Candidate { score: task.scorer.score(&machine), machine }];
        let mut standing = Standing::default();
        standing.leaders = &leaders;
        let polish = Polish { sweeps: 2, ..Polish::default() };
        let found = polish.round(&task, &standing, &Budget::unlimited()).unwrap().found;
        prop_assert!(task.scorer.score(&found[0].0) <= leaders[0].score);
        prop_assert!(found.iter().all(|(machine, ())| machine.state_count() <= 4));
    }
}

/// Each run of a first round of polish, from `start` alone.
fn polished(task: &Task, start: Machine) -> Vec<Machine> {
    let leaders = [automata::Candidate { score: task.scorer.score(&start), machine: start }];
    let mut standing = Standing::default();
    standing.leaders = &leaders;
    let round = Polish::default().round(task, &standing, &Budget::unlimited()).unwrap();
    round.found.into_iter().map(|(machine, ())| machine).collect()
}

fn noisy_tree(target: &Machine, seed: u64) -> PrefixTree {
    let words = distinct_words(2, 1..=12, seeded(seed, &[3])).take(1500);
    PrefixTree::new(&labelled(target, words, 0.05, &mut seeded(seed, &[4])).unwrap())
}

fn is_equivalent(found: &Machine, target: &Machine) -> bool {
    shortest_difference(found, target) == Ok(None)
}

#[test]
fn rebuilding_and_annealing_each_mend_a_wrong_arc_through_noise() {
    for (kind, seed) in [Kind::Dfa, Kind::Moore, Kind::Mealy].into_iter().flat_map(|kind| [(kind, 0), (kind, 1)]) {
        let target = target(kind, 8, seed);
        let (tree, mut arcs) = (noisy_tree(&target, seed), target.transitions().clone());
        let (state, symbol) = (StateId::new(3), base::Symbol::new(0));
        arcs.set(state, symbol, arcs.next(state, symbol).map(|right| StateId::new((right.index() + 1) % 8)));
        let damaged = Machine::fitted(arcs, &tree).unwrap();
        assert!(!is_equivalent(&damaged, &target));
        let runs = polished(&Task::new(&tree, Noise::Auto), damaged);
        assert!(is_equivalent(&runs[0], &target), "rebuilding: {kind} {seed}");
        assert!(is_equivalent(&runs[2], &target), "annealing: {kind} {seed}");
    }
}

#[test]
fn annealing_grows_a_machine_from_one_state_and_removes_a_needless_one() {
    let target = tomita::language(4).unwrap();
    let tree = noisy_tree(&target, 0);
    let (states, arcs) = (target.state_count(), target.transitions());
    // The start is doubled, and nothing leads back to its copy.
    let original = |state: StateId| if state.index() == states { arcs.start() } else { state };
    let padded = Transitions::from_fn(states + 1, 2, |from, on| arcs.next(original(from), on));
    let padded = Machine::fitted(padded.starting_at(StateId::new(states)), &tree).unwrap();
    let runs = polished(&Task::new(&tree, Noise::Auto), padded);
    for annealed in &runs[2..] {
        assert!(is_equivalent(annealed, &target));
        assert_eq!(annealed.state_count(), states);
    }
}

#[test]
fn exact_proves_the_sizes_of_tomitas_sets() {
    let least = |number| {
        let tree = PrefixTree::new(&tomita::training_set(number).unwrap());
        first_round(&Exact::default(), &Task::new(&tree, Noise::Auto)).least_states
    };
    assert_eq!([1, 2, 3, 4, 5, 6, 7].map(least), [2, 3, 5, 4, 4, 3, 5]);
}

#[test]
fn a_beam_finds_each_kind_through_noise_on_any_number_of_threads() {
    for kind in [Kind::Dfa, Kind::Moore, Kind::Mealy] {
        let (target, words) = (target(kind, 10, 3), distinct_words(2, 1..=14, seeded(0, &[])).take(3000));
        let tree = PrefixTree::new(&labelled(&target, words, 0.05, &mut seeded(1, &[])).unwrap());
        let (task, merge) = (Task::new(&tree, Noise::Rate(0.05)), Merge { first_width: 64, ..Merge::default() });
        let [one, three] = [1, 3].map(|threads| {
            let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap();
            pool.install(|| first_round(&merge, &task))
        });
        assert_eq!(shortest_difference(&one.found[0].0, &target), Ok(None), "{kind}");
        assert_eq!((one.found, one.work), (three.found, three.work));
    }
}

#[test]
fn a_spent_budget_leaves_a_small_sample_a_whole_machine_and_a_large_one_nothing() {
    let (spent, target) = (Budget::unlimited(), target(Kind::Moore, 8, 0));
    spent.cancel();
    for (length, machines) in [(5, 1), (2_000, 0)] {
        let words = random_words(2, length..=length, seeded(0, &[])).take(40);
        let tree = PrefixTree::new(&labelled(&target, words, 0.0, &mut seeded(0, &[])).unwrap());
        let (task, standing) = (Task::new(&tree, Noise::Auto), Standing::default());
        let merged = Merge::default().round(&task, &standing, &spent).unwrap().found;
        assert_eq!(merged.iter().filter(|(machine, ())| machine.transitions().is_complete()).count(), machines);
        assert!(Polish::default().round(&task, &standing, &spent).unwrap().found.is_empty());
        let exact = Exact::default().round(&task, &standing, &spent).unwrap();
        assert!(exact.found.is_empty() && !exact.exhausted && exact.least_states <= 8);
    }
}
