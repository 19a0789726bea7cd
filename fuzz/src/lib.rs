//! What the fuzz targets share.

use automata::{MachineFormat, machine_table, read_machine, shortest_difference, write_machine};
use base::Text;

/// Machines with more arcs than this are not drawn, which keeps the runs quick.
const MOST_DRAWN: usize = 12;

/// The bytes as a file's text. Bad UTF-8 is mended, so that few runs stop at the decoder.
pub fn text(bytes: &[u8]) -> Text {
    Text::new("fuzz", String::from_utf8_lossy(bytes))
}

/// If `text` holds a machine, every form of it must be written without a panic, and those that can be read back must
/// give the same behaviour.
pub fn check_machine(text: &Text) {
    let Ok((machine, _)) = read_machine(text) else { return };
    for format in [MachineFormat::Json, MachineFormat::Dot, MachineFormat::Att] {
        let Ok(written) = write_machine(&machine, format) else { continue };
        let (back, _) = read_machine(&Text::new("written", written)).expect("what is written can be read");
        assert_eq!(shortest_difference(&machine, &back), Ok(None), "{format:?}");
    }
    if machine.state_count() * machine.signature().inputs().len() <= MOST_DRAWN {
        machine_table(&machine);
        for format in [MachineFormat::Svg, MachineFormat::Mermaid, MachineFormat::Regex] {
            let _ = write_machine(&machine, format);
        }
    }
}
