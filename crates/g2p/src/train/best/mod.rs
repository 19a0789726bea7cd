//! The order of work for `--kind best`.
//!
//! Some words are held out for the first three quarters of the epochs. The two models' weights are tuned on them, and
//! they then join the rest. So the finished model has learned from every entry, and the network is trained only once.

mod batch;
mod fused;
mod module;
#[cfg(test)]
mod tests;
mod trainer;
mod tuning;

use std::ops::Range;

use base::limits::Limit;
use base::{Fault, FileError, Fingerprint, seeded};
use neural::{Blobs, Checkpoint};
use rand::seq::SliceRandom;
use serde::{Deserialize, Serialize};

use trainer::Trainer;

use super::summary::Summary;
use crate::joint::{Joint, Mix};
use crate::model::Engine;
use crate::ngram::Ngrams;
use crate::{Alignment, Kind, Model, Progress, Settings, Stage, TrainError, Training, Tuning};

const MOST_HELD_OUT: usize = 2000;
/// Keeps the model's file within the size that can be read back.
const NGRAMS: Limit = Limit::new(50_000_000, "n-grams in a model", "lower `best.order`");
const POSITION: &str = "position";

/// How far training has come.
#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
pub(crate) struct Position {
    pub epochs: usize,
    pub tuning: Option<Tuning>,
}

pub(super) fn train(training: &Training) -> Result<(Model, Summary), TrainError> {
    training.settings.backend.device()?;
    let alignment = Alignment::of(training)?;
    let (joint, position, finished) = train_joint(&alignment, training)?;
    let summary = Summary {
        ngrams: Some(joint.ngrams.len()),
        epochs: Some(position.epochs),
        held_out: position.tuning,
        finished,
        ..Summary::new(Kind::Best, &alignment)
    };
    let engine = Engine::Joint(Box::new(joint));
    Ok((Model { spelling: training.settings.spelling(), inventory: alignment.inventory, engine }, summary))
}

/// Returns the model, how far training came, and whether that was to the end.
fn train_joint(alignment: &Alignment, training: &Training) -> Result<(Joint, Position, bool), TrainError> {
    let Training { settings, budget, .. } = training;
    let (mut trainer, mut position) = (Trainer::new(alignment, settings)?, Position::default());
    let mut checkpoint = None;
    // An alignment that was cut short is not the one that a checkpoint belongs to.
    if let Some(folder) = training.checkpoint.filter(|_| !budget.is_spent()) {
        let (opened, saved) = Checkpoint::open(folder, &job(alignment, settings).each_ref().map(|(a, b)| (*a, &**b)))?;
        if let Some(saved) = saved {
            (trainer, position) = resume(trainer, &saved).ok_or_else(|| unusable(&opened))?;
            tracing::info!("resuming after epoch {} of {}", position.epochs, trainer.epochs());
        }
        checkpoint = Some(opened);
    }

    let (held_out, kept) = hold_out(alignment, settings);
    let all: Vec<usize> = (0..alignment.words.len()).collect();
    let model = |trainer: &Trainer, rows: &[usize], mix: Mix| -> Result<Joint, TrainError> {
        let words = rows.iter().map(|&row| alignment.words.row(row));
        let ngrams = Ngrams::estimate(words, alignment.inventory.len(), settings.best.order);
        NGRAMS.check(ngrams.len()).map_err(|error| error.in_file(training.lexicon.name()))?;
        let network = trainer.network().map_err(|_| TrainError::Diverged)?;
        Ok(Joint { ngrams, network, mix, beam: settings.best.beam })
    };
    let tune = |trainer: &Trainer| -> Result<Option<Tuning>, TrainError> {
        if held_out.is_empty() {
            return Ok(None);
        }
        Ok(Some(Tuning::on(&held_out, &model(trainer, &kept, Mix::default())?, alignment)))
    };

    let total = trainer.epochs();
    let before_tuning = total - total / 4;
    while position.epochs < total {
        training.report(Progress { stage: Stage::Network, done: position.epochs, total });
        let rows = if position.epochs < before_tuning { &kept } else { &all };
        if !trainer.run_epoch(position.epochs, rows.clone(), budget) {
            break;
        }
        position.epochs += 1;
        if position.epochs == before_tuning {
            position.tuning = tune(&trainer)?;
        }
        if let Some(checkpoint) = &checkpoint {
            let mut state = trainer.state();
            state.insert(POSITION.into(), json(&position));
            checkpoint.save(&state)?;
        }
    }
    training.report(Progress { stage: Stage::Ngrams, done: 0, total: 1 });
    // A network that was stopped early needs tuning most of all.
    if position.epochs < before_tuning {
        position.tuning = tune(&trainer)?;
    }
    let mix = position.tuning.map_or_else(Mix::default, Tuning::mix);
    Ok((model(&trainer, &all, mix)?, position, position.epochs == total))
}

/// The held-out words, each as the rows of all its pronunciations, and the other rows.
fn hold_out(alignment: &Alignment, settings: &Settings) -> (Vec<Range<usize>>, Vec<usize>) {
    let rows: Vec<usize> = (0..alignment.words.len()).collect();
    let letters = |row: usize| alignment.words.row(row).iter().map(|&graphone| alignment.inventory.letter(graphone));
    let same_word = rows.chunk_by(|&one, &other| letters(one).eq(letters(other)));
    let mut words: Vec<Range<usize>> = same_word.map(|rows| rows[0]..rows[0] + rows.len()).collect();
    words.shuffle(&mut seeded(settings.seed, &[2]));
    let count = ((words.len() as f64 * settings.best.held_out) as usize).min(MOST_HELD_OUT);
    let kept = words.drain(count..).flatten().collect();
    (words, kept)
}

/// What a checkpoint depends on.
fn job(alignment: &Alignment, settings: &Settings) -> [(&'static str, String); 2] {
    let mut lexicon = Fingerprint::default();
    let inventory = &alignment.inventory;
    for word in alignment.words.rows() {
        let letters: String = word.iter().map(|&graphone| inventory.letter_name(graphone)).collect();
        lexicon.add(letters).add(inventory.phone_names(&inventory.pronunciation(word)).join(" "));
    }
    [("lexicon", lexicon.hex()), ("settings", Fingerprint::default().add(json(settings)).hex())]
}

fn json(value: &impl Serialize) -> Vec<u8> {
    serde_json::to_vec(value).expect("plain structs are JSON")
}

fn resume<'a>(trainer: Trainer<'a>, saved: &Blobs) -> Option<(Trainer<'a>, Position)> {
    let position: Position = serde_json::from_slice(saved.get(POSITION)?).ok()?;
    (position.epochs <= trainer.epochs()).then_some((trainer.restored(saved)?, position))
}

fn unusable(checkpoint: &Checkpoint) -> FileError {
    let cause = "this checkpoint does not fit the network; another release may have made it";
    FileError::new(Fault::Mismatch, checkpoint.path().display(), cause, "name another folder")
}
