//! Pictures of machines, drawn with no other program.
//!
//! The layout is that of Sugiyama, Tagawa and Toda (1981), from left to right: states go in columns, each column is
//! ordered to avoid crossings, and heights are chosen to keep arrows straight.
//! Labels have columns of their own, so none overlaps another.
//! Long arrows to one state merge once they are past their labels, which keeps large machines legible.

mod bundle;
mod curve;
mod grid;
mod order;
mod place;
mod svg;

pub(crate) use self::bundle::bundles;
pub use self::svg::escape_markup;
pub(crate) use self::svg::to_svg;
