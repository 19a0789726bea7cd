//! Writing a sample in any form that can hold it.

use base::table::{is_remark, push_row};
use base::{Encoding, Split, Symbol, Text};

use super::oddities::listed;
use super::{SampleFormat, SampleOptions, read_sample, read_strings};
use crate::{ACCEPT, Example, ExportError, Kind, Sample, spelling};

/// The text of a file that holds `sample`. For traces, [`Csv`](SampleFormat::Csv) and [`Tsv`](SampleFormat::Tsv) give
/// a row for each step.
///
/// In a table, a cell that a spreadsheet would run as a formula gets a leading apostrophe, which reading removes.
///
/// The text is read back with options [suiting](SampleOptions::suiting) the sample, and refused if that gives other
/// examples. [`Lines`](SampleFormat::Lines) leaves out the labels, and a table the traces that have no steps.
pub fn write_sample(sample: &Sample, format: SampleFormat) -> Result<String, ExportError> {
    let text = spell_out(sample, format)?;
    match misreading(sample, format, &text) {
        None => Ok(text),
        Some(cause) => {
            let is_table = matches!(format, SampleFormat::Csv | SampleFormat::Tsv | SampleFormat::Traces);
            let other = if is_table && sample.signature().kind() != Kind::Mealy { "abbadingo" } else { "csv" };
            Err(ExportError::unsuitable(cause, format!("rename its odd symbols, or try another form, such as {other}")))
        }
    }
}

/// How `text` would fail to give `sample` again, if it would.
fn misreading(sample: &Sample, format: SampleFormat, text: &str) -> Option<String> {
    let signature = sample.signature();
    let has_labels = format != SampleFormat::Lines && sample.examples().any(Example::is_labelled);
    let has_row = |example: &Example| {
        format == SampleFormat::Lines || signature.kind() != Kind::Mealy || !example.input().is_empty()
    };
    let mut examples = sample.examples().filter(has_row).peekable();
    examples.peek()?;
    let read = Text::decode("", text.as_bytes(), Encoding::default()).and_then(|text| match has_labels {
        true => read_sample(&text, &SampleOptions::default().suiting(signature)),
        false => read_strings(&text, &SampleOptions::default(), signature),
    });
    let back = match read {
        Ok((back, _)) => back,
        Err(error) => return Some(format!("in this form the sample could not be read again, since {}", error.cause)),
    };
    let inputs = signature.inputs().translation_to(back.signature().inputs());
    let outputs = signature.outputs().translation_to(back.signature().outputs());
    let agree = |own: &[Symbol], translation: &[Option<Symbol>], other: &[Symbol]| {
        own.iter().map(|symbol| translation[symbol.index()]).eq(other.iter().copied().map(Some))
    };
    let mut others = back.examples();
    let misread = examples.find(|own| {
        !others.next().is_some_and(|other| {
            agree(own.input(), &inputs, other.input())
                && (!has_labels || agree(own.outputs(), &outputs, other.outputs()))
        })
    });
    let Some(misread) = misread else {
        return others.next().map(|_| "in this form a string would be read back as several".to_owned());
    };
    Some(format!("in this form {} would be read back as something else", listed([signature.spell(misread.input())])))
}

fn spell_out(sample: &Sample, format: SampleFormat) -> Result<String, ExportError> {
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
            if let Some(class) = signature.outputs().names().iter().find(|name| *name == "-1" || is_remark(name)) {
                return Err(ExportError::unsuitable(
                    format!("in Abbadingo's form the class {class:?} would be read as no label, or as a comment"),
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
