//! A complete test suite, by the method of harmonised state identifiers (Luo, Petrenko and von Bochmann, 1995).
//!
//! It has the guarantee of the Wp method. For a minimal machine of n states, every system of at most n + K states that
//! passes levels 0 to K is equivalent to it. A test is a state's access string, then any K + 1 inputs, then a string
//! that identifies the state reached. The identifiers are paths of adaptive sequences, so there are few of them.

use std::collections::BTreeMap;

use automata::generate::all_words;

use crate::ads::{Candidate, Sequence};
use crate::graph::{Graph, Node, Word};
use crate::table::{Routes, START, Table};

pub struct Suite<'a> {
    table: &'a Table,
    pub access: Routes,
    /// For each state, strings that together tell it from every other. Two states share a prefix that tells them apart.
    pub identifiers: Vec<Vec<Word>>,
}

impl<'a> Suite<'a> {
    pub fn new(table: &'a Table) -> Self {
        let mut by_label: BTreeMap<_, Vec<Node>> = BTreeMap::new();
        (0..table.states() as Node).for_each(|state| by_label.entry(table.label(state)).or_default().push(state));
        let mut identifiers = vec![Vec::new(); table.states()];
        let mut blocks: Vec<Vec<Node>> = by_label.into_values().collect();
        while let Some(block) = blocks.pop() {
            let candidates = block.iter().map(|&state| Candidate { state, at: state, weight: 1.0 }).collect();
            let mut paths = vec![(Sequence::new(candidates), Word::new())];
            while let Some((mut sequence, word)) = paths.pop() {
                let Some(input) = sequence.next_input(table) else {
                    let states: Vec<Node> = sequence.live().iter().map(|candidate| candidate.state).collect();
                    if !word.is_empty() {
                        states.iter().for_each(|&state| identifiers[state as usize].push(word.clone()));
                    }
                    blocks.extend((states.len() > 1 && states.len() < block.len()).then_some(states));
                    continue;
                };
                let mut outputs: Vec<_> =
                    sequence.live().iter().filter_map(|it| Some(table.step(it.at, input)?.0)).collect();
                outputs.sort_unstable();
                outputs.dedup();
                for output in outputs {
                    let mut branch = sequence.clone();
                    branch.observe(table, input, output);
                    paths.push((branch, [&word[..], &[input]].concat()));
                }
            }
        }
        identifiers.iter_mut().filter(|words| words.is_empty()).for_each(|words| words.push(Word::new()));
        Self { table, access: Routes::within(table, START), identifiers }
    }

    /// Whether level 1 costs no more than `cost`.
    pub fn is_level_one_within(&self, cost: u64) -> bool {
        let table = self.table;
        let checks =
            |state: Node, depth: usize| self.identifiers[state as usize].iter().map(move |it| 1 + depth + it.len());
        let after = |state: Node| table.inputs().filter_map(move |input| Some(table.step(state, input)?.1));
        let pairs = |&state: &Node| {
            let depth = self.access.distance(state).unwrap_or(0) + 2;
            after(state).flat_map(after).flat_map(move |end| checks(end, depth))
        };
        self.access.order.iter().flat_map(pairs).try_fold(cost, |left, test| left.checked_sub(test as u64)).is_some()
    }

    /// The tests that `extra_states` adds to the levels below it.
    pub fn level(&self, extra_states: usize) -> impl Iterator<Item = Word> {
        self.access.order.iter().flat_map(move |&state| self.level_from(state, extra_states))
    }

    /// Those of them that start from one state.
    pub fn level_from(&self, state: Node, extra_states: usize) -> impl Iterator<Item = Word> {
        let lengths = if extra_states == 0 { 0..=1 } else { extra_states + 1..=extra_states + 1 };
        let access = self.access.path(state);
        all_words(self.table.inputs, lengths).flat_map(move |middle| {
            let start = [&access[..], &middle].concat();
            let identifiers = &self.identifiers[self.table.after(state, &middle) as usize];
            identifiers.iter().map(move |identifier| [&start[..], identifier].concat())
        })
    }
}
