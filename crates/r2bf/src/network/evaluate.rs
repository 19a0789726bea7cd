//! The reference evaluator that [`Network`] documents. Certificates rely on the order of every operation here.
//!
//! A step costs one `exp` for each unit and each neuron, and one multiplication for each link.

use automata::{ACCEPT, Kind, Predictor, REJECT, Signature};
use base::Symbol;
use extract::Dynamics;

use super::{InputCentre, Network, Output, Source, Unit, code, code_distance};

impl Network {
    /// The squared distance from the code of `symbol` to the input part of a unit's centre.
    pub fn input_distance(&self, unit: &Unit, symbol: Symbol) -> f64 {
        let symbols = self.signature.inputs().len();
        match &unit.input {
            InputCentre::Symbol(own) if *own == symbol => 0.0,
            InputCentre::Symbol(_) => code_distance(symbols),
            InputCentre::Point(point) => add_squares(
                0.0,
                point.iter().enumerate().map(|(at, centre)| code(symbols, symbol.index(), at) - centre),
            ),
        }
    }
}

impl Output {
    /// Its activation in `state`, before the sigmoid.
    pub fn activation(&self, state: &[f64]) -> f64 {
        self.weights.iter().zip(state).fold(self.bias, |sum, (weight, x)| sum + weight * x)
    }
}

fn add_squares(start: f64, offsets: impl Iterator<Item = f64>) -> f64 {
    offsets.fold(start, |sum, offset| sum + offset * offset)
}

impl Dynamics for Network {
    fn initial_state(&self) -> Vec<f64> {
        self.initial.clone()
    }

    fn step(&self, state: &[f64], symbol: Symbol, next: &mut [f64]) {
        next.copy_from_slice(&self.biases);
        for unit in &self.units {
            let read = match unit.source {
                Source::Neuron(neuron) => &state[neuron..=neuron],
                Source::All => state,
            };
            let offsets = read.iter().zip(&unit.centre).map(|(x, centre)| x - centre);
            let distance = add_squares(self.input_distance(unit, symbol), offsets);
            let output = (-(distance / (unit.width * unit.width))).exp();
            for &(neuron, weight) in &unit.links {
                next[neuron] += weight * output;
            }
        }
        for x in next {
            *x = 1.0 / (1.0 + (-*x).exp());
        }
    }

    fn output(&self, state: &[f64]) -> Symbol {
        if self.signature.kind() == Kind::Dfa {
            return if self.outputs[0].activation(state) > 0.0 { ACCEPT } else { REJECT };
        }
        let activations = self.outputs.iter().map(|output| output.activation(state)).enumerate();
        Symbol::new(activations.reduce(|best, other| if other.1 > best.1 { other } else { best }).map_or(0, |it| it.0))
    }
}

impl Predictor for Network {
    fn signature(&self) -> &Signature {
        &self.signature
    }

    fn run(&self, word: &[Symbol], outputs: &mut Vec<Option<Symbol>>) {
        let (kind, end) = (self.signature.kind(), outputs.len() + word.len() + 1);
        let (mut state, mut next) = (self.initial.clone(), self.initial.clone());
        outputs.push((kind != Kind::Mealy).then(|| Dynamics::output(self, &state)));
        for &symbol in word.iter().take_while(|symbol| symbol.index() < self.signature.inputs().len()) {
            self.step(&state, symbol, &mut next);
            std::mem::swap(&mut state, &mut next);
            outputs.push(Some(Dynamics::output(self, &state)));
        }
        outputs.resize(end, (kind == Kind::Dfa).then_some(REJECT));
    }
}
