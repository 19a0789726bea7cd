//! One function for each job but [`learn`](crate::learn()).
//!
//! A result serialises to what the command prints as JSON, and displays as what it prints otherwise. Values have no
//! file names, so a result's `warnings` and `describe` are told what to call them.

mod compare;
mod convert;
mod differences;
mod error;
mod evaluate;
pub mod g2p;
mod generate;
mod listing;
pub mod log;
pub mod morphism;
pub mod net;
mod predict;
mod probing;
mod suggest;
pub mod transducer;

pub use compare::{Comparison, Difference, compare};
pub use convert::{Converted, convert};
pub use differences::{Differences, differences};
pub use error::JobError;
pub use evaluate::{Accuracy, LabelRecord, evaluate};
pub use generate::{GenerateSettings, Generated, Selection, Target, generate};
pub use predict::{Answer, Prediction, Predictions, predict};
pub use probing::{Conformance, Probed, probe, read_inputs, test};
pub use suggest::{Suggestions, suggest};

pub use crate::experiment::{Shard, Tally, experiment};
#[doc(hidden)]
pub use crate::report::picture;
pub use crate::report::{differences_report, machine_report, probe_report, report};
