use Origin::{Exact, Merge, Polish, R2bf};

use super::*;

const ALL: [Origin; 4] = [Merge, Exact, Polish, R2bf];
const TICK: u64 = 10_000;

/// A noisy sample, with a machine that explains most of it.
const NOISY: Situation = Situation {
    method: Method::Auto,
    labels: 1000,
    has_conflicts: false,
    suits_normalised_state: false,
    baseline_bits: 1000.0,
    bits: 300.0,
    machine_bits: 10.0,
    fits: false,
    is_smallest: false,
};

fn after(rounds: &[(Origin, u64, bool)]) -> Schedule {
    let mut schedule = Schedule::default();
    for &(learner, work, has_gained) in rounds {
        schedule.record(&Outcome { learner, work, exhausted: false, has_gained });
    }
    schedule
}

/// The rounds that each of [`ALL`] gets out of `rounds` equal ones, none of which gains.
fn turns(schedule: &mut Schedule, situation: Situation, rounds: usize) -> [u64; 4] {
    let before = ALL.map(|learner| schedule.turns(learner));
    for _ in 0..rounds {
        let learner = schedule.next(ALL.into_iter(), &situation).unwrap();
        schedule.record(&Outcome { learner, work: TICK, exhausted: false, has_gained: false });
    }
    std::array::from_fn(|index| schedule.turns(ALL[index]) - before[index])
}

/// The idle work after which a run ends, if its last gain came after `work_at_gain`.
fn patience(situation: Situation, work_at_gain: u64) -> u64 {
    let ends = |idle| after(&[(Exact, work_at_gain, true), (Merge, idle, false)]).has_stopped_paying(&situation);
    let (mut low, mut high) = (0, 1 << 40);
    while low + 1 < high {
        let middle = (low + high) / 2;
        *(if ends(middle) { &mut high } else { &mut low }) = middle;
    }
    low
}

#[test]
fn work_is_shared_by_the_situation() {
    let (small, unexplained) = (Situation { labels: 300, ..NOISY }, Situation { bits: 970.0, ..NOISY });
    for (situation, expected) in [
        (NOISY, [120, 0, 100, 0]),
        (unexplained, [120, 0, 20, 0]),
        (Situation { bits: 960.0, ..NOISY }, [120, 0, 100, 0]),
        (Situation { fits: true, ..NOISY }, [120, 10, 100, 0]),
        (small, [120, 10, 100, 0]),
        (Situation { fits: true, ..small }, [120, 120, 100, 0]),
        (Situation { has_conflicts: true, ..small }, [120, 0, 100, 0]),
        (Situation { method: Method::Merge, fits: true, ..small }, [120, 0, 100, 0]),
        (Situation { method: Method::Exact, ..NOISY }, [1, 9, 0, 0]),
        (Situation { method: Method::R2bf, ..NOISY }, [0, 0, 0, 10]),
    ] {
        let rounds = expected.iter().sum::<u64>() as usize;
        assert_eq!(turns(&mut Schedule::default(), situation, rounds), expected, "{situation:?}");
    }
}

#[test]
fn the_last_learner_to_gain_has_twice_its_share() {
    assert_eq!(turns(&mut after(&[(Polish, 0, true)]), NOISY, 320), [120, 0, 200, 0]);
}

#[test]
fn polish_loses_its_share_after_its_trial_unless_the_machine_explains_much() {
    let next = |polished, bits| {
        after(&[(Merge, 3 * SECOND, false), (Polish, polished, false)])
            .next(ALL.into_iter(), &Situation { bits, ..NOISY })
    };
    assert_eq!(next(2 * SECOND - 1, 880.0), Some(Polish));
    assert_eq!(next(2 * SECOND, 880.0), Some(Merge));
    assert_eq!(next(2 * SECOND, 879.0), Some(Polish));
}

#[test]
fn the_network_waits_until_the_others_have_had_the_work_of_its_round() {
    for (labels, round) in [(1000, 1_500_000), (1_000_000, 16 * SECOND)] {
        let next =
            |work| after(&[(Merge, work, false)]).next([Merge, R2bf].into_iter(), &Situation { labels, ..NOISY });
        assert_eq!([next(12 * round), next(12 * round + 1)], [Some(Merge), Some(R2bf)]);
    }
}

