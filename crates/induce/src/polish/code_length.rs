//! The length of a machine's description in nats (Rissanen, 1978), and what a change adds to it.
//!
//! It stands in for the machine's part of the score, which is too slow to compute at every move. An arc's length is
//! taken from the [mixture](crate::target_prior) when it comes into use, and is kept until it changes or leaves.
//! So a change takes O(states + symbols) time for each arc that it touches.

use automata::{Machine, StateId};
use base::{Meter, Spent};

use super::preorder::UNLABELLED;
use super::routing::{Edit, Routing};
use crate::target_prior::{MixtureWeights, Precedents};

const UNHINTED: u32 = u32::MAX;
/// What one more state adds to the cost of all other arcs together.
const NEW_STATE_NATS: f64 = 1.5;
/// The belief in each arc and output of a hint.
const HINT_TRUST: f64 = 0.92;

pub struct CodeLength {
    /// The arcs and the states in use.
    pub arcs: Vec<usize>,
    pub states: Vec<usize>,
    /// Whether each state stands for one of the hint.
    pub is_hinted: Vec<bool>,
    pub hinted_targets: Vec<u32>,
    hinted_ranks: Vec<u8>,
    /// The length of each arc in use.
    arc_nats: Vec<Option<f64>>,
    is_live: Vec<bool>,
    mixture: MixtureWeights,
    precedents: Precedents,
    /// The lengths that the proposed change gives to the arcs that it touches.
    proposed_nats: Vec<(usize, Option<f64>)>,
}

impl CodeLength {
    /// `matched` gives the state for each state of `hint`.
    pub fn new(routing: &Routing, hint: Option<&Machine>, matched: &[StateId]) -> Self {
        let (tree, capacity) = (routing.tree, routing.visits.len());
        let mut code = Self {
            arcs: Vec::new(),
            states: Vec::new(),
            is_hinted: vec![false; capacity],
            hinted_targets: vec![UNHINTED; routing.next.len()],
            hinted_ranks: vec![UNLABELLED; routing.leads.len()],
            arc_nats: vec![None; routing.next.len()],
            is_live: vec![false; capacity],
            mixture: MixtureWeights::default(),
            precedents: Precedents::default(),
            proposed_nats: Vec::new(),
        };
        let Some(hint) = hint else { return code };
        let mut expect = |slot: usize, output: Option<base::Symbol>| {
            let rank = output.and_then(|output| tree.classes.rank(tree.input_of(slot), output));
            code.hinted_ranks[slot] = rank.and_then(|rank| rank.try_into().ok()).unwrap_or(UNLABELLED);
        };
        for (state, own) in hint.transitions().states().zip(matched) {
            code.is_hinted[own.index()] = true;
            if !tree.mealy {
                expect(own.index(), hint.state_output(state));
            }
            for (symbol, to) in hint.transitions().symbols().filter_map(|on| Some((on, hint.next(state, on)?))) {
                let arc = own.index() * tree.symbols + symbol.index();
                code.hinted_targets[arc] = matched[to.index()].index() as u32;
                if tree.mealy {
                    expect(arc, hint.arc_output(state, symbol));
                }
            }
        }
        code
    }

    /// Fits the mixture, finds every length afresh, and returns the total.
    pub fn recompute(&mut self, routing: &mut Routing, meter: &mut Meter) -> Result<f64, Spent> {
        self.list_used(routing);
        let (symbols, mut chances) = (routing.tree.symbols, Vec::new());
        for &arc in self.arcs.iter().filter(|&&arc| self.hinted_targets[arc] != routing.next[arc]) {
            meter.count(routing.visits.len() + symbols)?;
            self.precedents.gather(routing, arc / symbols, arc % symbols, self.states.len());
            chances.push(self.precedents.chances(routing.next[arc] as usize));
        }
        self.mixture = MixtureWeights::fitted(&chances);
        for arc in 0..self.arc_nats.len() {
            self.arc_nats[arc] = self.arc_length(routing, arc, meter)?;
        }
        let outputs = (0..routing.leads.len()).map(|slot| self.output_nats(routing, slot, routing.leads[slot].rank));
        let unnamed = self.states.iter().filter(|&&state| !self.is_hinted[state]).count();
        let numberings: f64 = (1..unnamed).map(|count| (count as f64).ln()).sum();
        Ok(self.arc_nats.iter().flatten().sum::<f64>() + outputs.sum::<f64>() - numberings)
    }

