//! A machine given as a list of arcs, which is how DOT and AT&T text give it.

use base::{Alphabet, FileError, Symbol, Text, limits};

use crate::{Kind, Machine, Signature, StateId, Transitions};

struct Arc {
    line: u32,
    from: StateId,
    to: StateId,
    input: Symbol,
    output: Symbol,
    is_guess: bool,
}

/// Arcs whose alphabets are not yet known.
pub struct Draft<'a> {
    text: &'a Text,
    inputs: Alphabet,
    outputs: Alphabet,
    arcs: Vec<Arc>,
}

/// What a draft needs to know of a state. A Mealy machine's have no output.
pub struct DraftState {
    pub name: String,
    pub output: Option<String>,
}

impl<'a> Draft<'a> {
    pub fn new(text: &'a Text) -> Self {
        Self { text, inputs: Alphabet::default(), outputs: Alphabet::default(), arcs: Vec::new() }
    }

    /// Adds an arc between two states, given by their positions in the list that [`finish`](Self::finish) gets.
    pub fn arc(
        &mut self,
        line: usize,
        ends: [usize; 2],
        input: &str,
        output: Option<&str>,
        is_guess: bool,
    ) -> Result<(), FileError> {
        let past_limit = |error| self.text.limit_error(line, error);
        let input = self.inputs.intern(input).map_err(past_limit)?;
        let output = output.map(|name| self.outputs.intern(name)).transpose().map_err(past_limit)?.unwrap_or_default();
        let [from, to] = ends.map(StateId::new);
        self.arcs.push(Arc { line: line as u32, from, to, input, output, is_guess });
        Ok(())
    }

    /// The machine, with sorted alphabets. An arc may be repeated, but not contradicted.
    pub fn finish(mut self, kind: Kind, states: Vec<DraftState>, start: usize) -> Result<Machine, FileError> {
        let text = self.text;
        let past_limit = |error: base::LimitError| error.in_file(text.name());
        limits::MACHINE_ARCS.check(states.len().saturating_mul(self.inputs.len())).map_err(past_limit)?;
        let own_outputs = states.iter().filter_map(|state| state.output.as_ref()).map(|name| self.outputs.intern(name));
        let own_outputs = own_outputs.collect::<Result<Vec<_>, _>>().map_err(past_limit)?;
        let signature = Signature::new(kind, self.inputs.sorted(), self.outputs.sorted());
        let [new_input, new_output] =
            [(&self.inputs, signature.inputs()), (&self.outputs, signature.outputs())].map(|(own, sorted)| {
                own.translation_to(sorted).into_iter().map(Option::unwrap_or_default).collect::<Vec<_>>()
            });

        self.arcs.sort_unstable_by_key(|arc| (arc.from, arc.input, arc.line));
        self.check_deterministic(&states)?;
        let mut transitions = Transitions::from_fn(states.len(), self.inputs.len(), |_, _| None);
        let mut outputs: Vec<Symbol> = match kind {
            Kind::Mealy => vec![Symbol::default(); states.len() * self.inputs.len()],
            _ => own_outputs.iter().map(|output| new_output[output.index()]).collect(),
        };
        let mut guessed = rustc_hash::FxHashSet::default();
        for arc in &self.arcs {
            let input = new_input[arc.input.index()];
            transitions.set(arc.from, input, Some(arc.to));
            if kind == Kind::Mealy {
                outputs[transitions.arc_index(arc.from, input)] = new_output[arc.output.index()];
            }
            guessed.extend(arc.is_guess.then_some((arc.from, input)));
        }
        Machine::new(signature, transitions.starting_at(StateId::new(start)), outputs)
            .and_then(|machine| machine.with_names(states.into_iter().map(|state| state.name).collect()))
            .map(|machine| machine.with_guesses(|state, input| guessed.contains(&(state, input))))
            .map_err(|error| text.file_error(error, "check that the file is whole"))
    }

    fn check_deterministic(&self, states: &[DraftState]) -> Result<(), FileError> {
        for [first, second] in self.arcs.array_windows() {
            if (first.from, first.input) == (second.from, second.input)
                && (first.to, first.output) != (second.to, second.output)
            {
                let (state, input) = (&states[first.from.index()].name, self.inputs.name(first.input));
                let cause = format!("state {state:?} already has another arc on {input:?}, in line {}", first.line);
                return Err(self.text.error(
                    second.line as usize,
                    cause,
                    "remove one of them, as a machine must be deterministic",
                ));
            }
        }
        Ok(())
    }
}
