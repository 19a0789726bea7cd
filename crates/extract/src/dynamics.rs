//! All that extraction needs to know about a network.

use base::Symbol;

/// A system with a real state vector, which each input symbol moves.
pub trait Dynamics {
    /// The state before any symbol.
    fn initial_state(&self) -> Vec<f64>;

    /// Writes to `next` the state that follows `state` on `symbol`.
    fn step(&self, state: &[f64], symbol: Symbol, next: &mut [f64]);

    /// The output in `state`. A Mealy machine's output on an arc is that of the state which the step gives.
    fn output(&self, state: &[f64]) -> Symbol;
}
