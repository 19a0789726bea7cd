//! What follows a network's gradients: hand-written code on the CPU backends, or else Burn.

use burn::optim::AdamWConfig;
use burn::tensor::Tensor;
use neural::optimiser::{Arrays, Optimiser};
use neural::{Backend, BackendError};

use super::adam::{Adam, BETAS, EPSILON};
use super::module::Layers;
use crate::network::Matrix;

/// The share of training over which the learning rate rises. It then falls to zero.
const WARM_UP: f64 = 0.03;

/// The share of the highest learning rate to use when `progress`, from 0 to 1, is made.
pub(super) fn rate_share(progress: f64) -> f64 {
    (progress / WARM_UP).min(1.0 - progress)
}

pub(super) enum Descent {
    /// Vector code, on weights in main memory.
    Fused(Box<([Matrix; 3], Adam)>),
    /// Burn's autodiff and optimiser, on any backend.
    Tensors(Box<(Layers, Optimiser)>),
}

/// A network's weights and moments, and the steps that it has had.
pub(super) struct Saved {
    pub layers: Vec<Arrays>,
    pub steps: usize,
}

impl Descent {
    pub fn new(weights: [Matrix; 3], weight_decay: f64, backend: Backend, fused: bool) -> Result<Self, BackendError> {
        let device = backend.device()?.autodiff();
        Ok(if fused && backend.is_cpu() {
            let adam = Adam::new(weights.each_ref().map(Matrix::shape), weight_decay);
            Self::Fused((weights, adam).into())
        } else {
            Self::Tensors((Layers::new(&weights, &device), optimiser(weight_decay)).into())
        })
    }

    /// One step along the gradients, which either `fused` adds to its second argument, or `tensors` returns.
    pub fn step<T>(
        &mut self,
        rate: f64,
        fused: impl FnOnce(&[Matrix; 3], &mut [Matrix; 3]) -> T,
        tensors: impl FnOnce(&Layers) -> ([Tensor<2>; 3], T),
    ) -> T {
        match self {
            Self::Fused(parts) => {
                let (weights, adam) = &mut **parts;
                let outcome = fused(weights, &mut adam.gradients);
                adam.step(weights, rate);
                outcome
            }
            Self::Tensors(parts) => {
                let (layers, optimiser) = &mut **parts;
                let (gradients, outcome) = tensors(layers);
                *layers = optimiser.step_along(layers.clone(), gradients, rate);
                outcome
            }
        }
    }

    pub fn weights(&self) -> [Matrix; 3] {
        match self {
            Self::Fused(parts) => parts.0.clone(),
            Self::Tensors(parts) => parts.0.weights(),
        }
    }

    pub fn saved(&self) -> Saved {
        match self {
            Self::Fused(parts) => Saved { layers: parts.1.arrays(&parts.0), steps: parts.1.steps },
            Self::Tensors(parts) => Saved { layers: parts.1.arrays(&parts.0), steps: parts.1.steps() },
        }
    }

    /// None unless the arrays fit.
    pub fn restore(&mut self, Saved { layers, steps }: &Saved) -> Option<()> {
        match self {
            Self::Fused(parts) => parts.1.restore(&mut parts.0, layers, *steps)?,
            Self::Tensors(parts) => parts.0 = parts.1.restore(parts.0.clone(), layers, *steps)?,
        }
        Some(())
    }
}

pub(super) fn optimiser(weight_decay: f64) -> Optimiser {
    let adam = AdamWConfig::new().with_beta_1(BETAS[0]).with_beta_2(BETAS[1]).with_epsilon(EPSILON);
    Optimiser::new(&adam.with_weight_decay(weight_decay as f32), None)
}
