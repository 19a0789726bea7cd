//! Recorded states. A file that opens must give a machine or an error.
#![no_main]

use std::time::Duration;

use fsmith::base::Budget;
use fsmith::files::Recording;
use fsmith::jobs::net::distil_recording;

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let Ok((recording, _)) = Recording::from_bytes("fuzz", bytes) else { return };
    if let Ok(found) =
        distil_recording(&recording, &Default::default(), &Budget::of(Duration::from_millis(50)), &|_| {})
    {
        assert!(found.plot().ends_with("</svg>\n"));
    }
});
