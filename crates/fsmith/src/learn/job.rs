//! A learning run from start to end: how its time is divided, and what is worked out from its machine.

use std::borrow::Cow;
use std::path::Path;

use automata::{Evaluation, Evidence, Kind, Machine, Sample, Task};
use base::{Budget, SettingError};

use super::checkpoint::Store;
use super::frequencies::Rival;
use super::learners::Learners;
use super::search::{self, Search};
use super::side_run::{Holdout, SideRun};
use super::warm_up::warm_up;
use super::{
    Estimate, LearnError, Learned, Method, Origin, Progress, Settings, Stop, Verdict, cautious, conflicts, hint, part,
};

/// The shares of the time that the search leaves for a side run that did not go first, and for suggestions.
const SIDE_RUN_TIME: f64 = 0.08;
const SUGGESTION_TIME: f64 = 0.15;
/// The share of the time that is left for scoring and writing the result.
const CLOSING_TIME: f64 = 0.02;
/// The shares of the search's time for a first look at the frequencies of the strings, and for learning from them.
const LOOKING_TIME: f64 = 0.2;
const LIKELIHOOD_TIME: f64 = 0.6;
/// From this many visits to a state, it says something that an arc was never taken.
const TELLING_VISITS: usize = 20;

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
    estimates: bool,
    is_cautious: bool,
    on_progress: Box<dyn FnMut(Progress) + Send + 'a>,
}

