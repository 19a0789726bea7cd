//! Local search on a stochastic machine: redirect an arc, split a state, or merge two.
//!
//! The score is the likelihood of the log, less the cost of naming the arcs. A sweep visits each arc and each state
//! once, and weighs in full only the few targets that best predict the events which follow.

use std::cmp::Reverse;

use base::{Budget, SeededRng};
use induce::Dirichlet;
use rand::RngExt;

use super::corpus;
use super::naming::Naming;
use super::routing::Routing;
use crate::counts::{Counts, NOWHERE, Variant};

/// The strengths of prior among which a machine's own counts choose.
const STRENGTHS: [f64; 7] = [0.125, 0.25, 0.5, 1.0, 2.0, 4.0, 8.0];
/// The one that merging uses.
const USUAL_STRENGTH: usize = 4;
/// The targets weighed for a busy arc. A thin one is cheap to weigh, and its followers say little, so it gets more.
const LEAST_TARGETS: usize = 4;
const TARGETS_TIMES_USES: usize = 96;
/// A sweep that gains fewer nats ends the search.
const LEAST_GAIN: f64 = 0.5;

/// What all searches on one log share.
pub struct Polisher {
    priors: Vec<Dirichlet>,
    max_states: usize,
}

/// A machine with its score, in nats.
#[derive(Clone)]
pub struct Scored {
    pub machine: Counts,
    pub score: f64,
}

impl Polisher {
    pub fn new(corpus: &[Variant], width: usize, max_states: usize) -> Self {
        let shares = corpus::shares(corpus, width);
        Self { priors: STRENGTHS.iter().map(|&strength| Dirichlet::new(&shares, strength)).collect(), max_states }
    }

    pub fn usual_prior(&self) -> &Dirichlet {
        &self.priors[USUAL_STRENGTH]
    }

    fn best_prior(&self, machine: &Counts) -> (&Dirichlet, f64) {
        let scored = self.priors.iter().map(|prior| (prior, machine.likelihood(prior)));
        scored.fold((self.usual_prior(), f64::NEG_INFINITY), |best, other| if other.1 > best.1 { other } else { best })
    }

    /// The best machine met in one sweep at each of `heats`, and then in cold ones until they stop paying.
    /// It also stops after `work` nanoseconds, as they are counted, and takes what it used from that.
    pub fn polish(
        &self,
        start: &Counts,
        corpus: &[Variant],
        heats: &[f64],
        work: &mut u64,
        rng: &mut SeededRng,
        budget: &Budget,
    ) -> Scored {
        let mut routing = Routing::new(start, corpus);
        let (mut prior, mut score) = self.refit(&mut routing);
        let mut best = Scored { machine: routing.machine.trimmed(), score };
        for heat in heats.iter().copied().chain(std::iter::repeat(0.0)) {
            let mut sweep = Sweep {
                polisher: self,
                chances: log_chances(&routing, prior),
                routing: &mut routing,
                prior,
                heat,
                rng,
            };
            let is_whole = sweep.run(*work, budget);
            let before = score;
            (prior, score) = self.refit(&mut routing);
            if score > best.score {
                best = Scored { machine: routing.machine.trimmed(), score };
            }
            if !is_whole || (heat == 0.0 && score < before + LEAST_GAIN) {
                break;
            }
        }
        *work = work.saturating_sub(routing.work);
        best
    }

    /// The prior that suits the machine best, and the machine's score under it.
    fn refit(&self, routing: &mut Routing) -> (&Dirichlet, f64) {
        routing.naming = Naming::fitted(&routing.machine);
        routing.work += 60 * routing.machine.counts.len() as u64;
        let (prior, likelihood) = self.best_prior(&routing.machine);
        (prior, likelihood - routing.naming.total)
    }
}

fn log_chances(routing: &Routing, prior: &Dirichlet) -> Vec<f32> {
    let width = routing.machine.width;
    let chance = |(arc, &count): (usize, &u32)| {
        ((f64::from(count) + prior.weight(arc % width))
            / (f64::from(routing.visits[arc / width]) + prior.weight(width)))
        .ln() as f32
    };
    routing.machine.counts.iter().enumerate().map(chance).collect()
}

