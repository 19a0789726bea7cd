//! Labelled strings or traces, stored flat, with the line that each label came from.

use base::{Alphabet, Fingerprint, LimitError, Split, Symbol, limits};

use crate::{Kind, Signature};

/// Why an example cannot join a sample.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum SampleError {
    /// A symbol is outside the sample's alphabets.
    #[error("symbol number {0} is not in the sample's alphabet; take symbols from its signature")]
    NoSuchSymbol(usize),
    /// The number of outputs does not suit the kind.
    #[error("the example has {found} outputs; give it {expected}, or none")]
    OutputCount {
        /// How many it has.
        found: usize,
        /// One for a string, or one for each step of a trace.
        expected: usize,
    },
    /// The sample would be too large.
    #[error(transparent)]
    Limit(#[from] LimitError),
}

/// One string with its label, or one trace with its outputs.
#[derive(Clone, Copy, Debug)]
pub struct Example<'a> {
    input: &'a [Symbol],
    outputs: &'a [Symbol],
    lines: &'a [u32],
}

impl<'a> Example<'a> {
    /// The input symbols.
    #[inline]
    pub fn input(self) -> &'a [Symbol] {
        self.input
    }

    /// The one label of a string, the outputs of a trace, or nothing if the example is unlabelled.
    #[inline]
    pub fn outputs(self) -> &'a [Symbol] {
        self.outputs
    }

    /// Whether it has a label or outputs.
    #[inline]
    pub fn is_labelled(self) -> bool {
        !self.outputs.is_empty()
    }

    /// For each output: the length of the prefix that it follows, the output, and its line.
    pub fn observations(self) -> impl Iterator<Item = (usize, Symbol, usize)> + 'a {
        let lengths = self.input.len() + 1 - self.outputs.len()..;
        lengths.zip(self.outputs).zip(self.lines).map(|((length, &output), &line)| (length, output, line as usize))
    }
}

/// Examples of one [`Signature`]. They may repeat, conflict, or lack labels.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Sample {
    signature: Signature,
    inputs: Vec<Symbol>,
    outputs: Vec<Symbol>,
    lines: Vec<u32>,
    /// Where each example starts in `inputs` and in `outputs`, and where the last one ends.
    bounds: Vec<[u32; 2]>,
    label_words: LabelWords,
}

/// A file's own words for no and for yes. Samples that differ only in these are equal.
#[derive(Clone, Debug, Default, Eq)]
struct LabelWords([Option<String>; 2]);

impl PartialEq for LabelWords {
    fn eq(&self, _: &Self) -> bool {
        true
    }
}

impl Sample {
    /// A sample with no examples yet.
    pub fn new(signature: Signature) -> Self {
        let (inputs, outputs, lines, label_words) = Default::default();
        Self { signature, inputs, outputs, lines, bounds: vec![[0, 0]], label_words }
    }

    /// A sample for a DFA, from strings and whether each is accepted. Strings are split as in a file.
    pub fn from_labelled<S: AsRef<str>>(rows: impl IntoIterator<Item = (S, bool)>) -> Result<Self, LimitError> {
        let rows: Vec<_> = rows.into_iter().collect();
        let split = Split::detect(rows.iter().map(|(string, _)| string.as_ref()));
        let mut builder = SampleBuilder::default();
        for (line, (string, accepted)) in (1..).zip(&rows) {
            crate::spelling::names(split, string.as_ref().trim()).try_for_each(|name| builder.input(&name))?;
            builder.output(if *accepted { "1" } else { "0" }, line)?;
            builder.end_example()?;
        }
        Ok(builder.finish(Kind::Dfa, split))
    }

