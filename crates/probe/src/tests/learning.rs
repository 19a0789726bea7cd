use std::collections::BTreeSet;

use automata::Evaluation;

use super::*;
use crate::Ending;

#[test]
fn machines_of_every_kind_are_learned_exactly_and_the_cost_is_what_the_system_saw() {
    for (seed, kind) in (0..90).zip(KINDS.into_iter().cycle()) {
        let target = random(kind, 1 + seed as usize % 14, 1 + seed as usize % 4, seed);
        let mut system = Watched::new(&target);
        let learned = learn(&mut system, target.signature(), &Settings { seed, ..Settings::default() });
        assert!(are_equivalent(&learned.machine, &target), "seed {seed}");
        assert_eq!((learned.states, learned.run.cost()), (target.state_count(), system.cost()));
        assert_eq!((learned.run.extra_states_checked, learned.run.flaky_answers), (Some(1), 0));
        assert_eq!(Evaluation::of(&target, &learned.run.answers.to_sample().unwrap()).accuracy(), 1.0);
    }
}

#[test]
fn a_large_machine_is_learned_exactly() {
    let target = random(Kind::Mealy, 300, 8, 0);
    let settings = Settings { patience: Some(20_000), ..Settings::default() };
    let learned = learn(&mut Simulated::new(&target), target.signature(), &settings);
    assert!(are_equivalent(&learned.machine, &target));
    assert_eq!(learned.run.extra_states_checked, None);
}

#[test]
fn a_reliable_system_is_not_asked_what_is_known() {
    for (seed, kind) in (0..12).zip(KINDS.into_iter().cycle()) {
        let target = random(kind, 6, 3, seed);
        let mut system = Watched::new(&target);
        learn(&mut system, target.signature(), &Settings::default());
        let questions = match kind {
            Kind::Mealy => system.sessions.iter().map(|inputs| inputs.concat()).collect(),
            _ => system.sessions.concat(),
        };
        let mut known = BTreeSet::new();
        let is_known =
            |question: &&String| !(0..=question.len()).fold(false, |_, end| known.insert(question[..end].to_owned()));
        // Only a difference that takes many inputs to show is asked for twice, and a small machine has few.
        assert!(questions.iter().filter(is_known).count() <= 1, "seed {seed}");
    }
}

#[test]
fn the_budget_is_never_passed_and_claims_no_more_than_was_tested() {
    for (budget, kind) in (2..400).step_by(7).zip(KINDS.into_iter().cycle()) {
        let target = random(kind, 9, 3, budget);
        let mut systems: Vec<_> = (0..1 + budget % 2 * 2).map(|_| Watched::new(&target)).collect();
        let settings = Settings { budget: Some(budget), ..Settings::default() };
        let learned = Probe::new(&mut systems, &settings).learn(target.signature()).unwrap();
        assert!(systems.iter().map(Watched::cost).sum::<u64>() <= budget);
        assert_eq!((learned.run.ending, learned.run.extra_states_checked), (Ending::Budget, None));
    }
}

#[test]
fn wrong_answers_are_outvoted_and_reported() {
    for (seed, kind) in (0..30).zip(KINDS.into_iter().cycle()) {
        let target = random(kind, 8, 3, seed);
        let mut system = Watched { noise: 0.03, rng: seeded(seed, &[]), ..Watched::new(&target) };
        let learned = learn(&mut system, target.signature(), &Settings::default());
        assert!(are_equivalent(&learned.machine, &target), "seed {seed}: {learned:?}");
        assert!(learned.run.flaky_answers > 0 && learned.run.flaky_inputs.iter().all(|flaky| flaky.answers.len() > 1));
    }
}

#[test]
fn a_system_that_now_and_then_crashes_or_loses_its_state_is_learned_exactly() {
    for seed in 0..20 {
        let (target, mut rng) = (random(Kind::Mealy, 10, 3, seed), seeded(seed, &[]));
        let mut system = Counting(0, |state: &mut u64, input: &str| {
            let (from, input) = (StateId::new(*state as usize), target.signature().inputs().get(input).unwrap());
            let slips = rng.random_bool(0.01);
            *state = if slips { 0 } else { target.next(from, input).unwrap().index() as u64 };
            let output = target.signature().outputs().name(target.arc_output(from, input).unwrap());
            (if slips && seed % 2 == 0 { "<closed>" } else { output }).to_owned()
        });
        let learned = learn(&mut system, target.signature(), &Settings::default());
        assert!(are_equivalent(&learned.machine, &target), "seed {seed}: {learned:?}");
    }
}

#[test]
fn workers_learn_the_same_machine_and_share_the_work() {
    for (seed, kind) in (0..9).zip(KINDS.into_iter().cycle()) {
        let target = random(kind, 10, 3, seed);
        let mut systems = [0; 3].map(|_| Watched::new(&target));
        let learned = Probe::new(&mut systems, &Settings::default()).learn(target.signature()).unwrap();
        assert!(are_equivalent(&learned.machine, &target));
        assert_eq!(systems.iter().map(Watched::cost).sum::<u64>(), learned.run.cost());
        assert!(systems.iter().all(|system| system.cost() > learned.run.cost() / 8), "seed {seed}");
    }
}

