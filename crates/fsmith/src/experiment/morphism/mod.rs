//! The studies of the morphism solvers. `docs/morphism-results.md` has their results.

mod clause_ratio;
mod local_search;
mod padding;

pub use clause_ratio::ClauseRatio;
pub use local_search::LocalSearch;
pub use padding::Padding;
