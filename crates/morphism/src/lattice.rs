//! The alignments of one pair, as paths through a grid.
//!
//! Cell `(step, place)` means that the first `step` windows have given the first `place` output symbols. An arc gives
//! one window a span of the output. Each occurrence of a window is aligned by itself, so a path is a morphism only if
//! repeated windows agree.
//!
//! A pass over the grid costs the input's length times the output's.

use std::ops::{Range, RangeInclusive};

use base::Symbol;

/// The most cells that one pair's lattice may have. Solvers treat a larger pair as a black box.
pub(crate) const LARGEST: usize = 1 << 22;

/// The cells that lie between the start and the end by length alone.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Band {
    steps: usize,
    places: usize,
    shortest: usize,
    longest: usize,
}

impl Band {
    /// None if `steps` images of these `lengths` cannot make `places` symbols.
    pub fn new(lengths: &RangeInclusive<usize>, steps: usize, places: usize) -> Option<Self> {
        let (shortest, longest) = (*lengths.start(), *lengths.end());
        (shortest * steps..=longest * steps).contains(&places).then_some(Self { steps, places, shortest, longest })
    }

    /// The places that can be reached after `step` windows.
    #[inline]
    pub fn row(self, step: usize) -> Range<usize> {
        let left = self.steps - step;
        let first = (step * self.shortest).max(self.places.saturating_sub(left * self.longest));
        first..(step * self.longest).min(self.places - left * self.shortest) + 1
    }

    /// The length of the longest row, or a little more.
    pub fn breadth(self) -> usize {
        (self.places - self.steps * self.shortest).min(self.steps * self.longest - self.places) + 1
    }

    pub fn cells(self) -> usize {
        (self.steps + 1).saturating_mul(self.breadth())
    }
}

/// The arcs of up to two symbols that lie on some whole path. One value serves pair after pair, to keep its memory.
#[derive(Default)]
pub(crate) struct Lattice {
    band: Band,
    /// For each cell, bit `k` says that an arc of length `k` leaves it.
    exits: Vec<u8>,
}

impl Lattice {
    const END: u8 = 1 << 6;
    const REACHED: u8 = 1 << 7;

    /// Finds the paths whose every arc passes `allows(step, image)`, and says whether there is one.
    pub fn build(&mut self, band: Band, output: &[Symbol], allows: impl Fn(usize, &[Symbol]) -> bool) -> bool {
        let breadth = band.breadth();
        self.band = band;
        self.exits.clear();
        self.exits.resize(band.cells(), 0);
        self.exits[band.steps * breadth] = Self::END;
        for step in (0..band.steps).rev() {
            let (here, below) = self.exits[step * breadth..].split_at_mut(breadth);
            let (row, next) = (band.row(step), band.row(step + 1));
            for (end, _) in next.zip(below).filter(|(_, exits)| **exits != 0) {
                for length in band.shortest..band.longest.min(end) + 1 {
                    if row.contains(&(end - length)) && allows(step, &output[end - length..end]) {
                        here[end - length - row.start] |= 1 << length;
                    }
                }
            }
        }
        if self.exits[0] == 0 {
            return false;
        }
        self.exits[0] |= Self::REACHED;
        for step in 0..band.steps {
            let (here, below) = self.exits[step * breadth..].split_at_mut(breadth);
            let next = band.row(step + 1).start;
            for (place, exits) in band.row(step).zip(here) {
                *exits = if *exits & Self::REACHED == 0 { 0 } else { *exits };
                Self::spans(place, *exits).for_each(|span| below[span.end - next] |= Self::REACHED);
            }
        }
        true
    }

    #[inline]
    fn spans(place: usize, exits: u8) -> impl Iterator<Item = Range<usize>> + Clone {
        (0..3).filter(move |length| exits & (1 << length) != 0).map(move |length| place..place + length)
    }

    /// The spans that the window at `step` can give when it starts at `place`, which must be in its row.
    pub fn arcs_from(&self, step: usize, place: usize) -> impl Iterator<Item = Range<usize>> + Clone + use<> {
        Self::spans(place, self.exits[step * self.band.breadth() + place - self.band.row(step).start])
    }

    /// The spans that the window at `step` can give, in order of their start.
    pub fn arcs(&self, step: usize) -> impl Iterator<Item = Range<usize>> + Clone {
        let exits = &self.exits[step * self.band.breadth()..];
        self.band.row(step).zip(exits).flat_map(|(place, &exits)| Self::spans(place, exits))
    }
}
