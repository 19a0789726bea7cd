//! A log as the learner sees it: distinct traces with their ends, in sorted order, and dealt into folds.

use base::{Alphabet, Symbol};
use rand::seq::SliceRandom;

use crate::Log;
use crate::counts::Variant;

pub const FOLDS: usize = 5;

pub struct Corpus {
    events: Vec<Symbol>,
    /// Where each distinct trace ends, and its copies in each fold.
    variants: Vec<(usize, [u32; FOLDS])>,
}

impl Corpus {
    /// The order of the log's traces makes no difference.
    pub fn new(log: &Log, alphabet: &Alphabet, seed: u64) -> Self {
        let symbols: Vec<Symbol> = log.alphabet.translation_to(alphabet).into_iter().flatten().collect();
        let translated = |position: usize| {
            log.trace(position).iter().map(|event| symbols[event.index()]).chain([Symbol::new(alphabet.len())])
        };
        let mut variants = log.variants();
        variants.sort_unstable_by(|a, b| translated(a.0).cmp(translated(b.0)));
        let mut folds: Vec<u8> = (0..log.len()).map(|position| (position % FOLDS) as u8).collect();
        folds.shuffle(&mut base::seeded(seed, &[]));
        let (mut corpus, mut folds) = (Self { events: Vec::new(), variants: Vec::new() }, folds.into_iter());
        for (position, copies) in variants {
            let mut dealt = [0; FOLDS];
            folds.by_ref().take(copies).for_each(|fold| dealt[usize::from(fold)] += 1);
            corpus.events.extend(translated(position));
            corpus.variants.push((corpus.events.len(), dealt));
        }
        corpus
    }

    /// The traces of the folds that `is_wanted` picks.
    pub fn part(&self, is_wanted: impl Fn(usize) -> bool) -> Vec<Variant<'_>> {
        let variants = self.variants.iter().scan(0, |start, &(end, dealt)| {
            let copies = (0..FOLDS).filter(|&fold| is_wanted(fold)).map(|fold| dealt[fold]).sum();
            Some((&self.events[std::mem::replace(start, end)..end], copies))
        });
        variants.filter(|&(_, copies)| copies > 0).collect()
    }
}

/// The events and ends of the distinct traces.
pub fn size(corpus: &[Variant]) -> usize {
    corpus.iter().map(|(trace, _)| trace.len()).sum()
}

/// An even sample of the traces, of about this [`size`]. A trace that is longer by itself loses its tail and its end.
pub fn thinned<'a>(corpus: &[Variant<'a>], most: usize) -> Vec<Variant<'a>> {
    let share = (most as f64 / size(corpus) as f64).min(1.0);
    let kept = corpus.iter().scan(1.0 - share / 2.0, |owed: &mut f64, &(trace, copies)| {
        *owed += share * f64::from(copies);
        let copies = owed.floor();
        *owed -= copies;
        Some((&trace[..trace.len().min(most)], copies as u32))
    });
    kept.filter(|&(_, copies)| copies > 0).collect()
}

/// How often each event comes, and last the end. None has a share of zero.
pub fn shares(corpus: &[Variant], width: usize) -> Vec<f64> {
    let mut totals = vec![1.0; width];
    for &(trace, copies) in corpus {
        trace.iter().for_each(|event| totals[event.index()] += f64::from(copies));
    }
    let sum: f64 = totals.iter().sum();
    totals.into_iter().map(|total| total / sum).collect()
}
