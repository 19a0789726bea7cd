//! The baseline of section 6.4: a second-order recurrent network, in which each symbol has its own weight matrix.
//!
//! The output neuron reads the symbol too, so it counts as the last part of the state (the paper's note 8). Nothing
//! reads it back.

use automata::{ACCEPT, Kind, Predictor, PrefixTree, REJECT, Signature};
use base::limits::Limit;
use base::{Budget, SettingError, Symbol, seeded};
use burn::module::{Module, Param};
use burn::tensor::activation::sigmoid;
use burn::tensor::{Device, Int, Tensor, TensorData};
use extract::Dynamics;
use neural::Backend;
use rand::RngExt;

use super::model::numbers;
use crate::{Curves, Recurrent, Settings, SetupError, Trainer};

const DEFAULT_NEURONS: usize = 5;
/// Keeps the output's activation finite.
const LEAST_OUTPUT: f32 = 1e-6;
/// Each prefix of a batch gets its own copy of its symbol's matrix.
const STEP_NUMBERS: Limit =
    Limit::new(50_000_000, "numbers in a step of second-order training", "use fewer neurons, or a smaller sample");

/// A trained second-order network for a DFA.
///
/// ```
/// use automata::{Evaluation, PrefixTree, tomita};
/// use r2bf::{SecondOrder, Settings};
///
/// let (sample, mut settings) = (tomita::training_set(1).unwrap(), Settings::paper());
/// (settings.epochs, settings.penalty) = (Some(200), Some(0.0));
/// let (tree, budget) = (PrefixTree::new(&sample), base::Budget::unlimited());
/// let (network, _) = SecondOrder::train(&settings, neural::Backend::Flex, &tree, 0, &budget)?;
/// assert_eq!(Evaluation::of(&network, &sample).accuracy(), 1.0);
/// # Ok::<(), r2bf::SetupError>(())
/// ```
#[derive(Clone, Debug, PartialEq)]
pub struct SecondOrder {
    signature: Signature,
    /// The state neurons and the output.
    size: usize,
    /// `[symbol][from][to]`, where the last `from` is the bias. Then the output's activation for the empty string.
    weights: Vec<f32>,
}

impl SecondOrder {
    /// Trains one start from weights between −1 and 1, by the loop and the settings that train R²BF networks.
    pub fn train(
        settings: &Settings,
        backend: Backend,
        tree: &PrefixTree,
        seed: u64,
        budget: &Budget,
    ) -> Result<(Self, Curves), SetupError> {
        let signature = tree.signature().clone();
        SettingError::require(signature.kind() == Kind::Dfa, "kind", signature.kind(), "dfa for this network")?;
        let (trainer, size) = (Trainer::new(settings, backend, tree)?, settings.neurons.unwrap_or(DEFAULT_NEURONS) + 1);
        STEP_NUMBERS.check(tree.node_count() * size * size).map_err(automata::LearnerError::from)?;
        let mut rng = seeded(seed, &[]);
        let weights = (0..=signature.inputs().len() * size * size).map(|_| rng.random_range(-1.0..1.0)).collect();
        let random = Self { signature, size, weights };
        let (module, curves) = trainer.train_module(random.module(trainer.device()), seed, budget);
        Ok((Self { weights: numbers(module.weights.val()), ..random }, curves))
    }

    fn module(&self, device: &Device) -> SecondOrderModule {
        let weights = Param::from_data(TensorData::new(self.weights.clone(), [1, self.weights.len()]), device);
        SecondOrderModule { weights, size: self.size, symbols: self.signature.inputs().len() }
    }
}

#[derive(Module, Debug)]
struct SecondOrderModule {
    /// One row, packed as in [`SecondOrder`].
    weights: Param<Tensor<2>>,
    size: usize,
    symbols: usize,
}

impl Recurrent for SecondOrderModule {
    fn initial(&self) -> Tensor<3> {
        let output = sigmoid(self.weights.val().narrow(1, self.symbols * self.size * self.size, 1));
        let neurons = (0..self.size - 1).map(|neuron| f32::from(neuron == 0)).collect();
        let neurons = Tensor::from_data(TensorData::new(neurons, [1, self.size - 1]), &output.device());
        Tensor::cat(vec![neurons, output], 1).reshape([1, 1, self.size])
    }

