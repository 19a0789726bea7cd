//! The reductions that make these problems hard: 3SAT to FMC, and MAX-CUT to MAX-VFMC.

mod dimacs;
mod formula;
mod max_cut;
mod three_sat;

pub use formula::{Assignment, Formula, FormulaError};
pub use max_cut::MaxCut;
pub use three_sat::{Gadgets, Reduction};
