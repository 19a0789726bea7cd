//! A search as it stands between two rounds, in a checkpoint folder.
//!
//! Learners remember nothing from round to round, and seed each round from its number. So the leaders, the best
//! network and the schedule are the whole state. Scores are computed again on loading.

use std::path::{Path, PathBuf};

use automata::{Machine, Sample, Task};
use base::stored::Format;
use base::{Encoding, Fault, FileError, Fingerprint, Text};
use neural::{Blobs, Checkpoint};
use r2bf::{Network, Witness};
use serde::{Deserialize, Serialize};

use super::schedule::Schedule;
use super::search::{Origin, Search, majority, scored};
use super::{LearnError, Settings};

const FORMAT: Format = Format::new("fsmith-search", 1);
const SEARCH: &str = "search";
const NETWORK: &str = "network";
/// A copy of the best machine, for the user of a run that was killed. It is never read.
const BEST_MACHINE: &str = "best.json";

#[derive(Serialize, Deserialize)]
struct Stored {
    /// Kept whole, not as a digest, so that a setting added by a later release takes its default.
    settings: Settings,
    rounds: u64,
    least_states: usize,
    schedule: Schedule,
    origin: Origin,
    leaders: Vec<Machine>,
    network: Option<StoredWitness>,
}

#[derive(Serialize, Deserialize)]
struct StoredWitness {
    machine: Machine,
    curves: r2bf::Curves,
    clusters: Vec<extract::Cluster>,
}

pub(super) struct Store {
    folder: PathBuf,
    checkpoint: Checkpoint,
    settings: Settings,
}

impl Store {
    /// Opens or makes the folder, and gives the search that it holds.
    pub fn open(
        folder: &Path,
        sample: &Sample,
        task: &Task,
        settings: &Settings,
    ) -> Result<(Self, Option<Search>), LearnError> {
        let (mut of_sample, mut of_hint) = (Fingerprint::default(), Fingerprint::default());
        sample.add_to(&mut of_sample);
        of_hint.add(serde_json::json!(task.hint).to_string());
        let job = [("command", "learn"), ("sample", &of_sample.hex()), ("hint", &of_hint.hex())];
        let (checkpoint, blobs) = Checkpoint::open(folder, &job)?;
        let store = Self { folder: folder.to_owned(), checkpoint, settings: settings.deciding() };
        let search = blobs.map(|blobs| store.restore(&blobs, task)).transpose()?;
        Ok((store, search))
    }

    pub fn save(&self, search: &Search) -> Result<(), FileError> {
        let stored = Stored {
            settings: self.settings.clone(),
            rounds: search.rounds,
            least_states: search.least_states,
            schedule: search.schedule.clone(),
            origin: search.origin,
            leaders: search.leaders.iter().map(|leader| leader.machine.clone()).collect(),
            network: search.network.as_ref().map(|(best, witness)| StoredWitness {
                machine: best.machine.clone(),
                curves: witness.curves.clone(),
                clusters: witness.clusters.clone(),
            }),
        };
        let mut blobs = Blobs::from([(SEARCH.to_owned(), serde_json::json!(FORMAT.wrap(&stored)).to_string().into())]);
        blobs.extend(search.network.iter().map(|(_, witness)| (NETWORK.to_owned(), witness.network.to_bytes())));
        self.checkpoint.save(&blobs)?;
        automata::save_machine(&search.best().machine, &self.folder.join(BEST_MACHINE))
    }

    fn restore(&self, blobs: &Blobs, task: &Task) -> Result<Search, LearnError> {
        let (path, blob) = (self.checkpoint.path(), |name| blobs.get(name).map_or(&[][..], Vec::as_slice));
        let stored: Stored = FORMAT.from_json(&Text::decode(path.display(), blob(SEARCH), Encoding::default())?)?;
        self.check_settings(&stored.settings)?;
        let mut machines = stored.leaders.iter().chain(stored.network.iter().map(|best| &best.machine));
        if stored.leaders.is_empty() || machines.any(|machine| machine.signature() != task.tree.signature()) {
            let cause = "its machines are not those of its sample";
            return Err(
                FileError::new(Fault::Malformed, path.display(), cause, "name another folder, to start again").into()
            );
        }
        let network = stored.network.map(|StoredWitness { machine, curves, clusters }| {
            let network = Network::from_bytes(path.display(), blob(NETWORK))?;
            Ok::<_, FileError>((scored(task, machine), Witness::new(network, curves, clusters)))
        });
        let baseline = majority(task)?.score;
        let mut leaders: Vec<_> = stored.leaders.into_iter().map(|machine| scored(task, machine)).collect();
        leaders.sort_by_key(|leader| leader.score);
        let Stored { rounds, least_states, schedule, origin, .. } = stored;
        Ok(Search { leaders, origin, network: network.transpose()?, least_states, baseline, rounds, schedule })
    }

    fn check_settings(&self, theirs: &Settings) -> Result<(), FileError> {
        let [theirs, ours] = [theirs, &self.settings].map(|settings| serde_json::json!(settings));
        let keys = ours.as_object().into_iter().flat_map(|table| table.keys().map(String::as_str));
        let differing: Vec<&str> = keys.filter(|&key| ours[key] != theirs[key]).collect();
        if differing.is_empty() {
            return Ok(());
        }
        let cause = format!("this checkpoint was made with other settings (what differs: {})", differing.join(", "));
        let remedy = "repeat that run's settings, or name another folder";
        Err(FileError::new(Fault::Mismatch, self.folder.display(), cause, remedy))
    }
}
