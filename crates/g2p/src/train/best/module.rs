//! A network's weights as a Burn module, and the window network's loss in tensor operations that run on any backend.

use burn::module::{Module, Param, ParamId};
use burn::tensor::activation::{log_softmax, relu};
use burn::tensor::{Device, Tensor, TensorData};

use super::batch::Batch;
use crate::network::{Architecture, Matrix, PANEL};

/// Added to the score of an output that is not among the letter's readings.
pub(super) const EXCLUDED: f32 = -1e9;

/// The shapes are those of [`Architecture`], or of [`Layout`](crate::recurrent::Layout).
#[derive(Module, Debug)]
pub(super) struct Layers {
    embeddings: Param<Tensor<2>>,
    hidden: Param<Tensor<2>>,
    outputs: Param<Tensor<2>>,
}

impl Layers {
    /// `device` must have autodiff.
    pub fn new(weights: &[Matrix; 3], device: &Device) -> Self {
        let [embeddings, hidden, outputs] = [0, 1, 2].map(|layer| {
            let values = tensor(weights[layer].values().to_vec(), weights[layer].shape(), device);
            Param::initialized(ParamId::from(layer as u64), values.require_grad())
        });
        Self { embeddings, hidden, outputs }
    }

    pub fn values(&self) -> [Tensor<2>; 3] {
        [&self.embeddings, &self.hidden, &self.outputs].map(Param::val)
    }

    pub fn weights(&self) -> [Matrix; 3] {
        self.values().map(|values| Matrix::new(values.dims(), floats(&values.into_data())))
    }

    pub fn gradients_of(&self, loss: Tensor<1>) -> [Tensor<2>; 3] {
        let mut all = loss.backward();
        self.values().map(|values| values.grad_remove(&mut all).expect("every layer is in the loss"))
    }

    /// The gradient of the batch's weighted cross-entropy, by autodiff, and each target's probability.
    pub fn gradients(&self, architecture: &Architecture, batch: &Batch) -> ([Tensor<2>; 3], Vec<f32>) {
        let device = self.hidden.val().device();
        let count = batch.examples.len();
        let table = |columns, rest, fill: &dyn Fn(usize, &mut [f32])| table([count, columns], rest, &device, fill);
        let choices = |example: usize| architecture.choices.row(batch.examples[example].letter.index());
        let features = table(architecture.features.len(), 0.0, &|example, row| {
            batch.features.row(example).iter().for_each(|&(feature, factor)| row[feature as usize] += factor);
        });
        let [first_mask, second_mask] = [0, 1].map(|layer| {
            table(architecture.layers[layer], 0.0, &|example, row| {
                for (unit, factor) in row.iter_mut().enumerate() {
                    *factor =
                        (batch.masks[layer].row(example)[unit / PANEL] >> (unit % PANEL) & 1) as f32 * batch.scale();
                }
            })
        });
        let allowed = table(architecture.outputs, EXCLUDED, &|example, row| {
            choices(example).iter().for_each(|&output| row[output as usize] = 0.0);
        });
        let targets = table(architecture.outputs, 0.0, &|example, row| {
            row[choices(example)[batch.examples[example].target] as usize] = 1.0;
        });
        let weights = table(1, 0.0, &|example, row| row[0] = batch.examples[example].weight);

        let first = relu(features.matmul(self.embeddings.val())) * first_mask;
        let second = relu(first.matmul(self.hidden.val())) * second_mask;
        let scores = second.matmul(self.outputs.val().transpose()) + allowed;
        let log_hits = (log_softmax(scores, 1) * targets).sum_dim(1);
        let hits = floats(&log_hits.clone().into_data()).iter().map(|log| log.exp()).collect();
        (self.gradients_of((log_hits * weights).sum().neg()), hits)
    }
}

/// A tensor that is `rest` but for what `fill` writes into each numbered row.
pub(super) fn table(shape: [usize; 2], rest: f32, device: &Device, fill: &dyn Fn(usize, &mut [f32])) -> Tensor<2> {
    let mut values = vec![rest; shape[0] * shape[1]];
    values.chunks_mut(shape[1]).enumerate().for_each(|(number, row)| fill(number, row));
    tensor(values, shape, device)
}

fn tensor(values: Vec<f32>, shape: [usize; 2], device: &Device) -> Tensor<2> {
    Tensor::from_data(TensorData::new(values, shape), device)
}

fn floats(data: &TensorData) -> &[f32] {
    data.as_slice().expect("fsmith leaves the devices of this network at f32")
}

#[cfg(test)]
pub(super) mod tests {
    use neural::Backend;
    use rand::RngExt;

