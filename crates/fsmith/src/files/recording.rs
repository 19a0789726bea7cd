//! The hidden states that a network went through on some strings, as NumPy saves them.

use std::fmt::Display;
use std::path::Path;

use automata::{Kind, Signature};
use base::{Alphabet, Fault, FileError, Symbol, Warning, limits};

use super::npz::{self, Array, Element};
use crate::words::first_few;

const KEYS: [&str; 5] = ["inputs", "states", "outputs", "lengths", "alphabet"];
const LAYOUT: &str = "save inputs (strings, steps), states (strings, steps, units) and outputs (strings, steps)";

/// Strings, with a network's state after each symbol, and its labels.
///
/// | Array | Shape | Holds |
/// |---|---|---|
/// | `inputs` | strings, steps | Whole numbers or text. A negative number or empty text ends a string |
/// | `states` | strings, steps, units | The state after each symbol. With one more step, the initial state comes first |
/// | `outputs` | strings, steps; or strings | The label after each symbol, likewise; or after each whole string |
/// | `lengths` | strings | Optional: where each string ends |
/// | `alphabet` | symbols | Optional: the name for each number in `inputs` |
#[derive(Clone, Debug)]
pub struct Recording {
    /// Of a Moore machine.
    pub(crate) signature: Signature,
    pub(crate) words: Vec<Vec<Symbol>>,
    /// For each word, the labels of its longest prefixes.
    pub(crate) labels: Vec<Vec<Symbol>>,
    states: Array,
    /// Whether `states` starts with the initial state.
    has_initial: bool,
}

impl Recording {
    /// Reads a `.npz` file. The warning is about arrays that it has no use for.
    pub fn read(path: &Path) -> Result<(Self, Vec<Warning>), FileError> {
        Self::from_bytes(&path.display().to_string(), &base::files::read(path)?)
    }

    /// The same from the file's contents. Errors cite `name`.
    pub fn from_bytes(name: &str, bytes: &[u8]) -> Result<(Self, Vec<Warning>), FileError> {
        let ([inputs, states, outputs, lengths, alphabet], others) = npz::read(name, bytes, KEYS)?;
        let others = first_few(&Vec::from_iter(others.iter().map(String::as_str)));
        let reading = Reading(name);
        let needed = |array: Option<Array>, key: &str| {
            let only = if others.is_empty() { String::new() } else { format!(", though it has {others}") };
            array.ok_or_else(|| reading.error(format_args!("it has no array `{key}`{only}"), LAYOUT))
        };
        let (inputs, states, outputs) =
            (needed(inputs, "inputs")?, needed(states, "states")?, needed(outputs, "outputs")?);
        let &[strings, steps] = &inputs.shape[..] else { return Err(reading.misshapen("inputs", &inputs, None)) };
        limits::SAMPLE_SYMBOLS.check(strings * steps).map_err(|error| error.in_file(name))?;
        let suits = |shape: &[usize]| shape[0] == strings && (steps..=steps + 1).contains(&shape[1]);
        let wrong = [
            ("states", &states, states.shape.len() == 3 && suits(&states.shape)),
            ("outputs", &outputs, outputs.shape == [strings] || (outputs.shape.len() == 2 && suits(&outputs.shape))),
        ];
        let optional = lengths.iter().map(|it| ("lengths", it, it.shape == [strings]));
        let optional = optional.chain(alphabet.iter().map(|it| ("alphabet", it, it.shape.len() == 1)));
        if let Some((key, array, _)) = wrong.into_iter().chain(optional).find(|&(.., is_right)| !is_right) {
            return Err(reading.misshapen(key, array, Some(&inputs)));
        }

        let (input_names, words) = reading.words(&inputs, lengths.as_ref(), alphabet.as_ref())?;
        let (label_names, labels) = reading.labels(&outputs, &words, steps)?;
        let signature = Signature::new(Kind::Moore, input_names, label_names);
        let recording = Self { signature, words, labels, has_initial: states.shape[1] > steps, states };
        for (row, word) in recording.words.iter().enumerate() {
            if let Some(length) = (1..=word.len()).find(|&it| recording.state(row, it).iter().any(|x| x.is_nan())) {
                let cause = format!("in row {row}, the state after {length} symbols holds what is not a number");
                return Err(reading.error(cause, "if that is padding, add the array `lengths`"));
            }
        }
        let unused = (!others.is_empty()).then(|| Warning::new(name, None, format!("arrays left out: {others}")));
        Ok((recording, unused.into_iter().collect()))
    }

