//! Lexicons and word lists. The modules are included by path, since their crate would bring in Burn.
#![no_main]
#![allow(dead_code)]

#[path = "../../crates/g2p/src/lexicon/mod.rs"]
mod lexicon;
#[path = "../../crates/g2p/src/spelling.rs"]
mod spelling;

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let _ = lexicon::Lexicon::parse(&fsmith_fuzz::text(bytes));
    let _ = lexicon::WordList::new("fuzz", std::io::Cursor::new(bytes.to_vec()), Default::default()).count();
});
