//! Subsequential transducers: each arc writes a string, and so does the last state.

mod difference;
mod stored;
#[cfg(test)]
mod tests;

use std::path::Path;

use base::{Alphabet, FileError, Split, Symbol, Warning, files};

use crate::files::machine::graph_table;
use crate::{
    Evidence, ExportError, Graph, Kind, Machine, MachineError, MachineFormat, Signature, StateId, Transitions, View,
};

/// An arc of a [`Transducer`].
#[doc(hidden)]
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct TransducerArc {
    /// Its target.
    pub to: StateId,
    /// Its output.
    pub writes: Vec<Symbol>,
    /// Whether no example supports it.
    pub is_guess: bool,
}

/// A state of a [`Transducer`].
#[doc(hidden)]
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct TransducerState {
    /// An arc for each input symbol.
    pub arcs: Vec<TransducerArc>,
    /// What it writes if the input ends here.
    pub ending: Vec<Symbol>,
}

/// A deterministic transducer, which gives an output for every string of its input symbols.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Transducer {
    /// The same arcs, each with its whole output as one name. This is what is drawn.
    mealy: Machine,
    outputs: Alphabet,
    output_split: Split,
    states: Vec<TransducerState>,
}

impl Transducer {
    /// The one checked constructor. Each alphabet comes with how its strings are written. The first state is the start.
    #[doc(hidden)]
    pub fn new(
        (inputs, input_split): (Alphabet, Split),
        (outputs, output_split): (Alphabet, Split),
        states: Vec<TransducerState>,
    ) -> Result<Self, MachineError> {
        if let Some(state) = states.iter().find(|state| state.arcs.len() != inputs.len()) {
            return Err(MachineError::Size {
                what: "arcs from a state",
                found: state.arcs.len(),
                expected: inputs.len(),
            });
        }
        let arcs = || states.iter().flat_map(|state| &state.arcs);
        let mut written = arcs().flat_map(|arc| &arc.writes).chain(states.iter().flat_map(|state| &state.ending));
        if let Some(symbol) = written.find(|symbol| symbol.index() >= outputs.len()) {
            return Err(MachineError::NoSuchOutput(symbol.index()));
        }
        let output_split = if output_split == Split::Chars { Split::suiting(outputs.names()) } else { output_split };
        let (mut labels, nothing) = (Alphabet::default(), if outputs.get("ε").is_some() { "" } else { "ε" });
        let label = |arc: &TransducerArc| match &arc.writes[..] {
            [] => labels.intern(nothing),
            writes => labels.intern(&output_split.join(writes.iter().map(|&symbol| outputs.name(symbol)))),
        };
        let arc_labels = arcs().map(label).collect::<Result<_, _>>()?;
        let arc = |from: StateId, input: Symbol| &states[from.index()].arcs[input.index()];
        let transitions = Transitions::from_fn(states.len(), inputs.len(), |from, input| Some(arc(from, input).to));
        let signature = Signature::new(Kind::Mealy, inputs, labels).written_as(input_split);
        let mealy =
            Machine::new(signature, transitions, arc_labels)?.with_guesses(|from, input| arc(from, input).is_guess);
        Ok(Self { mealy, outputs, output_split, states })
    }

    /// The input symbols.
    pub fn inputs(&self) -> &Alphabet {
        self.mealy.signature().inputs()
    }

    /// The output symbols.
    pub fn outputs(&self) -> &Alphabet {
        &self.outputs
    }

    /// How inputs are written.
    pub fn input_split(&self) -> Split {
        self.mealy.signature().split()
    }

    /// How outputs are written.
    pub fn output_split(&self) -> Split {
        self.output_split
    }

    /// The number of states.
    pub fn state_count(&self) -> usize {
        self.states.len()
    }

    /// The number of arcs that no example supports.
    pub fn guessed_arcs(&self) -> usize {
        self.states.iter().flat_map(|state| &state.arcs).filter(|arc| arc.is_guess).count()
    }

    pub(crate) fn state(&self, state: StateId) -> &TransducerState {
        &self.states[state.index()]
    }

