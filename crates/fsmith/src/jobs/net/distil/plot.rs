//! A network's states in a plane, with their clusters and the states of the machine.

use std::collections::BTreeMap;
use std::fmt::Write;

use automata::Machine;
use extract::{Clusters, Observed};
use serde::Serialize;

use super::Distilled;
use super::field::Clustering;

const MOST_POINTS: usize = 1500;
const POWER_ITERATIONS: usize = 30;
/// The picture's width and height, and the margin around its points.
const SIZE: [f64; 2] = [640.0, 460.0];
const MARGIN: f64 = 36.0;

/// One state of a network.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct StatePoint {
    /// Its first principal component.
    pub x: f64,
    /// Its second.
    pub y: f64,
    /// The number of its cluster.
    pub cluster: usize,
    /// The number of the state that the machine is in after the same string.
    pub state: usize,
}

pub(super) fn points(
    clusters: &Clusters,
    clustering: &Clustering,
    studied: &Observed,
    machine: &Machine,
) -> Vec<StatePoint> {
    let stride = clustering.owners.len().div_ceil(MOST_POINTS);
    // The shortest strings come first, and some states have no others.
    let is_shown = |&(point, _): &(usize, _)| point < MOST_POINTS / 8 || point % stride == 0;
    let shown: Vec<(usize, (usize, &[f32]))> = clusters.points().enumerate().filter(is_shown).collect();
    let mut rows: Vec<Vec<f64>> = shown.iter().map(|(_, (_, row))| row.iter().map(|&x| x.into()).collect()).collect();
    let mean = combined(&rows, &vec![1.0 / rows.len() as f64; rows.len()]);
    rows.iter_mut().for_each(|row| row.iter_mut().zip(&mean).for_each(|(x, mean)| *x -= mean));
    let ([xs, ys], states) =
        ([(); 2].map(|()| take_component(&mut rows)), studied.tree.states_in(machine.transitions()));
    let point = |(&(point, (node, _)), (x, y)): (&(usize, (usize, &[f32])), _)| StatePoint {
        x,
        y,
        cluster: clustering.owners[point],
        state: states[node].unwrap_or_default().index(),
    };
    shown.iter().zip(xs.into_iter().zip(ys)).map(point).collect()
}

fn dot(a: &[f64], b: &[f64]) -> f64 {
    a.iter().zip(b).map(|(a, b)| a * b).sum()
}

fn combined(rows: &[Vec<f64>], weights: &[f64]) -> Vec<f64> {
    let mut sum = vec![0.0; rows[0].len()];
    for (row, weight) in rows.iter().zip(weights) {
        sum.iter_mut().zip(row).for_each(|(sum, x)| *sum += weight * x);
    }
    sum
}

/// Each row's first principal component, by power iteration. It is taken out of the rows.
fn take_component(rows: &mut [Vec<f64>]) -> Vec<f64> {
    let longest = rows.iter().max_by(|a, b| dot(a, a).total_cmp(&dot(b, b)));
    let (mut axis, mut scores) = (longest.cloned().unwrap_or_default(), Vec::new());
    for turn in 0..POWER_ITERATIONS {
        if turn > 0 {
            axis = combined(rows, &scores);
        }
        let norm = dot(&axis, &axis).sqrt().max(f64::MIN_POSITIVE);
        axis.iter_mut().for_each(|x| *x /= norm);
        scores = rows.iter().map(|row| dot(row, &axis)).collect();
    }
    for (row, score) in rows.iter_mut().zip(&scores) {
        row.iter_mut().zip(&axis).for_each(|(x, along)| *x -= score * along);
    }
    scores
}

impl Distilled {
    /// The [points](Self::points) as SVG. Each has the colour of its state, and a line to the centre of its cluster.
    pub fn plot(&self) -> String {
        let [across, down] = [0, 1].map(|axis| {
            let value = move |point: &StatePoint| if axis == 0 { point.x } else { -point.y };
            let low = self.points.iter().map(value).fold(f64::INFINITY, f64::min);
            let span = self.points.iter().map(value).fold(low, f64::max) - low;
            move |point| {
                MARGIN + (SIZE[axis] - 2.0 * MARGIN) * if span > 1e-9 { (value(point) - low) / span } else { 0.5 }
            }
        });
        let mut clusters: BTreeMap<usize, Vec<&StatePoint>> = BTreeMap::new();
        self.points.iter().for_each(|point| clusters.entry(point.cluster).or_default().push(point));
        let [mut spokes, mut dots, mut names] = [const { String::new() }; 3];
        for members in clusters.values() {
            let [x, y] = [across, down].map(|at| members.iter().map(|it| at(it)).sum::<f64>() / members.len() as f64);
            let mut votes: BTreeMap<usize, usize> = BTreeMap::new();
            for point in members {
                let (own_x, own_y, hue) = (across(point), down(point), (205 + point.state * 137) % 360);
                let _ = write!(spokes, "M{x:.0} {y:.0}L{own_x:.0} {own_y:.0}");
                let _ = writeln!(dots, r#"<circle cx="{own_x:.0}" cy="{own_y:.0}" r="3" fill="hsl({hue},70%,42%)"/>"#);
                *votes.entry(point.state).or_default() += 1;
            }
            let state = votes.into_iter().max_by_key(|&(_, count)| count).unwrap_or_default().0;
            let _ = writeln!(names, r#"<text x="{x:.0}" y="{:.0}">s{state}</text>"#, y - 6.0);
        }
        let [width, height] = SIZE;
        format!(
            r##"<svg xmlns="http://www.w3.org/2000/svg" width="{width}" height="{height}" viewBox="0 0 {width} {height}" role="img" font-family="sans-serif" font-size="13" text-anchor="middle">
<title>The network's states and their clusters</title>
<rect width="100%" height="100%" fill="#fff"/>
<path d="{spokes}" stroke="#ddd" stroke-width="0.6" fill="none"/>
<g opacity="0.6">
{dots}</g>
<g font-weight="bold" stroke="#fff" stroke-width="3" paint-order="stroke">
{names}</g>
<text x="50%" y="{}" fill="#555">Two principal components. Lines join a cluster, and colours are the machine's states.</text>
</svg>
"##,
            height - 8.0
        )
    }
}
