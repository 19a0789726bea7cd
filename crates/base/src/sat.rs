//! The SAT solver CaDiCaL, under a budget and with its conflicts counted.

use crate::Budget;

/// Freeing this many clauses takes about a tenth of a second.
const MANY_CLAUSES: usize = 500_000;

struct Callbacks {
    budget: Budget,
    conflicts: u64,
}

impl cadical::Callbacks for Callbacks {
    fn terminate(&mut self) -> bool {
        self.budget.is_spent()
    }

    // The solver does not tell its count of conflicts, but it learns a clause from each.
    fn max_length(&self) -> i32 {
        i32::MAX
    }

    fn learn(&mut self, _: &[i32]) {
        self.conflicts += 1;
    }
}

/// An incremental solver. A literal is a variable's number, negated for its opposite.
pub struct Sat {
    solver: cadical::Solver<Callbacks>,
    variables: i32,
    clauses: usize,
}

impl Sat {
    /// A solver with no clauses, which gives up once `budget` is spent.
    pub fn new(budget: &Budget) -> Self {
        let mut solver = cadical::Solver::new();
        solver.set_callbacks(Some(Callbacks { budget: budget.clone(), conflicts: 0 }));
        Self { solver, variables: 0, clauses: 0 }
    }

    /// A new variable. They are numbered from 1.
    pub fn variable(&mut self) -> i32 {
        self.variables(1)
    }

    /// The first of `count` new variables in a row.
    pub fn variables(&mut self, count: usize) -> i32 {
        let first = self.variables + 1;
        self.variables += count as i32;
        first
    }

    /// Requires that some literal of `clause` holds.
    pub fn add(&mut self, clause: impl IntoIterator<Item = i32>) {
        self.clauses += 1;
        self.solver.add_clause(clause);
    }

    /// How many clauses have been added.
    pub fn clauses(&self) -> usize {
        self.clauses
    }

    /// Whether the clauses and `assumed` can all hold. None if the budget or the allowed `conflicts` ran out.
    ///
    /// A spent budget always gives None, so a caller may leave clauses out once it is spent.
    pub fn solve(&mut self, assumed: impl IntoIterator<Item = i32>, conflicts: Option<i32>) -> Option<bool> {
        self.solver.get_callbacks()?.budget.check().ok()?;
        self.solver.set_limit("conflicts", conflicts.unwrap_or(-1)).ok()?;
        self.solver.solve_with(assumed)
    }

    /// The conflicts met since this was last asked: a count of work that no clock affects.
    pub fn take_conflicts(&mut self) -> u64 {
        self.solver.get_callbacks().map_or(0, |callbacks| std::mem::take(&mut callbacks.conflicts))
    }

    /// A variable's value, after a yes. One that is above all those in clauses is false.
    pub fn is_true(&self, variable: i32) -> bool {
        variable <= self.solver.max_variable() && self.solver.value(variable) == Some(true)
    }

    /// Whether the proof used an assumption, after a no.
    pub fn is_in_core(&self, assumed: i32) -> bool {
        self.solver.failed(assumed)
    }
}

impl Drop for Sat {
    /// Once the budget is spent, another thread frees a large formula.
    fn drop(&mut self) {
        if self.clauses >= MANY_CLAUSES && self.solver.get_callbacks().is_some_and(|it| it.budget.is_spent()) {
            let solver = std::mem::take(&mut self.solver);
            // If no thread can start, the solver is freed here.
            _ = std::thread::Builder::new().spawn(move || drop(solver));
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Each of `pigeons` is in one of `holes`, and no two share one.
    fn pigeonhole(pigeons: i32, holes: i32, budget: &Budget) -> Sat {
        let mut sat = Sat::new(budget);
        let first = sat.variables((pigeons * holes) as usize);
        let sits = |pigeon, hole| first + pigeon * holes + hole;
        for pigeon in 0..pigeons {
            sat.add((0..holes).map(|hole| sits(pigeon, hole)));
            for other in 0..pigeon {
                (0..holes).for_each(|hole| sat.add([-sits(pigeon, hole), -sits(other, hole)]));
            }
        }
        sat
    }

    #[test]
    fn a_yes_gives_values_and_a_no_gives_a_core() {
        let mut sat = Sat::new(&Budget::unlimited());
        let [a, b, c, unused] = [(); 4].map(|()| sat.variable());
        sat.add([-a, -b]);
        sat.add([c]);
        assert_eq!((sat.solve([a], None), sat.clauses()), (Some(true), 2));
        assert_eq!([a, b, c, unused].map(|variable| sat.is_true(variable)), [true, false, true, false]);
        assert_eq!(sat.solve([c, a, b], None), Some(false));
        assert_eq!([a, b, c].map(|assumed| sat.is_in_core(assumed)), [true, true, false]);
    }

    #[test]
    fn conflicts_are_counted_and_limited_for_one_call() {
        let mut sat = pigeonhole(7, 6, &Budget::unlimited());
        assert_eq!(sat.solve([], Some(10)), None);
        assert!((10..20).contains(&sat.take_conflicts()));
        assert_eq!((sat.take_conflicts(), sat.solve([], None)), (0, Some(false)));
    }

    #[test]
    fn a_spent_budget_decides_nothing() {
        let budget = Budget::unlimited();
        let mut sat = pigeonhole(2, 2, &budget);
        budget.cancel();
        assert_eq!(sat.solve([], None), None);
    }
}
