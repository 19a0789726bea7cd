//! From a log to a model, and what to say of it.

use std::fmt::{self, Display};

use automata::Noise;
use base::{Budget, SettingError};
use logs::{Log, Model, RuleRecord};
use serde::Serialize;

use crate::jobs::JobError;
use crate::words::{counted, rounded};
use crate::{Method, Settings};

/// The rules that the words list. The JSON has them all.
const RULES_SHOWN: usize = 10;
/// With fewer traces than this, the usual share of false alarms is under one of them.
const FEW_TRACES: usize = 1000;

/// The size of a model. It displays as "a stochastic machine with 3 states".
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct ModelSize {
    /// Always `stochastic`.
    pub kind: &'static str,
    /// Its states.
    pub states: usize,
    /// Its arcs.
    pub arcs: usize,
    /// The different events that it knows.
    pub event_kinds: usize,
}

impl From<&Model> for ModelSize {
    fn from(model: &Model) -> Self {
        let (states, arcs, event_kinds) = (model.state_count(), model.arc_count(), model.events().len());
        Self { kind: "stochastic", states, arcs, event_kinds }
    }
}

impl Display for ModelSize {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "a stochastic machine with {}", counted(self.states, "state"))
    }
}

/// What [`learn`] gives.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct LearnedLog {
    /// The model.
    #[serde(skip)]
    pub model: Model,
    /// Its size.
    #[serde(flatten)]
    pub size: ModelSize,
    /// The traces of the log.
    pub traces: usize,
    /// Their events.
    pub events: usize,
    /// The cost of each event and end of traces that were held out. None if the log is a single trace.
    pub held_out_bits_per_event: Option<f64>,
    /// The counting rules, the firmest first.
    pub rules: Vec<RuleRecord>,
    /// The traces of the log that break one of them.
    pub odd_traces: u64,
    /// The rounds of search that were done.
    pub rounds: u64,
    /// Whether time ran out, or the run was interrupted, before all its work was done.
    pub cut_short: bool,
    /// The seed.
    pub seed: u64,
}

/// Learns how the traces of `log` behave. `progress` is told of each stage.
///
/// Of the settings it takes the time, the rounds, the seed, the threads and the most states.
pub fn learn(
    log: &Log,
    settings: &Settings,
    budget: &Budget,
    progress: &(dyn Fn(&str) + Sync),
) -> Result<LearnedLog, JobError> {
    settings.check()?;
    let merges = matches!(settings.method, Method::Auto | Method::Merge);
    SettingError::require(merges, "method", settings.method, "auto or merge, since this log has no labels")?;
    SettingError::require(
        settings.noise == Noise::Auto,
        "noise",
        settings.noise,
        "auto, since this log has no labels",
    )?;
    let mut own = logs::Settings::default();
    (own.seed, own.rounds, own.max_states) = (settings.seed, settings.rounds, settings.max_states);
    let work = || Ok(logs::learn(log, &own, &settings.capped(budget), progress));
    let learning = settings.on_its_threads(work).map_err(JobError::unsuitable)??;
    Ok(LearnedLog {
        size: (&learning.model).into(),
        traces: log.len(),
        events: log.event_count(),
        held_out_bits_per_event: learning.held_out_bits,
        rules: learning.model.rules(),
        odd_traces: learning.odd_traces,
        rounds: learning.rounds,
        cut_short: learning.was_cut_short,
        seed: settings.seed,
        model: learning.model,
    })
}

impl LearnedLog {
    /// What a user should know before trusting the model.
    pub fn advice(&self) -> Vec<String> {
        let of_traces = match self.traces {
            1 => Some("The log is one trace, so nothing could be held out. Check that the id tells sessions apart."),
            traces if traces == self.events => {
                Some("Each trace has one event. Check that the id is a session's, and does not number the rows.")
            }
            ..FEW_TRACES => Some("With under 1,000 traces, the threshold for one false alarm in 1,000 is a guess."),
            _ => None,
        };
        let of_time = self.cut_short.then_some("The run was stopped early, so more time may give a better model.");
        of_traces.into_iter().chain(of_time).map(str::to_owned).collect()
    }
}

impl Display for LearnedLog {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (traces, events) = (counted(self.traces, "trace"), counted(self.events, "event"));
        let (arcs, kinds) = (counted(self.size.arcs, "arc"), counted(self.size.event_kinds, "kind"));
        writeln!(f, "Learned {} and {arcs} from {traces}, with {events} of {kinds}.", self.size)?;
        if let Some(bits) = self.held_out_bits_per_event {
            writeln!(f, "Traces that were held out cost {} bits an event.", rounded(bits))?;
        }
        match (self.rules.len(), self.odd_traces) {
            (0, _) => {}
            (_, 0) => writeln!(f, "Every trace has:")?,
            (_, odd) => writeln!(f, "Every trace but {odd} has:")?,
        }
        self.rules.iter().take(RULES_SHOWN).try_for_each(|record| writeln!(f, "  {}", record.rule))?;
        if self.rules.len() > RULES_SHOWN {
            writeln!(f, "  and {} more, which `json=true` lists", self.rules.len() - RULES_SHOWN)?;
        }
        self.advice().iter().try_for_each(|sentence| writeln!(f, "{sentence}"))
    }
}
