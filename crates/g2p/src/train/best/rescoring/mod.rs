//! The order of work for the recurrent networks of `--effort high`, which starts when the usual model is finished.
//!
//! The first network of each direction does without the held-out words for three quarters of the epochs. The weights of
//! all the models are then tuned on the paths that the usual model found for those words before it had seen them.

mod fused;
mod module;
mod schedule;
mod trainer;

use rayon::prelude::*;
use serde::{Deserialize, Serialize};

pub(super) use self::schedule::Schedule;
use self::trainer::Trainer;
use super::checkpoint::Store;
use super::tuning::{Fit, Trial};
use super::{MOST_HELD_OUT, MOST_TUNED_ON_IN_HASTE, before_tuning};
use crate::joint::{Mix, Rescoring};
use crate::recurrent::{Ensemble, Layout};
use crate::{Alignment, Progress, RescoringSummary, Stage, TrainError, Training};

/// The networks that hold words out.
const TUNED: usize = 2;
/// The weights of the n-grams, the window network and the recurrent networks, where nothing speaks against them.
const USUAL_MIX: Mix<3> = Mix([0.2, 0.12, 0.6]);

/// How far training has come.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(super) struct Position {
    pub epochs: usize,
    /// The held-out words, until they are tuned on.
    pub trials: Vec<Trial>,
    pub fit: Option<Fit<3>>,
}

/// Returns the networks, unless they were stopped too early to be of use, and whether they were finished.
pub(super) fn train(
    alignment: &Alignment,
    training: &Training,
    (layout, schedule): &(Layout, Schedule),
    kept: &[usize],
    mut position: Position,
    mut checkpoint: Option<Store>,
) -> Result<(Option<(Rescoring, RescoringSummary)>, bool), TrainError> {
    let Training { settings, budget, .. } = training;
    let trainer = |number| Trainer::new(alignment, settings, layout, *schedule, number);
    let mut trainers = (0..schedule.networks).map(trainer).collect::<Result<Vec<_>, _>>()?;
    if let Some(checkpoint) = checkpoint.as_ref().filter(|_| position.epochs > 0) {
        let saved = checkpoint.recurrent_networks()?;
        let fits = saved.len() == trainers.len() && position.epochs <= schedule.epochs;
        if !(fits && trainers.iter_mut().zip(&saved).all(|(trainer, saved)| trainer.descent.restore(saved).is_some())) {
            return Err(checkpoint.misfit().into());
        }
        tracing::info!("resuming the recurrent networks after epoch {} of {}", position.epochs, schedule.epochs);
    }

    let ensemble = |trainers: &[Trainer]| {
        let weights = trainers.iter().map(|trainer| trainer.descent.weights()).collect();
        Ensemble::new(layout.clone(), weights).map_err(|_| TrainError::RescoringDiverged)
    };
    let tune = |trainers: &[Trainer], position: &mut Position, most_words: usize| -> Result<(), TrainError> {
        let (ensemble, trials) =
            (ensemble(&trainers[..trainers.len().min(TUNED)])?, std::mem::take(&mut position.trials));
        let rescored = |trial: &Trial| trial.rescored(&ensemble, &alignment.inventory);
        let words: Vec<_> = trials.par_iter().take(most_words).map(rescored).collect();
        position.fit = (!words.is_empty()).then(|| Fit::of(&words, USUAL_MIX));
        Ok(())
    };
    let all: Vec<usize> = (0..alignment.words.len()).collect();
    let total = schedule.epochs;
    while position.epochs < total {
        training.report(Progress { stage: Stage::Rescoring, done: position.epochs, total });
        let run_epoch = |trainer: &mut Trainer| {
            let holds_out = trainer.number < TUNED && position.epochs < before_tuning(total);
            trainer.run_epoch(position.epochs, if holds_out { kept } else { &all }.to_vec(), budget)
        };
        if !trainers.par_iter_mut().all(run_epoch) {
            break;
        }
        position.epochs += 1;
        if position.epochs == before_tuning(total) {
            tune(&trainers, &mut position, MOST_HELD_OUT)?;
        }
        if let Some(checkpoint) = &mut checkpoint {
            checkpoint.set_rescoring(&position, trainers.iter().map(|trainer| trainer.descent.saved()));
            checkpoint.save()?;
        }
    }
    if (1..before_tuning(total)).contains(&position.epochs) {
        tune(&trainers, &mut position, MOST_TUNED_ON_IN_HASTE)?;
    }
    let finished = position.epochs == total;
    if !finished && position.fit.is_none() {
        return Ok((None, false));
    }
    let mix = position.fit.map_or(USUAL_MIX, |fit| fit.mix);
    let summary = RescoringSummary {
        networks: schedule.networks,
        epochs: position.epochs,
        backend: schedule.backend,
        weights: mix.0,
        held_out_wer: position.fit.map(|fit| fit.wer),
    };
    Ok((Some((Rescoring { ensemble: ensemble(&trainers)?, mix }, summary)), finished))
}
