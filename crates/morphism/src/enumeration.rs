//! Holds every solver to trying all morphisms, on small dictionaries.

use std::sync::atomic::{AtomicUsize, Ordering};

use base::{Budget, Symbol};
use proptest::prelude::*;

use crate::fit::{exact, local};
use crate::problem::{BlankRules, Problem};
use crate::testing::{config, pairs};
use crate::*;

/// A user's loss, which has only the default floor.
struct ByLength;

impl Loss for ByLength {
    fn between(&self, predicted: &[Symbol], expected: &[Symbol]) -> u32 {
        if predicted == expected { 0 } else { (2 * predicted.len()).max(expected.len()) as u32 }
    }
}

const LOSSES: [&dyn Loss; 3] = [&ZeroOne, &Levenshtein, &ByLength];

fn least_loss(pairs: &Pairs, class: Class, window: Width, loss: &dyn Loss) -> u64 {
    let windows_of = |input: &[Symbol]| window.pad(input).windows(window.cells()).map(<[Cell]>::to_vec).collect();
    let inputs: Vec<Vec<Vec<Cell>>> = pairs.iter().map(|pair| windows_of(pair.input)).collect();
    let mut windows = inputs.concat();
    windows.sort();
    windows.dedup();
    let images: Vec<_> = class.images(pairs.outputs().len()).collect();
    let total = |code: usize| {
        let image = |own: &Vec<Cell>| {
            images[code / images.len().pow(windows.binary_search(own).unwrap() as u32) % images.len()].to_vec()
        };
        let predictions = inputs.iter().map(|input| input.iter().flat_map(image).collect::<Vec<_>>());
        predictions.zip(pairs.iter()).map(|(predicted, pair)| u64::from(loss.between(&predicted, pair.output))).sum()
    };
    (0..images.len().pow(windows.len() as u32)).map(total).min().unwrap()
}

fn problems() -> impl Strategy<Value = (Vec<(String, String)>, Class, Width)> {
    let rows = |inputs, outputs, most| prop::collection::vec((inputs, outputs), 0..most);
    let with = |class, cells| {
        move |mut rows: Vec<(String, String)>| {
            rows.push(("a".into(), "x".into()));
            (rows, class, Width::new(cells).unwrap())
        }
    };
    prop_oneof![
        rows("[a-d]{2,3}", "([xyz] ){2,3}", 7).prop_map(with(Class::VeryFine, 1)),
        rows("[a-e]{0,5}", "([xy] ){0,3}", 6).prop_map(with(Class::Fine, 1)),
        rows("[a-c]{1,3}", "([xy] ){0,5}", 5).prop_map(with(Class::UpToTwo, 1)),
        rows("a{1,5}|ab", "([xy] ){0,3}", 4).prop_map(with(Class::Fine, 3)),
    ]
}

proptest! {
    #![proptest_config(config(400))]

    #[test]
    fn check_agrees((rows, class, window) in problems()) {
        let can_hold = |rows: &[(String, String)]| {
            rows.is_empty() || least_loss(&pairs(&[rows, &[("q".into(), "x".into())]].concat()), class, window, &ZeroOne) == 0
        };
        match check(&pairs(&rows), &CheckSettings { class, window, longest: None }, &Budget::unlimited()).unwrap() {
            Verdict::Consistent(_) => prop_assert!(can_hold(&rows)),
            Verdict::Inconsistent(Conflict { lines, irreducible }) => {
                let blamed: Vec<_> = lines.iter().map(|line| rows[line - 1].clone()).collect();
                prop_assert!(irreducible && !can_hold(&blamed));
                for spared in 0..blamed.len() {
                    prop_assert!(can_hold(&[&blamed[..spared], &blamed[spared + 1..]].concat()));
                }
            }
            Verdict::Undecided => prop_assert!(false),
        }
    }

    #[test]
    fn fit_agrees((rows, class, window) in problems(), loss in 0..3_usize, budget in 0..8_u64) {
        let (pairs, loss) = (pairs(&rows), LOSSES[loss]);
        let least = least_loss(&pairs, class, window, loss);
        let run = |method, budget| {
            fit(&pairs, loss, &FitSettings { class, window, method, budget, seed: 0, longest: None }, &Budget::unlimited()).unwrap()
        };
        let (exact, local) = (run(Method::Exact, None), run(Method::Local, None));
        prop_assert_eq!([exact.total_loss, exact.lower_bound], [least; 2]);
        prop_assert!(local.lower_bound <= least && least <= local.total_loss);
        prop_assert_eq!(run(Method::Exact, Some(budget)).within(budget), Some(least <= budget));
    }

    /// Local search solves most small problems, which would leave the tree search with only proving to do.
    #[test]
    fn branch_and_bound_needs_no_good_start((rows, class, window) in problems(), loss in 0..3_usize) {
        let (pairs, loss) = (pairs(&rows), LOSSES[loss]);
        let budget = &Budget::unlimited();
        let (problem, windows) = Problem::new(&pairs, class.into(), window, &mut budget.meter())?;
        let mut best = local::search(&problem, loss, local::Effort::GUESS, budget)?;
        best.loss = u64::MAX;
        let bound = exact::search(&problem, loss, &mut best, 0, None, budget);
        let found = total_loss(&BlankRules::new(&pairs, &windows, &mut budget.meter())?.filled(&best.images), &pairs, loss).unwrap();
        prop_assert_eq!([bound, best.loss, found], [least_loss(&pairs, class, window, loss); 3]);
    }
}

