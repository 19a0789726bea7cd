//! Machine files. JSON, DOT and AT&T text go both ways; the other forms are only written.

mod att;
mod code;
mod dot;
mod draft;
mod json;
mod mermaid;
mod table;
#[cfg(test)]
mod tests;

use std::path::Path;

use base::limits::{FILE_BYTES, Limit};
use base::{Fault, FileError, Text, Warning, files};

pub(crate) use self::table::graph_table;
pub use self::table::machine_table;
use crate::picture::Part;
use crate::{ExportError, Graph, Kind, Machine};

/// A file's text is put together in memory.
const WRITTEN_BYTES: Limit = Limit::new(
    1 << 30,
    "bytes in a machine's file",
    "write .att if most arcs are missing and otherwise .json, or shorten the symbols",
);

/// The forms in which a machine is written.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum MachineFormat {
    /// Our own versioned JSON, which keeps everything.
    Json,
    /// Graphviz's language, as AALpy and LearnLib use it.
    Dot,
    /// AT&T text, for OpenFst. It does not keep state names or marks on guessed arcs.
    Att,
    /// A picture.
    Svg,
    /// A Mermaid flowchart, for Markdown.
    Mermaid,
    /// A regular expression for a DFA's language.
    Regex,
    /// A Python function that runs the machine.
    Python,
    /// A Rust function that runs the machine.
    Rust,
    /// A C function that runs the machine.
    C,
}

impl MachineFormat {
    /// The form that the extension of `path` stands for.
    pub fn from_path(path: &Path) -> Result<Self, FileError> {
        match path.extension().unwrap_or_default().to_string_lossy().to_lowercase().as_str() {
            "json" => Ok(Self::Json),
            "dot" | "gv" => Ok(Self::Dot),
            "att" => Ok(Self::Att),
            "svg" => Ok(Self::Svg),
            "mmd" | "mermaid" => Ok(Self::Mermaid),
            "regex" => Ok(Self::Regex),
            "py" => Ok(Self::Python),
            "rs" => Ok(Self::Rust),
            "c" => Ok(Self::C),
            _ => {
                let remedy = "end the name in .json, .dot, .att, .svg, .mmd, .regex, .py, .rs or .c";
                Err(FileError::new(Fault::Mismatch, path.display(), "its extension names no form of machine", remedy))
            }
        }
    }

    /// Whether this is a picture, which a [`View`](crate::View) shapes.
    pub fn is_picture(self) -> bool {
        matches!(self, Self::Svg | Self::Mermaid)
    }

    /// Whether this is a function in a programming language.
    pub fn is_code(self) -> bool {
        matches!(self, Self::Python | Self::Rust | Self::C)
    }

    /// Fails if no machine of this kind can be written in this form.
    pub fn check_kind(self, kind: Kind) -> Result<(), ExportError> {
        if self == Self::Regex && kind != Kind::Dfa {
            let cause = format!("a regular expression can describe a DFA, but not a {kind}");
            return Err(ExportError::unsuitable(cause, "write .json, .dot, .att, .svg or .mmd"));
        }
        Ok(())
    }
}

/// Reads JSON, DOT or AT&T text. The content tells which.
///
/// ```
/// use automata::{MachineFormat, read_machine, write_machine};
/// use base::Text;
///
/// let dot = "digraph { __start0 -> off; off -> on [label=\"press/light\"]; on -> off [label=\"press/dark\"] }";
/// let (machine, _warnings) = read_machine(&Text::new("switch.dot", dot))?;
/// assert_eq!(write_machine(&machine, MachineFormat::Att)?, "0\t1\tpress\tlight\n0\n1\t0\tpress\tdark\n1\n");
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub fn read_machine(text: &Text) -> Result<(Machine, Vec<Warning>), FileError> {
    read_machine_as(text, None)
}

/// As [`read_machine`]. `kind` settles what DOT or AT&T text leaves in doubt, and a file of another kind is an error.
pub fn read_machine_as(text: &Text, kind: Option<Kind>) -> Result<(Machine, Vec<Warning>), FileError> {
    let Some((line, first)) = text.filled_lines().next() else {
        return Err(text.file_error("it is empty", "give a machine in JSON, DOT or AT&T text"));
    };
    let (machine, warnings) = if first.trim_start().starts_with('{') {
        (json::read(text)?, Vec::new())
    } else if dot::is_dot(text) {
        dot::read(text, kind)?
    } else if first.split_whitespace().next().is_some_and(|word| word.parse::<u64>().is_ok()) {
        att::read(text, kind)?
    } else {
        let remedy = "give a machine in one of those forms (pictures and regular expressions cannot be read back), \
                      and check the order of the arguments";
        let error = FileError::new(Fault::Mismatch, text.name(), "this is not JSON, DOT or AT&T text", remedy);
        return Err(error.at_line(line));
    };
    match kind.filter(|&kind| kind != machine.kind()) {
        Some(kind) => Err(other_kind(text, machine.kind(), kind)),
        None => Ok((machine, warnings)),
    }
}

