//! Every number that one round of training needs, chosen from the settings and the sample alone.

use automata::{Noise, Task};
use base::limits::Limit;
use base::{LimitError, SeededRng};
use rand::RngExt;
use rand_distr::StandardNormal;

use super::fused::padded;
use super::hint::hint_neurons;
use super::model::{Cost, End, Layout, Objective, R2bfConfig};
use crate::network::{NETWORK_NUMBERS, output_count};
use crate::settings::MOST_NEURONS;
use crate::{Settings, Training, Wiring};

/// Numbers that one step holds on to for its backward pass.
const STEP_NUMBERS: Limit = Limit::new(
    100_000_000,
    "numbers in one step of training (the longest string times the size of the network)",
    "use fewer neurons, shorter strings, or `method=merge`",
);
/// Batches are cut short rather than hold more numbers than this.
const BATCH_NUMBERS: usize = 8 << 20;
/// Below this many labels, a clean sample is trained the paper's way.
pub(crate) const TINY_SAMPLE: usize = 100;
/// A round has this many cohorts, which threads share out.
const COHORTS: usize = 4;
/// The most starts in one module.
const LARGEST_COHORT: usize = 16;
/// What Burn spends on a step of any size, in microseconds.
const STEP_OVERHEAD: f64 = 25.0;
/// The work, in microseconds, that a start gets at most unless `epochs` is set.
const MOST_WORK: f64 = 4e6;

/// How the starts of one round are trained.
#[derive(Clone, Debug)]
pub(crate) struct Recipe {
    pub config: R2bfConfig,
    pub is_paper: bool,
    pub is_fused: bool,
    pub incremental: bool,
    pub starts: usize,
    /// Starts in one module. They share their batches, and the fixed cost of each step.
    pub cohort: usize,
    pub epochs: usize,
    /// Examples in an epoch. Only of a very large sample are some left out.
    pub epoch_size: usize,
    pub batch_size: usize,
    /// Symbols in a batch, unless its one example has more.
    pub batch_symbols: usize,
    pub weight_decay: f32,
    pub clip_norm: f32,
    learning_rate: f64,
    objective: Objective,
}

impl Recipe {
    /// The recipe for round `turn` of `task`, whose examples end at `ends`.
    pub fn new(settings: &Settings, on_cpu: bool, task: &Task, ends: &[End], turn: u64) -> Result<Self, LimitError> {
        let (noise, labels) = (task.scorer.noise(), task.tree.observations());
        let is_paper = match settings.training {
            Training::Auto => settings.incremental || (noise == Noise::Rate(0.0) && labels < TINY_SAMPLE),
            training => training == Training::Paper,
        };
        let choose = |setting: Option<f64>, paper, noisy| setting.unwrap_or(if is_paper { paper } else { noisy });
        let layout = Layout {
            wiring: settings.wiring,
            neurons: settings.neurons.unwrap_or_else(|| neurons(settings.wiring, is_paper, task, turn)),
            symbols: task.tree.signature().inputs().len(),
            outputs: output_count(task.tree.signature()),
            centre: choose(settings.centre, 0.9, 1.0) as f32,
            width: choose(settings.width, 0.3, 0.6) as f32,
            resting_bias: if is_paper { 0.0 } else { -1.5 },
        };
        let config =
            R2bfConfig::new(layout).with_free_centres(settings.free_centres).with_free_widths(settings.free_widths);
        let is_regular = layout.wiring == Wiring::R2bf1 && !settings.free_centres && !settings.free_widths;
        let is_fused = settings.fused && on_cpu && is_regular;
        let row_numbers = check_size(&config, is_fused, task.tree.depth())?;
        let flip_rate = settings.flip_rate.unwrap_or(if let Noise::Rate(rate) = noise { rate } else { 0.08 }) as f32;
        let gate = (settings.gate, settings.gate_cost as f32, settings.gate_temperature as f32);
        let batch_size = if is_paper { ends.len() } else { (ends.len() / 8).clamp(16, 64) };
        let batch_size = settings.batch_size.unwrap_or(batch_size).clamp(1, ends.len().max(1));
        let mut recipe = Self {
            config,
            is_paper,
            is_fused,
            incremental: settings.incremental,
            starts: 1,
            cohort: 1,
            epochs: settings.epochs.unwrap_or_default(),
            epoch_size: ends.len(),
            batch_size,
            batch_symbols: BATCH_NUMBERS / row_numbers,
            weight_decay: choose(settings.weight_decay, 0.0, 0.03) as f32,
            clip_norm: choose(settings.clip_norm, 1.0, 2.0) as f32,
            learning_rate: choose(settings.learning_rate, 0.05, 0.085 / (layout.neurons.max(16) as f64).sqrt()),
            objective: Objective {
                cost: if is_paper { Cost::ThresholdLms } else { Cost::CrossEntropy { flip_rate } },
                penalty: choose(settings.penalty, 0.01, 0.0005) as f32,
                rho: settings.rho as f32,
                gate: is_paper.then_some(gate),
                jitter: choose(settings.jitter, 0.0, 0.4) as f32,
            },
        };
        recipe.set_effort(settings, ends, row_numbers);
        Ok(recipe)
    }

