//! Training the network with AdamW, an epoch at a time.
//!
//! Most letters are easy after the first epoch. One that the network last got right with confidence is mostly passed
//! over, so the time goes to the hard ones. Every random choice follows from the seed and the epoch.
//!
//! An epoch takes time in proportion to the letters that it does not pass over, times the weights that they reach.

use base::{Budget, SeededRng, seeded};
use neural::BackendError;
use rand::RngExt;
use rand::seq::SliceRandom;
use rand_distr::StandardNormal;

use super::batch::{Batch, Example};
use super::descent::{Descent, Saved, rate_share};
use super::fused::Fused;
use crate::network::{Architecture, History, Matrix, Network, PANEL};
use crate::{Alignment, NetworkSettings, Settings};

/// A letter whose right reading lacks this much probability is in every epoch. An easier one is in fewer, down to a share.
const HARD_ERROR: f32 = 0.05;
const LEAST_CHANCE: f32 = 0.1;
const INPUT_DROPOUT: f32 = 0.05;
/// Few alphabets give their letters more readings than this, on average, unless the outputs are syllables or noise.
const USUAL_READINGS: usize = 100;
const EMBEDDING_DEVIATION: f32 = 0.05;

/// All that later epochs depend on.
pub(super) struct State {
    pub network: Saved,
    pub chances: Vec<u8>,
}

/// The settings that depend on the size of the lexicon, unless they are given.
#[derive(Clone, Copy, Debug)]
struct Schedule {
    layers: [usize; 2],
    epochs: usize,
    batch: usize,
    dropout: f64,
    rate: f64,
}

impl Schedule {
    /// A hasty one has half the passes, with longer steps, over a smaller network.
    fn new(settings: &NetworkSettings, letters: usize, is_hasty: bool) -> Self {
        let (millions, haste) = (letters as f64 / 1e6, if is_hasty { 2.0 } else { 1.0 });
        let weighed = millions * haste * haste;
        Self {
            layers: settings.layers.map(|units| if is_hasty { (units * 2 / 3).next_multiple_of(PANEL) } else { units }),
            epochs: settings.epochs.unwrap_or(((12.0 * millions.powf(-0.3)).clamp(12.0, 50.0) / haste) as usize),
            batch: settings.batch.unwrap_or((1024.0 * weighed.sqrt()).clamp(32.0, 1024.0) as usize),
            dropout: settings.dropout.unwrap_or((0.125 - 0.125 * weighed.log10()).clamp(0.125, 0.375)),
            rate: settings.learning_rate * if is_hasty { 1.6 } else { 1.0 },
        }
    }
}

pub(crate) struct Trainer<'a> {
    alignment: &'a Alignment,
    settings: &'a Settings,
    architecture: Architecture,
    schedule: Schedule,
    descent: Descent,
    fused: Fused,
    /// For each letter of each word, its chance in 255 of being in the next epoch.
    chances: Vec<u8>,
}

impl<'a> Trainer<'a> {
    pub fn new(alignment: &'a Alignment, settings: &'a Settings) -> Result<Self, BackendError> {
        let Alignment { inventory, words, .. } = alignment;
        let readings: usize = words.items().iter().map(|&it| inventory.choices(inventory.letter(it)).len()).sum();
        let is_costly = readings > USUAL_READINGS * words.items().len();
        Self::with_haste(alignment, settings, is_costly && settings.network.epochs.is_none())
    }

    fn with_haste(alignment: &'a Alignment, settings: &'a Settings, is_hasty: bool) -> Result<Self, BackendError> {
        let (network, letters) = (&settings.network, alignment.words.items().len());
        let schedule = Schedule::new(network, letters, is_hasty);
        let architecture = Architecture::new(&alignment.inventory, network.window, schedule.layers);
        let weights = initial_weights(&architecture, settings.seed);
        Ok(Self {
            alignment,
            settings,
            schedule,
            descent: Descent::new(weights, network.weight_decay, settings.backend, network.fused)?,
            fused: Fused::new(&architecture),
            chances: vec![u8::MAX; letters],
            architecture,
        })
    }

    pub fn epochs(&self) -> usize {
        self.schedule.epochs
    }

