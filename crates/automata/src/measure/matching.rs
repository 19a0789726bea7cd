//! Which state of a learned machine each state of a hint stands for.
//!
//! The match keeps as many of the hint's arcs and outputs as can be found. Following arcs from the start would not do:
//! one wrong arc would mismatch all that lies behind it, and a partial hint has states that no arc reaches. The method
//! is max-product belief propagation, at a cost of hinted arcs times learned states for each sweep.

use base::Symbol;

use crate::{Kind, Machine, StateId};

const SWEEPS: usize = 30;
/// Hinted arcs times learned states, past which the matching would take too long.
const MOST_CELLS: usize = 4_000_000;

/// For each state of `hint`, a state of `learned`. None if their signatures differ, or they are too large to match.
pub fn match_states(hint: &Machine, learned: &Machine) -> Option<Vec<StateId>> {
    let size = hint.transitions().arcs().count() + hint.state_count();
    let cells = size.saturating_mul(learned.state_count().max(hint.state_count() / 32));
    (hint.signature() == learned.signature() && cells <= MOST_CELLS).then(|| Matching::new(hint, learned).solve())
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
