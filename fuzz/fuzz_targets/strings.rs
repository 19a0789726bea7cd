//! The strings that `predict` takes. The first byte picks the machine's symbols.
#![no_main]

use fsmith::automata::{SampleOptions, Signature, read_strings};
use fsmith::base::Alphabet;

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let Some((&choice, bytes)) = bytes.split_first() else { return };
    let names = [["0", "1"], ["a", ","], ["a", " "], ["open", "x y"]][usize::from(choice) % 4];
    let signature = Signature::dfa(Alphabet::new(names).expect("the names differ"));
    let _ = read_strings(&fsmith_fuzz::text(bytes), &SampleOptions::default(), &signature);
});
