//! From a stochastic machine to a DFA that rejects what no example supports.

mod labelled;
mod mend;

use automata::{ACCEPT, Machine, MachineError, REJECT, Signature, StateId, Transitions};
use base::Split;

pub use self::labelled::Validator;
use crate::Model;
use crate::counts::Counts;
use crate::partition::Partition;

/// A member of a class is left out of an arc if it never took it, and should have this many times.
const MISSED_USES: f64 = 9.0;

/// For each arc of a class, the uses that its absent members should have had between them, less what chance allows
/// for the ways to pick so many. So the hours `2[0-3]` lose 4 and 5 together, where neither is missed enough alone.
fn jointly_missed(machine: &Counts, classes: &Partition, pooled: &Counts, shares: &[f64]) -> Vec<f64> {
    let members = classes.members();
    let of_arc = |(arc, &uses): (usize, &u32)| {
        let (row, members) = (machine.row(arc / pooled.width), &members[arc % pooled.width]);
        let absent = members.iter().filter(|&&event| row[event] == 0).enumerate();
        let missed = |(earlier, &event): (usize, &usize)| {
            f64::from(uses) * shares[event] - ((members.len() - earlier) as f64 / (earlier + 1) as f64).ln()
        };
        absent.map(missed).sum()
    };
    pooled.counts.iter().enumerate().map(of_arc).collect()
}

/// For each arc of `machine`, whether it is supported: its class is `kept` there, and it is not missed.
fn support(machine: &Counts, classes: &Partition, kept: impl Fn(&Counts, usize) -> bool) -> Vec<bool> {
    let (pooled, totals) = (classes.pooled(machine), machine.event_totals());
    let shares = classes.shares(&totals);
    let jointly = jointly_missed(machine, classes, &pooled, &shares);
    let is_supported = |(arc, &count): (usize, &u32)| {
        let event = arc % machine.width;
        let shared = arc / machine.width * pooled.width + classes.class_of(event);
        let missed = (f64::from(pooled.counts[shared]) * shares[event]).max(jointly[shared]);
        let is_missed = count == 0 && (totals[event] == 0 || missed > MISSED_USES);
        pooled.counts[shared] > 0 && kept(&pooled, shared) && !is_missed
    };
    machine.counts.iter().enumerate().map(is_supported).collect()
}

/// The supported arcs and ends as a DFA. All else leads to one more state, which rejects.
fn dfa(machine: &Counts, classes: &Partition, support: &[bool], signature: Signature) -> Result<Machine, MachineError> {
    let (targets, sink) = (classes.expanded(&classes.pooled(machine)).targets, machine.states());
    let supported =
        |state: usize, event: usize| Some(state * machine.width + event).filter(|&arc| state < sink && support[arc]);
    let transitions = Transitions::from_fn(sink + 1, machine.end(), |from, on| {
        Some(StateId::new(supported(from.index(), on.index()).map_or(sink, |arc| targets[arc] as usize)))
    });
    let outputs = (0..=sink).map(|state| supported(state, machine.end()).map_or(REJECT, |_| ACCEPT)).collect();
    Machine::new(signature, transitions, outputs)
}

impl Model {
    /// The DFA of the traces in which no step costs more than `threshold` bits, by the counts on the arcs.
    ///
    /// A step is a class of events, so `[a-z]` costs no more than one letter would. The DFA is not minimised.
    pub fn validator(&self, threshold: f64) -> Machine {
        let (machine, classes) = (&self.parts.machine, &self.parts.classes);
        let is_likely = |pooled: &Counts, arc: usize| {
            (pooled.visits(arc / pooled.width) as f64 / f64::from(pooled.counts[arc])).log2() <= threshold
        };
        let signature =
            Signature::dfa(self.events().clone()).written_as(self.parts.recipe.symbols.unwrap_or(Split::Words));
        let dfa = dfa(machine, classes, &support(machine, classes, is_likely), signature);
        dfa.expect("a model's arcs lead to its states, and its size is within the limits")
    }
}
