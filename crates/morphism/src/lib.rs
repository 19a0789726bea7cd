//! Learning string morphisms from unaligned pairs: the problems, solvers and reductions of Jansche's
//! *Learning Local Transductions Is Hard* (2004).
//!
//! ```
//! use base::{Budget, Split};
//! use morphism::{CheckSettings, Pairs, Verdict, check};
//!
//! let pairs = Pairs::new(Split::Chars, [("соль", "s o l"), ("лес", "l e s"), ("ось", "o s")])?;
//! let Verdict::Consistent(rules) = check(&pairs, &CheckSettings::default(), &Budget::unlimited())? else {
//!     panic!("a fine morphism gives these pairs");
//! };
//! assert_eq!(rules.translate("лось")?, ["l", "o", "s"]);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod any;
mod att;
mod check;
mod class;
#[cfg(test)]
mod enumeration;
mod fit;
mod lattice;
mod limits;
mod longer;
mod loss;
mod morphism;
mod pairs;
mod problem;
mod reduce;
mod rows;
mod stored;
mod support;
#[cfg(test)]
mod testing;
mod verify;
mod window;

pub use att::Att;
pub use check::{CheckSettings, Conflict, Verdict, check};
pub use class::{Class, Scope};
pub use fit::{Fit, FitSettings, Method, fit};
#[doc(hidden)]
pub use longer::{LongerRule, Wider, longer_rule, overlong, wider};
pub use loss::{Levenshtein, Loss, ZeroOne};
pub use morphism::{Morphism, MorphismError, NoRule};
pub use pairs::{Pair, Pairs, PairsFormat};
pub use problem::SolveError;
pub use reduce::{Assignment, Formula, FormulaError, Gadgets, MaxCut, Reduction};
pub use support::{Support, support};
pub use verify::{LossError, Mismatch, mistakes, risk, total_loss, verify};
pub use window::{Cell, Width};
