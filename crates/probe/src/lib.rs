//! Learning a running system by asking it, and testing it against a machine.
//!
//! A system is anything that can be [reset and sent an input](System). The cost of a run is its inputs plus its resets.
//!
//! ```
//! use automata::{Kind, Signature};
//! use base::Alphabet;
//! use probe::{Probe, Settings, System, SystemError};
//!
//! /// Opens on the third knock.
//! struct Door(u8);
//!
//! impl System for Door {
//!     fn reset(&mut self) -> Result<(), SystemError> {
//!         self.0 = 0;
//!         Ok(())
//!     }
//!
//!     fn step(&mut self, input: &str) -> Result<String, SystemError> {
//!         self.0 = if input == "knock" { 3.min(self.0 + 1) } else { 0 };
//!         Ok(if self.0 == 3 { "open" } else { "shut" }.to_owned())
//!     }
//! }
//!
//! let signature = Signature::new(Kind::Mealy, Alphabet::new(["knock", "leave"])?, Alphabet::default());
//! let learned = Probe::new([&mut Door(0)], &Settings::default()).learn(&signature)?;
//! assert_eq!(learned.states, 3);
//!
//! let tested = Probe::new([&mut Door(0)], &Settings::default()).test(&learned.machine)?;
//! assert_eq!((tested.conforms, tested.run.extra_states_checked), (Some(true), Some(1)));
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod ads;
mod answers;
mod asking;
mod branches;
mod checkpoint;
mod conformance;
mod error;
mod graph;
mod learner;
mod learning;
mod mend;
mod passive;
mod run;
mod shorten;
mod systems;
mod table;
mod testing;
#[cfg(test)]
mod tests;
mod tree;

pub use answers::{Answers, Flaky, Vote};
#[doc(hidden)]
pub use checkpoint::CHECKPOINT_FILE;
pub use conformance::{Failure, Tested, suite};
pub use error::{Ending, ProbeError, SystemError};
pub use learning::Learned;
pub use run::{Probe, Progress, Run, Settings};
pub use systems::{LineSettings, LineSystem, SILENCE, Simulated, System};
