//! The search for a machine's states and arcs: merging, then polish, in rounds that widen and shake.

use automata::Transitions;
use base::{Budget, Symbol};
use induce::TraceMerge;

use super::corpus::{size, thinned};
use super::polish::{Polisher, Scored};
use crate::counts::{Counts, NOWHERE, Variant};
use crate::partition::Partition;

/// The events that the search looks at, and those that a last polish does.
pub const SEARCHED_EVENTS: usize = 200_000;
const POLISHED_EVENTS: usize = 2_000_000;
/// The work that one polish may take, in nanoseconds as they are counted.
const POLISH_WORK: u64 = 1_500_000_000;
/// A node that fewer traces reach is not made a state by merging. Polish may still split it off.
const LEAST_VISITS: u32 = 10;
const WIDEST_BEAM: usize = 16;
/// The events that a counter may count, and the values at which it may stop.
const COUNTED_EVENTS: usize = 16;
const COUNTER_LIMITS: [usize; 2] = [1, 5];
const HEATS: [f64; 6] = [1.5, 1.3, 1.1, 0.9, 0.7, 0.4];

/// A search on one set of traces.
pub struct Search<'a> {
    sample: Vec<Variant<'a>>,
    width: usize,
    max_states: usize,
    seed: u64,
    polisher: Polisher,
}

impl<'a> Search<'a> {
    pub fn new(sample: Vec<Variant<'a>>, width: usize, max_states: usize, seed: u64) -> Self {
        Self { polisher: Polisher::new(&sample, width, max_states), sample, width, max_states, seed }
    }

    /// One try, and the work that it took. Round 0 merges greedily, and round 1 starts from the last event alone.
    /// After that, every fourth merges with a wider beam, every fourth unrolls the `best` machine so far, and the
    /// others shake it.
    pub fn round(&self, round: u64, best: Option<&Scored>, budget: &Budget) -> (Scored, u64) {
        let (start, heats, merging) = match (round, best) {
            (1, _) => (self.by_last_event(), &[][..], 0),
            (_, Some(best)) if round % 4 == 2 => {
                let (machine, work) = self.unrolled(&best.machine, round as usize / 4);
                (machine, &[][..], work)
            }
            (_, Some(best)) if !round.is_multiple_of(4) => (best.machine.clone(), &HEATS[..], 0),
            _ => {
                let width = (1 << (round / 2).min(8)).min(WIDEST_BEAM);
                let (machine, work) = self.merged(width, (round as u32).wrapping_mul(0x9e37_79b9), budget);
                (machine, &[][..], work)
            }
        };
        let (mut left, rng) = (POLISH_WORK, &mut base::seeded(self.seed, &[round]));
        let scored = self.polisher.polish(&start, &self.sample, heats, &mut left, rng, budget);
        tracing::debug!(round, states = scored.machine.states(), score = scored.score, "searched");
        (scored, merging + POLISH_WORK - left)
    }

    /// More of `corpus` than a search looks at, if it has more.
    pub fn larger_sample(corpus: &[Variant<'a>]) -> Option<Vec<Variant<'a>>> {
        (size(corpus) > SEARCHED_EVENTS).then(|| thinned(corpus, POLISHED_EVENTS))
    }

    pub fn polished_on(&self, machine: &Counts, sample: &[Variant], budget: &Budget) -> Counts {
        let rng = &mut base::seeded(self.seed, &[]);
        self.polisher.polish(machine, sample, &[], &mut (4 * POLISH_WORK), rng, budget).machine
    }

    fn merged(&self, width: usize, shuffle: u32, budget: &Budget) -> (Counts, u64) {
        let (prior, max_states) = (self.polisher.usual_prior(), self.max_states);
        let merge = TraceMerge { prior, width, max_states, least_visits: LEAST_VISITS, shuffle };
        merge
            .run(&self.sample, budget)
            .map_or((Counts::blank(1, self.width), 0), |(arcs, work)| (uncounted(&arcs), 1000 * work))
    }

    /// `machine` with a counter of one event beside it, so that each time round a loop has its own states. No small
    /// change leads there. The counters are ranked by their scores, and `rank` picks one.
    fn unrolled(&self, machine: &Counts, rank: usize) -> (Counts, u64) {
        let with_counter = |event: usize, most: usize| {
            let mut product = Counts::blank(machine.states() * (most + 1), self.width);
            for (arc, target) in product.targets.iter_mut().enumerate() {
                let (count, own) = (arc / machine.targets.len(), machine.targets[arc % machine.targets.len()]);
                let count = (count + usize::from(arc % self.width == event)).min(most);
                *target = if own == NOWHERE { NOWHERE } else { (count * machine.states()) as u32 + own };
            }
            product.recounted(&self.sample, &Partition::trivial(self.width))
        };
        let limits = COUNTER_LIMITS.into_iter().filter(|most| machine.states() * (most + 1) <= self.max_states);
        let counters =
            limits.flat_map(|most| self.commonest_events(COUNTED_EVENTS).into_iter().map(move |event| (event, most)));
        // Polish will fuse most of the copies again, so their arcs are not charged for yet.
        let gain = |&(event, most): &(usize, usize)| {
            (with_counter(event, most).likelihood(self.polisher.usual_prior()), event, most)
        };
        let mut ranked: Vec<_> = counters.map(|counter| gain(&counter)).collect();
        ranked.sort_by(|a, b| b.0.total_cmp(&a.0));
        let work = ranked.len() * (5 * size(&self.sample) + 100 * machine.targets.len());
        (ranked.get(rank).map_or_else(|| machine.clone(), |&(_, event, most)| with_counter(event, most)), work as u64)
    }

    fn commonest_events(&self, most: usize) -> Vec<usize> {
        let (prior, mut events) = (self.polisher.usual_prior(), Vec::from_iter(0..self.width - 1));
        events.sort_by(|&a, &b| prior.weight(b).total_cmp(&prior.weight(a)));
        events.truncate(most);
        events
    }

    /// A state for each of the commonest events, to which that event leads from everywhere.
    fn by_last_event(&self) -> Counts {
        let events = self.commonest_events(self.max_states - 1);
        let mut machine = Counts::blank(events.len() + 1, self.width);
        for row in machine.targets.chunks_mut(self.width) {
            (1..).zip(&events).for_each(|(state, &event)| row[event] = state);
        }
        machine
    }
}

fn uncounted(arcs: &Transitions) -> Counts {
    let next = |state| {
        (0..arcs.symbol_count())
            .map(move |event| arcs.next(state, Symbol::new(event)).map_or(NOWHERE, |to| to.index() as u32))
    };
    Counts { targets: arcs.states().flat_map(next).collect(), ..Counts::blank(arcs.state_count(), arcs.symbol_count()) }
}
