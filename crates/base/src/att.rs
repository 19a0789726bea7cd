//! AT&T text, as OpenFst's `fstcompile` reads it: the rows, the spelling of symbols, and the three files.

use std::borrow::Cow;
use std::fmt::{self, Display};
use std::path::{Path, PathBuf};

use crate::{Alphabet, FileError};

const EPSILON: &str = "<eps>";
const EMPTY_NAME: &str = "<empty>";
/// How HFST spells characters that would end a field.
const HFST_SPELLINGS: [(&str, &str); 3] = [("@_SPACE_@", " "), ("@_TAB_@", "\t"), ("@_COLON_@", ":")];

/// A line of a transducer, with its line end. The state of the first line is the start.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Row<'a> {
    /// An arc.
    Arc {
        /// Its source.
        from: usize,
        /// Its target.
        to: usize,
        /// The symbol that it reads, if any.
        input: Option<&'a str>,
        /// The symbol that it writes, if any.
        output: Option<&'a str>,
    },
    /// A final state.
    Final(usize),
    /// A state with its final weight. It is not final if that is infinite.
    Weighted(usize, f64),
}

impl Row<'_> {
    /// The row of an arc with a weight, which OpenFst takes for a cost.
    pub fn costing(self, weight: f64) -> String {
        format!("{}\t{weight}\n", self.to_string().trim_end_matches('\n'))
    }

    /// The state that the row starts with.
    pub fn state(&self) -> usize {
        let (Self::Arc { from: state, .. } | Self::Final(state) | Self::Weighted(state, _)) = *self;
        state
    }
}

impl Display for Row<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match *self {
            Self::Arc { from, to, input, output } => writeln!(f, "{from}\t{to}\t{}\t{}", field(input), field(output)),
            Self::Final(state) => writeln!(f, "{state}"),
            Self::Weighted(state, f64::INFINITY) => writeln!(f, "{state}\tInfinity"),
            Self::Weighted(state, weight) => writeln!(f, "{state}\t{weight}"),
        }
    }
}

/// The text of a transducer whose arcs read and write strings. Each becomes a chain of arcs through new states.
#[derive(Debug)]
pub struct Chains {
    text: String,
    unused: usize,
}

impl Chains {
    /// The states below `states` are the caller's to number.
    pub fn after(states: usize) -> Self {
        Self { text: String::new(), unused: states }
    }

    /// Adds a row as it is.
    pub fn row(&mut self, row: Row) {
        self.text += &row.to_string();
    }

    /// Adds an arc. Its `cost` goes on the first link.
    pub fn arc(&mut self, mut from: usize, last: usize, input: &[&str], output: &[&str], mut cost: Option<f64>) {
        let links = input.len().max(output.len()).max(1);
        for link in 0..links {
            let to = if link + 1 == links { last } else { self.unused };
            self.unused += usize::from(link + 1 < links);
            let row = Row::Arc { from, to, input: input.get(link).copied(), output: output.get(link).copied() };
            self.text += &cost.take().map_or_else(|| row.to_string(), |cost| row.costing(cost));
            from = to;
        }
    }

    /// All the rows.
    pub fn into_text(self) -> String {
        self.text
    }
}

/// The table that numbers the symbols of `alphabet` from 1, after epsilon.
pub fn symbol_table(alphabet: &Alphabet) -> String {
    table_of(alphabet.names().iter().map(String::as_str))
}

/// The same for any distinct names.
pub fn table_of<'a>(names: impl Iterator<Item = &'a str>) -> String {
    let names = std::iter::once(None).chain(names.map(Some));
    names.enumerate().map(|(number, name)| format!("{}\t{number}\n", field(name))).collect()
}

/// The files of the transducer `path`: itself, then its tables of input and of output symbols.
pub fn files(path: &Path) -> [PathBuf; 3] {
    [path.to_owned(), path.with_extension("isyms"), path.with_extension("osyms")]
}

/// Writes the three [`files`], or none if one of them cannot be written.
pub fn save(path: &Path, contents: [String; 3]) -> Result<(), FileError> {
    let paths = files(path);
    paths.iter().try_for_each(|path| crate::files::check_writable(path))?;
    paths.iter().zip(contents).try_for_each(|(path, content)| crate::files::write(path, content))
}

