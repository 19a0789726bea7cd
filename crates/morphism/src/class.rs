//! The classes of morphisms that a solver may choose from (Jansche, section 2.2).

use std::fmt;
use std::hash::Hash;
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
    /// Any number of symbols.
    Any,
}

impl Class {
    /// The lengths that an image may have.
    pub const fn lengths(self) -> RangeInclusive<usize> {
        match self {
            Self::VeryFine => 1..=1,
            Self::Fine => 0..=1,
            Self::UpToTwo => 0..=2,
            Self::Any => 0..=usize::MAX,
        }
    }

    /// The lengths that the output of `steps` input symbols may have.
    pub const fn output_lengths(self, steps: usize) -> RangeInclusive<usize> {
        *self.lengths().start() * steps..=self.lengths().end().saturating_mul(steps)
    }

    /// The narrowest class with images of no symbols and of `length`.
    #[doc(hidden)]
    pub fn reaching(length: usize) -> Self {
        [Self::Fine, Self::UpToTwo].into_iter().find(|class| class.lengths().contains(&length)).unwrap_or(Self::Any)
    }

    pub(crate) fn deletes(self) -> bool {
        self.lengths().contains(&0)
    }

    /// Every image of up to two of `symbols` output symbols, shortest first.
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

/// A class, with the cap that `longest=` puts on [`Class::Any`]. It displays as in "the class fine".
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
pub struct Scope {
    class: Class,
    #[serde(skip_serializing_if = "Option::is_none")]
    longest: Option<usize>,
}

impl Scope {
    /// Fails if `longest` is 0, or comes with a class that has a cap of its own.
    pub fn new(class: Class, longest: Option<usize>) -> Result<Self, SettingError> {
        if let Some(longest) = longest {
            SettingError::require(longest > 0, "longest", longest, "at least 1")?;
            SettingError::require(class == Class::Any, "class", class, "any, since `longest=` is given")?;
        }
        Ok(Self { class, longest })
    }

    /// The settings that turn this into all of `class`, as a message names them.
    #[doc(hidden)]
    pub fn widened_to(self, class: Class) -> String {
        format!("`class={class}`{}", if self.longest.is_some() { " without `longest=`" } else { "" })
    }

    /// The lengths that an image may have.
    pub fn lengths(self) -> RangeInclusive<usize> {
        self.longest.map_or(self.class.lengths(), |longest| 0..=longest)
    }

    /// The lengths that the output of `steps` input symbols may have.
    pub fn output_lengths(self, steps: usize) -> RangeInclusive<usize> {
        self.lengths().start() * steps..=self.lengths().end().saturating_mul(steps)
    }

    /// The narrowest class that has all of these morphisms. Its solver is the one to use.
    pub(crate) fn narrowest(self) -> Class {
        self.longest.map_or(self.class, Class::reaching)
    }
}

impl From<Class> for Scope {
    fn from(class: Class) -> Self {
        Self { class, longest: None }
    }
}

impl fmt::Display for Scope {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "the class {}", self.class)?;
        self.longest.iter().try_for_each(|longest| write!(f, " with `longest={longest}`"))
    }
}

/// An image as local search holds it: an [`Image`], or a part of an output if it may be longer.
pub(crate) trait Held<'a>: Copy + Ord + Hash + Deref<Target = [Symbol]> {
    fn hold(symbols: &'a [Symbol]) -> Self;
}

impl Held<'_> for Image {
    #[inline]
    fn hold(symbols: &[Symbol]) -> Self {
        Self::of(symbols)
    }
}

impl<'a> Held<'a> for &'a [Symbol] {
    fn hold(symbols: &'a [Symbol]) -> Self {
        symbols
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
