//! From pairs to a transducer, and what to say of it.

use std::fmt::{self, Display};

use automata::{Evidence, Noise, Transducer};
use base::{Budget, SettingError, limits};
use induce::{Example, Transduction};
use morphism::Pairs;
use serde::Serialize;

use crate::jobs::JobError;
use crate::words::{counted, listed, percent};
use crate::{Method, Settings};

/// With more than this share of the pairs wrong, they are more likely misread than mistyped.
const MOST_SUSPECTS: f64 = 0.2;

/// The size of a transducer. It displays as "a transducer with 3 states".
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct TransducerSize {
    /// Always `transducer`.
    pub kind: &'static str,
    /// Its states.
    pub states: usize,
    /// Its arcs that no right pair takes.
    pub guessed_arcs: usize,
}

impl From<&Transducer> for TransducerSize {
    fn from(transducer: &Transducer) -> Self {
        Self { kind: "transducer", states: transducer.state_count(), guessed_arcs: transducer.guessed_arcs() }
    }
}

impl Display for TransducerSize {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "a transducer with {}", counted(self.states, "state"))
    }
}

/// What [`learn`] gives.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct LearnedTransducer {
    /// The transducer.
    #[serde(skip)]
    pub transducer: Transducer,
    /// How often the pairs that it gives take each arc.
    #[serde(skip)]
    pub evidence: Evidence,
    /// Its size.
    #[serde(flatten)]
    pub size: TransducerSize,
    /// The pairs that it was learned from.
    pub examples: usize,
    /// The share of them that it gives.
    pub train_accuracy: f64,
    /// The lines of the others.
    pub suspects: Vec<usize>,
    /// The rounds of search that were done.
    pub rounds: u64,
    /// Whether time ran out, or the run was interrupted, before all its work was done.
    pub cut_short: bool,
    /// The seed.
    pub seed: u64,
}

/// Learns the transducer that describes `pairs` most briefly, its mistakes included. `progress` is told of each round.
///
/// Of the settings it takes the noise, the time, the rounds, the seed, the threads and the most states.
pub fn learn(
    pairs: &Pairs,
    settings: &Settings,
    budget: &Budget,
    progress: &(dyn Fn(&str) + Sync),
) -> Result<LearnedTransducer, JobError> {
    settings.check()?;
    let merges = matches!(settings.method, Method::Auto | Method::Merge);
    SettingError::require(merges, "method", settings.method, "auto or merge, for a transducer")?;
    limits::SAMPLE_SYMBOLS.check(pairs.size())?;
    if pairs.inputs().is_empty() {
        return Err(JobError::unsuitable("every input is empty; write one `input TAB output` on each line"));
    }
    let search = Transduction {
        symbols: [pairs.inputs().len(), pairs.outputs().len()],
        noise: if let Noise::Rate(rate) = settings.noise { Some(rate) } else { None },
        max_states: settings.max_states.unwrap_or(usize::MAX),
        rounds: settings.rounds,
        seed: settings.seed,
    };
    let examples: Vec<Example> = pairs.iter().map(|pair| (pair.input, pair.output)).collect();
    let report =
        |rounds: u64, states| progress(&format!("round {}; best so far: {}", rounds + 1, counted(states, "state")));
    let work = || Ok(search.run(&examples, &settings.capped(budget), report));
    let found = settings.on_its_threads(work).map_err(JobError::unsuitable)?;
    let (inputs, outputs) = ((pairs.inputs().clone(), pairs.split()), (pairs.outputs().clone(), pairs.output_split()));
    let transducer = Transducer::new(inputs, outputs, found.states)?;
    let record = super::evaluate(&transducer, pairs);
    let wrong = rustc_hash::FxHashSet::from_iter(&record.wrong_lines);
    let evidence = transducer.evidence(pairs.iter().filter(|pair| !wrong.contains(&pair.line)).map(|pair| pair.input));
    Ok(LearnedTransducer {
        evidence,
        size: (&transducer).into(),
        transducer,
        examples: record.examples,
        train_accuracy: record.accuracy,
        suspects: record.wrong_lines,
        rounds: found.rounds,
        cut_short: found.was_cut_short,
        seed: settings.seed,
    })
}

impl Display for LearnedTransducer {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (right, share) = (self.examples - self.suspects.len(), percent(self.train_accuracy));
        writeln!(f, "Learned {}, which gives {right} of {} ({share}).", self.size, counted(self.examples, "pair"))?;
        if self.train_accuracy < 1.0 - MOST_SUSPECTS {
            writeln!(
                f,
                "No small transducer was found that explains them. If they follow rules, give more pairs, or `noise=0` \
                 if all are right. For pronunciations, try `fsmith g2p train`."
            )?;
        } else if !self.suspects.is_empty() {
            writeln!(
                f,
                "Suspect lines: {}. If they are right, give `noise=0` or more pairs like them.",
                listed(&self.suspects)
            )?;
        }
        if self.size.guessed_arcs > 0 {
            writeln!(f, "It guesses {} that no right pair takes.", counted(self.size.guessed_arcs, "arc"))?;
        }
        if self.cut_short {
            writeln!(f, "The run was stopped early, so more time may give a better transducer.")?;
        }
        Ok(())
    }
}
