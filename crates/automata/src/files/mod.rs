//! The files that hold samples and machines.

pub mod export;
pub mod machine;
pub mod sample;
