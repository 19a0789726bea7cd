//! Logs that have no labels: reading them, learning how a system behaves, and telling what is strange.
//!
//! ```
//! use logs::{Log, Settings};
//!
//! let usual = [vec!["open", "read", "close"], vec!["open", "close"], vec!["open", "read", "read", "close"]];
//! let log = Log::from_traces(usual.iter().cycle().take(300))?;
//! let model = logs::learn(&log, &Settings::default(), &base::Budget::unlimited(), &|_| {})?.model;
//!
//! let today = Log::from_traces([vec!["open", "read", "close"], vec!["open", "read"]])?;
//! let threshold = model.threshold(0.001)?;
//! assert_eq!(Vec::from_iter(model.score(&today).iter().map(|score| score.surprise > threshold)), [false, true]);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod calibration;
mod compare;
mod contexts;
mod counts;
mod drawing;
mod filter;
mod learn;
mod limits;
mod log;
mod model;
mod partition;
mod read;
mod reason;
mod rules;
mod score;
mod smoothing;
mod stored;
#[cfg(test)]
mod tests;
mod validator;

pub use compare::{Shift, shifts};
pub use learn::{LearnError, Learning, Settings, learn};
pub use log::Log;
pub use model::Model;
pub use read::{ReadOptions, Source};
pub use rules::RuleRecord;
pub use score::{Next, TraceScore};
#[doc(hidden)]
pub use validator::Validator;
