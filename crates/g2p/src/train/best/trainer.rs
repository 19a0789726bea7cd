//! Training the network with Burn's AdamW, an epoch at a time.
//!
//! Most letters are easy after the first epoch. One that the network last got right with confidence is mostly passed
//! over, so the time goes to the hard ones. Every random choice follows from the seed and the epoch.
//!
//! An epoch takes time in proportion to the letters that it does not pass over, times the weights that they reach.

use base::{Budget, SeededRng, seeded};
use burn::optim::AdamWConfig;
use neural::BackendError;
use neural::optimiser::{Arrays, Optimiser};
use rand::RngExt;
use rand::seq::SliceRandom;
use rand_distr::StandardNormal;

use super::batch::{Batch, Example};
use super::fused::Fused;
use super::module::Layers;
use crate::network::{Architecture, History, Matrix, Network};
use crate::{Alignment, NetworkSettings, Settings};

/// The share of training over which the learning rate rises. It then falls to zero.
const WARM_UP: f64 = 0.03;
/// A letter whose right reading lacks this much probability is in every epoch. An easier one is in fewer, down to a share.
const HARD_ERROR: f32 = 0.05;
const LEAST_CHANCE: f32 = 0.1;
const INPUT_DROPOUT: f32 = 0.05;
const EMBEDDING_DEVIATION: f32 = 0.05;

/// All that later epochs depend on.
pub(super) struct State {
    pub layers: Vec<Arrays>,
    pub steps: usize,
    pub chances: Vec<u8>,
}

/// The settings that depend on the size of the lexicon, unless they are given.
#[derive(Clone, Copy, Debug)]
struct Schedule {
    epochs: usize,
    batch: usize,
    dropout: f64,
}

impl Schedule {
    fn new(settings: &NetworkSettings, letters: usize) -> Self {
        let millions = letters as f64 / 1e6;
        Self {
            epochs: settings.epochs.unwrap_or((12.0 * millions.powf(-0.3)).clamp(12.0, 50.0) as usize),
            batch: settings.batch.unwrap_or((1024.0 * millions.sqrt()).clamp(32.0, 1024.0) as usize),
            dropout: settings.dropout.unwrap_or((0.125 - 0.125 * millions.log10()).clamp(0.125, 0.375)),
        }
    }
}

pub(crate) struct Trainer<'a> {
    alignment: &'a Alignment,
    settings: &'a Settings,
    architecture: Architecture,
    schedule: Schedule,
    layers: Layers,
    optimiser: Optimiser,
    fused: Option<Fused>,
    /// The weights of `layers` in main memory, as of the last step.
    weights: [Matrix; 3],
    /// For each letter of each word, its chance in 255 of being in the next epoch.
    chances: Vec<u8>,
}

impl<'a> Trainer<'a> {
    pub fn new(alignment: &'a Alignment, settings: &'a Settings) -> Result<Self, BackendError> {
        let network = &settings.network;
        let device = settings.backend.device()?.autodiff();
        let architecture = Architecture::new(&alignment.inventory, network.window, network.layers);
        let weights = initial_weights(&architecture, settings.seed);
        let letters = alignment.words.items().len();
        let adam = AdamWConfig::new().with_beta_2(0.99).with_epsilon(1e-6);
        Ok(Self {
            alignment,
            settings,
            schedule: Schedule::new(network, letters),
            layers: Layers::new(&weights, &device),
            optimiser: Optimiser::new(&adam.with_weight_decay(network.weight_decay as f32), None),
            fused: (network.fused && settings.backend.is_cpu()).then(|| Fused::new(&architecture)),
            chances: vec![u8::MAX; letters],
            architecture,
            weights,
        })
    }

    pub fn epochs(&self) -> usize {
        self.schedule.epochs
    }

    /// The network as it is now.
    pub fn network(&self) -> Result<Network, &'static str> {
        Network::new(self.architecture.clone(), self.weights.clone())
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
                let rate = self.settings.network.learning_rate * (progress / WARM_UP).min(1.0 - progress);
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
        let (gradients, hits) = match &mut self.fused {
            Some(fused) => {
                let mut gradients = self.weights.each_ref().map(|matrix| vec![0.0; matrix.values().len()]);
                let hits = fused.run(&self.architecture, &self.weights, batch, &mut gradients);
                (self.layers.adopt(gradients), hits)
            }
            None => self.layers.gradients(&self.architecture, batch),
        };
        self.layers = self.optimiser.step_along(self.layers.clone(), gradients, rate);
        self.layers.copy_to(&mut self.weights);
        hits
    }

    pub(super) fn state(&self) -> State {
        State {
            layers: self.optimiser.arrays(&self.layers),
            steps: self.optimiser.steps(),
            chances: self.chances.clone(),
        }
    }

    /// Goes on from a [`state`](Self::state). None if it does not fit this trainer.
    pub(super) fn restored(mut self, State { layers, steps, chances }: State) -> Option<Self> {
        self.layers = self.optimiser.restore(self.layers, &layers, steps)?;
        self.layers.copy_to(&mut self.weights);
        (chances.len() == self.chances.len()).then_some(Self { chances, ..self })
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
