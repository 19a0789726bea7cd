//! The strings most worth labelling next: those on which equally good machines disagree.
//!
//! A rival has no more states and no more mistakes than the best machine. Rivals come from the search's leaders, from
//! the SAT solver, and from changing one arc or one output of the best machine. This is query by committee (Seung,
//! Opper and Sompolinsky, 1992). The rivals are capped, and so is the work of finding them.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet};

use automata::{Candidate, LearnerError, Machine, Predictor, PrefixTree, Task, shortest_difference};
use base::{Budget, Meter, Symbol};

use crate::exact;
use crate::metered::{self, Unfinished, arc_steps, unless_spent};
use crate::polish::{Preorder, Routing};

/// The most rivals from the solver, and the work that it may do to find them, in microseconds.
const SOLVED_RIVALS: usize = 48;
const SOLVER_WORK: u64 = 1_000_000;
/// The most rivals that differ in one place, and the most of them that differ in the same arc.
const NEAR_RIVALS: usize = 200;
const TARGETS_PER_ARC: usize = 2;
/// Each of this many rivals is compared with all others. The rest are compared with these.
const PIVOTS: usize = 8;

/// Up to `count` strings, best first. Each is a shortest one on which two rivals differ, and is not in the sample.
///
/// The best string parts the most pairs of rivals that no earlier one does. There is none if no machine is found that
/// is as good as the first of `leaders` and differs from it.
pub fn suggest(
    task: &Task,
    leaders: &[Candidate],
    count: usize,
    budget: &Budget,
) -> Result<Vec<Vec<Symbol>>, LearnerError> {
    let Some(best) = leaders.first() else { return Ok(Vec::new()) };
    let rivals = rivals(task, best, leaders, budget)?;
    let (mut words, meter) = (BTreeSet::new(), &mut budget.closing_meter());
    for (index, pivot) in rivals.iter().enumerate().take(PIVOTS) {
        let others = rivals[index + 1..].iter().take_while(|rival| meter.count(arc_steps(rival.transitions())).is_ok());
        let differences = others.filter_map(|rival| shortest_difference(pivot, rival).ok()?);
        let unlabelled = differences.map(|difference| difference.word).filter(|word| !is_labelled(task.tree, word));
        words.extend(unlabelled.map(|word| (word.len(), word)));
    }
    let meter = &mut budget.closing_meter();
    let words = words.into_iter().take_while(|(length, _)| meter.count(length * rivals.len()).is_ok());
    let answers = |(_, word): (usize, Vec<Symbol>)| (rivals.iter().map(|rival| rival.output(&word)).collect(), word);
    let mut questions: Vec<(Vec<_>, Vec<Symbol>)> = words.map(answers).collect();
    let (mut groups, mut chosen) = (vec![0; rivals.len()], Vec::new());
    while chosen.len() < count && (chosen.is_empty() || !budget.is_spent()) {
        let outcomes = questions.iter().map(|(answers, _)| refined(&groups, answers)).enumerate();
        let Some((index, finer)) = outcomes.min_by_key(|(_, finer)| pairs_together(finer)) else { break };
        if pairs_together(&finer) == pairs_together(&groups) {
            break;
        }
        groups = finer;
        chosen.push(questions.remove(index).1);
    }
    Ok(chosen)
}

/// Distinct machines, with the best one first.
fn rivals(task: &Task, best: &Candidate, leaders: &[Candidate], budget: &Budget) -> Result<Vec<Machine>, LearnerError> {
    let is_as_good = |leader: &&Candidate| {
        leader.score <= best.score
            || (leader.score.mistakes <= best.score.mistakes && leader.score.states <= best.score.states)
    };
    let mut found: Vec<Machine> = leaders.iter().filter(is_as_good).map(|leader| leader.machine.clone()).collect();
    let mut near = Vec::new();
    unless_spent(add_neighbours(task, &best.machine, &mut near, &mut budget.meter()))?;
    if best.score.mistakes == 0 && !budget.is_spent() {
        found.extend(exact::fitting_machines(task, best.score.states, SOLVED_RIVALS, SOLVER_WORK, budget));
    }
    let (mut distinct, meter) = (Vec::new(), &mut budget.closing_meter());
    for machine in found.iter().chain(&near).map_while(|machine| extract::minimise_within(machine, meter).ok()) {
        if !distinct.contains(&machine) {
            distinct.push(machine);
        }
    }
    Ok(distinct)
}

/// Machines that differ from `best` in one output or one arc, and make no more mistakes.
fn add_neighbours(task: &Task, best: &Machine, found: &mut Vec<Machine>, meter: &mut Meter) -> Result<(), Unfinished> {
    let (evidence, arcs) = (metered::evidence(task, best, meter)?, best.transitions());
    let choices = best.signature().outputs().len();
    let unobserved =
        (0..best.outputs().len()).filter(|&slot| evidence.agreeing[slot] + evidence.disagreeing[slot] == 0);
    for slot in unobserved.take(NEAR_RIVALS / 2) {
        meter.count(arc_steps(arcs))?;
        let mut outputs = best.outputs().to_vec();
        outputs[slot] = Symbol::new((outputs[slot].index() + 1) % choices);
        found.push(Machine::new(best.signature().clone(), arcs.clone(), outputs)?);
    }
    let tree = Preorder::of(task.tree, meter)?;
    let mut routing = Routing::new(&tree, best, best.state_count(), meter)?;
    let mistakes = routing.mistakes;
    let mut doubtful: Vec<_> = arcs.arcs().collect();
    meter.sort_by_key(&mut doubtful, &|&(from, on, _)| {
        (evidence.arc_uses[arcs.arc_index(from, on)], Reverse(from), on)
    })?;
    for (from, symbol, to) in doubtful {
        if found.len() >= NEAR_RIVALS {
            break;
        }
        let enough = found.len() + TARGETS_PER_ARC;
        for target in arcs.states().filter(|&target| target != to) {
            meter.count(1)?;
            let is_no_worse = routing.attempt(&[(arcs.arc_index(from, symbol), target.index() as u32)], 3, meter)?
                && routing.mistakes <= mistakes;
            routing.roll_back(meter)?;
            if !is_no_worse {
                continue;
            }
            let mut changed = arcs.clone();
            changed.set(from, symbol, Some(target));
            let same_outputs = Machine::new(best.signature().clone(), changed.clone(), best.outputs().to_vec())?;
            let needs_refit = metered::evidence(task, &same_outputs, meter)?.mistakes > evidence.mistakes;
            found.push(if needs_refit { metered::fitted(task, changed, meter)? } else { same_outputs });
            if found.len() == enough {
                break;
            }
        }
    }
    Ok(())
}

fn is_labelled(tree: &PrefixTree, word: &[Symbol]) -> bool {
    word.iter().try_fold(0, |node, &symbol| tree.child(node, symbol)).is_some_and(|node| !tree.labels(node).is_empty())
}

/// The groups of rivals that agree so far, once `answers` are known too.
fn refined(groups: &[usize], answers: &[Option<Symbol>]) -> Vec<usize> {
    let mut numbers = BTreeMap::new();
    let number = |key| {
        let next = numbers.len();
        *numbers.entry(key).or_insert(next)
    };
    groups.iter().zip(answers).map(number).collect()
}

fn pairs_together(groups: &[usize]) -> usize {
    let mut sizes = vec![0; groups.len()];
    groups.iter().for_each(|&group| sizes[group] += 1);
    sizes.iter().map(|size| size * size).sum()
}
