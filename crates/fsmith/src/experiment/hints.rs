//! The study `hints`: learning a random DFA when some of its arcs are given, and some of those are wrong.
//!
//! A seed fixes the target, the order of the strings and the order of the arcs, so all cases face the same problems.

use anyhow::{Context, Result};
use automata::{Evaluation, Machine, Signature, StateId, generate};
use base::{Alphabet, SeededRng, SettingError, seeded};
use rand::RngExt;
use rand::seq::SliceRandom;
use serde::Deserialize;
use serde_json::json;

use super::study::{Run, Study};
use crate::{Job, Settings};

/// As in the Abbadingo contest, which also gave the rule for the longest string.
const TEST_STRINGS: usize = 1800;

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Hints {
    states: usize,
    strings: usize,
    /// The share of arcs that are hinted. At 0 there is no hint; otherwise it has every state's label.
    #[serde(default)]
    known: f64,
    /// The share of the hinted arcs that lead to a wrong state.
    #[serde(default)]
    wrong: f64,
    /// The run's seed takes the place of theirs.
    #[serde(default)]
    settings: Settings,
    /// Names the case in tables and plots, and does nothing else.
    #[serde(default, rename = "label")]
    _label: String,
}

impl Study for Hints {
    fn check(&self) -> Result<(), SettingError> {
        SettingError::require((2..=128).contains(&self.states), "states", self.states, "2 to 128")?;
        let most = (2 << self.longest()) - 1 - TEST_STRINGS;
        SettingError::require((1..=most).contains(&self.strings), "strings", self.strings, format!("1 to {most}"))?;
        for (key, share) in [("known", self.known), ("wrong", self.wrong)] {
            SettingError::require((0.0..=1.0).contains(&share), key, share, "from 0 to 1")?;
        }
        self.settings.check()
    }

    fn columns(&self) -> Vec<&'static str> {
        vec!["accuracy", "solved", "learned_states", "changes"]
    }

    fn run(&self, run: &mut Run) -> Result<()> {
        let target = self.target(&mut seeded(run.seed, &[0]))?;
        let (mut words, rng): (Vec<_>, _) =
            (generate::all_words(2, 0..=self.longest()).collect(), &mut seeded(run.seed, &[1]));
        words.shuffle(rng);
        let test = generate::labelled(&target, words.drain(..TEST_STRINGS), 0.0, rng)?;
        let train = generate::labelled(&target, words.drain(..self.strings), 0.0, rng)?;
        let hint = self.hint(&target, &mut seeded(run.seed, &[2]))?;

        let mut settings = self.settings.clone();
        (settings.seed, settings.estimate) = (run.seed, false);
        let job = Job::new(&train, &settings).budget(run.budget.clone());
        let learned = if self.known > 0.0 { job.hint(&hint) } else { job }.run()?;
        let accuracy = Evaluation::of(&learned.machine, &test).accuracy();
        run.row(json!({
            "accuracy": 100.0 * accuracy,
            "solved": accuracy >= 0.99,
            "learned_states": learned.score.states,
            "changes": learned.hint_changes.map(|changes| changes.len()),
        }));
        Ok(())
    }
}

impl Hints {
    fn longest(&self) -> usize {
        ((2.0 * (self.states as f64).log2()).round() as usize + 3).max(11)
    }

    /// A minimal machine.
    fn target(&self, rng: &mut SeededRng) -> Result<Machine> {
        let signature = Signature::dfa(Alphabet::binary());
        let mut drawn = (0..10_000).map_while(|_| generate::random_machine(&signature, self.states, rng).ok());
        drawn.find(|machine| extract::minimise(machine).state_count() == self.states).context("no target was minimal")
    }

    fn hint(&self, target: &Machine, rng: &mut SeededRng) -> Result<Machine> {
        let (mut transitions, mut arcs) =
            (target.transitions().clone(), target.transitions().arcs().collect::<Vec<_>>());
        arcs.shuffle(rng);
        let known = (self.known * arcs.len() as f64).round() as usize;
        for &(from, symbol, _) in &arcs[known..] {
            transitions.set(from, symbol, None);
        }
        for &(from, symbol, to) in &arcs[..(self.wrong * known as f64).round() as usize] {
            let other = (to.index() + rng.random_range(1..self.states)) % self.states;
            transitions.set(from, symbol, Some(StateId::new(other)));
        }
        Ok(Machine::new(target.signature().clone(), transitions, target.outputs().to_vec())?)
    }
}
