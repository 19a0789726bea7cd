//! What `learn` says about its machine, in words and as JSON.

use std::fmt::{self, Display, Formatter};

use automata::Kind;
use fsmith::{Learned, Origin, Settings, Stop, Verdict};
use serde_json::{Value, json};

/// Lines that the words list. The JSON has them all.
const LINES_SHOWN: usize = 30;

/// As in "1 state" and "2 states".
pub fn counted(count: usize, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}

/// The first few of some line numbers.
pub fn listed(lines: &[usize]) -> String {
    let shown = lines.iter().take(LINES_SHOWN).map(usize::to_string).collect::<Vec<_>>().join(", ");
    match lines.len().saturating_sub(LINES_SHOWN) {
        0 => shown,
        more => format!("{shown} and {more} more, which --json lists"),
    }
}

/// Rounded down, so that only a perfect share reads 100%.
pub fn percent(share: f64) -> String {
    format!("{}%", (share * 1000.0 + 1e-9).floor() / 10.0)
}

pub struct Summary<'a> {
    learned: &'a Learned,
    settings: &'a Settings,
}

impl<'a> Summary<'a> {
    pub fn new(learned: &'a Learned, settings: &'a Settings) -> Self {
        Self { learned, settings }
    }

    pub fn json(&self) -> Value {
        let learned = self.learned;
        json!({
            "kind": learned.machine.kind(),
            "states": learned.score.states,
            "train_accuracy": learned.evaluation.accuracy(),
            "train_step_accuracy": learned.evaluation.step_accuracy(),
            "examples": learned.evaluation.examples,
            "mistakes": learned.score.mistakes,
            "suspects": learned.suspects(),
            "proved_minimal": learned.proved_minimal(),
            "least_states": learned.least_states,
            "method": learned.origin,
            "bits": learned.score.bits(),
            "guessed_arcs": self.guesses(),
            "verdict": learned.verdict,
            "advice": self.advice(),
            "estimate": learned.estimate,
            "hint_changes": learned.hint_changes,
            "rounds": learned.rounds,
            "stop": learned.stop,
            "seed": self.settings.seed,
        })
    }

    fn guesses(&self) -> usize {
        let machine = &self.learned.machine;
        machine.transitions().arcs().filter(|&(from, on, _)| machine.is_guess(from, on)).count()
    }

    fn is_mealy(&self) -> bool {
        self.learned.machine.kind() == Kind::Mealy
    }

    fn advice(&self) -> Vec<String> {
        let learned = self.learned;
        let mut advice = Vec::from_iter(learned.verdict.advice().map(str::to_owned));
        if learned.verdict == Verdict::OneLabel && learned.machine.kind() == Kind::Dfa {
            let missing = if learned.machine.accepts(&[]) { "rejected" } else { "accepted" };
            advice[0] = advice[0].replace("Examples of the other label", &format!("Strings that are {missing}"));
        }
        if let Some(most) = self.settings.max_states.filter(|_| learned.score.mistakes > 0) {
            let claim = if learned.least_states > most { "There is no machine" } else { "Found no machine" };
            let most = counted(most, "state");
            advice.push(format!("{claim} of at most {most} that fits every label; this is the best one found."));
        }
        advice
    }

    fn write_machine(&self, f: &mut Formatter<'_>) -> fmt::Result {
        let learned = self.learned;
        let origin = match learned.origin {
            Origin::Majority => "the commonest output".to_owned(),
            Origin::Hint => "the hint as given".to_owned(),
            learner => format!("found by {learner}"),
        };
        let stop = match learned.stop {
            Stop::Time => ", until time ran out",
            Stop::Interrupted => ", until interrupted",
            _ => "",
        };
        let (states, rounds) = (counted(learned.score.states, "state"), counted(learned.rounds as usize, "round"));
        writeln!(f, "{} with {states}, {origin} ({rounds}{stop}).", learned.machine.kind())?;
        if learned.proved_minimal() {
            writeln!(f, "Proved minimal: no smaller machine fits the sample.")?;
        }
        match self.guesses() {
            0 => Ok(()),
            guesses => writeln!(f, "Guessed, since no example uses them: {}.", counted(guesses, "arc")),
        }
    }

    fn write_fit(&self, f: &mut Formatter<'_>) -> fmt::Result {
        let (record, suspects) = (&self.learned.evaluation, self.learned.suspects());
        let all = counted(record.observations, if self.is_mealy() { "step" } else { "label" });
        if suspects.is_empty() {
            return writeln!(f, "It gets none of the {all} wrong.");
        }
        let (wrong, share) = (record.mistakes.len(), 100.0 * (1.0 - record.step_accuracy()));
        let lines = if suspects.len() == 1 { "line" } else { "lines" };
        writeln!(f, "It disputes {wrong} of the {all} ({share:.1}%). Suspect {lines}: {}.", listed(&suspects))
    }

    fn write_estimate(&self, f: &mut Formatter<'_>) -> fmt::Result {
        let Some(estimate) = &self.learned.estimate else {
            let line = "No estimate of accuracy on new examples: too few of them, or too little time, for a side run.";
            return if self.settings.estimate { writeln!(f, "{line}") } else { Ok(()) };
        };
        let (noun, [low, high]) = (if self.is_mealy() { "trace" } else { "string" }, estimate.interval.map(percent));
        let (accuracy, held_out) = (percent(estimate.accuracy), estimate.held_out);
        write!(f, "Estimated accuracy on new {noun}s: {accuracy} ({low} to {high}), ")?;
        writeln!(f, "from a side run with {held_out} held out.")?;
        if estimate.cut_short {
            writeln!(f, "  The side run had less time than the main run needed, so the estimate is likely low.")?;
        } else if self.learned.score.mistakes > 0 {
            writeln!(f, "  Wrong labels among those held out count against it.")?;
        }
        Ok(())
    }

    fn write_hint_changes(&self, f: &mut Formatter<'_>) -> fmt::Result {
        let Some(changes) = &self.learned.hint_changes else { return Ok(()) };
        if changes.is_empty() {
            return writeln!(f, "No hinted arc changed.");
        }
        writeln!(f, "Changed from the hint, in its state names:")?;
        changes.iter().try_for_each(|change| {
            let (state, hinted, learned) = (&change.state, &change.hinted, &change.learned);
            match &change.symbol {
                Some(symbol) => writeln!(f, "  {state} on {symbol} goes to {learned}, not {hinted}"),
                None => writeln!(f, "  {state} has the label {learned}, not {hinted}"),
            }
        })
    }
}

impl Display for Summary<'_> {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        self.write_machine(f)?;
        self.write_fit(f)?;
        self.write_estimate(f)?;
        self.write_hint_changes(f)?;
        self.advice().iter().try_for_each(|line| writeln!(f, "{line}"))
    }
}
