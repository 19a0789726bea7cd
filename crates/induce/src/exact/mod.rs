//! The smallest machine that fits every label, by SAT. Sizes are refuted one by one, from a lower bound upward.
//!
//! The problem is NP-hard (Gold, 1978), so each round gives the solver a fixed amount of work.

mod clique;
mod encoding;

use automata::{Learner, LearnerError, Machine, Round, Standing, Task, Transitions};
use base::{Budget, Meter, SettingError};
use serde::{Deserialize, Serialize};

use crate::guess;
use crate::metered::{self, Unfinished, unless_spent};
use encoding::{Answer, Encoding};

/// The search for a smallest machine that fits. Each round starts afresh, with twice the effort of the last.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct Exact {
    /// The counted work of the first round, in units of about a microsecond.
    pub first_work: u64,
}

impl Default for Exact {
    fn default() -> Self {
        Self { first_work: 100_000 }
    }
}

impl Exact {
    /// Refuses a setting outside its range.
    pub fn check(&self) -> Result<(), SettingError> {
        SettingError::require(self.first_work >= 1, "exact.first_work", self.first_work, "at least 1")
    }
}

impl Learner for Exact {
    type Witness = ();

    fn round(&self, task: &Task, standing: &Standing, budget: &Budget) -> Result<Round, LearnerError> {
        if task.tree.conflicts().next().is_some() {
            let (cause, remedy) = ("a string has two labels, so no machine fits", "correct one, or use `method=auto`");
            return Err(LearnerError::Unsuitable { cause: cause.into(), remedy: remedy.into() });
        }
        let mut round = Round::new(Vec::new(), crate::passes(task, 1));
        round.least_states = standing.least_states.max(1);
        let best = standing.leaders.first();
        let meter = &mut budget.meter();
        if standing.turn == 0 {
            let guide = best.map(|best| &best.machine);
            let Ok((bound, work)) = clique::lower_bound(task.tree, guide, meter) else { return Ok(round) };
            (round.least_states, round.work) = (round.least_states.max(bound), round.work + work);
        }
        let fitting = standing.leaders.iter().filter(|leader| leader.score.mistakes == 0);
        let too_many =
            fitting.map(|leader| leader.score.states).chain(task.max_states.map(|most| most.saturating_add(1)));
        let too_many = too_many.min().unwrap_or(usize::MAX);
        // A best machine that fits is seldom much too large, so a proof that cannot be finished is not begun.
        if let Some(best) = best.filter(|best| best.score.mistakes == 0 && round.least_states < too_many)
            && unless_spent(metered::baseline_bits(task, meter))?.is_some_and(|bits| best.score.bits() < bits / 2.0)
        {
            encoding::check_size(task.tree, too_many - 1)?;
        }
        let limit = round.work.saturating_add(self.first_work.saturating_mul(1 << standing.turn.min(40)));
        while round.least_states < too_many {
            let mut encoding = Encoding::new(task.tree, round.least_states, budget)?;
            let answer = encoding.solve(limit.saturating_sub(round.work))?;
            round.work += encoding.work;
            match answer {
                Answer::Refuted => round.least_states += 1,
                Answer::Unknown => return Ok(round),
                Answer::Fits(machine) => {
                    let guessed = unless_spent(with_unused_arcs_guessed(task, &machine, &mut budget.closing_meter()))?;
                    round.found.push((guessed.unwrap_or(*machine), ()));
                    break;
                }
            }
        }
        round.exhausted = true;
        Ok(round)
    }
}

fn with_unused_arcs_guessed(task: &Task, machine: &Machine, meter: &mut Meter) -> Result<Machine, Unfinished> {
    let (arcs, uses) = (machine.transitions(), metered::evidence(task, machine, meter)?.arc_uses);
    let used = |state, symbol| arcs.next(state, symbol).filter(|_| uses[arcs.arc_index(state, symbol)] > 0);
    guess::complete(task, Transitions::from_fn(arcs.state_count(), arcs.symbol_count(), used), &[], meter)
}

/// Up to `count` machines of `states` states that fit, or as many as `work` finds. None if the formula is too large.
pub(crate) fn fitting_machines(task: &Task, states: usize, count: usize, work: u64, budget: &Budget) -> Vec<Machine> {
    let Ok(mut encoding) = Encoding::new(task.tree, states, budget) else { return Vec::new() };
    let another = || {
        let Ok(Answer::Fits(machine)) = encoding.solve(work) else { return None };
        encoding.exclude_solution();
        Some(*machine)
    };
    std::iter::from_fn(another).take(count).collect()
}
