//! Samples, prefix trees, finite-state machines, the score that ranks them, and their file formats.
//!
//! ```
//! use automata::{Evaluation, Sample, shortest_difference, tomita};
//!
//! let (no_000, ones) = (tomita::language(4).unwrap(), tomita::language(1).unwrap());
//! let sample = Sample::from_labelled([("0010", true), ("1000", false)])?;
//! assert_eq!(Evaluation::of(&no_000, &sample).accuracy(), 1.0);
//!
//! let difference = shortest_difference(&no_000, &ones)?.unwrap();
//! assert_eq!(difference.signature.spell(&difference.word), "0");
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod equivalence;
mod evidence;
mod export;
pub mod generate;
mod learner;
mod machine;
mod machine_bits;
mod machine_file;
mod matching;
mod picture;
mod predictor;
mod regex;
mod sample;
mod sample_file;
mod score;
mod signature;
mod spelling;
pub mod tomita;
mod transitions;
mod tree;

pub use equivalence::{CompareError, Difference, shortest_difference};
pub use evidence::Evidence;
pub use export::ExportError;
pub use learner::{Candidate, Learner, LearnerError, Round, Standing, Task};
pub use machine::{Machine, MachineError};
pub use machine_file::{MachineFormat, machine_table, read_machine, save_machine, write_machine};
pub use matching::match_states;
pub use picture::escape_markup;
pub use predictor::{Evaluation, Mistake, Predictor, run_with_unknowns};
pub use regex::{RegexError, from_regex};
pub use sample::{Example, Sample, SampleError};
pub use sample_file::{SampleFormat, SampleOptions, read_sample, read_strings, write_sample};
pub use score::{Noise, Score, Scorer};
pub use signature::{ACCEPT, Kind, REJECT, Signature};
pub use spelling::as_word;
pub use transitions::{StateId, Transitions};
pub use tree::{LabelCount, PrefixTree};
