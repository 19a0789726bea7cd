//! Where a machine sends every prefix of a sample, kept up to date as arcs change.
//!
//! A change reruns only the prefixes that take a changed arc, and follows each only until it is back in its old state.
//! It is tried, then committed or rolled back. A slot is where an output sits: a state, or an arc of a Mealy machine.
//! Each slot gives its commonest label. Once a method has failed with [`Spent`], the routing is of no more use.

use automata::{Machine, StateId};
use base::{Meter, Spent, Symbol};

use super::preorder::{Preorder, UNLABELLED};
use crate::target_prior::Sketch;

/// The state that a prefix reaches, and the arc that it takes last.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub struct Place {
    pub arc: u32,
    pub state: u32,
}

/// A slot's commonest label, and how often it was seen.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Lead {
    pub rank: u8,
    pub count: u32,
}

/// A new target for an arc.
pub type Edit = (usize, u32);

pub struct Routing<'a> {
    pub tree: &'a Preorder,
    pub start: usize,
    /// Each arc's target.
    pub next: Vec<u32>,
    pub places: Vec<Place>,
    /// How many prefixes end with each arc, and in each state.
    pub uses: Vec<u32>,
    pub visits: Vec<u32>,
    pub leads: Vec<Lead>,
    pub mistakes: usize,
    /// In nanoseconds, roughly.
    pub work: u64,
    /// What the change on trial touched: arcs and states that may have come into or out of use, and slots with their
    /// former leads.
    pub flipped_arcs: Vec<usize>,
    pub flipped_states: Vec<usize>,
    pub former_leads: Vec<(usize, Lead)>,
    /// The committed prefixes of each arc, and each prefix's position among them.
    users: Vec<Vec<u32>>,
    positions: Vec<u32>,
    counts: Vec<u32>,
    is_touched: Vec<bool>,
    former_targets: Vec<Edit>,
    moves: Vec<(u32, Place, Place)>,
    is_counted: bool,
}

impl<'a> Routing<'a> {
    /// Routes `tree` through `machine`, with room for `capacity` states. Missing arcs and spare states loop.
    pub fn new(tree: &'a Preorder, machine: &Machine, capacity: usize, meter: &mut Meter) -> Result<Self, Spent> {
        let (arcs, start) = (capacity * tree.symbols, machine.start().index());
        let slots = if tree.mealy { arcs } else { capacity };
        let target = |arc: usize| {
            let (state, symbol) = (StateId::new(arc / tree.symbols), Symbol::new(arc % tree.symbols));
            let known = (state.index() < machine.state_count()).then(|| machine.next(state, symbol)).flatten();
            known.unwrap_or(state).index() as u32
        };
        let (mut next, mut users, mut places) = (Vec::new(), Vec::new(), Vec::with_capacity(tree.prefixes.len()));
        meter.for_each(0..arcs, |arc| {
            next.push(target(arc));
            users.push(Vec::new());
        })?;
        places.push(Place { arc: 0, state: start as u32 });
        let mut routing = Self {
            tree,
            start,
            next,
            places,
            uses: vec![0; arcs],
            visits: vec![0; capacity],
            leads: vec![Lead { rank: UNLABELLED, count: 0 }; slots],
            mistakes: tree.observations,
            work: 30 * (tree.prefixes.len() + arcs) as u64,
            flipped_arcs: Vec::new(),
            flipped_states: Vec::new(),
            former_leads: Vec::new(),
            users,
            positions: vec![0; tree.prefixes.len()],
            counts: vec![0; slots * tree.ranks],
            is_touched: vec![false; slots],
            former_targets: Vec::new(),
            moves: Vec::new(),
            is_counted: false,
        };
        routing.visits[start] = 1;
        routing.count_labels(0, routing.places[0], 1);
        meter.for_each(1..tree.prefixes.len(), |prefix| {
            let place = routing.place_of(prefix);
            routing.places.push(place);
            routing.count(prefix, place, 1);
            routing.enlist(prefix, place);
        })?;
        routing.elect();
        routing.commit(meter)?;
        Ok(routing)
    }

    #[inline]
    fn place_of(&self, prefix: usize) -> Place {
        let step = self.tree.prefixes[prefix];
        let arc = self.places[step.parent as usize].state * self.tree.symbols as u32 + u32::from(step.symbol);
        Place { arc, state: self.next[arc as usize] }
    }

