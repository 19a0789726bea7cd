//! Following a trace through the machine, and giving each step a probability.
//!
//! The filter holds a belief over states, which is mostly one state. A thin arc may lead to the wrong place, and an
//! event with no arc may be a stray or a jump. In both cases some belief goes to where that event usually leads, so a
//! trace that leaves the machine finds its way back. Each step's chances sum to 1 at most, whatever the belief.

use base::Symbol;

use crate::contexts::{Backoff, Context};
use crate::counts::{Counts, NOWHERE};
use crate::partition::Partition;
use crate::rules;
use crate::smoothing::{Smoothing, USUAL_VISITS};

/// A state that holds less of the belief than this is dropped.
const FAINT: f64 = 1e-4;
/// The most states among which lost belief is shared.
const MOST_RETURNS: usize = 100;

#[derive(Clone, Copy, Debug)]
struct Arc {
    target: u32,
    chance: f32,
    doubt: f32,
}

/// A model's probabilities. Events are numbered as in the machine, and the number after the end's is any unknown one.
#[derive(Clone, Debug)]
pub struct Tables {
    /// One more than the machine's, for the unknown event.
    width: usize,
    arcs: Vec<Arc>,
    escapes: Vec<f64>,
    /// For each event, the states to which it mostly leads, with their shares, the largest first.
    returns: Vec<Vec<(u32, f64)>>,
    backoff: Backoff,
    stay: f64,
    measurable_bits: f64,
    is_new: Vec<bool>,
    novelty_bits: f64,
}

impl Tables {
    pub fn new(machine: &Counts, classes: &Partition, contexts: &[Context], smoothing: &Smoothing) -> Self {
        let (pooled, totals) = (classes.pooled(machine), machine.event_totals());
        let (shares, mut arcs, mut escapes) = (classes.shares(&totals), Vec::new(), Vec::new());
        for (row, targets) in pooled.counts.chunks(pooled.width).zip(pooled.targets.chunks(pooled.width)) {
            let seen = row.iter().filter(|&&count| count > 0).map(|&count| f64::from(count));
            let (kinds, visits) = (seen.clone().count() as f64, seen.sum::<f64>());
            let escape = smoothing.escape * kinds * (visits / USUAL_VISITS).powf(-smoothing.escape_decay);
            let scale = (1.0 - smoothing.blend) / (visits - smoothing.discount * kinds + escape);
            escapes.push(smoothing.blend + scale * escape);
            let arc = |(event, share): (usize, &f64)| {
                let (count, target) = (f64::from(row[classes.class_of(event)]), targets[classes.class_of(event)]);
                let chance = if count > 0.0 { share * scale * (count - smoothing.discount) } else { 0.0 };
                let doubt = smoothing.leak + (1.0 - smoothing.leak) / (1.0 + smoothing.trust * count * count);
                // Rounded down, so that no sum passes 1.
                Arc { target, chance: (chance as f32).next_down().max(0.0), doubt: doubt as f32 }
            };
            arcs.extend(shares.iter().enumerate().map(arc).chain([Arc { target: NOWHERE, chance: 0.0, doubt: 1.0 }]));
        }
        let by_class = returns(&pooled, smoothing.spread);
        let of_event =
            |event: usize| by_class[if event < machine.width { classes.class_of(event) } else { pooled.width }].clone();
        let (returns, backoff) =
            ((0..=machine.width).map(of_event).collect(), Backoff::new(&totals, contexts, smoothing));
        let (measurable_bits, is_new) =
            ((totals.iter().sum::<u64>() as f64).log2(), totals.iter().chain([&0]).map(|&total| total == 0).collect());
        let lone_events = totals.iter().filter(|&&total| total == 1).count() as u64;
        let novelty_bits = rules::bits_for(1 + totals[machine.end()] / (1 + lone_events));
        Self {
            width: machine.width + 1,
            arcs,
            escapes,
            returns,
            backoff,
            stay: smoothing.stay,
            measurable_bits,
            is_new,
            novelty_bits,
        }
    }

