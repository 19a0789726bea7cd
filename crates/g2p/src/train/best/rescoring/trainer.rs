//! Training one recurrent network, an epoch at a time. Every random choice follows from the seed, the network's number
//! and the epoch.

use base::{Budget, SeededRng, seeded};
use neural::BackendError;
use rand::RngExt;
use rand::seq::SliceRandom;
use rand_distr::StandardNormal;

use super::super::batch::Dropout;
use super::super::descent::{Descent, rate_share};
use super::fused::Fused;
use super::module::gradients;
use super::schedule::Schedule;
use crate::network::{Matrix, PANEL};
use crate::recurrent::{Layout, Words, is_mirrored};
use crate::{Alignment, Settings};

const EMBEDDING_DEVIATION: f32 = 0.3;
const OUTPUT_DEVIATION: f32 = 0.05;

/// Words with every random choice already made, so that both gradient paths see the same.
pub(super) struct Batch {
    pub words: Words,
    /// Dropout's factor on each input of each layer, and of the softmax.
    pub masks: Vec<Vec<f32>>,
    /// The factor on each letter's cross-entropy.
    pub weight: f32,
}

impl Batch {
    pub fn new(words: Words, layout: &Layout, dropout: f64, weight: f32, rng: &mut SeededRng) -> Self {
        let (dropout, count) = (Dropout::new(dropout), words.targets.len() * layout.units);
        let scale = dropout.scale();
        let mask = |_| {
            let mut factors = Vec::with_capacity(count);
            for bits in (0..count / PANEL).map(|_| dropout.spared_bits(rng)) {
                factors.extend((0..PANEL).map(|unit| f32::from((bits >> unit) as u8 & 1) * scale));
            }
            factors
        };
        Self { masks: (0..=layout.layers).map(mask).collect(), words, weight }
    }
}

pub(super) struct Trainer<'a> {
    alignment: &'a Alignment,
    settings: &'a Settings,
    layout: &'a Layout,
    schedule: Schedule,
    pub number: usize,
    pub descent: Descent,
}

impl<'a> Trainer<'a> {
    pub fn new(
        alignment: &'a Alignment,
        settings: &'a Settings,
        layout: &'a Layout,
        schedule: Schedule,
        number: usize,
    ) -> Result<Self, BackendError> {
        let weights = initial_weights(layout, &mut seeded(settings.seed, &[3, number as u64]));
        let descent = Descent::new(weights, schedule.weight_decay, schedule.backend, settings.network.fused)?;
        Ok(Self { alignment, settings, layout, schedule, number, descent })
    }

    /// Trains on `rows` of the alignment. Returns whether the budget lasted.
    pub fn run_epoch(&mut self, epoch: usize, mut rows: Vec<usize>, budget: &Budget) -> bool {
        let Self { alignment: Alignment { inventory, words, .. }, settings, layout, schedule, number, .. } = *self;
        let (mut rng, mut fused) = (seeded(settings.seed, &[4, number as u64, epoch as u64]), Fused::new(layout));
        rows.shuffle(&mut rng);
        let (mut chosen, mut letters) = (Vec::new(), 0);
        for (done, &row) in rows.iter().enumerate() {
            chosen.push(words.row(row));
            letters += words.row(row).len();
            if letters >= schedule.batch || done + 1 == rows.len() {
                if budget.is_spent() {
                    return false;
                }
                let words = layout.words(std::mem::take(&mut chosen), is_mirrored(number), inventory);
                let batch = Batch::new(words, layout, schedule.dropout, (schedule.batch as f32).recip(), &mut rng);
                let progress = (epoch as f64 + (done as f64 + 0.5) / rows.len() as f64) / schedule.epochs as f64;
                self.descent.step(
                    settings.rescoring.learning_rate * rate_share(progress),
                    |weights, gradients| fused.run(layout, weights, &batch, gradients),
                    |layers| (gradients(layers, layout, &batch), ()),
                );
                letters = 0;
            }
        }
        true
    }
}

pub(super) fn initial_weights(layout: &Layout, rng: &mut SeededRng) -> [Matrix; 3] {
    let mut weights = layout.shapes().map(Matrix::zeros);
    let deviations = [EMBEDDING_DEVIATION, (layout.units as f32).sqrt().recip(), OUTPUT_DEVIATION];
    for (matrix, deviation) in weights.iter_mut().zip(deviations) {
        matrix.values_mut().fill_with(|| deviation * rng.sample::<f32, _>(StandardNormal));
    }
    weights
}
