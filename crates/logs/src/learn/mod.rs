//! From a log to a model: the machine, the contexts that it backs off to, the rules and the threshold.

mod clustering;
pub(crate) mod corpus;
mod naming;
mod polish;
mod rounds;
mod routing;
mod structure;
mod validation;

use base::{Budget, LimitError, SettingError};
use rayon::prelude::*;

pub(crate) use self::corpus::thinned;
use self::corpus::{Corpus, FOLDS};
pub(crate) use self::rounds::{Plan, Structure};
use self::validation::{Fold, Outcome};
use crate::calibration::Calibration;
use crate::counts::Variant;
use crate::model::Parts;
use crate::smoothing::Smoothing;
use crate::{Log, Model, contexts, limits, rules};

/// The share of the time that is left which the search may take, and then the folds.
const TIME_SHARE: f64 = 0.5;
/// The events from which contexts are counted.
const CONTEXT_EVENTS: usize = 1_000_000;
/// So many held-out traces place the threshold well, and more folds are not worth their time.
const ENOUGH_HELD_OUT: usize = 40_000;

/// How to learn. Nothing needs setting.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Settings {
    /// The seed of every random choice.
    pub seed: u64,
    /// The rounds of search. Without it, they end when they have stopped paying.
    pub rounds: Option<u64>,
    /// The most states that the machine may have.
    pub max_states: Option<usize>,
}

/// Why no model was learned.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum LearnError {
    /// The log has no event.
    #[error("it holds no event; give a log with at least one")]
    Empty,
    /// The log is too large.
    #[error(transparent)]
    Limit(#[from] LimitError),
    /// A setting is outside its range.
    #[error(transparent)]
    Setting(#[from] SettingError),
}

/// What [`learn`] gives.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Learning {
    /// The model.
    pub model: Model,
    /// The rounds of search that were done.
    pub rounds: u64,
    /// The cost of traces that were held out, for each event and end. None if the log is a single trace.
    pub held_out_bits: Option<f64>,
    /// The traces of the log that break one of its rules.
    pub odd_traces: u64,
    /// Whether the budget ended some of the work.
    pub was_cut_short: bool,
}

/// Learns how the traces of `log` behave. `progress` is told of each stage. A spent budget gives the best model so far.
pub fn learn(
    log: &Log,
    settings: &Settings,
    budget: &Budget,
    progress: &(dyn Fn(&str) + Sync),
) -> Result<Learning, LearnError> {
    SettingError::require(settings.rounds != Some(0), "rounds", 0, "at least 1")?;
    SettingError::require(settings.max_states != Some(0), "max_states", 0, "at least 1")?;
    limits::EVENT_KINDS.check(log.alphabet.len())?;
    if log.event_count() == 0 {
        return Err(LearnError::Empty);
    }
    let (events, width) = (log.alphabet.sorted(), log.alphabet.len() + 1);
    let max_states = settings.max_states.unwrap_or(usize::MAX).min(limits::most_states(width));
    let corpus = Corpus::new(log, &events, settings.seed);
    let (all, for_search) = (corpus.part(|_| true), budget.share(TIME_SHARE));
    let plan = Plan { names: &events, max_states, seed: settings.seed, budget: &for_search, progress };
    let Structure { machine, classes, rounds } = plan.search(&all, settings.rounds);
    let mut was_cut_short = for_search.is_spent();

    progress("scoring traces that are held out");
    let (rules, odd_traces) = rules::mine(&all, width);
    let for_folds = budget.share(TIME_SHARE);
    let fold_count =
        if log.len() == 1 { 0 } else { FOLDS.min(log.len()).min((ENOUGH_HELD_OUT * FOLDS).div_ceil(log.len()).max(2)) };
    let learn_fold = |fold: usize| {
        let (rest, held) = (corpus.part(|other| other != fold), corpus.part(|other| other == fold));
        // Out of time, a fold borrows the arcs of the whole log. That makes its traces look a little too usual.
        let plan = Plan { budget: &for_folds, progress: &|_| {}, ..plan };
        let own = (!for_folds.is_spent()).then(|| plan.quick_search(&rest, &classes).machine);
        let machine = own.filter(|_| !for_folds.is_spent()).unwrap_or_else(|| machine.recounted(&rest, &classes));
        let contexts = gather_contexts(&rest, width, contexts::DEEPEST, &for_folds);
        Fold { machine, classes: &classes, contexts, rules: rules::mine(&rest, width).0, held }
    };
    let mut folds: Vec<Fold> = (0..fold_count).into_par_iter().map(learn_fold).collect();
    was_cut_short |= for_folds.is_spent();

    progress("fitting the smoothing");
    let (smoothing, depth) =
        if folds.is_empty() { (Smoothing::default(), 2) } else { validation::tune(&mut folds, budget) };
    was_cut_short |= budget.is_spent();
    let contexts = gather_contexts(&all, width, depth, &for_folds);
    let outcomes: Vec<Outcome> = folds.iter().flat_map(|fold| fold.outcomes(&smoothing, &rules)).collect();
    let total =
        |of: fn(&Outcome) -> f64| outcomes.iter().map(|outcome| f64::from(outcome.copies) * of(outcome)).sum::<f64>();
    let held_out_bits = (!folds.is_empty()).then(|| total(|it| it.passage.bits()) / total(|it| it.steps as f64));
    let whole = Fold { machine, classes: &classes, contexts, rules, held: all.clone() };
    let outcomes = if folds.is_empty() { whole.outcomes(&smoothing, &[]) } else { outcomes };
    let usual = outcomes.iter().filter(|outcome| !outcome.is_odd).map(|outcome| (outcome.surprise, outcome.copies));
    let calibration = Calibration::new(usual.collect(), odd_traces as f64 / log.len() as f64);

    let Fold { machine, contexts, rules, .. } = whole;
    let model = Model::new(Parts {
        recipe: log.recipe.clone(),
        events,
        machine,
        classes,
        contexts,
        smoothing,
        rules,
        calibration,
    });
    Ok(Learning { model, rounds, held_out_bits, odd_traces, was_cut_short })
}

fn gather_contexts(corpus: &[Variant], width: usize, depth: usize, budget: &Budget) -> Vec<contexts::Context> {
    let events = if budget.is_spent() { CONTEXT_EVENTS / 10 } else { CONTEXT_EVENTS };
    contexts::gather(&thinned(corpus, events), width, depth)
}