fn other_kind(text: &Text, found: Kind, asked: Kind) -> FileError {
    FileError::new(Fault::Mismatch, text.name(), format!("it holds a {found}, not a {asked}"), "leave out `kind=`")
}

/// The text of a file that holds `machine`.
pub fn write_machine(machine: &Machine, format: MachineFormat) -> Result<String, ExportError> {
    write_graph(machine.into(), format)
}

/// The same for any kind of machine. JSON, regular expressions and code leave its traffic out.
pub fn write_graph(graph: Graph, format: MachineFormat) -> Result<String, ExportError> {
    let machine = graph.machine;
    format.check_kind(machine.kind())?;
    WRITTEN_BYTES.check(least_bytes(machine, format))?;
    match format {
        MachineFormat::Json => Ok(json::write(machine)),
        MachineFormat::Dot => Ok(dot::write(graph)),
        MachineFormat::Att => Ok(att::write(graph)),
        MachineFormat::Svg => crate::picture::to_svg(graph),
        MachineFormat::Mermaid => Ok(mermaid::write(&Part::of(graph)?)),
        MachineFormat::Regex => Ok(crate::regex::to_regex(machine)?),
        MachineFormat::Python => code::python(graph),
        MachineFormat::Rust => code::rust(graph),
        MachineFormat::C => code::c(graph),
    }
}

/// About how long the text must be. Most forms spell out each arc's symbols, and JSON has a `null` for each missing arc.
fn least_bytes(machine: &Machine, format: MachineFormat) -> usize {
    let (inputs, outputs) = (machine.signature().inputs(), machine.signature().outputs());
    let is_mealy = machine.kind() == Kind::Mealy;
    let length = |output: Option<_>| output.map_or(0, |output| outputs.name(output).len());
    let (null, around_arc) = match format {
        MachineFormat::Regex | MachineFormat::Python | MachineFormat::Rust | MachineFormat::C => return 0,
        MachineFormat::Json => ("null,".len() * (1 + usize::from(is_mealy)), "0,".len()),
        MachineFormat::Dot => (0, "s0 -> s0 [label=\"\"];\n".len()),
        MachineFormat::Att => (0, "0\t0\t\t\n".len()),
        MachineFormat::Svg | MachineFormat::Mermaid => (0, ", ".len()),
    };
    let mut missing = machine.state_count() * inputs.len();
    let mut bytes: usize = machine.transitions().states().map(|state| length(machine.state_output(state))).sum();
    for (from, input, _) in machine.transitions().arcs() {
        let is_spelled = format != MachineFormat::Json || machine.is_guess(from, input);
        bytes += around_arc + if is_spelled { inputs.name(input).len() } else { 0 };
        bytes += length(machine.arc_output(from, input).filter(|_| is_mealy));
        missing -= 1;
    }
    bytes + missing * null
}

/// Writes `machine` in the form that the extension of `path` stands for.
///
/// Beside `NAME.att` go its symbol tables, `NAME.isyms` and `NAME.osyms`.
pub fn save_machine(machine: &Machine, path: &Path) -> Result<(), FileError> {
    save_machine_noting(machine, path).map(drop)
}

/// As [`save_machine`], with a warning for each way in which the file's usual readers will fail on it.
#[doc(hidden)]
pub fn save_machine_noting(machine: &Machine, path: &Path) -> Result<Vec<Warning>, FileError> {
    save_graph(machine.into(), path)
}

/// The same for any kind of machine.
pub fn save_graph(graph: Graph, path: &Path) -> Result<Vec<Warning>, FileError> {
    let (machine, format) = (graph.machine, MachineFormat::from_path(path)?);
    let content = write_graph(graph, format).map_err(|error| error.in_file(path))?;
    let note = match format {
        MachineFormat::Mermaid => mermaid::note(&content),
        MachineFormat::Regex => crate::regex::note(machine),
        MachineFormat::Svg | MachineFormat::Python | MachineFormat::Rust | MachineFormat::C => None,
        _ => (content.len() > FILE_BYTES.most()).then(|| {
            format!(
                "fsmith cannot read this back, as it has more than {} bytes; keep another form too",
                FILE_BYTES.most()
            )
        }),
    };
    if format == MachineFormat::Att {
        let [inputs, outputs] = att::symbol_tables(graph);
        base::att::save(path, [content, inputs, outputs])?;
    } else {
        files::write(path, content)?;
    }
    Ok(note.into_iter().map(|note| Warning::new(path.display(), None, note)).collect())
}