impl<'a> Job<'a> {
    /// A run with no hint and no checkpoint.
    pub fn new(sample: &'a Sample, settings: &'a Settings) -> Self {
        let (budget, on_progress) = (Budget::unlimited(), Box::new(drop));
        Self {
            sample,
            settings,
            hint: None,
            checkpoint: None,
            budget,
            suggestions: 0,
            estimates: settings.estimate,
            is_cautious: false,
            on_progress,
        }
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

    /// If `is_cautious`, a DFA rejects what no accepted string supports, in place of guessing.
    pub fn cautious(self, is_cautious: bool) -> Self {
        Self { is_cautious, ..self }
    }

    /// Calls `callback` before the first round and after each.
    pub fn on_progress(self, callback: impl FnMut(Progress) + Send + 'a) -> Self {
        Self { on_progress: Box::new(callback), ..self }
    }

    /// Skips the estimate, whatever the settings say.
    pub(crate) fn without_estimate(self) -> Self {
        Self { estimates: false, ..self }
    }

    /// Does the run. When time runs out, it gives the best machine so far.
    pub fn run(self) -> Result<Learned, LearnError> {
        let learners = Learners::new(self.settings)?;
        self.settings.on_its_threads(|| self.run_with(&learners))
    }

    fn run_with(mut self, learners: &Learners) -> Result<Learned, LearnError> {
        let settings = self.settings;
        let budget = settings.capped(&self.budget).share(1.0 - CLOSING_TIME);
        let (sample, hint) = in_one_signature(self.sample, self.hint)?;
        let (tree, studied) = part::tree_in_time(&sample, &budget);
        if tree.through(0) == 0 {
            return Err(LearnError::NoLabels);
        }
        let suits_caution = !self.is_cautious || sample.signature().kind() == Kind::Dfa;
        SettingError::require(suits_caution, "cautious", true, "false, since only a DFA can reject")?;
        let conflicts = conflicts::find(&studied, &tree);
        if let (Method::Exact, Some(conflict)) = (settings.method, conflicts.first()) {
            return Err(LearnError::Conflict(conflict.clone()));
        }
        // A checkpoint belongs to the whole sample.
        self.checkpoint = self.checkpoint.filter(|_| studied.len() == sample.len());
        let task = search::task(&tree, hint.as_ref(), settings);

        let has_two_labels = tree.label_totals().iter().filter(|&&count| count > 0).count() > 1;
        let holdout =
            (self.estimates && has_two_labels).then(|| Holdout::new(&studied, settings.seed, &budget)).flatten();
        let mut side = holdout.as_ref().map(|holdout| SideRun::new(holdout, task.hint, settings)).transpose()?;
        let side_run_time = if side.is_some() && !self.side_run_leads() { SIDE_RUN_TIME } else { 0.0 };
        let suggestion_time = if self.suggestions > 0 { SUGGESTION_TIME } else { 0.0 };
        let search_budget = budget.share(1.0 - side_run_time - suggestion_time);
        let (mut search, stop) = self.search(&sample, &task, side.as_mut(), learners, &search_budget)?;

        let mut suggestions = Vec::new();
        if self.suggestions > 0 {
            let budget = budget.share(suggestion_time / (suggestion_time + side_run_time));
            suggestions = induce::suggest(&task, &search.leaders, self.suggestions, &budget)?;
        }
        if let Some(side) = &mut side {
            side.catch_up(&search, learners, &budget)?;
            self.conclude(&mut side.search, &side.holdout.kept, &side.task)?;
        }
        self.conclude(&mut search, &sample, &task)?;
        let best = search.best();
        let ((evaluation, evidence), estimate) = rayon::join(
            || {
                rayon::join(
                    || Evaluation::of(&best.machine, self.sample),
                    || Evidence::of_sample(&best.machine, &sample),
                )
            },
            || side.and_then(|side| Estimate::of(&side, &search, &task)),
        );
        let machine = with_guesses(best.machine.clone(), &evidence, search.origin);
        let mut score = best.score;
        score.mistakes = evaluation.mistakes.len();
        Ok(Learned {
            score,
            evaluation,
            evidence,
            origin: search.origin,
            least_states: search.least_states,
            verdict: Verdict::of(
                &search.leading_rival().map_or(best.score, |rival| rival.vouched),
                &search.baseline,
                &tree,
            ),
            estimate,
            conflicts,
            hint_changes: hint.as_ref().and_then(|hint| hint::changes(hint, &machine)),
            suggestions,
            rounds: search.rounds,
            network: search.network.map(|(_, witness)| witness),
            stop,
            machine,
            examples_studied: tree.through(0),
            unlabelled: sample.examples().filter(|example| !example.is_labelled()).count(),
            settings: settings.clone(),
        })
    }

    fn conclude(&self, search: &mut Search, sample: &Sample, task: &Task) -> Result<(), LearnError> {
        search.conclude();
        // The machine from frequencies has guessed nothing.
        if self.is_cautious && search.origin != Origin::Likelihood {
            search.leaders[0] = search::scored(task, cautious::supported_part(&search.best().machine, sample)?);
        }
        Ok(())
    }

    /// A run of given rounds, or one that may be resumed, must not depend on the side run, which is not stored. SAT and
    /// the network gain nothing from taking over its machines.
    fn side_run_leads(&self) -> bool {
        let can_take_over = matches!(self.settings.method, Method::Auto | Method::Merge);
        can_take_over && self.settings.rounds.is_none() && self.checkpoint.is_none()
    }

    fn search(
        &mut self,
        sample: &Sample,
        task: &Task,
        mut side: Option<&mut SideRun>,
        learners: &Learners,
        budget: &Budget,
    ) -> Result<(Search, Stop), LearnError> {
        let (settings, side_run_leads) = (self.settings, self.side_run_leads());
        let mut report =
            |search: &Search| (self.on_progress)(Progress { rounds: search.rounds, best: search.best().score });
        let mut search = Search::new(task)?;
        let store =
            self.checkpoint.map(|folder| Store::open(folder, sample, task, settings, &mut search)).transpose()?;
        let is_natural = settings.method == Method::Auto && Rival::is_worth_seeking(task, &budget.share(LOOKING_TIME));
        if is_natural {
            let budget = budget.share(LIKELIHOOD_TIME);
            let of_side =
                || side.iter_mut().for_each(|side| side.search.meet(Rival::seek(&side.task, &budget), &side.task));
            rayon::join(|| search.meet(Rival::seek(task, &budget), task), of_side);
        }
        match side.as_mut().filter(|_| side_run_leads) {
            Some(side) => {
                side.lead((settings, learners), budget, &mut report)?;
                search.take_over(&side.search, task, budget);
            }
            None if search.rounds == 0 => warm_up(&mut search, sample, task, (settings, learners), budget)?,
            None => {}
        }
        let leaves_only_noise = |search: &Search| {
            search.schedule.has_idled()
                && search.best().score.mistakes > 0
                && search.leaves_nothing_to_learn(sample, task)
        };
        let stop = loop {
            report(&search);
            let is_new = search.schedule.idle_work() == 0 && !search.schedule.is_confirmed();
            if side_run_leads && search.is_from_part && is_new && search.leaves_nothing_to_learn(sample, task) {
                search.schedule.confirm();
            }
            // A search that has gone as long without a gain as it took to make one can spare the time.
            let can_spare_time = search.schedule.idle_work() > search.schedule.work_at_last_gain();
            if let Some(side) =
                side.as_mut().filter(|side| side_run_leads && can_spare_time && side.is_far_behind(&search))
            {
                side.catch_up(&search, learners, budget)?;
            }
            match settings.rounds {
                Some(rounds) if search.rounds >= rounds => break Stop::Rounds,
                None if search.has_stopped_paying(settings.method) => break Stop::Settled,
                None if matches!(settings.method, Method::Auto | Method::Merge) && leaves_only_noise(&search) => {
                    break Stop::Settled;
                }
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

/// Marks the arcs that no example takes. Frequencies vouch for such an arc too, if many examples passed it by.
fn with_guesses(machine: Machine, evidence: &Evidence, origin: Origin) -> Machine {
    let symbols = machine.transitions().symbol_count();
    let is_thin = |from: usize| {
        let leaving: usize = evidence.arc_uses[from * symbols..][..symbols].iter().sum();
        origin != Origin::Likelihood || leaving + evidence.agreeing[from] < TELLING_VISITS
    };
    let thin: Vec<bool> = (0..machine.state_count()).map(is_thin).collect();
    machine.with_guesses(|from, on| evidence.arc_uses[from.index() * symbols + on.index()] == 0 && thin[from.index()])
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
