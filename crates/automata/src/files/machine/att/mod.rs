//! AT&T text, as OpenFst's `fstcompile` reads it and `fstprint` writes it. The files of foma and HFST are read too.
//!
//! A DFA is an acceptor, written with each symbol twice. A Mealy machine is a transducer whose states are all final.
//! A Moore machine is a transducer that is silent until a last arc, with no input, gives the class.
//! A stochastic machine is an acceptor whose weights are −ln of its probabilities.
//! A transducer's longer outputs, and its endings, go on through arcs that read nothing.

mod read;
mod rows;
#[cfg(test)]
mod tests;

use base::Symbol;
use base::att::{Chains, Row, symbol_table};

pub use self::read::read;
use crate::{ACCEPT, Graph, Kind, StateId, Transducer};

pub fn write(graph: Graph) -> String {
    if let Some(transducer) = graph.transducer {
        return write_transducer(transducer);
    }
    let machine = graph.machine;
    let cost = |chance: f64| chance.recip().ln();
    let (inputs, outputs) = (machine.signature().inputs(), machine.signature().outputs());
    let transitions = machine.transitions();
    let step_output = |state, input| match machine.kind() {
        Kind::Dfa => Some(inputs.name(input)),
        Kind::Mealy => {
            machine.arc_output(state, input).map(|output| outputs.name(output)).filter(|name| !name.is_empty())
        }
        Kind::Moore => None,
    };
    // A Mealy machine that only echoes would read back as a DFA, so its final states spell out their weight.
    let echoes = machine.kind() == Kind::Mealy
        && transitions.arcs().all(|(from, input, _)| step_output(from, input) == Some(inputs.name(input)));
    let mut text = String::new();
    for state in std::iter::once(machine.start()).chain(transitions.states().filter(|&state| state != machine.start()))
    {
        let (from, mut has_arcs) = (state.index(), false);
        for (input, to) in inputs.symbols().filter_map(|input| Some((input, machine.next(state, input)?.index()))) {
            let row = Row::Arc { from, to, input: Some(inputs.name(input)), output: step_output(state, input) };
            text += &graph.arc_chance(state, input).map_or_else(|| row.to_string(), |chance| row.costing(cost(chance)));
            has_arcs = true;
        }
        let last = match (machine.kind(), machine.state_output(state)) {
            (Kind::Moore, Some(class)) => {
                Row::Arc { from, to: machine.state_count(), input: None, output: Some(outputs.name(class)) }
            }
            _ if echoes => Row::Weighted(from, 0.0),
            (Kind::Mealy, _) | (_, Some(ACCEPT)) => {
                graph.end_chance(state).map_or(Row::Final(from), |chance| Row::Weighted(from, cost(chance)))
            }
            _ if !has_arcs => Row::Weighted(from, f64::INFINITY),
            _ => continue,
        };
        text += &last.to_string();
    }
    if machine.kind() == Kind::Moore {
        text += &Row::Final(machine.state_count()).to_string();
    }
    text
}

fn write_transducer(transducer: &Transducer) -> String {
    let last = transducer.state_count();
    let mut chains = Chains::after(last + 1);
    let names = |output: &[Symbol]| output.iter().map(|&symbol| transducer.outputs().name(symbol)).collect::<Vec<_>>();
    let mut has_endings = false;
    for from in 0..last {
        let state = transducer.state(StateId::new(from));
        for (input, arc) in transducer.inputs().names().iter().zip(&state.arcs) {
            chains.arc(from, arc.to.index(), &[input], &names(&arc.writes), None);
        }
        if state.ending.is_empty() {
            chains.row(Row::Final(from));
        } else {
            chains.arc(from, last, &[], &names(&state.ending), None);
            has_endings = true;
        }
    }
    if has_endings {
        chains.row(Row::Final(last));
    }
    chains.into_text()
}

/// The tables of input and of output symbols.
pub fn symbol_tables(graph: Graph) -> [String; 2] {
    let machine = graph.machine;
    let (inputs, outputs) = (machine.signature().inputs(), machine.signature().outputs());
    let outputs = graph.transducer.map_or(outputs, Transducer::outputs);
    [inputs, if machine.kind() == Kind::Dfa { inputs } else { outputs }].map(symbol_table)
}
