//! Graphs that look like our machines and are not. Each is named and refused, where it would be misread.

use base::{Fault, FileError, Text};
use rustc_hash::FxHashMap;

use super::NAME_IT_VERBATIM;
use super::graph::Graph;
use super::read::Arrow;

/// How far from 1 the sum of rounded probabilities may be.
const ROUNDING: f64 = 0.05;

/// FlexFringe's labels hold counts, whose meaning depends on its settings and its version, and it leaves out sinks.
pub fn refuse_flexfringe(text: &Text, graph: &Graph) -> Result<(), FileError> {
    let is_signed = text.filled_lines().next().is_some_and(|(_, line)| line.contains("produced with flexfringe"));
    let has_counts = graph.nodes.iter().filter_map(|node| node.look.label).any(|label| label.raw().contains('#'));
    if is_signed || (graph.name == "DFA" && has_counts && graph.nodes.iter().any(|node| node.id == "I")) {
        let cause = "this is FlexFringe's drawing, whose states hold counts and do not say which of them accept";
        let remedy = "learn a machine from the file that FlexFringe was given, which fsmith reads";
        return Err(FileError::new(Fault::Mismatch, text.name(), cause, remedy));
    }
    Ok(())
}

/// OpenFst, foma and HFST put outputs, weights and lists in their labels, each in its own way and with no escapes.
pub fn refuse_transducer(text: &Text, graph: &Graph, arrows: &[Arrow]) -> Result<(), FileError> {
    let (tool, marks, command) = if graph.name == "FST" && text.content().contains("\nranksep = ") {
        ("OpenFst", ":/<", "fstprint")
    } else if graph.name == "A" && arrows.iter().all(|arrow| arrow.label.text().ends_with(' ')) {
        ("foma", " :@?\n", "`write att`")
    } else if text.content().starts_with("// This graph generated with hfst-fst2txt") {
        ("HFST", ",:/@?", "hfst-fst2txt")
    } else {
        return Ok(());
    };
    let Some(arrow) = arrows.iter().find(|arrow| arrow.label.text().trim().contains(|c| marks.contains(c))) else {
        return Ok(());
    };
    let cause = format!("this is {tool}'s drawing, in which {:?} may be more than one symbol", arrow.label.text());
    let remedy = format!("give the AT&T text from {command}, or use `kind=dfa` if each label is one symbol");
    Err(FileError::new(Fault::Mismatch, text.name(), cause, remedy).at_line(arrow.line))
}

/// A label that ends in a probability.
struct Chance {
    from: usize,
    input: String,
    probability: f64,
    follows_colon: bool,
}

impl Chance {
    /// AALpy writes `input:0.8`, `input/output:0.8` and `0.8`, and people `input (0.8)`.
    fn of(arrow: &Arrow) -> Option<Self> {
        let label = arrow.label.text();
        let label = label.trim().trim_end_matches([')', ']']);
        let (head, number) = label.split_at(label.rfind([':', ' ', '\n', ',', '(', '[']).map_or(0, |at| at + 1));
        let probability = match number.strip_suffix('%') {
            Some(percentage) => percentage.parse::<f64>().ok()? / 100.0,
            None => number.parse().ok()?,
        };
        (0.0..=1.0).contains(&probability).then(|| Self {
            from: arrow.ends[0],
            input: head.split('/').next().unwrap_or_default().to_owned(),
            probability,
            follows_colon: head.trim_end().ends_with(':') && number.contains('.'),
        })
    }
}

/// Refuses a graph whose labels all end in probabilities. Unless those add up, a caller who names a kind knows better.
pub fn refuse_probabilities(text: &Text, arrows: &[Arrow], is_kind_named: bool) -> Result<(), FileError> {
    let Some(chances) = arrows.iter().map(Chance::of).collect::<Option<Vec<_>>>() else { return Ok(()) };
    let adds_up = |by_input: bool| {
        let mut sums: FxHashMap<_, f64> = FxHashMap::default();
        for chance in &chances {
            *sums.entry((chance.from, by_input.then_some(&chance.input))).or_default() += chance.probability;
        }
        sums.values().all(|sum| (sum - 1.0).abs() <= ROUNDING)
    };
    let remedy = if chances.iter().any(|chance| chance.probability.fract() > 0.0) && (adds_up(true) || adds_up(false)) {
        NAME_IT_VERBATIM
    } else if !is_kind_named && chances.iter().any(|chance| chance.follows_colon) {
        "name the machine's kind with `kind=`"
    } else {
        return Ok(());
    };
    let cause = format!("its arcs have probabilities, as in {:?}", arrows[0].label.text());
    let remedy = format!("give a deterministic machine or, if the numbers are part of the symbols, {remedy}");
    Err(FileError::new(Fault::Mismatch, text.name(), cause, remedy).at_line(arrows[0].line))
}