#[test]
fn the_network_comes_early_while_a_sample_that_suits_it_is_unexplained() {
    let suited = Situation { suits_normalised_state: true, labels: 3000, bits: 970.0, ..NOISY };
    assert_eq!(turns(&mut Schedule::default(), suited, 350), [240, 0, 40, 70]);
    assert_eq!(turns(&mut Schedule::default(), Situation { labels: 2999, ..suited }, 282), [240, 0, 40, 2]);
    assert_eq!(turns(&mut Schedule::default(), Situation { bits: 300.0, ..suited }, 220), [120, 0, 100, 0]);
}

#[test]
fn no_round_follows_a_proof_or_goes_to_an_exhausted_learner() {
    let proved = Situation { fits: true, is_smallest: true, ..NOISY };
    assert_eq!(Schedule::default().next(ALL.into_iter(), &proved), Some(Merge));
    let mut schedule = after(&[(Merge, 5, true)]);
    assert_eq!(schedule.next(ALL.into_iter(), &proved), None);
    assert_eq!(schedule.next(ALL.into_iter(), &Situation { fits: false, ..proved }), Some(Polish));
    schedule.record(&Outcome { learner: Polish, work: 1, exhausted: true, has_gained: false });
    assert_eq!(schedule.next([Polish].into_iter(), &NOISY), None);
    assert_eq!((schedule.work(), schedule.work_at_last_gain(), schedule.idle_work()), (6, 5, 1));
}

#[test]
fn patience_is_the_largest_of_its_three_parts() {
    assert_eq!(patience(NOISY, 1), 2 * SECOND);
    assert_eq!(patience(Situation { method: Method::R2bf, ..NOISY }, 1), 20 * SECOND);
    assert_eq!(patience(NOISY, 7 * SECOND), 14 * SECOND);
    assert_eq!(patience(Situation { bits: 800.0, ..NOISY }, 1), 200 * 800 * 800);
    assert_eq!(patience(Situation { bits: 750.0, ..NOISY }, 1), 2 * SECOND);
    assert_eq!(patience(Situation { machine_bits: 200.0, ..NOISY }, 1), 200 * 300 * 300);
    let large = |baseline_bits| Situation { baseline_bits, bits: 3000.0, machine_bits: 999.0, ..NOISY };
    assert_eq!(patience(large(8.0 * 2048.0), 1), 200 * 2048 * 2048 / 2);
    assert_eq!(patience(large(64.0 * 2048.0), 1), 200 * 2048 * 2048 / 16 * 5 / 8);
}

#[test]
fn an_overwhelming_sample_ends_the_run_once_sat_has_had_a_turn() {
    let overwhelming = Situation { fits: true, bits: 1.9, ..NOISY };
    let (merged, tried) = (after(&[(Merge, 1, true)]), after(&[(Merge, 1, true), (Exact, 1, false)]));
    assert!(!merged.has_stopped_paying(&overwhelming) && tried.has_stopped_paying(&overwhelming));
    assert!(!tried.has_stopped_paying(&Situation { bits: 2.0, ..overwhelming }));
    assert!(!tried.has_stopped_paying(&Situation { fits: false, ..overwhelming }));
    let by_merging = Situation { method: Method::Merge, ..overwhelming };
    assert!(merged.has_stopped_paying(&by_merging) && !Schedule::default().has_stopped_paying(&by_merging));
    assert!(
        !after(&[(Exact, 1 << 50, false)]).has_stopped_paying(&Situation { method: Method::Exact, ..overwhelming })
    );
}

#[test]
fn version_1_lists_four_learners_and_version_2_names_any() {
    let listed = r#"{"accounts": [{"turns": 1, "work": 5}, {"turns": 2}, {"turns": 3}, {"turns": 4}]}"#;
    let schedule: Schedule = serde_json::from_str(listed).unwrap();
    assert_eq!([Merge, Polish, Exact, R2bf].map(|learner| schedule.turns(learner)), [1, 2, 3, 4]);
    for schedule in [schedule, after(&[(Polish, 7, true)])] {
        assert_eq!(serde_json::from_str::<Schedule>(&serde_json::json!(schedule).to_string()).unwrap(), schedule);
    }
}
