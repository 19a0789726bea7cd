//! How the best network trained, and the clusters that its states fell into.

use std::collections::BTreeMap;

use automata::{Machine, Predictor, Sample, StateId, escape_markup, rough_percent};
use extract::{Cluster, Dynamics};
use r2bf::Witness;

use super::examples::path;
use super::page::no_picture;
use crate::plot::Chart;

const MOST_POINTS: usize = 150;
const MOST_CLUSTERS: usize = 200;
const MOST_NEURONS: usize = 128;
/// The steps of the sample that tie clusters to states.
const MOST_STEPS: usize = 20_000;
const STATES_NAMED: usize = 3;

pub fn sections(witness: &Witness, machine: &Machine, sample: &Sample) -> String {
    let plots = [("Cost E", &witness.curves.cost), ("Penalty P", &witness.curves.penalty)].map(|it| curve(it.0, it.1));
    let votes = votes(witness, machine, sample);
    let row = |(number, (cluster, votes))| cluster_row(number, cluster, &states_cell(machine, votes));
    let rows: String = witness.clusters.iter().zip(&votes).enumerate().take(MOST_CLUSTERS).map(row).collect();
    let rest = match witness.clusters.len() {
        ..=MOST_CLUSTERS => String::new(),
        all => format!(" These are the first {MOST_CLUSTERS} of {all}."),
    };
    format!(
        "<section>\n<h2>Training</h2>\n<p class=\"note\">The best network of the run. E measures its mistakes, and P how far \
         its states lie from 0 and 1.</p>\n<div id=\"curves\">{}</div>\n</section>\n\
         <section id=\"clusters\">\n<h2>Clusters</h2>\n<p class=\"note\">The clusters of the network's state vectors, each with \
         the state that the machine is in while the network is there. A square is a neuron's mean, from 0 (blank) to 1 \
         (blue). Spread is the largest standard deviation of any neuron.{rest}</p>\n<table class=\"roving\"><thead><tr>\
         <th>Cluster</th><th>State</th><th>Share</th><th>Spread</th><th>Centre</th></tr></thead><tbody>\n{rows}</tbody></table>\n\
         </section>\n",
        plots.concat()
    )
}

/// For each cluster, how often the machine is in each state when the network is nearest to that cluster.
fn votes(witness: &Witness, machine: &Machine, sample: &Sample) -> Vec<BTreeMap<StateId, usize>> {
    let (network, inputs) = (&witness.network, sample.signature().inputs());
    let [of_machine, of_network] =
        [machine.signature(), Predictor::signature(network)].map(|it| inputs.translation_to(it.inputs()));
    let mut votes = vec![BTreeMap::new(); witness.clusters.len()];
    let mut vote = |vector: &[f64], state: StateId| {
        let distance = |cluster: &Cluster| cluster.centre.iter().zip(vector).map(|(a, b)| (a - b).powi(2)).sum::<f64>();
        let nearest = witness.clusters.iter().map(distance).enumerate().min_by(|a, b| a.1.total_cmp(&b.1));
        nearest.into_iter().for_each(|(cluster, _)| *votes[cluster].entry(state).or_default() += 1);
    };
    let (mut left, mut next) = (MOST_STEPS, network.initial_state());
    // A sorted file starts with strings that are all alike.
    let stride = sample.examples().map(|example| example.input().len() + 1).sum::<usize>().div_ceil(MOST_STEPS);
    for example in sample.examples().step_by(stride.max(1)) {
        let mut vector = network.initial_state();
        vote(&vector, machine.start());
        let symbols = example.input().iter().map_while(|symbol| of_network[symbol.index()]);
        for (symbol, (_, state)) in symbols.zip(path(machine, &of_machine, example.input())).take(left) {
            network.step(&vector, symbol, &mut next);
            std::mem::swap(&mut vector, &mut next);
            vote(&vector, state);
            left -= 1;
        }
    }
    votes
}

fn states_cell(machine: &Machine, votes: &BTreeMap<StateId, usize>) -> String {
    let (mut ranked, all): (Vec<_>, usize) = (votes.iter().collect(), votes.values().sum());
    ranked.sort_by_key(|&(_, &count)| std::cmp::Reverse(count));
    let entry = |(&state, &count): (&StateId, &usize)| {
        let share =
            if count < all { format!(" ({})", rough_percent(count as f64 / all as f64)) } else { String::new() };
        let name = escape_markup(&machine.state_name(state));
        format!("<button data-state=\"{}\">{name}</button>{}", state.index(), escape_markup(&share))
    };
    let entries: Vec<String> = ranked.into_iter().take(STATES_NAMED).map(entry).collect();
    if entries.is_empty() { "not met".to_owned() } else { entries.join(", ") }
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
    let chart =
        Chart { title: name, x_label: "epoch", y_label: name, is_joined: true, from_zero: true, ..Chart::default() };
    let figure = |svg| format!("<div role=\"img\" aria-label=\"{name} against the epoch\">{svg}</div>");
    chart.svg(&[(String::new(), points)]).map_or_else(no_picture, figure)
}

fn cluster_row(number: usize, cluster: &Cluster, states: &str) -> String {
    let square = |(neuron, mean): (usize, &f64)| {
        format!(
            "<i title=\"neuron {neuron}: {mean:.2}\" style=\"background:rgb(48 120 220/{:.2})\"></i>",
            mean.clamp(0.0, 1.0)
        )
    };
    let mut centre: String = cluster.centre.iter().enumerate().take(MOST_NEURONS).map(square).collect();
    centre.extend((cluster.centre.len() > MOST_NEURONS).then_some('…'));
    let (share, spread) = (100.0 * cluster.share, cluster.deviation.iter().copied().fold(0.0, f64::max));
    format!(
        "<tr><td data-title=\"Cluster\">{number}</td><td data-title=\"State\">{states}</td><td data-title=\"Share\">{share:.1}%</td>\
         <td data-title=\"Spread\">{spread:.3}</td><td>{centre}</td></tr>\n"
    )
}
