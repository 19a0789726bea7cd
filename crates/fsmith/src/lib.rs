//! Learn small, readable finite-state machines from examples.

mod config;

pub use config::read_config;
