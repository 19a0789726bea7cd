//! A search as it stands between two rounds, in a checkpoint folder.
//!
//! Learners remember nothing from round to round, and seed each round from its number. So the leaders, the best
//! network and the schedule are the whole state. Scores are computed again on loading.

use std::path::{Path, PathBuf};

use automata::{Machine, Sample, Task};
use base::stored::Format;
use base::{Encoding, Fault, FileError, Fingerprint, Text};
use neural::{Blobs, Checkpoint, Job};
use r2bf::{Network, Witness};
use serde::{Deserialize, Serialize};

use super::schedule::Schedule;
use super::search::{Search, scored};
use super::{Origin, Settings};

const FORMAT: Format = Format::new("fsmith-search", 2);
const SEARCH: &str = "search";
const NETWORK: &str = "network";
/// A copy of the best machine, for the user of a run that was killed. It is never read.
pub(crate) const BEST_MACHINE: &str = "best.json";

#[derive(Serialize, Deserialize)]
struct Stored {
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
}

impl Store {
    /// Opens or makes the folder. If it holds a search, `search` becomes that one.
    pub fn open(
        folder: &Path,
        sample: &Sample,
        task: &Task,
        settings: &Settings,
        search: &mut Search,
    ) -> Result<Self, FileError> {
        let (mut of_sample, mut of_hint) = (Fingerprint::default(), Fingerprint::default());
        sample.add_to(&mut of_sample);
        of_hint.add(serde_json::json!(task.hint).to_string());
        let job = Job::new("learn", settings.deciding()).input("sample", &of_sample).input("hint", &of_hint);
        let job = job.released(&[("command", "learn"), ("sample", &of_sample.hex()), ("hint", &of_hint.hex())]);
        let (checkpoint, blobs) = Checkpoint::of(folder, &job.released_settings(settings_of_version_1))?;
        let store = Self { folder: folder.to_owned(), checkpoint };
        blobs.iter().try_for_each(|blobs| store.restore(blobs, task, search))?;
        Ok(store)
    }

    pub fn save(&self, search: &Search) -> Result<(), FileError> {
        let stored = Stored {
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

    fn restore(&self, blobs: &Blobs, task: &Task, search: &mut Search) -> Result<(), FileError> {
        let (path, blob) = (self.checkpoint.path(), |name| blobs.get(name).map_or(&[][..], Vec::as_slice));
        let stored: Stored = FORMAT.from_json(&Text::decode(path.display(), blob(SEARCH), Encoding::default())?)?;
        let mut machines = stored.leaders.iter().chain(stored.network.iter().map(|best| &best.machine));
        if stored.leaders.is_empty() || machines.any(|machine| machine.signature() != task.tree.signature()) {
            let cause = "its machines are not those of its sample";
            return Err(FileError::new(Fault::Malformed, path.display(), cause, "name another folder, to start again"));
        }
        let network = stored.network.map(|StoredWitness { machine, curves, clusters }| {
            let network = Network::from_bytes(path.display(), blob(NETWORK))?;
            Ok::<_, FileError>((scored(task, machine), Witness::new(network, curves, clusters)))
        });
        search.network = network.transpose()?;
        search.leaders = stored.leaders.into_iter().map(|machine| scored(task, machine)).collect();
        search.leaders.sort_by_key(|leader| leader.score);
        (search.origin, search.least_states) = (stored.origin, stored.least_states);
        (search.rounds, search.schedule) = (stored.rounds, stored.schedule);
        Ok(())
    }
}

fn settings_of_version_1(blobs: &Blobs) -> Option<Settings> {
    let mut stored: serde_json::Value = serde_json::from_slice(blobs.get(SEARCH)?).ok()?;
    serde_json::from_value(stored.get_mut("settings")?.take()).ok()
}
