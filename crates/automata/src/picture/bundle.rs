//! Parallel arcs gathered into one arrow, and the words on it.

use std::collections::BTreeMap;

use base::{Symbol, visible};
use unicode_width::UnicodeWidthStr;

use crate::{Graph, Kind, Machine, StateId, rough_percent};

/// The arcs between two states, either all guesses or none.
pub struct Bundle {
    pub from: StateId,
    pub to: StateId,
    pub is_guess: bool,
    pub inputs: Vec<Symbol>,
}

/// All bundles, by source and then by target. Only one state's are in memory at a time.
pub fn bundles(machine: &Machine) -> impl Iterator<Item = Bundle> {
    machine.transitions().states().flat_map(|from| {
        let mut inputs: BTreeMap<_, Vec<Symbol>> = BTreeMap::new();
        for (input, to) in machine.transitions().symbols().filter_map(|input| Some((input, machine.next(from, input)?)))
        {
            inputs.entry((to, machine.is_guess(from, input))).or_default().push(input);
        }
        inputs.into_iter().map(move |((to, is_guess), inputs)| Bundle { from, to, is_guess, inputs })
    })
}

/// A line of a label. Its two parts have their own colours.
#[derive(Clone, Default)]
pub struct Line {
    pub inputs: String,
    pub output: String,
}

impl Line {
    pub fn text(&self) -> String {
        [&*self.inputs, &self.output].concat()
    }
}

impl Bundle {
    /// The label, in lines of about `width` columns. In a Mealy machine, inputs with the same output share it.
    pub fn lines(&self, graph: Graph, width: usize) -> Vec<Line> {
        let (machine, signature) = (graph.machine, graph.machine.signature());
        if graph.traffic.is_some() {
            return self.inputs.iter().flat_map(|&input| self.lines_with_chance(graph, input, width)).collect();
        }
        let mut groups: BTreeMap<Option<Symbol>, Vec<String>> = BTreeMap::new();
        for &input in &self.inputs {
            let output = machine.arc_output(self.from, input).filter(|_| machine.kind() == Kind::Mealy);
            groups.entry(output).or_default().push(legible(signature.inputs().name(input)) + ", ");
        }
        let mut lines = Vec::new();
        for (output, mut names) in groups {
            if let Some(last) = names.last_mut() {
                last.truncate(last.len() - 2);
            }
            let inputs = filled(names.iter().map(String::as_str), width);
            lines.extend(inputs.into_iter().map(|inputs| Line { inputs, ..Line::default() }));
            let Some(output) = output else { continue };
            let output = format!("/ {}", legible(signature.outputs().name(output)));
            match lines.last_mut().filter(|line| line.inputs.width() + output.width() < width) {
                Some(line) => (line.inputs, line.output) = (format!("{} ", line.inputs), output),
                None => {
                    let pieces = filled(output.split_inclusive([' ', '|']), width);
                    lines.extend(pieces.into_iter().map(|output| Line { output, ..Line::default() }));
                }
            }
        }
        lines
    }

    fn lines_with_chance(&self, graph: Graph, input: Symbol, width: usize) -> Vec<Line> {
        let name = legible(graph.machine.signature().inputs().name(input));
        let words = filled(name.split_inclusive(' '), width);
        let mut lines: Vec<Line> = words.into_iter().map(|inputs| Line { inputs, ..Line::default() }).collect();
        if let Some((last, chance)) = lines.last_mut().zip(graph.arc_chance(self.from, input)) {
            last.output = format!(" {}", rough_percent(chance));
        }
        lines
    }
}

/// The pieces, joined into lines that pass `width` only where one piece does.
fn filled<'a>(pieces: impl Iterator<Item = &'a str>, width: usize) -> Vec<String> {
    let mut lines: Vec<(String, usize)> = Vec::new();
    for piece in pieces {
        match lines.last_mut().filter(|(_, used)| *used <= 2 || used + piece.trim_end().width() <= width) {
            Some((line, used)) => {
                line.push_str(piece);
                *used += piece.width();
            }
            None => lines.push((piece.to_owned(), piece.width())),
        }
    }
    lines.into_iter().map(|(line, _)| line.trim_end().to_owned()).collect()
}

/// A name as it is, or in quotes if it could not be seen or would be taken for a list.
pub fn legible(name: &str) -> String {
    let is_unclear =
        name.is_empty() || name.trim() != name || name == "," || name.contains(", ") || name.contains(['\t', '\n']);
    if is_unclear { format!("{name:?}") } else { visible(name).into_owned() }
}