    /// The network as it is now.
    pub fn network(&self) -> Result<Network, &'static str> {
        Network::new(self.architecture.clone(), self.descent.weights())
    }

    /// Trains on `words`, which are rows of the alignment. Returns whether the budget lasted.
    pub fn run_epoch(&mut self, epoch: usize, mut words: Vec<usize>, budget: &Budget) -> bool {
        let mut rng = seeded(self.settings.seed, &[1, epoch as u64]);
        words.shuffle(&mut rng);
        let mut batch = Batch::new(self.architecture.layers, self.schedule.dropout);
        let mut places = Vec::new();
        for (done, &word) in words.iter().enumerate() {
            self.sample(word, &mut batch, &mut places, &mut rng);
            if places.len() >= self.schedule.batch || (done + 1 == words.len() && !places.is_empty()) {
                if budget.is_spent() {
                    return false;
                }
                let progress = (epoch as f64 + (done as f64 + 0.5) / words.len() as f64) / self.schedule.epochs as f64;
                let rate = self.schedule.rate * rate_share(progress);
                for (place, hit) in places.drain(..).zip(self.step(&batch, rate)) {
                    let chance = ((1.0 - hit) / HARD_ERROR).clamp(LEAST_CHANCE, 1.0);
                    let kept: &mut u8 = &mut self.chances[place];
                    *kept = ((chance * 255.0) as u8).max(*kept / 2);
                }
                batch.clear();
            }
        }
        true
    }

    /// Adds some letters of one word to `batch`, and their places in `chances` to `places`.
    fn sample(&self, word: usize, batch: &mut Batch, places: &mut Vec<usize>, rng: &mut SeededRng) {
        let Alignment { inventory, words, .. } = self.alignment;
        let graphones = words.row(word);
        let letters = inventory.spelling(graphones);
        let (mut history, mut terms) = (History::default(), Vec::with_capacity(48));
        for (position, (&letter, &graphone)) in letters.iter().zip(graphones).enumerate().rev() {
            let (choices, place) = (inventory.choices(letter), words.start(word) + position);
            let chance = f32::from(self.chances[place]) / 255.0;
            if choices.len() > 1 && rng.random::<f32>() < chance {
                terms.clear();
                self.architecture.features.of_spelling(&letters, position, &mut terms);
                self.architecture.features.of_history(&history, &mut terms);
                let mut own = true;
                terms.retain(|_| std::mem::take(&mut own) || rng.random::<f32>() >= INPUT_DROPOUT);
                // A letter that is seldom drawn weighs more, but not in full, which would make the gradient noisy.
                let weight = chance.sqrt().recip() / self.schedule.batch as f32;
                let example = Example { letter, target: usize::from(graphone) - choices.start, weight };
                batch.push(example, terms.iter().copied(), rng);
                places.push(place);
            }
            history = history.after(inventory.sound(graphone));
        }
    }

    /// One step of the optimiser. Returns the probability that each example's target had.
    fn step(&mut self, batch: &Batch, rate: f64) -> Vec<f32> {
        self.descent.step(
            rate,
            |weights, gradients| self.fused.run(&self.architecture, weights, batch, gradients),
            |layers| layers.gradients(&self.architecture, batch),
        )
    }

    pub(super) fn state(&self) -> State {
        State { network: self.descent.saved(), chances: self.chances.clone() }
    }

    /// Goes on from a [`state`](Self::state) after some `epochs`. None if it does not fit this trainer.
    pub(super) fn restored(mut self, State { network, chances }: State, epochs: usize) -> Option<Self> {
        if epochs > self.epochs() || self.descent.restore(&network).is_none() {
            // Release 0.1.0 was never hasty.
            self = Self::with_haste(self.alignment, self.settings, false).ok()?;
            self.descent.restore(&network)?;
        }
        (chances.len() == self.chances.len() && epochs <= self.epochs()).then_some(Self { chances, ..self })
    }
}

/// Drawn from our own generator, since Burn's is global.
pub(super) fn initial_weights(architecture: &Architecture, seed: u64) -> [Matrix; 3] {
    let mut rng = seeded(seed, &[0]);
    let [first, second] = architecture.layers.map(|units| (units as f32).sqrt().recip());
    let mut weights = architecture.shapes().map(Matrix::zeros);
    for (matrix, deviation) in weights.iter_mut().zip([EMBEDDING_DEVIATION, first, second]) {
        matrix.values_mut().fill_with(|| deviation * rng.sample::<f32, _>(StandardNormal));
    }
    weights
}
