use automata::generate::{labelled, random_machine, random_words};
use automata::{Kind, Predictor, PrefixTree, Sample, Signature};
use base::{Alphabet, SeededRng, Symbol, seeded};
use burn::module::Param;
use burn::tensor::{DType, Tensor, TensorData};
use extract::Dynamics;
use neural::Backend;
use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use rand::RngExt;

use super::*;
use crate::network::{Folded, output_count};
use crate::train::fused::{self, Problem, Workspace};
use crate::{Gate, Wiring};

const KINDS: [Kind; 3] = [Kind::Dfa, Kind::Moore, Kind::Mealy];

/// Short strings, so that some repeat, conflict, or are empty.
fn sample(kind: Kind, symbols: usize, rng: &mut SeededRng) -> Sample {
    let alphabet = |count: usize| Alphabet::new((0..count).map(|name| name.to_string())).unwrap();
    let target = random_machine(&Signature::new(kind, alphabet(symbols), alphabet(3)), 4, rng).unwrap();
    let words = random_words(symbols, 0..=6, seeded(rng.random(), &[])).take(14);
    labelled(&target, words.chain([vec![], vec![Symbol::new(0)]]), 0.3, rng).unwrap()
}

fn layout(wiring: Wiring, neurons: usize, signature: &Signature) -> Layout {
    let (symbols, outputs) = (signature.inputs().len(), output_count(signature));
    Layout { wiring, neurons, symbols, outputs, centre: 0.9, width: 0.7, resting_bias: -0.5 }
}

fn random(count: usize, size: f32, rng: &mut SeededRng) -> Vec<f32> {
    (0..count).map(|_| rng.random_range(-size..size)).collect()
}

fn whole_batch(tree: &PrefixTree) -> Batch {
    let mut batch = Batch::default();
    batch.fill(tree, &example_ends(tree));
    batch
}

/// Every cost with every gate. The gate is neither shut nor wide open.
fn objective(choice: usize) -> Objective {
    let cost = [Cost::ThresholdLms, Cost::CrossEntropy { flip_rate: 0.1 }][choice % 2];
    let gate = [Some(Gate::Whole), Some(Gate::Held), None][choice / 2 % 3].map(|gate| (gate, 5.0, 20.0));
    Objective { cost, penalty: 0.05, rho: 0.1, gate, jitter: [0.0, 0.3][choice / 6] }
}

fn unrolled(module: &R2bf, batch: &Batch, objective: &Objective) -> (Tensor<2>, Vec<Terms>) {
    unrolled_index(module, |states, symbols, jitter| module.shaken_step(states, symbols, jitter), batch, objective)
}

#[track_caller]
fn assert_close(found: &[f32], expected: &[f32]) {
    let scale = expected.iter().fold(1e-3_f32, |largest, x| largest.max(x.abs()));
    assert_eq!(found.len(), expected.len());
    for (at, (found, expected)) in found.iter().zip(expected).enumerate() {
        assert!((found - expected).abs() <= 1e-3 * scale, "entry {at} is {found}, not {expected}");
    }
}