    /// The names of the output's symbols, given those of the input's. Fails with the first name that is no input.
    pub fn translate<S: AsRef<str>>(&self, input: impl IntoIterator<Item = S>) -> Result<Vec<&str>, S> {
        let (mut state, mut output) = (&self.states[0], Vec::new());
        for name in input {
            let arc = &state.arcs[self.inputs().get(name.as_ref()).ok_or(name)?.index()];
            output.extend(self.names(&arc.writes));
            state = self.state(arc.to);
        }
        output.extend(self.names(&state.ending));
        Ok(output)
    }

    fn names<'a>(&'a self, output: &[Symbol]) -> impl Iterator<Item = &'a str> {
        output.iter().map(|&symbol| self.outputs.name(symbol))
    }

    /// What a state writes at the end of the input, unless that is nothing.
    pub(crate) fn written_ending(&self, state: StateId) -> Option<String> {
        let ending = &self.state(state).ending;
        (!ending.is_empty()).then(|| self.output_split.join(self.names(ending)))
    }

    /// What each step of an input writes, and then its ending. The steps stop at a name that is no input.
    #[doc(hidden)]
    pub fn steps<S: AsRef<str>>(&self, input: impl IntoIterator<Item = S>) -> impl Iterator<Item = &[Symbol]> {
        input.into_iter().map(Some).chain([None]).scan(&self.states[0], |state, name| {
            let Some(name) = name else { return Some(&state.ending[..]) };
            let arc = &state.arcs[self.inputs().get(name.as_ref())?.index()];
            *state = self.state(arc.to);
            Some(&arc.writes[..])
        })
    }

    /// How often some inputs, which are in its own symbols, take each arc.
    #[doc(hidden)]
    pub fn evidence<'a>(&self, inputs: impl IntoIterator<Item = &'a [Symbol]>) -> Evidence {
        let mut evidence = Evidence::none(&self.mealy);
        for input in inputs {
            input.iter().fold(StateId::new(0), |state, &symbol| {
                evidence.arc_uses[self.mealy.transitions().arc_index(state, symbol)] += 1;
                self.state(state).arcs[symbol.index()].to
            });
        }
        evidence
    }

    /// The pieces that an output is joined from, of which the empty ones are left out: the text for each output of the
    /// [graph](Self::graph), each state's ending, and what stands between two pieces.
    #[doc(hidden)]
    pub fn pieces(&self) -> (Vec<&str>, Vec<String>, &'static str) {
        let labels = self.mealy.signature().outputs().names().iter();
        let texts = labels.map(|label| if label == "ε" && self.outputs.get(label).is_none() { "" } else { label });
        let endings = self.mealy.transitions().states().map(|state| self.written_ending(state).unwrap_or_default());
        (texts.collect(), endings.collect(), if self.output_split == Split::Words { " " } else { "" })
    }

    /// The transducer as a labelled graph.
    #[doc(hidden)]
    pub fn graph(&self) -> Graph<'_> {
        Graph { transducer: Some(self), ..Graph::from(&self.mealy) }
    }

    /// The transducer as aligned text, as [`machine_table`](crate::machine_table) gives a machine.
    pub fn table(&self) -> String {
        graph_table(self.graph())
    }

    /// The form that the extension of `path` stands for, if a transducer has that form.
    pub fn check_form(path: &Path) -> Result<MachineFormat, FileError> {
        match MachineFormat::from_path(path)? {
            MachineFormat::Regex => {
                let cause = "a regular expression can describe a DFA, but not a transducer";
                Err(ExportError::unsuitable(cause, "write .json, .dot, .att, .svg or .mmd").in_file(path))
            }
            format => Ok(format),
        }
    }

    /// Writes the form that the extension of `path` stands for, with a warning if its usual readers will fail on it.
    ///
    /// Only JSON can be read back. Beside `NAME.att` go its symbol tables, `NAME.isyms` and `NAME.osyms`. A
    /// picture shows what `view` says, with arrows as thick as their `evidence`.
    pub fn save(&self, path: &Path, evidence: Option<&Evidence>, view: &View) -> Result<Vec<Warning>, FileError> {
        match Self::check_form(path)? {
            MachineFormat::Json => files::write(path, self.to_json()).map(|()| Vec::new()),
            _ => crate::save_graph(Graph { evidence, view, ..self.graph() }, path),
        }
    }
}
