//! A move too large for annealing: cut away the arcs that look wrong or weak, and let state merging grow them again.
//!
//! Merging decides its first arcs with the least evidence. Here it decides them with the rest of the machine known.
//! This is a large neighbourhood search (Shaw, 1998), and a move costs one narrow beam search.

use automata::{Kind, Machine, MachineError, Noise, StateId, Task, Transitions};
use base::{Budget, Meter, SeededRng, Spent};
use rand::RngExt;

use crate::classes::Classes;
use crate::guess;
use crate::merge::Pass;
use crate::metered::Unfinished;

const WIDTH: usize = 32;
/// How often the sample is taken as clean, where it may be.
const CLEAN_SHARE: f64 = 0.6;
/// Each move draws its own limits, up to these: the share of arcs cut at random, the share of the mean arc's labels
/// below which an arc is weak, and the excess of mistakes at which an arc looks wrong.
const MOST_CUT: f64 = 0.4;
const WEAK_SHARE: f64 = 0.6;
const TOLERATED_EXCESS: std::ops::Range<f64> = 0.5..4.0;

/// Another machine, which may be worse, and the work done.
pub fn regrown(
    task: &Task,
    classes: &Classes,
    machine: &Machine,
    rng: &mut SeededRng,
    budget: &Budget,
) -> Result<(Machine, u64), Unfinished> {
    let meter = &mut budget.meter();
    let blame = Blame::of(task, machine, meter)?;
    let noise = match task.scorer.noise() {
        Noise::Rate(rate) => rate,
        Noise::Auto if rng.random_bool(CLEAN_SHARE) && task.tree.conflicts().next().is_none() => 0.0,
        Noise::Auto => (blame.rate * rng.random_range(0.4..1.0)).clamp(0.002, 0.35),
    };
    let pass = Pass { noise, width: WIDTH, must_fit: false, shuffle: rng.random::<u32>() | 1 };
    let (arcs, work) = pass.run(task, classes, Some(&skeleton(task, machine, &blame, rng)?), budget)?;
    Ok((guess::complete(task, arcs, &[], meter)?, work + crate::passes(task, 12)))
}

/// The labels that lie beyond each arc, and how many of them the machine gets wrong.
struct Blame {
    arcs: Vec<[f64; 2]>,
    /// The share of all labels that are wrong.
    rate: f64,
}

impl Blame {
    fn of(task: &Task, machine: &Machine, meter: &mut Meter) -> Result<Self, Spent> {
        let (tree, transitions) = (task.tree, machine.transitions());
        meter.count(tree.node_count())?;
        let states = tree.states_in(transitions);
        let mut below = vec![[0_u32; 2]; tree.node_count()];
        let mut arcs = vec![[0.0; 2]; transitions.state_count() * transitions.symbol_count()];
        for node in (1..tree.node_count()).rev() {
            meter.count(1)?;
            let (parent, symbol) = (tree.parent(node), tree.symbol(node));
            let Some(from) = states[parent] else { continue };
            for seen in tree.labels(node) {
                below[node][0] += seen.count;
                below[node][1] += seen.count * u32::from(machine.arc_output(from, symbol) != Some(seen.label));
            }
            for part in [0, 1] {
                below[parent][part] += below[node][part];
                arcs[transitions.arc_index(from, symbol)][part] += f64::from(below[node][part]);
            }
        }
        Ok(Self { arcs, rate: f64::from(below[0][1]) / f64::from(below[0][0].max(1)) })
    }

    /// By how many standard deviations an arc has more than its share of the mistakes.
    fn excess(&self, arc: usize) -> f64 {
        let [labels, wrong] = self.arcs[arc];
        (wrong - self.rate * labels) / (self.rate * labels + 1.0).sqrt()
    }
}

/// `machine` without some arcs, and without the states that have none left.
///
/// One arc that looks wrong may lead to a new state instead. Merging would never choose that while the old target
/// explains half of what lies beyond.
fn skeleton(task: &Task, machine: &Machine, blame: &Blame, rng: &mut SeededRng) -> Result<Machine, MachineError> {
    let arcs = machine.transitions();
    let mean_labels = blame.arcs.iter().map(|arc| arc[0]).sum::<f64>() / blame.arcs.len() as f64;
    let (chance, weak) = (rng.random_range(0.0..MOST_CUT), mean_labels * rng.random_range(0.0..WEAK_SHARE));
    let tolerance = rng.random_range(TOLERATED_EXCESS);
    let kept = Transitions::from_fn(arcs.state_count(), arcs.symbol_count(), |from, symbol| {
        let arc = arcs.arc_index(from, symbol);
        let is_cut = blame.arcs[arc][0] <= weak || blame.excess(arc) > tolerance || rng.random_bool(chance);
        arcs.next(from, symbol).filter(|_| !is_cut)
    });
    let blamed = arcs.arcs().map(|arc| (arc, blame.excess(arcs.arc_index(arc.0, arc.1)) * rng.random::<f64>()));
    let split = blamed.max_by(|a, b| a.1.total_cmp(&b.1)).map(|(arc, _)| arc).filter(|_| rng.random());

    let ends = kept.arcs().flat_map(|(from, _, to)| [from, to]);
    let mut states: Vec<StateId> = ends.chain([arcs.start()]).chain(split.map(|(from, ..)| from)).collect();
    states.sort_unstable();
    states.dedup();
    let split = split.filter(|_| task.max_states.is_none_or(|most| states.len() < most));
    let renumbered = |state: StateId| StateId::new(states.partition_point(|&other| other < state));
    let next = |from: StateId, symbol| match (*states.get(from.index())?, split) {
        (own, Some((source, on, _))) if (own, symbol) == (source, on) => Some(StateId::new(states.len())),
        (own, _) => kept.next(own, symbol).map(renumbered),
    };
    let slots = if machine.kind() == Kind::Mealy { arcs.symbol_count() } else { 1 };
    let models: Vec<StateId> = states.iter().copied().chain(split.map(|(.., to)| to)).collect();
    let outputs =
        models.iter().flat_map(|state| &machine.outputs()[state.index() * slots..][..slots]).copied().collect();
    let transitions =
        Transitions::from_fn(models.len(), arcs.symbol_count(), next).starting_at(renumbered(arcs.start()));
    Machine::new(task.tree.signature().clone(), transitions, outputs)
}
