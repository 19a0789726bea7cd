//! A recurrent network's loss in tensor operations, which run on any backend.

use burn::tensor::activation::{log_softmax, sigmoid};
use burn::tensor::{IndexingUpdateOp, Int, Tensor, TensorData};

use super::super::module::{EXCLUDED, Layers, table};
use super::trainer::Batch;
use crate::network::Term;
use crate::ragged::Ragged;
use crate::recurrent::{Layout, Words};

/// The gradient of the batch's weighted cross-entropy, by autodiff.
pub(super) fn gradients(layers: &Layers, layout: &Layout, batch: &Batch) -> [Tensor<2>; 3] {
    layers.gradients_of(log_hits(layers, layout, batch).sum() * -batch.weight)
}

/// The log probability of each row's reading.
pub(super) fn log_hits(layers: &Layers, layout: &Layout, Batch { words, masks, .. }: &Batch) -> Tensor<2> {
    let [embeddings, gates, parts] = layers.values();
    let (device, letters, units) = (gates.device(), words.targets.len(), layout.units);
    let mask = |layer: usize| {
        table([letters, units], 0.0, &device, &|letter, row| {
            row.copy_from_slice(&masks[layer][letter * units..][..units])
        })
    };
    let mut vectors = sums(&words.spelling, &embeddings);
    for layer in 0..layout.layers {
        if layer + 1 == layout.layers {
            vectors = vectors + sums(&words.history, &embeddings);
        }
        let weights = gates.clone().narrow(0, layout.gate_rows(layer).start, 2 * units + 1);
        vectors = vectors.clone() + run(weights, vectors * mask(layer), words, layout.runs_against(layer));
    }
    let scores = (vectors * mask(layout.layers)).matmul(sums(&layout.parts, &parts).transpose());
    let choices = |letter: usize| layout.choices.row(words.letters[letter].index());
    let allowed = table(scores.dims(), EXCLUDED, &device, &|letter, row| {
        choices(letter).iter().for_each(|&sound| row[sound as usize] = 0.0);
    });
    let targets = table(scores.dims(), 0.0, &device, &|letter, row| {
        row[choices(letter)[words.targets[letter]] as usize] = 1.0;
    });
    (log_softmax(scores + allowed, 1) * targets).sum_dim(1)
}

/// The product of a `sparse` matrix and `rows`.
fn sums(sparse: &Ragged<Term>, rows: &Tensor<2>) -> Tensor<2> {
    let (device, terms) = (rows.device(), sparse.items());
    let zeros = Tensor::zeros([sparse.len(), rows.dims()[1]], &device);
    if terms.is_empty() {
        return zeros;
    }
    let indices = |numbers: Vec<i32>| Tensor::<1, Int>::from_data(TensorData::new(numbers, [terms.len()]), &device);
    let sources = indices(terms.iter().map(|&(row, _)| row as i32).collect());
    let targets = indices((0..).zip(sparse.rows()).flat_map(|(number, own)| own.iter().map(move |_| number)).collect());
    let factors = table([terms.len(), 1], 0.0, &device, &|term, factor| factor[0] = terms[term].1);
    zeros.select_assign(0, targets, rows.clone().select(0, sources) * factors, IndexingUpdateOp::Add)
}

/// The outputs of one layer.
fn run(weights: Tensor<2>, inputs: Tensor<2>, words: &Words, is_against: bool) -> Tensor<2> {
    let (device, units) = (inputs.device(), inputs.dims()[1]);
    let rows_of = |first: usize, count: usize| weights.clone().narrow(0, first, count);
    let (sums, from_outputs) = (inputs.matmul(rows_of(0, units)) + rows_of(2 * units, 1), rows_of(units, units));
    let (mut states, mut outputs) = (None::<[Tensor<2>; 2]>, Vec::new());
    for [rows, before] in words.order(is_against) {
        let zeros = |count: usize| Tensor::zeros([count, units], &device);
        let fitted = |state: Tensor<2>| match rows.len() - before.len() {
            0 => state.narrow(0, 0, rows.len()),
            starting => Tensor::cat(vec![state, zeros(starting)], 0),
        };
        let [cells, earlier] = states.map_or_else(|| [zeros(rows.len()), zeros(rows.len())], |it| it.map(fitted));
        let gates = sums.clone().narrow(0, rows.start, rows.len()) + earlier.matmul(from_outputs.clone());
        let [kept, offered, shown] = [0, 1, 2].map(|gate| gates.clone().narrow(1, gate * units, units));
        let offered = offered.tanh();
        let cells = (cells - offered.clone()) * sigmoid(kept) + offered;
        let output = cells.clone() * sigmoid(shown);
        outputs.push(output.clone());
        states = Some([cells, output]);
    }
    if is_against {
        outputs.reverse();
    }
    Tensor::cat(outputs, 0)
}

#[cfg(test)]
mod tests {
    use neural::Backend;
    use neural::optimiser::numbers;

    use super::super::super::module::tests::assert_close;
    use super::super::fused::Fused;
    use super::super::trainer::initial_weights;
    use super::*;
    use crate::network::Matrix;
    use crate::recurrent::{Ensemble, is_mirrored};
    use crate::testing::toy_alignment;

    fn layers(weights: &[Matrix; 3], backend: Backend) -> Layers {
        Layers::new(weights, &backend.device().unwrap().autodiff())
    }

    #[test]
    fn fused_gradients_are_those_of_autodiff() {
        let alignment = toy_alignment(40);
        for (depth, backend) in [(3, Backend::Flex), (2, Backend::Ndarray)] {
            let layout = Layout::new(&alignment.inventory, 64, depth);
            let weights = initial_weights(&layout, &mut base::seeded(0, &[]));
            let words = layout.words(alignment.words.rows().collect(), depth == 2, &alignment.inventory);
            let batch = Batch::new(words, &layout, 0.25, 0.5, &mut base::seeded(1, &[]));
            let mut fused = layout.shapes().map(Matrix::zeros);
            Fused::new(&layout).run(&layout, &weights, &batch, &mut fused);
            for (gradient, fused) in gradients(&layers(&weights, backend), &layout, &batch).into_iter().zip(&fused) {
                assert_close(fused.values(), &numbers(gradient));
            }
        }
    }

    #[test]
    fn the_finished_networks_compute_what_the_module_does() {
        let (alignment, mut rng) = (toy_alignment(150), base::seeded(0, &[]));
        let inventory = &alignment.inventory;
        let layout = Layout::new(inventory, 64, 3);
        let weights = vec![initial_weights(&layout, &mut rng), initial_weights(&layout, &mut rng)];
        let (letters, _) = crate::spelling::Spelling::default().read("cashece", inventory.letters());
        let path = |number: usize| -> Vec<_> {
            let choices = letters.iter().map(|&letter| inventory.choices(letter)).enumerate();
            choices.map(|(at, choices)| (choices.start + (number >> at) % choices.len()) as u16).collect()
        };
        let paths: Vec<_> = (0..50).map(path).collect();
        let paths: Vec<_> = paths.iter().map(Vec::as_slice).collect();
        let mut expected = vec![0.0; paths.len()];
        for (member, weights) in weights.iter().enumerate() {
            let words = layout.words(paths.clone(), is_mirrored(member), inventory);
            let batch = Batch::new(words, &layout, 0.0, 1.0, &mut rng);
            for (row, log) in numbers(log_hits(&layers(weights, Backend::Flex), &layout, &batch)).iter().enumerate() {
                expected[row % paths.len()] -= log / 2.0;
            }
        }
        assert_close(&Ensemble::new(layout, weights).unwrap().costs(&paths, inventory), &expected);
    }
}
