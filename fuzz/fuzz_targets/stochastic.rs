//! The models of logs. One that opens must score any trace, and must read back as it is written.
#![no_main]

use fsmith::base::Text;
use fsmith::logs::{Log, Model};

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let Ok(model) = Model::from_json(&fsmith_fuzz::text(bytes)) else { return };
    let known: Vec<&str> = model.events().names().iter().map(String::as_str).collect();
    let log = Log::from_traces([vec![], vec!["new"], known.repeat(2)]).expect("three traces are within the limits");
    assert!(model.score(&log).iter().all(|score| score.bits.is_finite()));
    assert!(model.reasons(&log, &[0, 1, 2]).iter().all(|reason| !reason.is_empty()));
    assert!(model.threshold(0.001).is_ok_and(|threshold| !threshold.is_nan()));
    assert_eq!(Model::from_json(&Text::new("written", model.to_json())), Ok(model));
});
