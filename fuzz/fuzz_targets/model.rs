//! Letter-to-sound models. One that opens must answer, and must read back as it is written.
#![no_main]

use fsmith::g2p::{Model, Predictor};

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let Ok(model) = Model::from_bytes("fuzz", &fsmith_fuzz::resealed(bytes)) else { return };
    let predictor = Predictor::new(&model).nbest(3).expect("three is within the limit");
    for word in ["ceca", "", "abcdeikst", "é"] {
        assert!(!predictor.predict(word).pronunciations.is_empty());
    }
    let written = model.to_bytes();
    assert_eq!(Model::from_bytes("written", &written).expect("what is written can be read").to_bytes(), written);
});
