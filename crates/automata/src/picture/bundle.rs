//! Parallel arcs gathered into one arrow, and the words on it.

use std::collections::BTreeMap;

use base::Symbol;

use super::part::Part;
use super::shorten::Names;
use super::text::{Block, Ink};
use crate::graph::Said;
use crate::{Graph, Machine, StateId, rough_percent};

/// Arcs between two states.
pub struct Bundle {
    pub from: StateId,
    pub to: StateId,
    /// Whether all are guesses.
    pub is_guess: bool,
    pub inputs: Vec<Symbol>,
}

/// Every arc, by source and then by target, with guesses apart. Only one state's are in memory at a time.
pub fn bundles(machine: &Machine) -> impl Iterator<Item = Bundle> {
    let arcs = move |from| machine.transitions().symbols().map(move |input| (input, machine.is_guess(from, input)));
    machine.transitions().states().flat_map(move |from| gathered(machine.into(), from, arcs(from)))
}

/// The same for the arcs of `part`.
pub fn bundles_in(part: &Part) -> impl Iterator<Item = Bundle> {
    part.states.iter().flat_map(move |&from| {
        let inputs = part.graph.machine.transitions().symbols().filter(|&input| part.shows(from, input));
        gathered(part.graph, from, inputs.map(|input| (input, part.graph.machine.is_guess(from, input))))
    })
}

/// The bundles of some arcs of one state. Each comes with whether it is to be drawn as a guess.
pub fn gathered(graph: Graph, from: StateId, arcs: impl Iterator<Item = (Symbol, bool)>) -> Vec<Bundle> {
    let mut inputs: BTreeMap<_, Vec<Symbol>> = BTreeMap::new();
    for (input, is_guess) in arcs {
        graph
            .machine
            .next(from, input)
            .into_iter()
            .for_each(|to| inputs.entry((to, is_guess)).or_default().push(input));
    }
    inputs.into_iter().map(|((to, is_guess), inputs)| Bundle { from, to, is_guess, inputs }).collect()
}

impl Bundle {
    /// How often its arcs were taken, if that is known.
    pub fn uses(&self, graph: Graph) -> Option<u64> {
        self.inputs.iter().map(|&input| graph.uses(self.from, input)).sum()
    }

    /// The label, in lines of at most `columns`. In a Mealy machine, inputs with the same output share it.
    pub fn label(&self, graph: Graph, [inputs, outputs]: &[Names; 2], columns: usize) -> Block {
        let mut block = Block::new(columns);
        let mut groups: BTreeMap<Option<Said>, Vec<Symbol>> = BTreeMap::new();
        for &input in &self.inputs {
            match graph.arc_chance(self.from, input) {
                Some(chance) => {
                    block.add(Ink::Name, &inputs.of(input));
                    block.append(Ink::Output, &rough_percent(chance));
                }
                None => groups.entry(graph.said(self.from, input)).or_default().push(input),
            }
        }
        for (output, group) in groups {
            block.add(Ink::Name, &inputs.listed(&group));
            match output {
                Some(Said::Output(output)) => block.append(Ink::Output, &format!("/ {}", outputs.of(output))),
                Some(Said::Copy) => block.append(Ink::Note, "(copied)"),
                None => {}
            }
            let guesses = group.iter().filter(|&&input| graph.machine.is_guess(self.from, input)).count();
            if guesses > 0 && !self.is_guess {
                block.append(Ink::Guess, &format!("({guesses} guessed)"));
            }
        }
        block
    }
}
