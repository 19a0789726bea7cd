//! How well a machine fits a sample, and how it differs from another machine.

pub mod equivalence;
pub mod evidence;
mod machine_bits;
pub mod matching;
pub mod predictor;
pub mod score;
