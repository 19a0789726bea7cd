//! A part of a sample that is too large for the time at hand.

use std::borrow::Cow;

use automata::{PrefixTree, Sample};
use base::Budget;

/// The tree of a sample of up to this size takes well under a second, so it is built whatever the budget says.
const QUICK_SIZE: usize = 2_000_000;
/// The size of a part that can be learned from in a second or two.
const PART_SIZE: usize = 500_000;
/// Every pass over a tree costs a tenth of its building, so a tree that takes more of the time than this is of no use.
const BUILDING_TIME: f64 = 0.3;

/// The tree of `sample` if there is time for it. Otherwise that of an evenly spread part, with the part.
pub(crate) fn tree_in_time<'a>(sample: &'a Sample, budget: &Budget) -> (PrefixTree, Cow<'a, Sample>) {
    let allowed = if size(sample) <= QUICK_SIZE { Budget::unlimited() } else { budget.share(BUILDING_TIME) };
    if let Some(tree) = PrefixTree::within(sample, &allowed) {
        return (tree, Cow::Borrowed(sample));
    }
    let part = thinned(sample, PART_SIZE);
    (PrefixTree::new(&part), part)
}

/// The warning for a run that learned from `used` examples of `all`.
pub(crate) fn warning(used: usize, all: usize) -> Option<String> {
    (used < all).then(|| {
        format!(
            "time was too short for so large a sample, so it learned from {used} of the {all} examples; raise `time=`"
        )
    })
}

/// Symbols, and the ends of strings.
pub(crate) fn size(sample: &Sample) -> usize {
    sample.examples().map(|example| example.input().len() + 1).sum()
}

/// Labelled examples from all over `sample`, with a size of about `most`.
pub(crate) fn thinned(sample: &Sample, most: usize) -> Cow<'_, Sample> {
    let share = most as f64 / size(sample) as f64;
    if share >= 1.0 || sample.len() == 1 {
        return Cow::Borrowed(sample);
    }
    // Steps of the golden ratio fall in with no period of the file, such as labels that take turns.
    let mut places = (0_u32..).map(|number| (f64::from(number) * std::f64::consts::GOLDEN_RATIO).fract());
    Cow::Owned(sample.filtered(|example| example.is_labelled() && places.next().is_some_and(|place| place < share)))
}

#[test]
fn a_part_keeps_both_of_two_labels_that_take_turns() {
    let sample = Sample::from_labelled((0..10_000).map(|number| (format!("{number:04}"), number % 2 == 0))).unwrap();
    let part = thinned(&sample, 5_000);
    let accepted = part.examples().filter(|example| example.outputs() == [automata::ACCEPT]).count();
    assert!(part.len().abs_diff(1000) < 10 && accepted.abs_diff(500) < 10, "{accepted} of {}", part.len());
}

#[test]
fn a_spent_budget_gives_the_tree_of_a_part_of_a_large_sample_only() {
    let budget = Budget::unlimited();
    budget.cancel();
    let sample = |strings| Sample::from_labelled((0..strings).map(|number| (format!("{number:099}"), true))).unwrap();
    assert_eq!(tree_in_time(&sample(20_000), &budget).0.through(0), 20_000);
    assert!(tree_in_time(&sample(20_001), &budget).0.through(0).abs_diff(5000) < 10);
}
