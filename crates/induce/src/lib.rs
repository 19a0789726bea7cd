//! Discrete learners of DFAs, Moore machines and Mealy machines: state merging, local search and SAT.
//!
//! Each is an [`automata::Learner`], and is also its own settings.
//!
//! ```
//! use automata::{Learner, Noise, PrefixTree, Standing, Task, shortest_difference, tomita};
//! use base::Budget;
//!
//! let tree = PrefixTree::new(&tomita::training_set(4).unwrap());
//! let task = Task::new(&tree, Noise::Auto);
//! let round = induce::Exact::default().round(&task, &Standing::default(), &Budget::unlimited())?;
//!
//! assert_eq!(round.least_states, 4);
//! assert_eq!(shortest_difference(&round.found[0].0, &tomita::language(4).unwrap())?, None);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod classes;
mod exact;
mod guess;
mod merge;
mod metered;
mod polish;
mod suggest;
mod target_prior;
#[cfg(test)]
mod tests;
mod transduce;
mod widening;

use automata::{Machine, StateId, Task};

pub use exact::Exact;
#[doc(hidden)]
pub use merge::frequency::{Dirichlet, TraceMerge};
pub use polish::Polish;
pub use suggest::suggest;
#[doc(hidden)]
pub use transduce::{Example, Transduced, Transduction};
pub use widening::Merge;

/// Keep the learners' random numbers apart.
const MERGE_STREAM: u64 = 1;
const POLISH_STREAM: u64 = 2;
const TRANSDUCE_STREAM: u64 = 3;

/// The work of `count` plain passes over the sample, in microseconds.
fn passes(task: &Task, count: u64) -> u64 {
    let nodes = task.tree.node_count() as u64;
    // A large tree misses the cache.
    count * (nodes / 100 + nodes.saturating_sub(100_000) / 40 + 10)
}

/// How a machine that kept the numbers of `hint` matches it.
fn own_states(hint: &Machine) -> Vec<StateId> {
    hint.transitions().states().collect()
}
