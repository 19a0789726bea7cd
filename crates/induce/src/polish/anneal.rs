//! One run of simulated annealing (Kirkpatrick, Gelatt and Vecchi, 1983).
//!
//! It first samples machines about as their posterior would, but with mistakes made cheap, so that states which only
//! patch a wrong arc melt away. Then it cools while mistakes rise to their true price. A sweep tries about arcs × states
//! moves, and each costs what [`Routing`] has to rerun.

use std::f64::consts::LN_2;

use automata::{Machine, Noise, StateId, Task, Transitions};
use base::{Meter, SeededRng, Spent};
use rand::RngExt;

use super::code_length::CodeLength;
use super::moves;
use super::preorder::Preorder;
use super::routing::Routing;

const STAGES: u64 = 16;
/// The first stages keep the starting temperature and price.
const WARM_STAGES: u64 = 10;
const LAST_TEMPERATURE: f64 = 0.15;
/// The least that a mistake costs in the warm stages, in nats.
const LEAST_PRICE: f64 = 1.5;
/// The price of a mistake when the user has ruled them out.
const FORBIDDEN_NATS: f64 = 60.0;
/// A change is given up once it has spoilt this many more labels than it could pay for.
const SPARE_PATIENCE: f64 = 3.0;

pub struct Annealing<'a> {
    pub task: &'a Task<'a>,
    pub tree: &'a Preorder,
    pub temperature: f64,
    /// The most that a mistake costs in the warm stages, in nats.
    pub mistake_cap: f64,
    /// How often each possible redirection is tried, on average.
    pub sweeps: u64,
    /// In microseconds. It cuts the sweeps short.
    pub work_limit: u64,
}

impl Annealing<'_> {
    /// The used and the hinted arcs of the best machine seen, and the work done. Fails only if it never started.
    pub fn run(
        &self,
        start: &Machine,
        matched: &[StateId],
        rng: &mut SeededRng,
        meter: &mut Meter,
    ) -> Result<(Transitions, u64), Spent> {
        let states = start.state_count();
        let capacity = (states + states / 2 + 16).min(self.task.max_states.unwrap_or(usize::MAX)).max(states);
        let mut routing = Routing::new(self.tree, start, capacity, meter)?;
        let mut code = CodeLength::new(&routing, self.task.hint, matched);
        let mut best =
            (code.recompute(&mut routing, meter)? + self.mistake_nats(routing.mistakes), arcs_of(&routing, &code));
        for stage in 0..STAGES {
            let staged = self.stage(stage, &mut routing, &mut code, rng, meter);
            let Ok(machine_nats) = staged.and_then(|()| code.recompute(&mut routing, meter)) else { break };
            let nats = machine_nats + self.mistake_nats(routing.mistakes);
            if nats <= best.0 {
                best = (nats, arcs_of(&routing, &code));
            }
        }
        Ok((best.1, routing.work / 1000))
    }

    fn mistake_nats(&self, mistakes: usize) -> f64 {
        match self.task.scorer.noise() {
            Noise::Rate(0.0) => FORBIDDEN_NATS * mistakes as f64,
            _ => LN_2 * self.task.scorer.mistake_bits(mistakes),
        }
    }

    fn stage(
        &self,
        stage: u64,
        routing: &mut Routing,
        code: &mut CodeLength,
        rng: &mut SeededRng,
        meter: &mut Meter,
    ) -> Result<(), Spent> {
        let cooled = (stage + 1).saturating_sub(WARM_STAGES) as f64 / (STAGES - WARM_STAGES) as f64;
        let between = |first: f64, last: f64| first * (last / first).powf(cooled);
        let temperature = between(self.temperature, LAST_TEMPERATURE);
        let fair_price = (self.mistake_nats(routing.mistakes + 1) - self.mistake_nats(routing.mistakes)).max(0.05);
        // While most labels look like noise, a dearer mistake lets a faint pattern pay for its first states.
        let price = between(fair_price.clamp(LEAST_PRICE.min(self.mistake_cap), self.mistake_cap), fair_price);
        let state_nats = code.state_nats();
        let moves = self.sweeps * (code.arcs.len() * (code.states.len() + 6)) as u64 / STAGES + 8;
        let (limit, mut edits) = (routing.work + 1000 * self.work_limit / STAGES, Vec::new());
        for _ in 0..moves {
            if routing.work >= limit {
                break;
            }
            // Some moves visit every arc.
            meter.count(routing.next.len())?;
            moves::propose(routing, code, rng, &mut edits);
            routing.work += 40;
            if edits.is_empty() {
                continue;
            }
            let (allowance, mistakes) = (-temperature * (1.0 - rng.random::<f64>()).ln(), routing.mistakes as f64);
            let patience = ((allowance + state_nats) / price.max(1.0) + SPARE_PATIENCE) as i32;
            let is_taken = routing.attempt(&edits, patience, meter)? && {
                let left = allowance - price * (routing.mistakes as f64 - mistakes);
                code.adds_less_than(routing, &edits, left, meter)?
            };
            if is_taken { code.commit(routing, meter)? } else { routing.roll_back(meter)? }
        }
        Ok(())
    }
}

/// Spare states are left out from the end only, so that the hint's states keep their numbers.
fn arcs_of(routing: &Routing, code: &CodeLength) -> Transitions {
    let symbols = routing.tree.symbols;
    let states = (0..routing.visits.len()).rfind(|&state| routing.visits[state] > 0 || code.is_hinted[state]);
    let next = |state: StateId, symbol: base::Symbol| {
        let arc = state.index() * symbols + symbol.index();
        (routing.uses[arc] > 0).then(|| StateId::new(routing.next[arc] as usize))
    };
    Transitions::from_fn(states.map_or(1, |last| last + 1), symbols, next).starting_at(StateId::new(routing.start))
}