    /// Adds an example. Its outputs are numbered as the next lines.
    pub fn push(&mut self, input: &[Symbol], outputs: &[Symbol]) -> Result<(), SampleError> {
        let expected = if self.signature.kind() == Kind::Mealy { input.len() } else { 1 };
        if !outputs.is_empty() && outputs.len() != expected {
            return Err(SampleError::OutputCount { found: outputs.len(), expected });
        }
        for (symbols, alphabet) in [(input, self.signature.inputs()), (outputs, self.signature.outputs())] {
            if let Some(stray) = symbols.iter().find(|symbol| symbol.index() >= alphabet.len()) {
                return Err(SampleError::NoSuchSymbol(stray.index()));
            }
        }
        limits::STRING_SYMBOLS.check(input.len())?;
        limits::SAMPLE_SYMBOLS.check(self.inputs.len() + input.len())?;
        limits::SAMPLE_STRINGS.check(self.len() + 1)?;
        let next_line = self.lines.last().map_or(1, |line| line + 1);
        self.append(Example { input, outputs, lines: &[] });
        self.lines.extend((next_line..).take(outputs.len()));
        Ok(())
    }

    fn append(&mut self, example: Example) {
        self.inputs.extend(example.input);
        self.outputs.extend(example.outputs);
        self.lines.extend(example.lines);
        self.bounds.push([self.inputs.len() as u32, self.outputs.len() as u32]);
    }

    /// The kind and the alphabets.
    pub fn signature(&self) -> &Signature {
        &self.signature
    }

    /// An output as the sample's file writes it, such as `yes` where the signature has `1`.
    pub fn output_word(&self, output: Symbol) -> &str {
        let own = self.label_words.0.get(output.index()).and_then(Option::as_deref);
        own.unwrap_or_else(|| self.signature.outputs().name(output))
    }

    /// The number of examples, labelled or not.
    pub fn len(&self) -> usize {
        self.bounds.len() - 1
    }

    /// Whether there are no examples.
    pub fn is_empty(&self) -> bool {
        self.len() == 0
    }

    /// The example at `number`, which must be below [`len`](Self::len).
    #[inline]
    pub fn example(&self, number: usize) -> Example<'_> {
        let [input, outputs] =
            [0, 1].map(|part| self.bounds[number][part] as usize..self.bounds[number + 1][part] as usize);
        Example { input: &self.inputs[input], outputs: &self.outputs[outputs.clone()], lines: &self.lines[outputs] }
    }

    /// All examples, in order.
    pub fn examples(&self) -> impl ExactSizeIterator<Item = Example<'_>> + Clone {
        (0..self.len()).map(|number| self.example(number))
    }

    /// The examples that `keep` picks, with their lines.
    pub fn filtered(&self, mut keep: impl FnMut(Example) -> bool) -> Self {
        let mut part = Self { label_words: self.label_words.clone(), ..Self::new(self.signature.clone()) };
        self.examples().filter(|&example| keep(example)).for_each(|example| part.append(example));
        part
    }

    /// The same examples, with alphabets that also hold the symbols of `other`.
    pub fn widened(mut self, other: &Signature) -> Result<Self, LimitError> {
        let signature = self.signature.union(other)?;
        renumber(&mut self.inputs, self.signature.inputs(), signature.inputs());
        renumber(&mut self.outputs, self.signature.outputs(), signature.outputs());
        Ok(Self { signature, ..self })
    }

    /// Adds the examples to `fingerprint`. Line numbers do not count.
    pub fn add_to(&self, fingerprint: &mut Fingerprint) {
        fingerprint.add(serde_json::json!(self.signature).to_string());
        for symbols in [&self.inputs, &self.outputs] {
            fingerprint
                .add(symbols.iter().flat_map(|symbol| (symbol.index() as u16).to_le_bytes()).collect::<Vec<_>>());
        }
        fingerprint.add(self.bounds.iter().flatten().flat_map(|bound| bound.to_le_bytes()).collect::<Vec<_>>());
    }
}

/// `to` must hold every name of `from`.
fn renumber(symbols: &mut [Symbol], from: &Alphabet, to: &Alphabet) {
    let translation = from.translation_to(to);
    for symbol in symbols {
        *symbol = translation[symbol.index()].unwrap_or_default();
    }
}

