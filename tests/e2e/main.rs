//! Tests that run the `fsmith` binary as a user would. `cargo test --release` builds it first.

mod browser;
mod code;
mod configs;
mod docs;
mod experiment;
mod formats;
mod g2p;
mod harness;
mod hostile_text;
mod learn;
mod logs;
mod machines;
mod morphism;
mod natural;
mod net;
mod nothing_lost;
mod pictures;
mod probe;
mod real_files;
mod resuming;
mod transducer;
