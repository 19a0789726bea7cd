//! Tests that run the `fsmith` binary as a user would. `cargo test --release` builds it first.

mod harness;
