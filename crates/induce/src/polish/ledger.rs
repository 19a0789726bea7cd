//! What a machine costs to describe, in nats, and what a change adds to that.
//!
//! It stands in for the machine's part of the score, which is too slow to compute at every move. Each arc is priced
//! by the [habits](crate::habits) of the others when it comes into use, and refunded when it leaves.

use automata::{Machine, StateId};

use super::preorder::UNLABELLED;
use super::routing::{Edit, Routing};
use crate::habits::{Habits, Precedents};

const UNHINTED: u32 = u32::MAX;
/// What one more state adds to the cost of all other arcs together.
const BIRTH_NATS: f64 = 1.5;
/// The belief in each arc and output of a hint.
const HINT_TRUST: f64 = 0.92;

pub struct Ledger {
    /// The arcs and the states in use.
    pub arcs: Vec<usize>,
    pub states: Vec<usize>,
    /// Whether each state stands for one of the hint.
    pub is_hinted: Vec<bool>,
    pub hinted_targets: Vec<u32>,
    hinted_ranks: Vec<u8>,
    /// What each arc in use was charged.
    charges: Vec<Option<f64>>,
    is_live: Vec<bool>,
    habits: Habits,
    precedents: Precedents,
    /// The charges that the change on trial brings.
    quotes: Vec<(usize, Option<f64>)>,
}

impl Ledger {
    /// `matched` gives the state for each state of `hint`.
    pub fn new(routing: &Routing, hint: Option<&Machine>, matched: &[StateId]) -> Self {
        let (tree, capacity) = (routing.tree, routing.visits.len());
        let mut ledger = Self {
            arcs: Vec::new(),
            states: Vec::new(),
            is_hinted: vec![false; capacity],
            hinted_targets: vec![UNHINTED; routing.next.len()],
            hinted_ranks: vec![UNLABELLED; routing.leads.len()],
            charges: vec![None; routing.next.len()],
            is_live: vec![false; capacity],
            habits: Habits::default(),
            precedents: Precedents::default(),
            quotes: Vec::new(),
        };
        let Some(hint) = hint else { return ledger };
        let mut expect = |slot: usize, output: Option<base::Symbol>| {
            let rank = output.and_then(|output| tree.classes.rank(tree.input_of(slot), output));
            ledger.hinted_ranks[slot] = rank.and_then(|rank| rank.try_into().ok()).unwrap_or(UNLABELLED);
        };
        for (state, own) in hint.transitions().states().zip(matched) {
            ledger.is_hinted[own.index()] = true;
            if !tree.mealy {
                expect(own.index(), hint.state_output(state));
            }
            for (symbol, to) in hint.transitions().symbols().filter_map(|on| Some((on, hint.next(state, on)?))) {
                let arc = own.index() * tree.symbols + symbol.index();
                ledger.hinted_targets[arc] = matched[to.index()].index() as u32;
                if tree.mealy {
                    expect(arc, hint.arc_output(state, symbol));
                }
            }
        }
        ledger
    }

    /// Learns the machine's habits, prices everything afresh, and returns the total.
    pub fn audit(&mut self, routing: &mut Routing) -> f64 {
        self.take_stock(routing);
        let unhinted = self.arcs.iter().filter(|&&arc| self.hinted_targets[arc] != routing.next[arc]);
        let chances = unhinted.map(|&arc| {
            let symbols = routing.tree.symbols;
            self.precedents.gather(routing, arc / symbols, arc % symbols, self.states.len());
            self.precedents.chances(routing.next[arc] as usize)
        });
        self.habits = Habits::fitted(&chances.collect::<Vec<_>>());
        for arc in 0..self.charges.len() {
            self.charges[arc] = self.price(routing, arc);
        }
        let outputs = (0..routing.leads.len()).map(|slot| self.output_nats(routing, slot, routing.leads[slot].rank));
        let unnamed = self.states.iter().filter(|&&state| !self.is_hinted[state]).count();
        let numberings: f64 = (1..unnamed).map(|count| (count as f64).ln()).sum();
        self.charges.iter().flatten().sum::<f64>() + outputs.sum::<f64>() - numberings
    }

