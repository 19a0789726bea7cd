//! The networks' training between two epochs, as plain arrays in a checkpoint folder.

use std::path::Path;

use base::stored::Format;
use base::{Fault, FileError, Fingerprint};
use neural::optimiser::{Arrays, PARTS};
use neural::{Backend, Blobs, Checkpoint, Job, ModelFile, Weights};
use serde::{Deserialize, Serialize};

use super::descent::Saved;
use super::rescoring;
use super::trainer::State;
use crate::inventory::Inventory;
use crate::network::LAYERS;
use crate::{AlignSettings, Alignment, BestSettings, Effort, Kind, NetworkSettings, RuleSettings, Settings, Tuning};

const FORMAT: Format = Format::new("fsmith-g2p-training", 2);
const RESCORING_FORMAT: Format = Format::new("fsmith-g2p-rescoring", 1);
const RESCORING: &str = "rescoring";
const TRAINING: &str = "training";
const CHANCES: &str = "chances";

/// How far training has come.
#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
pub(super) struct Position {
    pub epochs: usize,
    pub tuning: Option<Tuning>,
}

#[derive(Serialize, Deserialize)]
struct Stored {
    position: Position,
    steps: usize,
}

#[derive(Serialize, Deserialize)]
struct StoredRescoring {
    position: rescoring::Position,
    /// Those of each network.
    steps: Vec<usize>,
}

/// An open folder, with what it held or is to hold next.
pub(super) struct Store {
    checkpoint: Checkpoint,
    blobs: Blobs,
}

impl Store {
    /// Opens or makes the folder.
    pub fn open(folder: &Path, alignment: &Alignment, settings: &Settings) -> Result<Self, FileError> {
        let (checkpoint, saved) = Checkpoint::of(folder, &job(alignment, settings))?;
        let mut store = Self { checkpoint, blobs: Blobs::new() };
        match saved {
            Some(blobs) if blobs.contains_key(TRAINING) => store.blobs = blobs,
            Some(blobs) => {
                let (position, state) = version_1(&blobs).ok_or_else(|| store.misfit())?;
                store.set_window_network(position, &state);
            }
            None => (),
        }
        Ok(store)
    }

    pub fn save(&self) -> Result<(), FileError> {
        self.checkpoint.save(&self.blobs)
    }

    pub fn set_window_network(&mut self, position: Position, State { network, chances }: &State) {
        let mut arrays = Weights::default();
        arrays.insert(CHANCES, &[chances.len()], chances);
        insert(&mut arrays, "", network);
        self.blobs.insert(TRAINING.to_owned(), arrays.encode(FORMAT, &Stored { position, steps: network.steps }));
    }

    pub fn window_network(&self) -> Result<Option<(Position, State)>, FileError> {
        let Some(bytes) = self.blobs.get(TRAINING) else { return Ok(None) };
        let (Stored { position, steps }, file) = ModelFile::decode(FORMAT, self.checkpoint.path().display(), bytes)?;
        Ok(Some((position, State { network: read(&file, "", steps)?, chances: file.array(CHANCES)?.1 })))
    }

    pub fn set_rescoring(&mut self, position: &rescoring::Position, networks: impl IntoIterator<Item = Saved>) {
        let (mut arrays, mut steps) = (Weights::default(), Vec::new());
        for network in networks {
            insert(&mut arrays, &format!("{}.", steps.len()), &network);
            steps.push(network.steps);
        }
        let stored = StoredRescoring { position: position.clone(), steps };
        self.blobs.insert(RESCORING.to_owned(), arrays.encode(RESCORING_FORMAT, &stored));
    }

    pub fn rescoring(&self, inventory: &Inventory) -> Result<rescoring::Position, FileError> {
        let position = self.decode_rescoring()?.map(|(stored, _)| stored.position).unwrap_or_default();
        if position.trials.iter().all(|trial| trial.fits(inventory)) { Ok(position) } else { Err(self.misfit()) }
    }

    pub fn recurrent_networks(&self) -> Result<Vec<Saved>, FileError> {
        let Some((stored, file)) = self.decode_rescoring()? else { return Ok(Vec::new()) };
        stored.steps.iter().enumerate().map(|(number, &steps)| read(&file, &format!("{number}."), steps)).collect()
    }