    fn list_used(&mut self, routing: &mut Routing) {
        self.arcs.clear();
        self.arcs.extend((0..routing.uses.len()).filter(|&arc| routing.uses[arc] > 0));
        self.is_live.iter_mut().zip(&routing.visits).for_each(|(live, &visits)| *live = visits > 0);
        self.states.clear();
        self.states.extend((0..self.is_live.len()).filter(|&state| self.is_live[state]));
        routing.work += 2 * routing.uses.len() as u64;
    }

    /// What one state costs, on average.
    pub fn state_nats(&self) -> f64 {
        self.arc_nats.iter().flatten().sum::<f64>() / self.states.len() as f64
    }

    fn arc_length(&mut self, routing: &mut Routing, arc: usize, meter: &mut Meter) -> Result<Option<f64>, Spent> {
        if routing.uses[arc] == 0 {
            return Ok(None);
        }
        let (symbols, target) = (routing.tree.symbols, routing.next[arc]);
        meter.count(routing.visits.len() + symbols)?;
        routing.work += 3 * (routing.visits.len() + symbols) as u64 + 50;
        self.precedents.gather(routing, arc / symbols, arc % symbols, self.states.len().max(2));
        let usual = f64::from(self.mixture.probability(&self.precedents.chances(target as usize)));
        let hinted = Some(self.hinted_targets[arc]).filter(|&hinted| hinted != UNHINTED);
        Ok(Some(nats(usual, hinted.map(|hinted| hinted == target))))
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

    /// Whether the proposed change adds less than `allowance`.
    pub fn adds_less_than(
        &mut self,
        routing: &mut Routing,
        edits: &[Edit],
        allowance: f64,
        meter: &mut Meter,
    ) -> Result<bool, Spent> {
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
            nats += born * (NEW_STATE_NATS - (self.states.len() as f64).ln());
        }
        let has_flipped = |arc: &usize| (routing.uses[*arc] > 0) != self.arc_nats[*arc].is_some();
        self.proposed_nats.clear();
        let arcs = routing.flipped_arcs.iter().copied().filter(has_flipped).chain(edits.iter().map(|edit| edit.0));
        self.proposed_nats.extend(arcs.map(|arc| (arc, None)));
        self.proposed_nats.sort_unstable_by_key(|&(arc, _)| arc);
        self.proposed_nats.dedup();
        nats -= self.proposed_nats.iter().filter_map(|&(arc, _)| self.arc_nats[arc]).sum::<f64>();
        for index in 0..self.proposed_nats.len() {
            if nats >= allowance {
                break;
            }
            self.proposed_nats[index].1 = self.arc_length(routing, self.proposed_nats[index].0, meter)?;
            nats += self.proposed_nats[index].1.unwrap_or(0.0);
        }
        Ok(nats < allowance)
    }

    /// Accepts the change that was last proposed.
    pub fn commit(&mut self, routing: &mut Routing, meter: &mut Meter) -> Result<(), Spent> {
        let mut has_flipped = !routing.flipped_states.is_empty();
        for &(arc, nats) in &self.proposed_nats {
            has_flipped |= std::mem::replace(&mut self.arc_nats[arc], nats).is_some() != nats.is_some();
        }
        routing.commit(meter)?;
        if has_flipped {
            self.list_used(routing);
        }
        Ok(())
    }
}

/// The cost of a choice of probability `usual`, which a hint may be for or against.
fn nats(usual: f64, is_as_hinted: Option<bool>) -> f64 {
    -is_as_hinted.map_or(usual, |agrees| HINT_TRUST * f64::from(agrees) + (1.0 - HINT_TRUST) * usual).ln()
}
