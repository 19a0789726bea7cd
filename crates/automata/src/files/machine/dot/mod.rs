//! DOT, in the dialect that AALpy and LearnLib share.

mod read;
mod syntax;

use std::fmt::Write;

pub use self::read::read;
pub use self::syntax::is_dot;
use crate::{ACCEPT, ExportError, Kind, Machine};

/// The names of graphs whose labels are to be taken as they stand, with no allowance for how people type them.
const VERBATIM: [(Kind, &str); 3] =
    [(Kind::Dfa, "verbatim_dfa"), (Kind::Moore, "verbatim_moore"), (Kind::Mealy, "verbatim_mealy")];

pub fn write(machine: &Machine) -> Result<String, ExportError> {
    let (kind, inputs, outputs) = (machine.kind(), machine.signature().inputs(), machine.signature().outputs());
    let transitions = machine.transitions();
    let mut text = format!("digraph {} {{\nrankdir=\"LR\";\n", graph_name(machine));
    for state in transitions.states() {
        let (number, name) = (state.index(), machine.state_name(state));
        let (label, shape) = match (kind, machine.state_output(state)) {
            (Kind::Moore, Some(class)) => {
                let name = if name.contains('|') { format!("s{number}") } else { name };
                // Graphviz would parse the label of a record, so users' text goes in a plain box.
                (format!("{name}|{}", outputs.name(class)), "\"box\", style=\"rounded\"")
            }
            (_, Some(ACCEPT)) => (name, "\"doublecircle\""),
            _ => (name, "\"circle\""),
        };
        let _ = writeln!(text, "s{number} [label=\"{}\", shape={shape}];", escaped(&label));
    }
    for (from, input, to) in transitions.arcs() {
        let mut label = escaped(inputs.name(input)).replace('/', "\\/");
        if let Some(output) = machine.arc_output(from, input).filter(|_| kind == Kind::Mealy) {
            label = format!("{label}/{}", escaped(outputs.name(output)));
        }
        let style = if machine.is_guess(from, input) { ", style=\"dashed\"" } else { "" };
        let _ = writeln!(text, "s{} -> s{} [label=\"{label}\"{style}];", from.index(), to.index());
    }
    let _ = writeln!(
        text,
        "__start0 [label=\"\", shape=\"none\"];\n__start0 -> s{} [label=\"\"];\n}}",
        machine.start().index()
    );
    if text.contains('\0') {
        return Err(ExportError::unsuitable("DOT cannot hold a name with a NUL character", "write .json or .att"));
    }
    Ok(text)
}

fn graph_name(machine: &Machine) -> &'static str {
    let signature = machine.signature();
    let is_padded = |name: &str| name.trim() != name || name.contains(['\n', '\r']);
    let is_delicate =
        signature.inputs().names().iter().any(|name| name.is_empty() || is_padded(name) || name.contains(','))
            || signature.outputs().names().iter().any(|name| is_padded(name) || name.ends_with('}'))
            || machine.transitions().arcs().next().is_none()
            || machine
                .transitions()
                .states()
                .map(|state| machine.state_name(state))
                .any(|name| name.is_empty() || is_padded(&name) || name.contains(['|', '/', '{']));
    VERBATIM.iter().find(|(kind, _)| is_delicate && *kind == machine.kind()).map_or("machine", |(_, name)| name)
}

fn escaped(text: &str) -> String {
    text.replace('\\', "\\\\").replace('"', "\\\"").replace('\n', "\\n").replace('\r', "\\r")
}
