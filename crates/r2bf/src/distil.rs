//! The best machine that one network gives: Table 2 at every cluster distance, judged by the task's score.
//!
//! Table 2 is that of Frasconi, Gori, Maggini and Soda (1996). One run of k-means with a growing K serves every
//! distance, and is most of the cost.

use automata::{MachineError, Score, Task};
use base::Budget;
use extract::{Dynamics, Extraction, Extractions};

use crate::Network;
use crate::network::Folded;

/// Larger than any distance between states, which lie in the unit cube.
const ANY_DISTANCE: f64 = 100.0;
/// State vectors to cluster, for each cluster allowed.
const POINTS_PER_CLUSTER: usize = 48;
/// Arcs in the machine of a trained network. Each costs a step for every clustering.
const MOST_ARCS: usize = 1 << 16;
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

/// The machine of `network`, which must have the task's signature.
///
/// If the clustering at `first_distance`, or else at the paper's 0.6, gives a machine that fits the sample, that is the
/// result: it is the likeliest to behave as the network does. Otherwise the distance falls from `first_distance`, or
/// else from the largest there is, and the best score on the way wins. Machines within `max_states` come first.
pub fn distil(
    network: &Network,
    task: &Task,
    first_distance: Option<f64>,
    budget: &Budget,
) -> Result<Distilled, MachineError> {
    let folded = Folded::of(network);
    let dynamics: &dyn Dynamics = folded.as_ref().map_or(network, |folded| folded);
    let (tree, mut settings) = (task.tree, clustering(network, folded.is_some()));
    let rank = |score: &Score| (task.max_states.is_some_and(|most| score.states > most), *score);
    let (mut best, mut work) = (None::<(Extraction, Score)>, 0);
    for explore in [true, false] {
        let otherwise = if explore { extract::Settings::default().cluster_distance } else { ANY_DISTANCE };
        (settings.explore, settings.cluster_distance) = (explore, first_distance.unwrap_or(otherwise));
        // On a very large sample only every so many clusterings can be scored.
        let skipped = settings.max_clusters * tree.node_count() / SCORED_NODES;
        let mut extractions = Extractions::new(dynamics, tree, &settings, budget);
        let (mut previous, mut scored) = (None, 0);
        for extraction in extractions.by_ref().take(if explore { 1 } else { usize::MAX }) {
            let extraction = extraction?;
            if previous.as_ref() == Some(&extraction.machine) || extraction.clusters.len() <= scored * skipped {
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
        let comparing = extractions.comparisons() * (8 + network.neurons() as u64 / 4);
        work += (comparing + 10 * (scored * tree.node_count()) as u64) / 1000;
        if budget.is_spent() || best.as_ref().is_some_and(|(_, score)| score.mistakes == 0 && !rank(score).0) {
            break;
        }
    }
    let (extraction, score) = best.expect("there is always a first extraction");
    Ok(Distilled { extraction, score, work })
}

/// Limits on clusters and points that suit the network's size.
fn clustering(network: &Network, is_folded: bool) -> extract::Settings {
    let signature = network.signature();
    let usual = 2 * network.neurons().max(signature.outputs().len()) + 16;
    // Any other network may have been injected, with as few as one unit for each state.
    let most = if is_folded {
        usual.min((MOST_ARCS / signature.inputs().len()).max(4))
    } else {
        usual + network.units().len()
    };
    let mut settings = extract::Settings::default();
    settings.max_clusters = most.min(4096);
    settings.max_points = (POINTS_PER_CLUSTER * most).clamp(4096, settings.max_points);
    settings
}
