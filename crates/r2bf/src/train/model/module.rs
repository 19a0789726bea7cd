//! Equation (1) as a Burn module that holds several independent starts.

use burn::config::Config;
use burn::module::{Module, Param};
use burn::tensor::activation::sigmoid;
use burn::tensor::{Device, Int, Tensor, TensorData};

use super::unrolled::constant;
use super::{Layout, Recurrent};
use crate::Wiring;
use crate::network::{code, code_distance};

/// The shape of an [`R2bf`].
#[derive(Config, Debug, Copy)]
pub(crate) struct R2bfConfig {
    pub layout: Layout,
    /// Whether the centres are trained.
    #[config(default = false)]
    pub free_centres: bool,
    /// Whether the widths are trained.
    #[config(default = false)]
    pub free_widths: bool,
}

impl R2bfConfig {
    /// A module with a start for each packed row of `weights`, and centres and widths as the layout gives them.
    pub fn init(&self, weights: Vec<f32>, device: &Device) -> R2bf {
        let layout = self.layout;
        let (starts, (input, state)) = (weights.len() / layout.parameters(), layout.centre_lengths());
        let zeros = |each: usize| Param::from_tensor(Tensor::zeros([starts, layout.units() * each], device));
        R2bf {
            weights: Param::from_data(TensorData::new(weights, [starts, layout.parameters()]), device),
            centre_shifts: self.free_centres.then(|| zeros(input + state)),
            log_widenings: self.free_widths.then(|| zeros(1)),
            layout,
        }
    }
}

/// Recurrent radial basis function networks of one shape, side by side.
///
/// Free centres and widths are kept as departures from the fixed ones, so that weight decay leads back to those.
#[derive(Module, Debug)]
pub(crate) struct R2bf {
    /// `[starts, parameters]`. One tensor, since every tensor costs the optimiser twenty operations a step.
    pub weights: Param<Tensor<2>>,
    /// `[starts, units × coordinates]`.
    pub centre_shifts: Option<Param<Tensor<2>>>,
    /// `[starts, units]`.
    pub log_widenings: Option<Param<Tensor<2>>>,
    #[module(skip)]
    pub layout: Layout,
}

impl R2bf {
    pub fn starts(&self) -> usize {
        self.weights.val().dims()[0]
    }

    /// One part of the packed weights, as `[starts, rows, columns]`.
    fn part(&self, range: std::ops::Range<usize>, rows: usize) -> Tensor<3> {
        self.weights.val().narrow(1, range.start, range.len()).reshape([self.starts(), rows, range.len() / rows])
    }

    /// The shifts of some coordinates of the centres, as `[starts, 1, symbols, patterns, count]`.
    fn shifts(&self, first: usize, count: usize) -> Option<Tensor<5>> {
        let (input, state) = self.layout.centre_lengths();
        let shape = [self.starts(), 1, self.layout.symbols, self.layout.patterns(), input + state];
        Some(self.centre_shifts.as_ref()?.val().reshape(shape).narrow(4, first, count))
    }

    /// Squared distances from the states to the centres. Broadcasts to `[starts, rows, symbols, patterns]`.
    fn state_distances(&self, states: Tensor<3>) -> Tensor<4> {
        let (layout, [starts, rows, neurons]) = (&self.layout, states.dims());
        let (input, read) = layout.centre_lengths();
        let offsets = match layout.wiring {
            Wiring::R2bf1 => states.reshape([starts, rows, 1, neurons, 1]) - layout.centre,
            Wiring::Full => {
                let vertices = (0..layout.patterns()).flat_map(|pattern| layout.pattern_centre(pattern)).collect();
                let vertices = constant(vertices, [1, 1, 1, layout.patterns(), neurons], &states);
                states.reshape([starts, rows, 1, 1, neurons]) - vertices
            }
        };
        squared_lengths(self.shifts(input, read).into_iter().fold(offsets, |offsets, shifts| offsets - shifts))
    }

    /// Squared distances from the symbols' codes to the centres. Broadcasts as `state_distances` does.
    fn input_distances(&self, read: Tensor<1, Int>, like: &Tensor<3>) -> Tensor<4> {
        let (symbols, (length, _), [rows]) = (self.layout.symbols, self.layout.centre_lengths(), read.dims());
        let Some(shifts) = self.shifts(0, length) else {
            let own = Tensor::arange(0..symbols as i64, &read.device()).reshape([1, 1, symbols, 1]);
            let differs = (read.reshape([1, rows, 1, 1]) - own).abs().clamp_max(1);
            return differs.float().cast(like.dtype()) * code_distance(symbols);
        };
        let codes = (0..symbols * length).map(|at| code(symbols, at / length, at % length) as f32).collect();
        let codes = constant(codes, [symbols, length], like);
        let inputs = codes.clone().select(0, read).reshape([1, rows, 1, 1, length]);
        squared_lengths(inputs - codes.reshape([1, 1, symbols, 1, length]) - shifts)
    }

    /// [`Recurrent::step`], with `jitter` added to the neurons' activations.
    pub fn shaken_step(&self, states: Tensor<3>, symbols: Tensor<1, Int>, jitter: Option<Tensor<3>>) -> Tensor<3> {
        let (layout, [starts, rows, _]) = (&self.layout, states.dims());
        let distances = self.input_distances(symbols, &states) + self.state_distances(states);
        let mut exponents = distances.reshape([starts, rows, layout.units()]) * -layout.sharpness();
        if let Some(widenings) = &self.log_widenings {
            exponents = exponents * (widenings.val() * -2.0).exp().reshape([starts, 1, layout.units()]);
        }
        let biases = self.part(layout.biases(), 1) + layout.resting_bias;
        let activations = exponents.exp().matmul(self.part(layout.transitions(), layout.units())) + biases;
        sigmoid(jitter.into_iter().fold(activations, |sum, jitter| sum + jitter))
    }
}

fn squared_lengths(offsets: Tensor<5>) -> Tensor<4> {
    let ([starts, rows, symbols, patterns, length], squares) = (offsets.dims(), offsets.square());
    (if length == 1 { squares } else { squares.sum_dim(4) }).reshape([starts, rows, symbols, patterns])
}

impl Recurrent for R2bf {
    fn initial(&self) -> Tensor<3> {
        let (starts, neurons) = (self.starts(), self.layout.neurons);
        let values = (0..starts * neurons).map(|at| f32::from(at % neurons == 0)).collect();
        constant(values, [starts, 1, neurons], &self.weights.val())
    }

    fn step(&self, states: Tensor<3>, symbols: Tensor<1, Int>) -> Tensor<3> {
        self.shaken_step(states, symbols, None)
    }

    fn activations(&self, states: Tensor<3>) -> Tensor<3> {
        let weights = self.part(self.layout.output_weights(), self.layout.outputs).swap_dims(1, 2);
        states.matmul(weights) + self.part(self.layout.output_biases(), 1)
    }
}
