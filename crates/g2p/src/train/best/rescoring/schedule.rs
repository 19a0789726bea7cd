//! The settings of the recurrent networks that depend on the lexicon and the computer, unless they are given.

use base::limits::Limit;
use neural::Backend;

use crate::recurrent::Layout;
use crate::{Alignment, TrainError, Training};

/// Keeps the model's file and the checkpoint within the size that can be read back.
const WEIGHTS: Limit =
    Limit::new(25_000_000, "weights in the recurrent networks", "lower `rescoring.units` or `rescoring.networks`");
/// The letters, in millions, that the networks read over all their epochs. That keeps a run within 30 CPU minutes.
const MOST_MILLIONS: f64 = 19.0;

#[derive(Clone, Copy, Debug)]
pub(in super::super) struct Schedule {
    pub backend: Backend,
    pub networks: usize,
    pub epochs: usize,
    pub batch: usize,
    pub dropout: f64,
    pub weight_decay: f64,
}

impl Schedule {
    /// Fails if the networks are too large or their backend does not start.
    pub fn with_layout(alignment: &Alignment, training: &Training) -> Result<(Layout, Self), TrainError> {
        let settings = &training.settings.rescoring;
        let millions = alignment.words.items().len() as f64 / 1e6;
        // Larger networks do better on all but the smallest lexicons, and so do more of them, while there is time.
        let (networks, layers, units, most_dropout) = match millions {
            ..0.02 => (6, 2, 128, 0.375),
            ..0.15 => (6, 3, 192, 0.3125),
            ..0.3 => (4, 3, 192, 0.3125),
            ..5.0 => (2, 3, 192, 0.3125),
            _ => (2, 2, 128, 0.3125),
        };
        let layout =
            Layout::new(&alignment.inventory, settings.units.unwrap_or(units), settings.layers.unwrap_or(layers));
        let affordable = MOST_MILLIONS / (millions * networks as f64);
        let epochs = (4.0 * millions.powf(-0.5)).clamp(16.0, 50.0).min(affordable).max(1.0);
        let schedule = Self {
            backend: settings.backend.or_else(Backend::of_gpu).unwrap_or(training.settings.backend),
            networks: settings.networks.unwrap_or(networks),
            epochs: settings.epochs.unwrap_or(epochs as usize),
            batch: settings.batch.unwrap_or((512.0 * millions.powf(0.3)).clamp(32.0, 1024.0) as usize),
            dropout: settings.dropout.unwrap_or((0.125 - 0.3 * millions.log10()).clamp(0.125, most_dropout)),
            weight_decay: settings.weight_decay.unwrap_or((0.05 / millions.sqrt()).clamp(0.05, 0.3)),
        };
        WEIGHTS.check(schedule.networks * layout.weights()).map_err(|error| error.in_file(training.lexicon.name()))?;
        schedule.backend.device()?;
        Ok((layout, schedule))
    }
}
