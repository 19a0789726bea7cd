//! What can be asked. All of this crate's input and output, but for the checkpoint, is here.

mod lines;
mod program;
mod service;
mod simulated;

pub use lines::{LineSettings, LineSystem};
pub use simulated::Simulated;
pub(crate) use simulated::symbols_of;

use crate::SystemError;

/// The output of an input that got no answer in time.
pub const SILENCE: &str = "<silence>";
/// The output of every input once a connection is closed.
const CLOSED: &str = "<closed>";
/// How the output of every input begins once a program has ended, as in `<exit 1>` and `<signal 11>`.
const EXIT: &str = "<exit ";
const SIGNAL: &str = "<signal ";

/// A system that can be reset, and sent one input at a time.
///
/// Where a DFA or a Moore machine is learned, each input is a whole string and each output its label, and there is a
/// reset only at the start and after a crash.
pub trait System: Send {
    /// Puts the system in its initial state. It is called before the first input.
    fn reset(&mut self) -> Result<(), SystemError>;

    /// Sends an input, and gives the output. After `<closed>`, `<exit N>` or `<signal N>`, the next call is a reset.
    fn step(&mut self, input: &str) -> Result<String, SystemError>;

    /// What its user should know about the run so far.
    fn warning(&self) -> Option<String> {
        None
    }
}

impl<S: System + ?Sized> System for Box<S> {
    fn reset(&mut self) -> Result<(), SystemError> {
        (**self).reset()
    }

    fn step(&mut self, input: &str) -> Result<String, SystemError> {
        (**self).step(input)
    }

    fn warning(&self) -> Option<String> {
        (**self).warning()
    }
}

/// Whether an output says that the system is gone until the next reset.
pub(crate) fn is_end(output: &str) -> bool {
    output.ends_with('>') && (output == CLOSED || output.starts_with(EXIT) || output.starts_with(SIGNAL))
}

/// Whether an output is ours, and not the system's.
pub(crate) fn is_no_answer(output: &str) -> bool {
    output == SILENCE || is_end(output)
}
