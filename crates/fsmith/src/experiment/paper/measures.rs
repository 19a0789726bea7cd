//! What the study `tomita` records of a trained network. The column `row` tells the kinds of rows apart.

use anyhow::Result;
use automata::{Evaluation, Machine, MachineFormat, Predictor, PrefixTree, Sample, generate, shortest_difference};
use base::{Symbol, seeded};
use extract::{Dynamics, Extraction};
use r2bf::theory::Threshold;
use r2bf::{CertifySettings, Curves, Network, Verdict};
use serde::Deserialize;
use serde_json::{Value, json};

use super::lengths::balanced_words;
use crate::experiment::study::Run;

/// Section 6.3's 8,190 test strings.
const TEST_LENGTHS: std::ops::RangeInclusive<usize> = 1..=12;
/// Below this the penalty P counts as met, as for the entries of Table 3 that have no star.
const MET_PENALTY: f32 = 0.01;
const LONG_LENGTHS: [usize; 7] = [10, 30, 100, 300, 1000, 3000, 10_000];
const PAIRS_OF_EACH_LENGTH: usize = 10;
const BINS: usize = 20;
const CERTIFY_STEPS: usize = 65_536;

#[derive(Clone, Copy, PartialEq, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Measure {
    /// Each cluster's centre and deviation, and a picture of the machine.
    Clusters,
    /// The first two neurons after each prefix of the training set.
    States,
    /// How the neurons' values are spread over the training set.
    Histogram,
    /// Accuracy on long strings.
    Lengths,
    /// Whether the network is certified as its own machine.
    Certificate,
}

pub trait Recurrent: Dynamics + Predictor {}

impl<T: Dynamics + Predictor> Recurrent for T {}

pub enum Model {
    R2bf(Network),
    SecondOrder(Box<dyn Recurrent>),
}

impl Model {
    pub fn dynamics(&self) -> &dyn Dynamics {
        match self {
            Self::R2bf(network) => network,
            Self::SecondOrder(network) => network.as_ref(),
        }
    }

    fn predictor(&self) -> &dyn Predictor {
        match self {
            Self::R2bf(network) => network,
            Self::SecondOrder(network) => network.as_ref(),
        }
    }
}

pub struct Outcome {
    pub language: Machine,
    pub sample: Sample,
    pub tree: PrefixTree,
    pub rho: f64,
    pub model: Model,
    pub curves: Curves,
    pub extraction: Extraction,
}

