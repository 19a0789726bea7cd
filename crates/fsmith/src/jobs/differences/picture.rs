//! Differences as a DFA that accepts their strings, so that they can be drawn as any machine is.

use std::collections::BTreeMap;

use automata::{ACCEPT, Machine, MachineError, REJECT, Signature, StateId, Transitions};
use base::Symbol;

use super::Differences;
use crate::jobs::Answer;
use crate::jobs::predict::shown;

/// No further difference is drawn once the picture has this many states.
const MOST_STATES: usize = 150;

impl Differences<'_> {
    /// The tree of the first few strings, and how many those are. It accepts where the two differ.
    ///
    /// An accepting state is named by its number in the list and the two outputs, and any other by the two states.
    pub fn picture(&self) -> Result<(Machine, usize), MachineError> {
        let signature = Signature::dfa(self.machines[0].signature().inputs().clone());
        let pair_name = |word: &[Symbol]| {
            let name = |machine: &Machine| machine.transitions().state_after(word).map(|it| machine.state_name(it));
            self.machines.each_ref().map(|machine| name(machine).unwrap_or_else(|| "–".to_owned())).join(" | ")
        };
        let (mut names, mut labels, mut drawn) = (vec![pair_name(&[])], vec![REJECT], 0);
        let mut arcs: BTreeMap<(StateId, Symbol), (StateId, bool)> = BTreeMap::new();
        for (difference, word) in self.differences.iter().zip(&self.words) {
            if names.len() >= MOST_STATES {
                break;
            }
            let mut state = StateId::new(0);
            for (done, &input) in word.iter().enumerate() {
                (state, _) = *arcs.entry((state, input)).or_insert_with(|| {
                    names.push(pair_name(&word[..=done]));
                    labels.push(REJECT);
                    let is_guess = |machine: &Machine| {
                        machine.transitions().state_after(&word[..done]).is_some_and(|it| machine.is_guess(it, input))
                    };
                    (StateId::new(names.len() - 1), self.machines.iter().any(is_guess))
                });
            }
            drawn += 1;
            let [first, second] = [&difference.first, &difference.second].map(|answer| match answer {
                Answer::Label(label) => shown(*label),
                Answer::Outputs(outputs) => shown(outputs.last().copied().flatten()),
            });
            (names[state.index()], labels[state.index()]) = (format!("{drawn}. {first} ≠ {second}"), ACCEPT);
        }
        let next = |state, input| arcs.get(&(state, input)).map(|arc| arc.0);
        let transitions = Transitions::from_fn(names.len(), signature.inputs().len(), next);
        let tree = Machine::new(signature, transitions, labels)?.with_names(names)?;
        Ok((tree.with_guesses(|state, input| arcs[&(state, input)].1), drawn))
    }
}
