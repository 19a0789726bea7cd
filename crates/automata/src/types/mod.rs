//! The core types: samples, prefix trees, machines, and the contract of a learner.

pub mod learner;
pub mod machine;
pub mod sample;
pub mod signature;
pub mod spelling;
pub mod transitions;
pub mod tree;
