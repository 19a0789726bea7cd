//! From a sample to a machine: the search, then all that tells how far to trust its result.

mod checkpoint;
mod conflicts;
mod error;
mod estimate;
mod hint;
mod learned;
mod schedule;
mod search;
mod settings;
mod verdict;

use std::borrow::Cow;
use std::path::Path;

use automata::{Evaluation, Evidence, Machine, Noise, PrefixTree, Sample, Task};
use base::Budget;

use checkpoint::Store;
pub use conflicts::Conflict;
pub use error::LearnError;
pub use estimate::Estimate;
pub use hint::HintChange;
pub use learned::{Learned, Progress, Stop};
pub use search::Origin;
use search::{Learners, Search};
pub use settings::{Method, Settings};
pub use verdict::Verdict;

/// The shares of the time that the search leaves for the side run, and for suggestions.
const SIDE_RUN_TIME: f64 = 0.08;
const SUGGESTION_TIME: f64 = 0.15;
/// The share of the time that is left for scoring and writing the result.
const CLOSING_TIME: f64 = 0.02;

/// Learns a machine from `sample`. [`Job`] does the same with a hint, a checkpoint or a progress callback.
pub fn learn(sample: &Sample, settings: &Settings) -> Result<Learned, LearnError> {
    Job::new(sample, settings).run()
}

/// A learning run that is being set up.
#[must_use = "nothing happens until `run` is called"]
pub struct Job<'a> {
    sample: &'a Sample,
    settings: &'a Settings,
    hint: Option<&'a Machine>,
    checkpoint: Option<&'a Path>,
    budget: Budget,
    suggestions: usize,
    on_progress: Box<dyn FnMut(Progress) + Send + 'a>,
}

impl<'a> Job<'a> {
    /// A run with no hint and no checkpoint.
    pub fn new(sample: &'a Sample, settings: &'a Settings) -> Self {
        let (budget, on_progress) = (Budget::unlimited(), Box::new(drop));
        Self { sample, settings, hint: None, checkpoint: None, budget, suggestions: 0, on_progress }
    }

    /// Starts from a partial or partly wrong machine. Symbols that only it has widen the alphabet.
    pub fn hint(self, hint: &'a Machine) -> Self {
        Self { hint: Some(hint), ..self }
    }

    /// Saves the run in `folder` after each round, and resumes the run that the folder holds.
    pub fn checkpoint(self, folder: &'a Path) -> Self {
        Self { checkpoint: Some(folder), ..self }
    }

    /// Ends the run when `budget` is spent or cancelled, if that is before the time of the settings.
    pub fn budget(self, budget: Budget) -> Self {
        Self { budget, ..self }
    }

    /// Also finds up to `count` strings that are worth labelling next.
    pub fn suggest(self, count: usize) -> Self {
        Self { suggestions: count, ..self }
    }

    /// Calls `callback` before the first round and after each.
    pub fn on_progress(self, callback: impl FnMut(Progress) + Send + 'a) -> Self {
        Self { on_progress: Box::new(callback), ..self }
    }

    /// Does the run. When time runs out, it gives the best machine so far.
    pub fn run(self) -> Result<Learned, LearnError> {
        let learners = Learners::new(self.settings)?;
        let Some(threads) = self.settings.threads else { return self.run_with(&learners) };
        let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build();
        pool.map_err(|error| LearnError::Threads(error.to_string()))?.install(|| self.run_with(&learners))
    }