    #[inline]
    fn slot(&self, place: Place) -> usize {
        (if self.tree.mealy { place.arc } else { place.state }) as usize
    }

    /// Whether a label would be wrong at `place`. It never is in a slot that has none yet.
    #[inline]
    pub fn disputes(&self, place: Place, label: u8) -> bool {
        let given = self.leads[self.slot(place)].rank;
        (given != label) & (given != UNLABELLED) & (label != UNLABELLED)
    }

    /// Tries a change. Gives up, and returns false, once it has spoilt `patience` more labels than it has mended.
    /// Either way, [`commit`](Self::commit) or [`roll_back`](Self::roll_back) must follow; after false, the latter.
    pub fn attempt(&mut self, edits: &[Edit], patience: i32, meter: &mut Meter) -> Result<bool, Spent> {
        for &(arc, target) in edits {
            self.former_targets.push((arc, std::mem::replace(&mut self.next[arc], target)));
        }
        let went_through = self.rerun_users(edits, patience, meter)?;
        self.work += 60 + 9 * self.moves.len() as u64;
        if went_through {
            meter.for_each(0..self.moves.len(), |index| {
                let (prefix, from, to) = self.moves[index];
                self.count(prefix as usize, to, 1);
                self.count(prefix as usize, from, -1);
            })?;
            self.work += 15 * self.moves.len() as u64;
            self.elect();
        }
        self.is_counted = went_through;
        Ok(went_through)
    }

    #[inline]
    fn rerun_users(&mut self, edits: &[Edit], patience: i32, meter: &mut Meter) -> Result<bool, Spent> {
        let mut spoilt = 0;
        for &(arc, _) in edits {
            for user in 0..self.users[arc].len() {
                let moved = self.moves.len();
                if !self.rerun(self.users[arc][user] as usize, &mut spoilt, patience) {
                    return Ok(false);
                }
                meter.count(1 + self.moves.len() - moved)?;
            }
        }
        Ok(true)
    }

    #[inline]
    fn rerun(&mut self, top: usize, spoilt: &mut i32, patience: i32) -> bool {
        let (mut prefix, end) = (top, self.tree.prefixes[top].end as usize);
        while prefix < end {
            let (step, from, to) = (self.tree.prefixes[prefix], self.places[prefix], self.place_of(prefix));
            if from != to {
                self.places[prefix] = to;
                self.moves.push((prefix as u32, from, to));
                *spoilt += i32::from(self.disputes(to, step.label)) - i32::from(self.disputes(from, step.label));
                if *spoilt > patience {
                    return false;
                }
            }
            prefix = if from.state == to.state { step.end as usize } else { prefix + 1 };
        }
        true
    }

    #[inline]
    fn count(&mut self, prefix: usize, place: Place, sign: i32) {
        let flips = |total: &mut u32| {
            *total = total.wrapping_add_signed(sign);
            *total == u32::from(sign > 0)
        };
        if flips(&mut self.uses[place.arc as usize]) {
            self.flipped_arcs.push(place.arc as usize);
        }
        if flips(&mut self.visits[place.state as usize]) {
            self.flipped_states.push(place.state as usize);
        }
        self.count_labels(prefix, place, sign);
    }

    #[inline]
    fn count_labels(&mut self, prefix: usize, place: Place, sign: i32) {
        if self.tree.prefixes[prefix].label == UNLABELLED {
            return;
        }
        let slot = self.slot(place);
        for &(rank, count) in self.tree.labels(prefix) {
            let total = &mut self.counts[slot * self.tree.ranks + rank as usize];
            *total = total.wrapping_add_signed(sign * count as i32);
        }
        if !std::mem::replace(&mut self.is_touched[slot], true) {
            self.former_leads.push((slot, self.leads[slot]));
        }
    }

    fn elect(&mut self) {
        for &(slot, former) in &self.former_leads {
            let counts = self.counts[slot * self.tree.ranks..][..self.tree.ranks].iter().zip(0..);
            let lead = |best: Lead, (&count, rank)| if count > best.count { Lead { rank, count } } else { best };
            self.leads[slot] = counts.fold(Lead { rank: UNLABELLED, count: 0 }, lead);
            self.mistakes = self.mistakes.wrapping_add_signed(former.count as isize - self.leads[slot].count as isize);
        }
        self.work += (self.former_leads.len() * (4 + self.tree.ranks)) as u64;
    }

