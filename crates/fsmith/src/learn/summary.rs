//! What a learning run says about its machine, in words and as JSON.

use std::fmt::{self, Display, Formatter};

use automata::Kind;
use serde::Serialize;

use super::{Estimate, HintChange, Learned, Origin, Stop, Verdict, advice};
use crate::accuracy::TrainAccuracy;
use crate::words::{counted, listed, percent};

/// From this many examples on, enough are nearly always held out.
const FEWEST_EXAMPLES: usize = 80;

/// The figures of a [`Learned`] machine. It prints as a few sentences.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Summary {
    /// The kind of machine.
    pub kind: Kind,
    /// Its states.
    pub states: usize,
    /// The share of the sample's strings, or whole traces, that it gets right.
    pub train_accuracy: f64,
    /// The same by trace and by step, under keys that mean the same in every job.
    #[serde(flatten)]
    pub train: TrainAccuracy,
    /// The labelled strings or traces.
    pub examples: usize,
    /// Those that it learned from: all, unless time was too short for so many.
    pub examples_studied: usize,
    /// The labels, or steps of traces.
    pub steps: usize,
    /// Those that it disputes.
    pub mistakes: usize,
    /// Their lines, in rising order.
    pub suspects: Vec<usize>,
    /// Whether it fits every label, and no smaller machine can.
    pub proved_minimal: bool,
    /// Proved: no machine with fewer states than this fits every label.
    pub least_states: usize,
    /// The learner that found it.
    pub method: Origin,
    /// Its description length.
    pub bits: f64,
    /// The arcs that no example uses.
    pub guessed_arcs: usize,
    /// How far the sample supports it.
    pub verdict: Verdict,
    /// What a user should know and do. It is empty if all is well.
    pub advice: Vec<String>,
    /// How often it is right about new input, where a sound estimate exists.
    pub estimate: Option<Estimate>,
    /// What it did not keep of the hint.
    pub hint_changes: Option<Vec<HintChange>>,
    /// The rounds done.
    pub rounds: u64,
    /// Why there were no more.
    pub stop: Stop,
    /// The seed of every random choice.
    pub seed: u64,
    #[serde(skip)]
    wanted_estimate: bool,
}

impl Learned {
    /// The figures of the run, with advice.
    pub fn summary(&self) -> Summary {
        let (machine, record) = (&self.machine, &self.evaluation);
        Summary {
            kind: machine.kind(),
            states: self.score.states,
            train_accuracy: record.accuracy(),
            train: TrainAccuracy::of(record),
            examples: record.examples,
            examples_studied: self.examples_studied,
            steps: record.observations,
            mistakes: self.score.mistakes,
            suspects: self.suspects(),
            proved_minimal: self.proved_minimal(),
            least_states: self.least_states,
            method: self.origin,
            bits: self.score.bits(),
            guessed_arcs: machine.transitions().arcs().filter(|&(from, on, _)| machine.is_guess(from, on)).count(),
            verdict: self.verdict,
            advice: advice::advice(self),
            estimate: self.estimate.clone(),
            hint_changes: self.hint_changes.clone(),
            rounds: self.rounds,
            stop: self.stop,
            seed: self.settings.seed,
            wanted_estimate: self.settings.estimate,
        }
    }
}

impl Summary {
    fn write_machine(&self, f: &mut Formatter<'_>) -> fmt::Result {
        let origin = match self.method {
            Origin::Majority => "the commonest output".to_owned(),
            Origin::Hint => "the hint as given".to_owned(),
            learner => format!("found by {learner}"),
        };
        let stop = match self.stop {
            Stop::Time => ", until time ran out",
            Stop::Interrupted => ", until interrupted",
            _ => "",
        };
        let (states, rounds) = (counted(self.states, "state"), counted(self.rounds as usize, "round"));
        writeln!(f, "{} with {states}, {origin} ({rounds}{stop}).", self.kind)?;
        if self.proved_minimal {
            writeln!(f, "Proved minimal: no smaller machine fits the sample.")?;
        }
        match self.guessed_arcs {
            0 => Ok(()),
            guesses => writeln!(f, "Guessed, since no example uses them: {}.", counted(guesses, "arc")),
        }
    }

    fn write_fit(&self, f: &mut Formatter<'_>) -> fmt::Result {
        let all = counted(self.steps, if self.kind == Kind::Mealy { "step" } else { "label" });
        if self.suspects.is_empty() {
            return writeln!(f, "It gets none of the {all} wrong.");
        }
        let (wrong, share) = (self.mistakes, 100.0 * (1.0 - self.train.steps));
        let lines = if self.suspects.len() == 1 { "line" } else { "lines" };
        writeln!(f, "It disputes {wrong} of the {all} ({share:.1}%). Suspect {lines}: {}.", listed(&self.suspects))
    }

    fn write_estimate(&self, f: &mut Formatter<'_>) -> fmt::Result {
        let (noun, label) = if self.kind == Kind::Mealy { ("trace", "output") } else { ("string", "label") };
        let Some(estimate) = &self.estimate else {
            let cause = match self.stop {
                _ if !self.wanted_estimate => return Ok(()),
                _ if self.verdict == Verdict::OneLabel => "one label tells nothing of it",
                _ if self.examples < FEWEST_EXAMPLES => "there are too few to hold some out",
                Stop::Time | Stop::Interrupted if self.rounds <= 1 => "time was too short to hold some out",
                _ => "too few of them differ, or too many hold a wrong label",
            };
            return writeln!(f, "No estimate of accuracy on new examples: {cause}.");
        };
        let (accuracy, [low, high]) = (percent(estimate.accuracy), estimate.interval.map(percent));
        writeln!(f, "Estimated accuracy on new {noun}s: {accuracy} ({low} to {high}).")?;
        write!(f, "  Agreement with {} held out: {}.", counted(estimate.held_out, noun), percent(estimate.agreement))?;
        if estimate.noise > 0.0 {
            write!(f, " The estimate allows for {:.1}% of wrong {label}s.", 100.0 * estimate.noise)?;
        }
        writeln!(f)?;
        if estimate.cut_short {
            writeln!(
                f,
                "  The machine got much better once those were let in, so the estimate rests more on its size."
            )?;
        }
        Ok(())
    }

    fn write_hint_changes(&self, f: &mut Formatter<'_>) -> fmt::Result {
        let Some(changes) = &self.hint_changes else { return Ok(()) };
        if changes.is_empty() {
            return writeln!(f, "No hinted arc changed.");
        }
        writeln!(f, "Changed from the hint, in its state names:")?;
        changes.iter().try_for_each(|HintChange { state, symbol, hinted, learned }| match symbol {
            Some(symbol) => writeln!(f, "  {state} on {symbol} goes to {learned}, not {hinted}"),
            None => writeln!(f, "  {state} has the label {learned}, not {hinted}"),
        })
    }
}

impl Display for Summary {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        self.write_machine(f)?;
        self.write_fit(f)?;
        self.write_estimate(f)?;
        self.write_hint_changes(f)?;
        self.advice.iter().try_for_each(|line| writeln!(f, "{line}"))
    }
}
