//! Which parts of a hint a learned machine did not keep.
//!
//! The learned machine has its own state numbers, so each state of the hint is first matched to one of them, keeping as
//! many arcs and outputs as can be found. Following arcs from the start would not do: one wrong arc would mismatch all
//! that lies behind it, and a partial hint has states that no arc reaches. The matching is max-product belief
//! propagation, at a cost of hinted arcs times learned states for each sweep.

use automata::{Kind, Machine, StateId};
use base::Symbol;
use serde::Serialize;

const SWEEPS: usize = 30;
/// Hinted arcs times learned states, past which the matching would take too long.
const MOST_CELLS: usize = 8_000_000;

/// An arc or a state's output in a hint, which the sample overruled. States go by their names in the hint.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct HintChange {
    /// The state, or the source of the arc.
    pub state: String,
    /// The arc's input. None if the state's own output changed.
    pub symbol: Option<String>,
    /// What the hint said: a state, an output, or for a Mealy arc `state/output`.
    pub hinted: String,
    /// What the learned machine says. A state that the hint lacks is `a new state`.
    pub learned: String,
}

/// Both machines must have one signature. None if they are too large to match.
pub(super) fn changes(hint: &Machine, learned: &Machine) -> Option<Vec<HintChange>> {
    let cells = (hint.transitions().arcs().count() + hint.state_count()) * learned.state_count();
    let matched = (cells <= MOST_CELLS).then(|| Matching::new(hint, learned).solve())?;
    let signature = hint.signature();
    let output = |output: Option<Symbol>| output.map_or("", |output| signature.outputs().name(output));
    let arc = |target: String, machine: &Machine, from, on| match hint.kind() {
        Kind::Mealy => format!("{target}/{}", output(machine.arc_output(from, on))),
        _ => target,
    };
    let mut changes = Vec::new();
    let mut compare = |state, symbol: Option<Symbol>, hinted: String, learned: String| {
        let (state, symbol) = (hint.state_name(state), symbol.map(|on| signature.inputs().name(on).to_owned()));
        changes.extend((hinted != learned).then_some(HintChange { state, symbol, hinted, learned }));
    };
    for (state, &own) in hint.transitions().states().zip(&matched) {
        compare(state, None, output(hint.state_output(state)).into(), output(learned.state_output(own)).into());
    }
    for (from, on, to) in hint.transitions().arcs() {
        let own = matched[from.index()];
        let mut names = std::iter::once(to).chain(hint.transitions().states());
        let now = names.find(|state| Some(matched[state.index()]) == learned.next(own, on));
        let now = now.map_or("a new state".to_owned(), |state| hint.state_name(state));
        compare(from, Some(on), arc(hint.state_name(to), hint, from, on), arc(now, learned, own, on));
    }
    Some(changes)
}

struct Matching<'a> {
    learned: &'a Machine,
    /// The hint's arcs, without loops: source and target, and the symbol.
    arcs: Vec<([usize; 2], Symbol)>,
    /// For each arc and each of its ends, how much the other end favours each learned state.
    messages: Vec<[Vec<f32>; 2]>,
    /// For each hinted state, what each learned state keeps of its outputs and loops, plus all its messages.
    beliefs: Vec<Vec<f32>>,
}

impl<'a> Matching<'a> {
    fn new(hint: &Machine, learned: &'a Machine) -> Self {
        let kept = |state: StateId, own: StateId| {
            let arcs = hint.transitions().symbols().filter_map(|on| Some((on, hint.next(state, on)?)));
            let in_arcs = arcs.map(|(on, to)| {
                let output = hint.kind() == Kind::Mealy && hint.arc_output(state, on) == learned.arc_output(own, on);
                f32::from(output) + f32::from(to == state && learned.next(own, on) == Some(own))
            });
            let start = if state == hint.start() && own == learned.start() { 1e3 } else { 0.0 };
            // A label weighs a little more than an arc, so that a tie blames the arc.
            start + 1.25 * f32::from(hint.state_output(state) == learned.state_output(own)) + in_arcs.sum::<f32>()
        };
        let row = |state| learned.transitions().states().map(|own| kept(state, own)).collect();
        let between_states = hint.transitions().arcs().filter(|(from, _, to)| from != to);
        let arcs: Vec<_> = between_states.map(|(from, on, to)| ([from.index(), to.index()], on)).collect();
        let messages = vec![[0, 1].map(|_| vec![0.0; learned.state_count()]); arcs.len()];
        Self { learned, arcs, messages, beliefs: hint.transitions().states().map(row).collect() }
    }

