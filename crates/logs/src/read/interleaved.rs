//! Gathering events that come one at a time, in any order of traces.

use base::{Alphabet, FileError, LimitError};
use rustc_hash::FxHashMap;

use super::order::Order;
use super::templates::Neighboured;
use super::{Reading, Skipped};
use crate::{Log, limits};

/// Events so far. What an event's number stands for is its reader's affair.
#[derive(Default)]
pub struct Interleaved {
    numbers: FxHashMap<Box<str>, u32>,
    /// Rows of one trace mostly come together, and then need no lookup.
    last: (String, u32),
    lengths: Vec<u32>,
    traces: Vec<u32>,
    pub events: Vec<u32>,
    pub order: Option<Order>,
}

impl Interleaved {
    pub fn new(is_ordered: bool) -> Self {
        Self { order: is_ordered.then(Order::default), ..Self::default() }
    }

    /// Starts a trace that no id refers to, and gives its number.
    pub fn add_trace(&mut self) -> Result<u32, LimitError> {
        limits::TRACES.check(self.lengths.len() + 1)?;
        self.lengths.push(0);
        Ok(self.lengths.len() as u32 - 1)
    }

    /// The number of the trace with this id, which must not be empty.
    #[inline]
    pub fn trace_of(&mut self, id: &str) -> Result<u32, LimitError> {
        if self.last.0 != id {
            self.last.1 = match self.numbers.get(id) {
                Some(&number) => number,
                None => {
                    let number = self.add_trace()?;
                    *self.numbers.entry(id.into()).or_insert(number)
                }
            };
            id.clone_into(&mut self.last.0);
        }
        Ok(self.last.1)
    }

    /// `order` is the text by which the event is sorted, if events are.
    #[inline]
    pub fn push(
        &mut self,
        reading: &Reading,
        line: usize,
        trace: u32,
        event: u32,
        order: &str,
    ) -> Result<(), FileError> {
        limits::EVENTS.check(self.events.len() + 1).map_err(|error| reading.head.limit_error(line, error))?;
        if let Some(keys) = &mut self.order {
            if order.trim().is_empty() {
                let cause = format!(
                    "this event has no {:?} to be sorted by",
                    reading.recipe.order_column.as_deref().unwrap_or("value")
                );
                return Err(reading.head.error(
                    line,
                    cause,
                    "fill it in, take the event out, or name another with `order_column=`",
                ));
            }
            keys.push(&reading.head, line, order)?;
        }
        self.lengths[trace as usize] += 1;
        self.traces.push(trace);
        self.events.push(event);
        Ok(())
    }

    /// Each event, with those before and after it in its trace, as the file has them.
    pub fn with_neighbours(&self) -> impl Iterator<Item = Neighboured> {
        let (mut latest, mut later) = (vec![None; self.lengths.len()], vec![None; self.events.len()]);
        for (row, &trace) in self.traces.iter().enumerate().rev() {
            later[row] = latest[trace as usize].replace(self.events[row]);
        }
        latest.fill(None);
        let rows = self.events.iter().zip(&self.traces).zip(later);
        rows.map(move |((&event, &trace), later)| (event, [latest[trace as usize].replace(event), later]))
    }

    /// The log, whose events must by now be numbered as in `alphabet`.
    pub fn finish(self, reading: &mut Reading, alphabet: Alphabet) -> Result<Log, FileError> {
        let Self { numbers, lengths: mut ends, traces, events, order, .. } = self;
        let mut ids = vec![Box::default(); if numbers.is_empty() { 0 } else { ends.len() }];
        numbers.into_iter().for_each(|(id, number)| ids[number as usize] = id);
        // Each trace's length becomes its start, and then moves to its end as the trace is filled.
        ends.iter_mut().fold(0, |start, length| start + std::mem::replace(length, start));
        let mut rows = vec![0; events.len()];
        for (row, trace) in (0..).zip(traces) {
            rows[ends[trace as usize] as usize] = row;
            ends[trace as usize] += 1;
        }
        if let Some(order) = order {
            reading.warnings.extend(order.sort(&reading.head, &mut rows, &ends)?);
        }
        let events = rows.into_iter().map(|row| base::Symbol::new(events[row as usize] as usize)).collect();
        Ok(Log { alphabet, events, ends, ids, ..Log::default() })
    }
}

/// Events that have names, in a table or in JSON lines.
pub struct NamedEvents {
    gathered: Interleaved,
    alphabet: Alphabet,
    without_id: Skipped,
    without_event: Skipped,
}

impl NamedEvents {
    /// Warns if the model's order cannot be had.
    pub fn new(reading: &mut Reading, is_ordered: bool) -> Self {
        if let Some(name) = reading.recipe.order_column.as_ref().filter(|_| !is_ordered) {
            let message = format!(
                "the model's log was sorted by {name:?}, which this file lacks, so its events stay in their order"
            );
            reading.warnings.push(reading.head.warning(1, message));
        }
        let (alphabet, without_id, without_event) = Default::default();
        Self { gathered: Interleaved::new(is_ordered), alphabet, without_id, without_event }
    }

    #[inline]
    pub fn push(
        &mut self,
        reading: &Reading,
        line: usize,
        id: &str,
        event: &str,
        order: &str,
    ) -> Result<(), FileError> {
        if id.is_empty() || event.is_empty() {
            if id.is_empty() { &mut self.without_id } else { &mut self.without_event }.note(line);
            return Ok(());
        }
        let too_many = |error| reading.head.limit_error(line, error);
        let (trace, event) =
            (self.gathered.trace_of(id).map_err(too_many)?, self.alphabet.intern(event).map_err(too_many)?);
        self.gathered.push(reading, line, trace, event.index() as u32, order)
    }

    /// `row` is what the warnings call one.
    pub fn finish(self, reading: &mut Reading, row: &str) -> Result<Log, FileError> {
        reading.warn_of(self.without_id, row, "had no id");
        reading.warn_of(self.without_event, row, "had no event");
        self.gathered.finish(reading, self.alphabet)
    }
}
