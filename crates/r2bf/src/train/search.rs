//! The search for one good network, which can be stored after any step of training and resumed bit for bit.

use std::fmt::Display;
use std::time::{Duration, Instant};

use automata::{LearnerError, Task};
use base::stored::Format;
use base::{Budget, FileError};
use neural::{ModelFile, Weights};
use serde::{Deserialize, Serialize};

use super::cohorts::{Cohorts, Positions};
use super::learner::{residue, with_grace};
use crate::{Curves, Distilled, Network, NetworkLearner, Trained, Trainer, distil};

const FORMAT: Format = Format::new("fsmith-network-search", 2);
const BEST: &str = "best";

#[derive(Serialize, Deserialize)]
struct Stored {
    rounds: u64,
    last_gain: u64,
    has_best: bool,
    cohorts: Positions,
}

/// Trains the rounds of a [`NetworkLearner`], and keeps the network whose own machine scores best.
pub struct NetworkSearch<'a> {
    learner: &'a NetworkLearner,
    task: Task<'a>,
    trainer: Trainer<'a>,
    cohorts: Cohorts,
    rounds: u64,
    last_gain: u64,
    best: Option<(Distilled, Trained)>,
    began: Instant,
}

impl<'a> NetworkSearch<'a> {
    /// A search that has done nothing yet.
    pub fn new(learner: &'a NetworkLearner, task: &Task<'a>) -> Result<Self, LearnerError> {
        let trainer = learner.trainer(task)?;
        let (cohorts, began) = (trainer.cohorts(0)?, Instant::now());
        Ok(Self { learner, task: *task, trainer, cohorts, rounds: 0, last_gain: 0, best: None, began })
    }

    /// The rounds that are finished.
    pub fn rounds(&self) -> u64 {
        self.rounds
    }

    /// The rounds since the machine of the best network last got better.
    pub fn idle_rounds(&self) -> u64 {
        self.rounds - self.last_gain
    }

    /// The best network of the finished rounds, with its machine.
    pub fn best(&self) -> Option<&(Distilled, Trained)> {
        self.best.as_ref()
    }

    /// Trains for about `slice` at most, and finishes the round if its training is done.
    /// How the work is sliced, or cut short by the budget, never changes what later calls find.
    pub fn advance(&mut self, slice: Duration, budget: &Budget) -> Result<(), LearnerError> {
        self.trainer.advance(&mut self.cohorts, &budget.capped(slice));
        if !self.cohorts.is_done() {
            return Ok(());
        }
        let winner = self.winner(budget)?;
        if budget.is_spent() {
            return Ok(());
        }
        self.rounds += 1;
        if let Some(winner) = winner {
            if self.best.as_ref().is_none_or(|best| winner.0.score < best.0.score) {
                self.last_gain = self.rounds;
            }
            self.best = Some(better(self.best.take(), winner));
        }
        self.cohorts = self.trainer.cohorts(self.rounds)?;
        Ok(())
    }

    /// The best network, counting those of a round that is not finished. None if every start diverged.
    pub fn finish(mut self, budget: &Budget) -> Result<Option<(Distilled, Trained)>, LearnerError> {
        if self.cohorts.work() == 0 && self.rounds > 0 {
            return Ok(self.best);
        }
        let winner = self.winner(&with_grace(budget, self.began.elapsed()))?;
        Ok(winner.map(|winner| better(self.best.take(), winner)).or(self.best))
    }

    fn winner(&self, budget: &Budget) -> Result<Option<(Distilled, Trained)>, LearnerError> {
        Ok(self.learner.ranked(self.cohorts.trained(self.task.tree), &self.task, budget)?.into_iter().next())
    }

    /// The whole state: weights, the optimiser's moments, the place in the random streams, and the best network.
    pub fn to_bytes(&self) -> Vec<u8> {
        let mut arrays = Weights::default();
        if let Some((_, Trained { network, curves })) = &self.best {
            let bytes = network.to_bytes();
            arrays.insert(BEST, &[bytes.len()], &bytes);
            curves.store(BEST, &mut arrays);
        }
        let (cohorts, has_best) = (self.cohorts.store(&mut arrays), self.best.is_some());
        arrays.encode(FORMAT, &Stored { rounds: self.rounds, last_gain: self.last_gain, has_best, cohorts })
    }

    /// The search as it was when `bytes` were taken, from the same learner and task. Errors cite them as `name`.
    pub fn resumed(self, name: impl Display, bytes: &[u8]) -> Result<Self, FileError> {
        let (Stored { rounds, last_gain, has_best, cohorts }, file) = ModelFile::decode(FORMAT, &name, bytes)?;
        let cohorts = self.trainer.cohorts(rounds).map_err(|error| file.error(error))?.restored(cohorts, &file)?;
        let best = has_best.then(|| {
            let network = Network::from_bytes(&name, &file.array::<u8>(BEST)?.1)?;
            if network.signature() != self.task.tree.signature() {
                return Err(file.error("its best network has other symbols than the sample"));
            }
            let distilled = distil(&network, &self.task, self.learner.settings.cluster_distance, &Budget::unlimited());
            Ok((
                distilled.map_err(|error| file.error(error))?,
                Trained { network, curves: Curves::restored(BEST, &file)? },
            ))
        });
        Ok(Self { cohorts, rounds, last_gain: last_gain.min(rounds), best: best.transpose()?, ..self })
    }
}

fn better(held: Option<(Distilled, Trained)>, new: (Distilled, Trained)) -> (Distilled, Trained) {
    let stays = |held: &(Distilled, Trained)| (held.0.score, residue(&held.1)) <= (new.0.score, residue(&new.1));
    held.filter(stays).unwrap_or(new)
}