    fn solve(mut self) -> Vec<StateId> {
        for _ in 0..SWEEPS {
            (0..self.arcs.len()).for_each(|arc| self.pass_along(arc));
        }
        let count = self.beliefs.len();
        // States are fixed one by one and tell their neighbours, so that ties are all broken the same way.
        let fix = |state: usize| {
            let ranked = self.beliefs[state].iter().enumerate().rev().max_by(|a, b| a.1.total_cmp(b.1));
            let own = ranked.map_or(0, |(own, _)| own);
            self.beliefs[state][own] += 1e3;
            for arc in 0..self.arcs.len() {
                if self.arcs[arc].0.contains(&state) {
                    self.pass_along(arc);
                }
            }
            StateId::new(own)
        };
        (0..count).map(fix).collect()
    }

    fn pass_along(&mut self, arc: usize) {
        let (ends, on) = self.arcs[arc];
        let [source, target] = [0, 1].map(|end| {
            let others = self.beliefs[ends[end]].iter().zip(&self.messages[arc][end]).map(|(all, own)| all - own);
            let best = others.clone().fold(f32::MIN, f32::max);
            others.map(|belief| (belief - best + 1.0).max(0.0)).collect::<Vec<f32>>()
        });
        let mut fresh = [0, 1].map(|_| vec![0.0_f32; source.len()]);
        for from in 0..source.len() {
            if let Some(to) = self.learned.next(StateId::new(from), on).map(StateId::index) {
                fresh[0][from] = target[to];
                fresh[1][to] = fresh[1][to].max(source[from]);
            }
        }
        for end in [0, 1] {
            let steps = fresh[end].iter().zip(&self.messages[arc][end]).map(|(new, old)| new - old);
            self.beliefs[ends[end]].iter_mut().zip(steps).for_each(|(belief, step)| *belief += step);
        }
        self.messages[arc] = fresh;
    }
}

#[cfg(test)]
mod tests {
    use automata::{Signature, generate};
    use base::{Alphabet, seeded};
    use rand::RngExt;

    use super::*;

    fn edited(target: &Machine, edit: impl FnOnce(&mut automata::Transitions)) -> Machine {
        let mut transitions = target.transitions().clone();
        edit(&mut transitions);
        Machine::new(target.signature().clone(), transitions, target.outputs().to_vec()).unwrap()
    }

    fn target(seed: u64) -> Machine {
        generate::random_machine(&Signature::dfa(Alphabet::binary()), 16, &mut seeded(seed, &[])).unwrap()
    }

    #[test]
    fn a_true_partial_hint_has_no_change() {
        for seed in 0..40 {
            let (target, mut rng) = (target(seed), seeded(seed, &[1]));
            let dropped = target.transitions().arcs().filter(|_| rng.random());
            let hint = edited(&target, |arcs| dropped.for_each(|(from, on, _)| arcs.set(from, on, None)));
            assert_eq!(changes(&hint, &extract::minimise(&target)), Some(Vec::new()), "seed {seed}");
        }
    }

    #[test]
    fn a_wrong_first_arc_is_the_only_change() {
        for seed in 0..40 {
            let (target, zero) = (extract::minimise(&target(seed)), Symbol::new(0));
            let right = target.next(target.start(), zero).unwrap();
            let wrong = StateId::new((right.index() + 3) % target.state_count());
            let hint = edited(&target, |arcs| arcs.set(target.start(), zero, Some(wrong)));
            let (hinted, learned) = (target.state_name(wrong), target.state_name(right));
            let expected = HintChange { state: "s0".into(), symbol: Some("0".into()), hinted, learned };
            assert_eq!(changes(&hint, &target), Some(vec![expected]), "seed {seed}");
        }
    }
}
