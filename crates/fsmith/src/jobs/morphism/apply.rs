//! Giving strings their outputs under a morphism.

use std::fmt::{self, Display};

use base::{Fault, FileError, Split, Text, Warning};
use morphism::Morphism;
use serde::Serialize;

use crate::words::counted;

/// What [`apply`] gives. It displays as a line for each string: the string, a tab, and its output.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Applied<'a> {
    /// The strings that the rules cover, in order.
    pub outputs: Vec<Output<'a>>,
    /// The line of each other string, with the rule that is missing.
    #[serde(skip)]
    pub uncovered: Vec<Warning>,
}

/// One string, and what a morphism makes of it.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Output<'a> {
    /// The string.
    pub input: &'a str,
    /// The symbols of its output.
    pub output: Vec<&'a str>,
}

/// The output for each line of `strings`, up to its first tab.
///
/// ```
/// use fsmith::{base::{Budget, Split, Text}, jobs::morphism::{apply, check}, morphism::Pairs};
///
/// let found = check(&Pairs::new(Split::Chars, [("a", "x")])?, &Default::default(), &Budget::unlimited())?;
/// assert_eq!(apply(&found.morphism.unwrap().0, &Text::new("words", "aa\n")).to_string(), "aa\tx x\n");
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub fn apply<'a>(morphism: &'a Morphism, strings: &'a Text) -> Applied<'a> {
    let is_space_a_symbol = morphism.inputs().get(" ").is_some();
    let mut applied = Applied { outputs: Vec::new(), uncovered: Vec::new() };
    for (number, line) in strings.lines() {
        let input = line.split('\t').next().unwrap_or(line);
        let split = super::known_split(morphism).unwrap_or_else(|| Split::detect([input]));
        match morphism.translate_names(split.tokens(if is_space_a_symbol { input } else { input.trim() })) {
            Ok(output) => applied.outputs.push(Output { input, output }),
            Err(no_rule) => applied.uncovered.push(strings.warning(number, no_rule)),
        }
    }
    applied
}

impl Applied<'_> {
    /// Fails, at the first of them, if some strings were left out.
    pub fn check(&self) -> Result<(), FileError> {
        let Some(Warning { file, line, message, .. }) = self.uncovered.first() else { return Ok(()) };
        let remedy =
            format!("add a pair that has it, and learn again ({} left out)", counted(self.uncovered.len(), "line"));
        Err(line.iter().copied().fold(FileError::new(Fault::Mismatch, file, message, remedy), FileError::at_line))
    }
}

impl Display for Applied<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.outputs.iter().try_for_each(|Output { input, output }| writeln!(f, "{input}\t{}", output.join(" ")))
    }
}
