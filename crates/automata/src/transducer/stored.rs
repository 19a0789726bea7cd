//! A transducer as versioned JSON, with a line for each state.

use base::stored::Format;
use base::{Alphabet, FileError, Split, Symbol, Text};
use serde::{Deserialize, Serialize};

use super::{Transducer, TransducerArc, TransducerState};
use crate::StateId;

const FORMAT: Format = Format::new("fsmith-transducer", 1);

#[derive(Serialize, Deserialize)]
struct Stored {
    symbols: Split,
    output_symbols: Split,
    inputs: Alphabet,
    outputs: Alphabet,
    states: Vec<StoredState>,
}

/// `next` and `writes` have an entry for each input.
#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct StoredState {
    next: Vec<u32>,
    writes: Vec<Vec<String>>,
    ending: Vec<String>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    guessed: Vec<String>,
}

impl Transducer {
    /// Whether `text` claims to hold a transducer.
    #[doc(hidden)]
    pub fn recognises(text: &Text) -> bool {
        FORMAT.is_claimed_by(text)
    }

    /// The text of its file.
    pub fn to_json(&self) -> String {
        let names = |output| self.names(output).map(str::to_owned).collect();
        let states = self.states.iter().map(|state| StoredState {
            next: state.arcs.iter().map(|arc| arc.to.index() as u32).collect(),
            writes: state.arcs.iter().map(|arc| names(&arc.writes)).collect(),
            ending: names(&state.ending),
            guessed: state
                .arcs
                .iter()
                .zip(self.inputs().names())
                .filter(|it| it.0.is_guess)
                .map(|it| it.1.clone())
                .collect(),
        });
        FORMAT.to_json_by_lines(&Stored {
            symbols: self.input_split(),
            output_symbols: self.output_split,
            inputs: self.inputs().clone(),
            outputs: self.outputs.clone(),
            states: states.collect(),
        })
    }

    /// Reads what [`to_json`](Self::to_json) wrote.
    pub fn from_json(text: &Text) -> Result<Self, FileError> {
        let Stored { symbols, output_symbols, inputs, outputs, states } = FORMAT.from_json(text)?;
        let damaged = |cause: String| text.file_error(cause, "mend it, or learn the transducer again");
        let state = |(number, state): (usize, &StoredState)| {
            state.checked(&inputs, &outputs).map_err(|cause| damaged(format!("state {number} {cause}")))
        };
        let states = states.iter().enumerate().map(state).collect::<Result<_, _>>()?;
        Self::new((inputs, symbols), (outputs, output_symbols), states).map_err(|error| damaged(error.to_string()))
    }
}

impl StoredState {
    fn checked(&self, inputs: &Alphabet, outputs: &Alphabet) -> Result<TransducerState, String> {
        if [self.next.len(), self.writes.len()] != [inputs.len(); 2] {
            return Err(format!("needs {} entries in both `next` and `writes`, one for each input", inputs.len()));
        }
        let symbols = |names: &[String], alphabet: &Alphabet, key: &str| -> Result<Vec<Symbol>, String> {
            names
                .iter()
                .map(|name| alphabet.get(name).ok_or_else(|| format!("has {name:?}, which `{key}` lacks")))
                .collect()
        };
        let mut arcs = Vec::new();
        for (&to, writes) in self.next.iter().zip(&self.writes) {
            // The largest number would stand for a missing arc.
            let to = StateId::new(to.min(u32::MAX - 1) as usize);
            arcs.push(TransducerArc { to, writes: symbols(writes, outputs, "outputs")?, is_guess: false });
        }
        symbols(&self.guessed, inputs, "inputs")?.into_iter().for_each(|input| arcs[input.index()].is_guess = true);
        Ok(TransducerState { arcs, ending: symbols(&self.ending, outputs, "outputs")? })
    }
}
