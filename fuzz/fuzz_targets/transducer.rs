//! Transducer files. One that opens must print, equal itself, and read back as it is written.
#![no_main]

use fsmith::automata::Transducer;
use fsmith::base::Text;

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let Ok(transducer) = Transducer::from_json(&fsmith_fuzz::text(bytes)) else { return };
    assert!(!transducer.table().is_empty() && transducer.shortest_difference(&transducer).is_none());
    assert_eq!(Transducer::from_json(&Text::new("written", transducer.to_json())).expect("it can be read"), transducer);
});
