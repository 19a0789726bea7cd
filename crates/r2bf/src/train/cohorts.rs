//! The starts of one round, in modules that threads train independently, and their stored form.

use automata::{PrefixTree, Task};
use base::{Budget, FileError, seeded};
use burn::tensor::{Device, Tensor};
use neural::optimiser::PARTS;
use neural::{ModelFile, Weights};
use rand::RngExt;
use rayon::prelude::*;

use super::descent::{Descent, Progress};
use super::fused::{self, Problem, Workspace};
use super::hint::hint_start;
use super::model::{Batch, End, Objective, R2bf, Terms, pack, unpack, unrolled_index};
use super::recipe::Recipe;
use crate::{Curves, Trained};

/// The paths under a run's seed that weights and batches draw from.
const WEIGHTS: u64 = 0x5242_0000;
const BATCHES: u64 = 0x5242_0001;

pub(crate) struct Cohorts {
    recipe: Recipe,
    descents: Vec<Descent<R2bf>>,
}

/// Where the cohorts stand, less their arrays.
#[derive(Debug, Default, serde::Serialize, serde::Deserialize)]
pub(crate) struct Positions(Vec<Progress>);

fn index(
    net: &R2bf,
    recipe: &Recipe,
    batch: &Batch,
    goal: &Objective,
    memory: &mut Workspace,
) -> (Tensor<2>, Vec<Terms>) {
    if recipe.is_fused {
        return fused::index(net.weights.val(), Problem { layout: &net.layout, batch, objective: goal }, memory);
    }
    unrolled_index(net, |states, symbols, jitter| net.shaken_step(states, symbols, jitter), batch, goal)
}

impl Cohorts {
    /// The untrained starts of round `turn`, with the task's hint written in at `hint_strength`.
    pub fn new(recipe: Recipe, task: &Task, turn: u64, hint_strength: f64, device: &Device) -> Self {
        let layout = &recipe.config.layout;
        let weights = |start: usize| {
            let random = recipe.random_weights(&mut seeded(task.seed, &[WEIGHTS, turn, start as u64]));
            let hinted = task.hint.and_then(|hint| {
                let network = unpack(layout, task.tree.signature(), &random);
                let hinted = network.and_then(|network| hint_start(hint, hint_strength, &network));
                hinted.inspect_err(|error| tracing::warn!("start {start} goes without the hint: {error}")).ok()
            });
            hinted.map_or(random, |network| pack(layout, &network))
        };
        let cohort = |first: usize| {
            let rows = (first..recipe.starts.min(first + recipe.cohort)).flat_map(weights).collect();
            let seed = seeded(task.seed, &[BATCHES, turn, first as u64]).random();
            Descent::new(recipe.config.init(rows, device), index, &recipe, seed)
        };
        Self { descents: (0..recipe.starts).step_by(recipe.cohort).map(cohort).collect(), recipe }
    }

    /// Trains until done, or until the budget is spent.
    pub fn advance(&mut self, tree: &PrefixTree, ends: &[End], budget: &Budget) {
        let descents = self.descents.par_iter_mut().with_max_len(1);
        descents.for_each(|descent| descent.advance(&self.recipe, tree, ends, budget));
    }

    pub fn is_done(&self) -> bool {
        self.descents.iter().all(|descent| descent.is_done(&self.recipe))
    }

    /// The work so far, counted in microseconds.
    pub fn work(&self) -> u64 {
        self.descents.iter().map(|descent| descent.progress.work as u64).sum()
    }

    /// Every start as it stands, less those that diverged. Cohorts that have had no step count only if all are so.
    pub fn trained(&self, tree: &PrefixTree) -> Vec<Trained> {
        let begun = self.descents.iter().enumerate().filter(|(_, it)| !it.progress.curves.is_empty());
        let chosen: Vec<_> =
            if begun.clone().next().is_some() { begun.collect() } else { vec![(0, &self.descents[0])] };
        let mut trained = Vec::new();
        for (cohort, descent) in chosen {
            for (member, network) in descent.module().networks(tree.signature()).into_iter().enumerate() {
                let curves = descent.progress.curves.get(member).cloned().unwrap_or_default();
                match network {
                    Ok(network) if curves.cost.iter().chain(&curves.penalty).all(|x| x.is_finite()) => {
                        trained.push(Trained { network, curves });
                    }
                    _ => tracing::warn!(
                        "start {} is dropped, since its loss is no longer a number; a lower learning rate may help",
                        cohort * self.recipe.cohort + member
                    ),
                }
            }
        }
        trained
    }

    /// Adds the weights, the optimiser's moments and the curves to `arrays`.
    pub fn store(&self, arrays: &mut Weights) -> Positions {
        for (cohort, descent) in self.descents.iter().enumerate() {
            for (parameter, parts) in descent.arrays().iter().enumerate() {
                for (part, values) in PARTS.iter().zip(parts) {
                    arrays.insert(&format!("{cohort}.{parameter}.{part}"), &[values.len()], values);
                }
            }
            for (member, curves) in descent.progress.curves.iter().enumerate() {
                curves.store(&format!("{cohort}.{member}"), arrays);
            }
        }
        Positions(self.descents.iter().map(|descent| descent.progress.clone()).collect())
    }

    /// These cohorts as they were when stored.
    pub fn restored(self, Positions(positions): Positions, file: &ModelFile) -> Result<Self, FileError> {
        let misfit = || file.error("its networks are not those that this release trains for these settings");
        if positions.len() != self.descents.len() {
            return Err(misfit());
        }
        let restore = |(cohort, (descent, mut progress)): (usize, (Descent<R2bf>, Progress))| {
            let mut arrays = descent.arrays();
            for (parameter, parts) in arrays.iter_mut().enumerate() {
                for (part, values) in PARTS.iter().zip(parts) {
                    *values = file.array(&format!("{cohort}.{parameter}.{part}"))?.1;
                }
            }
            let members = if progress.work > 0.0 { descent.module().starts() } else { 0 };
            let curves = (0..members).map(|member| Curves::restored(&format!("{cohort}.{member}"), file));
            progress.curves = curves.collect::<Result<_, _>>()?;
            descent.restored(progress, &arrays).ok_or_else(misfit)
        };
        let descents = self.descents.into_iter().zip(positions).enumerate().map(restore).collect::<Result<_, _>>()?;
        Ok(Self { descents, ..self })
    }
}

impl Curves {
    pub(crate) fn store(&self, name: &str, arrays: &mut Weights) {
        arrays.insert(&format!("{name}.cost"), &[self.cost.len()], &self.cost);
        arrays.insert(&format!("{name}.penalty"), &[self.penalty.len()], &self.penalty);
    }

    pub(crate) fn restored(name: &str, file: &ModelFile) -> Result<Self, FileError> {
        Ok(Self { cost: file.array(&format!("{name}.cost"))?.1, penalty: file.array(&format!("{name}.penalty"))?.1 })
    }
}
