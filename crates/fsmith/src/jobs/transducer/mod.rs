//! Rules with memory: learning a subsequential transducer from pairs of strings, and using it.
//!
//! ```
//! use fsmith::base::{Budget, Text};
//! use fsmith::{Settings, jobs::transducer};
//!
//! // A last d becomes t.
//! let words = ["ad", "da", "dad", "add", "ada", "dda", "aad", "dada", "adad", "daad", "addd", "aa", "d", "dd", "a"];
//! let line = |word: &str| format!("{word}\t{}\n", word.strip_suffix('d').map_or(word.into(), |it| format!("{it}t")));
//! let pairs = transducer::read_pairs(&Text::new("pairs", words.map(line).concat()), None, None)?;
//!
//! let learned = transducer::learn(&pairs, &Settings::default(), &Budget::unlimited(), &|_| {})?;
//! assert_eq!(learned.transducer.translate(["d", "a", "d", "a", "d"]), Ok(vec!["d", "a", "d", "a", "t"]));
//! assert_eq!(transducer::evaluate(&learned.transducer, &pairs).accuracy, 1.0);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod compare;
mod evaluate;
mod learn;
mod predict;
mod read;

pub use compare::{TransducerComparison, TransducerDifference, compare};
pub use evaluate::{PairAccuracy, evaluate};
pub use learn::{LearnedTransducer, TransducerSize, learn};
pub use predict::{Translation, Translations, predict};
pub use read::{read_inputs, read_pairs};

pub use crate::report::{
    learned_transducer_report as report, transducer_comparison_report as comparison_report, transducer_report,
};
use crate::words::{counted, first_few};

/// The warning about the input symbols that a transducer lacks, which `strings` inputs hold.
fn unknown_symbols(names: &[&str], strings: usize) -> Option<String> {
    let remedy = "such a string has no output, so add pairs that have them and learn again";
    (strings > 0).then(|| format!("unknown symbols in {}: {}; {remedy}", counted(strings, "string"), first_few(names)))
}
