//! Looking at a budget from an inner loop, where reading the clock at each step would cost more than the step.

use std::ops::Range;

use crate::Budget;

/// Steps between two looks. At 1 to 100 ns a step, a look costs next to nothing and still comes within 10 ms.
const STEPS_BETWEEN_LOOKS: usize = 1 << 16;
/// The steps that may be taken to save a result: about a third of a second, at 10 ns a step.
const CLOSING_STEPS: usize = 1 << 25;

/// The budget was spent before some work was done.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[error("the time ran out")]
pub struct Spent;

/// Counts steps of work, and looks at a budget once in many. A step is about one read from a large table.
///
/// Work of few steps therefore always ends, whatever the budget says.
#[derive(Debug)]
pub struct Meter<'a> {
    budget: &'a Budget,
    steps_to_look: usize,
}

impl Budget {
    /// Fails if it is time to stop. Reads the clock.
    #[doc(hidden)]
    pub fn check(&self) -> Result<(), Spent> {
        if self.is_spent() { Err(Spent) } else { Ok(()) }
    }

    /// A meter for a search, which is to stop as soon as this budget is spent.
    #[doc(hidden)]
    pub fn meter(&self) -> Meter<'_> {
        Meter { budget: self, steps_to_look: STEPS_BETWEEN_LOOKS }
    }

    /// A meter for the work without which a search has no result. It takes its first look only after a good many steps.
    #[doc(hidden)]
    pub fn closing_meter(&self) -> Meter<'_> {
        Meter { budget: self, steps_to_look: CLOSING_STEPS }
    }
}

impl<'a> Meter<'a> {
    /// The budget that it looks at.
    pub fn budget(&self) -> &'a Budget {
        self.budget
    }

    /// Counts `steps` that are about to be taken, and fails if they had better not be. Once it has failed, it always does.
    #[inline]
    pub fn count(&mut self, steps: usize) -> Result<(), Spent> {
        if steps < self.steps_to_look {
            self.steps_to_look -= steps;
            return Ok(());
        }
        self.look()
    }

    #[cold]
    fn look(&mut self) -> Result<(), Spent> {
        let outcome = self.budget.check();
        self.steps_to_look = if outcome.is_ok() { STEPS_BETWEEN_LOOKS } else { 0 };
        outcome
    }

    /// Takes a `step` for each of `indices`, and counts them a batch at a time, which leaves the loop as fast as it was.
    #[inline]
    pub fn for_each(&mut self, indices: Range<usize>, mut step: impl FnMut(usize)) -> Result<(), Spent> {
        let mut first = indices.start;
        while first < indices.end {
            let batch = first..indices.end.min(first + STEPS_BETWEEN_LOOKS);
            self.count(batch.len())?;
            first = batch.end;
            batch.for_each(&mut step);
        }
        Ok(())
    }

    /// An unstable sort. A long slice is halved at its median until the pieces are quick to sort.
    pub fn sort_by_key<T, K: Ord>(&mut self, items: &mut [T], key: &impl Fn(&T) -> K) -> Result<(), Spent> {
        self.count(4 * items.len())?;
        if items.len() <= STEPS_BETWEEN_LOOKS {
            items.sort_unstable_by_key(key);
            return Ok(());
        }
        let (lesser, _, greater) = items.select_nth_unstable_by_key(items.len() / 2, key);
        self.sort_by_key(lesser, key)?;
        self.sort_by_key(greater, key)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_step_is_taken_until_the_budget_is_spent_and_few_after() {
        let (budget, mut taken) = (Budget::unlimited(), Vec::new());
        assert_eq!(budget.meter().for_each(5..200_000, |index| taken.push(index)), Ok(()));
        assert!(taken.iter().copied().eq(5..200_000));

        let mut last = 0;
        let outcome = budget.meter().for_each(0..usize::MAX, |index| {
            last = index;
            if index == 100_000 {
                budget.cancel();
            }
        });
        assert_eq!(outcome, Err(Spent));
        assert!((100_000..100_000 + STEPS_BETWEEN_LOOKS).contains(&last));
    }

    #[test]
    fn a_long_slice_is_sorted_unless_the_budget_is_spent() {
        let (budget, mut items) = (Budget::unlimited(), Vec::from_iter((0..70_001).map(|n| n * 7919 % 70_001)));
        assert_eq!(budget.meter().sort_by_key(&mut items, &|&item| -item), Ok(()));
        assert!(items.iter().copied().eq((0..70_001).rev()));
        budget.cancel();
        assert_eq!(budget.meter().sort_by_key(&mut items, &|&item| item), Err(Spent));
    }

    #[test]
    fn a_spent_budget_allows_only_little_work() {
        let budget = Budget::unlimited();
        budget.cancel();
        for (mut meter, allowed) in [(budget.meter(), STEPS_BETWEEN_LOOKS), (budget.closing_meter(), CLOSING_STEPS)] {
            assert_eq!(
                [allowed - 2, 1, 1, 0].map(|steps| meter.count(steps)),
                [Ok(()), Ok(()), Err(Spent), Err(Spent)]
            );
        }
    }
}
