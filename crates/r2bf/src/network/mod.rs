//! A finished network as plain data, whether trained or injected. It needs no Burn backend.

mod evaluate;
mod file;
mod folded;

pub(crate) use folded::Folded;

use automata::{Kind, Signature};
use base::limits::Limit;
use base::{LimitError, Symbol};

/// Weights and centre coordinates in one network. Its file then stays below the limit for files.
pub(crate) const NETWORK_NUMBERS: Limit =
    Limit::new(20_000_000, "weights and centres in a network", "use fewer neurons, or the r2bf1 wiring");

/// The input part of a unit's centre. Two symbols are coded 0 and 1; more are coded one-hot.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum InputCentre {
    /// The code of one symbol.
    Symbol(Symbol),
    /// Any point, with a coordinate for each number in a code.
    Point(Vec<f64>),
}

/// The state neurons that feed a unit.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Source {
    /// One neuron, as in R²BF1.
    Neuron(usize),
    /// All neurons: full feedback.
    All,
}

/// A radial basis unit, with its links to the state layer.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Unit {
    /// The input part of its centre.
    pub input: InputCentre,
    /// The neurons that it reads.
    pub source: Source,
    /// The state part of its centre: a coordinate for each neuron that it reads.
    pub centre: Vec<f64>,
    /// σ, the width of its Gaussian.
    pub width: f64,
    /// The neurons that it feeds, in rising order, each with its weight. A neuron that is left out has weight 0.
    pub links: Vec<(usize, f64)>,
}

impl Unit {
    /// A unit with these fields. [`Network::new`] checks them.
    pub fn new(input: InputCentre, source: Source, centre: Vec<f64>, width: f64, links: Vec<(usize, f64)>) -> Self {
        Self { input, source, centre, width, links }
    }
}

/// A sigmoid output neuron.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Output {
    /// Its bias.
    pub bias: f64,
    /// Its weight from each state neuron.
    pub weights: Vec<f64>,
}

impl Output {
    /// An output with these fields. [`Network::new`] checks them.
    pub fn new(bias: f64, weights: Vec<f64>) -> Self {
        Self { bias, weights }
    }
}

/// Why some parts do not make a network.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum NetworkError {
    /// A part breaks a rule.
    #[error("{part} {fault}")]
    Invalid {
        /// The part, as in "unit 3".
        part: String,
        /// What is wrong with it.
        fault: &'static str,
    },
    /// The network is too large.
    #[error(transparent)]
    Limit(#[from] LimitError),
}

/// A recurrent radial basis function network: equation (1) of Frasconi, Gori, Maggini and Soda (1996).
///
/// # The reference evaluator
///
/// Predictions, extraction and certificates are all about this one evaluator. It works in `f64`, rounds to nearest
/// after each operation, fuses none, and uses the standard library's `exp`. One step from the state `x` on a symbol:
///
/// 1. Each neuron's activation `a[j]` starts as its bias.
/// 2. For each unit in order, `d` starts as [`input_distance`](Self::input_distance). For each neuron `i` that the
///    unit reads, in order, `d += (x[i] - centre) * (x[i] - centre)`. Then `u = exp(-(d / (width * width)))`, and for
///    each link in order, `a[j] += weight * u`.
/// 3. The new state is `x[j] = 1 / (1 + exp(-a[j]))`.
///
/// An output's activation starts as its bias, and gains `weight * x[i]` for each neuron in order. A DFA's network has
/// one output, and accepts where that activation is above 0, so where its sigmoid is above 0.5. The other kinds have
/// an output for each class, and the first of the largest activations wins. A Mealy network gives its output for a
/// symbol in the state that the symbol leads to.
#[derive(Clone, Debug, PartialEq)]
pub struct Network {
    signature: Signature,
    initial: Vec<f64>,
    biases: Vec<f64>,
    units: Vec<Unit>,
    outputs: Vec<Output>,
}

