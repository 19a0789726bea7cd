//! Writing a sample in any form that can hold it.

use std::fmt::Write;

use base::Split;

use super::SampleFormat;
use super::cells::guarded;
use crate::{ACCEPT, Example, ExportError, Kind, Sample, spelling};

/// The text of a file that holds `sample`. For traces, [`Csv`](SampleFormat::Csv) and [`Tsv`](SampleFormat::Tsv) give
/// a row for each step.
///
/// In a table, a cell that a spreadsheet would run as a formula gets a leading apostrophe, which reading removes.
pub fn write_sample(sample: &Sample, format: SampleFormat) -> Result<String, ExportError> {
    let signature = sample.signature();
    let label = |example: Example| example.outputs().first().map(|&label| signature.outputs().name(label));
    let words = |example: Example| {
        spelling::join(Split::Words, example.input().iter().map(|&symbol| signature.inputs().name(symbol)))
    };
    let separator = if format == SampleFormat::Tsv { '\t' } else { ',' };
    let mut text = String::new();
    match (format, signature.kind()) {
        (SampleFormat::Lines, _) => {
            sample.examples().for_each(|example| push_line(&mut text, &signature.spell(example.input())))
        }
        (SampleFormat::Traces | SampleFormat::Csv | SampleFormat::Tsv, Kind::Mealy) => {
            push_row(&mut text, separator, &["id", "input", "output"]);
            for (id, example) in (1u32..).zip(sample.examples()) {
                for (&input, &output) in example.input().iter().zip(example.outputs()) {
                    let cells = [&id.to_string(), signature.inputs().name(input), signature.outputs().name(output)];
                    push_row(&mut text, separator, &cells);
                }
            }
        }
        (_, Kind::Mealy) => return Err(ExportError::unsuitable("this form cannot hold traces", "use csv or tsv")),
        (SampleFormat::Traces, _) => {
            return Err(ExportError::unsuitable("only a Mealy machine has traces", "use csv, tsv or abbadingo"));
        }
        (SampleFormat::Stamina, Kind::Moore) => {
            return Err(ExportError::unsuitable("StaMinA's form cannot hold classes", "use csv, tsv or abbadingo"));
        }
        (SampleFormat::Stamina, Kind::Dfa) => {
            for example in sample.examples() {
                let sign = example.outputs().first().map_or("?", |&label| if label == ACCEPT { "+" } else { "-" });
                push_line(&mut text, format!("{sign} {}", words(example)).trim_end());
            }
        }
        (SampleFormat::Abbadingo, _) => {
            if signature.outputs().names().iter().any(|name| name == "-1" || super::cells::is_remark(name)) {
                return Err(ExportError::unsuitable(
                    "in Abbadingo's form a class cannot be -1 or start with #",
                    "use csv or tsv",
                ));
            }
            push_line(&mut text, &format!("{} {}", sample.len(), signature.inputs().len()));
            for example in sample.examples() {
                let label = spelling::as_word(label(example).unwrap_or("-1"));
                push_line(&mut text, format!("{label} {} {}", example.input().len(), words(example)).trim_end());
            }
        }
        (_, Kind::Moore) if ["", "?"].iter().any(|name| signature.outputs().get(name).is_some()) => {
            let cause = "in a table, a class that is empty or ? would read as no label";
            return Err(ExportError::unsuitable(cause, "rename the class, or use abbadingo"));
        }
        (SampleFormat::Csv | SampleFormat::Tsv, _) => {
            push_row(&mut text, separator, &["string", "label"]);
            for example in sample.examples() {
                push_row(&mut text, separator, &[&signature.spell(example.input()), label(example).unwrap_or("?")]);
            }
        }
        (SampleFormat::Events, _) => {
            push_row(&mut text, separator, &["id", "symb", "type"]);
            for (id, example) in (1u32..).zip(sample.examples()) {
                let names = example.input().iter().map(|&symbol| signature.inputs().name(symbol));
                for name in names.chain(example.input().is_empty().then_some("")) {
                    push_row(&mut text, separator, &[&id.to_string(), name, label(example).unwrap_or("?")]);
                }
            }
        }
    }
    Ok(text)
}

fn push_line(text: &mut String, line: &str) {
    text.extend([line, "\n"]);
}

/// The csv crate's writer cannot be told to quote a cell for the spaces at its ends, which would then be trimmed.
fn push_row(text: &mut String, separator: char, cells: &[&str]) {
    for (column, cell) in cells.iter().enumerate() {
        let cell = guarded(cell);
        text.extend((column > 0).then_some(separator));
        if cell.contains([',', ';', '\t', '"', '\n']) || cell.trim() != cell {
            let _ = write!(text, "\"{}\"", cell.replace('"', "\"\""));
        } else {
            text.push_str(&cell);
        }
    }
    text.push('\n');
}
