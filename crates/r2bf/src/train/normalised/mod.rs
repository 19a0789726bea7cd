//! The first stage of training on a large sample: a network whose state is normalised, so that its neurons sum to 1.
//!
//! Each neuron shares its activity out by the softmax of a row of weights, as in DeepDFA (Umili and Capobianco, 2024).
//! Such a network cannot learn labels by heart as easily as sigmoid neurons can, and a step is [cheap](kernel). Large
//! steps on random parts of the sample, with strong weight decay, shake it out of all that only some strings support.
//! They cool as the start goes on. The largest weights then name a machine, from which R²BF networks start.

mod halves;
mod kernel;
#[cfg(test)]
mod tests;

use automata::{Candidate, LearnerError, Machine, Noise, StateId, Task, Transitions};
use base::{Budget, SeededRng, seeded};
use burn::module::{Module, Param};
use burn::optim::AdamWConfig;
use burn::tensor::{Device, Tensor, TensorData};
use neural::optimiser::{Optimiser, numbers};
use rand::RngExt;
use rand::seq::IndexedRandom;
use rand_distr::StandardNormal;
use rayon::prelude::*;

use super::fused::padded;
use super::model::End;
use halves::Halves;
use kernel::{Problem, Workspace};

/// The path under a run's seed that starts draw from.
const STARTS_PATH: u64 = 0x5242_0002;
const STARTS: u64 = 2;
/// The share of the labels that a step draws, with repeats.
const DRAWN: f64 = 0.4;
const WEIGHT_DECAY: f32 = 0.08;
/// The first and the last learning rate. Above them nothing is learned, and below them the noise is.
const RATES: [f64; 2] = [2.6, 1.7];
/// The closing steps, which take all labels at a low rate.
const SETTLING: (usize, f64) = (40, 0.3);
/// Even a clean sample is allowed this share of wrong labels, or each mistake of a rough machine would weigh too much.
const LEAST_FLIP_RATE: f32 = 0.1;
/// Neurons and steps, round by round. The last goes on.
const EFFORTS: [(usize, usize); 5] = [(64, 300), (96, 500), (128, 700), (128, 1500), (160, 2000)];
/// The counted microseconds of a step, above which a network has fewer neurons and then fewer steps.
const STEP_WORK: f64 = 4000.0;
const FEWEST_NEURONS: usize = 32;

#[derive(Module, Debug)]
struct Normalised {
    /// A row for each symbol and neuron, and then one of outputs. Neuron 0 starts with all the activity.
    weights: Param<Tensor<2>>,
}

/// The starts of one round.
struct Plan<'a> {
    halves: Halves,
    symbols: usize,
    neurons: usize,
    steps: usize,
    flip_rate: f32,
    device: &'a Device,
}

/// The best machine of the starts of round `turn`, and their work. `device` has autodiff, and is a processor.
pub(super) fn best_machine(
    task: &Task,
    ends: &[End],
    turn: u64,
    device: &Device,
    budget: &Budget,
) -> Result<(Candidate, u64), LearnerError> {
    let plan = Plan::new(task, ends, turn, device);
    let start = |number| {
        let weights = plan.train(&mut seeded(task.seed, &[STARTS_PATH, turn, number]), budget);
        extract::prune(&Machine::fitted(plan.strongest_arcs(&weights), task.tree)?, task, budget)
    };
    let pruned = (0..STARTS).into_par_iter().map(start).collect::<Result<Vec<_>, _>>()?;
    let training = (STARTS as usize * (plan.steps + SETTLING.0)) as f64 * plan.step_work();
    let work = training as u64 + pruned.iter().map(|pruned| pruned.work).sum::<u64>();
    let scored = pruned.into_iter().map(|it| Candidate { score: task.scorer.score(&it.machine), machine: it.machine });
    Ok((scored.min_by_key(|candidate| candidate.score).expect("a round has starts"), work))
}

impl<'a> Plan<'a> {
    fn new(task: &Task, ends: &[End], turn: u64, device: &'a Device) -> Self {
        let (neurons, steps) = EFFORTS[(turn as usize).min(EFFORTS.len() - 1)];
        let known_rate = if let Noise::Rate(rate) = task.scorer.noise() { rate as f32 } else { 0.0 };
        let (halves, symbols) = (Halves::of(task.tree, ends), task.tree.signature().inputs().len());
        let mut plan = Self { halves, symbols, neurons, steps, flip_rate: known_rate.max(LEAST_FLIP_RATE), device };
        while plan.neurons > FEWEST_NEURONS && plan.step_work() > STEP_WORK {
            plan.neurons = padded(plan.neurons * 3 / 4).min(plan.neurons - padded(1));
        }
        plan.steps = (steps as f64 * (STEP_WORK / plan.step_work()).min(1.0)) as usize;
        plan
    }

    /// The microseconds that a step takes. A count, which no clock affects.
    fn step_work(&self) -> f64 {
        let (rows, drawn) = (self.halves.rows() as f64, DRAWN * self.halves.pairs.len() as f64);
        let neurons = self.neurons as f64;
        50.0 + neurons * (neurons * (9e-5 * rows + 0.01 * self.symbols as f64) + 5e-4 * (drawn + rows))
    }

    /// The weights of one start, as they stand when it ends or the budget is spent.
    fn train(&self, rng: &mut SeededRng, budget: &Budget) -> Vec<f32> {
        let shape = [self.symbols * self.neurons + 1, self.neurons];
        let mut weights: Vec<f32> = rng.sample_iter(StandardNormal).take(shape[0] * shape[1]).collect();
        let mut module = Normalised { weights: Param::from_data(TensorData::new(weights.clone(), shape), self.device) };
        let inner_device = module.weights.val().inner().device();
        let adam = AdamWConfig::new().with_beta_2(0.99).with_epsilon(1e-8).with_weight_decay(WEIGHT_DECAY);
        let (mut optimiser, mut workspace) = (Optimiser::new(&adam, None), Workspace::default());
        let (pairs, mut drawn) = (&self.halves.pairs, Vec::new());
        for step in (0..self.steps + SETTLING.0).take_while(|_| !budget.is_spent()) {
            let (batch, rate) = if step < self.steps {
                drawn.clear();
                drawn.extend((0..(DRAWN * pairs.len() as f64) as usize).filter_map(|_| pairs.choose(rng).copied()));
                (&drawn, RATES[0] * (RATES[1] / RATES[0]).powf(step as f64 / self.steps as f64))
            } else {
                (pairs, SETTLING.1)
            };
            let (halves, neurons, flip_rate) = (&self.halves, self.neurons, self.flip_rate);
            let gradient =
                kernel::gradient(Problem { halves, neurons, weights: &weights, batch, flip_rate }, &mut workspace);
            let gradient = Tensor::from_data(TensorData::new(gradient, shape), &inner_device);
            module = optimiser.step_along(module, [gradient], rate);
            weights = numbers(module.weights.val());
        }
        weights
    }

    fn strongest_arcs(&self, weights: &[f32]) -> Transitions {
        Transitions::from_fn(self.neurons, self.symbols, |state, symbol| {
            let row = &weights[(symbol.index() * self.neurons + state.index()) * self.neurons..][..self.neurons];
            (0..self.neurons).max_by(|&a, &b| row[a].total_cmp(&row[b])).map(StateId::new)
        })
    }
}
