//! Network files. One that opens must run, and must read back as it is written.
#![no_main]

use fsmith::automata::Predictor;
use fsmith::r2bf::Network;

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let Ok(network) = Network::from_bytes("fuzz", &fsmith_fuzz::resealed(bytes)) else { return };
    let word: Vec<_> = network.signature().inputs().symbols().take(8).collect();
    network.output(&word);
    let written = network.to_bytes();
    assert_eq!(Network::from_bytes("written", &written).expect("what is written can be read").to_bytes(), written);
});
