//! A machine as a labelled graph: the one view from which pictures, DOT, Mermaid and AT&T text are written.

use base::Symbol;

use crate::{Machine, StateId};

/// The widths of the thinnest and the thickest arrow, and of one whose traffic is not known.
const STROKES: [f64; 2] = [0.7, 5.0];
const PLAIN_STROKE: f64 = 1.2;

/// States and labelled arcs. A stochastic machine is the DFA of the traces that it allows, with their traffic.
#[derive(Clone, Copy)]
pub struct Graph<'a> {
    /// The states, arcs and names.
    pub machine: &'a Machine,
    /// How often each part was used, if the machine is stochastic.
    pub traffic: Option<&'a Traffic>,
}

/// How often the parts of a machine were used.
#[derive(Clone, Debug, Default)]
pub struct Traffic {
    /// For each [arc index](crate::Transitions::arc_index).
    pub arcs: Vec<u64>,
    /// For each state, the traces that ended there.
    pub ends: Vec<u64>,
    /// For each state, its ends and its arcs together, those left out of the graph too.
    pub visits: Vec<u64>,
    /// The count that gets the thickest arrow.
    pub heaviest: u64,
    /// Says what was left out, if anything was.
    pub caption: Option<String>,
}

impl<'a> From<&'a Machine> for Graph<'a> {
    fn from(machine: &'a Machine) -> Self {
        Self { machine, traffic: None }
    }
}

impl Graph<'_> {
    pub(crate) fn kind_name(&self) -> String {
        self.traffic.map_or_else(|| self.machine.kind().to_string(), |_| "Stochastic machine".to_owned())
    }

    pub(crate) fn caption(&self) -> Option<&str> {
        self.traffic?.caption.as_deref()
    }

    /// The share of a state's visits that leave by an arc.
    pub(crate) fn arc_chance(&self, from: StateId, input: Symbol) -> Option<f64> {
        let traffic = self.traffic?;
        Some(
            traffic.arcs[self.machine.transitions().arc_index(from, input)] as f64
                / traffic.visits[from.index()] as f64,
        )
    }

    /// The share of a state's visits that end there, unless none does.
    pub(crate) fn end_chance(&self, state: StateId) -> Option<f64> {
        let traffic = self.traffic.filter(|traffic| traffic.ends[state.index()] > 0)?;
        Some(traffic.ends[state.index()] as f64 / traffic.visits[state.index()] as f64)
    }

    /// A second line for a state's label.
    pub(crate) fn state_note(&self, state: StateId) -> Option<String> {
        self.end_chance(state).map(|chance| format!("ends {}", rough_percent(chance)))
    }

    /// The width of the arrow for some arcs of one state.
    pub(crate) fn stroke(&self, from: StateId, inputs: &[Symbol]) -> f64 {
        let Some(traffic) = self.traffic else { return PLAIN_STROKE };
        let count: u64 =
            inputs.iter().map(|&input| traffic.arcs[self.machine.transitions().arc_index(from, input)]).sum();
        let share = (count as f64 / traffic.heaviest.max(1) as f64).min(1.0);
        ((STROKES[0] + (STROKES[1] - STROKES[0]) * share.sqrt()) * 10.0).round() / 10.0
    }
}

/// A share in whole percent, which reads 0% and 100% only if it is so.
pub fn rough_percent(share: f64) -> String {
    match (100.0 * share).round() {
        0.0 if share > 0.0 => "<1%".to_owned(),
        100.0 if share < 1.0 => ">99%".to_owned(),
        percent => format!("{percent}%"),
    }
}
