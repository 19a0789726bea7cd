//! Pairs as the solvers see them: each window is a variable, and equal pairs are one pair with a weight.

use std::ops::{Deref, RangeInclusive};

use base::{LimitError, Meter, SettingError, Spent, Symbol};
use rustc_hash::FxHashMap;

use crate::lattice::Band;
use crate::rows::Rows;
use crate::window::WindowTable;
use crate::{Class, Morphism, MorphismError, Pairs, Scope, Width, limits};

/// The steps of a [`Meter`] that it takes to hash a pair or a rule into a large table, or to allocate for it.
const ENTRY_STEPS: usize = 16;

/// Why a solver gave no answer.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum SolveError {
    /// The problem is too large for the method.
    #[error(transparent)]
    Limit(#[from] LimitError),
    /// A setting is out of range.
    #[error(transparent)]
    Setting(#[from] SettingError),
    /// The class needs a symbol in every image, and the pairs offer none.
    #[error("every output is empty, so there is no very fine morphism to choose; use `class=fine`")]
    NoOutputSymbols,
    /// The solver's answer failed the independent check that every answer goes through.
    #[error("the solver's answer failed verification ({0}); this is a bug in fsmith, so please report it")]
    Unverified(String),
    /// The budget was spent before [`fit`](crate::fit()) had scored a first morphism. It takes very many or very long pairs.
    #[error("the time ran out before a first morphism was scored; raise `time=`, or use a part of the pairs")]
    OutOfTime,
}

impl From<Spent> for SolveError {
    fn from(_: Spent) -> Self {
        Self::OutOfTime
    }
}

impl From<MorphismError> for SolveError {
    fn from(error: MorphismError) -> Self {
        Self::Unverified(error.to_string())
    }
}

/// Distinct pairs over numbered windows. A solution is an image for each window.
pub(crate) struct Problem {
    /// The class whose solver applies.
    pub class: Class,
    /// The lengths worth trying for an image.
    pub lengths: RangeInclusive<usize>,
    /// The number of output symbols.
    pub symbols: usize,
    /// Each pair's windows, in order.
    pub inputs: Rows<u32>,
    pub outputs: Rows<Symbol>,
    /// How often each pair is listed.
    pub weights: Vec<u64>,
    /// Where each pair is first listed.
    pub lines: Vec<usize>,
    /// The pairs that each window occurs in.
    pub touching: Rows<u32>,
}

impl Problem {
    /// The problem, and the windows that its numbers stand for.
    pub fn new(
        pairs: &Pairs,
        scope: Scope,
        width: Width,
        meter: &mut Meter,
    ) -> Result<(Self, WindowTable), SolveError> {
        let mut numbers = FxHashMap::with_capacity_and_hasher(pairs.len(), Default::default());
        Self::numbered(pairs, scope, width, meter, move |pair, next| *numbers.entry(pair).or_insert(next))
    }

    /// The same with equal pairs left apart, for a solver that takes less time than finding them would.
    pub fn with_repeats(
        pairs: &Pairs,
        scope: Scope,
        width: Width,
        meter: &mut Meter,
    ) -> Result<(Self, WindowTable), SolveError> {
        Self::numbered(pairs, scope, width, meter, |_, next| next)
    }

    /// `number_of` is given a pair and the next free number, and gives that or an earlier pair's.
    fn numbered<'a>(
        pairs: &'a Pairs,
        scope: Scope,
        width: Width,
        meter: &mut Meter,
        mut number_of: impl FnMut((&'a [Symbol], &'a [Symbol]), usize) -> usize,
    ) -> Result<(Self, WindowTable), SolveError> {
        let mut windows = WindowTable::new(width);
        let (mut inputs, mut outputs) = (Rows::default(), Rows::default());
        let (mut weights, mut lines) = (Vec::new(), Vec::new());
        for pair in pairs.iter() {
            meter.count(ENTRY_STEPS + pair.input.len() * width.lookup_steps())?;
            let number = number_of((pair.input, pair.output), weights.len());
            if number == weights.len() {
                inputs.push(width.pad(pair.input).windows(width.cells()).map(|window| windows.intern(window) as u32));
                outputs.push(pair.output.iter().copied());
                weights.push(0);
                lines.push(pair.line);
                limits::WINDOWS.check(windows.len())?;
            }
            weights[number] += 1;
        }
        drop(number_of);
        let touching = inputs.inverted(windows.len(), meter)?;
        let (class, symbols, mut lengths) = (scope.narrowest(), pairs.outputs().len(), scope.lengths());
        if class == Class::Any {
            lengths = 0..=pairs.iter().map(|pair| pair.output.len()).max().unwrap_or(0).min(*lengths.end());
        }
        Ok((Self { class, lengths, symbols, inputs, outputs, weights, lines, touching }, windows))
    }

    /// The problem of some of the pairs, and the number that each of its windows has here.
    pub fn part(&self, pairs: &[usize], meter: &mut Meter) -> Result<(Self, Vec<usize>), Spent> {
        let (mut numbers, mut windows, mut inputs) = (FxHashMap::default(), Vec::new(), Rows::default());
        for &pair in pairs {
            meter.count(self.steps(pair))?;
            inputs.push(self.windows_of(pair).map(|window| {
                *numbers.entry(window).or_insert_with(|| {
                    windows.push(window);
                    windows.len() as u32 - 1
                })
            }));
        }
        let part = Self {
            class: self.class,
            lengths: self.lengths.clone(),
            symbols: self.symbols,
            touching: inputs.inverted(windows.len(), meter)?,
            inputs,
            outputs: pairs.iter().map(|&pair| self.outputs[pair].iter().copied()).collect(),
            weights: pairs.iter().map(|&pair| self.weights[pair]).collect(),
            lines: pairs.iter().map(|&pair| self.lines[pair]).collect(),
        };
        Ok((part, windows))
    }

    /// The fine problem in which window `w` becomes `2w` and `2w + 1`, one for each symbol of a two-symbol image.
    pub fn halved(&self, meter: &mut Meter) -> Result<Self, Spent> {
        let halves = |pair| self.windows_of(pair).flat_map(|window| [2 * window as u32, 2 * window as u32 + 1]);
        let inputs: Rows<u32> = self.pairs().map(halves).collect();
        Ok(Self {
            class: Class::Fine,
            lengths: Class::Fine.lengths(),
            symbols: self.symbols,
            touching: inputs.inverted(2 * self.windows(), meter)?,
            inputs,
            outputs: self.outputs.clone(),
            weights: self.weights.clone(),
            lines: self.lines.clone(),
        })
    }

    pub fn pairs(&self) -> std::ops::Range<usize> {
        0..self.weights.len()
    }

    pub fn windows(&self) -> usize {
        self.touching.len()
    }

    pub fn windows_of(&self, pair: usize) -> impl ExactSizeIterator<Item = usize> + Clone {
        self.inputs[pair].iter().map(|&window| window as usize)
    }

    pub fn pairs_with(&self, window: usize) -> impl ExactSizeIterator<Item = usize> + Clone {
        self.touching[window].iter().map(|&pair| pair as usize)
    }

    /// The places that a pair's alignments can reach, unless its length is beyond the class.
    pub fn band(&self, pair: usize) -> Option<Band> {
        Band::new(&self.lengths, self.inputs[pair].len(), self.outputs[pair].len())
    }

    /// The size of a pair's band.
    pub fn cells(&self, pair: usize) -> usize {
        self.band(pair).map_or(0, Band::cells)
    }

    /// The size of a table of edit distances between a pair's prefixes.
    pub fn edit_cells(&self, pair: usize) -> usize {
        (self.inputs[pair].len() + 1) * (self.outputs[pair].len() + 1)
    }

    /// All pairs, those with the fewest alignment cells for each symbol first.
    pub fn easiest_first(&self, meter: &mut Meter) -> Result<Vec<usize>, Spent> {
        let key =
            |pair: usize| [self.band(pair).map_or(0, Band::breadth), self.inputs[pair].len(), pair].map(|n| n as u32);
        let mut keys: Vec<[u32; 3]> = self.pairs().map(key).collect();
        meter.sort_by_key(&mut keys, &|&key| key)?;
        Ok(keys.into_iter().map(|[.., pair]| pair as usize).collect())
    }

    /// The steps of a [`Meter`] that it takes to read a pair's windows.
    pub fn steps(&self, pair: usize) -> usize {
        4 + self.inputs[pair].len()
    }

    /// The output symbols for each input symbol.
    pub fn mean_length(&self) -> f64 {
        self.outputs.items().len() as f64 / self.inputs.items().len().max(1) as f64
    }

    /// Each window of a pair with its part of the output, if images of these `lengths` add up to that.
    pub fn cut(&self, pair: usize, lengths: &[usize]) -> Option<impl Iterator<Item = (usize, &[Symbol])>> {
        let mut rest = &self.outputs[pair];
        let adds_up = self.windows_of(pair).map(|window| lengths[window]).sum::<usize>() == rest.len();
        let parts = self.windows_of(pair).map_while(move |window| Some((window, rest.split_off(..lengths[window])?)));
        adds_up.then_some(parts)
    }

    /// Whether a pair comes out right when each window has the image that `image_of` gives.
    pub fn holds<I: Deref<Target = [Symbol]>>(&self, pair: usize, image_of: impl Fn(usize) -> I) -> bool {
        let mut expected = self.outputs[pair].iter();
        self.windows_of(pair).all(|window| image_of(window).iter().all(|symbol| expected.next() == Some(symbol)))
            && expected.next().is_none()
    }

    /// A pair's output under `images`, written over `buffer`.
    pub fn predict<'b>(
        &self,
        pair: usize,
        images: &[impl Deref<Target = [Symbol]>],
        buffer: &'b mut Vec<Symbol>,
    ) -> &'b [Symbol] {
        buffer.clear();
        self.windows_of(pair).for_each(|window| images[window].iter().for_each(|&symbol| buffer.push(symbol)));
        buffer
    }
}

