//! What the fuzz targets share.

use fsmith::automata::{MachineFormat, machine_table, read_machine, shortest_difference, write_machine};
use fsmith::base::{Fingerprint, Text};
use safetensors::SafeTensors;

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
        use MachineFormat::{C, Mermaid, Python, Regex, Rust, Svg};
        for format in [Svg, Mermaid, Regex, Python, Rust, C] {
            let _ = write_machine(&machine, format);
        }
    }
}

/// A model file with its checksum put right, so that the fuzzer gets past it. Other bytes stay as they are.
///
/// It takes the sum of the first format version, which every reader accepts.
pub fn resealed(bytes: &[u8]) -> Vec<u8> {
    const KEY: &[u8] = br#"sha256\":\""#;
    let mut sealed = bytes.to_vec();
    let Ok(file) = SafeTensors::deserialize(bytes) else { return sealed };
    let (mut arrays, mut sum) = (file.tensors(), Fingerprint::default());
    arrays.sort_by(|one, other| one.0.cmp(&other.0));
    for (name, view) in arrays {
        sum.add(name).add(view.data());
    }
    let start = bytes.windows(KEY.len()).position(|window| window == KEY).map(|at| at + KEY.len());
    if let Some(place) = start.and_then(|start| sealed.get_mut(start..start + sum.hex().len())) {
        place.copy_from_slice(sum.hex().as_bytes());
    }
    sealed
}
