//! Looking for a string on which the system differs from a machine.

mod suite;
mod tour;
mod walks;

use base::SeededRng;

pub use self::suite::Suite;
use self::tour::Tour;
pub use self::walks::Bandit;
use self::walks::Walks;
use crate::asking::{Oracle, Question};
use crate::error::Halt;
use crate::graph::{Node, Word, is_pumped};
use crate::table::Table;

/// Tests that are sent to each worker at once.
const TESTS_FOR_A_WORKER: usize = 4;
/// Walks end once this many in a row have been answered by the tree alone.
const MOST_IDLE_WALKS: usize = 1000;

/// Is told the node of each output that differs, and says whether to go on testing.
pub type OnFailure<'a> = &'a mut dyn FnMut(&mut Oracle, Node) -> Result<bool, Halt>;

/// The stages of testing one machine. Each gives whether it ran to its end.
pub struct Tester<'a> {
    table: &'a Table,
    pub suite: Suite<'a>,
    on_failure: OnFailure<'a>,
}

impl<'a> Tester<'a> {
    /// `table` must be minimal.
    pub fn new(table: &'a Table, on_failure: OnFailure<'a>) -> Self {
        Self { table, suite: Suite::new(table), on_failure }
    }

    pub fn tour(&mut self, oracle: &mut Oracle, rng: &mut SeededRng) -> Result<bool, Halt> {
        let mut tour = Tour::new(self.table, &oracle.tree, rng);
        run(self.table, oracle, self.on_failure, |oracle| tour.next_test(oracle.longest_walk())).map(|it| it.is_none())
    }

    /// Walks until the cost of the run is `until`.
    pub fn walk(
        &mut self,
        oracle: &mut Oracle,
        bandit: &mut Bandit,
        until: u64,
        rng: &mut SeededRng,
    ) -> Result<bool, Halt> {
        let (mut walks, mut strategies) = (Walks::new(self.table, &self.suite, &oracle.tree), Vec::new());
        let (mut cost, mut idle) = (oracle.cost(), 0);
        let failed = run(self.table, oracle, self.on_failure, |oracle| {
            idle = if std::mem::replace(&mut cost, oracle.cost()) == oracle.cost() { idle + 1 } else { 0 };
            if cost >= until || idle >= MOST_IDLE_WALKS + TESTS_FOR_A_WORKER * oracle.workers() {
                return None;
            }
            let strategy = bandit.choose();
            let word = walks.next_test(strategy, oracle.longest_walk() * 2 / 3, rng);
            bandit.charge(strategy, word.len() + 1);
            strategies.push(strategy);
            Some(word)
        })?;
        failed.into_iter().for_each(|test| bandit.reward(strategies[test]));
        Ok(failed.is_none())
    }

    /// One level of the complete suite.
    pub fn level(&mut self, oracle: &mut Oracle, extra_states: usize) -> Result<bool, Halt> {
        let mut tests = self.suite.level(extra_states);
        run(self.table, oracle, self.on_failure, |_| tests.next()).map(|failed| failed.is_none())
    }

    /// If the deepest state looks like the top of a counter, looks for one more above it. Walks seldom get there.
    pub fn climb(&mut self, oracle: &mut Oracle) -> Result<bool, Halt> {
        let deepest = self.suite.access.order.last().filter(|&&state| is_pumped(&self.suite.access.path(state)));
        let mut tests = deepest.into_iter().flat_map(|&state| self.suite.level_from(state, 1));
        run(self.table, oracle, self.on_failure, |_| tests.next()).map(|failed| failed.is_none())
    }

    /// Tests the strings on which another machine differs.
    pub fn consult(&mut self, oracle: &mut Oracle, other: &Table, most: usize) -> Result<bool, Halt> {
        let mut tests = self.table.differences(other);
        let mut left = 0..most;
        let next = |oracle: &Oracle| left.next().and_then(|_| tests.find(|word| oracle.tree.after(0, word).is_none()));
        run(self.table, oracle, self.on_failure, next).map(|failed| failed.is_none())
    }
}

/// Runs tests until `on_failure` says to stop, and then gives the number of the test that failed.
fn run(
    table: &Table,
    oracle: &mut Oracle,
    on_failure: OnFailure,
    mut next_test: impl FnMut(&Oracle) -> Option<Word>,
) -> Result<Option<usize>, Halt> {
    let (batch, mut done) = (if oracle.workers() == 1 { 1 } else { TESTS_FOR_A_WORKER * oracle.workers() }, 0);
    loop {
        oracle.check_clock()?;
        oracle.check_votes()?;
        let questions: Vec<_> = (0..batch).map_while(|_| next_test(oracle)).map(|word| table.question(&word)).collect();
        oracle.prefetch(&questions)?;
        for question in &questions {
            if let Some(node) = failure(oracle, question)?
                && !on_failure(oracle, node)?
            {
                return Ok(Some(done));
            }
            done += 1;
        }
        if questions.len() < batch {
            return Ok(None);
        }
    }
}

/// The node of the first unexpected output that stands.
pub fn failure(oracle: &mut Oracle, question: &Question) -> Result<Option<Node>, Halt> {
    loop {
        let (node, is_expected) = oracle.try_out(question)?;
        if is_expected || oracle.stands(node)? {
            return Ok((!is_expected).then_some(node));
        }
    }
}
