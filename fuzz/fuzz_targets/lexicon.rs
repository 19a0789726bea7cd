//! Lexicons and word lists.
#![no_main]

use fsmith::g2p::{Lexicon, WordList};

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let _ = Lexicon::parse(&fsmith_fuzz::text(bytes));
    let _ = WordList::new("fuzz", std::io::Cursor::new(bytes.to_vec()), Default::default()).count();
});