/// A rule for each window, in alphabetical order, that still lacks its image.
///
/// Building it is slow when windows are many, and filling it in is not. So a search that must end with a morphism builds
/// it first.
pub(crate) struct BlankRules {
    morphism: Morphism,
    /// The window of each rule.
    order: Vec<usize>,
}

impl BlankRules {
    pub fn new(pairs: &Pairs, windows: &WindowTable, meter: &mut Meter) -> Result<Self, SolveError> {
        let width = windows.width();
        let mut morphism = Morphism::new(pairs.inputs().clone(), pairs.outputs().clone(), pairs.split(), width)?;
        let mut order: Vec<usize> = (0..windows.len()).collect();
        meter.sort_by_key(&mut order, &|&number| (windows.window(number)[width.reach()], windows.window(number)))?;
        for &number in &order {
            meter.count(ENTRY_STEPS + width.lookup_steps())?;
            morphism.insert(windows.window(number), &[])?;
        }
        Ok(Self { morphism, order })
    }

    /// The morphism that gives each window its image.
    pub fn filled(mut self, images: &[impl Deref<Target = [Symbol]>]) -> Morphism {
        self.order.iter().enumerate().for_each(|(rule, &window)| self.morphism.set_image(rule, &images[window]));
        self.morphism
    }
}
