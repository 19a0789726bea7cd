//! Burn's AdamW, with a state that can be stored as plain arrays.
//!
//! The moments are kept in the order of the parameters, and not under Burn's parameter ids or in its records, which do
//! not last across its versions. Burn's own clipping takes the norm of a whole tensor. Where each row is a network of its
//! own, one that diverges would then slow or spoil the rest, so each row is clipped by itself here.

use burn::module::{Module, ModuleMapper, ModuleVisitor, Param};
use burn::optim::{AdamW, AdamWConfig, AdamWState, AdaptiveMomentumState, Optimizer};
use burn::tensor::{Gradients, Tensor, TensorData};

/// The names under which the parts of [`Arrays`] are stored.
pub const PARTS: [&str; 3] = ["weights", "first_moment", "second_moment"];

/// A parameter, and its first and second moments.
pub type Arrays = [Vec<f32>; 3];

/// The optimiser of one module.
pub struct Optimiser {
    adam: AdamW,
    clip_norm: Option<f32>,
    states: Vec<Option<AdamWState<2>>>,
}

/// Replaces each parameter, as `[rows, the rest]` and outside autodiff, by a function of it and its number.
struct Replace<'a, F> {
    gradients: Option<&'a mut Gradients>,
    change: F,
    number: usize,
}

fn rows<const D: usize>(tensor: Tensor<D>) -> Tensor<2> {
    let shape = tensor.dims();
    tensor.reshape([shape[0], shape[1..].iter().product()])
}

impl<F: FnMut(usize, Tensor<2>, Option<Tensor<2>>) -> Tensor<2>> ModuleMapper for Replace<'_, F> {
    fn map_float<const D: usize>(&mut self, param: Param<Tensor<D>>) -> Param<Tensor<D>> {
        self.number += 1;
        param.map(|value| {
            let (shape, gradient) = (value.dims(), self.gradients.as_mut().and_then(|all| value.grad_remove(all)));
            let changed = (self.change)(self.number - 1, rows(value.inner()), gradient.map(rows));
            Tensor::from_inner(changed.reshape(shape)).require_grad()
        })
    }
}

/// The numbers of a tensor, row by row.
pub fn numbers<const D: usize>(tensor: Tensor<D>) -> Vec<f32> {
    tensor.into_data().iter::<f32>().collect()
}

struct Values(Vec<Vec<f32>>);

impl ModuleVisitor for Values {
    fn visit_float<const D: usize>(&mut self, param: &Param<Tensor<D>>) {
        self.0.push(numbers(param.val()));
    }
}

impl Optimiser {
    /// One that has taken no step. With a `clip_norm`, no row of a gradient is longer than that.
    pub fn new(config: &AdamWConfig, clip_norm: Option<f32>) -> Self {
        Self { adam: config.build(), clip_norm, states: Vec::new() }
    }

    /// One step along the gradients of a backward pass.
    pub fn step<M: Module>(&mut self, module: M, mut gradients: Gradients, rate: f64) -> M {
        let change = |number, value, gradient| self.update(number, value, gradient, rate);
        module.map(&mut Replace { gradients: Some(&mut gradients), change, number: 0 })
    }

    /// One step along gradients that are given in the order of the parameters.
    pub fn step_along<M: Module>(&mut self, module: M, gradients: impl IntoIterator<Item = Tensor<2>>, rate: f64) -> M {
        let mut gradients = gradients.into_iter();
        let change = |number, value, _| self.update(number, value, gradients.next(), rate);
        module.map(&mut Replace { gradients: None, change, number: 0 })
    }

    fn update(&mut self, number: usize, value: Tensor<2>, gradient: Option<Tensor<2>>, rate: f64) -> Tensor<2> {
        self.states.resize(self.states.len().max(number + 1), None);
        let Some(mut gradient) = gradient else { return value };
        if let Some(clip_norm) = self.clip_norm {
            let excess = (gradient.clone().square().sum_dim(1).sqrt() / clip_norm).clamp_min(1.0);
            gradient = gradient / excess;
        }
        let (value, state) = self.adam.step(rate, value, gradient, self.states[number].take());
        self.states[number] = state;
        value
    }

    /// The steps that the first parameter has had.
    pub fn steps(&self) -> usize {
        self.states.first().and_then(Option::as_ref).map_or(0, |state| state.momentum.time)
    }

    /// All that [`restore`](Self::restore) needs. Moments that do not exist yet are empty.
    pub fn arrays(&self, module: &impl Module) -> Vec<Arrays> {
        let mut values = Values(Vec::new());
        module.visit(&mut values);
        let with_moments = |(number, value)| match self.states.get(number) {
            Some(Some(AdamWState { momentum })) => {
                [value, numbers(momentum.moment_1.clone()), numbers(momentum.moment_2.clone())]
            }
            _ => [value, Vec::new(), Vec::new()],
        };
        values.0.into_iter().enumerate().map(with_moments).collect()
    }

    /// Puts back the state after `steps` steps. None unless the arrays fit the module.
    pub fn restore<M: Module>(&mut self, module: M, arrays: &[Arrays], steps: usize) -> Option<M> {
        let own = self.arrays(&module);
        let fits = |(own, [value, first, second]): (&Arrays, &Arrays)| {
            value.len() == own[0].len() && first.len() == second.len() && [0, value.len()].contains(&first.len())
        };
        if own.len() != arrays.len() || !own.iter().zip(arrays).all(fits) {
            return None;
        }
        self.states.clear();
        let change = |number: usize, old: Tensor<2>, _| {
            let tensor =
                |values: &Vec<f32>| Tensor::from_data(TensorData::new(values.clone(), old.dims()), &old.device());
            let [value, first, second] = &arrays[number];
            let momentum =
                (!first.is_empty()).then(|| AdaptiveMomentumState::new(steps, tensor(first), tensor(second)));
            self.states.push(momentum.map(AdamWState::new));
            tensor(value)
        };
        Some(module.map(&mut Replace { gradients: None, change, number: 0 }))
    }
}
