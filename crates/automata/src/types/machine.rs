//! One type for DFAs, Moore machines and Mealy machines.

use base::{LimitError, Symbol, limits};

use crate::{ACCEPT, Kind, REJECT, Signature, StateId, Transitions};

/// Why some parts do not make a machine.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum MachineError {
    /// A state is referred to, but does not exist.
    #[error("state {state} is used, but there are only {states} states")]
    NoSuchState {
        /// The state's number.
        state: usize,
        /// How many there are.
        states: usize,
    },
    /// An output is not in the output alphabet.
    #[error("output number {0} is not in the output alphabet")]
    NoSuchOutput(usize),
    /// A table has the wrong size.
    #[error("there are {found} {what}, where {expected} are needed")]
    Size {
        /// What the table holds.
        what: &'static str,
        /// Its size.
        found: usize,
        /// The size that the machine needs.
        expected: usize,
    },
    /// The machine is too large.
    #[error(transparent)]
    Limit(#[from] LimitError),
}

/// A deterministic machine of any [`Kind`]. Arcs may be missing, and states unreachable.
///
/// After a missing arc a DFA rejects, and the other kinds give no output. In a hint, a missing arc is unknown.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Machine {
    signature: Signature,
    transitions: Transitions,
    outputs: Vec<Symbol>,
    guessed: Vec<bool>,
    names: Vec<String>,
}

impl Machine {
    /// The one checked constructor. `outputs` has an entry for each state or, in a Mealy machine, for each
    /// [arc index](Transitions::arc_index), where those of missing arcs mean nothing.
    pub fn new(signature: Signature, transitions: Transitions, mut outputs: Vec<Symbol>) -> Result<Self, MachineError> {
        let (states, arcs) = (transitions.state_count(), transitions.state_count() * transitions.symbol_count());
        limits::MACHINE_ARCS.check(arcs)?;
        check_size("input symbols", transitions.symbol_count(), signature.inputs().len())?;
        check_size("outputs", outputs.len(), if signature.kind() == Kind::Mealy { arcs } else { states })?;
        let mut targets = transitions.arcs().map(|(_, _, to)| to).chain([transitions.start()]);
        if let Some(state) = targets.find(|state| state.index() >= states) {
            return Err(MachineError::NoSuchState { state: state.index(), states });
        }
        drop(targets);
        let symbols = transitions.symbol_count();
        for (slot, output) in outputs.iter_mut().enumerate() {
            if signature.kind() == Kind::Mealy
                && transitions.next(StateId::new(slot / symbols), Symbol::new(slot % symbols)).is_none()
            {
                *output = Symbol::default();
            } else if output.index() >= signature.outputs().len() {
                return Err(MachineError::NoSuchOutput(output.index()));
            }
        }
        Ok(Self { signature, transitions, outputs, guessed: vec![false; arcs], names: Vec::new() })
    }

    /// The same machine, with a name for each state.
    pub fn with_names(self, names: Vec<String>) -> Result<Self, MachineError> {
        check_size("state names", names.len(), self.state_count())?;
        let are_default = names.iter().enumerate().all(|(state, name)| *name == format!("s{state}"));
        Ok(Self { names: if are_default { Vec::new() } else { names }, ..self })
    }

    /// The same machine, with the arcs that `is_guess` picks marked as guesses, and no others.
    pub fn with_guesses(mut self, mut is_guess: impl FnMut(StateId, Symbol) -> bool) -> Self {
        for (from, symbol, _) in self.transitions.arcs() {
            self.guessed[self.transitions.arc_index(from, symbol)] = is_guess(from, symbol);
        }
        self
    }

