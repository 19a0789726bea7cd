//! What learning and testing share: their settings, how a run is set up, and the account that it gives.

use std::path::Path;

use automata::{Machine, Sample, Signature};
use base::{Budget, SettingError};
use serde::Serialize;

use crate::answers::{Answers, Flaky, flaky_inputs};
use crate::asking::Oracle;
use crate::checkpoint::Checkpoint;
use crate::error::Halt;
use crate::graph::Graph;
use crate::table::Table;
use crate::{Ending, ProbeError, System};

pub(crate) const MOST_EXTRA_STATES: usize = 64;
/// By default, random tests go on until this much cost for each pair of consecutive arcs has found nothing.
const PATIENCE_FOR_A_PAIR: u64 = 15;
const PATIENCE: std::ops::RangeInclusive<u64> = 2000..=500_000;

/// How much to ask.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Settings {
    /// The most that the run may cost, with what its checkpoint has cost already.
    pub budget: Option<u64>,
    /// Runs a suite that finds every difference, if the system has at most this many states more than the machine.
    /// By default that is 1, but learning leaves out a suite that would cost much more than the random tests.
    pub extra_states: Option<usize>,
    /// Random tests end once they have cost this much and found nothing. The default grows with the machine.
    pub patience: Option<u64>,
    /// A system with more states is taken for infinite. By default that is one with over 2,000, or with a state that
    /// takes over 100 inputs to reach.
    pub max_states: Option<usize>,
    /// The seed of every random choice.
    pub seed: u64,
}

impl Settings {
    /// Refuses a setting outside its range.
    pub fn check(&self) -> Result<(), SettingError> {
        let (extra_states, range) = (self.extra_states.unwrap_or(0), format!("at most {MOST_EXTRA_STATES}"));
        SettingError::require(extra_states <= MOST_EXTRA_STATES, "extra_states", extra_states, range)?;
        SettingError::require(self.budget.is_none_or(|it| it >= 2), "budget", self.budget.unwrap_or(0), "at least 2")?;
        SettingError::require(self.max_states != Some(0), "max_states", 0, "at least 1")
    }

    pub(crate) fn patience_with(&self, table: &Table) -> u64 {
        let pairs = table.targets.len() as u64 * table.input_count() as u64;
        self.patience.unwrap_or((PATIENCE_FOR_A_PAIR * pairs).clamp(*PATIENCE.start(), *PATIENCE.end()))
    }
}

/// How far a run has come.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Progress {
    /// The states found, or those of the machine under test.
    pub states: usize,
    /// Inputs plus resets.
    pub cost: u64,
}

/// A run that is yet to [`learn`](Self::learn) or [`test`](Self::test).
#[must_use = "nothing is asked until `learn` or `test` is called"]
pub struct Probe<'a> {
    systems: Vec<&'a mut dyn System>,
    pub(crate) settings: Settings,
    pub(crate) hint: Option<&'a Machine>,
    pub(crate) traces: Option<&'a Sample>,
    clock: Budget,
    checkpoint: Option<(&'a Path, &'a str)>,
    report: &'a (dyn Fn(Progress) + Sync),
}

