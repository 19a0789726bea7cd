//! Which letter gives which phones, learned by expectation maximisation over all ways to share them out.
//!
//! Each letter gives from none to `max_phones` phones. An entry with too few letters for that, such as `w`, is allowed
//! as many as it needs, so every entry aligns. A round takes time in proportion to letters times phones, summed over
//! the entries.

use base::limits::Limit;
use base::{Meter, Spent, Symbol};
use rayon::prelude::*;
use rustc_hash::FxHashMap;
use serde::Serialize;

use crate::corpus::Corpus;
use crate::inventory::{GRAPHONES, Graphone, Inventory, Parts};
use crate::ragged::Ragged;
use crate::{AlignSettings, Lexicon, Progress, Settings, Stage, TrainError, Training};

/// Each takes four bytes. Two million English entries have about half as many.
const EDGES: Limit =
    Limit::new(250_000_000, "ways to pair a letter with phones", "train on fewer entries, or on shorter ones");
/// Each takes about a hundred bytes.
const PAIRS: Limit =
    Limit::new(5_000_000, "possible pairs of a letter and its phones", "check that spaces separate the phones");
/// Counts are whole multiples of 1 / this, so that their sum is the same in any order and on any number of threads.
const COUNT_SCALE: f64 = (1_u64 << 30) as f64;
/// Keeps every path possible.
const LEAST_WEIGHT: f64 = 1e-30;

/// One letter of a word, with the phones that it gives.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Link<'a> {
    /// One character of the word's canonical decomposition.
    pub letter: &'a str,
    /// Its phones, perhaps none.
    pub phones: Vec<&'a str>,
}

/// Every entry of a lexicon, letter by letter.
#[derive(Clone, Debug)]
pub struct Alignment {
    pub(crate) inventory: Inventory,
    /// The distinct entries. Those with the same spelling are neighbours.
    pub(crate) words: Ragged<Graphone>,
    /// For each entry of the lexicon, its row in `words`.
    pub(crate) rows: Vec<usize>,
}

impl Alignment {
    /// Aligns every entry. Of the settings, `align`, `fold_case` and `strip_stress` count.
    pub fn learn(lexicon: &Lexicon, settings: &Settings) -> Result<Self, TrainError> {
        settings.check()?;
        Self::of(&Training::new(lexicon, settings))
    }

    /// The letters of each entry, in the lexicon's order.
    pub fn entries(&self) -> impl ExactSizeIterator<Item = Vec<Link<'_>>> {
        self.rows.iter().map(|&row| self.words.row(row).iter().map(|&graphone| self.link(graphone)).collect())
    }

    fn link(&self, graphone: Graphone) -> Link<'_> {
        let inventory = &self.inventory;
        Link { letter: inventory.letter_name(graphone), phones: inventory.phone_names(inventory.sound(graphone)) }
    }

    pub(crate) fn of(training: &Training) -> Result<Self, TrainError> {
        Self::with_phones(training, false)
    }

    /// If `in_jamo`, phones that are Hangul syllables are split first.
    pub(crate) fn with_phones(training: &Training, in_jamo: bool) -> Result<Self, TrainError> {
        let Training { lexicon, settings, budget, .. } = training;
        let corpus = Corpus::new(lexicon, settings.spelling(), in_jamo, &mut training.meter())?;
        let lattices = Lattices::new(&corpus, training)?;
        let mut weights = lattices.weights(&vec![1; lattices.pairs.len()], false);
        let total = settings.align.iterations;
        for done in (0..total).take_while(|&done| done == 0 || !budget.is_spent()) {
            training.report(Progress { stage: Stage::Alignment, done, total });
            weights = lattices.weights(&lattices.expected_counts(&weights, training)?, true);
        }
        let paths = lattices.best_paths(&weights, &mut training.meter())?;

        let mut is_used = vec![false; lattices.pairs.len()];
        for &pair in paths.items() {
            is_used[pair as usize] = true;
        }
        let mut used: Vec<u32> = (0..).zip(is_used).filter_map(|(pair, is_used)| is_used.then_some(pair)).collect();
        GRAPHONES.check(used.len()).map_err(|error| error.in_file(lexicon.name()))?;
        used.sort_unstable_by_key(|&pair| lattices.pairs[pair as usize]);
        let mut readings = vec![Vec::new(); corpus.letters.len()];
        let mut graphones = vec![0; lattices.pairs.len()];
        for (graphone, &pair) in (0..).zip(&used) {
            let (letter, sound) = lattices.pairs[pair as usize];
            readings[letter.index()].push(sound.iter().map(|phone| phone.index() as u16).collect());
            graphones[pair as usize] = graphone;
        }
        let mut words = Ragged::default();
        for path in paths.rows() {
            words.push(path.iter().map(|&pair| graphones[pair as usize]));
        }
        let inventory =
            Inventory::try_from(Parts { letters: corpus.letters, phones: corpus.phones, readings, in_jamo })
                .map_err(|cause| lexicon.error(cause, "correct the entry"))?;
        Ok(Self { inventory, words, rows: corpus.rows })
    }
}

