//! What a user may say about a sample file, where its first rows do not tell.

use std::path::Path;
use std::str::FromStr;

use base::{SettingError, Split};

use crate::{Kind, Signature};

/// The forms that a sample file takes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum SampleFormat {
    /// A header of two counts, then rows of label, length and symbols.
    Abbadingo,
    /// Rows of `+`, `-` or `?`, then symbols.
    Stamina,
    /// A table with commas. It holds strings and labels, or traces.
    Csv,
    /// A table with tabs. It holds strings and labels, or traces.
    Tsv,
    /// FlexFringe's table `id,symb,type`, with a row for each symbol.
    Events,
    /// The table `id,input,output`, with a row for each step.
    Traces,
    /// One string a line, with no labels.
    Lines,
}

impl SampleFormat {
    /// The form that the extension of `path` stands for, if any.
    pub fn from_path(path: &Path) -> Option<Self> {
        match path.extension()?.to_str()?.to_lowercase().as_str() {
            "dat" => Some(Self::Abbadingo),
            extension => extension.parse().ok(),
        }
    }
}

impl FromStr for SampleFormat {
    type Err = SettingError;

    fn from_str(name: &str) -> Result<Self, SettingError> {
        let choices = [
            ("abbadingo", Self::Abbadingo),
            ("stamina", Self::Stamina),
            ("csv", Self::Csv),
            ("tsv", Self::Tsv),
            ("flexfringe", Self::Events),
            ("events", Self::Events),
            ("traces", Self::Traces),
            ("lines", Self::Lines),
        ];
        choose("format", name, &choices)
    }
}

impl FromStr for Kind {
    type Err = SettingError;

    fn from_str(name: &str) -> Result<Self, SettingError> {
        choose("kind", name, &[("dfa", Self::Dfa), ("moore", Self::Moore), ("mealy", Self::Mealy)])
    }
}

fn choose<T: Copy>(key: &str, name: &str, choices: &[(&str, T)]) -> Result<T, SettingError> {
    let position = choices.iter().position(|(known, _)| known.eq_ignore_ascii_case(name));
    let names: Vec<_> = choices.iter().map(|(known, _)| *known).collect();
    SettingError::require(position.is_some(), key, name, format!("one of {}", names.join(", ")))?;
    Ok(choices[position.unwrap_or_default()].1)
}

/// How to read a sample. Whatever is None is told from the file.
///
/// A column is given by its name in the header, or by its position, counted from 1.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct SampleOptions {
    /// The file's form.
    pub format: Option<SampleFormat>,
    /// How strings are split.
    pub symbols: Option<Split>,
    /// The kind of machine that the sample is for.
    pub kind: Option<Kind>,
    /// The column that says which trace or string a row belongs to.
    pub id_column: Option<String>,
    /// The column with the input of each step.
    pub input_column: Option<String>,
    /// The column with the output of each step.
    pub output_column: Option<String>,
    /// The column with whole strings.
    pub string_column: Option<String>,
    /// The column with the label of each string.
    pub label_column: Option<String>,
    /// Whether the strings are for a machine whose symbols are all single characters.
    pub(super) expects_characters: bool,
    /// Whether they are for a machine with a symbol such as `a/b`, which FlexFringe would take for one with data.
    pub(super) expects_marks: Option<bool>,
}

impl SampleOptions {
    /// These options, with what they leave open settled as a machine of this `signature` needs.
    pub fn suiting(mut self, signature: &Signature) -> Self {
        let names = signature.inputs().names();
        let needed = match Split::suiting(names) {
            Split::Words => Some(Split::Words),
            Split::Chars => names.iter().any(|name| name.trim().is_empty()).then_some(Split::Chars),
        };
        self.symbols = self.symbols.or(needed);
        self.expects_characters = needed != Some(Split::Words);
        self.expects_marks = Some(names.iter().any(|name| super::abbadingo::without_extras(name) != name));
        self.kind = self.kind.or(Some(signature.kind()));
        self
    }

    pub(super) fn names_columns(&self) -> bool {
        [&self.id_column, &self.input_column, &self.output_column, &self.string_column, &self.label_column]
            .iter()
            .any(|column| column.is_some())
    }
}
