//! Clustering the states that a sample drives a network through, and making a machine of the clusters.

use std::fmt::{self, Display};

use automata::{Evaluation, Machine, Noise, Sample, Signature, Task};
use base::{Alphabet, Budget, SettingError, Symbol};
use r2bf::Network;
use serde::Serialize;

use crate::TrainAccuracy;
use crate::jobs::JobError;
use crate::learn::part;
use crate::words::{counted, left_out};

/// What [`extract()`] gives.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Extracted {
    /// The machine, minimised.
    #[serde(skip)]
    pub machine: Machine,
    /// Its states.
    pub states: usize,
    /// The clusters that it was made of.
    pub clusters: usize,
    /// The least distance between two of them that was asked for.
    pub cluster_distance: f64,
    /// The share of the sample's labels, or steps, that it gets right.
    pub train_accuracy: f64,
    /// The same by trace and by step, under keys that mean the same in every job.
    #[serde(flatten)]
    pub train: TrainAccuracy,
    /// The line of each label that it disputes.
    pub suspects: Vec<usize>,
    /// Whether the run was cancelled, so that the machine should not replace an earlier one.
    #[serde(skip)]
    pub is_unfinished: bool,
    /// What was odd about the run.
    #[serde(skip)]
    pub warnings: Vec<String>,
}

/// The machine of `network`. Distances between clusters fall from `cluster_distance`, or else all are tried.
///
/// ```
/// use fsmith::{Noise, automata::tomita, base::Budget, jobs::net};
///
/// let network = net::inject(&tomita::language(4).unwrap(), &Default::default())?.network;
/// let extracted = net::extract(&network, &tomita::training_set(4).unwrap(), None, Noise::Rate(0.0), &Budget::unlimited())?;
/// assert_eq!((extracted.states, extracted.suspects.len()), (4, 0));
/// # Ok::<(), fsmith::jobs::JobError>(())
/// ```
pub fn extract(
    network: &Network,
    sample: &Sample,
    cluster_distance: Option<f64>,
    noise: Noise,
    budget: &Budget,
) -> Result<Extracted, JobError> {
    let distance = cluster_distance.unwrap_or(1.0);
    SettingError::require(distance > 0.0 && distance.is_finite(), "cluster_distance", distance, "above 0")?;
    noise.check()?;
    let known = translated(sample, network.signature())?;
    let (tree, _) = part::tree_in_time(&known, budget);
    let extraction = r2bf::distil(network, &Task::new(&tree, noise), cluster_distance, budget)?.extraction;
    let of_time = budget.is_spent().then(|| "time ran out, so smaller cluster distances were not tried".to_owned());
    let warnings = [left_out(sample.len() - known.len()), part::warning(tree.through(0), known.len()), of_time];
    let record = Evaluation::of(&extraction.machine, sample);
    Ok(Extracted {
        states: extraction.machine.state_count(),
        machine: extraction.machine,
        clusters: extraction.clusters.len(),
        cluster_distance: extraction.cluster_distance,
        train_accuracy: record.step_accuracy(),
        train: TrainAccuracy::of(&record),
        suspects: record.mistakes.iter().map(|mistake| mistake.line).collect(),
        is_unfinished: budget.is_cancelled(),
        warnings: warnings.into_iter().flatten().collect(),
    })
}

/// The labelled examples of `sample`, in the symbols of the network's signature `own`.
fn translated(sample: &Sample, own: &Signature) -> Result<Sample, JobError> {
    let refusal = |cause: String| JobError::Unsuitable(cause + "; give the sample that the network was trained on");
    let theirs = sample.signature();
    if theirs.kind() != own.kind() {
        return Err(refusal(format!("it suits a {}, and the network a {}", theirs.kind(), own.kind())));
    }
    let renamer = |from: &Alphabet, to: &Alphabet| {
        let (known, from) = (from.translation_to(to), from.clone());
        move |symbols: &[Symbol]| -> Result<Vec<Symbol>, JobError> {
            let unknown = |symbol| refusal(format!("the network does not know {:?}", from.name(symbol)));
            symbols.iter().map(|&symbol| known[symbol.index()].ok_or_else(|| unknown(symbol))).collect()
        }
    };
    let (input, output) = (renamer(theirs.inputs(), own.inputs()), renamer(theirs.outputs(), own.outputs()));
    let mut translated = Sample::new(own.clone());
    for example in sample.examples().filter(|example| example.is_labelled()) {
        translated.push(&input(example.input())?, &output(example.outputs())?)?;
    }
    if translated.is_empty() { Err(refusal("no string has a label".to_owned())) } else { Ok(translated) }
}

impl Display for Extracted {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (states, clusters) = (counted(self.states, "state"), counted(self.clusters, "cluster"));
        writeln!(f, "{states} from {clusters}, with {} on the sample.", counted(self.suspects.len(), "mistake"))
    }
}