    /// The state after the first `length` symbols of a string, which must be at least one.
    pub(crate) fn state(&self, row: usize, length: usize) -> Vec<f64> {
        let step = length - usize::from(!self.has_initial);
        (0..self.states.shape[2]).map(|unit| self.states.number(&[row, step, unit])).collect()
    }
}

/// The name of the file.
struct Reading<'a>(&'a str);

/// Names, and strings of them.
type Strings = (Alphabet, Vec<Vec<Symbol>>);

impl Reading<'_> {
    fn error(&self, cause: impl Display, remedy: &str) -> FileError {
        FileError::new(Fault::Malformed, self.0, cause, remedy)
    }

    fn misshapen(&self, key: &str, array: &Array, inputs: Option<&Array>) -> FileError {
        let beside = inputs.map(|inputs| format!(", and `inputs` {:?}", inputs.shape)).unwrap_or_default();
        self.error(format_args!("`{key}` has the shape {:?}{beside}", array.shape), LAYOUT)
    }

    fn intern(&self, names: &mut Alphabet, name: &str) -> Result<Symbol, FileError> {
        names.intern(name).map_err(|error| error.in_file(self.0))
    }

    fn words(&self, inputs: &Array, lengths: Option<&Array>, alphabet: Option<&Array>) -> Result<Strings, FileError> {
        let (steps, mut names, mut words) = (inputs.shape[1], Alphabet::default(), Vec::new());
        let is_padding =
            |at: &[usize]| if inputs.is_text() { inputs.text(at).is_empty() } else { inputs.number(at) < 0.0 };
        for row in 0..inputs.shape[0] {
            let filled = (0..steps).take_while(|&step| !is_padding(&[row, step])).count();
            let length = lengths.map_or(filled as f64, |lengths| lengths.number(&[row]));
            if length.fract() != 0.0 || !(0.0..=filled as f64).contains(&length) {
                let cause = format!("row {row} has {filled} symbols, and `lengths` says {length}");
                return Err(self.error(cause, "give each string's number of symbols"));
            }
            if lengths.is_none() && (filled..steps).any(|step| !is_padding(&[row, step])) {
                return Err(self.error(format_args!("in row {row}, symbols follow padding"), "pad at the end"));
            }
            let symbol = |step: usize| {
                let (number, at) = (inputs.number(&[row, step]), [row, step]);
                let name = match alphabet {
                    _ if inputs.is_text() => inputs.text(&at),
                    None if number.fract() == 0.0 => inputs.text(&at),
                    Some(known) if number.fract() == 0.0 && number < known.shape[0] as f64 => {
                        known.text(&[number as usize])
                    }
                    _ => {
                        let cause = format!("in row {row}, the input {number} names no symbol");
                        return Err(self.error(cause, "give whole numbers, each below the size of any `alphabet`"));
                    }
                };
                self.intern(&mut names, &name)
            };
            words.push((0..length as usize).map(symbol).collect::<Result<Vec<_>, _>>()?);
        }
        let sorted = names.sorted();
        let renamed = names.translation_to(&sorted);
        words.iter_mut().flatten().for_each(|symbol| *symbol = renamed[symbol.index()].unwrap_or_default());
        Ok((sorted, words))
    }

    fn labels(&self, outputs: &Array, words: &[Vec<Symbol>], steps: usize) -> Result<Strings, FileError> {
        let (mut names, mut labels) = (Alphabet::default(), Vec::new());
        for (row, word) in words.iter().enumerate() {
            let count = outputs.shape.get(1).map_or(1, |columns| word.len() + columns - steps);
            let label = |step: usize| {
                let at = &[row, step][..outputs.shape.len()];
                if outputs.element == Element::Float && outputs.number(at).fract() != 0.0 {
                    let cause = format!("in row {row}, the output {} is not a label", outputs.number(at));
                    return Err(self.error(cause, "save the network's decisions, as in `logits > 0`, not its scores"));
                }
                self.intern(&mut names, &outputs.text(at))
            };
            labels.push((0..count).map(label).collect::<Result<_, _>>()?);
        }
        if words.iter().all(Vec::is_empty) {
            return Err(self.error("every string is empty", "record longer ones"));
        }
        Ok((names, labels))
    }
}
