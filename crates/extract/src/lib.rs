//! Automaton extraction from any state dynamics, and minimisation.
//!
//! ```
//! use automata::{ACCEPT, PrefixTree, REJECT, Sample};
//! use base::{Budget, Symbol};
//! use extract::{Dynamics, Settings, extract};
//!
//! /// One number, whose sign flips on each `1`.
//! struct Parity;
//!
//! impl Dynamics for Parity {
//!     fn initial_state(&self) -> Vec<f64> {
//!         vec![1.0]
//!     }
//!     fn step(&self, state: &[f64], symbol: Symbol, next: &mut [f64]) {
//!         next[0] = (3.0 * state[0]).tanh() * [1.0, -1.0][symbol.index()];
//!     }
//!     fn output(&self, state: &[f64]) -> Symbol {
//!         if state[0] > 0.0 { ACCEPT } else { REJECT }
//!     }
//! }
//!
//! let tree = PrefixTree::new(&Sample::from_labelled([("0110", true), ("010", false)])?);
//! let found = extract(&Parity, &tree, &Settings::default(), &Budget::unlimited())?;
//! assert_eq!(found.machine.state_count(), 2);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod batched;
mod dynamics;
mod extraction;
mod kmeans;
mod minimise;
mod partition;
mod points;
mod prune;

pub use batched::{Batched, NetworkError};
#[doc(hidden)]
pub use batched::{Clusters, Observed, Vectors, Weighed, explore};
pub use dynamics::Dynamics;
pub use extraction::{Cluster, Extraction, Extractions, Settings, extract};
pub use minimise::minimise;
#[doc(hidden)]
pub use minimise::minimise_within;
#[doc(hidden)]
pub use prune::prune_by;
pub use prune::{Pruned, prune};
