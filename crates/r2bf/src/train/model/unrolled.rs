//! The index V in plain tensor operations, one depth of the batch at a time, for burn-autodiff to differentiate.
//!
//! This is the reference for the fused operation, and the path for every backend, wiring and module that it lacks.

use burn::module::Module;
use burn::tensor::activation::{sigmoid, softmax};
use burn::tensor::{Int, Tensor, TensorData};

use super::objective::{TARGETS, flip_mixture};
use super::{Batch, Cost, Objective, Terms};
use crate::Gate;
use neural::optimiser::numbers;

/// A recurrent network with states between 0 and 1, which [`Trainer`](crate::Trainer) can train.
///
/// One module may hold several independent starts. The first dimension of every parameter counts them.
pub trait Recurrent: Module {
    /// The state before any symbol, as `[starts, 1, neurons]`.
    fn initial(&self) -> Tensor<3>;

    /// The states that follow `states`, `[starts, rows, neurons]`, when each row reads its symbol.
    fn step(&self, states: Tensor<3>, symbols: Tensor<1, Int>) -> Tensor<3>;

    /// The output neurons' activations, before the sigmoid, as `[starts, rows, outputs]`.
    fn activations(&self, states: Tensor<3>) -> Tensor<3>;
}

/// A tensor of `values`, on the device and in the precision of `like`.
pub(super) fn constant<const D: usize, const L: usize>(
    values: Vec<f32>,
    shape: [usize; D],
    like: &Tensor<L>,
) -> Tensor<D> {
    Tensor::from_data(TensorData::new(values, shape), (&like.device(), like.dtype()))
}

fn indices(values: impl Iterator<Item = usize>, like: &Tensor<3>) -> Tensor<1, Int> {
    let values: Vec<i32> = values.map(|value| value as i32).collect();
    let shape = [values.len()];
    Tensor::from_data(TensorData::new(values, shape), &like.device())
}

/// V for each start, as `[starts, 1]`, and its terms. `step` is the module's step, given the jitter as well.
pub(crate) fn unrolled_index(
    module: &impl Recurrent,
    step: impl Fn(Tensor<3>, Tensor<1, Int>, Option<Tensor<3>>) -> Tensor<3>,
    batch: &Batch,
    objective: &Objective,
) -> (Tensor<2>, Vec<Terms>) {
    let initial = module.initial();
    let ([starts, _, neurons], noise) = (initial.dims(), batch.noise());
    let (mut levels, mut first_parent) = (vec![initial.clone()], 0);
    for groups in batch.levels() {
        let rows = groups[0].start..groups[groups.len() - 1].end;
        let parents = indices(rows.clone().map(|row| batch.parents[row] as usize - first_parent), &initial);
        let symbols = indices(groups.iter().flat_map(|group| group.rows().map(|_| group.symbol)), &initial);
        let jitter = (objective.jitter > 0.0).then(|| {
            let values = rows.clone().flat_map(|row| &noise(row)[..neurons]).map(|x| x * objective.jitter);
            constant(values.collect(), [1, rows.len(), neurons], &initial)
        });
        levels.push(step(levels[levels.len() - 1].clone().select(1, parents), symbols, jitter));
        first_parent = rows.start;
    }
    let states = Tensor::cat(levels, 1);

    let [low, high] = objective.band();
    let visits = constant(batch.visits.clone(), [1, batch.rows(), 1], &initial);
    let inside = ((states.clone() - low) * (states.clone().neg() + high)).clamp_min(0.0);
    let penalty = (inside * visits).reshape([starts, batch.rows() * neurons]).sum_dim(1);
    let labelled = states.select(1, indices(batch.targets.iter().map(|target| target.row as usize), &initial));
    let cost = cost(module.activations(labelled), batch, objective.cost);

    let mut weighted = penalty.clone() * objective.penalty;
    if let Some((gate, threshold, temperature)) = objective.gate {
        let seen = if gate == Gate::Whole { cost.clone() } else { cost.clone().detach() };
        weighted = weighted * sigmoid(((seen.neg() + threshold) / temperature).clamp(-80.0, 80.0));
    }
    let index = cost.clone() + weighted;
    let terms = numbers(Tensor::cat(vec![cost.detach(), penalty.detach(), index.clone().detach()], 1));
    (index, terms.as_chunks().0.iter().map(|&[cost, penalty, index]| Terms { cost, penalty, index }).collect())
}

/// E as `[starts, 1]`, from the `activations` at each of the batch's targets.
fn cost(activations: Tensor<3>, batch: &Batch, cost: Cost) -> Tensor<2> {
    let [starts, targets, outputs] = activations.dims();
    let labels = usize::from(outputs == 1)..outputs.max(2);
    let marks = batch.targets.iter().flat_map(|it| labels.clone().map(|label| f32::from(it.label.index() == label)));
    let is_high = constant(marks.collect(), [1, targets, outputs], &activations);
    let is_low = is_high.clone().neg() + 1.0;
    let weights = constant(batch.targets.iter().map(|target| target.weight).collect(), [1, targets, 1], &activations);
    let each = match cost {
        Cost::ThresholdLms => {
            let values = sigmoid(activations);
            let excess =
                (values.clone() - TARGETS[1]).clamp_max(0.0) * is_high + (values - TARGETS[0]).clamp_min(0.0) * is_low;
            excess.square().sum_dim(2)
        }
        Cost::CrossEntropy { flip_rate } => {
            let own = match outputs {
                1 => sigmoid(activations * (is_high - is_low)),
                _ => (softmax(activations, 2) * is_high).sum_dim(2),
            };
            let (floor, scale) = flip_mixture(flip_rate, outputs);
            (own * scale + floor).log().neg()
        }
    };
    (each * weights).reshape([starts, targets]).sum_dim(1)
}
