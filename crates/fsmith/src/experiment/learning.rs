//! The study `learn`: one learning run, scored on strings that it did not see.

use std::path::{Path, PathBuf};

use anyhow::Result;
use automata::{Evaluation, Machine, SampleOptions, Signature, generate};
use base::{Alphabet, Encoding, SettingError, Text, seeded};
use serde::Deserialize;
use serde_json::json;

use super::study::{Run, Study};
use crate::{Job, Sample, Settings};

/// The strings that a random target labels for the test.
const TEST_STRINGS: usize = 2000;

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Learning {
    data: Data,
    /// The run's seed takes the place of theirs.
    #[serde(default)]
    settings: Settings,
}

#[derive(Deserialize)]
#[serde(tag = "source", rename_all = "lowercase", deny_unknown_fields)]
enum Data {
    Files {
        train: PathBuf,
        test: PathBuf,
    },
    /// Distinct strings, labelled by a random DFA.
    Random {
        states: usize,
        symbols: u16,
        strings: usize,
        max_length: u16,
        #[serde(default)]
        noise: f64,
    },
}

impl Study for Learning {
    fn check(&self) -> Result<(), SettingError> {
        if let Data::Random { states, noise, .. } = self.data {
            SettingError::require(states >= 1, "states", states, "at least 1")?;
            SettingError::require((0.0..=1.0).contains(&noise), "noise", noise, "from 0 to 1")?;
        }
        self.settings.check()
    }

    fn columns(&self) -> Vec<&'static str> {
        vec!["states", "train_accuracy", "test_accuracy", "solved", "method", "rounds", "stop"]
    }

    fn inputs(&self) -> Vec<PathBuf> {
        if let Data::Files { train, test } = &self.data { vec![train.clone(), test.clone()] } else { Vec::new() }
    }

    fn run(&self, run: &mut Run) -> Result<()> {
        let (train, test) = self.data.samples(run)?;
        anyhow::ensure!(!test.is_empty(), "no string is left for the test; raise `max_length`");
        let mut settings = self.settings.clone();
        (settings.seed, settings.estimate) = (run.seed, false);
        let learned = Job::new(&train, &settings).budget(run.budget.clone()).run()?;
        let accuracy = Evaluation::of(&learned.machine, &test).accuracy();
        run.row(json!({
            "states": learned.score.states,
            "train_accuracy": learned.evaluation.accuracy(),
            "test_accuracy": accuracy,
            "solved": accuracy >= 0.99,
            "method": learned.origin,
            "rounds": learned.rounds,
            "stop": learned.stop,
        }));
        run.file("machine.json", automata::write_machine(&learned.machine, automata::MachineFormat::Json)?);
        Ok(())
    }
}

impl Data {
    fn samples(&self, run: &Run) -> Result<(Sample, Sample)> {
        match *self {
            Self::Files { ref train, ref test } => {
                let train = read(&run.path(train), &SampleOptions::default())?;
                let test = read(&run.path(test), &SampleOptions::default().suiting(train.signature()))?;
                Ok((train, test))
            }
            Self::Random { states, symbols, strings, max_length, noise } => {
                let signature = Signature::dfa(Alphabet::new((0..symbols).map(|symbol| symbol.to_string()))?);
                let target: Machine = generate::random_machine(&signature, states, &mut seeded(run.seed, &[0]))?;
                let mut words = generate::distinct_words(symbols.into(), 0..=max_length.into(), seeded(run.seed, &[1]));
                let mut rng = seeded(run.seed, &[2]);
                let train = generate::labelled(&target, words.by_ref().take(strings), noise, &mut rng)?;
                Ok((train, generate::labelled(&target, words.take(TEST_STRINGS), 0.0, &mut rng)?))
            }
        }
    }
}

fn read(path: &Path, options: &SampleOptions) -> Result<Sample> {
    let (sample, warnings) = automata::read_sample(&Text::read(path, Encoding::default())?, options)?;
    warnings.iter().for_each(|warning| tracing::warn!("{warning}"));
    Ok(sample)
}