    use super::super::adam::Adam;
    use super::super::batch::Example;
    use super::super::descent::optimiser;
    use super::super::fused::Fused;
    use super::super::trainer::initial_weights;
    use super::*;
    use crate::network::{History, Network};
    use crate::testing::toy_alignment;

    /// Every letter of the toy lexicon, and the probability that the finished network gives its target.
    fn every_letter(dropout: f64) -> (Network, Batch, Vec<f32>) {
        let alignment = toy_alignment(150);
        let inventory = &alignment.inventory;
        let architecture = Architecture::new(inventory, morphism::Width::new(5).unwrap(), [128, 64]);
        let mut weights = initial_weights(&architecture, 3);
        weights[2].values_mut().iter_mut().for_each(|weight| *weight *= 10.0);
        let network = Network::new(architecture.clone(), weights).unwrap();
        let (mut batch, mut hits) = (Batch::new(architecture.layers, dropout), Vec::new());
        let (mut rng, mut activations) = (base::seeded(1, &[]), network.activations());
        for word in alignment.words.rows() {
            let (letters, mut history) = (inventory.spelling(word), History::default());
            for (position, &letter) in letters.iter().enumerate().rev() {
                let target = usize::from(word[position]) - inventory.choices(letter).start;
                let mut terms = Vec::new();
                architecture.features.of_spelling(&letters, position, &mut terms);
                architecture.features.of_history(&history, &mut terms);
                batch.push(Example { letter, target, weight: rng.random_range(0.5..2.0) }, terms, &mut rng);
                let mut costs = vec![0.0; inventory.choices(letter).len()];
                network.look_at(&letters, position, &mut activations);
                network.costs(network.architecture.choices.row(letter.index()), &history, &mut activations, &mut costs);
                hits.push((-costs[target]).exp());
                history = history.after(inventory.sound(word[position]));
            }
        }
        (network, batch, hits)
    }

    pub fn assert_close(found: &[f32], expected: &[f32]) {
        let largest = expected.iter().fold(0.0_f32, |largest, value| largest.max(value.abs()));
        assert!(largest > 0.0 && found.len() == expected.len());
        for (found, expected) in found.iter().zip(expected) {
            assert!((found - expected).abs() < 1e-3 * largest, "{found} is not {expected}");
        }
    }

    #[test]
    fn fused_gradients_are_those_of_autodiff() {
        let (Network { architecture, weights, .. }, batch, _) = every_letter(0.25);
        assert!(batch.examples.len() > 600, "several shards are needed");
        let mut fused = architecture.shapes().map(Matrix::zeros);
        let fused_hits = Fused::new(&architecture).run(&architecture, &weights, &batch, &mut fused);
        for backend in [Backend::Flex, Backend::Ndarray] {
            let layers = Layers::new(&weights, &backend.device().unwrap().autodiff());
            let (gradients, hits) = layers.gradients(&architecture, &batch);
            assert_close(&fused_hits, &hits);
            for (gradient, fused) in gradients.into_iter().zip(&fused) {
                assert_close(fused.values(), floats(&gradient.into_data()));
            }
        }
    }

    #[test]
    fn fused_steps_are_those_of_burns_optimiser() {
        let (Network { architecture, mut weights, .. }, batch, _) = every_letter(0.25);
        let (mut layers, mut optimiser) = (Layers::new(&weights, &Device::flex().autodiff()), optimiser(0.5));
        let mut adam = Adam::new(architecture.shapes(), 0.5);
        for rate in [0.01, 0.03, 0.02] {
            let (gradients, _) = layers.gradients(&architecture, &batch);
            for (own, gradient) in adam.gradients.iter_mut().zip(gradients.clone()) {
                own.values_mut().copy_from_slice(floats(&gradient.into_data()));
            }
            adam.step(&mut weights, rate);
            layers = optimiser.step_along(layers, gradients, rate);
        }
        let (found, expected) = (adam.arrays(&weights), optimiser.arrays(&layers));
        for (found, expected) in found.iter().zip(&expected) {
            assert!(found[0] == expected[0], "the weights are the same to the last bit");
            found.iter().zip(expected).for_each(|(found, expected)| assert_close(found, expected));
        }
    }

    #[test]
    fn the_finished_network_computes_what_the_module_does() {
        let (network, batch, hits) = every_letter(0.0);
        let layers = Layers::new(&network.weights, &Device::flex().autodiff());
        // It runs on weights of 16 bits.
        let expected = layers.gradients(&network.architecture, &batch).1;
        assert!(
            hits.len() == expected.len() && hits.iter().zip(expected).all(|(own, exact)| (own - exact).abs() < 0.01)
        );
    }
}
