//! Automaton extraction from any state dynamics, and minimisation.

mod dynamics;
mod minimise;
mod partition;

pub use dynamics::Dynamics;
pub use minimise::minimise;