    fn take_stock(&mut self, routing: &mut Routing) {
        self.arcs.clear();
        self.arcs.extend((0..routing.uses.len()).filter(|&arc| routing.uses[arc] > 0));
        self.is_live.iter_mut().zip(&routing.visits).for_each(|(live, &visits)| *live = visits > 0);
        self.states.clear();
        self.states.extend((0..self.is_live.len()).filter(|&state| self.is_live[state]));
        routing.work += 2 * routing.uses.len() as u64;
    }

    /// What one state costs, on average.
    pub fn state_nats(&self) -> f64 {
        self.charges.iter().flatten().sum::<f64>() / self.states.len() as f64
    }

    fn price(&mut self, routing: &mut Routing, arc: usize) -> Option<f64> {
        if routing.uses[arc] == 0 {
            return None;
        }
        let (symbols, target) = (routing.tree.symbols, routing.next[arc]);
        routing.work += 3 * (routing.visits.len() + symbols) as u64 + 50;
        self.precedents.gather(routing, arc / symbols, arc % symbols, self.states.len().max(2));
        let usual = f64::from(self.habits.probability(&self.precedents.chances(target as usize)));
        let hinted = Some(self.hinted_targets[arc]).filter(|&hinted| hinted != UNHINTED);
        Some(nats(usual, hinted.map(|hinted| hinted == target)))
    }

    fn output_nats(&self, routing: &Routing, slot: usize, rank: u8) -> f64 {
        if rank == UNLABELLED {
            return 0.0;
        }
        let shares = routing.tree.classes.shares_after(routing.tree.input_of(slot));
        let hinted = Some(self.hinted_ranks[slot]).filter(|&hinted| hinted != UNLABELLED);
        // An output that is rare in the sample need not be as rare among the states.
        nats(0.75 * shares[rank as usize] + 0.25 / shares.len() as f64, hinted.map(|hinted| hinted == rank))
    }

    /// Whether the change on trial adds less than `allowance`.
    pub fn affords(&mut self, routing: &mut Routing, edits: &[Edit], allowance: f64) -> bool {
        let mut nats = 0.0;
        for &(slot, former) in &routing.former_leads {
            let rank = routing.leads[slot].rank;
            if rank != former.rank {
                nats += self.output_nats(routing, slot, rank) - self.output_nats(routing, slot, former.rank);
            }
        }
        routing.flipped_states.sort_unstable();
        routing.flipped_states.dedup();
        for &state in routing.flipped_states.iter().filter(|&&state| !self.is_hinted[state]) {
            // A new state needs no name, but makes every other arc a little dearer.
            let born = f64::from(routing.visits[state] > 0) - f64::from(self.is_live[state]);
            nats += born * (BIRTH_NATS - (self.states.len() as f64).ln());
        }
        let has_flipped = |arc: &usize| (routing.uses[*arc] > 0) != self.charges[*arc].is_some();
        self.quotes.clear();
        let arcs = routing.flipped_arcs.iter().copied().filter(has_flipped).chain(edits.iter().map(|edit| edit.0));
        self.quotes.extend(arcs.map(|arc| (arc, None)));
        self.quotes.sort_unstable_by_key(|quote| quote.0);
        self.quotes.dedup();
        nats -= self.quotes.iter().filter_map(|&(arc, _)| self.charges[arc]).sum::<f64>();
        (0..self.quotes.len()).all(|index| {
            self.quotes[index].1 = (nats < allowance).then(|| self.price(routing, self.quotes[index].0)).flatten();
            nats += self.quotes[index].1.unwrap_or(0.0);
            nats < allowance
        })
    }

    /// Books the change that was last afforded.
    pub fn commit(&mut self, routing: &mut Routing) {
        let mut has_flipped = !routing.flipped_states.is_empty();
        for &(arc, charge) in &self.quotes {
            has_flipped |= std::mem::replace(&mut self.charges[arc], charge).is_some() != charge.is_some();
        }
        routing.commit();
        if has_flipped {
            self.take_stock(routing);
        }
    }
}

/// The cost of a choice of probability `usual`, which a hint may be for or against.
fn nats(usual: f64, is_as_hinted: Option<bool>) -> f64 {
    -is_as_hinted.map_or(usual, |agrees| HINT_TRUST * f64::from(agrees) + (1.0 - HINT_TRUST) * usual).ln()
}