#[test]
fn outputs_too_long_for_a_bit_set_are_bounded_too() {
    let rows = [("a".repeat(70) + "b", "x ".repeat(70)), ("ab".into(), "y y".into()), ("ba".into(), "y x".into())];
    let found = fit(&pairs(&rows), &ZeroOne, &FitSettings::default(), &Budget::unlimited()).unwrap();
    assert_eq!([found.total_loss, found.lower_bound], [2, 2]);
}

#[test]
fn a_spent_budget_gives_a_morphism_and_claims_nothing() {
    let spent = Budget::unlimited();
    spent.cancel();
    let found = fit(&pairs(&[("ab", "x y"), ("ab", "y x")]), &ZeroOne, &FitSettings::default(), &spent).unwrap();
    assert_eq!((found.is_optimal(), found.within(0)), (false, None));
}

/// The edit distance, which cancels its budget once it has been asked so many times.
struct Interrupting(Budget, AtomicUsize);

impl Loss for Interrupting {
    fn between(&self, predicted: &[Symbol], expected: &[Symbol]) -> u32 {
        if self.1.fetch_sub(1, Ordering::Relaxed) == 0 {
            self.0.cancel();
        }
        Levenshtein.between(predicted, expected)
    }
}

/// Long pairs make the meter look often, so the search stops in the midst of a move, a kick or a dive.
#[test]
fn a_search_that_is_cut_short_anywhere_reports_a_true_loss_and_a_true_bound() {
    let letters = |seed: usize, of: [&str; 3], length| (0..length).map(|n| of[(n * n / seed + n) % 3]).collect();
    let row = |seed| (letters(seed, ["a", "b", "c"], 100), letters(seed + 2, ["x ", "y ", "x "], 70));
    let pairs = pairs(&(2..9).map(row).collect::<Vec<(String, String)>>());
    let least = least_loss(&pairs, Class::Fine, Width::ONE, &Levenshtein);
    for calls in (0..260).step_by(20) {
        let loss = Interrupting(Budget::unlimited(), AtomicUsize::new(calls));
        let found = fit(&pairs, &loss, &FitSettings::default(), &loss.0).unwrap();
        assert!(loss.0.is_cancelled() && found.lower_bound <= least);
        assert_eq!(total_loss(&found.morphism, &pairs, &Levenshtein), Ok(found.total_loss));
    }
}

#[test]
fn pairs_too_long_to_score_once_are_not_finished_on_a_spent_budget() {
    let (spent, pairs) = (Budget::unlimited(), pairs(&[("ab".repeat(20_000), "x y z ".repeat(10_000))]));
    spent.cancel();
    let local = FitSettings { class: Class::VeryFine, method: Method::Local, ..FitSettings::default() };
    assert_eq!(fit(&pairs, &Levenshtein, &local, &spent).unwrap_err(), SolveError::OutOfTime);
    assert!(matches!(check(&pairs, &CheckSettings::default(), &spent), Ok(Verdict::Undecided)));
}
