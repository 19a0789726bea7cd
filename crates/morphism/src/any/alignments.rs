//! The alignments of one pair in which each window takes one of its candidates.
//!
//! A [`Lattice`](crate::lattice::Lattice) tries every length at every cell, which suits only short images. Here the
//! sorted candidates are followed as a trie, from the places that can be reached.

use base::Symbol;

/// A pair with more arcs than this is not followed until its windows have fewer candidates.
const MOST_ARCS: usize = 4_000_000;

/// The images that a window may still have.
#[derive(Clone, Default)]
pub(super) struct Candidates<'a> {
    /// Sorted, and distinct.
    pub images: Vec<&'a [Symbol]>,
    pub shortest: usize,
    pub longest: usize,
}

impl<'a> Candidates<'a> {
    pub fn new(images: Vec<&'a [Symbol]>) -> Self {
        let lengths = || images.iter().map(|image| image.len());
        Self { shortest: lengths().min().unwrap_or(0), longest: lengths().max().unwrap_or(0), images }
    }

    /// Calls `found` with the number and the length of each image that `text` starts with. Returns the steps taken.
    fn prefixes_of(&self, text: &[Symbol], mut found: impl FnMut(usize, usize)) -> usize {
        let (mut first, mut rest, mut depth) = (0, &self.images[..], 0);
        while rest.len() > 1 {
            if rest[0].len() == depth {
                found(first, depth);
                (first, rest) = (first + 1, &rest[1..]);
            }
            let Some(&next) = text.get(depth) else { return 1 + 2 * depth };
            let skipped = rest.partition_point(|image| image[depth] < next);
            (first, rest) = (first + skipped, &rest[skipped..]);
            rest = &rest[..rest.partition_point(|image| image[depth] == next)];
            depth += 1;
        }
        if let [image] = rest
            && text.starts_with(image)
        {
            found(first, image.len());
        }
        1 + 2 * depth + rest.first().map_or(0, |image| image.len() / 16)
    }
}

/// What is known of a pair.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Prospect {
    /// No candidates give it.
    Lost,
    /// Only those that [`Alignments::usable`] lists can.
    Aligned,
    /// It has too many alignments to tell.
    Unknown,
}

#[derive(Clone, Copy)]
struct Arc {
    step: u32,
    from: u32,
    to: u32,
    candidate: u32,
}

/// One value serves pair after pair, to keep its memory.
#[derive(Default)]
pub(super) struct Alignments {
    arcs: Vec<Arc>,
    places: [Vec<u32>; 2],
    /// For each place of the output, the last visit that marked it.
    marks: Vec<u64>,
    visit: u64,
    /// A window, a candidate and a step.
    uses: Vec<[u32; 3]>,
    windows: Vec<u32>,
    /// The steps that the last pair took.
    pub work: usize,
}

impl Alignments {
    pub fn follow(&mut self, input: &[u32], output: &[Symbol], all: &[Candidates]) -> Prospect {
        let Self { arcs, places: [here, next], marks, visit, uses, work, .. } = self;
        let each = || input.iter().map(|&window| &all[window as usize]);
        let (mut least, mut most) =
            each().fold((0, 0), |(least, most), own| (least + own.shortest, most + own.longest));
        *work = 4 + 2 * input.len();
        marks.resize(marks.len().max(output.len() + 1), 0);
        arcs.clear();
        uses.clear();
        here.clear();
        here.push(0);
        for (step, candidates) in (0..).zip(each()) {
            (least, most, *visit) = (least - candidates.shortest, most - candidates.longest, *visit + 1);
            next.clear();
            for &from in here.iter() {
                *work += candidates.prefixes_of(&output[from as usize..], |candidate, length| {
                    let to = from as usize + length;
                    if (least..=most).contains(&(output.len() - to)) {
                        arcs.push(Arc { step, from, to: to as u32, candidate: candidate as u32 });
                        if std::mem::replace(&mut marks[to], *visit) != *visit {
                            next.push(to as u32);
                        }
                    }
                });
                if arcs.len() > MOST_ARCS {
                    return Prospect::Unknown;
                }
            }
            std::mem::swap(here, next);
        }
        if !here.contains(&(output.len() as u32)) {
            return Prospect::Lost;
        }
        for arcs in arcs.chunk_by(|a, b| a.step == b.step).rev() {
            *visit += 1;
            here.drain(..).for_each(|place| marks[place as usize] = *visit);
            for arc in arcs.iter().filter(|arc| marks[arc.to as usize] == *visit) {
                here.push(arc.from);
                uses.push([input[arc.step as usize], arc.candidate, arc.step]);
            }
        }
        *work += arcs.len() + 4 * uses.len();
        Prospect::Aligned
    }

    /// Calls `found` with each window and candidate that can stand at all of that window's places in `input`.
    pub fn usable(&mut self, input: &[u32], mut found: impl FnMut(usize, usize)) {
        self.uses.sort_unstable();
        self.uses.dedup();
        self.windows.clear();
        self.windows.extend_from_slice(input);
        self.windows.sort_unstable();
        for (uses, places) in self.uses.chunk_by(|a, b| a[0] == b[0]).zip(self.windows.chunk_by(|a, b| a == b)) {
            for uses in uses.chunk_by(|a, b| a[1] == b[1]).filter(|uses| uses.len() == places.len()) {
                found(uses[0][0] as usize, uses[0][1] as usize);
            }
        }
    }
}