/// The ways to share out one entry's phones. A node is a count of letters and a count of phones.
#[derive(Default)]
struct Lattice {
    /// The nodes that each edge leaves and enters, ordered by the first.
    edges: Vec<(usize, usize)>,
    stride: usize,
    nodes: usize,
}

impl Lattice {
    fn reshape(&mut self, letters: usize, phones: usize, max_phones: usize) {
        let most = max_phones.max(phones.div_ceil(letters));
        // Only nodes on a whole path get edges.
        let fewest_after = |done: usize| phones.saturating_sub((letters - done) * most);
        self.stride = phones + 1;
        self.nodes = (letters + 1) * self.stride;
        self.edges.clear();
        for letter in 0..letters {
            for start in fewest_after(letter)..=phones.min(letter * most) {
                for end in start.max(fewest_after(letter + 1))..=phones.min(start + most) {
                    self.edges.push((letter * self.stride + start, (letter + 1) * self.stride + end));
                }
            }
        }
    }
}

/// The lattices of a corpus. Only the label of each edge is kept, since the shape is quickly made again.
struct Lattices<'a> {
    corpus: &'a Corpus,
    settings: &'a AlignSettings,
    pairs: Vec<(Symbol, &'a [Symbol])>,
    labels: Ragged<u32>,
}

impl<'a> Lattices<'a> {
    fn new(corpus: &'a Corpus, training: &Training<'a>) -> Result<Self, TrainError> {
        let (settings, mut meter) = (&training.settings.align, training.meter());
        let check =
            |limit: Limit, count: usize| limit.check(count).map_err(|error| error.in_file(training.lexicon.name()));
        let entries = || corpus.spellings.rows().zip(corpus.pronunciations.rows());
        let (mut lattice, mut edges) = (Lattice::default(), 0);
        for (letters, phones) in entries() {
            lattice.reshape(letters.len(), phones.len(), settings.max_phones);
            edges += lattice.edges.len();
            check(EDGES, edges)?;
            meter.count(lattice.edges.len())?;
        }
        let (mut pairs, mut labels) = (Vec::new(), Ragged::with_capacity(edges));
        let mut numbers = FxHashMap::default();
        for (letters, phones) in entries() {
            lattice.reshape(letters.len(), phones.len(), settings.max_phones);
            labels.push(lattice.edges.iter().map(|&(from, to)| {
                let (letter, start) = (from / lattice.stride, from % lattice.stride);
                let pair = (letters[letter], &phones[start..start + (to - from - lattice.stride)]);
                *numbers.entry(pair).or_insert_with(|| {
                    pairs.push(pair);
                    pairs.len() as u32 - 1
                })
            }));
            check(PAIRS, pairs.len())?;
            meter.count(2 * lattice.edges.len())?;
        }
        Ok(Self { corpus, settings, pairs, labels })
    }