impl Network {
    /// The one checked constructor. `initial` and `biases` have an entry for each state neuron.
    pub fn new(
        signature: Signature,
        initial: Vec<f64>,
        biases: Vec<f64>,
        units: Vec<Unit>,
        outputs: Vec<Output>,
    ) -> Result<Self, NetworkError> {
        let network = Self { signature, initial, biases, units, outputs };
        let neurons = network.neurons();
        let whole = |holds, fault| require(holds, || "the network".to_owned(), fault);
        whole(neurons > 0, "has no state neuron")?;
        whole(network.initial.iter().all(|x| (0.0..=1.0).contains(x)), "has an initial state outside 0 to 1")?;
        whole(are_sound(&network.biases, neurons), "needs one finite bias for each state neuron")?;
        let outputs = output_count(&network.signature);
        whole(network.outputs.len() == outputs, "needs one output for a DFA, or else one for each class")?;
        whole(outputs > 0, "has no output")?;
        for (number, output) in network.outputs.iter().enumerate() {
            let holds = are_sound(&output.weights, neurons) && are_sound(&[output.bias], 1);
            require(holds, || format!("output {number}"), "needs a finite bias, and a finite weight for each neuron")?;
        }
        let mut numbers = (outputs + 2) * neurons;
        for (number, unit) in network.units.iter().enumerate() {
            network.check_unit(number, unit)?;
            let input = if let InputCentre::Point(point) = &unit.input { point.len() } else { 1 };
            numbers += input + unit.centre.len() + unit.links.len() + 1;
        }
        NETWORK_NUMBERS.check(numbers)?;
        Ok(network)
    }

    fn check_unit(&self, number: usize, unit: &Unit) -> Result<(), NetworkError> {
        let check = |holds, fault| require(holds, || format!("unit {number}"), fault);
        let (neurons, symbols) = (self.neurons(), self.signature.inputs().len());
        match &unit.input {
            InputCentre::Symbol(symbol) => check(symbol.index() < symbols, "is centred on an unknown symbol")?,
            InputCentre::Point(point) => {
                check(are_sound(point, code_length(symbols)), "needs a finite centre for each input")?;
            }
        }
        check(!matches!(unit.source, Source::Neuron(neuron) if neuron >= neurons), "reads an unknown neuron")?;
        let read = if unit.source == Source::All { neurons } else { 1 };
        check(are_sound(&unit.centre, read), "needs a finite centre for each neuron that it reads")?;
        check((1.0 / LARGEST..=LARGEST).contains(&unit.width), "needs a finite width above 0")?;
        check(unit.links.is_sorted_by(|a, b| a.0 < b.0), "has links that are out of order")?;
        let is_sound = |&(neuron, weight): &(usize, f64)| neuron < neurons && weight.abs() <= LARGEST;
        check(unit.links.iter().all(is_sound), "has a link to an unknown neuron, or a weight that is not finite")
    }

    /// The kind and the alphabets.
    pub fn signature(&self) -> &Signature {
        &self.signature
    }

    /// The number of state neurons.
    pub fn neurons(&self) -> usize {
        self.initial.len()
    }

    /// The state before any symbol.
    pub fn initial(&self) -> &[f64] {
        &self.initial
    }

    /// The bias of each state neuron.
    pub fn biases(&self) -> &[f64] {
        &self.biases
    }

    /// The radial basis layer.
    pub fn units(&self) -> &[Unit] {
        &self.units
    }

    /// The output layer.
    pub fn outputs(&self) -> &[Output] {
        &self.outputs
    }
}

/// Larger numbers count as not finite. Below this no sum or square in the evaluator can overflow.
const LARGEST: f64 = 1e100;

fn are_sound(numbers: &[f64], length: usize) -> bool {
    numbers.len() == length && numbers.iter().all(|number| number.abs() <= LARGEST)
}

fn require(holds: bool, part: impl FnOnce() -> String, fault: &'static str) -> Result<(), NetworkError> {
    if holds { Ok(()) } else { Err(NetworkError::Invalid { part: part(), fault }) }
}

/// The number of output neurons that `signature` calls for.
pub(crate) fn output_count(signature: &Signature) -> usize {
    if signature.kind() == Kind::Dfa { 1 } else { signature.outputs().len() }
}

/// How many numbers code one of `symbols` symbols.
pub(crate) fn code_length(symbols: usize) -> usize {
    if symbols <= 2 { 1 } else { symbols }
}

/// One number of the code of the symbol at `index`.
pub(crate) fn code(symbols: usize, index: usize, position: usize) -> f64 {
    f64::from(if symbols <= 2 { index == 1 } else { index == position })
}

/// The squared distance between the codes of two different symbols.
pub(crate) fn code_distance(symbols: usize) -> f64 {
    if symbols <= 2 { 1.0 } else { 2.0 }
}
