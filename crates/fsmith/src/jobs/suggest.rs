//! The strings most worth labelling next.

use std::fmt::{self, Display};

use serde::Serialize;

use crate::{Job, LearnError, Learned};

/// What [`suggest`] gives. It displays as a string on each line.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Suggestions {
    /// The strings, best first.
    pub strings: Vec<String>,
    /// The states of the best machine.
    pub states: usize,
    /// The run that they come from.
    #[serde(skip)]
    pub learned: Learned,
}

/// Up to `count` strings on which the best machine of `job` and its rivals disagree.
///
/// ```
/// use fsmith::{Job, Settings, automata::tomita, jobs::suggest};
///
/// let (sample, settings) = (tomita::training_set(7).unwrap(), Settings::default());
/// assert_eq!(suggest(Job::new(&sample, &settings), 2)?.strings.len(), 2);
/// # Ok::<(), fsmith::LearnError>(())
/// ```
pub fn suggest(job: Job, count: usize) -> Result<Suggestions, LearnError> {
    let learned = job.without_estimate().suggest(count).run()?;
    let strings = learned.suggestions.iter().map(|word| learned.machine.signature().spell(word)).collect();
    Ok(Suggestions { strings, states: learned.score.states, learned })
}

impl Suggestions {
    /// What a reader of the bare list would miss.
    pub fn note(&self) -> Option<&'static str> {
        if self.strings.is_empty() {
            return Some(
                "Found no rival as good as the best machine. A larger one may still fit; longer strings would show it.",
            );
        }
        self.strings.iter().any(String::is_empty).then_some("The empty line stands for the empty string.")
    }
}

impl Display for Suggestions {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.strings.iter().try_for_each(|string| writeln!(f, "{string}"))
    }
}
