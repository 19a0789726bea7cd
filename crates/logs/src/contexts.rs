//! What follows the last few events: the model to which a state backs off where its own counts are thin.
//!
//! It is a tree of contexts, each one event longer than its parent, with interpolated absolute discounting (Ney, Essen
//! and Kneser, 1994). Building it sorts the positions of each context once, and a prediction takes one step a level.

use std::collections::BinaryHeap;

use base::Symbol;
use rustc_hash::FxHashMap;
use serde::{Deserialize, Serialize};

use crate::counts::Variant;
use crate::smoothing::Smoothing;

pub const DEEPEST: usize = 24;
/// Keeps a model's file to about a megabyte.
const MOST_CONTEXTS: usize = 20_000;
/// The events that the model has never met share one chance, in as many parts as a log can have kinds of event.
const UNKNOWN_KINDS: f64 = base::limits::ALPHABET.most() as f64;
/// Undoes any rounding up, so that no sum of chances passes 1.
const SHAVED: f32 = 1.0 - 2.0 * f32::EPSILON;

/// A context as it is stored.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Context {
    /// The context that lacks this one's first event: 0 is the empty one, and the listed ones count from 1.
    pub parent: u32,
    /// That first event. The end stands for the start of the trace.
    pub event: u16,
    /// The events that followed, in rising order, with their counts.
    pub next: Vec<(u16, u32)>,
}

/// The contexts of up to `depth` events that occur most often in `corpus`, parents first.
pub fn gather(corpus: &[Variant], width: usize, depth: usize) -> Vec<Context> {
    // Each place is a trace, and the position in it of the event to be predicted.
    let places_of =
        |(number, variant): (usize, &Variant)| (0..variant.0.len() as u32).map(move |at| (number as u32, at));
    let mut places: Vec<(u32, u32)> = corpus.iter().enumerate().flat_map(places_of).collect();
    let (mut contexts, mut tally) = (Vec::new(), vec![0u32; width]);
    let mut waiting = BinaryHeap::from([(u64::MAX, 0, places.len(), 0, None::<(u32, u16)>)]);
    while let Some((_, first, end, length, origin)) = waiting.pop().filter(|_| contexts.len() < MOST_CONTEXTS) {
        let group = &mut places[first..end];
        if let Some((parent, event)) = origin {
            let mut next = Vec::new();
            for &(number, at) in group.iter() {
                let (trace, copies) = corpus[number as usize];
                let event = trace[at as usize].index();
                next.extend((tally[event] == 0).then_some((event as u16, 0)));
                tally[event] += copies;
            }
            next.sort_unstable();
            next.iter_mut().for_each(|(event, count)| *count = std::mem::take(&mut tally[usize::from(*event)]));
            // Nothing is left to learn before the start, or where one event always follows.
            let is_settled = next.len() == 1 || usize::from(event) == width - 1;
            contexts.push(Context { parent, event, next });
            if is_settled {
                continue;
            }
        }
        if length == depth {
            continue;
        }
        let earlier =
            |&(number, at): &(u32, u32)| event_before(&corpus[number as usize].0[..at as usize], length, width);
        group.sort_by_cached_key(earlier);
        let mut start = first;
        for run in group.chunk_by(|a, b| earlier(a) == earlier(b)) {
            let copies: u64 = run.iter().map(|&(number, _)| u64::from(corpus[number as usize].1)).sum();
            if copies > 1 {
                waiting.push((
                    copies,
                    start,
                    start + run.len(),
                    length + 1,
                    Some((contexts.len() as u32, earlier(&run[0]))),
                ));
            }
            start += run.len();
        }
    }
    contexts
}

/// The event that lies `back` events before the last of `history`.
#[inline]
fn event_before(history: &[Symbol], back: usize, width: usize) -> u16 {
    history.len().checked_sub(back + 1).map_or(width - 1, |at| history[at].index()) as u16
}

/// `contexts` without those longer than `depth`.
pub fn cut(contexts: &[Context], depth: usize) -> Vec<Context> {
    let (mut kept, mut places) = (Vec::new(), vec![(0, 0)]);
    for context in contexts {
        let (parent, length) = places[context.parent as usize];
        if length < depth {
            kept.push(Context { parent, ..context.clone() });
        }
        places.push((kept.len() as u32, length + 1));
    }
    kept
}

/// Contexts, ready to predict.
#[derive(Clone, Debug)]
pub struct Backoff {
    /// For each event, then the end, then any one unknown event.
    overall: Vec<f64>,
    children: FxHashMap<(u32, u16), Node>,
    next: Vec<(u16, f32)>,
}

#[derive(Clone, Copy, Debug)]
struct Node {
    number: u32,
    next: [u32; 2],
    escape: f32,
}

impl Backoff {
    /// `totals` has the count of each event and of the end.
    pub fn new(totals: &[u64], contexts: &[Context], smoothing: &Smoothing) -> Self {
        // The chance of a new event is that of those seen once, as Good and Turing have it.
        let novelty = 0.5 + totals.iter().filter(|&&total| total == 1).count() as f64;
        let shares = totals.iter().map(|&total| total as f64 + 0.5);
        let sum = shares.clone().sum::<f64>() + novelty;
        let overall = shares.chain([novelty / UNKNOWN_KINDS]).map(|share| share / sum).collect();
        let mut backoff = Self { overall, children: FxHashMap::default(), next: Vec::new() };
        for (number, context) in (1..).zip(contexts) {
            let (kinds, first) = (context.next.len() as f64, backoff.next.len() as u32);
            let sum =
                context.next.iter().map(|&(_, count)| f64::from(count)).sum::<f64>() + smoothing.context_escape * kinds;
            let own = |&(event, count): &(u16, u32)| {
                (event, ((f64::from(count) - smoothing.context_discount) / sum) as f32 * SHAVED)
            };
            backoff.next.extend(context.next.iter().map(own));
            let escape = ((smoothing.context_escape + smoothing.context_discount) * kinds / sum) as f32 * SHAVED;
            backoff.children.insert(
                (context.parent, context.event),
                Node { number, next: [first, backoff.next.len() as u32], escape },
            );
        }
        backoff
    }

    /// The contexts that `history` ends in, the shortest first, each with its escape and its own chances.
    #[inline]
    fn matches(&self, history: &[Symbol]) -> impl Iterator<Item = (f64, &[(u16, f32)])> {
        (0..=history.len()).scan(0, |parent, back| {
            let node = self.children.get(&(*parent, event_before(history, back, self.overall.len() - 1)))?;
            *parent = node.number;
            Some((f64::from(node.escape), &self.next[node.next[0] as usize..node.next[1] as usize]))
        })
    }

    #[inline]
    pub fn chance(&self, history: &[Symbol], event: usize) -> f64 {
        self.matches(history).fold(self.overall[event], |shorter, (escape, next)| {
            let own = next.binary_search_by_key(&(event as u16), |&(event, _)| event).map_or(0.0, |at| next[at].1);
            // Unknown events would otherwise vanish, in a deep context that never varied.
            (f64::from(own) + escape * shorter).max(f64::MIN_POSITIVE.sqrt())
        })
    }

    /// The chance of each event and of the end.
    pub fn chances(&self, history: &[Symbol]) -> Vec<f64> {
        let mut chances = self.overall[..self.overall.len() - 1].to_vec();
        for (escape, next) in self.matches(history) {
            chances.iter_mut().for_each(|chance| *chance *= escape);
            next.iter().for_each(|&(event, own)| chances[usize::from(event)] += f64::from(own));
        }
        chances
    }
}
