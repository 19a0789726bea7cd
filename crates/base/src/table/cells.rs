//! Writing cells, so that they read back and a spreadsheet runs none as a formula.

use std::borrow::Cow;

/// Adds a row to `text`. A cell is also quoted for the spaces at its ends, which the csv crate's writer cannot be told to do.
pub fn push_row(text: &mut String, separator: char, cells: &[&str]) {
    for (column, cell) in cells.iter().enumerate() {
        let cell = guarded(cell);
        text.extend((column > 0).then_some(separator));
        if cell.contains([',', ';', '\t', '"', '\n', '\u{feff}']) || cell.trim() != cell {
            text.extend(["\"", &cell.replace('"', "\"\""), "\""]);
        } else {
            text.push_str(&cell);
        }
    }
    text.push('\n');
}

/// `cell` behind an apostrophe if a spreadsheet would run it as a formula.
fn guarded(cell: &str) -> Cow<'_, str> {
    if needs_guard(cell) { format!("'{cell}").into() } else { cell.into() }
}

/// `cell` without the apostrophe that [`push_row`] may have put before it.
#[inline]
pub fn unguarded(cell: &str) -> &str {
    cell.strip_prefix('\'').filter(|rest| needs_guard(rest)).unwrap_or(cell)
}

fn needs_guard(cell: &str) -> bool {
    let bare = cell.trim_start_matches('\'').trim_start();
    bare.len() > 1 && bare.starts_with(['=', '+', '-', '@']) && bare.parse::<i64>().is_err()
}
