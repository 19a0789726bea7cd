//! The recurrent networks of `--effort high`, which score whole readings of a word.
//!
//! Each letter carries a vector, which starts as its embedding and to which every layer adds its output. The layers run
//! in alternate directions, so the last sees the whole spelling. It alone is also told the reading before, and a softmax
//! over the letter's readings follows. Every second network reads words from their end.

mod dense;
mod layer;
mod layout;

#[cfg(feature = "training")]
pub(crate) use dense::Strips;
#[cfg(feature = "training")]
pub(crate) use layer::{GATES, span};
pub(crate) use layer::{Layer, Trace};
pub(crate) use layout::{Layout, Words};

use crate::inventory::{Graphone, Inventory};
use crate::network::{Matrix, check_weights};

/// The paths that are scored side by side.
const PATHS_AT_ONCE: usize = 48;

/// Trained networks of one layout. They need no Burn backend.
#[derive(Clone, Debug)]
pub(crate) struct Ensemble {
    pub layout: Layout,
    pub members: Vec<Member>,
}

#[derive(Clone, Debug)]
pub(crate) struct Member {
    pub weights: [Matrix; 3],
    layers: Vec<Layer>,
    outputs: Matrix,
}

/// Whether the network of this number reads words from their end.
pub(crate) fn is_mirrored(member: usize) -> bool {
    member % 2 == 1
}

impl Ensemble {
    /// Each of `weights` must have the layout's shapes.
    pub fn new(layout: Layout, weights: Vec<[Matrix; 3]>) -> Result<Self, &'static str> {
        let member = |weights: [Matrix; 3]| {
            check_weights(&weights)?;
            let mut layers = vec![Layer::default(); layout.layers];
            let mut outputs = Matrix::zeros([layout.parts.len(), layout.units]);
            for (number, layer) in layers.iter_mut().enumerate() {
                layer.set(weights[1].rows(layout.gate_rows(number)), layout.units);
            }
            layout.sum_parts(&weights[2], &mut outputs);
            Ok(Member { weights, layers, outputs })
        };
        Ok(Self { members: weights.into_iter().map(member).collect::<Result<_, &str>>()?, layout })
    }

    /// The members' mean negative log probability for each of `paths`, which are readings of one word.
    pub fn costs(&self, paths: &[&[Graphone]], inventory: &Inventory) -> Vec<f32> {
        let Self { layout, members } = self;
        let (mut costs, mut trace) = (vec![0.0; paths.len()], Trace::default());
        let mut run = |member: &Member, layer: usize, words: &Words, vectors: &mut [f32]| {
            member.layers[layer].run(vectors, words, layout.runs_against(layer), &mut trace);
            add(&trace.outputs, vectors);
        };
        for (number, member) in members.iter().enumerate() {
            // All but the last layer see only the spelling, which the paths share.
            let word = layout.words(paths[..1].to_vec(), is_mirrored(number), inventory);
            let mut shared = vec![0.0; word.targets.len() * layout.units];
            member.weights[0].add_product(&word.spelling, &mut shared);
            (0..layout.layers - 1).for_each(|layer| run(member, layer, &word, &mut shared));

            for (paths, costs) in paths.chunks(PATHS_AT_ONCE).zip(costs.chunks_mut(PATHS_AT_ONCE)) {
                let words = layout.words(paths.to_vec(), is_mirrored(number), inventory);
                let mut vectors = Vec::with_capacity(shared.len() * paths.len());
                shared.chunks(layout.units).for_each(|letter| vectors.extend(letter.repeat(paths.len())));
                member.weights[0].add_product(&words.history, &mut vectors);
                run(member, layout.layers - 1, &words, &mut vectors);
                member.outputs.each_softmax(&layout.choices, &words.letters, &vectors, |row, chances| {
                    costs[row % paths.len()] -= chances[words.targets[row]].ln() / members.len() as f32;
                });
            }
        }
        costs
    }
}

pub(crate) fn add(values: &[f32], sum: &mut [f32]) {
    sum.iter_mut().zip(values).for_each(|(sum, value)| *sum += value);
}
