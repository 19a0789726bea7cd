//! Logs that have no labels: learning how a system behaves, and ranking what is strange.
//!
//! ```
//! use fsmith::{Settings, base::Budget, jobs::log, logs::Log};
//!
//! let usual = [vec!["open", "read", "close"], vec!["open", "close"], vec!["open", "read", "read", "close"]];
//! let yesterday = Log::from_traces(usual.iter().cycle().take(300))?;
//! let learned = log::learn(&yesterday, &Settings::default(), &Budget::unlimited(), &|_| {})?;
//!
//! let today = Log::from_traces([vec!["open", "read", "close"], vec!["open", "read"]])?;
//! let scores = log::score(&learned.model, &today, &Default::default())?;
//! assert_eq!(Vec::from_iter(scores.iter().map(|trace| trace.anomalous)), [false, true]);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod compare;
mod evaluate;
mod generate;
mod learn;
mod predict;
mod score;
mod templates;
mod validator;

use base::Warning;
use logs::{Log, Model};

pub use self::compare::{LogComparison, compare};
pub use self::evaluate::{Fit, evaluate};
pub use self::generate::{Drawn, generate};
pub use self::learn::{LearnedLog, ModelSize, learn};
pub use self::predict::{Continuations, predict};
pub use self::score::{ScoreSettings, ScoredTrace, Scores, score};
pub use self::templates::{Template, Templates, templates};
pub use self::validator::{check_threshold, validator};
pub use crate::report::{log_comparison_report as comparison_report, log_report as report};
use crate::words::{counted, first_few};

/// Warns if `log` is empty, or has events that `model` never met. It cites the log as `name`.
pub fn warnings(model: &Model, log: &Log, name: &str) -> Vec<Warning> {
    if log.is_empty() {
        return vec![Warning::new(name, None, "it holds no trace")];
    }
    let unknown: Vec<&str> = events_lacking(log.alphabet(), model).collect();
    let all = if unknown.len() == log.alphabet().len() { "; check that this is the right log for it" } else { "" };
    let message =
        format!("the model never met {} of event: {}{all}", counted(unknown.len(), "kind"), first_few(&unknown));
    Vec::from_iter((!unknown.is_empty()).then(|| Warning::new(name, None, message)))
}

fn events_lacking<'a>(events: &'a base::Alphabet, model: &Model) -> impl Iterator<Item = &'a str> {
    events.names().iter().map(String::as_str).filter(|name| model.events().get(name).is_none())
}