/// Collects examples whose alphabets are not yet known.
#[derive(Default)]
#[doc(hidden)]
pub struct SampleBuilder {
    input_names: Alphabet,
    /// Spares the hashing of the commonest names, by their byte.
    one_byte_inputs: Vec<Option<Symbol>>,
    output_names: Alphabet,
    inputs: Vec<Symbol>,
    outputs: Vec<Symbol>,
    lines: Vec<u32>,
    ends: Vec<[u32; 2]>,
    label_words: LabelWords,
}

#[doc(hidden)]
impl SampleBuilder {
    #[inline]
    pub fn input(&mut self, name: &str) -> Result<(), LimitError> {
        let symbol = self.input_symbol(name)?;
        self.push_input(symbol)
    }

    #[inline]
    pub fn input_symbol(&mut self, name: &str) -> Result<Symbol, LimitError> {
        let &[byte] = name.as_bytes() else { return self.input_names.intern(name) };
        let slot = usize::from(byte);
        if let Some(&Some(symbol)) = self.one_byte_inputs.get(slot) {
            return Ok(symbol);
        }
        self.one_byte_inputs.resize(128, None);
        Ok(*self.one_byte_inputs[slot].insert(self.input_names.intern(name)?))
    }

    #[inline]
    pub fn push_input(&mut self, symbol: Symbol) -> Result<(), LimitError> {
        limits::STRING_SYMBOLS.check(self.inputs.len() + 1 - self.ends.last().map_or(0, |end| end[0] as usize))?;
        limits::SAMPLE_SYMBOLS.check(self.inputs.len() + 1)?;
        self.inputs.push(symbol);
        Ok(())
    }

    pub fn input_count(&self) -> usize {
        self.input_names.len()
    }

    pub fn output(&mut self, name: &str, line: usize) -> Result<(), LimitError> {
        self.output_symbol(name).map(|symbol| self.push_output(symbol, line))
    }

    pub fn output_symbol(&mut self, name: &str) -> Result<Symbol, LimitError> {
        self.output_names.intern(name)
    }

    pub fn push_output(&mut self, symbol: Symbol, line: usize) {
        self.outputs.push(symbol);
        self.lines.push(line as u32);
    }

    pub fn end_example(&mut self) -> Result<(), LimitError> {
        limits::SAMPLE_STRINGS.check(self.ends.len() + 1)?;
        self.ends.push([self.inputs.len() as u32, self.outputs.len() as u32]);
        Ok(())
    }

    /// Each output name with how often it occurs and its first line.
    pub fn output_census(&self) -> Vec<(&str, usize, usize)> {
        let mut census: Vec<_> = self.output_names.names().iter().map(|name| (name.as_str(), 0, usize::MAX)).collect();
        for (output, &line) in self.outputs.iter().zip(&self.lines) {
            let (_, count, first) = &mut census[output.index()];
            *count += 1;
            *first = (*first).min(line as usize);
        }
        census
    }

    /// Renames every output to `1` or `0`, and keeps the first word that was used for each.
    pub fn settle_labels(&mut self, is_yes: impl Fn(&str) -> bool) -> Result<(), LimitError> {
        let old = std::mem::take(&mut self.output_names);
        self.label_words.0 = [false, true].map(|yes| old.names().iter().find(|name| is_yes(name) == yes).cloned());
        let new = old.names().iter().map(|name| self.output_names.intern(if is_yes(name) { "1" } else { "0" }));
        let new = new.collect::<Result<Vec<_>, _>>()?;
        self.outputs.iter_mut().for_each(|output| *output = new[output.index()]);
        Ok(())
    }

    /// The sample, with sorted alphabets. For a DFA, the outputs must be named `0` and `1`.
    pub fn finish(mut self, kind: Kind, split: Split) -> Sample {
        let signature = Signature::new(kind, self.input_names.sorted(), self.output_names.sorted()).written_as(split);
        renumber(&mut self.inputs, &self.input_names, signature.inputs());
        renumber(&mut self.outputs, &self.output_names, signature.outputs());
        self.ends.insert(0, [0, 0]);
        let Self { inputs, outputs, lines, ends: bounds, label_words, .. } = self;
        Sample { signature, inputs, outputs, lines, bounds, label_words }
    }
}
