//! The joint n-grams as a weighted transducer.

use base::att::{Chains, Row};

use crate::inventory::Inventory;
use crate::ngram::{Forward, Step};

pub fn write(ngrams: &Forward, inventory: &Inventory) -> String {
    let mut numbers = vec![0; ngrams.state_bound()];
    let states = ngrams.states().enumerate().map(|(number, state)| numbers[state] = number).count();
    let mut chains = Chains::after(states);
    for (from, state) in ngrams.states().enumerate() {
        for step in ngrams.steps(state) {
            match step {
                Step::Read { graphone, cost, to } => {
                    let phones = inventory.phone_names(inventory.sound(graphone));
                    chains.arc(from, numbers[to], &[inventory.letter_name(graphone)], &phones, Some(cost));
                }
                Step::End { cost } => chains.row(Row::Weighted(from, cost)),
                Step::BackOff { cost, to } => chains.arc(from, numbers[to], &[], &[], Some(cost)),
            }
        }
    }
    chains.into_text()
}
