//! Scoring a transducer on pairs.

use std::fmt::{self, Display};

use automata::Transducer;
use base::Warning;
use morphism::Pairs;
use serde::Serialize;

use crate::words::{listed, percent};

/// What [`evaluate`] gives.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct PairAccuracy {
    /// The share of pairs whose whole output is right.
    pub accuracy: f64,
    /// The pairs.
    pub examples: usize,
    /// Those that are right.
    pub examples_right: usize,
    /// Those whose input holds a symbol that the transducer does not know.
    pub with_unknown_symbols: usize,
    /// The line of each wrong pair.
    pub wrong_lines: Vec<usize>,
    #[serde(skip)]
    oddity: Option<String>,
}

/// How many of `pairs` the transducer gives. Symbols are matched by name.
pub fn evaluate(transducer: &Transducer, pairs: &Pairs) -> PairAccuracy {
    let (mut wrong_lines, mut with_unknown_symbols) = (Vec::new(), 0);
    for pair in pairs.iter() {
        let output = transducer.translate(pair.input.iter().map(|&symbol| pairs.inputs().name(symbol)));
        with_unknown_symbols += usize::from(output.is_err());
        if !output.is_ok_and(|own| own.into_iter().eq(pair.output.iter().map(|&symbol| pairs.outputs().name(symbol)))) {
            wrong_lines.push(pair.line);
        }
    }
    let names = pairs.inputs().names().iter().map(String::as_str);
    let unknown: Vec<&str> = names.filter(|name| transducer.inputs().get(name).is_none()).collect();
    let (examples, examples_right) = (pairs.len(), pairs.len() - wrong_lines.len());
    let (accuracy, oddity) =
        (examples_right as f64 / examples.max(1) as f64, super::unknown_symbols(&unknown, with_unknown_symbols));
    PairAccuracy { accuracy, examples, examples_right, with_unknown_symbols, wrong_lines, oddity }
}

impl PairAccuracy {
    /// What was odd about the pairs, which the warnings cite as `name`.
    pub fn warnings(&self, name: &str) -> Vec<Warning> {
        self.oddity.iter().map(|message| Warning::new(name, None, message)).collect()
    }
}

impl Display for PairAccuracy {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        writeln!(f, "Accuracy: {} ({} of {})", percent(self.accuracy), self.examples_right, self.examples)?;
        if self.wrong_lines.is_empty() { Ok(()) } else { writeln!(f, "Wrong lines: {}", listed(&self.wrong_lines)) }
    }
}
