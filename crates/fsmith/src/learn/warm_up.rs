//! Learning from a growing part of a large sample, so that more data never slows a search down.
//!
//! Each part is four times the last. Its machines are checked on the whole sample, and the parts stop growing once the
//! rest has nothing to teach. Long traces are first cut into [pieces](super::restarts).

use automata::{PrefixTree, Sample, Task};
use base::Budget;

use super::learners::Learners;
use super::search::{self, Search};
use super::{LearnError, Method, Origin, Settings, part, restarts};

/// The labels of the first part. A sample is large from four times as many.
const FIRST_LABELS: usize = 6_000;
const GROWTH: usize = 4;
/// The work that a part may have for each label, and without a gain, in microseconds of one core.
const WORK_PER_LABEL: u64 = 150;
const IDLE_WORK: u64 = 200_000;
/// The share of the time that all parts may take.
const TIME_SHARE: f64 = 0.7;

/// Gives `whole`, which has had no round yet, what the parts of `sample` teach.
pub(super) fn warm_up(
    whole: &mut Search,
    sample: &Sample,
    task: &Task,
    (settings, learners): (&Settings, &Learners),
    budget: &Budget,
) -> Result<(), LearnError> {
    let is_solved = whole.leading_rival().is_some_and(|rival| 4.0 * rival.vouched.bits() < whole.baseline.bits());
    if !matches!(settings.method, Method::Auto | Method::Merge) || task.hint.is_some() || is_solved {
        return Ok(());
    }
    let (budget, pieces) = (budget.share(TIME_SHARE), restarts::pieces(sample));
    let source = pieces.as_ref().unwrap_or(sample);
    let all: usize = source.examples().map(|example| example.outputs().len()).sum();
    let mut sizes: Vec<usize> = std::iter::successors(Some(FIRST_LABELS), |size| Some(size * GROWTH))
        .take_while(|size| size * GROWTH <= all)
        .collect();
    sizes.extend(pieces.is_some().then_some(all));
    let mut earlier: Option<Search> = None;
    for size in sizes.into_iter().take_while(|_| !budget.is_spent()) {
        whole.is_from_part = true;
        let _span = tracing::info_span!("part", labels = size).entered();
        let part = part::thinned(source, (part::size(source) as f64 * size as f64 / all as f64) as usize);
        let tree = PrefixTree::new(&part);
        let own = search::task(&tree, None, settings);
        let mut search = Search::new(&own)?;
        earlier.iter().for_each(|earlier| search.take_over(earlier, &own, &budget));
        let goes_on = |search: &Search| {
            let (schedule, explains_much) = (&search.schedule, search.situation(settings.method).explains_much());
            let is_idle = explains_much && schedule.idle_work() > IDLE_WORK.max(schedule.work_at_last_gain());
            // The last pieces are all that merging can use.
            let has_work_left = size == all || schedule.work() < WORK_PER_LABEL * size as u64;
            let is_explained = || schedule.idle_work() == 0 && search.leaves_nothing_to_learn(&part, &own);
            has_work_left
                && !(is_idle || budget.is_spent() || search.has_stopped_paying(settings.method) || is_explained())
        };
        while goes_on(&search) && search.advance(learners, &own, &budget)? {}
        let best = &search.best().machine;
        let machine = pieces.as_ref().and_then(|_| restarts::started_for(best, sample)).unwrap_or_else(|| best.clone());
        whole.consider(vec![(machine, None)], search.origin, task, &budget);
        if whole.leaves_nothing_to_learn(sample, task) {
            whole.schedule.confirm();
            break;
        }
        // Some pieces start in other states. The whole has no such fault, so it is the better place to go on.
        if pieces.is_some() && 2.0 * whole.best().score.bits() < whole.baseline.bits() {
            break;
        }
        earlier = Some(search);
    }
    if pieces.is_some() && whole.situation(settings.method).explains_much() {
        whole.schedule.retire(Origin::Merge);
    }
    Ok(())
}
