//! One file for four readers.
//!
//! LearnLib splits the labels of Mealy edges and Moore states at every `/`, trims the parts, and needs exactly two.
//! AALpy needs `name|class`. Graphviz decodes entities, and copies control characters into its SVG. Where one `label`
//! cannot serve all, it serves Graphviz and LearnLib, and an `exact_label` stands before it. We read that one, and so
//! does AALpy, which takes the first `label=` that it finds in a line.

use std::fmt::Write;

use base::visible;

use super::token::pieces;
use super::{PLAIN_NAME, TRANSDUCER_NAME, VERBATIM, opening};
use crate::{ACCEPT, Graph, Kind, Machine};

/// Graphviz 2 gives up on a quoted string that runs for 16,384 bytes on one line.
const LONGEST_RUN: usize = 16_000;

pub fn write(graph: Graph) -> String {
    let machine = graph.machine;
    let (kind, inputs, outputs) = (machine.kind(), machine.signature().inputs(), machine.signature().outputs());
    let transitions = machine.transitions();
    let mut text = opening(match graph {
        Graph { traffic: Some(_), .. } => "stochastic",
        Graph { transducer: Some(_), .. } => TRANSDUCER_NAME,
        _ => graph_name(machine),
    });
    for state in transitions.states() {
        let (number, mut name) = (state.index(), machine.state_name(state));
        name.extend(graph.end_chance(state).map(|chance| format!("\nend:{}", short(chance))));
        name.extend(graph.ending(state).map(|ending| format!("\nend/{ending}")));
        let (label, shape) = match (kind, machine.state_output(state)) {
            (Kind::Moore, Some(class)) => {
                let name = if name.contains('|') { format!("s{number}") } else { name };
                let class = outputs.name(class);
                let label = labels(exact(&format!("{name}|{class}")), format!("{} / {}", half(&name), half(class)));
                // Graphviz would parse the label of a record, so users' text goes in a plain box.
                (label, "\"box\", style=\"rounded\"")
            }
            (_, Some(ACCEPT)) => (whole(&name), "\"doublecircle\""),
            _ => (whole(&name), "\"circle\""),
        };
        let _ = writeln!(text, "s{number} [{label}, shape={shape}];");
    }
    for (from, input, to) in transitions.arcs() {
        let name = inputs.name(input);
        let label =
            match (graph.arc_chance(from, input), machine.arc_output(from, input).filter(|_| kind == Kind::Mealy)) {
                (Some(chance), _) => format!(
                    "{}, penwidth={}",
                    whole(&format!("{name}:{}", short(chance))),
                    graph.stroke(from, &[input])
                ),
                (_, Some(output)) => pair(name, outputs.name(output)),
                _ => whole(name),
            };
        let style = if machine.is_guess(from, input) { ", style=\"dashed\"" } else { "" };
        let _ = writeln!(text, "s{} -> s{} [{label}{style}];", from.index(), to.index());
    }
    let start = machine.start().index();
    text + &format!("__start0 [label=\"\", shape=\"none\"];\n__start0 -> s{start} [label=\"\"];\n}}\n")
}

/// A probability, to three significant digits.
fn short(chance: f64) -> f64 {
    format!("{chance:.2e}").parse().unwrap_or(chance)
}

fn graph_name(machine: &Machine) -> &'static str {
    let signature = machine.signature();
    let is_padded = |name: &str| name.trim() != name || name.contains(['\n', '\r']);
    let is_delicate =
        signature.inputs().names().iter().any(|name| name.is_empty() || is_padded(name) || name.contains([',', '/']))
            || signature.outputs().names().iter().any(|name| is_padded(name) || name.ends_with('}'))
            || machine.transitions().arcs().next().is_none()
            || machine
                .transitions()
                .states()
                .map(|state| machine.state_name(state))
                .any(|name| name.is_empty() || is_padded(&name) || name.contains(['|', '/', '{']));
    VERBATIM.iter().find(|(kind, _)| is_delicate && *kind == machine.kind()).map_or(PLAIN_NAME, |(_, name)| name)
}

fn whole(name: &str) -> String {
    labels(exact(name), drawn(name, |_, _| false))
}

fn pair(input: &str, output: &str) -> String {
    // Java's `split` drops an empty last part, but not a space, which LearnLib then trims.
    let filler = if output.is_empty() { " " } else { "" };
    labels(
        format!("{}/{}", exact(input).replace('/', "\\/"), exact(output)),
        format!("{}/{}{filler}", half(input), half(output)),
    )
}

fn labels(mut exact: String, mut drawn: String) -> String {
    // LearnLib takes even an escaped backslash before the closing quote as escaping that quote.
    if let Some(head) = exact.strip_suffix("\\\\") {
        exact = format!("{head}\\u{{5c}}");
        drawn.push(' ');
    }
    let label = format!("label=\"{}\"", folded(&drawn));
    if exact == drawn { label } else { format!("exact_label=\"{}\", {label}", folded(&exact)) }
}

/// `name`, so that it reads back. The backslash of `\u{1b}` is single, unlike any in the name.
fn exact(name: &str) -> String {
    visible(&escaped(name)).into_owned()
}

/// `name`, so that Graphviz shows it. The characters that `is_reserved` picks, given their offsets, become entities.
fn drawn(name: &str, is_reserved: impl Fn(usize, char) -> bool) -> String {
    let starts_entity =
        |rest: &str| rest.trim_start_matches(|c: char| c.is_ascii_alphanumeric() || c == '#').starts_with(';');
    let mut text = String::with_capacity(name.len());
    for (at, character) in name.char_indices() {
        if is_reserved(at, character) || (character == '&' && starts_entity(&name[at + 1..])) {
            let _ = write!(text, "&#{};", u32::from(character));
        } else {
            text.push(character);
        }
    }
    escaped(&visible(&text))
}

/// `name` on one side of a slash, so that LearnLib neither splits nor trims it.
fn half(name: &str) -> String {
    drawn(name, |at, character| character == '/' || (" \t".contains(character) && (at == 0 || at + 1 == name.len())))
}

fn escaped(text: &str) -> String {
    text.replace('\\', "\\\\").replace('"', "\\\"").replace('\n', "\\n").replace('\r', "\\r")
}

/// `raw`, in lines that a backslash continues.
fn folded(raw: &str) -> String {
    let (mut text, mut line_start) = (String::with_capacity(raw.len()), 0);
    for piece in pieces(raw) {
        if text.len() - line_start > LONGEST_RUN {
            text += "\\\n";
            line_start = text.len();
        }
        text += piece;
    }
    text
}
