//! Equivalence of two machines, with a shortest string that tells them apart.
//!
//! Hopcroft and Karp's (1971) union-find test, run breadth first. It visits fewer pairs than the machines have states
//! together, so it takes almost linear time.

use base::Symbol;

use crate::{Kind, Machine, MachineError, Signature, StateId};

/// Why two machines cannot be compared.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum CompareError {
    /// They are of different kinds.
    #[error("one is a {0} and the other a {1}; compare machines of one kind")]
    Kinds(Kind, Kind),
    /// Their alphabets together are too large.
    #[error(transparent)]
    Machine(#[from] MachineError),
}

/// A string on which two machines give different outputs.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Difference {
    /// The symbols of both machines. `word` and `outputs` refer to these.
    pub signature: Signature,
    /// The string.
    pub word: Vec<Symbol>,
    /// What each machine gives after it.
    pub outputs: [Option<Symbol>; 2],
}

/// A shortest string on which the machines differ, or None if they are equivalent. Symbols are matched by name.
pub fn shortest_difference(first: &Machine, second: &Machine) -> Result<Option<Difference>, CompareError> {
    if first.kind() != second.kind() {
        return Err(CompareError::Kinds(first.kind(), second.kind()));
    }
    if first.signature() == second.signature() {
        return Ok(search([first, second]));
    }
    let both = first.signature().union(second.signature()).map_err(MachineError::from)?;
    Ok(search([&first.translated(&both)?, &second.translated(&both)?]))
}

/// A pair of states, with the visit and the symbol that led to it. None is where a missing arc leads.
struct Visit {
    states: [Option<StateId>; 2],
    came_from: Option<(usize, Symbol)>,
}

fn search(machines: [&Machine; 2]) -> Option<Difference> {
    let signature = machines[0].signature();
    let differing = |word, outputs| Some(Difference { signature: signature.clone(), word, outputs });
    let at_start = machines.map(|machine| machine.state_output(machine.start()));
    if at_start[0] != at_start[1] {
        return differing(Vec::new(), at_start);
    }
    let offsets = [1, 1 + machines[0].state_count()];
    let members =
        |states: [Option<StateId>; 2]| [0, 1].map(|side| states[side].map_or(0, |s| offsets[side] + s.index()));
    let mut classes = Classes((0..offsets[1] + machines[1].state_count()).collect());
    let mut visits = vec![Visit { states: machines.map(|machine| Some(machine.start())), came_from: None }];
    classes.join(members(visits[0].states));
    let mut current = 0;
    while let Some(from) = visits.get(current).map(|visit| visit.states) {
        for symbol in signature.inputs().symbols() {
            let outputs = [0, 1].map(|side| match from[side] {
                Some(state) => machines[side].arc_output(state, symbol),
                None => machines[side].output_when_lost(),
            });
            if outputs[0] != outputs[1] {
                let steps = std::iter::successors(Some((current, symbol)), |&(visit, _)| visits[visit].came_from);
                let mut word: Vec<Symbol> = steps.map(|(_, symbol)| symbol).collect();
                word.reverse();
                return differing(word, outputs);
            }
            let states = [0, 1].map(|side| machines[side].next(from[side]?, symbol));
            if classes.join(members(states)) {
                visits.push(Visit { states, came_from: Some((current, symbol)) });
            }
        }
        current += 1;
    }
    None
}

struct Classes(Vec<usize>);

impl Classes {
    fn root(&mut self, mut member: usize) -> usize {
        while self.0[member] != member {
            self.0[member] = self.0[self.0[member]];
            member = self.0[member];
        }
        member
    }

    /// Whether the two were apart.
    fn join(&mut self, members: [usize; 2]) -> bool {
        let [first, second] = members.map(|member| self.root(member));
        self.0[first.max(second)] = first.min(second);
        first != second
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;
    use crate::Predictor;
    use crate::generate::{all_words, tests::machine_pairs};

    proptest! {
        #![proptest_config(crate::generate::tests::cases(256))]

        #[test]
        fn agrees_with_trying_every_string((first, second) in machine_pairs()) {
            let longest = first.state_count() + second.state_count() + 1;
            let naive = all_words(2, 0..=longest).find(|word| first.output(word) != second.output(word));
            let found = shortest_difference(&first, &second).unwrap();
            prop_assert_eq!(found.as_ref().map(|difference| difference.word.len()), naive.map(|word| word.len()));
            if let Some(Difference { word, outputs, .. }) = found {
                prop_assert_eq!(outputs, [first.output(&word), second.output(&word)]);
                prop_assert_ne!(outputs[0], outputs[1]);
            }
        }
    }
}
