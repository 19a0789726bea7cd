//! Learning pronunciations from a dictionary, and giving them for new words. Only [`train()`], for a model of the kind
//! `best`, needs the Cargo feature `neural`.
//!
//! ```
//! use fsmith::g2p::{Kind, Lexicon, Predictor, Settings};
//! use fsmith::{base::Budget, jobs::g2p};
//!
//! let entries = [("cat", "K A T"), ("cot", "K O T"), ("cent", "S E N T"), ("net", "N E T"), ("tan", "T A N")];
//! let (lexicon, mut settings) = (Lexicon::new("example", entries)?, Settings::default());
//! settings.kind = Kind::Rules;
//! let model = g2p::train(&lexicon, &settings, None, &Budget::unlimited(), drop)?.model;
//!
//! assert_eq!(g2p::predict(&Predictor::new(&model), ["can"], None)?.lines(false).to_string(), "can\tK A N\n");
//! assert_eq!(g2p::evaluate(&model, &Lexicon::new("test", [("not", "N O T")])?, 10).record.wrong, 0);
//! assert!(g2p::align(&lexicon, &settings)?.to_string().starts_with("cat\tc:K\ta:A\tt:T\n"));
//! assert!(g2p::rules(&model)?.to_string().contains("c → S / _ e"));
//! assert_eq!(g2p::explain(&model, ["cet"])?.words[0].phones, ["S", "E", "T"]);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod align;
mod evaluate;
mod export;
mod predict;
mod read;
mod rules;
mod text;
mod train;

pub use align::{Aligned, AlignedEntry, align};
pub use evaluate::{ErrorRates, evaluate, evaluate_predictor};
pub use export::{ExportedModel, export, export_files};
pub use predict::{Pronounced, Pronunciations, most_answers, predict};
#[doc(hidden)]
pub use read::with_phones;
pub use rules::{Explained, Explanations, RuleList, explain, rules};
pub use text::{PronouncedLine, predict_text};
pub use train::{TrainedModel, train};