    pub fn end(&self) -> Symbol {
        Symbol::new(self.width - 2)
    }

    pub fn unknown(&self) -> Symbol {
        Symbol::new(self.width - 1)
    }
}

/// A `spread` of the belief goes to all states alike. An event that has no arc at all leads to the busiest.
fn returns(machine: &Counts, spread: f64) -> Vec<Vec<(u32, f64)>> {
    let shares = |event: usize| {
        let mut weights = vec![0.0; machine.states()];
        let arcs = (event..machine.counts.len()).step_by(machine.width).filter(|_| event < machine.end());
        arcs.filter(|&arc| machine.counts[arc] > 0)
            .for_each(|arc| weights[machine.targets[arc] as usize] += f64::from(machine.counts[arc]));
        if weights.iter().all(|&weight| weight == 0.0) {
            weights = (0..machine.states()).map(|state| machine.visits(state) as f64).collect();
        }
        let (sum, even) = (weights.iter().sum::<f64>(), spread / weights.len() as f64);
        let mut shares: Vec<(u32, f64)> =
            (0..).zip(weights.iter().map(|weight| (1.0 - spread) * weight / sum + even)).collect();
        shares.sort_by(|a, b| b.1.total_cmp(&a.1));
        shares.truncate(MOST_RETURNS);
        shares
    };
    (0..=machine.width).map(shares).collect()
}

/// A trace on its way through a machine.
pub struct Filter<'a> {
    tables: &'a Tables,
    history: Vec<Symbol>,
    belief: Vec<(u32, f64)>,
    /// The next belief, by state, and the states that it has.
    masses: Vec<f64>,
    reached: Vec<u32>,
}

impl<'a> Filter<'a> {
    pub fn new(tables: &'a Tables) -> Self {
        Self {
            tables,
            history: Vec::new(),
            belief: vec![(0, 1.0)],
            masses: vec![0.0; tables.escapes.len()],
            reached: Vec::new(),
        }
    }

    pub fn restart(&mut self) {
        self.history.clear();
        self.belief.clear();
        self.belief.push((0, 1.0));
    }

    /// The events so far.
    pub fn history(&self) -> &[Symbol] {
        &self.history
    }

    /// The chance of each event, and last of the end, coming next.
    pub fn chances(&self) -> Vec<f64> {
        let tables = self.tables;
        let escape: f64 = self.belief.iter().map(|&(state, mass)| mass * tables.escapes[state as usize]).sum();
        let mut chances: Vec<f64> =
            tables.backoff.chances(&self.history).iter().map(|chance| chance * escape).collect();
        for &(state, mass) in &self.belief {
            let arcs = &tables.arcs[state as usize * tables.width..];
            chances.iter_mut().zip(arcs).for_each(|(chance, arc)| *chance += mass * f64::from(arc.chance));
        }
        chances
    }

    /// The chance that the trace ends here.
    #[inline]
    pub fn end_chance(&self) -> f64 {
        let (tables, end) = (self.tables, self.tables.end().index());
        let backed_off = tables.backoff.chance(&self.history, end);
        let chance = |state: usize| {
            f64::from(tables.arcs[state * tables.width + end].chance) + tables.escapes[state] * backed_off
        };
        self.belief.iter().map(|&(state, mass)| mass * chance(state as usize)).sum()
    }

