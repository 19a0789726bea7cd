//! Pictures of machines, drawn with no other program.
//!
//! A [`View`] picks a part of the machine. What holds in most of that part goes into a legend, and the exceptions become
//! arrows. Ever more is folded and shortened until the picture fits a screen.
//!
//! The layout is that of Sugiyama, Tagawa and Toda (1981): states go in columns, each column is ordered to avoid
//! crossings, and heights are chosen to keep arrows straight. Labels have columns of their own, so none overlaps another.
//! Long arrows to one state merge once they are past their labels. A picture that runs downwards is the same, transposed.

mod access;
mod bundle;
mod curve;
mod fold;
mod grid;
mod layout;
mod legend;
mod notation;
mod order;
mod part;
mod place;
mod scene;
mod shorten;
mod svg;
#[cfg(test)]
mod tests;
mod text;

pub(crate) use self::bundle::{bundles, bundles_in};
pub(crate) use self::notation::{as_class, is_character};
pub(crate) use self::part::Part;
pub use self::part::View;
pub(crate) use self::shorten::Names;
pub(crate) use self::svg::to_svg;
pub use self::text::escape_markup;
use crate::{Evidence, ExportError, Graph, Machine};

/// A machine as SVG. With the `evidence` for it, an arrow is thicker the more examples take it.
///
/// ```
/// let mut view = automata::View::default();
/// view.focus = Some("s1".to_owned());
/// let svg = automata::picture(&automata::tomita::language(4).unwrap(), None, &view)?;
/// assert!(svg.contains("3 of 4 states"));
/// # Ok::<(), automata::ExportError>(())
/// ```
pub fn picture(machine: &Machine, evidence: Option<&Evidence>, view: &View) -> Result<String, ExportError> {
    to_svg(Graph { evidence, view, ..machine.into() })
}
