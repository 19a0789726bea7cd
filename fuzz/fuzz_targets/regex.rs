//! Patterns. Each is made a DFA, and that a pattern again, which must have the same language.
#![no_main]

use fsmith::automata::{MachineFormat, from_regex, shortest_difference, write_machine};

libfuzzer_sys::fuzz_target!(|pattern: &str| {
    // Counts and Unicode's classes only make large DFAs, slowly.
    if pattern.len() > 24 || pattern.contains(['{', '\\']) {
        return;
    }
    let Ok(machine) = from_regex(pattern, None) else { return };
    if machine.state_count() <= 10 {
        let written = write_machine(&machine, MachineFormat::Regex).expect("a small DFA has a short pattern");
        let back = from_regex(written.trim_end(), Some(machine.signature().inputs())).expect("what is written parses");
        assert_eq!(shortest_difference(&machine, &back), Ok(None));
    }
});
