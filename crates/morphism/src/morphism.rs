//! Morphisms of free monoids (Jansche, Definition 1), over symbols or over windows of symbols.
//!
//! Applying one takes a hash lookup for each input symbol.

use base::{Alphabet, Split, Symbol};

use crate::window::WindowTable;
use crate::{Cell, Width};

/// Why a morphism, or one of its rules, cannot be built.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum MorphismError {
    /// A symbol's name would not be read back as one symbol.
    #[error("{0:?} cannot be written as one symbol")]
    Name(String),
    /// No string has this window.
    #[error("a window needs {0} places, a symbol in the middle, and padding only at its ends")]
    Window(Width),
    /// A rule uses a symbol from another alphabet.
    #[error("a rule uses a symbol outside the morphism's alphabets")]
    ForeignSymbol,
    /// A window already has a rule.
    #[error("{0:?} has two rules")]
    Repeated(String),
}

/// An input that a morphism does not cover.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum NoRule {
    /// The morphism has never seen this symbol.
    #[error("there is no rule for the symbol {0:?}")]
    Symbol(String),
    /// The morphism knows these symbols, but not together.
    #[error("there is no rule for the window {0:?}")]
    Window(String),
}

/// Rules that each give a window its image, a string of any length. An input's output is its images in a row.
///
/// At [`Width::ONE`] this is a plain morphism; wider, it is a scanner transducer.
#[derive(Clone, Debug)]
pub struct Morphism {
    inputs: Alphabet,
    outputs: Alphabet,
    split: Split,
    padding: String,
    windows: WindowTable,
    images: Vec<Box<[Symbol]>>,
}

impl Morphism {
    /// A morphism with no rules yet, whose written inputs are divided by `split`.
    ///
    /// Each input name must be one symbol under `split`, and output names cannot hold white space.
    pub fn new(inputs: Alphabet, outputs: Alphabet, split: Split, width: Width) -> Result<Self, MorphismError> {
        for (alphabet, split) in [(&inputs, split), (&outputs, Split::Words)] {
            if let Some(name) = alphabet.names().iter().find(|name| !split.tokens(name).eq([name.as_str()])) {
                return Err(MorphismError::Name(name.clone()));
            }
        }
        // There are more characters than an alphabet has names, so one is free.
        let mut marks = "#_^~".chars().chain('\u{2500}'..=char::MAX).map(String::from);
        let padding = marks.find(|mark| inputs.get(mark).is_none()).unwrap_or_default();
        Ok(Self { inputs, outputs, split, padding, windows: WindowTable::new(width), images: Vec::new() })
    }

    /// Adds the rule that `window` gives `image`.
    pub fn insert(&mut self, window: &[Cell], image: &[Symbol]) -> Result<(), MorphismError> {
        if !self.width().admits(window) {
            return Err(MorphismError::Window(self.width()));
        }
        if window.iter().flatten().any(|symbol| symbol.index() >= self.inputs.len())
            || image.iter().any(|symbol| symbol.index() >= self.outputs.len())
        {
            return Err(MorphismError::ForeignSymbol);
        }
        if self.windows.intern(window) < self.images.len() {
            return Err(MorphismError::Repeated(self.window_name(window)));
        }
        self.images.push(image.into());
        Ok(())
    }

    /// Changes the image of a rule, given its place among the [`rules`](Self::rules).
    pub(crate) fn set_image(&mut self, rule: usize, image: &[Symbol]) {
        self.images[rule] = image.into();
    }

    /// The input symbols.
    pub fn inputs(&self) -> &Alphabet {
        &self.inputs
    }

    /// The output symbols.
    pub fn outputs(&self) -> &Alphabet {
        &self.outputs
    }

    /// How a written input becomes symbols.
    pub fn split(&self) -> Split {
        self.split
    }

    /// How many symbols each rule sees.
    pub fn width(&self) -> Width {
        self.windows.width()
    }

    /// How padding is written: `#`, or another character if that is an input symbol.
    pub fn padding(&self) -> &str {
        &self.padding
    }

    /// The image of one window, if it has a rule.
    pub fn image(&self, window: &[Cell]) -> Option<&[Symbol]> {
        self.rule_number(window).map(|number| &*self.images[number])
    }

    /// Where a window's rule is among the [`rules`](Self::rules).
    pub(crate) fn rule_number(&self, window: &[Cell]) -> Option<usize> {
        self.windows.number(window)
    }

    /// Each window with its image, in the order added.
    pub fn rules(&self) -> impl ExactSizeIterator<Item = (&[Cell], &[Symbol])> {
        self.images.iter().enumerate().map(|(number, image)| (self.windows.window(number), &**image))
    }

    /// [`rules`](Self::rules), written out.
    pub fn named_rules(&self) -> impl ExactSizeIterator<Item = (String, Vec<&str>)> {
        self.rules().map(|(window, image)| (self.window_name(window), self.output_names(image)))
    }

    /// A window of this morphism's symbols as it is written, as in `#sh`.
    pub fn window_name(&self, window: &[Cell]) -> String {
        self.split.join(window.iter().map(|cell| cell.map_or(self.padding(), |symbol| self.inputs.name(symbol))))
    }

    /// The output for a string of this morphism's input symbols.
    pub fn apply(&self, input: &[Symbol]) -> Result<Vec<Symbol>, NoRule> {
        if let Some(foreign) = input.iter().find(|symbol| symbol.index() >= self.inputs.len()) {
            return Err(NoRule::Symbol(format!("number {}", foreign.index())));
        }
        let mut output = Vec::with_capacity(input.len());
        for window in self.width().pad(input).windows(self.width().cells()) {
            output.extend_from_slice(self.image(window).ok_or_else(|| self.no_rule(window))?);
        }
        Ok(output)
    }

    /// The output for a written input, as names.
    pub fn translate(&self, input: &str) -> Result<Vec<&str>, NoRule> {
        self.translate_names(self.split.tokens(input))
    }

    /// The output for an input that is already divided into symbols, as names.
    pub fn translate_names<'a>(&self, input: impl IntoIterator<Item = &'a str>) -> Result<Vec<&str>, NoRule> {
        let known = |name: &str| self.inputs.get(name).ok_or_else(|| NoRule::Symbol(name.to_owned()));
        let input: Vec<Symbol> = input.into_iter().map(known).collect::<Result<_, _>>()?;
        Ok(self.output_names(&self.apply(&input)?))
    }

    pub(crate) fn output_names(&self, output: &[Symbol]) -> Vec<&str> {
        output.iter().map(|&symbol| self.outputs.name(symbol)).collect()
    }

    fn no_rule(&self, window: &[Cell]) -> NoRule {
        let name = self.window_name(window);
        if self.width() == Width::ONE { NoRule::Symbol(name) } else { NoRule::Window(name) }
    }
}
