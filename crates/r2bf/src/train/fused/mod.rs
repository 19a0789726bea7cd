//! The whole recurrence, cost and penalty as one Burn operation, for the `flex` and `ndarray` backends.
//!
//! The operation maps packed weights `[starts, parameters]` to the index V `[starts, 1]`. V is one number for each
//! start, so its whole derivative can be found while that start's states are still in the cache. The backward pass
//! registered with burn-autodiff scales that derivative by the gradient that arrives.

#![allow(deprecated, reason = "the operation must name the ndarray backend, which Burn 0.23 drops")]

mod folded;
mod kernel;
pub(super) mod rows;

use burn::backend::tensor::FloatTensor;
use burn::backend::{Autodiff, Backend, Dispatch, Flex, NdArray, TensorMetadata, backend_extension, read_sync};
use burn::tensor::{Tensor, TensorData};
use burn_autodiff::checkpoint::base::Checkpointer;
use burn_autodiff::checkpoint::strategy::CheckpointStrategy;
use burn_autodiff::grads::Gradients;
use burn_autodiff::ops::{Backward, Ops, OpsKind, unary};

pub(crate) use kernel::{Problem, Workspace};

use crate::train::model::Terms;

/// The numbers that the kernel keeps for `neurons` neurons: whole vectors.
pub(crate) fn padded(neurons: usize) -> usize {
    neurons.next_multiple_of(rows::LANES)
}

/// V for each start, as `[starts, 1]`, and its terms. `weights` must be `f32`, on `flex` or `ndarray`.
pub(crate) fn index(weights: Tensor<2>, problem: Problem, workspace: &mut Workspace) -> (Tensor<2>, Vec<Terms>) {
    let mut pass = Pass { problem, workspace, terms: Vec::new(), gradient: Vec::new() };
    let index = <Dispatch as FusedIndex>::fused_index(weights.into_dispatch(), &mut pass);
    (Tensor::from_dispatch(index), pass.terms)
}

/// What goes in and comes out besides tensors.
struct Pass<'a> {
    problem: Problem<'a>,
    workspace: &'a mut Workspace,
    terms: Vec<Terms>,
    gradient: Vec<f32>,
}

#[backend_extension(NdArray, Flex, Autodiff)]
trait FusedIndex: Backend {
    fn fused_index(weights: FloatTensor<Self>, pass: &mut Pass<'_>) -> FloatTensor<Self>;
}

impl FusedIndex for Flex {
    fn fused_index(weights: FloatTensor<Self>, pass: &mut Pass<'_>) -> FloatTensor<Self> {
        in_main_memory::<Self>(weights, pass)
    }
}

impl FusedIndex for NdArray {
    fn fused_index(weights: FloatTensor<Self>, pass: &mut Pass<'_>) -> FloatTensor<Self> {
        in_main_memory::<Self>(weights, pass)
    }
}

fn in_main_memory<B: Backend>(weights: FloatTensor<B>, pass: &mut Pass) -> FloatTensor<B> {
    let device = weights.device();
    let data = read_sync(B::float_into_data(weights)).expect("reading main memory cannot fail");
    let weights = data.as_slice::<f32>().expect("only f32 weights take the fused path");
    let each = pass.problem.layout.parameters();
    pass.gradient.resize(weights.len(), 0.0);
    for (weights, gradient) in weights.chunks_exact(each).zip(pass.gradient.chunks_exact_mut(each)) {
        pass.terms.push(kernel::run(pass.problem, weights, gradient, pass.workspace));
    }
    let index = pass.terms.iter().map(|terms| terms.index).collect();
    B::float_from_data(TensorData::new(index, [pass.terms.len(), 1]), &device)
}

#[derive(Debug)]
struct ScaleDerivative;

impl<B: Backend> Backward<B, 1> for ScaleDerivative {
    type State = FloatTensor<B>;

    fn backward(self, ops: Ops<Self::State, 1>, grads: &mut Gradients, _: &mut Checkpointer) {
        unary::<B, _>(ops.parents, ops.node, grads, |arriving| B::float_mul(ops.state, arriving));
    }
}

impl<B: FusedIndex, C: CheckpointStrategy> FusedIndex for Autodiff<B, C> {
    fn fused_index(weights: FloatTensor<Self>, pass: &mut Pass<'_>) -> FloatTensor<Self> {
        let (weights, node) = weights.into_parts();
        let (shape, device) = (weights.shape(), weights.device());
        let index = B::fused_index(weights, pass);
        match <ScaleDerivative as Backward<B, 1>>::prepare::<C>(ScaleDerivative, [node]).compute_bound().stateful() {
            OpsKind::Tracked(prepared) => {
                let derivative = TensorData::new(std::mem::take(&mut pass.gradient), shape);
                prepared.finish(B::float_from_data(derivative, &device), index)
            }
            OpsKind::UnTracked(prepared) => prepared.finish(index),
        }
    }
}
