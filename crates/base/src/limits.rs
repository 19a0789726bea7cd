//! The sizes past which input is refused. `docs/limits.md` lists them.

use std::fmt::Display;

use crate::{Fault, FileError};

/// A most-allowed count, with what to try beyond it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Limit {
    most: usize,
    what: &'static str,
    remedy: &'static str,
}

/// Bytes in a file that is read whole.
pub const FILE_BYTES: Limit = Limit::new(512 << 20, "bytes in a file", "use a part of the file");
/// Symbols in all the strings of a sample.
pub const SAMPLE_SYMBOLS: Limit = Limit::new(50_000_000, "symbols in a sample", "learn from a part of the sample");
/// Strings in a sample. Empty ones hold no symbols, but still take room.
pub const SAMPLE_STRINGS: Limit = Limit::new(20_000_000, "strings in a sample", "learn from a part of the sample");
/// Symbols in one string.
pub const STRING_SYMBOLS: Limit = Limit::new(1_000_000, "symbols in a string", "shorten the string, or leave it out");
/// Distinct symbols in an alphabet.
pub const ALPHABET: Limit =
    Limit::new(65_536, "symbols in an alphabet", "group rare symbols, or check that the right column is being read");
/// Entries in a lexicon.
pub const LEXICON_ENTRIES: Limit = Limit::new(2_000_000, "entries in a lexicon", "train on a part of the lexicon");
/// States times input symbols in a machine.
pub const MACHINE_ARCS: Limit =
    Limit::new(100_000_000, "arcs (states times symbols) in a machine", "use fewer states or fewer symbols");

impl Limit {
    /// A limit of `most` of `what`, as in "symbols in a string".
    pub const fn new(most: usize, what: &'static str, remedy: &'static str) -> Self {
        Self { most, what, remedy }
    }

    /// The largest count allowed.
    pub const fn most(self) -> usize {
        self.most
    }

    /// Fails if `count` is past the limit.
    #[inline]
    pub fn check(self, count: usize) -> Result<(), LimitError> {
        if count <= self.most { Ok(()) } else { Err(LimitError(self)) }
    }
}

/// A count past its [`Limit`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{}; {}", self.cause(), self.0.remedy)]
pub struct LimitError(Limit);

impl LimitError {
    /// The limit that was passed.
    pub fn limit(self) -> Limit {
        self.0
    }

    /// The same error, blamed on `file`.
    pub fn in_file(self, file: impl Display) -> FileError {
        FileError::new(Fault::Limit, file, self.cause(), self.0.remedy)
    }

    fn cause(self) -> String {
        format!("past the limit of {} {}", self.0.most, self.0.what)
    }
}
