//! The order of work for `--kind best`.
//!
//! Some words are held out for the first three quarters of the epochs. The two models' weights are tuned on them, and
//! they then join the rest. So the finished model has learned from every entry, and the network is trained only once.

mod adam;
mod batch;
mod checkpoint;
mod descent;
mod fused;
mod module;
mod rescoring;
#[cfg(test)]
mod tests;
mod trainer;
mod tuning;

use std::ops::Range;

use base::limits::Limit;
use base::{Fault, seeded};
use rand::seq::SliceRandom;

use self::checkpoint::{Position, Store};
use self::rescoring::Schedule;
use self::trainer::Trainer;
use self::tuning::Trial;
use super::summary::Summary;
use crate::joint::{Joint, Mix};
use crate::model::Engine;
use crate::ngram::Ngrams;
use crate::{Alignment, Effort, Entry, Kind, Model, Progress, Settings, Stage, TrainError, Training, Tuning, hangul};

const MOST_HELD_OUT: usize = 2000;
/// The words to tune on once the budget is spent.
const MOST_TUNED_ON_IN_HASTE: usize = 250;
/// Keeps the model's file within the size that can be read back.
const NGRAMS: Limit = Limit::new(50_000_000, "n-grams in a model", "lower `best.order`");

pub(super) fn train(training: &Training) -> Result<(Model, Summary), TrainError> {
    let settings = training.settings;
    settings.backend.device()?;
    let in_jamo =
        !settings.whole_syllables && hangul::can_split(training.lexicon.entries().iter().flat_map(Entry::phones));
    let (alignment, mut checkpoint) = match prepare(training, in_jamo) {
        // Release 0.1.0 kept syllables whole, and a run that it began goes on that way.
        Err(TrainError::File(error)) if in_jamo && error.fault == Fault::Mismatch => {
            prepare(training, false).map_err(|_| error)?
        }
        prepared => prepared?,
    };
    let plan = (settings.effort == Effort::High).then(|| Schedule::with_layout(&alignment, training)).transpose()?;
    let mut later = checkpoint.as_ref().map_or(Ok(Default::default()), |it| it.rescoring(&alignment.inventory))?;
    let (held_out, kept) = hold_out(&alignment, settings);
    let (mut joint, position, mut finished) =
        train_joint(&alignment, training, (&held_out, &kept), &mut later, &mut checkpoint)?;
    let mut rescoring = None;
    if let Some(plan) = plan.filter(|_| finished) {
        let trained;
        (trained, finished) = rescoring::train(&alignment, training, &plan, &kept, later, checkpoint)?;
        (joint.rescoring, rescoring) = trained.unzip();
    }
    let summary = Summary {
        ngrams: Some(joint.ngrams.len()),
        epochs: Some(position.epochs),
        held_out: position.tuning,
        rescoring,
        finished,
        ..Summary::new(Kind::Best, &alignment)
    };
    let engine = Engine::Joint(Box::new(joint));
    Ok((Model { spelling: settings.spelling(), inventory: alignment.inventory, engine }, summary))
}

fn prepare(training: &Training, in_jamo: bool) -> Result<(Alignment, Option<Store>), TrainError> {
    let alignment = Alignment::with_phones(training, in_jamo)?;
    // An alignment that was cut short is not the one that a checkpoint belongs to.
    let folder = training.checkpoint.filter(|_| !training.budget.is_spent());
    let checkpoint = folder.map(|folder| Store::open(folder, &alignment, training.settings)).transpose()?;
    Ok((alignment, checkpoint))
}

fn before_tuning(epochs: usize) -> usize {
    epochs - epochs / 4
}

/// Returns the model, how far training came, and whether that was to the end. Leaves in `later` what rescoring needs.
fn train_joint(
    alignment: &Alignment,
    training: &Training,
    (held_out, kept): (&[Range<usize>], &[usize]),
    later: &mut rescoring::Position,
    checkpoint: &mut Option<Store>,
) -> Result<(Joint, Position, bool), TrainError> {
    let Training { settings, budget, .. } = training;
    let (mut trainer, mut position) = (Trainer::new(alignment, settings)?, Position::default());
    if let Some(checkpoint) = checkpoint
        && let Some((saved, state)) = checkpoint.window_network()?
    {
        (trainer, position) = (trainer.restored(state, saved.epochs).ok_or_else(|| checkpoint.misfit())?, saved);
        tracing::info!("resuming after epoch {} of {}", position.epochs, trainer.epochs());
    }

    let all: Vec<usize> = (0..alignment.words.len()).collect();
    let total = trainer.epochs();
    let before_tuning = before_tuning(total);

    // The n-grams come first, so that little is left to do when the budget is spent.
    training.report(Progress { stage: Stage::Ngrams, done: 0, total: 1 });
    let ngrams = count_ngrams(&all, alignment, training)?;
    let needs_tuning = position.epochs < before_tuning && !held_out.is_empty();
    let mut tuning_ngrams = needs_tuning.then(|| count_ngrams(kept, alignment, training)).transpose()?;
    let model = |trainer: &Trainer, ngrams: Ngrams, mix: Mix| -> Result<Joint, TrainError> {
        let network = trainer.network().map_err(|_| TrainError::Diverged)?;
        Ok(Joint { ngrams, network, mix, beam: settings.best.beam, rescoring: None })
    };
    let mut tune = |trainer: &Trainer, most_words: usize| -> Result<Option<(Tuning, Joint)>, TrainError> {
        let Some(ngrams) = tuning_ngrams.take() else { return Ok(None) };
        let words = &held_out[..held_out.len().min(most_words)];
        let mut model = model(trainer, ngrams, Mix::default())?;
        let tuning = Tuning::on(words, &model, alignment);
        model.mix = tuning.mix();
        Ok(Some((tuning, model)))
    };

    while position.epochs < total {
        training.report(Progress { stage: Stage::Network, done: position.epochs, total });
        let rows = if position.epochs < before_tuning { kept } else { &all };
        if !trainer.run_epoch(position.epochs, rows.to_vec(), budget) {
            break;
        }
        position.epochs += 1;
        tracing::info!("epoch {} of {total}", position.epochs);
        if position.epochs == before_tuning
            && let Some((tuning, model)) = tune(&trainer, MOST_HELD_OUT)?
        {
            position.tuning = Some(tuning);
            if settings.effort == Effort::High {
                later.trials = Trial::to_rescore(held_out, &model, alignment);
                checkpoint.iter_mut().for_each(|checkpoint| checkpoint.set_rescoring(later, []));
            }
        }
        if let Some(checkpoint) = checkpoint {
            checkpoint.set_window_network(position, &trainer.state());
            checkpoint.save()?;
        }
    }
    // A network that was stopped early needs tuning most of all.
    if position.epochs < before_tuning {
        position.tuning = tune(&trainer, MOST_TUNED_ON_IN_HASTE)?.map(|(tuning, _)| tuning);
    }
    let mix = position.tuning.map_or_else(Mix::default, Tuning::mix);
    Ok((model(&trainer, ngrams, mix)?, position, position.epochs == total))
}

fn count_ngrams(rows: &[usize], alignment: &Alignment, training: &Training) -> Result<Ngrams, TrainError> {
    let words = rows.iter().map(|&row| alignment.words.row(row));
    let order = training.settings.best.order;
    let ngrams = Ngrams::estimate(words, alignment.inventory.len(), order, &mut training.meter())?;
    NGRAMS.check(ngrams.len()).map_err(|error| error.in_file(training.lexicon.name()))?;
    Ok(ngrams)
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
