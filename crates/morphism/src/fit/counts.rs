//! How often each window gives each image, estimated by expectation maximisation over all alignments.
//!
//! The estimate guides construction and branching. No proof rests on it.
//!
//! It is the forward-backward method of Ristad and Yianilos (1998), with a fixed number of rounds that are each linear
//! in the cells of the alignments.

use base::{Budget, Meter};
use rustc_hash::FxHashMap;

use crate::class::Image;
use crate::lattice::{self, Band};
use crate::problem::Problem;

const ROUNDS: usize = 8;
/// Pairs past this many cells in all are not consulted.
const CELLS: usize = 4_000_000;
/// The steps of a [`Meter`] that the arcs of one cell take to list and to count once.
const STEPS_PER_CELL: usize = 32;
/// Keeps an image alive that the last round ruled out.
const LEAST_PROBABILITY: f64 = 1e-9;

/// For each window, its images with their expected counts, the commonest first.
pub(super) fn estimate(problem: &Problem, budget: &Budget) -> Vec<Vec<(Image, f64)>> {
    let trellis = Trellis::of(problem, &mut budget.closing_meter());
    let (mut counts, mut probabilities) = (vec![0.0; trellis.rules.len()], vec![1.0; trellis.rules.len()]);
    let mut tables = Default::default();
    for _ in (0..ROUNDS).take_while(|&round| round == 0 || !budget.is_spent()) {
        counts.fill(0.0);
        for (pair, &(weight, cells)) in trellis.pairs.iter().enumerate() {
            add_counts(&trellis.arcs[pair], cells, weight, &probabilities, &mut counts, &mut tables);
        }
        let mut totals = vec![LEAST_PROBABILITY; problem.windows()];
        trellis.rules.iter().zip(&counts).for_each(|(&(window, _), count)| totals[window] += count);
        for (rule, &(window, _)) in trellis.rules.iter().enumerate() {
            probabilities[rule] = (counts[rule] / totals[window]).max(LEAST_PROBABILITY);
        }
    }
    let mut ranked = vec![Vec::new(); problem.windows()];
    trellis.rules.iter().zip(counts).for_each(|(&(window, image), count)| ranked[window].push((image, count)));
    ranked.iter_mut().for_each(|images| images.sort_by(|a, b| b.1.total_cmp(&a.1).then(a.0.cmp(&b.0))));
    ranked
}

#[derive(Clone, Copy)]
struct Arc {
    step: u32,
    from: u32,
    to: u32,
    rule: u32,
}

/// The alignments of the pairs that are consulted.
#[derive(Default)]
struct Trellis {
    rules: Vec<(usize, Image)>,
    /// The weight and the number of cells of each pair.
    pairs: Vec<(f64, usize)>,
    /// The arcs of each pair, step by step.
    arcs: crate::rows::Rows<Arc>,
}

impl Trellis {
    /// A spent budget leaves the later pairs out.
    fn of(problem: &Problem, meter: &mut Meter) -> Self {
        let (mut trellis, mut numbers, mut room) = (Self::default(), FxHashMap::default(), CELLS);
        let mut lattice = lattice::Lattice::default();
        for pair in problem.pairs() {
            let fits = |band: &Band| band.cells() <= room.min(lattice::LARGEST);
            let Some(band) = problem.band(pair).filter(fits) else { continue };
            if meter.count(STEPS_PER_CELL * band.cells()).is_err() {
                break;
            }
            room -= band.cells();
            let output = &problem.outputs[pair];
            lattice.build(band, output, |_, _| true);
            let cell = |step: usize, place: usize| (step * band.breadth() + place - band.row(step).start) as u32;
            let steps = problem.windows_of(pair).enumerate();
            let spans = steps.flat_map(|(step, window)| lattice.arcs(step).map(move |span| (step, window, span)));
            trellis.arcs.push(spans.map(|(step, window, span)| {
                let rule = (window, Image::of(&output[span.clone()]));
                let number = *numbers.entry(rule).or_insert_with(|| {
                    trellis.rules.push(rule);
                    trellis.rules.len() as u32 - 1
                });
                Arc { step: step as u32, from: cell(step, span.start), to: cell(step + 1, span.end), rule: number }
            }));
            trellis.pairs.push((problem.weights[pair] as f64, band.cells()));
        }
        trellis
    }
}

/// The forward-backward pass over one pair. Each step is scaled by itself, so that long pairs do not underflow.
fn add_counts(
    arcs: &[Arc],
    cells: usize,
    weight: f64,
    probabilities: &[f64],
    counts: &mut [f64],
    [forward, backward]: &mut [Vec<f64>; 2],
) {
    let Some(last) = arcs.last() else { return };
    for (table, end) in [(&mut *forward, 0), (&mut *backward, last.to as usize)] {
        table.clear();
        table.resize(cells, 0.0);
        table[end] = 1.0;
    }
    let steps = || arcs.chunk_by(|a, b| a.step == b.step);
    let scale = |total: f64| 1.0 / total.max(f64::MIN_POSITIVE);
    for step in steps() {
        let flow = |arc: &Arc, forward: &[f64]| forward[arc.from as usize] * probabilities[arc.rule as usize];
        let factor = scale(step.iter().map(|arc| flow(arc, forward)).sum());
        step.iter().for_each(|arc| forward[arc.to as usize] += flow(arc, forward) * factor);
    }
    for step in steps().rev() {
        let flow = |arc: &Arc, backward: &[f64]| probabilities[arc.rule as usize] * backward[arc.to as usize];
        let factor = scale(step.iter().map(|arc| forward[arc.from as usize] * flow(arc, backward)).sum());
        for arc in step {
            let onward = (flow(arc, backward) * factor).min(1e300);
            counts[arc.rule as usize] += weight * forward[arc.from as usize] * onward;
            backward[arc.from as usize] += onward;
        }
    }
}
