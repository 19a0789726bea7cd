//! The training data: a multiset of pairs of strings with no alignment (Jansche's dictionary).

mod layout;
mod read;
#[cfg(test)]
mod tests;

use base::{Alphabet, LimitError, Split, Symbol, Warning};

pub use self::read::PairsFormat;
use crate::limits;
use crate::rows::Rows;

/// An input and the output that it should give.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Pair<'a> {
    /// Its line in the file, or its position in the list, counted from 1.
    pub line: usize,
    /// Symbols of [`Pairs::inputs`].
    pub input: &'a [Symbol],
    /// Symbols of [`Pairs::outputs`].
    pub output: &'a [Symbol],
}

/// Pairs of strings. A pair that is listed twice counts twice.
#[derive(Clone, Debug)]
pub struct Pairs {
    inputs: Side,
    outputs: Side,
    lines: Vec<u32>,
    split: Split,
    output_split: Split,
    warnings: Vec<Warning>,
}

/// All the inputs, or all the outputs.
#[derive(Clone, Debug, Default)]
struct Side {
    alphabet: Alphabet,
    strings: Rows<Symbol>,
}

impl Side {
    fn push<'a>(&mut self, names: impl Iterator<Item = &'a str>) -> Result<(), LimitError> {
        let mut outcome = Ok(());
        self.strings.push((1..).zip(names).map_while(|(count, name)| {
            let symbol = base::limits::STRING_SYMBOLS.check(count).and_then(|()| self.alphabet.intern(name));
            symbol.map_err(|error| outcome = Err(error)).ok()
        }));
        outcome
    }

    /// Renumbers the symbols so that the order of the rows does not show in them.
    fn sort_alphabet(&mut self) {
        let sorted = self.alphabet.sorted();
        let renumbered: Vec<Symbol> = self.alphabet.translation_to(&sorted).into_iter().flatten().collect();
        self.strings.items_mut().iter_mut().for_each(|symbol| *symbol = renumbered[symbol.index()]);
        self.alphabet = sorted;
    }

    fn text(&self, string: &[Symbol], split: Split) -> String {
        split.join(string.iter().map(|&symbol| self.alphabet.name(symbol)))
    }
}

impl Pairs {
    /// Pairs of written strings. `split` divides the inputs, and white space divides the outputs.
    pub fn new<I: AsRef<str>, O: AsRef<str>>(
        split: Split,
        pairs: impl IntoIterator<Item = (I, O)>,
    ) -> Result<Self, LimitError> {
        let mut all = Self::empty(split);
        for (line, (input, output)) in (1..).zip(pairs) {
            all.push(line, input.as_ref(), output.as_ref().split_whitespace())?;
        }
        Ok(all.finished())
    }

    fn empty(split: Split) -> Self {
        Self {
            inputs: Side::default(),
            outputs: Side::default(),
            lines: Vec::new(),
            split,
            output_split: Split::Words,
            warnings: Vec::new(),
        }
    }

    fn push<'a>(&mut self, line: usize, input: &str, output: impl Iterator<Item = &'a str>) -> Result<(), LimitError> {
        limits::PAIRS.check(self.len() + 1)?;
        self.inputs.push(self.split.tokens(input))?;
        self.outputs.push(output)?;
        self.lines.push(line as u32);
        limits::PAIR_SYMBOLS.check(self.size())
    }

    fn finished(mut self) -> Self {
        self.inputs.sort_alphabet();
        self.outputs.sort_alphabet();
        self
    }

    /// The number of pairs.
    pub fn len(&self) -> usize {
        self.lines.len()
    }

    /// Whether there are no pairs.
    pub fn is_empty(&self) -> bool {
        self.lines.is_empty()
    }

    /// The total length of all inputs and outputs (Definition 3).
    pub fn size(&self) -> usize {
        self.inputs.strings.items().len() + self.outputs.strings.items().len()
    }

    /// The symbols that occur in inputs.
    pub fn inputs(&self) -> &Alphabet {
        &self.inputs.alphabet
    }

    /// The symbols that occur in outputs.
    pub fn outputs(&self) -> &Alphabet {
        &self.outputs.alphabet
    }

    /// How the inputs were divided into symbols.
    pub fn split(&self) -> Split {
        self.split
    }

    /// How the outputs were.
    pub fn output_split(&self) -> Split {
        self.output_split
    }

    /// What was odd about the file that these came from.
    pub fn warnings(&self) -> &[Warning] {
        &self.warnings
    }

    /// The pairs, in order.
    pub fn iter(&self) -> impl ExactSizeIterator<Item = Pair<'_>> + Clone {
        (0..self.len()).map(|index| self.pair(index))
    }

    /// The pair on a line, if there is one.
    pub fn on_line(&self, line: usize) -> Option<Pair<'_>> {
        self.lines.binary_search(&u32::try_from(line).ok()?).ok().map(|index| self.pair(index))
    }

    fn pair(&self, index: usize) -> Pair<'_> {
        let line = self.lines[index] as usize;
        Pair { line, input: &self.inputs.strings[index], output: &self.outputs.strings[index] }
    }

    /// The input and the output of one of these pairs, as they are written.
    pub fn written(&self, pair: Pair) -> (String, String) {
        (self.inputs.text(pair.input, self.split), self.outputs.text(pair.output, Split::Words))
    }

    /// A line of `input TAB output` for each pair.
    pub fn to_tsv(&self) -> String {
        self.iter().map(|pair| self.written(pair)).map(|(input, output)| format!("{input}\t{output}\n")).collect()
    }
}
