//! The files of `probe`: a list of inputs, and the answers in a checkpoint.
#![no_main]

use fsmith::probe::{CHECKPOINT_FILE, Probe, Settings, Simulated};

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let _ = fsmith::jobs::read_inputs(&fsmith_fuzz::text(bytes));
    let (door, _) =
        fsmith::automata::read_machine(&fsmith_fuzz::text(include_bytes!("../../examples/door-a.dot"))).unwrap();
    let (folder, mut settings) = (tempfile::tempdir().unwrap(), Settings::default());
    std::fs::write(folder.path().join(CHECKPOINT_FILE), bytes).unwrap();
    settings.budget = Some(300);
    let mut system = Simulated::new(&door);
    let run = Probe::new([&mut system], &settings).checkpoint(folder.path(), "door.dot");
    let _ = fsmith::jobs::probe(run, door.signature()).map(|probed| probed.to_string());
});
