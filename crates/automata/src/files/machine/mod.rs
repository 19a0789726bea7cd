//! Machine files. JSON, DOT and AT&T text go both ways; the other forms are only written.

mod att;
mod dot;
mod draft;
mod json;
mod mermaid;
mod table;
#[cfg(test)]
mod tests;

use std::path::{Path, PathBuf};

use base::{Fault, FileError, Text, Warning, files};

pub use self::table::machine_table;
use crate::{ExportError, Kind, Machine};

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
            _ => {
                let remedy = "end the name in .json, .dot, .att, .svg, .mmd or .regex";
                Err(FileError::new(Fault::Mismatch, path.display(), "its extension names no form of machine", remedy))
            }
        }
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
    let Some((line, first)) = text.filled_lines().next() else {
        return Err(text.file_error("it is empty", "give a machine in JSON, DOT or AT&T text"));
    };
    if first.trim_start().starts_with('{') {
        Ok((json::read(text)?, Vec::new()))
    } else if dot::is_dot(text) {
        dot::read(text)
    } else if first.split_whitespace().next().is_some_and(|word| word.parse::<u64>().is_ok()) {
        att::read(text)
    } else {
        let remedy = "give a machine in one of those forms (pictures and regular expressions cannot be read back), \
                      and check the order of the arguments";
        Err(FileError::new(Fault::Mismatch, text.name(), "this is not JSON, DOT or AT&T text", remedy).at_line(line))
    }
}

/// The text of a file that holds `machine`.
pub fn write_machine(machine: &Machine, format: MachineFormat) -> Result<String, ExportError> {
    format.check_kind(machine.kind())?;
    match format {
        MachineFormat::Json => Ok(json::write(machine)),
        MachineFormat::Dot => dot::write(machine),
        MachineFormat::Att => Ok(att::write(machine)),
        MachineFormat::Svg => Ok(crate::picture::to_svg(machine)?),
        MachineFormat::Mermaid => Ok(mermaid::write(machine)),
        MachineFormat::Regex => Ok(crate::regex::to_regex(machine)?),
    }
}

/// Writes `machine` in the form that the extension of `path` stands for.
///
/// Beside `NAME.att` go its symbol tables, `NAME.isyms` and `NAME.osyms`.
pub fn save_machine(machine: &Machine, path: &Path) -> Result<(), FileError> {
    let format = MachineFormat::from_path(path)?;
    let content = write_machine(machine, format).map_err(|error| error.in_file(path))?;
    let mut parts: Vec<(PathBuf, String)> = vec![(path.to_owned(), content)];
    if format == MachineFormat::Att {
        parts.extend(
            ["isyms", "osyms"]
                .map(|extension| path.with_extension(extension))
                .into_iter()
                .zip(att::symbol_tables(machine)),
        );
    }
    parts.iter().try_for_each(|(path, _)| files::check_writable(path))?;
    parts.iter().try_for_each(|(path, content)| files::write(path, content))
}
