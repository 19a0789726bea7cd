//! CaDiCaL under a budget.

use base::Budget;

struct Stop(Budget);

impl cadical::Callbacks for Stop {
    fn terminate(&mut self) -> bool {
        self.0.is_spent()
    }
}

/// An incremental SAT solver. A literal is a variable's number, negated for its opposite.
pub(crate) struct Sat {
    solver: cadical::Solver<Stop>,
    variables: i32,
}

impl Sat {
    pub fn new(budget: &Budget) -> Self {
        let mut solver = cadical::Solver::new();
        solver.set_callbacks(Some(Stop(budget.clone())));
        Self { solver, variables: 0 }
    }

    pub fn variable(&mut self) -> i32 {
        self.variables += 1;
        self.variables
    }

    pub fn add(&mut self, clause: impl IntoIterator<Item = i32>) {
        self.solver.add_clause(clause);
    }

    /// Whether the clauses and `assumed` can all hold. None if the budget or the allowed `conflicts` ran out.
    pub fn solve(&mut self, assumed: impl IntoIterator<Item = i32>, conflicts: Option<i32>) -> Option<bool> {
        self.solver.set_limit("conflicts", conflicts.unwrap_or(-1)).ok()?;
        self.solver.solve_with(assumed)
    }

    /// A variable's value, after a yes.
    pub fn is_true(&self, variable: i32) -> bool {
        self.solver.value(variable) == Some(true)
    }

    /// Whether the proof used an assumption, after a no.
    pub fn blames(&self, assumed: i32) -> bool {
        self.solver.failed(assumed)
    }
}