    fn enlist(&mut self, prefix: usize, place: Place) {
        self.positions[prefix] = self.users[place.arc as usize].len() as u32;
        self.users[place.arc as usize].push(prefix as u32);
    }

    pub fn commit(&mut self, meter: &mut Meter) -> Result<(), Spent> {
        meter.for_each(0..self.moves.len(), |index| {
            let (prefix, from, to) = self.moves[index];
            if from.arc != to.arc {
                let (users, position) = (&mut self.users[from.arc as usize], self.positions[prefix as usize]);
                users.swap_remove(position as usize);
                if let Some(&displaced) = users.get(position as usize) {
                    self.positions[displaced as usize] = position;
                }
                self.enlist(prefix as usize, to);
            }
        })?;
        self.work += 8 * self.moves.len() as u64;
        self.forget();
        Ok(())
    }

    pub fn roll_back(&mut self, meter: &mut Meter) -> Result<(), Spent> {
        let last = self.moves.len().saturating_sub(1);
        meter.for_each(0..self.moves.len(), |from_last| {
            let (prefix, from, to) = self.moves[last - from_last];
            self.places[prefix as usize] = from;
            if self.is_counted {
                self.count(prefix as usize, from, 1);
                self.count(prefix as usize, to, -1);
            }
        })?;
        for &(slot, former) in self.former_leads.iter().rev() {
            self.mistakes = self.mistakes.wrapping_add_signed(self.leads[slot].count as isize - former.count as isize);
            self.leads[slot] = former;
        }
        self.former_targets.iter().rev().for_each(|&(arc, target)| self.next[arc] = target);
        self.forget();
        Ok(())
    }

    fn forget(&mut self) {
        self.former_leads.drain(..).for_each(|(slot, _)| self.is_touched[slot] = false);
        self.former_targets.clear();
        self.moves.clear();
        self.flipped_arcs.clear();
        self.flipped_states.clear();
    }
}

impl Sketch for Routing<'_> {
    fn shape(&self) -> (usize, usize) {
        (self.visits.len(), self.tree.symbols)
    }

    #[inline]
    fn target(&self, state: usize, symbol: usize) -> Option<usize> {
        let arc = state * self.tree.symbols + symbol;
        (self.uses[arc] > 0).then_some(self.next[arc] as usize)
    }

    #[inline]
    fn output(&self, state: usize, symbol: usize) -> u32 {
        if self.tree.mealy { self.leads[state * self.tree.symbols + symbol].rank.into() } else { 0 }
    }
}

#[cfg(test)]
mod tests {
    use automata::{Evidence, Transitions};
    use proptest::prelude::*;

    use super::*;
    use crate::tests::{cases, kinds, target, tree_of, unmetered};

    proptest! {
        #![proptest_config(cases(200))]

        #[test]
        fn counts_agree_with_running_the_whole_sample_again(
            kind in kinds(),
            seed in any::<u64>(),
            trials in prop::collection::vec((prop::collection::vec((0..12_usize, 0..6_u32), 1..4), 0..30_i32, any::<bool>()), 1..20),
        ) {
            let tree = tree_of(&target(kind, 5, seed), 60, 0.1, seed);
            let meter = &mut unmetered();
            let preorder = Preorder::of(&tree, meter)?;
            let mut routing = Routing::new(&preorder, &target(kind, 4, !seed), 6, meter)?;
            for (edits, patience, is_kept) in trials {
                let before = routing.next.clone();
                if routing.attempt(&edits, patience, meter)? && is_kept {
                    routing.commit(meter)?;
                } else {
                    routing.roll_back(meter)?;
                    prop_assert_eq!(&routing.next, &before);
                }
                let next = |from: StateId, on: Symbol| Some(StateId::new(routing.next[2 * from.index() + on.index()] as usize));
                let evidence = Evidence::of(&Machine::fitted(Transitions::from_fn(6, 2, next), &tree).unwrap(), &tree);
                prop_assert_eq!(routing.mistakes, evidence.mistakes);
                prop_assert!(routing.uses.iter().zip(evidence.arc_uses).all(|(&own, whole)| (own > 0) == (whole > 0)));
            }
        }
    }
}
