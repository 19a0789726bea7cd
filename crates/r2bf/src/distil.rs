//! The best machine that one network gives: Table 2 at every cluster distance, judged by the task's score.

use automata::{MachineError, Score, Task};
use base::Budget;
use extract::{Dynamics, Extraction, Extractions};

use crate::Network;
use crate::network::Folded;

/// Larger than any distance between states, which lie in the unit cube.
const ANY_DISTANCE: f64 = 100.0;
/// State vectors to cluster, for each cluster allowed.
const POINTS_PER_CLUSTER: usize = 48;
/// Nodes that scoring the machines of one network may visit in all.
const SCORED_NODES: usize = 100_000_000;

/// A machine extracted from a network.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Distilled {
    /// The machine and its clusters.
    pub extraction: Extraction,
    /// Its score on the task's sample.
    pub score: Score,
    /// The work that it took, counted in microseconds.
    pub work: u64,
}

/// Lowers the cluster distance from `first_distance` until the machine fits the sample, and returns the machine with
/// the best score on the way. The network must have the task's signature.
///
/// If some machines keep within the task's `max_states`, the result is one of them.
pub fn distil(
    network: &Network,
    task: &Task,
    first_distance: Option<f64>,
    budget: &Budget,
) -> Result<Distilled, MachineError> {
    let folded = Folded::of(network);
    let dynamics: &dyn Dynamics = folded.as_ref().map_or(network, |folded| folded);
    let (tree, neurons) = (task.tree, network.neurons());
    let mut settings = extract::Settings::default();
    let arcs = (1 << 16) / tree.signature().inputs().len().max(1);
    let most = (2 * neurons + 16).max(2 * tree.signature().outputs().len()).max(network.units().len().min(32));
    settings.max_clusters = most.min(arcs.max(4)).min(4096);
    settings.max_points = (POINTS_PER_CLUSTER * settings.max_clusters).max(4096);
    settings.cluster_distance = first_distance.unwrap_or(ANY_DISTANCE);
    // On a very large sample only every so many clusterings can be scored.
    let stride = (settings.max_clusters * tree.node_count() / SCORED_NODES).max(1);

    let mut extractions = Extractions::new(dynamics, tree, &settings, budget);
    let rank = |score: &Score| (task.max_states.is_some_and(|most| score.states > most), *score);
    let (mut best, mut previous, mut scored) = (None::<(Extraction, Score)>, None, 0);
    for extraction in extractions.by_ref() {
        let extraction = extraction?;
        if previous.as_ref() == Some(&extraction.machine) || extraction.clusters.len() <= scored * (stride - 1) {
            continue;
        }
        let score = task.scorer.score(&extraction.machine);
        (previous, scored) = (Some(extraction.machine.clone()), scored + 1);
        if best.as_ref().is_none_or(|(_, best)| rank(&score) < rank(best)) {
            best = Some((extraction, score));
        }
        if score.mistakes == 0 {
            break;
        }
    }
    let (extraction, score) = best.expect("there is always a first extraction");
    let work = (extractions.comparisons() * (8 + neurons as u64 / 4) + 10 * (scored * tree.node_count()) as u64) / 1000;
    Ok(Distilled { extraction, score, work })
}