    /// Chooses the epochs and the starts, so that a round takes a few seconds at most whatever the sample's size.
    fn set_effort(&mut self, settings: &Settings, ends: &[End], row_numbers: usize) {
        let mean_length = ends.iter().map(|end| f64::from(end.length)).sum::<f64>() / ends.len().max(1) as f64;
        let examples = (self.batch_size as f64).min(self.batch_symbols as f64 / mean_length.max(1.0)).max(1.0);
        let rows = (examples * mean_length * 0.7) as usize + 1;
        let step_work = self.start_work(rows);
        if settings.epochs.is_none() {
            let wanted = if self.is_paper { 1500.0 } else { (1.6 * ends.len() as f64).clamp(3000.0, 10_000.0) };
            let drawn = examples * (MOST_WORK / step_work).clamp(10.0, wanted);
            self.epoch_size = ends.len().min((drawn / 20.0).ceil().max(examples) as usize);
            self.epochs = (drawn / self.epoch_size.max(1) as f64).ceil() as usize;
        }
        let amortising = (4.0 * STEP_OVERHEAD / step_work) as usize;
        let fitting = if self.is_fused { LARGEST_COHORT } else { BATCH_NUMBERS / (row_numbers * rows) };
        let cohort = if self.incremental { 1 } else { amortising.min(fitting).clamp(1, LARGEST_COHORT) };
        self.starts = settings.starts.unwrap_or(COHORTS * cohort);
        self.cohort = cohort.min(self.starts.div_ceil(COHORTS));
    }

    /// This recipe for starts that already hold a good machine: two of them, with a tenth of the epochs.
    pub fn brief(self, settings: &Settings) -> Self {
        let epochs = settings.epochs.unwrap_or(self.epochs.div_ceil(10));
        Self { starts: settings.starts.unwrap_or(2), cohort: 1, epochs, ..self }
    }

    /// The microseconds that one start adds to a step over `rows` rows. A count, which no clock affects.
    fn start_work(&self, rows: usize) -> f64 {
        let layout = &self.config.layout;
        let (weights, outputs) = (layout.parameters() as f64, layout.outputs as f64);
        let row = if self.is_fused {
            0.02 + 6e-5 * padded(layout.neurons) as f64 * (layout.neurons as f64 + outputs)
        } else {
            0.5 + 0.03 * (layout.units() * layout.centre_lengths().1) as f64 + 2e-4 * weights
        };
        rows as f64 * row + 0.004 * weights + 0.2 * layout.symbols as f64
    }

    /// The microseconds that a step takes, counted as for `start_work`.
    pub fn step_work(&self, starts: usize, rows: usize, depth: usize) -> f64 {
        let overhead = STEP_OVERHEAD * if self.is_fused { 1.0 } else { 4.0 + 3.0 * depth as f64 };
        overhead + starts as f64 * self.start_work(rows)
    }

    /// The learning rate and the objective in `epoch`.
    pub fn at(&self, epoch: usize) -> (f64, Objective) {
        let done = epoch as f64 / self.epochs as f64;
        let penalty = if self.is_paper || done >= 0.7 { self.objective.penalty } else { 0.0 };
        (self.learning_rate * if done >= 0.85 { 0.3 } else { 1.0 }, Objective { penalty, ..self.objective })
    }

    /// One start's packed weights.
    pub fn random_weights(&self, rng: &mut SeededRng) -> Vec<f32> {
        let layout = &self.config.layout;
        let mut row = vec![0.0; layout.parameters()];
        if self.is_paper {
            row.fill_with(|| rng.random());
            layout.biases().chain(layout.output_biases()).for_each(|bias| row[bias] -= 1.0);
        } else {
            let spread = (3.2 / (layout.neurons as f32).sqrt()).min(1.0);
            row[layout.transitions()].fill_with(|| spread * rng.sample::<f32, _>(StandardNormal));
            row[layout.output_weights()].fill_with(|| 0.3 * spread * rng.sample::<f32, _>(StandardNormal));
        }
        row
    }
}

/// The size to try in round `turn`. A wide network finds larger machines, and a narrow one gives cleaner clusters.
fn neurons(wiring: Wiring, is_paper: bool, task: &Task, turn: u64) -> usize {
    let pick = |sizes: [usize; 4]| sizes[(turn % 4) as usize];
    let hinted = task.hint.map_or(0, hint_neurons);
    if wiring == Wiring::Full {
        return pick([3, 4, 5, 4]).max(hinted.next_power_of_two().ilog2() as usize + 1).min(16);
    }
    let usual = if is_paper {
        pick([5, 4, 8, 6])
    } else {
        let vectors = ((task.tree.observations() as f64).sqrt() / 16.0).clamp(1.0, 4.0);
        16 * (vectors * pick([2, 4, 3, 6]) as f64 / 4.0).round().max(1.0) as usize
    };
    // Many symbols or a very long string leave room for fewer.
    let by_weights = (100_000 / task.tree.signature().inputs().len()).isqrt();
    let by_depth = STEP_NUMBERS.most() / 6 / task.tree.depth().max(1);
    usual.min((by_weights.min(by_depth) / 16 * 16).max(8)).max(hinted + hinted / 4).min(MOST_NEURONS)
}

/// Refuses a network that is too large to hold, or to run over `depth` symbols. Returns the numbers kept for a row.
fn check_size(config: &R2bfConfig, is_fused: bool, depth: usize) -> Result<usize, LimitError> {
    let (layout, (input, state)) = (&config.layout, config.layout.centre_lengths());
    let coordinates = if config.free_centres { input + state } else { state };
    NETWORK_NUMBERS.check((layout.units() + layout.outputs + 2) * (layout.neurons + coordinates + 2))?;
    let row_numbers = match is_fused {
        true => 3 * padded(layout.neurons),
        false => 4 * layout.units() * (coordinates + 1) + 8 * layout.neurons,
    };
    // Each depth of the tensor path also leaves some dozens of records on burn-autodiff's tape.
    STEP_NUMBERS.check((row_numbers + if is_fused { 0 } else { 5000 }) * depth)?;
    Ok(row_numbers + layout.outputs)
}
