use automata::generate::{labelled, random_machine, random_words};
use automata::{ACCEPT, PrefixTree, Signature};
use base::Alphabet;
use burn::tensor::activation::softmax;
use extract::minimise;
use neural::Backend;

use super::*;
use crate::train::model::example_ends;

fn problem(symbols: &[&str], states: usize, strings: usize) -> (Machine, PrefixTree) {
    let signature = Signature::dfa(Alphabet::new(symbols.iter().copied()).unwrap());
    let target = minimise(&random_machine(&signature, states, &mut seeded(1, &[])).unwrap());
    let words = random_words(symbols.len(), 0..=13, seeded(2, &[])).take(strings);
    let tree = PrefixTree::new(&labelled(&target, words, 0.1, &mut seeded(3, &[])).unwrap());
    (target, tree)
}

#[test]
fn the_gradient_is_that_of_autodiff_on_whole_strings() {
    let ((_, tree), neurons, flip_rate) = (problem(&["a", "b", "c"], 5, 60), 32, 0.1);
    let (ends, shape) = (example_ends(&tree), [3 * neurons + 1, neurons]);
    let normal = seeded(4, &[]).sample_iter::<f32, _>(StandardNormal);
    let weights: Vec<f32> = normal.map(|weight| 3.0 * weight).take(shape[0] * neurons).collect();
    let halves = Halves::of(&tree, &ends);
    let problem = Problem { halves: &halves, neurons, weights: &weights, batch: &halves.pairs, flip_rate };
    let found = kernel::gradient(problem, &mut Workspace::default());

    let device = Backend::Flex.device().unwrap().autodiff();
    let tensor = Tensor::<2>::from_data(TensorData::new(weights, shape), &device).require_grad();
    let (matrices, outputs) = (softmax(tensor.clone(), 1), tensor.clone().narrow(0, 3 * neurons, 1).tanh());
    let start = (0..neurons).map(|neuron| f32::from(neuron == 0)).collect();
    let start = Tensor::<2>::from_data(TensorData::new(start, [1, neurons]), &device);
    let mut cost = Tensor::<1>::zeros([1], &device);
    for end in &ends {
        let step = |state: Tensor<2>, symbol: base::Symbol| {
            state.matmul(matrices.clone().narrow(0, symbol.index() * neurons, neurons))
        };
        let output = (tree.word(end.node as usize).into_iter().fold(start.clone(), step) * outputs.clone()).sum();
        for seen in tree.labels(end.node as usize) {
            let lean = (1.0 - 2.0 * flip_rate) * if seen.label == ACCEPT { 1.0 } else { -1.0 };
            cost = cost - ((output.clone() * lean + 1.0) / 2.0).log() * seen.count as f32;
        }
    }
    let expected = numbers(tensor.grad(&cost.backward()).unwrap());

    assert!(expected.iter().any(|slope| slope.abs() > 0.1) && found.len() == expected.len());
    for (found, expected) in found.iter().zip(&expected) {
        assert!((found - expected).abs() < 1e-4 * (1.0 + expected.abs()), "{found} {expected}");
    }
}

#[test]
fn a_machine_of_twenty_states_is_found_through_wrong_labels() {
    let (target, tree) = problem(&["0", "1"], 28, 8000);
    assert!(target.state_count() >= 20);
    let (task, device) = (Task::new(&tree, Noise::Auto), Backend::Flex.device().unwrap().autodiff());
    let (found, _) = best_machine(&task, &example_ends(&tree), 0, &device, &Budget::unlimited()).unwrap();
    assert!(found.score.bits() < 1.02 * task.scorer.score(&target).bits());
}

#[test]
fn of_many_long_strings_the_shorter_are_taken() {
    let (target, _) = problem(&["a", "b", "c"], 3, 1);
    let words = random_words(3, 1..=60, seeded(2, &[])).take(5000);
    let tree = PrefixTree::new(&labelled(&target, words, 0.0, &mut seeded(3, &[])).unwrap());
    let halves = Halves::of(&tree, &example_ends(&tree));
    assert!(halves.rows() <= 1 << 15 && (1000..4000).contains(&halves.pairs.len()));
}
