//! Training the starts of a round on one sample.

use automata::{Candidate, LearnerError, Machine, Noise, PrefixTree, Task};
use base::{Budget, LimitError};
use burn::tensor::Device;
use neural::Backend;

use super::cohorts::Cohorts;
use super::descent::{Descent, Index};
use super::model::{End, Recurrent, example_ends, unrolled_index};
use super::normalised;
use super::recipe::Recipe;
use crate::{Curves, Settings, SetupError, Trained, suits_normalised_state};

/// One round in so many starts from random weights even where a normalised state suits the sample.
const PLAIN_ROUND_EVERY: u64 = 8;

/// Trains networks on one sample, and leaves the judging to the caller.
#[derive(Clone, Debug)]
pub struct Trainer<'a> {
    settings: Settings,
    on_cpu: bool,
    device: Device,
    task: Task<'a>,
    ends: Vec<End>,
    first: Recipe,
}

impl<'a> Trainer<'a> {
    /// Checks the settings, the backend, and that the network fits.
    pub fn new(settings: &Settings, backend: Backend, tree: &'a PrefixTree) -> Result<Self, SetupError> {
        settings.check()?;
        Ok(Self::of_task(settings, (backend, backend.device()?), Task::new(tree, Noise::Auto))?)
    }

    pub(crate) fn of_task(settings: &Settings, on: (Backend, Device), task: Task<'a>) -> Result<Self, LearnerError> {
        if task.tree.signature().inputs().is_empty() || task.tree.observations() == 0 {
            let cause = "a network needs a labelled example and an input symbol".to_owned();
            return Err(LearnerError::Unsuitable { cause, remedy: "add some examples that are not empty".to_owned() });
        }
        let (on_cpu, device, ends) = (on.0.is_cpu(), on.1.autodiff(), example_ends(task.tree));
        let first = Recipe::new(settings, on_cpu, &task, &ends, 0)?;
        Ok(Self { settings: settings.clone(), on_cpu, device, task, ends, first })
    }

    /// Trains the starts of one round on the current rayon pool. One whose loss turns NaN is dropped and logged.
    pub fn train(&self, seed: u64, budget: &Budget) -> Vec<Trained> {
        let mut task = self.task;
        task.seed = seed;
        let mut cohorts = Cohorts::new(self.first.clone(), &task, 0, self.settings.hint_strength, &self.device);
        self.advance(&mut cohorts, budget);
        cohorts.trained(task.tree)
    }

    /// The device, with autodiff, that a module for [`train_module`](Self::train_module) must be built on.
    pub fn device(&self) -> &Device {
        &self.device
    }

    /// Trains any module by the same loop, without jitter. Returns it with the curves of its first start.
    pub fn train_module<M: Recurrent>(&self, module: M, seed: u64, budget: &Budget) -> (M, Curves) {
        let index: Index<M> = |module, _, batch, objective, _| {
            unrolled_index(module, |states, symbols, _| module.step(states, symbols), batch, objective)
        };
        let mut descent = Descent::new(module, index, &self.first, seed);
        descent.advance(&self.first, self.task.tree, &self.ends, budget);
        (descent.module().clone(), descent.progress.curves.into_iter().next().unwrap_or_default())
    }

    /// The untrained starts of round `turn`.
    pub(crate) fn cohorts(&self, turn: u64) -> Result<Cohorts, LimitError> {
        let recipe = Recipe::new(&self.settings, self.on_cpu, &self.task, &self.ends, turn)?;
        Ok(Cohorts::new(recipe, &self.task, turn, self.settings.hint_strength, &self.device))
    }

    /// The best machine of the starts with a normalised state in round `turn`, and their work. None if it has none.
    pub(crate) fn normalised(&self, turn: u64, budget: &Budget) -> Result<Option<(Candidate, u64)>, LearnerError> {
        let is_wanted = self.settings.normalised && self.settings.neurons.is_none();
        let is_wanted = is_wanted && self.first.is_fused && !self.first.is_paper;
        let is_due = turn % PLAIN_ROUND_EVERY != PLAIN_ROUND_EVERY - 1 && self.task.hint.is_none();
        let applies = is_wanted && is_due && suits_normalised_state(self.task.tree);
        applies.then(|| normalised::best_machine(&self.task, &self.ends, turn, &self.device, budget)).transpose()
    }

    /// Untrained starts that hold `machine`, and need only a little training.
    pub(crate) fn cohorts_from(&self, machine: &Machine, turn: u64) -> Result<Cohorts, LimitError> {
        let mut task = self.task;
        task.hint = Some(machine);
        let recipe = Recipe::new(&self.settings, self.on_cpu, &task, &self.ends, 0)?.brief(&self.settings);
        Ok(Cohorts::new(recipe, &task, turn, self.settings.hint_strength, &self.device))
    }

    pub(crate) fn advance(&self, cohorts: &mut Cohorts, budget: &Budget) {
        cohorts.advance(self.task.tree, &self.ends, budget);
    }
}
