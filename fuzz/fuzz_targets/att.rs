//! Machines. The seeds are in AT&T text.
#![no_main]

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| fsmith_fuzz::check_machine(&fsmith_fuzz::text(bytes)));
