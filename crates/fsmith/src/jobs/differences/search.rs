//! A breadth-first search over the pairs of states that one string reaches in two machines.

use automata::{Kind, Machine, StateId};
use base::Symbol;
use rustc_hash::FxHashSet;

/// The search ends after this many arcs of pairs.
const MOST_ARCS: usize = 20_000_000;

/// None is where a missing arc leads.
type Pair = [Option<StateId>; 2];

/// The arcs that a search may take.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Arcs {
    All,
    /// Those that neither machine marks as a guess.
    WithEvidence,
}

/// Hands `take` strings on whose last output the machines differ, shortest first, for as long as it says true. Gives
/// whether the search ran to its end. The machines must have the same symbols.
///
/// It goes on past a difference only if both machines reach a state that it has not met. Otherwise they are out of step,
/// and what follows is an echo of that difference.
pub fn search(machines: [&Machine; 2], arcs: Arcs, mut take: impl FnMut(Vec<Symbol>) -> bool) -> bool {
    let [first, second] = machines.map(|machine| machine.state_output(machine.start()));
    if first != second && !take(Vec::new()) {
        return false;
    }
    let start: Pair = machines.map(|machine| Some(machine.start()));
    let (mut visits, mut seen) = (vec![(start, None::<(usize, Symbol)>)], FxHashSet::from_iter([start]));
    let mut met = FxHashSet::from_iter([(0, start[0]), (1, start[1]), (0, None), (1, None)]);
    let (inputs, mut current) = (machines[0].signature().inputs(), 0);
    while let Some(&(from, _)) = visits.get(current) {
        if current * inputs.len() > MOST_ARCS {
            return false;
        }
        for input in inputs.symbols() {
            let is_guess = |side: usize| from[side].is_some_and(|state| machines[side].is_guess(state, input));
            if arcs == Arcs::WithEvidence && (is_guess(0) || is_guess(1)) {
                continue;
            }
            let to = [0, 1].map(|side| machines[side].next(from[side]?, input));
            let [first, second] = [0, 1].map(|side| match from[side] {
                Some(state) => machines[side].arc_output(state, input),
                None => machines[side].output_when_lost(),
            });
            if first != second && (machines[0].kind() == Kind::Mealy || !seen.contains(&to)) {
                let steps = std::iter::successors(Some((current, input)), |&(visit, _)| visits[visit].1);
                let mut word: Vec<Symbol> = steps.map(|(_, input)| input).collect();
                word.reverse();
                if !take(word) {
                    return false;
                }
            }
            let members = [(0, to[0]), (1, to[1])];
            if (first == second || !members.iter().any(|member| met.contains(member))) && seen.insert(to) {
                met.extend(members);
                visits.push((to, Some((current, input))));
            }
        }
        current += 1;
    }
    true
}
