//! The native half of the Python package, which `python/fsmith` wraps.
//!
//! Each function makes one call to `fsmith::jobs` with the GIL released. Settings come in as JSON, and results go out as
//! the JSON that the command prints, so neither side lists their keys.

mod control;
mod data;
mod distil;
mod error;
mod g2p;
mod logs;
mod machines;
mod model;
mod net;
mod outcome;
mod probing;
mod rules;
mod settings;

use std::ffi::OsString;

use pyo3::prelude::*;

/// Runs the whole command, and gives its exit status.
#[pyfunction]
fn command(py: Python<'_>, arguments: Vec<OsString>) -> u8 {
    py.detach(|| fsmith::cli::run(arguments))
}

#[pymodule]
mod _native {
    #[pymodule_export]
    use super::{
        command,
        control::Control,
        data::{Lexicon, Log, Pairs, Sample, yes_or_no},
        distil::{distil, distil_recording},
        g2p::{g2p_evaluate, g2p_export, g2p_predict, g2p_rules, g2p_train},
        logs::{log_evaluate, log_generate, log_learn, log_predict, log_score, log_validator},
        machines::{diff, evaluate, from_regex, generate, learn, predict, suggest},
        model::Model,
        net::{net_certify, net_extract, net_inject, net_train},
        probing::{probe, test},
        rules::{morphism_check, morphism_fit, transducer_evaluate, transducer_learn, translate},
    };

    #[pymodule_export]
    const VERSION: &str = env!("CARGO_PKG_VERSION");
}
