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

mod files;
pub mod generate;
mod graph;
mod measure;
mod picture;
mod regex;
pub mod tomita;
mod transducer;
mod types;

pub use files::export::ExportError;
pub use files::machine::{
    MachineFormat, machine_table, read_machine, read_machine_as, save_machine, save_machine_noting, write_machine,
};
#[doc(hidden)]
pub use files::machine::{save_graph, write_graph};
#[doc(hidden)]
pub use files::sample::as_yes_or_no;
pub use files::sample::{SampleFormat, SampleOptions, read_sample, read_strings, write_sample};
#[doc(hidden)]
pub use graph::{Graph, Traffic, rough_percent};
pub use measure::equivalence::{CompareError, Difference, shortest_difference};
pub use measure::evidence::Evidence;
pub use measure::matching::match_states;
pub use measure::predictor::{Evaluation, Mistake, Predictor, run_with_unknowns};
pub use measure::score::{Noise, Score, Scorer};
pub use picture::{View, escape_markup, picture};
pub use regex::{RegexError, from_regex};
pub use transducer::Transducer;
#[doc(hidden)]
pub use transducer::{TransducerArc, TransducerState};
pub use types::learner::{Candidate, Learner, LearnerError, Round, Standing, Task};
pub use types::machine::{Machine, MachineError};
#[doc(hidden)]
pub use types::sample::SampleBuilder;
pub use types::sample::{Example, Sample, SampleError};
pub use types::signature::{ACCEPT, Kind, REJECT, Signature};
use types::spelling;
pub use types::spelling::as_word;
#[doc(hidden)]
pub use types::spelling::{Spacing, doubt_of_words, names as spelled_names};
pub use types::transitions::{StateId, Transitions};
pub use types::tree::{LabelCount, PrefixTree};