    /// Moves on by `event`, and gives the chance that it had.
    #[inline]
    pub fn step(&mut self, event: Symbol) -> f64 {
        let Self { tables, history, belief, masses, reached } = self;
        let backed_off = tables.backoff.chance(history, event.index());
        let mut add = |state: u32, mass: f64| {
            if masses[state as usize] == 0.0 {
                reached.push(state);
            }
            masses[state as usize] += mass;
        };
        let (mut chance, mut lost) = (0.0, 0.0);
        for (state, mass) in belief.drain(..) {
            let arc = tables.arcs[state as usize * tables.width + event.index()];
            let mass = mass * (f64::from(arc.chance) + tables.escapes[state as usize] * backed_off);
            let (target, doubt) =
                if arc.target == NOWHERE { (state, 1.0 - tables.stay) } else { (arc.target, f64::from(arc.doubt)) };
            add(target, mass * (1.0 - doubt));
            (chance, lost) = (chance + mass, lost + mass * doubt);
        }
        let faint = FAINT * chance;
        for &(state, share) in tables.returns[event.index()].iter().take_while(|&&(_, share)| share * lost >= faint) {
            add(state, share * lost);
        }
        let moved = reached.drain(..).map(|state| (state, std::mem::take(&mut masses[state as usize])));
        belief.extend(moved.filter(|&(_, mass)| mass >= faint));
        let scale = belief.iter().map(|&(_, mass)| mass).sum::<f64>().recip();
        belief.iter_mut().for_each(|(_, mass)| *mass *= scale);
        history.push(event);
        chance
    }

    /// How strange the steps of the trace that was last followed are, which fared as `passage` says.
    ///
    /// It is the bits of the worst step, raised a little by any that come near it, so a long trace of usual steps stays
    /// low. An event that the log never had counts as a broken rule does.
    pub fn surprise(&self, passage: &Passage) -> f64 {
        let (tables, bits) = (self.tables, passage.inverse_sum.log2());
        // A log of n steps cannot tell how far below 1/n a chance lies, so such bits count for little.
        let tempered = bits.min(tables.measurable_bits) + (1.0 + (bits - tables.measurable_bits).max(0.0)).log2();
        tempered + if self.history.iter().any(|event| tables.is_new[event.index()]) { tables.novelty_bits } else { 0.0 }
    }

    /// Follows a whole trace, from the start.
    #[inline]
    pub fn follow(&mut self, events: impl Iterator<Item = Symbol>) -> Passage {
        self.restart();
        let mut passage = Passage::default();
        for event in events {
            let chance = self.step(event);
            passage.add(self.history.len(), chance);
        }
        passage.add(self.history.len() + 1, self.end_chance());
        passage
    }
}

/// A step is odd below this chance. One that follows another so closely is taken for its echo, as after a swap.
const ODD_CHANCE: f64 = 0.002;
const ECHO_STEPS: usize = 2;

/// How a trace fared.
#[derive(Clone, Copy, Debug)]
pub struct Passage {
    /// The probability is `product` × 2^−`bits`, which spares most steps a logarithm.
    bits: f64,
    product: f64,
    inverse_sum: f64,
    least_chance: f64,
    /// The least likely step, counted from 1, or the first of the odd steps that led to it. The end is the last.
    pub worst_step: usize,
    /// The chance that this step had.
    pub worst_chance: f64,
    /// The first and the last of the latest odd steps, and the chance of the first.
    stray: Option<(usize, usize, f64)>,
}

impl Default for Passage {
    fn default() -> Self {
        Self {
            bits: 0.0,
            product: 1.0,
            inverse_sum: 0.0,
            least_chance: f64::INFINITY,
            worst_step: 1,
            worst_chance: 1.0,
            stray: None,
        }
    }
}

impl Passage {
    #[inline]
    fn add(&mut self, step: usize, chance: f64) {
        self.product *= chance;
        if self.product < 1e-50 {
            self.bits -= std::mem::replace(&mut self.product, 1.0).log2();
        }
        self.inverse_sum += chance.recip();
        if chance < ODD_CHANCE {
            let earlier = self.stray.filter(|&(_, last, _)| step - last <= ECHO_STEPS);
            self.stray = Some(earlier.map_or((step, step, chance), |(first, _, own)| (first, step, own)));
        }
        if chance < self.least_chance {
            let stray = self.stray.filter(|_| chance < ODD_CHANCE);
            self.least_chance = chance;
            (self.worst_step, self.worst_chance) = stray.map_or((step, chance), |(first, _, own)| (first, own));
        }
    }

    /// The sum over the steps of one over each chance.
    pub fn odds(&self) -> f64 {
        self.inverse_sum
    }

    pub fn bits(&self) -> f64 {
        (self.bits - self.product.log2()).max(0.0)
    }
}
