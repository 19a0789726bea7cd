//! How the best network trained, and the clusters that its states fell into.

use extract::Cluster;
use r2bf::Witness;

use super::markup::{cell, no_picture, section, table};
use crate::plot::Chart;

const MOST_POINTS: usize = 150;
const MOST_CLUSTERS: usize = 200;
const MOST_NEURONS: usize = 128;

pub fn training(witness: &Witness) -> String {
    let plots = [("Cost E", &witness.curves.cost), ("Penalty P", &witness.curves.penalty)]
        .map(|(name, values)| curve(name, values));
    let plots = format!("<div id=\"curves\">{}</div>", plots.concat());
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
    section("Training", curves_note, &plots) + &section("Clusters", clusters_note, &clusters)
}

fn curve(name: &str, values: &[f32]) -> String {
    let step = values.len().div_ceil(MOST_POINTS).max(1);
    let shown = (1..)
        .zip(values)
        .filter(|&(epoch, value)| value.is_finite() && ((epoch - 1) % step == 0 || epoch == values.len()));
    let points: Vec<_> = shown.map(|(epoch, &value)| (epoch as f64, value.into())).collect();
    if points.is_empty() {
        return format!("<p>{name}: no epoch was completed.</p>");
    }
    let chart = Chart { title: name, x_label: "epoch", y_label: name, is_joined: true, ..Chart::default() };
    chart.svg(&[(String::new(), points)]).unwrap_or_else(no_picture)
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
