//! Floors under one pair's edit distance, while some of its windows have no image yet.
//!
//! An open window may give another image at each occurrence. That makes the floor a shortest path, found from both
//! ends so that one occurrence of one window can be priced for every image at once. Images have at most one symbol.
//!
//! It is Wagner and Fischer's (1974) table, at a cost of the input's length times the output's.

use base::Symbol;

use crate::class::Image;

/// One pair, with one of its open windows singled out.
pub(super) struct Question<'a> {
    pub input: &'a [u32],
    pub output: &'a [Symbol],
    /// By window. None is open.
    pub images: &'a [Option<Image>],
    /// Where the singled-out window occurs.
    pub step: usize,
    /// Whether an open window may give nothing.
    pub deletes: bool,
}

/// The floor for each image of the singled-out window.
#[derive(Default)]
pub(super) struct Floors {
    /// For any image that is not listed.
    pub usual: u32,
    pub lower: Vec<(Image, u32)>,
    rows: [Vec<u32>; 2],
}

impl Floors {
    /// Whether [`of_matches`](Self::of_matches) can take an output of this length.
    pub fn can_match(length: usize) -> bool {
        length < u64::BITS as usize
    }

    fn note(&mut self, image: Image, floor: u32) {
        match self.lower.iter_mut().find(|(listed, _)| *listed == image) {
            Some((_, listed)) => *listed = floor.min(*listed),
            None => self.lower.extend((floor < self.usual).then_some((image, floor))),
        }
    }

    /// Tells only 0 from more, with a bit for each place in the output.
    pub fn of_matches(&mut self, Question { input, output, images, step, deletes }: &Question) {
        let all = (1_u64 << output.len()) - 1;
        // The places at which a window can give the next symbol, and those at which it can give nothing.
        let exits = |window: &u32| match images[*window as usize].as_deref() {
            None => (all, if *deletes { u64::MAX } else { 0 }),
            Some([]) => (0, u64::MAX),
            Some([own, ..]) => (output.iter().rev().fold(0, |bits, symbol| bits << 1 | u64::from(symbol == own)), 0),
        };
        let alive = |places: u64| (places != 0).then_some(places);
        let before =
            input[..*step].iter().map(exits).try_fold(1, |at, (give, stay)| alive((at & give) << 1 | at & stay));
        let mut rest = input[step + 1..].iter().rev().map(exits);
        let after = before.and_then(|_| rest.try_fold(all + 1, |at, (give, stay)| alive(at >> 1 & give | at & stay)));
        self.usual = 1;
        self.lower.clear();
        let Some((before, after)) = before.zip(after) else { return };
        if *deletes && before & after != 0 {
            self.note(Image::EMPTY, 0);
        }
        let mut places = before & after >> 1;
        while places != 0 {
            self.note(Image::of(&[output[places.trailing_zeros() as usize]]), 0);
            places &= places - 1;
        }
    }

    /// Takes time in proportion to the input's length times the output's.
    pub fn of_edits(&mut self, question: &Question) {
        let Question { input, output, step, .. } = *question;
        let [mut before, mut after] = std::mem::take(&mut self.rows);
        question.distances(input[..step].iter(), output.iter(), &mut before);
        question.distances(input[step + 1..].iter().rev(), output.iter().rev(), &mut after);
        after.reverse();
        let without = before.iter().zip(&after).map(|(head, tail)| head + tail).min().unwrap_or(0);
        let through = before.iter().zip(&after[1..]).map(|(head, tail)| head + tail);
        self.usual = through.clone().fold(without, u32::min) + 1;
        self.lower.clear();
        if question.deletes {
            self.note(Image::EMPTY, without);
        }
        for (&symbol, floor) in output.iter().zip(through) {
            if floor < self.usual {
                self.note(Image::of(&[symbol]), floor);
            }
        }
        self.rows = [before, after];
    }
}

impl Question<'_> {
    /// The fewest edits between what `windows` can give and each prefix of `output`.
    fn distances<'a>(
        &self,
        windows: impl Iterator<Item = &'a u32>,
        output: impl ExactSizeIterator<Item = &'a Symbol> + Clone,
        row: &mut Vec<u32>,
    ) {
        row.clear();
        row.extend(0..=output.len() as u32);
        for image in windows.map(|&window| self.images[window as usize]).filter(|&image| image != Some(Image::EMPTY)) {
            let (own, skip) = (image.map(|image| image[0]), u32::from(image.is_some() || !self.deletes));
            let mut diagonal = row[0];
            row[0] += skip;
            let mut left = row[0];
            for (cell, &symbol) in row[1..].iter_mut().zip(output.clone()) {
                left = (diagonal + u32::from(own.is_some_and(|own| own != symbol))).min(*cell + skip).min(left + 1);
                diagonal = std::mem::replace(cell, left);
            }
        }
    }
}
