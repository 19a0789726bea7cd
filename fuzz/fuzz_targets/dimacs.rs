//! DIMACS formulas, and their reductions.
#![no_main]

use fsmith::morphism::{Formula, Gadgets, Reduction};

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    if let Ok((formula, _)) = Formula::parse(&fsmith_fuzz::text(bytes)) {
        for gadgets in [Gadgets::Paper, Gadgets::Unary] {
            let _ = Reduction::new(&formula, gadgets);
        }
    }
});
