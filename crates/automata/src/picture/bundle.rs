//! Parallel arcs gathered into one arrow, and the words on it.

use std::collections::BTreeMap;

use base::Symbol;
use unicode_width::UnicodeWidthStr;

use crate::{Kind, Machine, StateId};

/// A list of inputs goes on to a new line past this many columns.
const LINE_WIDTH: usize = 28;

/// The arcs between two states, either all guesses or none.
pub struct Bundle {
    pub from: StateId,
    pub to: StateId,
    pub is_guess: bool,
    pub inputs: Vec<Symbol>,
}

/// All bundles, by source and then by target.
pub fn bundles(machine: &Machine) -> Vec<Bundle> {
    let mut inputs: BTreeMap<_, Vec<Symbol>> = BTreeMap::new();
    for (from, input, to) in machine.transitions().arcs() {
        inputs.entry((from, to, machine.is_guess(from, input))).or_default().push(input);
    }
    inputs.into_iter().map(|((from, to, is_guess), inputs)| Bundle { from, to, is_guess, inputs }).collect()
}

impl Bundle {
    /// The label, line by line. In a Mealy machine, inputs with the same output share it.
    pub fn lines(&self, machine: &Machine) -> Vec<String> {
        let signature = machine.signature();
        let mut groups: BTreeMap<Option<Symbol>, Vec<String>> = BTreeMap::new();
        for &input in &self.inputs {
            let output = machine.arc_output(self.from, input).filter(|_| machine.kind() == Kind::Mealy);
            groups.entry(output).or_default().push(legible(signature.inputs().name(input)));
        }
        let mut lines = Vec::new();
        for (output, names) in groups {
            let mut line = String::new();
            for name in names {
                if !line.is_empty() && line.width() + name.width() > LINE_WIDTH {
                    lines.push(std::mem::take(&mut line) + ",");
                }
                line.extend([if line.is_empty() { "" } else { ", " }, &name]);
            }
            if let Some(output) = output {
                let output = legible(signature.outputs().name(output));
                if line.width() + output.width() > LINE_WIDTH + 8 {
                    lines.push(std::mem::take(&mut line));
                }
                line = format!("{line} / {output}").trim_start().to_owned();
            }
            lines.push(line);
        }
        lines
    }
}

/// A name as it is, or in quotes if it could not be seen or would be taken for a list.
pub fn legible(name: &str) -> String {
    let is_unprintable = |character: char| character.is_control() || matches!(character, '\u{fffe}' | '\u{ffff}');
    let is_unclear =
        name.is_empty() || name.trim() != name || name == "," || name.contains(", ") || name.contains(is_unprintable);
    if is_unclear { format!("{name:?}") } else { name.to_owned() }
}
