//! Comparing two transducers.

use automata::Transducer;
use serde::Serialize;

/// What [`compare`] gives.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct TransducerComparison {
    /// Whether they give the same output for every string.
    pub equivalent: bool,
    /// Where they differ, if they do.
    #[serde(flatten)]
    pub difference: Option<TransducerDifference>,
}

/// A shortest string that tells two transducers apart.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct TransducerDifference {
    /// The string, as a user would type it.
    pub string: String,
    /// Its symbols.
    pub symbols: Vec<String>,
    /// What the first gives. None if it does not know a symbol.
    pub first: Option<String>,
    /// What the second gives.
    pub second: Option<String>,
}

/// Decides whether the two compute one function, however early or late each writes its output.
pub fn compare(first: &Transducer, second: &Transducer) -> TransducerComparison {
    let difference = first.shortest_difference(second).map(|word| {
        let output = |own: &Transducer| own.translate(&word).ok().map(|names| own.output_split().join(names));
        TransducerDifference {
            string: first.input_split().join(word.iter().copied()),
            symbols: word.iter().map(|&name| name.to_owned()).collect(),
            first: output(first),
            second: output(second),
        }
    });
    TransducerComparison { equivalent: difference.is_none(), difference }
}

impl TransducerComparison {
    /// The result in words, which cite the two by these `names`.
    pub fn describe(&self, names: [&str; 2]) -> String {
        let Some(TransducerDifference { string, first, second, .. }) = &self.difference else {
            return "Equivalent: they agree on every string.".to_owned();
        };
        let line = |name: &str, output: &Option<String>| match output {
            Some(output) => format!("  {name} gives {output:?}"),
            None => format!("  {name} does not know that symbol"),
        };
        let [first, second] = [line(names[0], first), line(names[1], second)];
        format!("They differ. A shortest string that tells them apart is {string:?}:\n{first}\n{second}")
    }
}
