use automata::{Evaluation, Predictor};

use super::*;
use crate::suite;

#[test]
fn the_suite_fails_every_other_system_within_its_bound() {
    let mut caught = 0;
    for (seed, kind) in (0..900).zip(KINDS.into_iter().cycle()) {
        let (machine, extra) = (random(kind, 2 + seed as usize % 5, 2, seed), seed as usize / 3 % 3);
        let system = mutant(&machine, extra, 1, &mut seeded(seed, &[1]));
        let passes = Evaluation::of(&system, &suite(&machine, Some(extra)).unwrap()).accuracy() == 1.0;
        assert_eq!(passes, are_equivalent(&machine, &system), "seed {seed}");
        caught += usize::from(!passes);
    }
    assert!(caught > 300);
}

#[test]
fn failures_are_real_and_the_first_is_as_short_as_any() {
    let (mut differing, mut shortest) = (0, 0);
    for (seed, kind) in (0..120).zip(KINDS.into_iter().cycle()) {
        let machine = random(kind, 8, 3, seed);
        let system = mutant(&machine, 1, 1, &mut seeded(seed, &[1]));
        let tested = Probe::new([&mut Simulated::new(&system)], &Settings::default()).test(&machine).unwrap();
        let difference = shortest_difference(&machine, &system).unwrap();
        assert_eq!(tested.conforms, Some(difference.is_none()), "seed {seed}");
        assert_eq!(tested.run.extra_states_checked, difference.is_none().then_some(1));
        for failure in &tested.failures {
            let word: Vec<Symbol> =
                failure.symbols.iter().filter_map(|it| machine.signature().inputs().get(it)).collect();
            let output = |own: &Machine| own.signature().outputs().name(own.output(&word).unwrap()).to_owned();
            assert_eq!([&failure.expected, &failure.observed], [&output(&machine), &output(&system)]);
            assert_ne!(failure.expected, failure.observed);
        }
        if let Some(difference) = difference {
            differing += 1;
            shortest += usize::from(tested.failures[0].symbols.len() == difference.word.len());
        }
    }
    assert!(differing > 50 && shortest == differing, "{shortest} of {differing}");
}

#[test]
fn a_flaky_system_that_is_right_conforms() {
    for (seed, kind) in (0..18).zip(KINDS.into_iter().cycle()) {
        let machine = random(kind, 6, 3, seed);
        let mut system = Watched { noise: 0.03, rng: seeded(seed, &[]), ..Watched::new(&machine) };
        let tested = Probe::new([&mut system], &Settings::default()).test(&machine).unwrap();
        assert!(tested.conforms == Some(true) && tested.run.flaky_answers > 0, "seed {seed}: {tested:?}");
    }
}

#[test]
fn a_suite_that_the_budget_cuts_short_decides_nothing() {
    let machine = random(Kind::Mealy, 8, 3, 0);
    let settings = Settings { budget: Some(50), extra_states: Some(2), ..Settings::default() };
    let tested = Probe::new([&mut Simulated::new(&machine)], &settings).test(&machine).unwrap();
    assert_eq!((tested.conforms, tested.run.extra_states_checked, tested.run.cost()), (None, None, 50));
}
