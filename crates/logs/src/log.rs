//! Traces of events, stored flat.

use std::borrow::Cow;

use base::{Alphabet, LimitError, Split, Symbol};
use rustc_hash::FxHashMap;

use crate::limits;
use crate::read::Recipe;

/// Traces of events, in the order of their first appearance.
#[derive(Clone, Debug, Default)]
pub struct Log {
    pub(crate) alphabet: Alphabet,
    pub(crate) events: Vec<Symbol>,
    /// Where each trace ends among the events.
    pub(crate) ends: Vec<u32>,
    /// One for each trace, or none at all. An empty one stands for the trace's number.
    pub(crate) ids: Vec<Box<str>>,
    pub(crate) recipe: Recipe,
}

impl Log {
    /// The log of these traces, which are numbered from 1.
    pub fn from_traces<T>(traces: impl IntoIterator<Item = T>) -> Result<Self, LimitError>
    where
        T: IntoIterator<Item: AsRef<str>>,
    {
        let mut log = Self::default();
        for trace in traces {
            trace.into_iter().try_for_each(|event| log.push_event(event.as_ref()))?;
            log.end_trace()?;
        }
        Ok(log)
    }

    pub(crate) fn push_event(&mut self, name: &str) -> Result<(), LimitError> {
        limits::EVENTS.check(self.events.len() + 1)?;
        self.events.push(self.alphabet.intern(name)?);
        Ok(())
    }

    pub(crate) fn end_trace(&mut self) -> Result<(), LimitError> {
        limits::TRACES.check(self.len() + 1)?;
        self.ends.push(self.events.len() as u32);
        Ok(())
    }

    /// The number of traces.
    pub fn len(&self) -> usize {
        self.ends.len()
    }

    /// Whether there is no trace.
    pub fn is_empty(&self) -> bool {
        self.ends.is_empty()
    }

    /// The number of events in all traces.
    pub fn event_count(&self) -> usize {
        self.events.len()
    }

    /// The names of the events.
    pub fn alphabet(&self) -> &Alphabet {
        &self.alphabet
    }

    /// The events of the trace at `position`, counted from 0.
    #[inline]
    pub fn trace(&self, position: usize) -> &[Symbol] {
        let start = position.checked_sub(1).map_or(0, |before| self.ends[before]);
        &self.events[start as usize..self.ends[position] as usize]
    }

    /// All traces.
    pub fn traces(&self) -> impl ExactSizeIterator<Item = &[Symbol]> + Clone {
        (0..self.len()).map(|position| self.trace(position))
    }

    /// A trace's id. One that has none goes by its number, counted from 1.
    pub fn id(&self, position: usize) -> Cow<'_, str> {
        match self.ids.get(position).filter(|id| !id.is_empty()) {
            Some(id) => Cow::Borrowed(id),
            None => (position + 1).to_string().into(),
        }
    }

    /// A trace as a table's `trace` column holds it. An event that has a space stands in quotes.
    pub fn spell(&self, position: usize) -> String {
        let names = self.trace(position).iter().map(|&event| self.alphabet.name(event));
        match self.recipe.symbols {
            Some(Split::Chars) => names.collect(),
            _ => names.map(automata::as_word).collect::<Vec<_>>().join(" "),
        }
    }

    /// The position of the first copy of each distinct trace, with the number of copies. The commonest come first.
    pub fn variants(&self) -> Vec<(usize, usize)> {
        let mut found: FxHashMap<&[Symbol], (usize, usize)> = FxHashMap::default();
        for (position, trace) in self.traces().enumerate() {
            found.entry(trace).or_insert((position, 0)).1 += 1;
        }
        let mut variants: Vec<_> = found.into_values().collect();
        variants.sort_unstable_by_key(|&(position, copies)| (std::cmp::Reverse(copies), position));
        variants
    }
}
