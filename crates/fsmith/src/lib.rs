//! Learn small, readable finite-state machines from examples.
//!
//! [`learn`] takes labelled strings or traces, and gives a machine with what is known of its worth:
//!
//! ```
//! use fsmith::{Sample, Settings, learn};
//!
//! // Strings of a and b that end in b.
//! let accepted = ["b", "ab", "bb", "aab", "bab", "abb"].map(|string| (string, true));
//! let rejected = ["", "a", "aa", "ba", "aba", "bba"].map(|string| (string, false));
//! let sample = Sample::from_labelled(accepted.into_iter().chain(rejected))?;
//!
//! let learned = learn(&sample, &Settings::default())?;
//! assert_eq!(learned.machine.state_count(), 2);
//! assert!(learned.proved_minimal());
//! println!("{}", fsmith::automata::machine_table(&learned.machine));
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
//!
//! [`Job`] adds a hint, a checkpoint or a progress callback. The other crates of the workspace are re-exported:
//! [`automata`] reads and writes samples and machines, and [`morphism`] and [`g2p`] learn transductions.

mod config;
mod learn;

pub use automata::{Machine, Noise, Sample};
pub use config::read_config;
pub use learn::{
    Conflict, Estimate, HintChange, Job, LearnError, Learned, Method, Origin, Progress, Settings, Stop, Verdict, learn,
};
pub use neural::Backend;
pub use {automata, base, extract, g2p, induce, morphism, r2bf};
