//! A machine that plays the part of a system.

use automata::{Kind, Machine, Signature, StateId, as_word};
use base::{Split, Symbol};

use crate::{System, SystemError};

/// The output past a missing arc, where the machine gives none.
const NO_ARC: &str = "<no arc>";

/// A machine as a [`System`]. A DFA or a Moore machine takes whole strings, spelled as its signature spells them.
#[derive(Clone, Debug)]
pub struct Simulated<'a> {
    machine: &'a Machine,
    state: Option<StateId>,
}

impl<'a> Simulated<'a> {
    /// The machine in its initial state.
    pub fn new(machine: &'a Machine) -> Self {
        Self { machine, state: Some(machine.start()) }
    }

    fn take(&mut self, input: Option<Symbol>) -> Option<Symbol> {
        let arc = self.state.zip(input);
        self.state = arc.and_then(|(state, input)| self.machine.next(state, input));
        arc.map_or(self.machine.output_when_lost(), |(state, input)| self.machine.arc_output(state, input))
    }

    fn label(&mut self, string: &str) -> Option<Symbol> {
        let machine = self.machine;
        self.state = Some(machine.start());
        symbols_of(machine.signature(), string).fold(machine.state_output(machine.start()), |_, input| self.take(input))
    }
}

/// The symbols of a string that [`Signature::spell`] wrote. None stands for one that `signature` lacks.
pub(crate) fn symbols_of<'a>(signature: &'a Signature, mut string: &'a str) -> impl Iterator<Item = Option<Symbol>> {
    let inputs = signature.inputs();
    // The string may be spelled for an alphabet that has longer names than this one.
    let is_spaced = signature.split() == Split::Words || (string.contains(' ') && inputs.get(" ").is_none());
    std::iter::from_fn(move || {
        string = if is_spaced { string.trim_start() } else { string };
        let token = if is_spaced { Split::Words } else { Split::Chars }.tokens(string).next()?;
        let mut names = inputs.names().iter().take_while(|_| is_spaced && token.starts_with('"'));
        let quoted = names.find(|name| string.starts_with(&*as_word(name)) && as_word(name) != **name);
        string = &string[quoted.map_or(token.len(), |name| as_word(name).len())..];
        Some(inputs.get(quoted.map_or(token, String::as_str)))
    })
}

impl System for Simulated<'_> {
    fn reset(&mut self) -> Result<(), SystemError> {
        self.state = Some(self.machine.start());
        Ok(())
    }

    fn step(&mut self, input: &str) -> Result<String, SystemError> {
        let output = match self.machine.kind() {
            Kind::Mealy => self.take(self.machine.signature().inputs().get(input)),
            _ => self.label(input),
        };
        Ok(output.map_or(NO_ARC, |output| self.machine.signature().outputs().name(output)).to_owned())
    }
}
