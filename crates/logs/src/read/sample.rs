//! A labelled sample, taken as a log.

use automata::{Kind, REJECT, SampleOptions};
use base::table::{Head, plain_name};
use base::{FileError, Split, Text, Warning};

use super::Reading;
use crate::Log;

fn options(reading: &Reading) -> SampleOptions {
    let mut options = SampleOptions::default();
    (options.format, options.symbols) = (reading.options.format, reading.recipe.symbols);
    options
}

/// Whether the file starts as only a sample does: with a header that names labels, with Abbadingo's two counts and
/// rows that give their own lengths, or with StaMinA's signs.
pub fn recognises(reading: &Reading) -> bool {
    let head = Head::of(&reading.head, b"\t,;|");
    let names_labels = |cells: &[String]| {
        cells.len() > 1
            && cells.iter().any(|cell| ["label", "labels", "class", "accepted"].contains(&&*plain_name(cell)))
    };
    let has_header = head.find_header(|probe, index| names_labels(&probe.rows[index].cells).then_some(())).is_some();
    let gives_length = |line: &str| {
        line.split_whitespace().nth(1).and_then(|length| length.parse().ok())
            == Some(line.split_whitespace().skip(2).count())
    };
    let is_abbadingo = matches!(&head.lines[..], [(_, first), rows @ ..]
        if first.split_whitespace().count() == 2 && rows.len() > 1 && rows.iter().all(|(_, row)| gives_length(row)));
    let is_stamina = head.lines.len() > 1
        && head.lines.iter().all(|(_, row)| matches!(row.split_whitespace().next(), Some("+" | "-")));
    (has_header || is_abbadingo || is_stamina)
        && !reading.options.is_for_logs()
        && automata::read_sample(&reading.head, &options(reading)).is_ok()
}

/// To learn from, rejected strings are left out.
pub fn read(reading: &mut Reading, text: &Text) -> Result<Log, FileError> {
    let (sample, warnings) = automata::read_sample(text, &options(reading))?;
    let signature = sample.signature();
    let leaves_out = reading.model.is_none()
        && signature.kind() == Kind::Dfa
        && sample.examples().any(|example| example.outputs() != [REJECT]);
    let kept = sample.examples().filter(|example| !leaves_out || example.outputs() != [REJECT]);
    let traces = kept.map(|example| example.input().iter().map(|&symbol| signature.inputs().name(symbol)));
    let log = Log::from_traces(traces).map_err(|error| error.in_file(text.name()))?;
    reading.warnings.extend(warnings);
    let message = match sample.len() - log.len() {
        0 if leaves_out => None,
        0 => Some("its labels are ignored, and every string is taken as a trace".to_owned()),
        rejected => {
            Some(format!("only the accepted strings are taken as traces; rejected strings left out: {rejected}"))
        }
    };
    reading.warnings.extend(message.map(|message| Warning::new(text.name(), None, message)));
    reading.recipe.symbols = Some(signature.split()).filter(|&split| split == Split::Chars);
    Ok(log)
}
