//! Reading what a transducer learns from, and what it is run on.

use automata::Transducer;
use base::{FileError, Split, Text, Warning};
use morphism::{Pairs, PairsFormat};

/// Reads pairs in any form that [`Pairs::parse`] takes.
///
/// Unless it is given, each side is split at spaces if any of its strings has one, and otherwise into characters.
pub fn read_pairs(text: &Text, inputs: Option<Split>, outputs: Option<Split>) -> Result<Pairs, FileError> {
    let mut format = PairsFormat::default();
    (format.inputs, format.outputs, format.detects_outputs) = (inputs, outputs, true);
    Pairs::parse(text, format)
}

/// The inputs of a file of pairs, or else each line. A blank line is then the empty string.
pub fn read_inputs(text: &Text, transducer: &Transducer) -> (Vec<String>, Vec<Warning>) {
    let is_known = |name: &str| transducer.inputs().get(name).is_some();
    let split = transducer.input_split();
    let trimmed: fn(&str) -> &str = if is_known(" ") { |line| line } else { str::trim };
    let is_table = ["\t", ",", ";"].iter().any(|separator| text.content().contains(separator) && !is_known(separator));
    if is_table && let Ok(pairs) = read_pairs(text, Some(split), Some(transducer.output_split())) {
        let inputs = pairs.iter().map(|pair| trimmed(&pairs.written(pair).0).to_owned());
        return (inputs.collect(), pairs.warnings().to_vec());
    }
    let lines = text.lines().map(|(_, line)| line.split('\t').next().unwrap_or(line));
    let mut inputs = lines.map(trimmed).peekable();
    let is_header = |first: &&str| ["input", "string", "word"].contains(&&*first.to_lowercase());
    inputs.next_if(|first| is_header(first) && !split.tokens(first).all(is_known));
    (inputs.map(str::to_owned).collect(), Vec::new())
}
