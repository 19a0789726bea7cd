//! Undoes what a spreadsheet does to a lexicon: commas or semicolons, quotes, a title, and a header.

use std::borrow::Cow;

use base::{Text, Warning};

const WORD_HEADINGS: &[&str] = &["word", "words", "spelling", "grapheme", "graphemes", "orthography", "input"];
const PHONE_HEADINGS: &[&str] =
    &["phones", "phonemes", "pronunciation", "pronunciations", "pron", "transcription", "ipa", "output"];
/// How many rows a title and a header may take.
const HEADER_ROWS: usize = 6;

/// The numbered lines that may hold entries, with tabs between any columns.
pub(super) fn lines<'a>(text: &'a Text, warnings: &mut Vec<Warning>) -> Vec<(usize, Cow<'a, str>)> {
    let filled = || text.filled_lines().filter(|(_, line)| !line.starts_with(";;;") && !line.starts_with("sep="));
    let separator = separator(filled().map(|(_, line)| line));
    let mut reader = csv_core::ReaderBuilder::new().delimiter(separator as u8).build();
    let is_quoted = |cell: &str| cell.len() > 1 && cell.starts_with('"') && cell.ends_with('"');
    let mut lines: Vec<(usize, Cow<str>)> = Vec::new();
    for (number, line) in filled() {
        // Between tabs a lone quote is a letter, or X-SAMPA's stress mark.
        let is_csv = separator != '\t' || (line.contains('\t') && line.split('\t').all(is_quoted));
        let line = if is_csv { tabbed(&mut reader, line).into() } else { Cow::Borrowed(line) };
        if !line.trim().is_empty() {
            lines.push((number, line));
        }
    }
    let header = lines.iter().take(HEADER_ROWS).enumerate().find_map(|(row, (_, line))| Some((row, columns(line)?)));
    if let Some((row, [word, phones])) = header {
        let has_tabs = lines[row].1.contains('\t');
        for (number, line) in lines.drain(..=row) {
            warnings.push(text.warning(number, format!("{:?} was skipped as a heading", line.trim())));
        }
        for (_, line) in lines.iter_mut().filter(|(_, line)| has_tabs && line.contains('\t')) {
            let cell = |column: usize| line.split('\t').nth(column).unwrap_or_default();
            *line = format!("{}\t{}", cell(word), cell(phones)).into();
        }
    }
    lines
}

/// A comma or a semicolon if nearly all lines have one and no tab. A few words may really hold either.
fn separator<'a>(lines: impl Iterator<Item = &'a str> + Clone) -> char {
    let all = lines.clone().count();
    let parts_most = |&separator: &char| {
        let is_parted = |line: &&str| {
            let between_digits = |at: usize| {
                line[..at].ends_with(char::is_numeric)
                    && line[at + 1..].starts_with(char::is_numeric)
                    && separator == ','
            };
            !line.contains('\t') && line.match_indices(separator).any(|(at, _)| !between_digits(at))
        };
        all >= 2 && 4 * lines.clone().filter(is_parted).count() > 3 * all
    };
    [';', ','].into_iter().find(parts_most).unwrap_or('\t')
}

/// One line of CSV, with tabs between its cells. No cell spans lines, so a stray quote cannot swallow later entries.
fn tabbed(reader: &mut csv_core::Reader, line: &str) -> String {
    reader.reset();
    let (mut rest, mut buffer, mut cells) = (line.as_bytes(), vec![0; line.len() + 1], Vec::new());
    while !rest.is_empty() {
        let (result, read, written) = reader.read_field(rest, &mut buffer);
        cells.extend_from_slice(&buffer[..written]);
        cells.extend(matches!(result, csv_core::ReadFieldResult::Field { .. }).then_some(b'\t'));
        rest = &rest[read..];
    }
    String::from_utf8_lossy(&cells).into_owned()
}

/// The columns of the word and of the phones, if `line` is a header.
fn columns(line: &str) -> Option<[usize; 2]> {
    let cells: Vec<&str> = line.split(if line.contains('\t') { '\t' } else { ' ' }).map(str::trim).collect();
    let find = |names: &[&str]| cells.iter().position(|cell| names.iter().any(|name| name.eq_ignore_ascii_case(cell)));
    Some([find(WORD_HEADINGS)?, find(PHONE_HEADINGS)?])
}
