//! A machine as a labelled graph: the one view from which pictures, DOT, Mermaid and AT&T text are written.

use base::Symbol;

use crate::{Evidence, Kind, Machine, StateId, Transducer, View};

/// The widths of the thinnest and the thickest arrow, and of one whose traffic is not known.
const STROKES: [f64; 2] = [0.7, 4.5];
pub const PLAIN_STROKE: f64 = 1.2;

/// States and labelled arcs. A stochastic machine is the DFA of the traces that it allows, with their traffic.
#[derive(Clone, Copy)]
pub struct Graph<'a> {
    /// The states, arcs and names.
    pub machine: &'a Machine,
    /// How often each part was used, if the machine is stochastic.
    pub traffic: Option<&'a Traffic>,
    /// What a sample says of the machine, if that is at hand.
    pub evidence: Option<&'a Evidence>,
    /// What its pictures show.
    pub view: &'a View,
    /// The transducer that this is, if it is one. `machine` is then a Mealy machine whose outputs are whole strings.
    pub transducer: Option<&'a Transducer>,
}

/// How often the parts of a machine were used.
#[derive(Clone, Debug, Default)]
pub struct Traffic {
    /// For each [arc index](crate::Transitions::arc_index).
    pub arcs: Vec<u64>,
    /// For each state, the traces that ended there.
    pub ends: Vec<u64>,
    /// For each state, its ends and its arcs together.
    pub visits: Vec<u64>,
    /// The count that gets the thickest arrow.
    pub heaviest: u64,
}

/// The output of an arc.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum Said {
    Output(Symbol),
    /// A transducer writes what it reads, as most of its arcs do.
    Copy,
}

impl<'a> From<&'a Machine> for Graph<'a> {
    fn from(machine: &'a Machine) -> Self {
        Self { machine, traffic: None, evidence: None, view: View::USUAL, transducer: None }
    }
}

impl<'a> Graph<'a> {
    pub(crate) fn kind_name(&self) -> String {
        match self {
            Self { traffic: Some(_), .. } => "Stochastic machine".to_owned(),
            Self { transducer: Some(_), .. } => "Transducer".to_owned(),
            _ => self.machine.kind().to_string(),
        }
    }

    /// The arcs that leave a state, as inputs and targets.
    pub(crate) fn exits(&self, from: StateId) -> impl Iterator<Item = (Symbol, StateId)> + use<'a> {
        let machine = self.machine;
        machine.transitions().symbols().filter_map(move |input| Some((input, machine.next(from, input)?)))
    }

    /// The output of an arc of a Mealy machine.
    pub(crate) fn own_output(&self, from: StateId, input: Symbol) -> Option<Symbol> {
        self.machine.arc_output(from, input).filter(|_| self.machine.kind() == Kind::Mealy)
    }

    /// The same as a picture says it.
    pub(crate) fn said(&self, from: StateId, input: Symbol) -> Option<Said> {
        let (output, signature) = (self.own_output(from, input)?, self.machine.signature());
        let name = signature.inputs().name(input);
        // The label for no output may be the name of an input.
        let is_copy = signature.outputs().name(output) == name
            && self.transducer.is_some_and(|it| it.outputs().get(name).is_some());
        Some(if is_copy { Said::Copy } else { Said::Output(output) })
    }

    pub(crate) fn has_counts(&self) -> bool {
        self.traffic.is_some() || self.evidence.is_some()
    }

    /// How often an arc was taken, if that is known.
    pub fn uses(&self, from: StateId, input: Symbol) -> Option<u64> {
        let arc = self.machine.transitions().arc_index(from, input);
        self.traffic.map(|traffic| traffic.arcs[arc]).or_else(|| Some(*self.evidence?.arc_uses.get(arc)? as u64))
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

    /// What a transducer's state writes at the end of the input, unless that is nothing.
    pub(crate) fn ending(&self, state: StateId) -> Option<String> {
        self.transducer?.written_ending(state)
    }

    /// A second line for a state's label.
    pub(crate) fn state_note(&self, state: StateId) -> Option<String> {
        let chance = self.end_chance(state).map(|chance| format!("ends {}", rough_percent(chance)));
        chance.or_else(|| Some(format!("end / {}", base::visible(&self.ending(state)?))))
    }

    /// The width of the arrow for some arcs of one state.
    pub(crate) fn stroke(&self, from: StateId, inputs: &[Symbol]) -> f64 {
        let Some(traffic) = self.traffic else { return PLAIN_STROKE };
        stroke(inputs.iter().filter_map(|&input| self.uses(from, input)).sum(), traffic.heaviest)
    }
}

/// The width of an arrow that was taken `count` times.
pub fn stroke(count: u64, heaviest: u64) -> f64 {
    let share = (count as f64 / heaviest.max(1) as f64).min(1.0);
    ((STROKES[0] + (STROKES[1] - STROKES[0]) * share.sqrt()) * 10.0).round() / 10.0
}

/// A share in whole percent, which reads 0% and 100% only if it is so.
pub fn rough_percent(share: f64) -> String {
    match (100.0 * share).round() {
        0.0 if share > 0.0 => "<1%".to_owned(),
        100.0 if share < 1.0 => ">99%".to_owned(),
        percent => format!("{percent}%"),
    }
}
