//! What a sample, a machine and a network must share to be compared: a kind and two alphabets.

use std::fmt::{self, Display};

use base::{Alphabet, Split, Symbol};
use serde::{Deserialize, Serialize};

/// A DFA's output for a rejected string, named `0`.
pub const REJECT: Symbol = Symbol::new(0);
/// A DFA's output for an accepted string, named `1`.
pub const ACCEPT: Symbol = Symbol::new(1);

/// Where a machine's outputs sit.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Kind {
    /// Each state accepts or rejects.
    Dfa,
    /// Each state has a class.
    Moore,
    /// Each arc has an output.
    Mealy,
}

impl Display for Kind {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Dfa => "DFA",
            Self::Moore => "Moore machine",
            Self::Mealy => "Mealy machine",
        })
    }
}

/// A kind of machine with its inputs and outputs, and how its strings are written.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(from = "Stored")]
pub struct Signature {
    kind: Kind,
    #[serde(rename = "symbols")]
    split: Split,
    inputs: Alphabet,
    outputs: Alphabet,
}

#[derive(Deserialize)]
struct Stored {
    kind: Kind,
    symbols: Split,
    inputs: Alphabet,
    outputs: Alphabet,
}

impl From<Stored> for Signature {
    fn from(stored: Stored) -> Self {
        Self::new(stored.kind, stored.inputs, stored.outputs).written_as(stored.symbols)
    }
}

impl Signature {
    /// A signature of any kind. A DFA's outputs are always `0` and `1`, whatever `outputs` holds.
    pub fn new(kind: Kind, inputs: Alphabet, outputs: Alphabet) -> Self {
        let outputs = if kind == Kind::Dfa { Alphabet::binary() } else { outputs };
        Self { kind, split: Split::suiting(inputs.names()), inputs, outputs }
    }

    /// The signature of a DFA over `inputs`.
    pub fn dfa(inputs: Alphabet) -> Self {
        Self::new(Kind::Dfa, inputs, Alphabet::default())
    }

    /// The same signature, with strings written as `split` says. Names of several characters always need words.
    pub fn written_as(self, split: Split) -> Self {
        let split = if split == Split::Chars { Split::suiting(self.inputs.names()) } else { split };
        Self { split, ..self }
    }

    /// Where the outputs sit.
    #[inline]
    pub fn kind(&self) -> Kind {
        self.kind
    }

    /// The input symbols.
    #[inline]
    pub fn inputs(&self) -> &Alphabet {
        &self.inputs
    }

    /// The labels, classes or outputs.
    #[inline]
    pub fn outputs(&self) -> &Alphabet {
        &self.outputs
    }

    /// How strings are written.
    pub fn split(&self) -> Split {
        self.split
    }

    /// `word` as a user would type it.
    pub fn spell(&self, word: &[Symbol]) -> String {
        crate::spelling::join(self.split, word.iter().map(|&symbol| self.inputs.name(symbol)))
    }

    /// This signature, widened to hold the symbols of `other` too.
    pub fn union(&self, other: &Self) -> Result<Self, base::LimitError> {
        let (inputs, outputs) = (self.inputs.union(&other.inputs)?, self.outputs.union(&other.outputs)?);
        Ok(Self::new(self.kind, inputs, outputs).written_as(self.split))
    }
}
