//! Pairs of strings, for morphisms.
#![no_main]

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let _ = fsmith::morphism::Pairs::parse(&fsmith_fuzz::text(bytes), Default::default());
});