#[test]
fn a_hint_saves_cost_and_a_wrong_one_does_no_harm() {
    let (mut afresh, mut hinted) = (0, 0);
    for (seed, kind) in (0..24).zip(KINDS.into_iter().cycle()) {
        let (old, rng) = (random(kind, 14, 4, seed), &mut seeded(seed, &[]));
        let with = |target: &Machine, hint: &Machine| {
            let learned =
                Probe::new([&mut Simulated::new(target)], &Settings::default()).hint(hint).learn(old.signature());
            assert!(are_equivalent(&learned.as_ref().unwrap().machine, target), "seed {seed}");
            learned.unwrap().cost_at_last_change
        };
        let new = mutant(&old, 0, 3, rng);
        if kind == Kind::Mealy {
            afresh += learn(&mut Simulated::new(&new), old.signature(), &Settings::default()).cost_at_last_change;
        }
        hinted += with(&new, &old) * u64::from(kind == Kind::Mealy);
        with(&mutant(&old, 1, 2, rng), &old);
        with(&old, &random(kind, 9, 3 + seed as usize % 2, seed + 100));
    }
    assert!(2 * hinted < afresh, "{hinted} and {afresh}");
}

#[test]
fn a_log_is_not_asked_again() {
    for kind in KINDS {
        let target = random(kind, 10, 3, 1);
        let log = learn(&mut Simulated::new(&target), target.signature(), &Settings::default()).run.answers;
        let (log, settings) = (log.to_sample().unwrap(), Settings { patience: Some(0), ..Settings::default() });
        let again =
            Probe::new([&mut Simulated::new(&target)], &settings).traces(&log).learn(target.signature()).unwrap();
        assert!(are_equivalent(&again.machine, &target) && again.run.cost() < 30, "{again:?}");
    }
}

#[test]
fn a_lock_after_five_tries_is_found() {
    let mut lock = Counting(0, |tries: &mut u64, input: &str| {
        *tries = if input == "right" && *tries < 5 { 0 } else { 5.min(*tries + u64::from(input == "wrong")) };
        (if *tries == 5 { "locked" } else { "ok" }).to_owned()
    });
    assert_eq!(learn(&mut lock, &mealy(&["right", "wrong", "look"]), &Settings::default()).states, 5 + 1);
}

#[test]
fn a_stack_and_a_counter_are_not_finite() {
    let settings = Settings { max_states: Some(30), ..Settings::default() };
    let mut stack = Counting(0, |depth: &mut u64, input: &str| {
        let output = if input == "pop" && *depth == 0 { "empty" } else { "ok" };
        *depth = if input == "push" { *depth + 1 } else { depth.saturating_sub(1) };
        output.to_owned()
    });
    let learned = learn(&mut stack, &mealy(&["push", "pop"]), &Settings::default());
    assert_eq!((learned.run.ending, learned.run.extra_states_checked), (Ending::NotFinite, None));
    assert!(learned.deepest_string.is_some_and(|string| string.matches("push").count() >= 99));
    let cut_short =
        learn(&mut stack, &mealy(&["push", "pop"]), &Settings { budget: Some(5000), ..Settings::default() });
    assert!(cut_short.run.ending == Ending::Budget && cut_short.deepest_string.is_some());

    let mut counter = Counting(0, |count: &mut u64, _: &str| std::mem::replace(count, *count + 1).to_string());
    assert_eq!(learn(&mut counter, &mealy(&["next"]), &settings).run.ending, Ending::NotFinite);
}

#[test]
fn a_coin_is_not_deterministic_and_is_named() {
    let mut rng = seeded(0, &[]);
    let mut coin = Counting(0, |is_on: &mut u64, input: &str| {
        *is_on ^= u64::from(input == "switch");
        if input == "toss" && *is_on == 1 { rng.random_bool(0.5).to_string() } else { is_on.to_string() }
    });
    let learned = learn(&mut coin, &mealy(&["switch", "toss"]), &Settings::default());
    assert_eq!((learned.run.ending, learned.states), (Ending::NotDeterministic, 2));
    assert_eq!(learned.run.undecided.unwrap().input.as_deref(), Some("toss"));
    assert_eq!(learned.run.flaky_inputs[0].string, "switch toss");
}

#[test]
fn a_system_that_fails_midway_leaves_the_best_machine_so_far() {
    let target = random(Kind::Mealy, 5, 2, 3);
    let mut system = Watched { steps_left: 600, ..Watched::new(&target) };
    let learned = learn(&mut system, target.signature(), &Settings::default());
    assert!(are_equivalent(&learned.machine, &target) && learned.run.ending == Ending::Failed);
    assert_eq!(learned.run.error.unwrap().to_string(), "it broke; mend it");
}
