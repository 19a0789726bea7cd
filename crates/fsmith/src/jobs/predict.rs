//! Labelling strings with a machine or a network.

use std::fmt::{self, Display};

use automata::{Kind, Predictor, Sample, Signature, run_with_unknowns};
use base::{Split, Symbol, Warning};
use serde::{Serialize, Serializer};

use crate::words::{counted, first_few};

/// The answer for each of `strings`, whose labels are ignored. Symbols are matched by name.
///
/// ```
/// use fsmith::{Sample, automata::tomita, jobs::predict};
///
/// let (no_000, strings) = (tomita::language(4).unwrap(), Sample::from_labelled([("001", true), ("000", true)])?);
/// assert_eq!(predict(&no_000, &strings).to_string(), "001\t1\n000\t0\n");
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub fn predict<'a>(predictor: &'a dyn Predictor, strings: &'a Sample) -> Predictions<'a> {
    Predictions {
        predictor,
        strings,
        known: strings.signature().inputs().translation_to(predictor.signature().inputs()),
    }
}

/// What [`predict`] gives. Answers are worked out as they are read, so that they need not all fit in memory.
pub struct Predictions<'a> {
    predictor: &'a dyn Predictor,
    strings: &'a Sample,
    known: Vec<Option<Symbol>>,
}

impl<'a> Predictions<'a> {
    /// The answers, in the order of the strings.
    pub fn iter(&self) -> impl ExactSizeIterator<Item = Prediction<'a>> {
        let written_in = self.strings.signature();
        self.strings.examples().map(|string| Prediction::of(self.predictor, written_in, &self.known, string.input()))
    }

    /// What was odd about the strings, which the warnings cite as `name`.
    pub fn warnings(&self, name: &str) -> Vec<Warning> {
        let is_unknown = |symbol: &Symbol| self.known[symbol.index()].is_none();
        let count = self.strings.examples().filter(|string| string.input().iter().any(is_unknown)).count();
        let message = unknown_symbols(self.strings.signature(), self.predictor.signature(), count);
        message.into_iter().map(|message| Warning::new(name, None, message)).collect()
    }
}

impl Serialize for Predictions<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_map([("predictions", super::listing::Listing(|| self.iter()))])
    }
}

impl Display for Predictions<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.iter().try_for_each(|Prediction { string, answer }| writeln!(f, "{string}\t{answer}"))
    }
}

/// What a predictor says of one string.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Prediction<'a> {
    /// The string, as a user would type it.
    pub string: String,
    /// Its label or outputs.
    #[serde(flatten)]
    pub answer: Answer<'a>,
}

/// A label or outputs. Each is None past a missing arc or an unknown symbol, except that a DFA then rejects.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum Answer<'a> {
    /// `1` or `0` from a DFA, or a Moore machine's class.
    Label(Option<&'a str>),
    /// A Mealy machine's output at each step.
    Outputs(Vec<Option<&'a str>>),
}

impl<'a> Prediction<'a> {
    /// `word` is in the symbols of `written_in`, and `known` translates those to the predictor's.
    pub(super) fn of(
        predictor: &'a dyn Predictor,
        written_in: &Signature,
        known: &[Option<Symbol>],
        word: &[Symbol],
    ) -> Self {
        let outputs = run_with_unknowns(predictor, word.iter().map(|symbol| known[symbol.index()]));
        let name = |output: &Option<Symbol>| output.map(|output| predictor.signature().outputs().name(output));
        let answer = match predictor.signature().kind() {
            Kind::Mealy => Answer::Outputs(outputs[1..].iter().map(name).collect()),
            _ => Answer::Label(name(&outputs[word.len()])),
        };
        Self { string: written_in.spell(word), answer }
    }
}

impl Display for Answer<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Label(Some(label)) if !label.contains(char::is_control) => f.write_str(label),
            Self::Label(label) => f.write_str(&shown(*label)),
            Self::Outputs(outputs) => {
                f.write_str(&outputs.iter().map(|&output| shown(output)).collect::<Vec<_>>().join(" "))
            }
        }
    }
}

/// An output as one word. `?` is none.
pub(super) fn shown(output: Option<&str>) -> String {
    output.map_or_else(|| "?".to_owned(), |name| automata::as_word(name).into_owned())
}

/// The one warning about the symbols of a file that a predictor lacks, which `strings` of its strings hold.
pub(super) fn unknown_symbols(written_in: &Signature, predictor: &Signature, strings: usize) -> Option<String> {
    let names = written_in.inputs().names().iter().map(String::as_str);
    let unknown: Vec<&str> = names.filter(|name| predictor.inputs().get(name).is_none()).collect();
    let effect =
        if predictor.kind() == Kind::Dfa { "such a string is rejected" } else { "there is no output from there on" };
    let mut message = format!("unknown symbols in {}: {}; {effect}", counted(strings, "string"), first_few(&unknown));
    if predictor.split() == Split::Words && predictor.inputs().names().iter().any(|name| name.contains(' ')) {
        message += " (a symbol that holds a space goes in double quotes)";
    }
    (strings > 0).then_some(message)
}