    fn step(&self, states: Tensor<3>, symbols: Tensor<1, Int>) -> Tensor<3> {
        let (size, [_, rows, _]) = (self.size, states.dims());
        let matrices = self.weights.val().narrow(1, 0, self.symbols * size * size).reshape([self.symbols, size, size]);
        let ones = Tensor::ones([1, rows, 1], &states.device());
        let inputs = Tensor::cat(vec![states.narrow(2, 0, size - 1), ones], 2).reshape([rows, size, 1]);
        sigmoid((inputs * matrices.select(0, symbols)).sum_dim(1)).reshape([1, rows, size])
    }

    fn activations(&self, states: Tensor<3>) -> Tensor<3> {
        let output = states.narrow(2, self.size - 1, 1).clamp(LEAST_OUTPUT, 1.0 - LEAST_OUTPUT);
        output.clone().log() - (-output).log1p()
    }
}

fn logistic(activation: f64) -> f64 {
    1.0 / (1.0 + (-activation).exp())
}

impl Dynamics for SecondOrder {
    fn initial_state(&self) -> Vec<f64> {
        let output = logistic(self.weights[self.weights.len() - 1].into());
        (0..self.size - 1).map(|neuron| f64::from(neuron == 0)).chain([output]).collect()
    }

    fn step(&self, state: &[f64], symbol: Symbol, next: &mut [f64]) {
        let matrix = self.weights[symbol.index() * self.size * self.size..].chunks(self.size);
        for (to, next) in next.iter_mut().enumerate() {
            let inputs = state[..self.size - 1].iter().chain(&[1.0]);
            *next = logistic(inputs.zip(matrix.clone()).map(|(x, row)| x * f64::from(row[to])).sum());
        }
    }

    fn output(&self, state: &[f64]) -> Symbol {
        if state[self.size - 1] > 0.5 { ACCEPT } else { REJECT }
    }
}

impl Predictor for SecondOrder {
    fn signature(&self) -> &Signature {
        &self.signature
    }

    fn run(&self, word: &[Symbol], outputs: &mut Vec<Option<Symbol>>) {
        let (mut state, end) = (self.initial_state(), outputs.len() + word.len() + 1);
        let mut next = state.clone();
        outputs.push(Some(Dynamics::output(self, &state)));
        for &symbol in word.iter().take_while(|symbol| symbol.index() < self.signature.inputs().len()) {
            self.step(&state, symbol, &mut next);
            state.copy_from_slice(&next);
            outputs.push(Some(Dynamics::output(self, &state)));
        }
        outputs.resize(end, Some(REJECT));
    }
}

#[cfg(test)]
mod tests {
    use automata::{shortest_difference, tomita};
    use base::Alphabet;

    use super::*;

    #[test]
    fn the_module_and_the_plain_evaluator_agree() {
        let mut rng = seeded(1, &[]);
        let weights = (0..=3 * 4 * 4).map(|_| rng.random_range(-3.0..3.0)).collect();
        let network =
            SecondOrder { signature: Signature::dfa(Alphabet::new(["a", "b", "c"]).unwrap()), size: 4, weights };
        let device = Backend::Flex.device().unwrap();
        let module = network.module(&device);
        let (mut tensor, mut state) = (module.initial(), network.initial_state());
        for symbol in [2, 0, 1, 1, 2] {
            tensor = module.step(tensor, Tensor::from_data([symbol], &device));
            network.step(&state.clone(), Symbol::new(symbol as usize), &mut state);
            let output = logistic(numbers(module.activations(tensor.clone()))[0].into());
            assert!(numbers(tensor.clone()).iter().zip(&state).all(|(&a, b)| (f64::from(a) - b).abs() < 1e-5));
            assert!((output - state[3]).abs() < 1e-5);
        }
    }

    #[test]
    fn tomita_1_is_learned_and_extracted() {
        let settings = Settings { neurons: Some(2), epochs: Some(300), penalty: Some(0.0), ..Settings::paper() };
        let mut sample = tomita::training_set(1).unwrap();
        sample.push(&[], &[ACCEPT]).unwrap();
        let (tree, budget) = (PrefixTree::new(&sample), Budget::unlimited());
        let (network, _) = SecondOrder::train(&settings, Backend::Flex, &tree, 0, &budget).unwrap();
        let machine = extract::extract(&network, &tree, &extract::Settings::default(), &budget).unwrap().machine;
        assert_eq!(shortest_difference(&machine, &tomita::language(1).unwrap()).unwrap(), None);
    }
}
