//! Letter-to-sound models learned from a pronunciation dictionary.
//!
//! A [`Lexicon`] is [aligned](Alignment) letter by letter, and a [`Model`] is learned from that: by default a joint
//! n-gram model and a window network in one beam search, or else [`Rules`] that a person can read. Training the
//! first kind needs Burn, which comes with the default Cargo feature `training`. All else works without it.
//!
//! ```
//! use g2p::{Kind, Lexicon, Model, Settings};
//!
//! let entries = [("cat", "K A T"), ("cot", "K O T"), ("cent", "S E N T"), ("net", "N E T"), ("tan", "T A N")];
//! let mut settings = Settings::default();
//! settings.kind = Kind::Rules;
//! let model = Model::train(&Lexicon::new("example", entries)?, &settings)?;
//!
//! assert_eq!(model.predict("can").phones(), ["K", "A", "N"]);
//! let why = model.rules().unwrap().explain("cet");
//! assert_eq!(why.rules[0].to_string(), "c → S / _ e");
//! # Ok::<(), g2p::TrainError>(())
//! ```

mod align;
mod calibration;
mod corpus;
mod evaluate;
mod export;
mod file;
mod hangul;
mod inventory;
mod job;
mod joint;
mod lexicon;
mod model;
mod network;
mod ngram;
mod predict;
mod ragged;
mod recurrent;
mod rules;
mod settings;
mod spelling;
#[cfg(test)]
mod testing;
#[cfg(test)]
mod tests;
mod text;
mod train;

pub use align::{Alignment, Link};
pub use calibration::Band;
pub use evaluate::{Confusion, Evaluation};
pub use export::ExportError;
pub use job::{Progress, Stage, TrainError, Training};
pub use joint::Tuning;
pub use lexicon::{Entry, Lexicon, WordList};
pub use model::Model;
pub use predict::{Prediction, Predictor, Pronunciation};
pub use rules::{Explanation, Rule, Rules};
pub use settings::{
    AlignSettings, BestSettings, Effort, Kind, NetworkSettings, RescoringSettings, RuleSettings, Settings,
};
pub use spelling::UnseenLetter;
pub use train::{RescoringSummary, Summary};