impl<'a> Probe<'a> {
    /// A run on one or more instances of a system, which are asked side by side.
    pub fn new<S: System + 'a>(systems: impl IntoIterator<Item = &'a mut S>, settings: &Settings) -> Self {
        Self {
            systems: systems.into_iter().map(|system| system as &mut dyn System).collect(),
            settings: settings.clone(),
            hint: None,
            traces: None,
            clock: Budget::unlimited(),
            checkpoint: None,
            report: &|_| {},
        }
    }

    /// Ends the run, with its best result so far, when `clock` is spent.
    pub fn clock(self, clock: Budget) -> Self {
        Self { clock, ..self }
    }

    /// Learning starts from a machine that the system resembles, such as that of its last release.
    pub fn hint(self, hint: &'a Machine) -> Self {
        Self { hint: Some(hint), ..self }
    }

    /// Learning starts from a log of the system's answers, which it does not ask for again.
    pub fn traces(self, traces: &'a Sample) -> Self {
        Self { traces: Some(traces), ..self }
    }

    /// Keeps every answer in `folder`, and resumes from those found there. `system` says which system they are from.
    pub fn checkpoint(self, folder: &'a Path, system: &'a str) -> Self {
        Self { checkpoint: Some((folder, system)), ..self }
    }

    /// Calls `report` as answers come.
    pub fn on_progress(self, report: &'a (dyn Fn(Progress) + Sync)) -> Self {
        Self { report, ..self }
    }

    /// Does `work`, which begins again if it leaves the course of the run in the checkpoint.
    pub(crate) fn drive<T>(
        self,
        signature: &Signature,
        mut work: impl FnMut(&mut Oracle) -> (T, Result<(), Halt>),
    ) -> Result<(Oracle<'a>, T, Option<Halt>), ProbeError> {
        self.settings.check()?;
        SettingError::require(!self.systems.is_empty(), "workers", 0, "at least 1")?;
        if signature.inputs().is_empty() {
            return Err(ProbeError::Unsuitable("there are no inputs to send; list some in `inputs=`".to_owned()));
        }
        let mut oracle = Oracle::new(self.systems, signature, self.settings.budget, &self.clock, self.report);
        let opened = self.checkpoint.map(|(folder, system)| Checkpoint::open(folder, system, signature)).transpose()?;
        let (checkpoint, entries) = opened.unzip();
        let entries = entries.unwrap_or_default();
        let resumed = checkpoint.map_or(Ok(()), |checkpoint| oracle.resume(checkpoint, &entries));
        let first = resumed.ok().map(|()| work(&mut oracle));
        let is_on_course = |(_, outcome): &(T, Result<(), Halt>)| match outcome {
            Err(Halt::Diverged) => false,
            Err(Halt::Ended(Ending::Time | Ending::Interrupted)) => true,
            _ => !oracle.has_past(),
        };
        let (result, outcome) = match first.filter(is_on_course) {
            Some(done) => done,
            None => match oracle.recall(&entries) {
                Err(Halt::Failed(error)) => return Err(*error),
                _ => work(&mut oracle),
            },
        };
        match outcome {
            Err(Halt::Failed(error)) if oracle.tree.len() == 1 => Err(*error),
            outcome => Ok((oracle, result, outcome.err())),
        }
    }
}

/// What a run cost, and what its testing is worth.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Run {
    /// The inputs that this run sent.
    pub inputs_sent: u64,
    /// The resets of this run.
    pub resets: u64,
    /// The cost of the answers that came from the checkpoint.
    pub resumed_cost: u64,
    /// The machine is right unless the system has more than this many further states. None without a complete suite.
    pub extra_states_checked: Option<usize>,
    /// The answers that lost a vote.
    pub flaky_answers: u64,
    /// Each input that has had different answers after the same inputs, with the shortest trace that shows it.
    pub flaky_inputs: Vec<Flaky>,
    /// The trace for which no answer won the vote, if that ended the run.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub undecided: Option<Flaky>,
    /// Why it ended.
    pub ending: Ending,
    /// What went wrong, if it [failed](Ending::Failed).
    #[serde(skip)]
    pub error: Option<ProbeError>,
    /// What a user should know.
    #[serde(skip)]
    pub warnings: Vec<String>,
    /// Everything that the system said.
    #[serde(skip)]
    pub answers: Answers,
}

impl Run {
    pub(crate) fn of(oracle: Oracle, halt: Option<Halt>, extra_states_checked: Option<usize>) -> Self {
        let (signature, tree) = (oracle.signature(), &oracle.tree);
        let mut run = Self {
            inputs_sent: oracle.inputs_sent(),
            resets: oracle.resets(),
            resumed_cost: oracle.resumed_cost(),
            extra_states_checked,
            flaky_answers: tree.disputed().map(|node| u64::from(tree.dissenting_votes(node))).sum(),
            flaky_inputs: flaky_inputs(tree, &signature),
            undecided: if let Some(Halt::Undecidable(node)) = halt {
                Some(Flaky::at(tree, &signature, node))
            } else {
                None
            },
            ending: halt.as_ref().map_or(Ending::Finished, Halt::ending),
            error: if let Some(Halt::Failed(error)) = halt { Some(*error) } else { None },
            warnings: oracle.warnings(),
            answers: Answers::new(oracle.tree, signature),
        };
        let stale = "every answer came from the checkpoint, and the system was not asked; if it may have changed, \
                     name a new folder with `checkpoint=`";
        run.warnings.extend(run.is_only_recalled().then(|| stale.to_owned()));
        run
    }

    pub(crate) fn is_only_recalled(&self) -> bool {
        self.inputs_sent == 0 && self.resumed_cost > 0
    }

    /// Inputs plus resets, with those in the checkpoint.
    pub fn cost(&self) -> u64 {
        self.inputs_sent + self.resets + self.resumed_cost
    }
}
