//! A record on the sample that does not keep the user waiting once time has run out.

use std::time::Duration;

use automata::{Evaluation, Predictor, Sample};
use base::Budget;

/// How long scoring may go on after the budget is spent.
const GRACE: Duration = Duration::from_millis(500);

/// The record of `predictor` on `sample`, or on its first examples, with a warning if so.
pub(super) fn in_time(predictor: &dyn Predictor, sample: &Sample, budget: &Budget) -> (Evaluation, Option<String>) {
    let mut grace = None;
    let is_over = || budget.is_spent() && grace.get_or_insert_with(|| Budget::of(GRACE)).is_spent();
    let record = Evaluation::until(predictor, sample, is_over);
    let (scored, all) = (record.examples, sample.examples().filter(|example| example.is_labelled()).count());
    let warning = format!("time ran out, so the figures count only the first {scored} of the {all} examples");
    (record, (scored < all).then_some(warning))
}
