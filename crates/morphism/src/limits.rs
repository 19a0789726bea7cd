//! The sizes past which this crate refuses work, beside those of [`base::limits`].

use base::limits::Limit;

const TRY_LOCAL: &str = "try `fit` with `method=local`, or cut the strings into shorter pairs";

/// Pairs in a dictionary.
pub const PAIRS: Limit = Limit::new(10_000_000, "pairs", "use a part of the pairs");
/// Symbols in all the inputs and outputs of a dictionary.
pub const PAIR_SYMBOLS: Limit = Limit::new(200_000_000, "symbols in all the pairs", "use a part of the pairs");
/// Distinct windows, each of which needs a rule.
pub const WINDOWS: Limit = Limit::new(2_000_000, "distinct windows", "use a smaller `window=`");
/// Cells in the SAT encoding of the pairs that propagation leaves open. A cell is a place that an input symbol can
/// reach in its output.
pub const ENCODING_CELLS: Limit = Limit::new(1_500_000, "alignment cells in a SAT encoding", TRY_LOCAL);
/// Cells in the tables of the exact search's lower bound.
pub const BOUND_CELLS: Limit = Limit::new(50_000_000, "alignment cells in an exact search", TRY_LOCAL);
/// Images that a search among those of any length has to choose from, over all windows.
pub const CANDIDATES: Limit =
    Limit::new(20_000_000, "candidate images", "give `longest=`, or add pairs until they fix the images' lengths");
/// The sum of input length times output length, under any loss but zero-one.
pub const EDIT_CELLS: Limit = Limit::new(
    4_000_000_000,
    "cells in the edit tables of all the pairs",
    "use `loss=zero-one`, or cut the strings into shorter pairs",
);
/// The highest number that a formula may give a variable.
pub const VARIABLE_NUMBER: Limit =
    Limit::new(1_000_000_000, "for the number of a variable", "number the variables from 1");
/// Input symbols in the pairs of a reduction, which share one alphabet.
pub const REDUCTION_SYMBOLS: Limit = Limit::new(
    base::limits::ALPHABET.most(),
    "input symbols in a reduction",
    "use a smaller formula, or `unary=true`, which needs a quarter as many symbols for a clause",
);