    fn decode_rescoring(&self) -> Result<Option<(StoredRescoring, ModelFile<'_>)>, FileError> {
        let path = self.checkpoint.path();
        self.blobs.get(RESCORING).map(|bytes| ModelFile::decode(RESCORING_FORMAT, path.display(), bytes)).transpose()
    }

    pub fn misfit(&self) -> FileError {
        let cause = "this checkpoint does not fit the network";
        FileError::new(Fault::Mismatch, self.checkpoint.path().display(), cause, "name another folder")
    }
}

fn insert(arrays: &mut Weights, prefix: &str, network: &Saved) {
    for (layer, parts) in LAYERS.iter().zip(&network.layers) {
        for (part, values) in PARTS.iter().zip(parts) {
            arrays.insert(&format!("{prefix}{layer}.{part}"), &[values.len()], values);
        }
    }
}

fn read(file: &ModelFile, prefix: &str, steps: usize) -> Result<Saved, FileError> {
    let mut layers = vec![Arrays::default(); LAYERS.len()];
    for (layer, parts) in LAYERS.iter().zip(&mut layers) {
        for (part, values) in PARTS.iter().zip(parts) {
            *values = file.array(&format!("{prefix}{layer}.{part}"))?.1;
        }
    }
    Ok(Saved { layers, steps })
}

/// The networks depend neither on the rules nor on the n-grams and the beam, so those may change when a run is resumed.
fn job(alignment: &Alignment, settings: &Settings) -> Job<Settings> {
    let (mut lexicon, inventory) = (Fingerprint::default(), &alignment.inventory);
    for word in alignment.words.rows() {
        let letters: String = word.iter().map(|&graphone| inventory.letter_name(graphone)).collect();
        lexicon.add(letters).add(inventory.phone_names(&inventory.pronunciation(word)).join(" "));
    }
    let best = BestSettings { held_out: settings.best.held_out, ..BestSettings::default() };
    let deciding = Settings { rules: RuleSettings::default(), best, ..settings.clone() };
    // Version 1 kept only a digest of all the settings.
    let digests = [settings, &deciding].map(released_digest);
    let job = Job::new("g2p train", deciding).input("lexicon", &lexicon);
    digests.iter().fold(job, |job, digest| job.released(&[("lexicon", &lexicon.hex()), ("settings", digest)]))
}

fn released_digest(settings: &Settings) -> String {
    #[derive(Serialize)]
    struct Released {
        kind: Kind,
        seed: u64,
        backend: Backend,
        fold_case: bool,
        strip_stress: bool,
        align: AlignSettings,
        rules: RuleSettings,
        best: BestSettings,
        network: NetworkSettings,
        #[serde(skip_serializing_if = "Option::is_none")]
        effort: Option<Effort>,
    }
    let Settings { kind, seed, backend, fold_case, strip_stress, align, rules, best, network, effort, .. } =
        settings.clone();
    let effort = (effort != Effort::Normal).then_some(effort);
    let released = Released { kind, seed, backend, fold_case, strip_stress, align, rules, best, network, effort };
    Fingerprint::default().add(serde_json::to_vec(&released).unwrap_or_default()).hex()
}

/// Version 1 holds the moments as a record of Burn 0.22. `burn-pack` reads that, and can stay when Burn moves on.
fn version_1(blobs: &Blobs) -> Option<(Position, State)> {
    let floats = |bytes: &[u8]| bytes.as_chunks().0.iter().copied().map(f32::from_le_bytes).collect::<Vec<_>>();
    let record =
        burn_pack::Reader::from_bytes(burn_pack::Bytes::from_bytes_vec(blobs.get("optimiser")?.clone())).ok()?;
    let steps = record.scalars().get("0.momentum.time").map_or(Some(0), |&time| usize::try_from(time).ok())?;
    let layer = |(number, name): (usize, &str)| {
        let moment = |order| match steps {
            0 => Some(Vec::new()),
            _ => Some(floats(&record.tensor_data(&format!("{number}.momentum.moment_{order}")).ok()?)),
        };
        Some([floats(blobs.get(name)?), moment(1)?, moment(2)?])
    };
    let layers = LAYERS.into_iter().enumerate().map(layer).collect::<Option<_>>()?;
    let position = serde_json::from_slice(blobs.get("position")?).ok()?;
    Some((position, State { network: Saved { layers, steps }, chances: blobs.get(CHANCES)?.clone() }))
}