    fn run_with(mut self, learners: &Learners) -> Result<Learned, LearnError> {
        let settings = self.settings;
        let budget = settings.time_cap().map_or(self.budget.clone(), |time| self.budget.capped(time));
        let budget = share_of(&budget, 1.0 - CLOSING_TIME);
        let (sample, hint) = in_one_signature(self.sample, self.hint)?;
        let tree = PrefixTree::new(&sample);
        if tree.observations() == 0 {
            return Err(LearnError::NoLabels);
        }
        let conflicts = conflicts::find(&sample, &tree);
        if let (Method::Exact, Some(conflict)) = (settings.method, conflicts.first()) {
            return Err(LearnError::Conflict(conflict.clone()));
        }
        let task = task(&tree, hint.as_ref(), settings);
        let side_run_time = if settings.estimate { SIDE_RUN_TIME } else { 0.0 };
        let suggestion_time = if self.suggestions > 0 { SUGGESTION_TIME } else { 0.0 };
        let search_budget = share_of(&budget, 1.0 - side_run_time - suggestion_time);
        let (search, stop) = self.search(&sample, &task, learners, &search_budget)?;

        let mut suggestions = Vec::new();
        if self.suggestions > 0 {
            let budget = share_of(&budget, suggestion_time / (suggestion_time + side_run_time));
            suggestions = induce::suggest(&task, &search.leaders, self.suggestions, &budget)?;
        }
        let best = search.best();
        let machine = best.machine.clone().with_guesses_from(&tree);
        let (evaluation, evidence) = (Evaluation::of(&machine, self.sample), Evidence::of(&machine, &tree));
        let needed = search.schedule.work_at_last_gain();
        let estimate = settings.estimate.then(|| estimate::side_run(&sample, &task, learners, needed, &budget));
        Ok(Learned {
            score: best.score,
            evaluation,
            evidence,
            origin: search.origin,
            least_states: search.least_states,
            verdict: Verdict::of(&best.score, &search.baseline, &tree),
            estimate: estimate.transpose()?.flatten(),
            conflicts,
            hint_changes: hint.as_ref().and_then(|hint| hint::changes(hint, &machine)),
            suggestions,
            rounds: search.rounds,
            network: search.network.map(|(_, witness)| witness),
            stop,
            machine,
        })
    }

    fn search(
        &mut self,
        sample: &Sample,
        task: &Task,
        learners: &Learners,
        budget: &Budget,
    ) -> Result<(Search, Stop), LearnError> {
        let opened = self.checkpoint.map(|folder| Store::open(folder, sample, task, self.settings));
        let (store, resumed) = opened.transpose()?.unzip();
        let mut search = resumed.flatten().map_or_else(|| Search::new(task), Ok)?;
        let stop = loop {
            (self.on_progress)(Progress { rounds: search.rounds, best: search.best().score });
            match self.settings.rounds {
                Some(rounds) if search.rounds >= rounds => break Stop::Rounds,
                None if search.has_stopped_paying(self.settings.method, task) => break Stop::Settled,
                _ if !search.advance(learners, task, budget)? => break Stop::Complete,
                // A round that was cut short is not saved, so a resumed run does it again, whole.
                _ if budget.is_cancelled() => break Stop::Interrupted,
                _ if budget.is_spent() => break Stop::Time,
                _ => store.iter().try_for_each(|store| store.save(&search))?,
            }
        };
        Ok((search, stop))
    }
}

fn task<'a>(tree: &'a PrefixTree, hint: Option<&'a Machine>, settings: &Settings) -> Task<'a> {
    let mut task = Task::new(tree, if settings.method == Method::Exact { Noise::Rate(0.0) } else { settings.noise });
    (task.hint, task.max_states, task.seed) = (hint, settings.max_states, settings.seed);
    task.scorer = task.scorer.with_hint(hint);
    task
}

fn share_of(budget: &Budget, share: f64) -> Budget {
    budget.remaining().map_or(budget.clone(), |time| budget.capped(time.mul_f64(share)))
}

fn in_one_signature<'a>(
    sample: &'a Sample,
    hint: Option<&Machine>,
) -> Result<(Cow<'a, Sample>, Option<Machine>), LearnError> {
    let Some(hint) = hint else { return Ok((Cow::Borrowed(sample), None)) };
    if hint.kind() != sample.signature().kind() {
        return Err(LearnError::HintKind { hint: hint.kind(), sample: sample.signature().kind() });
    }
    let sample = sample.clone().widened(hint.signature())?;
    let hint = hint.translated(sample.signature())?;
    Ok((Cow::Owned(sample), Some(hint)))
}
