//! What comes next, after each of some traces.

use std::fmt::{self, Display};

use base::SettingError;
use logs::{Log, Model, Next};
use serde::{Serialize, Serializer};

use crate::jobs::listing::Listing;

/// Stands for the end of a trace among events. An event of that name is printed in quotes.
const END: &str = "<end>";

/// What [`predict`] gives. It displays as a line for each answer: the trace, the event and its probability.
pub struct Continuations<'a> {
    log: &'a Log,
    /// For each trace, the likeliest things to come next, the likeliest first.
    pub next: Vec<Vec<Next<'a>>>,
}

/// The `nbest` likeliest things to follow each trace of `log`.
pub fn predict<'a>(model: &'a Model, log: &'a Log, nbest: usize) -> Result<Continuations<'a>, SettingError> {
    SettingError::require(nbest > 0, "nbest", nbest, "at least 1")?;
    Ok(Continuations { log, next: model.next_events(log, nbest) })
}

impl Serialize for Continuations<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        #[derive(Serialize)]
        struct Answer<'a> {
            trace: String,
            next: &'a [Next<'a>],
        }
        let answers =
            || self.next.iter().enumerate().map(|(position, next)| Answer { trace: self.log.spell(position), next });
        serializer.collect_map([("predictions", Listing(answers))])
    }
}

impl Display for Continuations<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        for (position, answers) in self.next.iter().enumerate() {
            let trace = self.log.spell(position);
            for Next { event, probability, .. } in answers {
                let event = match event {
                    None => END.into(),
                    Some(END) => format!("\"{END}\"").into(),
                    Some(name) if name.contains(char::is_control) => automata::as_word(name),
                    Some(name) => (*name).into(),
                };
                // Rounded down, so that the printed probabilities too sum to at most 1.
                let scale = 10f64.powi(5 - probability.log10().floor().max(-200.0) as i32);
                writeln!(f, "{trace}\t{event}\t{}", ((probability * scale).floor() / scale) as f32)?;
            }
        }
        Ok(())
    }
}
