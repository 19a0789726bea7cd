//! The training loop of one module. It can stop after any step, and go on from there or from a stored copy.
//!
//! A step is one batch of back-propagation through time and one AdamW update (Loshchilov and Hutter, 2019), so an epoch
//! is linear in the sample.

use automata::PrefixTree;
use base::{Budget, seeded};
use burn::module::Module;
use burn::optim::AdamWConfig;
use burn::tensor::Tensor;
use neural::optimiser::{Arrays, Optimiser};
use rand::RngExt;
use rand::seq::index;
use serde::{Deserialize, Serialize};

use super::fused::Workspace;
use super::model::{Batch, End, Objective, Terms};
use super::recipe::Recipe;
use crate::Curves;

/// Incremental training starts with this many of the shortest examples.
const FIRST_ADMITTED: usize = 16;
/// A wrong label costs at least (0.9 − 0.5)², so below this all are right.
const LEARNED: f32 = 0.16;

/// Gives a module's V as `[starts, 1]`, and its terms.
pub(super) type Index<M> = fn(&M, &Recipe, &Batch, &Objective, &mut Workspace) -> (Tensor<2>, Vec<Terms>);

/// How far training has come. With the seed, this is its whole random state too.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(super) struct Progress {
    steps: usize,
    epoch: usize,
    /// Examples of this epoch that are done.
    position: usize,
    /// How many of the shortest examples are in use.
    admitted: usize,
    /// Set once V is 0 for every start.
    settled: bool,
    /// Counted, in microseconds.
    pub work: f64,
    /// Stored as arrays, since JSON has no NaN. The last entries grow during an epoch.
    #[serde(skip)]
    pub curves: Vec<Curves>,
}

pub(super) struct Descent<M> {
    /// Absent only during a step.
    module: Option<M>,
    index: Index<M>,
    optimiser: Optimiser,
    seed: u64,
    pub progress: Progress,
}

impl<M: Module> Descent<M> {
    pub fn new(module: M, index: Index<M>, recipe: &Recipe, seed: u64) -> Self {
        let admitted = if recipe.incremental { FIRST_ADMITTED } else { usize::MAX };
        let adam = AdamWConfig::new().with_beta_2(0.99).with_weight_decay(recipe.weight_decay);
        let optimiser = Optimiser::new(&adam, Some(recipe.clip_norm));
        Self { module: Some(module), index, optimiser, seed, progress: Progress { admitted, ..Progress::default() } }
    }

    pub fn module(&self) -> &M {
        self.module.as_ref().expect("each step puts the module back")
    }

    pub fn is_done(&self, recipe: &Recipe) -> bool {
        self.progress.settled || self.progress.epoch >= recipe.epochs
    }

    /// Trains until done, or until the budget is spent. `ends` are those of `tree`.
    pub fn advance(&mut self, recipe: &Recipe, tree: &PrefixTree, ends: &[End], budget: &Budget) {
        let (mut batch, mut workspace) = (Batch::default(), Workspace::default());
        let (mut order, mut chosen, mut filled) = (Vec::new(), Vec::new(), Vec::new());
        while !self.is_done(recipe) && !budget.is_spent() {
            let (rate, objective) = recipe.at(self.progress.epoch);
            self.draw_order(recipe, ends, &mut order);
            while self.progress.position < order.len() {
                choose_batch(recipe, &order[self.progress.position..], &mut chosen);
                if chosen != filled {
                    batch.fill(tree, &chosen);
                    filled.clone_from(&chosen);
                }
                if !batch.targets.is_empty() {
                    batch.noise_seed = seeded(self.seed, &[1, self.progress.steps as u64]).random();
                    let terms = self.step(recipe, &batch, &objective, rate, &mut workspace);
                    let depth = chosen.last().map_or(0, |end| end.length as usize);
                    self.progress.work += recipe.step_work(terms.len(), batch.rows(), depth);
                    self.progress.record(&terms);
                }
                self.progress.position += chosen.len();
                if self.progress.position < order.len() && budget.is_spent() {
                    return;
                }
            }
            self.progress.end_epoch(recipe, ends.len(), &objective);
        }
    }

    /// The examples of this epoch, in the order of their batches.
    fn draw_order(&self, recipe: &Recipe, ends: &[End], order: &mut Vec<End>) {
        let ends = &ends[..ends.len().min(self.progress.admitted)];
        order.clear();
        if ends.len() <= recipe.batch_size.min(recipe.epoch_size) {
            order.extend(ends);
        } else {
            let mut rng = seeded(self.seed, &[0, self.progress.epoch as u64]);
            order.extend(
                index::sample(&mut rng, ends.len(), ends.len().min(recipe.epoch_size)).iter().map(|at| ends[at]),
            );
        }
    }

    fn step(
        &mut self,
        recipe: &Recipe,
        batch: &Batch,
        goal: &Objective,
        rate: f64,
        memory: &mut Workspace,
    ) -> Vec<Terms> {
        let (index, terms) = (self.index)(self.module(), recipe, batch, goal, memory);
        let gradients = index.backward();
        self.module = self.module.take().map(|module| self.optimiser.step(module, gradients, rate));
        self.progress.steps += 1;
        terms
    }

    /// The weights and the optimiser's moments.
    pub fn arrays(&self) -> Vec<Arrays> {
        self.optimiser.arrays(self.module())
    }

    /// This descent as it was when `progress` and `arrays` were taken. None unless they fit its module.
    pub fn restored(mut self, progress: Progress, arrays: &[Arrays]) -> Option<Self> {
        let module = self.optimiser.restore(self.module.take()?, arrays, progress.steps)?;
        Some(Self { module: Some(module), progress, ..self })
    }
}

/// The first examples of `rest`, at least one, by rising node. The batches of an epoch come out about equal.
fn choose_batch(recipe: &Recipe, rest: &[End], chosen: &mut Vec<End>) {
    let size = rest.len().div_ceil(rest.len().div_ceil(recipe.batch_size));
    let mut symbols = rest[0].length as usize;
    let has_room = |end: &&End| {
        symbols += end.length as usize;
        symbols <= recipe.batch_symbols
    };
    chosen.clear();
    chosen.extend(rest[..1].iter().chain(rest[1..size].iter().take_while(has_room)));
    chosen.sort_unstable();
}

impl Progress {
    fn record(&mut self, terms: &[Terms]) {
        self.curves.resize_with(terms.len(), Curves::default);
        for (curves, terms) in self.curves.iter_mut().zip(terms) {
            for (curve, value) in [(&mut curves.cost, terms.cost), (&mut curves.penalty, terms.penalty)] {
                curve.resize(self.epoch + 1, 0.0);
                curve[self.epoch] += value;
            }
        }
    }

    fn end_epoch(&mut self, recipe: &Recipe, examples: usize, objective: &Objective) {
        let all = |holds: fn(f32, f32) -> bool| {
            self.curves.iter().map(Curves::last).all(|(cost, penalty)| holds(cost, objective.penalty * penalty))
        };
        self.settled = recipe.is_paper && self.admitted >= examples && all(|cost, penalty| cost + penalty == 0.0);
        if 4 * (self.epoch + 1) >= 3 * recipe.epochs {
            // A network that is stuck on the short examples is still judged on all of them.
            self.admitted = usize::MAX;
        } else if self.admitted < examples && all(|cost, _| cost < LEARNED) {
            self.admitted += 1 + self.admitted / 16;
        }
        (self.epoch, self.position) = (self.epoch + 1, 0);
    }
}
