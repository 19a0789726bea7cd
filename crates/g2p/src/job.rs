//! A request to train: its inputs, how it reports, and how it can fail.

use std::path::Path;

use base::{Budget, FileError, Meter, SettingError, Spent};
use neural::BackendError;

use crate::{Lexicon, Settings};

/// Why no model was learned.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum TrainError {
    /// A setting is out of range.
    #[error(transparent)]
    Setting(#[from] SettingError),
    /// The lexicon is past a limit, or the checkpoint cannot be used.
    #[error(transparent)]
    File(#[from] FileError),
    /// The backend cannot be used.
    #[error(transparent)]
    Backend(#[from] BackendError),
    /// The network's weights grew without bound.
    #[error("the network's weights grew without bound; lower `network.learning_rate`")]
    Diverged,
    /// Those of a recurrent network did.
    #[error("a recurrent network's weights grew without bound; lower `rescoring.learning_rate`")]
    RescoringDiverged,
    /// Never returned: [`Training::run`] then learns from a part of the lexicon.
    #[doc(hidden)]
    #[error(transparent)]
    Spent(#[from] Spent),
}

/// A part of training.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Stage {
    /// Aligning letters and phones, counted in iterations.
    Alignment,
    /// Growing and pruning rules.
    Rules,
    /// Training the network, counted in epochs.
    Network,
    /// Counting n-grams.
    Ngrams,
    /// Training the recurrent networks, counted in epochs.
    Rescoring,
}

impl Stage {
    /// A few words for a progress bar.
    pub fn label(self) -> &'static str {
        match self {
            Self::Alignment => "aligning",
            Self::Rules => "growing rules",
            Self::Network => "training the network",
            Self::Ngrams => "counting n-grams",
            Self::Rescoring => "training the recurrent networks",
        }
    }
}

/// How far training has come.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Progress {
    /// The part now under way.
    pub stage: Stage,
    /// Its steps that are finished.
    pub done: usize,
    /// All its steps.
    pub total: usize,
}

/// A training run with a budget, a checkpoint or a progress report. [`Model::train`](crate::Model::train) is one with none.
pub struct Training<'a> {
    pub(crate) lexicon: &'a Lexicon,
    pub(crate) settings: &'a Settings,
    pub(crate) budget: Budget,
    /// Ends the work without which there is no model.
    closing_budget: Budget,
    #[cfg_attr(not(feature = "training"), allow(dead_code, reason = "only a network's training is saved"))]
    pub(crate) checkpoint: Option<&'a Path>,
    on_progress: &'a dyn Fn(Progress),
}

impl<'a> Training<'a> {
    /// A run that has not started.
    pub fn new(lexicon: &'a Lexicon, settings: &'a Settings) -> Self {
        let (budget, closing_budget) = (Budget::unlimited(), Budget::unlimited());
        Self { lexicon, settings, budget, closing_budget, checkpoint: None, on_progress: &|_| () }
    }

    /// Stops learning when `budget` is spent, and makes a model of what there is. If a large lexicon is not yet aligned
    /// and counted by then, the model is made from a part of it.
    pub fn budget(self, budget: Budget) -> Self {
        Self { closing_budget: budget.clone(), budget, ..self }
    }

    /// Saves the network's training in `folder` after each epoch, and resumes from what is there.
    pub fn checkpoint(self, folder: Option<&'a Path>) -> Self {
        Self { checkpoint: folder, ..self }
    }

    /// Calls `on_progress` before each step.
    pub fn on_progress(self, on_progress: &'a dyn Fn(Progress)) -> Self {
        Self { on_progress, ..self }
    }

    /// The same run on a `part` of the lexicon that is small enough to give a model after the budget is spent.
    pub(crate) fn on_part<'p>(&'p self, part: &'p Lexicon) -> Training<'p> {
        Training { budget: self.budget.clone(), ..Training::new(part, self.settings) }
    }

    /// A meter for one pass that a model cannot do without.
    pub(crate) fn meter(&self) -> Meter<'_> {
        self.closing_budget.closing_meter()
    }

    pub(crate) fn report(&self, progress: Progress) {
        (self.on_progress)(progress);
    }
}
