//! Learn small, readable finite-state machines from examples.
//!
//! [`learn()`] takes labelled strings or traces, and gives a machine with what is known of its worth:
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
//! println!("{}\n{}", fsmith::automata::machine_table(&learned.machine), learned.summary());
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
//!
//! Every other job is one function too, with an example on its page. It takes values, and its result serialises to what
//! the command prints as JSON.
//!
//! | To | Call |
//! |---|---|
//! | Learn with a hint, a checkpoint or a progress callback | [`Job`] |
//! | Use and compare machines | [`jobs::predict`], [`jobs::evaluate`], [`jobs::compare`], [`jobs::differences`], [`jobs::convert`] |
//! | Learn a running system by asking it, or test it | [`jobs::probe`], [`jobs::test`] |
//! | Get more strings | [`jobs::suggest`], [`jobs::generate`] |
//! | Learn from a log with no labels, and rank what is strange | [`jobs::log`] |
//! | Train, build and prove networks, or find the machine in any recurrent one | [`jobs::net`] |
//! | Learn rules from pairs of strings | [`jobs::morphism`], [`jobs::transducer`] |
//! | Learn pronunciations | [`jobs::g2p`] |
//! | Run a sweep, or write a page about a machine | [`jobs::experiment`], [`jobs::report`] |
//! | Read and write files safely | [`files`] |
//! | Run the whole command | `cli::run` |
//!
//! A message names a setting as `` `max_states=` ``, and [`base::spell_settings`] respells it for a front end.
//!
//! Two Cargo features are on by default. `neural` brings in Burn, which only training a network needs. `cli` brings in
//! the command.

mod accuracy;
#[cfg(feature = "cli")]
pub mod cli;
mod config;
mod experiment;
pub mod files;
pub mod jobs;
mod learn;
mod plot;
mod report;
// All that needs Burn is behind this one module.
#[cfg_attr(not(feature = "neural"), path = "training/absent.rs")]
mod training;
mod words;

pub use accuracy::TrainAccuracy;
pub use automata::{Machine, Noise, Sample};
pub use config::read_config;
pub use learn::{
    Conflict, Estimate, HintChange, Job, LearnError, Learned, Method, Origin, Progress, Settings, Stop, Summary,
    Verdict, learn,
};
pub use neural::Backend;
pub use {automata, base, extract, g2p, induce, logs, morphism, probe, r2bf};
