//! Learning string morphisms from unaligned pairs: solvers and reductions.

mod loss;
mod morphism;
mod window;

pub use loss::{Levenshtein, Loss, ZeroOne};
pub use morphism::{Morphism, MorphismError, NoRule};
pub use window::{Cell, Width};
