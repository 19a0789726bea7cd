//! The study `tomita`: one network from one random start, on one of Tomita's sets, and the machine extracted from it.

use anyhow::{Context, Result};
use automata::{Machine, PrefixTree, Sample, generate, tomita};
use base::{SettingError, seeded};
use r2bf::Settings;
use rand::seq::IteratorRandom;
use serde::{Deserialize, Deserializer};
use serde_json::Value;

use super::measures::{Measure, Model, Outcome};
use crate::experiment::study::{Row, Run, Study};
use crate::training;

/// The lengths of the strings that section 6.5 adds.
const ADDED_LENGTHS: std::ops::RangeInclusive<usize> = 1..=10;

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Start {
    language: usize,
    #[serde(default)]
    model: Architecture,
    /// The share of all short strings that is added to the training set.
    #[serde(default)]
    added: f64,
    #[serde(default = "Settings::paper", deserialize_with = "over_the_paper")]
    r2bf: Settings,
    /// What is measured besides the scores.
    #[serde(default)]
    measure: Option<Measure>,
    /// Names the case in tables and plots, and does nothing else.
    #[serde(default, rename = "label")]
    _label: String,
}

#[derive(Clone, Copy, Default, PartialEq, Deserialize)]
#[serde(rename_all = "kebab-case")]
enum Architecture {
    #[default]
    R2bf,
    SecondOrder,
}

/// Settings that are left out keep the values of section 6.1.
fn over_the_paper<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Settings, D::Error> {
    let changes = Row::deserialize(deserializer)?;
    let merged = serde_json::to_value(Settings::paper()).and_then(|paper| {
        let paper: Row = serde_json::from_value(paper)?;
        serde_json::from_value(Value::Object(paper.into_iter().chain(changes).collect()))
    });
    merged.map_err(serde::de::Error::custom)
}

impl Study for Start {
    fn check(&self) -> Result<(), SettingError> {
        SettingError::require((1..=7).contains(&self.language), "language", self.language, "1 to 7")?;
        SettingError::require((0.0..=1.0).contains(&self.added), "added", self.added, "from 0 to 1")?;
        let is_possible = self.model == Architecture::R2bf || self.measure != Some(Measure::Certificate);
        SettingError::require(is_possible, "measure", "certificate", "another, as only R²BF networks are certified")?;
        let starts = self.r2bf.starts.unwrap_or(1);
        SettingError::require(starts == 1, "starts", starts, "1, and raise `seeds`")?;
        self.r2bf.check()
    }

    fn columns(&self) -> Vec<&'static str> {
        Outcome::columns(self.measure)
    }

    fn run(&self, run: &mut Run) -> Result<()> {
        let language = tomita::language(self.language).context("there is no such language")?;
        let sample = self.sample(&language, run.seed)?;
        let (tree, mut settings) = (PrefixTree::new(&sample), self.r2bf.clone());
        settings.starts = Some(1);
        let (model, curves) = match self.model {
            Architecture::R2bf => {
                let trained = training::one_start(&settings, &tree, run.seed, run.budget)?;
                let trained = trained.context("the loss turned NaN; lower the learning rate")?;
                (Model::R2bf(trained.network), trained.curves)
            }
            Architecture::SecondOrder => {
                let (network, curves) = training::second_order(&settings, &tree, run.seed, run.budget)?;
                (Model::SecondOrder(Box::new(network)), curves)
            }
        };
        let mut clustering = extract::Settings::default();
        clustering.cluster_distance = settings.cluster_distance.unwrap_or(clustering.cluster_distance);
        let extraction = extract::extract(model.dynamics(), &tree, &clustering, run.budget)?;
        Outcome { language, sample, tree, rho: settings.rho, model, curves, extraction }.record(self.measure, run)
    }
}

impl Start {
    fn sample(&self, language: &Machine, seed: u64) -> Result<Sample> {
        let mut sample = tomita::training_set(self.language).context("there is no such language")?;
        let (short, rng) = (|| generate::all_words(2, ADDED_LENGTHS), &mut seeded(seed, &[0]));
        let added = short().sample(rng, (self.added * short().count() as f64).round() as usize);
        for example in generate::labelled(language, added, 0.0, rng)?.examples() {
            sample.push(example.input(), example.outputs())?;
        }
        Ok(sample)
    }
}
