//! Distilling a network of which there is only a recording.

use base::{Budget, seeded};
use extract::{Clusters, Observed, Vectors};
use rand::seq::SliceRandom;

use super::fidelity::{self, Band};
use super::field::{Field, MOST_VECTORS};
use super::outcome::Findings;
use super::strings::tree_of;
use super::{DistilSettings, Distilled};
use crate::files::Recording;
use crate::jobs::JobError;

/// One string in so many judges the machines, and as many measure the one that is chosen.
const HELD_OUT: usize = 5;
/// With fewer strings than this none is held out, and there is no fidelity.
const FEWEST_TO_SPLIT: usize = 20;

/// The small machine that the network of `recording` behaves as. `progress` is told of each stage.
///
/// It cannot ask about other strings, so it measures the fidelity on a fifth of those recorded.
pub fn distil_recording(
    recording: &Recording,
    settings: &DistilSettings,
    budget: &Budget,
    progress: &dyn Fn(&str),
) -> Result<Distilled, JobError> {
    settings.check()?;
    let budget = budget.capped(settings.time);
    let mut rows: Vec<usize> = (0..recording.words.len()).collect();
    rows.shuffle(&mut seeded(settings.seed, &[]));
    let held_out = if rows.len() < FEWEST_TO_SPLIT { 0 } else { rows.len() / HELD_OUT };
    let (fresh, rest) = rows.split_at(held_out);
    let (exams, lessons) = if held_out == 0 { (rest, rest) } else { rest.split_at(held_out) };
    let observe = |rows| observed(recording, rows).map(|it| fidelity::from_length(it, settings.min_length));
    let (fresh, judge, studied) = (observe(fresh)?, observe(exams)?, observe(lessons)?);
    if judge.labels.iter().all(Option::is_none) {
        return Err(JobError::unsuitable("too few strings are as long as `min_length=`; lower that"));
    }

    progress("clustering the states");
    let mut vectors = Vectors::wanted(&studied.tree, MOST_VECTORS);
    for &row in lessons {
        for (length, node) in studied.path(&recording.words[row]).enumerate().skip(1) {
            if vectors.lacks(node) {
                vectors.offer(node, &recording.state(row, length));
            }
        }
    }
    let mut clusters = Clusters::new(&studied.tree, vectors)
        .ok_or_else(|| JobError::unsuitable("nearly every string is empty; record longer ones"))?;
    let mut field = Field::new(recording.signature.clone(), judge, settings, &budget)?;
    let clustering = field.cluster(&mut clusters, &studied)?;
    progress("learning from the labels");
    field.learn_from_short(&studied)?;
    field.learn(&studied, usize::MAX)?;
    field.prune()?;

    let chosen = field.choice();
    let bands = fidelity::bands(settings.min_length, fresh.tree.depth());
    let findings = Findings {
        by_length: bands.filter_map(|lengths| Band::of(&chosen.machine, lengths, &fresh, None)).collect(),
        points: super::plot::points(&clusters, &clustering, &studied, &chosen.machine),
        machine: chosen.machine,
        proposer: chosen.proposer,
        seen: vec![&studied, &field.judge.observed, &fresh],
        clusters: clustering.count,
        exhaustive_length: None,
        rounds: 0,
        cut_short: budget.is_spent(),
    };
    Ok(findings.conclude(settings)?)
}

/// Where a string was recorded twice, its last label counts.
fn observed(recording: &Recording, rows: &[usize]) -> Result<Observed, JobError> {
    let words: Vec<_> = rows.iter().map(|&row| &recording.words[row]).collect();
    let tree = tree_of(recording.signature.inputs(), &words)?;
    let mut observed = Observed { labels: vec![None; tree.node_count()], tree };
    for &row in rows {
        let nodes: Vec<usize> = observed.path(&recording.words[row]).collect();
        for (&node, &label) in nodes.iter().rev().zip(recording.labels[row].iter().rev()) {
            observed.labels[node] = Some(label);
        }
    }
    Ok(observed)
}
