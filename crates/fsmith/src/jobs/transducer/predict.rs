//! Giving strings their outputs under a transducer.

use std::collections::BTreeSet;
use std::fmt::{self, Display};

use automata::Transducer;
use base::Warning;
use serde::Serialize;

/// What [`predict`] gives. It displays as a line for each string: the string, a tab, and its output or `?`.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Translations<'a> {
    /// The strings, in order.
    pub predictions: Vec<Translation<'a>>,
    #[serde(skip)]
    unknown: BTreeSet<&'a str>,
}

/// One string, and what a transducer makes of it.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Translation<'a> {
    /// The input.
    pub string: &'a str,
    /// The output, written as those of the training pairs were. None if the input has an unknown symbol.
    pub output: Option<String>,
}

/// The output for each of `strings`, which are written as the inputs of the training pairs were.
pub fn predict<'a>(transducer: &Transducer, strings: &'a [impl AsRef<str>]) -> Translations<'a> {
    let mut unknown = BTreeSet::new();
    let translation = |string: &'a str| {
        let output = transducer.translate(transducer.input_split().tokens(string)).map_err(|name| unknown.insert(name));
        Translation { string, output: output.ok().map(|names| transducer.output_split().join(names)) }
    };
    Translations { predictions: strings.iter().map(AsRef::as_ref).map(translation).collect(), unknown }
}

impl Translations<'_> {
    /// What was odd about the strings, which the warnings cite as `name`.
    pub fn warnings(&self, name: &str) -> Vec<Warning> {
        let strings = self.predictions.iter().filter(|it| it.output.is_none()).count();
        let message = super::unknown_symbols(&Vec::from_iter(self.unknown.iter().copied()), strings);
        message.into_iter().map(|message| Warning::new(name, None, message)).collect()
    }
}

impl Display for Translations<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.predictions.iter().try_for_each(|it| writeln!(f, "{}\t{}", it.string, it.output.as_deref().unwrap_or("?")))
    }
}