struct Sweep<'a> {
    polisher: &'a Polisher,
    routing: &'a mut Routing,
    prior: &'a Dirichlet,
    /// Each state's log chance of each event, as the sweep began.
    chances: Vec<f32>,
    heat: f64,
    rng: &'a mut SeededRng,
}

impl Sweep<'_> {
    /// False if it was cut short.
    fn run(&mut self, work: u64, budget: &Budget) -> bool {
        let Counts { targets, counts, .. } = &self.routing.machine;
        let mut arcs: Vec<u32> = (0..targets.len() as u32).filter(|&arc| targets[arc as usize] != NOWHERE).collect();
        arcs.sort_by_key(|&arc| Reverse(counts[arc as usize]));
        let states = self.routing.visits.len() as u32;
        let may_go_on = |routing: &Routing| routing.work < work && !budget.is_spent();
        let arcs_done = arcs.iter().all(|&arc| {
            self.improve(&[arc]);
            may_go_on(self.routing)
        });
        arcs_done
            && (0..states).all(|state| {
                let targets = &self.routing.machine.targets;
                let entering: Vec<u32> =
                    (0..targets.len() as u32).filter(|&arc| targets[arc as usize] == state).collect();
                self.routing.work += targets.len() as u64;
                self.improve_entrances(entering);
                may_go_on(self.routing)
            })
    }

    /// Moves all the arcs into a state together, and then those of each event.
    fn improve_entrances(&mut self, mut arcs: Vec<u32>) {
        let width = self.routing.machine.width as u32;
        if arcs.len() < 2 || self.improve(&arcs) {
            return;
        }
        arcs.sort_by_key(|arc| arc % width);
        for alike in arcs.chunk_by(|a, b| a % width == b % width).filter(|alike| (2..arcs.len()).contains(&alike.len()))
        {
            if self.improve(alike) {
                return;
            }
        }
    }

    /// Leads `arcs`, which share a target, to the best one. Heat blurs the gains. Tells whether they moved.
    fn improve(&mut self, arcs: &[u32]) -> bool {
        let current = self.routing.machine.targets[arcs[0] as usize];
        if current == NOWHERE {
            return false;
        }
        let uses = self.routing.uses_of(arcs);
        let mut targets = self.likely_targets(&uses, current);
        if self.routing.visits.iter().filter(|&&visits| visits > 0).count() < self.polisher.max_states {
            targets.push(self.routing.spare_state());
        }
        let mut best = (self.blur() + 1e-6, current);
        for target in targets {
            let gain = self.routing.weigh(arcs, &uses, target, self.prior) + self.blur();
            if gain > best.0 {
                best = (gain, target);
            }
        }
        if best.1 != current {
            self.routing.redirect(arcs, &uses, best.1);
        }
        best.1 != current
    }

    /// Gumbel noise, under which the largest gain is a draw from the Gibbs distribution.
    fn blur(&mut self) -> f64 {
        if self.heat == 0.0 { 0.0 } else { -self.heat * (-self.rng.random_range(f64::EPSILON..1.0).ln()).ln() }
    }

    fn likely_targets(&mut self, uses: &[u32], current: u32) -> Vec<u32> {
        let followers = self.routing.followers(uses);
        let fit = |row: &[f32]| followers.iter().map(|&(event, count)| count * row[event]).sum::<f32>();
        let rows = (0..).zip(self.chances.chunks(self.routing.machine.width));
        let live = rows.filter(|&(state, _)| state != current && self.routing.visits[state as usize] > 0);
        let mut fits: Vec<(u32, f32)> = live.map(|(state, row)| (state, fit(row))).collect();
        self.routing.work += (fits.len() * (20 + followers.len()) + self.routing.machine.width) as u64;
        fits.sort_unstable_by(|a, b| b.1.total_cmp(&a.1).then(a.0.cmp(&b.0)));
        fits.into_iter()
            .take(LEAST_TARGETS.max(TARGETS_TIMES_USES / uses.len().max(1)).min(24))
            .map(|(state, _)| state)
            .collect()
    }
}
