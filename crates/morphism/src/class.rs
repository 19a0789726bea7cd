//! The classes of morphisms that a solver may choose from (Jansche, section 2.2).

use std::ops::{Deref, RangeInclusive};
use std::str::FromStr;

use base::{SettingError, Symbol};
use serde::{Deserialize, Serialize};

/// How long an image may be. A class constrains a solver; a [`Morphism`](crate::Morphism) holds images of any length.
#[derive(
    Clone,
    Copy,
    Debug,
    Default,
    PartialEq,
    Eq,
    Serialize,
    Deserialize,
    strum::Display,
    strum::IntoStaticStr,
    strum::VariantArray,
)]
#[serde(rename_all = "kebab-case")]
#[strum(serialize_all = "kebab-case")]
#[non_exhaustive]
pub enum Class {
    /// Exactly one symbol.
    VeryFine,
    /// One symbol or none.
    #[default]
    Fine,
    /// Up to two symbols.
    UpToTwo,
}

impl Class {
    /// The lengths that an image may have.
    pub const fn lengths(self) -> RangeInclusive<usize> {
        match self {
            Self::VeryFine => 1..=1,
            Self::Fine => 0..=1,
            Self::UpToTwo => 0..=2,
        }
    }

    /// The lengths that the output of `steps` input symbols may have.
    pub const fn output_lengths(self, steps: usize) -> RangeInclusive<usize> {
        *self.lengths().start() * steps..=*self.lengths().end() * steps
    }

    pub(crate) fn deletes(self) -> bool {
        self.lengths().contains(&0)
    }

    /// Every image over `symbols` output symbols, shortest first.
    pub(crate) fn images(self, symbols: usize) -> impl Iterator<Item = Image> {
        let all = move || (0..symbols).map(Symbol::new);
        let doubles = all().flat_map(move |first| all().map(move |second| Image::of(&[first, second])));
        std::iter::once(Image::EMPTY)
            .chain(all().map(|symbol| Image::of(&[symbol])))
            .chain(doubles)
            .skip_while(move |image| image.len() < *self.lengths().start())
            .take_while(move |image| image.len() <= *self.lengths().end())
    }
}

impl FromStr for Class {
    type Err = SettingError;

    fn from_str(name: &str) -> Result<Self, SettingError> {
        base::choose("class", name)
    }
}

/// An image while a solver works on it: at most two symbols, held in place.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) struct Image {
    length: u16,
    symbols: [Symbol; 2],
}

impl Image {
    pub const EMPTY: Self = Self { length: 0, symbols: [Symbol::new(0); 2] };

    #[inline]
    pub fn of(symbols: &[Symbol]) -> Self {
        debug_assert!(symbols.len() <= 2);
        let at = |index: usize| symbols.get(index).copied().unwrap_or_default();
        Self { length: symbols.len() as u16, symbols: [at(0), at(1)] }
    }
}

impl Deref for Image {
    type Target = [Symbol];

    #[inline]
    fn deref(&self) -> &[Symbol] {
        &self.symbols[..usize::from(self.length)]
    }
}