/// E and P by the paper's formulas, one example at a time, with the reference evaluator.
fn by_definition(network: &crate::Network, sample: &Sample) -> [f32; 2] {
    let (mut cost, mut penalty) = (0.0, 0.0);
    for example in sample.examples() {
        let mut states = vec![network.initial_state()];
        for &symbol in example.input() {
            let mut next = network.initial_state();
            network.step(states.last().unwrap(), symbol, &mut next);
            penalty += next.iter().map(|x| ((x - 0.1) * (0.9 - x)).max(0.0)).sum::<f64>();
            states.push(next);
        }
        for (length, label, _) in example.observations() {
            for (number, output) in network.outputs().iter().enumerate() {
                let value = 1.0 / (1.0 + (-output.activation(&states[length])).exp());
                let is_high = label.index() == if network.outputs().len() == 1 { 1 } else { number };
                cost += if is_high { 0.9 - value } else { value - 0.1 }.max(0.0).powi(2);
            }
        }
    }
    [cost as f32, penalty as f32]
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 96, rng_seed: RngSeed::Fixed(1), ..ProptestConfig::default() })]

    #[test]
    fn the_fused_path_agrees_with_the_tensor_path(
        neurons in prop::sample::select(vec![1_usize, 2, 5, 15, 16, 17, 31, 33, 48, 63, 70]),
        symbols in prop::sample::select(vec![1_usize, 2, 2, 3, 7, 300]),
        backend in prop::sample::select(vec![Backend::Flex, Backend::Ndarray]),
        (kind, choice, seed) in (0..3_usize, 0..12_usize, any::<u64>()),
    ) {
        let rng = &mut seeded(seed, &[]);
        let tree = PrefixTree::new(&sample(KINDS[kind], symbols, rng));
        let layout = layout(Wiring::R2bf1, if symbols > 100 { neurons.min(17) } else { neurons }, tree.signature());
        let weights = random(2 * layout.parameters(), 2.0 / (layout.neurons as f32).sqrt(), rng);
        let module = R2bfConfig::new(layout).init(weights, &backend.device().unwrap().autodiff());
        let (batch, objective) = (whole_batch(&tree), objective(choice));
        let outcome = |(index, terms): (Tensor<2>, Vec<Terms>)| {
            // Unequal factors show that the gradient which arrives is applied, start by start.
            let factors = Tensor::from_data([[1.0], [-2.0]], &index.device());
            let gradient = module.weights.val().grad(&(index.clone() * factors).sum().backward()).unwrap();
            let (costs, penalties) = terms.iter().map(|terms| (terms.cost, terms.penalty)).unzip();
            [numbers(index), costs, penalties, numbers(gradient)]
        };
        let problem = Problem { layout: &layout, batch: &batch, objective: &objective };
        let found = outcome(fused::index(module.weights.val(), problem, &mut Workspace::default()));
        for (found, expected) in found.iter().zip(outcome(unrolled(&module, &batch, &objective))) {
            assert_close(found, &expected);
        }
    }

    #[test]
    fn the_tensor_path_agrees_with_the_definition_however_the_sample_is_cut(
        wiring in prop::sample::select(vec![Wiring::R2bf1, Wiring::Full]),
        (neurons, symbols, kind) in (1..5_usize, 1..5_usize, 0..3_usize),
        (is_free, batches, seed) in (any::<bool>(), 1..4_usize, any::<u64>()),
    ) {
        let rng = &mut seeded(seed, &[]);
        let sample = sample(KINDS[kind], symbols, rng);
        let (tree, layout) = (PrefixTree::new(&sample), layout(wiring, neurons, sample.signature()));
        let module = shaken(layout, is_free, DType::F32, rng);
        let mut found = [0.0; 2];
        for part in 0..batches {
            let mut batch = Batch::default();
            batch.fill(&tree, &example_ends(&tree).into_iter().skip(part).step_by(batches).collect::<Vec<_>>());
            if !batch.targets.is_empty() {
                let terms = unrolled(&module, &batch, &objective(0)).1[0];
                found = [found[0] + terms.cost, found[1] + terms.penalty];
            }
        }
        let network = module.networks(sample.signature()).remove(0).unwrap();
        assert_close(&found, &by_definition(&network, &sample));
        prop_assert_eq!(crate::Network::from_bytes("network", &network.to_bytes()).unwrap(), network);
    }

    #[test]
    fn packing_and_folding_keep_the_network((neurons, symbols, seed) in (1..20_usize, 1..5_usize, any::<u64>())) {
        let rng = &mut seeded(seed, &[]);
        let sample = sample(Kind::Moore, symbols, rng);
        let layout = layout(Wiring::R2bf1, neurons, sample.signature());
        let row = random(layout.parameters(), 2.0, rng);
        let network = unpack(&layout, sample.signature(), &row).unwrap();
        assert_close(&pack(&layout, &network), &row);
        let state: Vec<f64> = (0..neurons).map(|_| rng.random()).collect();
        for symbol in Predictor::signature(&network).inputs().symbols() {
            let [found, expected] = [&Folded::of(&network).unwrap() as &dyn Dynamics, &network].map(|dynamics| {
                let mut next = vec![0.0; neurons];
                dynamics.step(&state, symbol, &mut next);
                next.into_iter().map(|x| x as f32).collect::<Vec<_>>()
            });
            assert_close(&found, &expected);
        }
    }
}

/// One start, with every parameter random.
fn shaken(layout: Layout, is_free: bool, dtype: DType, rng: &mut SeededRng) -> R2bf {
    let device = Backend::Flex.device().unwrap().autodiff();
    let config = R2bfConfig::new(layout).with_free_centres(is_free).with_free_widths(is_free);
    let mut module = config.init(vec![0.0; layout.parameters()], &device);
    for (param, size) in parameters(&mut module).zip([2.0, 0.2, 0.2]) {
        let shape = param.val().dims();
        let data = TensorData::new(random(shape[1], size, rng), shape);
        *param = Param::from_tensor(Tensor::from_data(data, (&device, dtype)));
    }
    module
}

fn parameters(module: &mut R2bf) -> impl Iterator<Item = &mut Param<Tensor<2>>> {
    std::iter::once(&mut module.weights).chain(&mut module.centre_shifts).chain(&mut module.log_widenings)
}

#[test]
fn the_gradient_of_the_index_agrees_with_finite_differences() {
    const STEP: f64 = 1e-6;
    for (case, wiring) in [Wiring::R2bf1, Wiring::Full].into_iter().cycle().take(8).enumerate() {
        let rng = &mut seeded(case as u64, &[]);
        let tree = PrefixTree::new(&sample(KINDS[case % 3], 2 + case % 3 / 2, rng));
        let mut module = shaken(layout(wiring, 2, tree.signature()), case >= 4, DType::F64, rng);
        let (batch, objective) = (whole_batch(&tree), objective(case / 2 % 2));
        let gradients = unrolled(&module, &batch, &objective).0.backward();
        let tensors: Vec<_> = parameters(&mut module).map(|param| param.val()).collect();
        for (number, tensor) in tensors.into_iter().enumerate() {
            assert_eq!(tensor.dtype(), DType::F64);
            for (at, slope) in tensor.grad(&gradients).unwrap().into_data().iter::<f64>().enumerate() {
                let index_after = |step: f64| {
                    let mut values: Vec<f64> = tensor.to_data().iter().collect();
                    values[at] += step;
                    let (mut moved, data) = (module.clone(), TensorData::new(values, tensor.dims()));
                    let changed = Param::from_tensor(Tensor::from_data(data, (&tensor.device(), DType::F64)));
                    *parameters(&mut moved).nth(number).unwrap() = changed;
                    unrolled(&moved, &batch, &objective).0.into_scalar::<f64>()
                };
                let expected = (index_after(STEP) - index_after(-STEP)) / (2.0 * STEP);
                assert!(
                    (slope - expected).abs() < 1e-6,
                    "case {case}, parameter {number}.{at}: {slope}, not {expected}"
                );
            }
        }
    }
}
