//! The vertex of the hypercube that stands for each state.

use automata::{ACCEPT, Kind, REJECT, Signature, StateId};

use super::labelled::Labelled;
use crate::network::output_count;

/// No state's code is all zeros if an arc is missing, since that is where the network goes when no unit answers.
pub(super) struct Codes {
    pub neurons: usize,
    /// For each state, its high neurons in rising order.
    high: Vec<Vec<usize>>,
    /// For each output, the neurons whose OR it is.
    pub outputs: Vec<Vec<usize>>,
}

impl Codes {
    /// A neuron for each state.
    pub fn one_hot(signature: &Signature, machine: &Labelled) -> Self {
        let neurons = machine.labels.len();
        let mut outputs = vec![Vec::new(); signature.outputs().len()];
        machine.labels.iter().enumerate().for_each(|(neuron, label)| outputs[label.index()].push(neuron));
        if signature.kind() == Kind::Dfa {
            outputs.remove(REJECT.index());
        }
        Self { neurons, high: (0..neurons).map(|neuron| vec![neuron]).collect(), outputs }
    }

    /// A neuron for each output, then the binary number of a state among those with its label. The outputs need
    /// neurons of their own, as one sigmoid cannot pick any set of vertices.
    pub fn binary(signature: &Signature, machine: &Labelled) -> Self {
        let (is_dfa, outputs) = (signature.kind() == Kind::Dfa, output_count(signature));
        let mut counts = vec![0_usize; signature.outputs().len()];
        if is_dfa && !machine.transitions.is_complete() {
            counts[REJECT.index()] = 1;
        }
        let codes = machine.labels.iter().map(|&label| {
            let number = counts[label.index()];
            counts[label.index()] += 1;
            let output = if is_dfa { (label == ACCEPT).then_some(0) } else { Some(label.index()) };
            let bits = (0..usize::BITS as usize).filter(|bit| number >> bit & 1 == 1);
            output.into_iter().chain(bits.map(|bit| outputs + bit)).collect()
        });
        let high: Vec<Vec<usize>> = codes.collect();
        let neurons = high.iter().flatten().fold(outputs, |neurons, &neuron| neurons.max(neuron + 1));
        Self { neurons, high, outputs: (0..outputs).map(|neuron| vec![neuron]).collect() }
    }

    pub fn high(&self, state: StateId) -> &[usize] {
        &self.high[state.index()]
    }

    /// A number for each neuron: `value` for those in `high`, and 0 for the rest.
    pub fn spread(&self, high: &[usize], value: f64) -> Vec<f64> {
        let mut vector = vec![0.0; self.neurons];
        high.iter().for_each(|&neuron| vector[neuron] = value);
        vector
    }
}
