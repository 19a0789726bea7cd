//! From a lexicon to a model.

use std::path::Path;

use base::{Budget, FileError, SettingError};
use neural::BackendError;
use serde::Serialize;

use crate::model::Engine;
use crate::rules::RuleList;
use crate::{Alignment, Kind, Lexicon, Model, Settings, Tuning, joint};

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
}

impl Stage {
    /// A few words for a progress bar.
    pub fn label(self) -> &'static str {
        match self {
            Self::Alignment => "aligning",
            Self::Rules => "growing rules",
            Self::Network => "training the network",
            Self::Ngrams => "counting n-grams",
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

/// What training did.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Summary {
    /// The kind of model.
    pub kind: Kind,
    /// The lexicon's entries, all of which were used.
    pub entries: usize,
    /// Distinct letters.
    pub letters: usize,
    /// Distinct phones.
    pub phones: usize,
    /// The number of rules, for [`Kind::Rules`].
    pub rules: Option<usize>,
    /// The number of n-grams, for [`Kind::Best`].
    pub ngrams: Option<usize>,
    /// The network's finished epochs, for [`Kind::Best`].
    pub epochs: Option<usize>,
    /// The result on held-out words, for [`Kind::Best`] on a lexicon large enough to spare some.
    pub held_out: Option<Tuning>,
    /// False if the budget cut training short. The model works all the same.
    pub finished: bool,
}

/// A training run with a budget, a checkpoint or a progress report. [`Model::train`] is one with none.
pub struct Training<'a> {
    pub(crate) lexicon: &'a Lexicon,
    pub(crate) settings: &'a Settings,
    pub(crate) budget: Budget,
    pub(crate) checkpoint: Option<&'a Path>,
    on_progress: &'a dyn Fn(Progress),
}

impl<'a> Training<'a> {
    /// A run that has not started.
    pub fn new(lexicon: &'a Lexicon, settings: &'a Settings) -> Self {
        Self { lexicon, settings, budget: Budget::unlimited(), checkpoint: None, on_progress: &|_| () }
    }

    /// Stops learning when `budget` is spent, and makes a model of what there is.
    pub fn budget(self, budget: Budget) -> Self {
        Self { budget, ..self }
    }

    /// Saves the network's training in `folder` after each epoch, and resumes from what is there.
    pub fn checkpoint(self, folder: Option<&'a Path>) -> Self {
        Self { checkpoint: folder, ..self }
    }

    /// Calls `on_progress` before each step.
    pub fn on_progress(self, on_progress: &'a dyn Fn(Progress)) -> Self {
        Self { on_progress, ..self }
    }

    /// Learns the model. The same entries, in any order, and the same settings give the same one on any number of
    /// threads, and whether or not the run was resumed.
    pub fn run(&self) -> Result<(Model, Summary), TrainError> {
        let Self { lexicon, settings, budget, .. } = self;
        settings.check()?;
        if settings.kind == Kind::Best {
            settings.backend.device()?;
        }
        let alignment = Alignment::of(self)?;
        let mut summary = Summary {
            kind: settings.kind,
            entries: lexicon.entries().len(),
            letters: alignment.inventory.letters().len(),
            phones: alignment.inventory.phones().len(),
            rules: None,
            ngrams: None,
            epochs: None,
            held_out: None,
            finished: false,
        };
        let engine = match settings.kind {
            Kind::Rules => {
                self.report(Progress { stage: Stage::Rules, done: 0, total: 1 });
                let rules = RuleList::learn(&alignment, &settings.rules, budget);
                (summary.rules, summary.finished) = (Some(rules.len()), !budget.is_spent());
                Engine::Rules(rules)
            }
            Kind::Best => {
                let (joint, position, finished) = joint::train(&alignment, self)?;
                (summary.ngrams, summary.epochs) = (Some(joint.ngrams.len()), Some(position.epochs));
                (summary.held_out, summary.finished) = (position.tuning, finished);
                Engine::Joint(Box::new(joint))
            }
        };
        Ok((Model { spelling: settings.spelling(), inventory: alignment.inventory, engine }, summary))
    }

    pub(crate) fn report(&self, progress: Progress) {
        (self.on_progress)(progress);
    }
}
