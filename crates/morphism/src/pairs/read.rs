//! Reading pairs, and warning of what is probably a slip.

use base::table::{Damage, Padding};
use base::{FileError, Split, Text, Warning};
use unicode_normalization::{IsNormalized, UnicodeNormalization, is_nfc_quick};

use super::Pairs;
use super::layout::Layout;

const DECOMPOSED: &str = "a letter here is written in parts (Unicode NFD), and each part is read as a symbol; \
                          to make it one, compose the file, as `uconv -x nfc` does";

/// How the strings of a file of pairs are divided into symbols.
#[derive(Clone, Copy, Debug, Default)]
#[non_exhaustive]
pub struct PairsFormat {
    /// By default, words if any input has a space inside it, and characters otherwise.
    pub inputs: Option<Split>,
    /// By default, words. White space is not an output symbol.
    pub outputs: Option<Split>,
    /// Reads outputs as inputs are read: by default as words only if some output has a space inside it, and with a
    /// space among characters as a symbol.
    pub detects_outputs: bool,
}

impl Pairs {
    /// Reads `input TAB output` lines, the same table as CSV, or a CMUdict, Kaldi or MFA dictionary.
    pub fn parse(text: &Text, format: PairsFormat) -> Result<Self, FileError> {
        let (layout, warnings) = Layout::of(text);
        let mut survey = Survey::default();
        layout.each_pair(|line, input, output| {
            survey.add(line, input, output);
            Ok(())
        })?;
        if survey.pairs == 0 {
            return Err(text.file_error("it holds no pairs", "write one `input TAB output` on each line"));
        }
        let detected = if survey.spaced_inputs > 0 { Split::Words } else { Split::Chars };
        let mut pairs = Self::empty(format.inputs.unwrap_or(detected));
        let is_unspaced = format.detects_outputs && survey.spaced_outputs == 0;
        let outputs = format.outputs.unwrap_or(if is_unspaced { Split::Chars } else { Split::Words });
        pairs.output_split = outputs;
        let (mut padding, mut decomposed) = (Padding::default(), None);
        layout.each_pair(|line, padded, output| {
            let input = if format.inputs == Some(Split::Chars) { padded } else { padded.trim() };
            padding.note(line, input, padded);
            let splits_letter = |split: Split, string: &str| split == Split::Chars && has_letter_in_parts(string);
            if decomposed.is_none() && (splits_letter(pairs.split, input) || splits_letter(outputs, output)) {
                decomposed = Some(line);
            }
            let output =
                outputs.tokens(output).filter(|name| format.detects_outputs || !name.starts_with(char::is_whitespace));
            pairs.push(line, input, output).map_err(|error| text.limit_error(line, error))
        })?;
        let rows = pairs.iter().map(|pair| (pair.line, pair.input, pair.output));
        let conflict = (pairs.split == Split::Chars).then(|| padding.warning(text, "outputs", rows)).flatten();
        pairs.warnings = warnings;
        pairs.warnings.extend(conflict);
        pairs.warnings.extend(
            survey.warnings(text, PairsFormat { outputs: format.outputs.or(is_unspaced.then_some(outputs)), ..format }),
        );
        pairs.warnings.extend(decomposed.map(|line| text.warning(line, DECOMPOSED)));
        Ok(pairs.finished())
    }
}

fn has_letter_in_parts(string: &str) -> bool {
    is_nfc_quick(string.chars()) != IsNormalized::Yes && string.nfc().count() < string.chars().count()
}

/// What the whole file says about how its strings divide.
#[derive(Default)]
struct Survey {
    pairs: usize,
    spaced_inputs: usize,
    first_spaced_input: usize,
    spaced_outputs: usize,
    /// Pairs with several characters on both sides.
    long_pairs: usize,
    first_long_pair: usize,
    /// Of the inputs, and of the outputs.
    damage: [Damage; 2],
}

impl Survey {
    fn add(&mut self, line: usize, input: &str, output: &str) {
        let is_long = |string: &str| string.trim().chars().nth(1).is_some();
        self.pairs += 1;
        self.damage[0].note(line, input);
        self.damage[1].note(line, output);
        self.spaced_outputs += usize::from(Split::detect([output]) == Split::Words);
        if Split::detect([input]) == Split::Words {
            self.first_spaced_input = if self.spaced_inputs == 0 { line } else { self.first_spaced_input };
            self.spaced_inputs += 1;
        }
        if is_long(input) && is_long(output) {
            self.first_long_pair = if self.long_pairs == 0 { line } else { self.first_long_pair };
            self.long_pairs += 1;
        }
    }

    fn warnings(&self, text: &Text, format: PairsFormat) -> Vec<Warning> {
        let mut warnings: Vec<_> = self.damage.iter().filter_map(|damage| damage.warning(text)).collect();
        if format.inputs.is_none() && self.spaced_inputs > 0 && 4 * self.spaced_inputs < self.pairs {
            let message = "this input has a space, so every input was split at spaces, though most have none; \
                           `symbols=chars` makes each character a symbol";
            warnings.push(text.warning(self.first_spaced_input, message));
        }
        let are_characters = [format.inputs, format.outputs] == [Some(Split::Chars); 2];
        if are_characters && !format.detects_outputs && self.spaced_inputs > 0 && self.spaced_outputs > 0 {
            let message = "a morphism writes no spaces, so those of the outputs are dropped; \
                           a transducer, from `kind=transducer`, keeps them";
            warnings.push(text.warning(self.first_spaced_input, message));
        }
        if format.outputs.is_none() && 4 * self.spaced_outputs < self.long_pairs && 2 * self.long_pairs > self.pairs {
            let message = "few outputs have a space, so most were read as one symbol; \
                           `output_symbols=chars` makes each character a symbol";
            warnings.push(text.warning(self.first_long_pair, message));
        }
        warnings
    }
}
