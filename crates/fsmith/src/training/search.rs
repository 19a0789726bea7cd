//! The training loop: rounds of networks from random starts, saved as they go.

use std::path::Path;
use std::time::Duration;

use automata::{Sample, Score, Task};
use base::{Budget, FileError, Fingerprint};
use neural::{Blobs, Checkpoint, Job};
use r2bf::{Distilled, NetworkLearner, NetworkSearch, Trained};
use serde_json::json;

use crate::learn::{LearnError, Settings};

/// The time between two saves of a checkpoint, and between two reports of progress.
const SLICE: Duration = Duration::from_secs(1);
/// Unless told its rounds, training ends after this many with no better machine: one for each size of network.
const PATIENCE: u64 = 4;
const SEARCH: &str = "search";

/// Gives the rounds done, and the network whose machine is best.
///
/// `report` is told the rounds, the best score, and whether those were just read from the checkpoint.
pub fn search(
    task: &Task,
    settings: &Settings,
    checkpoint: Option<(&Path, &Sample)>,
    budget: &Budget,
    mut report: impl FnMut(u64, Option<Score>, bool),
) -> Result<(u64, Distilled, Trained), LearnError> {
    let learner = NetworkLearner::new(&settings.r2bf, settings.backend)?;
    let mut search = NetworkSearch::new(&learner, task)?;
    let score = |search: &NetworkSearch| search.best().map(|(best, _)| best.score);
    let opened = checkpoint.map(|(folder, sample)| open(folder, sample, settings)).transpose()?;
    if let Some((checkpoint, Some(saved))) = &opened {
        search = search.resumed(checkpoint.path().display(), saved.get(SEARCH).map_or(&[], Vec::as_slice))?;
        report(search.rounds(), score(&search), true);
    }
    let has_more = |search: &NetworkSearch| match settings.rounds {
        Some(rounds) => search.rounds() < rounds,
        None => search.idle_rounds() < PATIENCE,
    };
    while has_more(&search) && !budget.is_spent() {
        report(search.rounds(), score(&search), false);
        search.advance(SLICE, budget)?;
        if let Some((checkpoint, _)) = &opened {
            checkpoint.save(&Blobs::from([(SEARCH.to_owned(), search.to_bytes())]))?;
        }
    }
    let rounds = search.rounds();
    let (distilled, trained) = search.finish(budget)?.ok_or(LearnError::Diverged)?;
    Ok((rounds, distilled, trained))
}

/// Opens the checkpoint of this sample and of the settings that decide what each round finds.
fn open(folder: &Path, sample: &Sample, settings: &Settings) -> Result<(Checkpoint, Option<Blobs>), FileError> {
    let mut of_sample = Fingerprint::default();
    sample.add_to(&mut of_sample);
    let Settings { seed, backend, noise, max_states, .. } = *settings;
    let deciding = Settings { seed, backend, noise, max_states, r2bf: settings.r2bf.clone(), ..Settings::default() };
    // Version 1 lists the network's departures from its defaults.
    let (mut network, defaults) = (json!(settings.r2bf), json!(r2bf::Settings::default()));
    if let Some(keys) = network.as_object_mut() {
        keys.retain(|key, value| defaults[key] != *value);
    }
    let listed = json!([seed, backend, noise, max_states, network]).to_string();
    let job = Job::new("net train", deciding).input("sample", &of_sample);
    Checkpoint::of(
        folder,
        &job.released(&[("command", "net train"), ("sample", &of_sample.hex()), ("settings", &listed)]),
    )
}