    fn shape(&self, entry: usize, lattice: &mut Lattice) {
        let (letters, phones) = (self.corpus.spellings.row(entry), self.corpus.pronunciations.row(entry));
        lattice.reshape(letters.len(), phones.len(), self.settings.max_phones);
    }

    /// Each pair's count, as a share of its letter's if `normalised`, less for each phone after the first.
    fn weights(&self, counts: &[u64], normalised: bool) -> Vec<f64> {
        let mut totals = vec![1.0; self.corpus.letters.len()];
        if normalised {
            for (&(letter, _), &count) in self.pairs.iter().zip(counts) {
                totals[letter.index()] += count as f64;
            }
        }
        let weight = |(&(letter, sound), &count): (&(Symbol, &[Symbol]), &u64)| {
            let penalty = self.settings.extra_phone_factor.powi(sound.len().saturating_sub(1) as i32);
            (count as f64 / totals[letter.index()] * penalty).max(LEAST_WEIGHT)
        };
        self.pairs.iter().zip(counts).map(weight).collect()
    }

    fn expected_counts(&self, weights: &[f64], training: &Training) -> Result<Vec<u64>, Spent> {
        let shares = rayon::current_num_threads();
        let budget = training.meter().budget();
        let count_share = |share: usize| {
            let (mut counts, mut meter) = (vec![0; weights.len()], budget.closing_meter());
            let (mut lattice, mut forward, mut backward) = (Lattice::default(), Vec::new(), Vec::new());
            for entry in self.labels.len() * share / shares..self.labels.len() * (share + 1) / shares {
                self.shape(entry, &mut lattice);
                meter.count(lattice.edges.len())?;
                let edges = lattice.edges.iter().zip(self.labels.row(entry));
                for sums in [&mut forward, &mut backward] {
                    sums.clear();
                    sums.resize(lattice.nodes, 0.0_f64);
                }
                forward[0] = 1.0;
                for (&(from, to), &pair) in edges.clone() {
                    forward[to] += forward[from] * weights[pair as usize];
                }
                // An entry of hundreds of letters may underflow. It then teaches nothing, but is still aligned.
                backward[lattice.nodes - 1] = COUNT_SCALE / forward[lattice.nodes - 1];
                if !backward[lattice.nodes - 1].is_normal() {
                    continue;
                }
                for (&(from, to), &pair) in edges.rev() {
                    let onward = weights[pair as usize] * backward[to];
                    backward[from] += onward;
                    counts[pair as usize] += (forward[from] * onward).min(COUNT_SCALE) as u32 as u64;
                }
            }
            Ok(counts)
        };
        let add = |one: Vec<u64>, other: Vec<u64>| Ok(one.iter().zip(other).map(|(one, other)| one + other).collect());
        (0..shares).into_par_iter().map(count_share).try_reduce_with(add).unwrap_or(Ok(Vec::new()))
    }

    /// The likeliest pairs for each entry.
    fn best_paths(&self, weights: &[f64], meter: &mut Meter) -> Result<Ragged<u32>, Spent> {
        // Whole-number costs tie exactly, so the `l` that sounds in `ll` is the same one in every word.
        let costs: Vec<i64> = weights.iter().map(|weight| (-weight.ln() * 1e6) as i64).collect();
        let (mut paths, mut lattice, mut best) = (Ragged::default(), Lattice::default(), Vec::new());
        for (entry, labels) in self.labels.rows().enumerate() {
            self.shape(entry, &mut lattice);
            meter.count(lattice.edges.len())?;
            best.clear();
            best.resize(lattice.nodes, (i64::MAX, 0));
            best[lattice.nodes - 1].0 = 0;
            for (edge, &(from, to)) in lattice.edges.iter().enumerate().rev() {
                let cost = best[to].0 + costs[labels[edge] as usize];
                if cost < best[from].0 {
                    best[from] = (cost, edge);
                }
            }
            let mut node = 0;
            paths.push(self.corpus.spellings.row(entry).iter().map(|_| {
                let edge = best[node].1;
                node = lattice.edges[edge].1;
                labels[edge]
            }));
        }
        Ok(paths)
    }
}
