//! The claim that a network behaves as a machine, and the check that some boxes prove it.

use automata::{Machine, MachineError, Signature, StateId};
use base::{Budget, Symbol};

use super::cover::Cover;
use super::image::{images, output_over};
use super::interval::{Interval, point_box};
use crate::Network;

/// A network, and a machine with the same input symbols.
///
/// A *place* is a state's number. One more place, the last, is where a missing arc leads.
pub(super) struct Claim<'a> {
    pub network: &'a Network,
    pub machine: Machine,
}

impl<'a> Claim<'a> {
    /// The machine loses its arcs on symbols that the network lacks. The network's outputs keep their numbers.
    pub fn new(network: &'a Network, machine: &Machine) -> Result<Self, MachineError> {
        let own = network.signature();
        let mut outputs = own.outputs().clone();
        for name in machine.signature().outputs().names() {
            outputs.intern(name)?;
        }
        let signature = Signature::new(own.kind(), own.inputs().clone(), outputs).written_as(own.split());
        Ok(Self { network, machine: machine.translated(&signature)? })
    }

    pub fn places(&self) -> usize {
        self.machine.state_count() + 1
    }

    /// The first place, and the output for the empty string if the machine gives one.
    pub fn start(&self) -> (usize, Option<Symbol>) {
        (self.machine.start().index(), self.machine.state_output(self.machine.start()))
    }

    /// The place after `symbol`, and the machine's output there.
    pub fn step(&self, place: usize, symbol: Symbol) -> (usize, Option<Symbol>) {
        let (lost, state) = (self.places() - 1, StateId::new(place));
        if place == lost {
            return (lost, self.machine.output_when_lost());
        }
        (self.machine.next(state, symbol).map_or(lost, StateId::index), self.machine.arc_output(state, symbol))
    }

    /// The box of the initial state, unless its output may be wrong.
    pub fn initial_box(&self) -> Option<(usize, Vec<Interval>)> {
        let ((place, output), initial) = (self.start(), point_box(self.network.initial()));
        (output.is_none() || output_over(self.network, &initial) == output).then_some((place, initial))
    }

    /// For each symbol, the next place and the image of a box. None where the image may give a wrong output.
    pub fn successors<'b>(
        &'b self,
        place: usize,
        from: &'b [Interval],
    ) -> impl Iterator<Item = Option<(usize, Vec<Interval>)>> + 'b {
        images(self.network, from).map(move |(symbol, image)| {
            let (next, output) = self.step(place, symbol);
            (output.is_some() && output_over(self.network, &image) == output).then_some((next, image))
        })
    }

    /// The whole proof, by induction on the string. It trusts nothing about how the boxes were found.
    pub fn is_proved_by(&self, cover: &Cover, budget: &Budget) -> bool {
        let is_covered = |next: Option<(usize, Vec<Interval>)>| next.is_some_and(|(to, image)| cover.holds(to, image));
        is_covered(self.initial_box())
            && cover.boxes().all(|(place, from)| !budget.is_spent() && self.successors(place, from).all(is_covered))
    }
}
