//! How the best network trained, and the clusters that its states fell into.

use anyhow::Result;
use extract::Cluster;
use r2bf::Witness;
use serde_json::json;

use super::markup::{cell, section, table};
use crate::experiment::Plot;

const MOST_POINTS: usize = 150;
const MOST_CLUSTERS: usize = 200;
const MOST_NEURONS: usize = 128;

pub fn training(witness: &Witness) -> Result<String> {
    let plots = [("Cost E", &witness.curves.cost), ("Penalty P", &witness.curves.penalty)]
        .map(|(name, values)| curve(name, values));
    let plots = format!("<div id=\"curves\">{}</div>", plots.into_iter().collect::<Result<String>>()?);
    let curves_note =
        "The best network of the run. E measures its mistakes, and P how far its states lie from 0 and 1.";
    let clusters_note = "Each cluster of state vectors became a state, before minimising. \
        A square is a neuron's mean, from 0 (white) to 1 (blue). Spread is the largest standard deviation of any neuron.";
    let headings = ["Cluster", "Share", "Spread", "Centre"];
    let clusters = table(
        "clusters",
        &headings,
        witness.clusters.iter().enumerate().map(cluster_row),
        witness.clusters.len(),
        MOST_CLUSTERS,
    );
    Ok(section("Training", curves_note, &plots) + &section("Clusters", clusters_note, &clusters))
}

fn curve(name: &str, values: &[f32]) -> Result<String> {
    let step = values.len().div_ceil(MOST_POINTS).max(1);
    let shown = (1..)
        .zip(values)
        .filter(|&(epoch, value)| value.is_finite() && ((epoch - 1) % step == 0 || epoch == values.len()));
    let rows = shown
        .map(|(epoch, value)| serde_json::from_value(json!({ "epoch": epoch, name: value })))
        .collect::<Result<Vec<_>, _>>()?;
    if rows.is_empty() {
        return Ok(format!("<p>{name}: no epoch was completed.</p>"));
    }
    serde_json::from_value::<Plot>(json!({ "name": name, "title": name, "x": "epoch", "y": name }))?.svg(&rows)
}

fn cluster_row((number, cluster): (usize, &Cluster)) -> String {
    let square = |(neuron, mean): (usize, &f64)| {
        format!(
            "<i title=\"neuron {neuron}: {mean:.2}\" style=\"background:rgb(28 92 184/{:.2})\"></i>",
            mean.clamp(0.0, 1.0)
        )
    };
    let mut centre: String = cluster.centre.iter().enumerate().take(MOST_NEURONS).map(square).collect();
    centre.extend((cluster.centre.len() > MOST_NEURONS).then_some('…'));
    let spread = cluster.deviation.iter().copied().fold(0.0, f64::max);
    format!(
        "<tr>{}{}{}{}</tr>",
        cell(number),
        cell(format!("{:.1}%", 100.0 * cluster.share)),
        cell(format!("{spread:.3}")),
        cell(centre)
    )
}
