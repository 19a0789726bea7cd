//! Training networks from many random starts, and keeping the one whose machine is best.

use std::fmt::{self, Display};
use std::path::Path;

use automata::{Sample, Score, Task};
use base::Budget;
use r2bf::{Network, Trained};
use serde::Serialize;

use crate::learn::part;
use crate::words::{counted, left_out};
use crate::{LearnError, Settings, TrainAccuracy};

/// What [`train`] gives.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct TrainedNetwork {
    /// The network.
    #[serde(skip)]
    pub network: Network,
    /// Its state neurons.
    pub neurons: usize,
    /// Its radial units.
    pub units: usize,
    /// The rounds done, those in a checkpoint included.
    pub rounds: u64,
    /// The passes over the sample that it had.
    pub epochs: usize,
    /// Its last cost E.
    pub cost: f64,
    /// Its last penalty P.
    pub penalty: f64,
    /// The share of the sample's labels, or steps, that it gets right.
    pub train_accuracy: f64,
    /// The same by trace and by step, under keys that mean the same in every job.
    #[serde(flatten)]
    pub train: TrainAccuracy,
    /// The states of its machine.
    pub states: usize,
    /// Whether training was stopped too early for the network to replace an earlier one.
    #[serde(skip)]
    pub is_unfinished: bool,
    /// What was odd about the run.
    #[serde(skip)]
    pub warnings: Vec<String>,
    #[serde(skip)]
    mistakes: usize,
    #[serde(skip)]
    machine_score: Score,
}

/// Training as it stands. It displays as "round 3; best so far: 4 states, 0 mistakes".
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct TrainProgress {
    /// The rounds done.
    pub rounds: u64,
    /// The score of the best network's machine.
    pub best: Option<Score>,
    /// Whether those rounds were just read from the checkpoint.
    pub is_resumed: bool,
}

/// Trains until rounds stop paying, or as `settings` say. It saves the run in `checkpoint` every second, and resumes the
/// run that it finds there.
///
/// ```
/// use fsmith::{Settings, automata::tomita, base::Budget, jobs::net};
///
/// # #[cfg(feature = "neural")] {
/// let mut settings = Settings::default();
/// settings.rounds = Some(1);
/// let trained = net::train(&tomita::training_set(1).unwrap(), &settings, None, &Budget::unlimited(), drop)?;
/// assert_eq!(trained.train.traces, 1.0);
/// # }
/// # Ok::<(), fsmith::LearnError>(())
/// ```
pub fn train(
    sample: &Sample,
    settings: &Settings,
    checkpoint: Option<&Path>,
    budget: &Budget,
    mut on_progress: impl FnMut(TrainProgress) + Send,
) -> Result<TrainedNetwork, LearnError> {
    settings.check()?;
    let budget = settings.capped(budget);
    let (tree, studied) = part::tree_in_time(sample, &budget);
    let mut task = Task::new(&tree, settings.noise);
    (task.seed, task.max_states) = (settings.seed, settings.max_states);
    // A checkpoint belongs to the whole sample.
    let checkpoint = checkpoint.filter(|_| studied.len() == sample.len()).map(|folder| (folder, sample));
    let report = |rounds, best, is_resumed| on_progress(TrainProgress { rounds, best, is_resumed });
    let (rounds, distilled, Trained { network, curves, .. }) =
        settings.on_its_threads(|| crate::training::search(&task, settings, checkpoint, &budget, report))?;

    let ((record, of_record), (cost, penalty)) = (super::record::in_time(&network, sample, &budget), curves.last());
    let (epochs, labelled) = (curves.cost.len(), sample.examples().filter(|example| example.is_labelled()).count());
    let untrained = "time ran out before the first pass over the sample had ended; raise `time=`";
    let of_training = (epochs == 0).then(|| format!("the network is untrained: {untrained}"));
    let warnings =
        [left_out(sample.len() - labelled), part::warning(tree.through(0), labelled), of_training, of_record];
    Ok(TrainedNetwork {
        neurons: network.neurons(),
        units: network.units().len(),
        network,
        rounds,
        epochs,
        cost: cost.into(),
        penalty: penalty.into(),
        train_accuracy: record.step_accuracy(),
        train: TrainAccuracy::of(&record),
        states: distilled.score.states,
        is_unfinished: epochs == 0 || (rounds == 0 && budget.is_cancelled()),
        warnings: warnings.into_iter().flatten().collect(),
        mistakes: record.mistakes.len(),
        machine_score: distilled.score,
    })
}

impl Display for TrainedNetwork {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (neurons, units) = (counted(self.neurons, "neuron"), counted(self.units, "unit"));
        writeln!(f, "Network: {neurons}, {units}, {} on the sample.", counted(self.mistakes, "mistake"))?;
        let (rounds, epochs) = (counted(self.rounds.max(1) as usize, "round"), counted(self.epochs, "epoch"));
        let Self { cost, penalty, .. } = self;
        writeln!(f, "Training: the best of {rounds}; after {epochs}, cost {cost:.4} and penalty {penalty:.4}.")?;
        writeln!(f, "Its machine: {}.", crate::words::size_and_mistakes(&self.machine_score))
    }
}

impl Display for TrainProgress {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if self.is_resumed {
            return write!(f, "resuming after {}", counted(self.rounds as usize, "round"));
        }
        f.write_str(&crate::words::progress(self.rounds, self.best.as_ref()))
    }
}