    /// The same machine in the symbols of `signature`, which must be of its kind and hold its outputs.
    /// Arcs on new inputs are missing.
    pub fn translated(&self, signature: &Signature) -> Result<Self, MachineError> {
        limits::MACHINE_ARCS.check(self.state_count() * signature.inputs().len())?;
        let own_input = signature.inputs().translation_to(self.signature.inputs());
        let new_output = self.signature.outputs().translation_to(signature.outputs());
        let transitions = Transitions::from_fn(self.state_count(), own_input.len(), |state, symbol| {
            self.next(state, own_input[symbol.index()]?)
        });
        let own_outputs: Vec<Option<Symbol>> = match self.kind() {
            Kind::Mealy => {
                let row = |state| own_input.iter().map(move |&symbol| self.arc_output(state, symbol?));
                self.transitions.states().flat_map(row).collect()
            }
            _ => self.outputs.iter().copied().map(Some).collect(),
        };
        let outputs = own_outputs.into_iter().map(|output| match output {
            Some(own) => new_output[own.index()].ok_or(MachineError::NoSuchOutput(own.index())),
            None => Ok(Symbol::default()),
        });
        let outputs = outputs.collect::<Result<_, _>>()?;
        let machine = Self::new(signature.clone(), transitions.starting_at(self.start()), outputs)?;
        let is_guess = |state, symbol: Symbol| own_input[symbol.index()].is_some_and(|own| self.is_guess(state, own));
        Ok(Self { names: self.names.clone(), ..machine.with_guesses(is_guess) })
    }

    /// The kind and the alphabets.
    #[inline]
    pub fn signature(&self) -> &Signature {
        &self.signature
    }

    /// Where the outputs sit.
    #[inline]
    pub fn kind(&self) -> Kind {
        self.signature.kind()
    }

    /// The states and arcs.
    #[inline]
    pub fn transitions(&self) -> &Transitions {
        &self.transitions
    }

    /// The outputs, as [`new`](Self::new) takes them.
    #[inline]
    pub fn outputs(&self) -> &[Symbol] {
        &self.outputs
    }

    /// The number of states, reachable or not.
    #[inline]
    pub fn state_count(&self) -> usize {
        self.transitions.state_count()
    }

    /// The initial state.
    #[inline]
    pub fn start(&self) -> StateId {
        self.transitions.start()
    }

    /// Where an arc leads, unless it is missing.
    #[inline]
    pub fn next(&self, state: StateId, symbol: Symbol) -> Option<StateId> {
        self.transitions.next(state, symbol)
    }

    /// A state's label or class. None in a Mealy machine.
    #[inline]
    pub fn state_output(&self, state: StateId) -> Option<Symbol> {
        (self.kind() != Kind::Mealy).then(|| self.outputs[state.index()])
    }

    /// The output seen after taking an arc: its own in a Mealy machine, otherwise its target's.
    #[inline]
    pub fn arc_output(&self, state: StateId, symbol: Symbol) -> Option<Symbol> {
        match self.next(state, symbol) {
            None => self.output_when_lost(),
            Some(_) if self.kind() == Kind::Mealy => Some(self.outputs[self.transitions.arc_index(state, symbol)]),
            Some(to) => Some(self.outputs[to.index()]),
        }
    }

    /// The output after a missing arc or an unknown symbol.
    #[inline]
    pub fn output_when_lost(&self) -> Option<Symbol> {
        (self.kind() == Kind::Dfa).then_some(REJECT)
    }

    /// Whether an arc is marked as one that no example supports.
    pub fn is_guess(&self, state: StateId, symbol: Symbol) -> bool {
        self.guessed[self.transitions.arc_index(state, symbol)]
    }

    /// A state's name: `s0`, `s1` and so on, unless its file gave another.
    pub fn state_name(&self, state: StateId) -> String {
        self.names.get(state.index()).cloned().unwrap_or_else(|| format!("s{}", state.index()))
    }

    /// Whether this is a DFA that accepts `word`.
    pub fn accepts(&self, word: &[Symbol]) -> bool {
        self.kind() == Kind::Dfa && crate::Predictor::output(self, word) == Some(ACCEPT)
    }
}

fn check_size(what: &'static str, found: usize, expected: usize) -> Result<(), MachineError> {
    if found == expected { Ok(()) } else { Err(MachineError::Size { what, found, expected }) }
}