/// Whether `field` stands for no symbol, to OpenFst, foma or HFST.
pub fn is_epsilon(field: &str) -> bool {
    matches!(field, EPSILON | "<epsilon>" | "@0@" | "@_EPSILON_SYMBOL_@")
}

/// Whether `field` stands, to foma and HFST, for any symbol outside the alphabet.
pub fn is_wildcard(field: &str) -> bool {
    matches!(field, "@_IDENTITY_SYMBOL_@" | "@_UNKNOWN_SYMBOL_@")
}

/// Whether only foma or HFST would have written `field`.
pub fn is_foma_spelling(field: &str) -> bool {
    (field.starts_with('@') && is_epsilon(field))
        || is_wildcard(field)
        || HFST_SPELLINGS.iter().any(|(spelling, _)| field.contains(spelling))
}

/// Whether `field` is a flag diacritic of foma and HFST, as in `@P.case.upper@`, which reads no input.
pub fn is_flag(field: &str) -> bool {
    matches!(field.as_bytes(), [b'@', b'P' | b'N' | b'R' | b'D' | b'C' | b'U' | b'E', b'.', _, .., b'@'])
}

/// Fields end at white space, so that is written as in `<U+0020>`, and so is whatever would be misread.
fn field(name: Option<&str>) -> Cow<'_, str> {
    let name = match name {
        None => return EPSILON.into(),
        Some("") => return EMPTY_NAME.into(),
        Some(name) => name,
    };
    let is_reserved = is_epsilon(name) || is_wildcard(name) || is_flag(name) || name == EMPTY_NAME;
    let needs_escape = |&(at, character): &(usize, char)| {
        character.is_whitespace()
            || character.is_control()
            || (at == 0 && is_reserved)
            || name[at..].starts_with("<U+")
            || HFST_SPELLINGS.iter().any(|(spelling, _)| name[at..].starts_with(spelling))
    };
    if !name.char_indices().any(|place| needs_escape(&place)) {
        return name.into();
    }
    let piece = |place: (usize, char)| {
        if needs_escape(&place) { format!("<U+{:04X}>", place.1 as u32) } else { place.1.to_string() }
    };
    name.char_indices().map(piece).collect::<String>().into()
}

/// The name of the symbol that `field` spells. It is empty for epsilon.
pub fn name(field: &str) -> Cow<'_, str> {
    if field == EMPTY_NAME || is_epsilon(field) {
        return "".into();
    }
    if !field.contains(['<', '@']) {
        return field.into();
    }
    let spelled = HFST_SPELLINGS.iter().fold(field.to_owned(), |text, (spelling, plain)| text.replace(spelling, plain));
    let mut pieces = spelled.split("<U+");
    let head = pieces.next().unwrap_or_default().to_owned();
    let tail = pieces.map(|piece| {
        let decoded = piece
            .split_once('>')
            .and_then(|(digits, rest)| Some((char::from_u32(u32::from_str_radix(digits, 16).ok()?)?, rest)));
        decoded.map_or_else(|| format!("<U+{piece}"), |(character, rest)| format!("{character}{rest}"))
    });
    std::iter::once(head).chain(tail).collect::<String>().into()
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    proptest! {
        #[test]
        fn any_name_is_one_field_that_reads_back(
            original in r"(a|%20| |\t|\u{1b}|<eps>|<empty>|<U\+41>|@|_SPACE_@|@0@|@P\.a@|@_UNKNOWN_SYMBOL_@){0,4}",
        ) {
            let written = field(Some(&original));
            prop_assert!(!written.is_empty() && !written.contains(char::is_whitespace));
            prop_assert!(!is_epsilon(&written) && !is_foma_spelling(&written) && !is_flag(&written));
            prop_assert_eq!(name(&written), original.as_str());
        }
    }

    #[test]
    fn nothing_is_written_if_a_table_cannot_be() {
        let folder = tempfile::tempdir().unwrap();
        let [transducer, _, outputs] = files(&folder.path().join("m.att"));
        std::fs::create_dir(outputs).unwrap();
        assert!(save(&transducer, Default::default()).is_err());
        assert_eq!(folder.path().read_dir().unwrap().count(), 1);
    }
}
