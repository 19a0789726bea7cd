//! The network as a [`Learner`]: each round trains new starts, and extracts a machine from each.

use std::time::{Duration, Instant};

use automata::{Candidate, Learner, LearnerError, Machine, Round, Standing, Task};
use base::Budget;
use burn::tensor::Device;
use neural::Backend;
use rayon::prelude::*;

use super::recipe::TINY_SAMPLE;
use crate::{Distilled, Settings, SetupError, Trained, Trainer, Witness, distil};

/// The most starts whose machines a round returns.
const RETURNED: usize = 4;

/// Learns DFAs, Moore machines and Mealy machines by training R²BF networks.
///
/// ```
/// use automata::{Learner, Noise, PrefixTree, Sample, Standing, Task};
/// use base::Budget;
/// use neural::Backend;
/// use r2bf::{NetworkLearner, Settings};
///
/// let rows = [("", true), ("1", true), ("111", true), ("0", false), ("10", false), ("011", false)];
/// let tree = PrefixTree::new(&Sample::from_labelled(rows)?);
/// let learner = NetworkLearner::new(&Settings::default(), Backend::Flex)?;
/// let round = learner.round(&Task::new(&tree, Noise::Auto), &Standing::default(), &Budget::unlimited())?;
///
/// let (machine, witness) = &round.found[0];
/// assert_eq!(machine.state_count(), 2);
/// assert!(witness.curves.cost.last() < witness.curves.cost.first());
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug)]
pub struct NetworkLearner {
    pub(crate) settings: Settings,
    backend: Backend,
    device: Device,
}

impl NetworkLearner {
    /// Checks the settings, and that the backend is there.
    pub fn new(settings: &Settings, backend: Backend) -> Result<Self, SetupError> {
        settings.check()?;
        Ok(Self { settings: settings.clone(), backend, device: backend.device()? })
    }

    pub(crate) fn trainer<'a>(&self, task: &Task<'a>) -> Result<Trainer<'a>, LearnerError> {
        Trainer::of_task(&self.settings, (self.backend, self.device.clone()), *task)
    }

    /// The starts with their machines, best first. Of equal machines, that of the lowest E + P comes first.
    pub(crate) fn ranked(
        &self,
        starts: Vec<Trained>,
        task: &Task,
        budget: &Budget,
    ) -> Result<Vec<(Distilled, Trained)>, LearnerError> {
        let judge = |(number, start): (usize, Trained)| {
            let distilled = (number == 0 || !budget.is_spent())
                .then(|| distil(&start.network, task, self.settings.cluster_distance, budget))?;
            let (score, (cost, penalty)) = (distilled.as_ref().ok().map(|it| it.score), start.curves.last());
            let (neurons, states, mistakes) =
                (start.network.neurons(), score.map(|it| it.states), score.map(|it| it.mistakes));
            tracing::debug!(neurons, cost, penalty, states, mistakes, "start {number}");
            Some(distilled.map(|distilled| (distilled, start)))
        };
        let judged = starts.into_par_iter().enumerate().with_max_len(1).filter_map(judge);
        let mut ranked = judged.collect::<Result<Vec<_>, _>>()?;
        ranked.sort_by(|a, b| a.0.score.cmp(&b.0.score).then(residue(&a.1).total_cmp(&residue(&b.1))));
        Ok(ranked)
    }
}

/// Whether starts that found `own` are dropped. The first round goes on unless another has led, so as to give a network.
fn is_outdone(own: &Candidate, standing: &Standing) -> bool {
    let is_rival = |best: &&Candidate| standing.turn > 0 || best.score.states > 1;
    standing.leaders.first().filter(is_rival).is_some_and(|best| best.score <= own.score)
}

/// E + P at the end of training.
pub(crate) fn residue(start: &Trained) -> f32 {
    let (cost, penalty) = start.curves.last();
    cost + penalty
}

/// The budget for extraction. Once `budget` is spent, a twentieth of the time that training took saves its result.
pub(crate) fn with_grace(budget: &Budget, training: Duration) -> Budget {
    if budget.is_spent() { Budget::of(training / 20) } else { budget.clone() }
}

impl Learner for NetworkLearner {
    type Witness = Witness;

    fn round(&self, task: &Task, standing: &Standing, budget: &Budget) -> Result<Round<Witness>, LearnerError> {
        let (began, trainer) = (Instant::now(), self.trainer(task)?);
        let (first_stage, first_work) = trainer.normalised(standing.turn, budget)?.unzip();
        let mut cohorts = match &first_stage {
            Some(own) if is_outdone(own, standing) => return Ok(Round::new(Vec::new(), first_work.unwrap_or(0))),
            Some(own) => trainer.cohorts_from(&own.machine, standing.turn)?,
            None => trainer.cohorts(standing.turn)?,
        };
        trainer.advance(&mut cohorts, budget);
        let budget = with_grace(budget, began.elapsed());
        let mut ranked = self.ranked(cohorts.trained(task.tree), task, &budget)?;
        let mut work = first_work.unwrap_or(0) + cohorts.work();
        work += ranked.iter().map(|(distilled, _)| distilled.work).sum::<u64>();
        ranked.dedup_by(|later, earlier| later.0.extraction.machine == earlier.0.extraction.machine);
        ranked.truncate(RETURNED);

        let prunes = self.settings.prune && task.tree.observations() >= TINY_SAMPLE;
        let prune = |(distilled, _): &(Distilled, Trained)| {
            prunes.then(|| extract::prune(&distilled.extraction.machine, task, &budget)).transpose()
        };
        let pruned = ranked.par_iter().map(prune).collect::<Result<Vec<_>, _>>()?;
        let (mut found, mut smaller) = (Vec::<(Machine, Witness)>::new(), Vec::new());
        for ((Distilled { extraction, .. }, Trained { network, curves }), pruned) in ranked.into_iter().zip(pruned) {
            let witness = Witness::new(network, curves, extraction.clusters);
            work += pruned.as_ref().map_or(0, |pruned| pruned.work);
            smaller
                .extend(pruned.filter(|it| it.machine != extraction.machine).map(|it| (it.machine, witness.clone())));
            found.push((extraction.machine, witness));
        }
        // Machines that are a network's own come first, and so win ties.
        smaller.extend(first_stage.zip(found.first()).map(|(own, (_, witness))| (own.machine, witness.clone())));
        found.extend(smaller);
        Ok(Round::new(found, work))
    }
}