impl Outcome {
    pub fn columns(measure: Option<Measure>) -> Vec<&'static str> {
        let scores = "row fits cost penalty penalty_met epochs in_band clusters spread states accuracy network_accuracy \
            perfect smallest first_mistake";
        let own = match measure {
            None => "",
            Some(Measure::Clusters) => "state code deviation",
            Some(Measure::States) => "x0 x1",
            Some(Measure::Histogram) => "value share",
            Some(Measure::Lengths) => "length judged",
            Some(Measure::Certificate) => "certified refuted unknown certified_as_language boxes refuted_at",
        };
        scores.split_whitespace().chain(own.split_whitespace()).collect()
    }

    pub fn record(&self, measure: Option<Measure>, run: &mut Run) -> Result<()> {
        let mut rows = vec![self.scores()?];
        match measure {
            None => {}
            Some(Measure::Clusters) => {
                rows.extend(self.clusters());
                run.file("clusters.svg", automata::write_machine(&self.extraction.unminimised, MachineFormat::Svg)?);
                run.file("machine.svg", automata::write_machine(&self.extraction.machine, MachineFormat::Svg)?);
            }
            Some(Measure::States) => {
                rows.extend(self.states().iter().map(|it| json!({ "row": "state", "x0": it[0], "x1": it.get(1) })));
            }
            Some(Measure::Histogram) => rows.extend(self.histogram()),
            Some(Measure::Lengths) => {
                rows.extend(LONG_LENGTHS.iter().flat_map(|&length| self.at_length(length, run.seed)))
            }
            Some(Measure::Certificate) => rows.extend(self.certificate(run)?),
        }
        // Every row says this, so that a table can leave out the starts that failed to learn.
        let fits = |predictor: &dyn Predictor| Evaluation::of(predictor, &self.sample).mistakes.is_empty();
        let fits = fits(self.model.predictor()) && fits(&self.extraction.machine);
        for mut row in rows {
            row["fits"] = fits.into();
            run.row(row);
        }
        Ok(())
    }

    fn accuracy(&self, predictor: &dyn Predictor, words: &[Vec<Symbol>]) -> f64 {
        let right = words.iter().filter(|word| predictor.output(word) == self.language.output(word));
        100.0 * right.count() as f64 / words.len() as f64
    }

    fn scores(&self) -> Result<Value> {
        let (machine, (cost, penalty)) = (&self.extraction.machine, self.curves.last());
        let test: Vec<_> = generate::all_words(2, TEST_LENGTHS).collect();
        let (accuracy, states) = (self.accuracy(machine, &test), self.states());
        let band = Threshold::new(self.rho.max(Threshold::LEAST))?;
        let in_band = states.iter().flatten().filter(|&&x| band.quantise(x).is_none()).count();
        let variance =
            |cluster: &extract::Cluster| cluster.deviation.iter().map(|x| cluster.share * x * x).sum::<f64>();
        let difference = shortest_difference(machine, &self.language)?;
        Ok(json!({
            "row": "scores",
            "cost": cost,
            "penalty": penalty,
            "penalty_met": penalty < MET_PENALTY,
            "epochs": self.curves.cost.len(),
            "in_band": in_band as f64 / states.iter().flatten().count() as f64,
            "clusters": self.extraction.clusters.len(),
            "spread": self.extraction.clusters.iter().map(variance).sum::<f64>().sqrt(),
            "states": machine.state_count(),
            "accuracy": accuracy,
            "network_accuracy": self.accuracy(self.model.predictor(), &test),
            "perfect": accuracy == 100.0,
            "smallest": machine.state_count() <= self.language.state_count(),
            "first_mistake": difference.map(|difference| difference.signature.spell(&difference.word)),
        }))
    }

    /// The state neurons after each prefix of the training set but the empty one.
    fn states(&self) -> Vec<Vec<f64>> {
        let dynamics = self.model.dynamics();
        let mut states = vec![dynamics.initial_state()];
        for node in 1..self.tree.node_count() {
            let mut next = states[0].clone();
            dynamics.step(&states[self.tree.parent(node)], self.tree.symbol(node), &mut next);
            states.push(next);
        }
        let neurons = states[0].len() - usize::from(matches!(self.model, Model::SecondOrder(_)));
        states[1..].iter().map(|state| state[..neurons].to_vec()).collect()
    }

    fn clusters(&self) -> impl Iterator<Item = Value> {
        self.extraction.clusters.iter().enumerate().map(|(state, cluster)| {
            let listed = |numbers: &[f64]| numbers.iter().map(|x| format!("{x:.2}")).collect::<Vec<_>>().join(" ");
            json!({
                "row": "cluster",
                "state": format!("s{state}"),
                "code": listed(&cluster.centre),
                "deviation": cluster.deviation.iter().copied().fold(0.0, f64::max),
            })
        })
    }

    fn histogram(&self) -> impl Iterator<Item = Value> {
        let values = self.states().concat();
        (0..BINS).map(move |bin| {
            let inside = values.iter().filter(|&&x| ((x * BINS as f64) as usize).min(BINS - 1) == bin).count();
            json!({ "row": "bin", "value": (bin as f64 + 0.5) / BINS as f64, "share": inside as f64 / values.len() as f64 })
        })
    }

    fn at_length(&self, length: usize, seed: u64) -> [Value; 2] {
        let words =
            balanced_words(&self.language, length, PAIRS_OF_EACH_LENGTH, &mut seeded(seed, &[1, length as u64]));
        [("network", self.model.predictor()), ("automaton", &self.extraction.machine)].map(|(name, predictor)| {
            json!({ "row": "length", "length": length, "judged": name, "accuracy": self.accuracy(predictor, &words) })
        })
    }

    fn certificate(&self, run: &Run) -> Result<Option<Value>> {
        let Model::R2bf(network) = &self.model else { return Ok(None) };
        let (machine, mut settings) = (&self.extraction.machine, CertifySettings::default());
        settings.max_steps = CERTIFY_STEPS;
        let (boxes, refuted_at) = match r2bf::certify(network, machine, &settings, run.budget)? {
            Verdict::Certified(certificate) => (Some(certificate.boxes), None),
            Verdict::Refuted(refutation) => (None, Some(refutation.word.len())),
            Verdict::Unknown => (None, None),
        };
        Ok(Some(json!({
            "row": "certificate",
            "certified": boxes.is_some(),
            "refuted": refuted_at.is_some(),
            "unknown": boxes.is_none() && refuted_at.is_none(),
            "certified_as_language": boxes.is_some() && shortest_difference(machine, &self.language)?.is_none(),
            "boxes": boxes,
            "refuted_at": refuted_at,
        })))
    }
}
