//! From a lexicon to a model. All that needs Burn is in `best`.

#[cfg(feature = "training")]
mod best;
mod summary;

pub use summary::{RescoringSummary, Summary};

use crate::model::Engine;
use crate::rules::RuleList;
use crate::{Alignment, Kind, Lexicon, Model, Progress, Settings, Stage, TrainError, Training};

/// The size of the part that stands in for a lexicon when the time is up: some 10,000 entries, or a fifth of a second.
const PART_BYTES: usize = 1 << 18;
/// What rules cost before the first question is asked, as a meter counts.
const STEPS_A_LETTER: usize = 8;

impl Model {
    /// Learns a model from every entry of `lexicon`. [`Training`] offers more control.
    pub fn train(lexicon: &Lexicon, settings: &Settings) -> Result<Self, TrainError> {
        Ok(Training::new(lexicon, settings).run()?.0)
    }
}

impl Training<'_> {
    /// Learns the model. The same entries, in any order, and the same settings give the same one on any number of
    /// threads, and whether or not the run was resumed.
    pub fn run(&self) -> Result<(Model, Summary), TrainError> {
        self.settings.check()?;
        match self.learn() {
            Err(TrainError::Spent(_)) => self.on_part(&self.lexicon.thinned(PART_BYTES)).learn(),
            outcome => outcome,
        }
    }

    fn learn(&self) -> Result<(Model, Summary), TrainError> {
        match self.settings.kind {
            Kind::Rules => self.rules(),
            #[cfg(feature = "training")]
            Kind::Best => best::train(self),
            #[cfg(not(feature = "training"))]
            Kind::Best => Err(neural::BackendError::NoTraining.into()),
        }
    }

    fn rules(&self) -> Result<(Model, Summary), TrainError> {
        let Self { settings, budget, .. } = self;
        let alignment = Alignment::of(self)?;
        self.report(Progress { stage: Stage::Rules, done: 0, total: 1 });
        self.meter().count(STEPS_A_LETTER * alignment.words.items().len())?;
        let rules = RuleList::learn(&alignment, &settings.rules, budget);
        let summary =
            Summary { rules: Some(rules.len()), finished: !budget.is_spent(), ..Summary::new(Kind::Rules, &alignment) };
        Ok((
            Model { spelling: settings.spelling(), inventory: alignment.inventory, engine: Engine::Rules(rules) },
            summary,
        ))
    }
}
