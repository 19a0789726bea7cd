//! Anything that gives outputs for strings, and how well it does on a sample.

use base::Symbol;
use serde::Serialize;

use crate::{Kind, Machine, REJECT, Sample, Signature};

/// A machine or a network, as `predict` and `eval` see it.
pub trait Predictor {
    /// The kind and the alphabets.
    fn signature(&self) -> &Signature;

    /// Appends the output after each prefix of `word`, the empty one first: one more than `word` has symbols.
    fn run(&self, word: &[Symbol], outputs: &mut Vec<Option<Symbol>>);

    /// The output after the whole of `word`.
    fn output(&self, word: &[Symbol]) -> Option<Symbol> {
        let mut outputs = Vec::new();
        self.run(word, &mut outputs);
        outputs.pop().flatten()
    }
}

impl Predictor for Machine {
    fn signature(&self) -> &Signature {
        self.signature()
    }

    fn run(&self, word: &[Symbol], outputs: &mut Vec<Option<Symbol>>) {
        outputs.push(self.state_output(self.start()));
        let mut state = Some(self.start());
        for &symbol in word {
            let from = state.filter(|_| symbol.index() < self.transitions().symbol_count());
            outputs.push(from.map_or(self.output_when_lost(), |from| self.arc_output(from, symbol)));
            state = from.and_then(|from| self.next(from, symbol));
        }
    }
}

/// Like [`Predictor::run`], for a word in which None is an unknown symbol. From there on a DFA rejects, and the other
/// kinds give no output.
pub fn run_with_unknowns(
    predictor: &(impl Predictor + ?Sized),
    word: impl ExactSizeIterator<Item = Option<Symbol>>,
) -> Vec<Option<Symbol>> {
    let prefixes = word.len() + 1;
    let known: Vec<Symbol> = word.map_while(|symbol| symbol).collect();
    let mut outputs = Vec::with_capacity(prefixes);
    predictor.run(&known, &mut outputs);
    outputs.resize(prefixes, (predictor.signature().kind() == Kind::Dfa).then_some(REJECT));
    outputs
}

/// A label or an output that a predictor disputes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Mistake {
    /// Its line in the sample's file.
    pub line: usize,
    /// The number of its example.
    pub example: usize,
    /// How many symbols of the example come before it.
    pub length: usize,
    /// What the sample says, in the sample's alphabet.
    pub given: Symbol,
    /// What the predictor says, in its own alphabet.
    pub predicted: Option<Symbol>,
}

/// A predictor's record on the labelled part of a sample.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Evaluation {
    /// Labelled strings, or traces.
    pub examples: usize,
    /// Those that are wholly right.
    pub examples_right: usize,
    /// Labels, or steps of traces.
    pub observations: usize,
    /// Examples that hold a symbol which the predictor does not know.
    pub with_unknown_symbols: usize,
    /// The disputed observations, by line.
    #[serde(skip)]
    pub mistakes: Vec<Mistake>,
}

impl Evaluation {
    /// Runs `predictor` on every labelled example. Symbols are matched by name.
    pub fn of(predictor: &(impl Predictor + ?Sized), sample: &Sample) -> Self {
        Self::until(predictor, sample, || false)
    }

    /// The same, on the examples up to the one after which `stop` says so.
    #[doc(hidden)]
    pub fn until(predictor: &(impl Predictor + ?Sized), sample: &Sample, mut stop: impl FnMut() -> bool) -> Self {
        let inputs = sample.signature().inputs().translation_to(predictor.signature().inputs());
        let outputs = sample.signature().outputs().translation_to(predictor.signature().outputs());
        let mut record = Self::default();
        for (number, example) in sample.examples().enumerate().filter(|(_, example)| example.is_labelled()) {
            let word = example.input().iter().map(|symbol| inputs[symbol.index()]);
            record.with_unknown_symbols += usize::from(word.clone().any(|symbol| symbol.is_none()));
            let answers = run_with_unknowns(predictor, word);
            let earlier = record.mistakes.len();
            for (length, given, line) in example.observations() {
                let predicted = answers[length];
                if predicted.is_none() || predicted != outputs[given.index()] {
                    record.mistakes.push(Mistake { line, example: number, length, given, predicted });
                }
                record.observations += 1;
            }
            record.examples += 1;
            record.examples_right += usize::from(record.mistakes.len() == earlier);
            if stop() {
                break;
            }
        }
        record.mistakes.sort_by_key(|mistake| mistake.line);
        record
    }

    /// The share of strings, or of whole traces, that are right.
    pub fn accuracy(&self) -> f64 {
        self.examples_right as f64 / self.examples.max(1) as f64
    }

    /// The share of labels, or of steps, that are right.
    pub fn step_accuracy(&self) -> f64 {
        (self.observations - self.mistakes.len()) as f64 / self.observations.max(1) as f64
    }
}
