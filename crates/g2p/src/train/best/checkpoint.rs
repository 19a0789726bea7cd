//! The network's training between two epochs, as plain arrays in a checkpoint folder.

use std::path::Path;

use base::stored::Format;
use base::{Fault, FileError, Fingerprint};
use neural::optimiser::{Arrays, PARTS};
use neural::{Blobs, Checkpoint, Job, ModelFile, Weights};
use serde::{Deserialize, Serialize};

use super::trainer::State;
use crate::network::LAYERS;
use crate::{Alignment, BestSettings, RuleSettings, Settings, Tuning};

const FORMAT: Format = Format::new("fsmith-g2p-training", 2);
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

pub(super) struct Store(Checkpoint);

impl Store {
    /// Opens or makes the folder, and gives the training that it holds.
    pub fn open(
        folder: &Path,
        alignment: &Alignment,
        settings: &Settings,
    ) -> Result<(Self, Option<(Position, State)>), FileError> {
        let (checkpoint, blobs) = Checkpoint::of(folder, &job(alignment, settings))?;
        let store = Self(checkpoint);
        let saved = blobs.map(|blobs| match blobs.get(TRAINING) {
            Some(bytes) => store.decode(bytes),
            None => version_1(&blobs).ok_or_else(|| store.misfit()),
        });
        let saved = saved.transpose()?;
        Ok((store, saved))
    }

    pub fn save(&self, position: Position, state: &State) -> Result<(), FileError> {
        let mut arrays = Weights::default();
        arrays.insert(CHANCES, &[state.chances.len()], &state.chances);
        for (layer, parts) in LAYERS.iter().zip(&state.layers) {
            for (part, values) in PARTS.iter().zip(parts) {
                arrays.insert(&format!("{layer}.{part}"), &[values.len()], values);
            }
        }
        let bytes = arrays.encode(FORMAT, &Stored { position, steps: state.steps });
        self.0.save(&Blobs::from([(TRAINING.to_owned(), bytes)]))
    }

    fn decode(&self, bytes: &[u8]) -> Result<(Position, State), FileError> {
        let (Stored { position, steps }, file) = ModelFile::decode(FORMAT, self.0.path().display(), bytes)?;
        let mut layers = vec![Arrays::default(); LAYERS.len()];
        for (layer, parts) in LAYERS.iter().zip(&mut layers) {
            for (part, values) in PARTS.iter().zip(parts) {
                *values = file.array(&format!("{layer}.{part}"))?.1;
            }
        }
        Ok((position, State { layers, steps, chances: file.array(CHANCES)?.1 }))
    }

    pub fn misfit(&self) -> FileError {
        let cause = "this checkpoint does not fit the network";
        FileError::new(Fault::Mismatch, self.0.path().display(), cause, "name another folder")
    }
}

/// The network depends neither on the rules nor on the n-grams and the beam, so those may change when a run is resumed.
fn job(alignment: &Alignment, settings: &Settings) -> Job<Settings> {
    let (mut lexicon, inventory) = (Fingerprint::default(), &alignment.inventory);
    for word in alignment.words.rows() {
        let letters: String = word.iter().map(|&graphone| inventory.letter_name(graphone)).collect();
        lexicon.add(letters).add(inventory.phone_names(&inventory.pronunciation(word)).join(" "));
    }
    let best = BestSettings { held_out: settings.best.held_out, ..BestSettings::default() };
    let deciding = Settings { rules: RuleSettings::default(), best, ..settings.clone() };
    // Version 1 kept only a digest of all the settings.
    let digests =
        [settings, &deciding].map(|it| Fingerprint::default().add(serde_json::to_vec(it).unwrap_or_default()).hex());
    let job = Job::new("g2p train", deciding).input("lexicon", &lexicon);
    digests.iter().fold(job, |job, digest| job.released(&[("lexicon", &lexicon.hex()), ("settings", digest)]))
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
    Some((position, State { layers, steps, chances: blobs.get(CHANCES)?.clone() }))
}
