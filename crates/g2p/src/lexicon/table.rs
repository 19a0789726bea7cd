//! Undoes what a spreadsheet does to a lexicon: commas or semicolons, quotes, a title, and a header.

use std::borrow::Cow;

use base::table::{Listing, Parting, Row};
use base::{FileError, Text, Warning};

/// A few words, and in some notations many phones, hold a comma, a semicolon or a bar.
const PARTING: Parting = Parting { share: 0.75, counts: is_parted };

fn is_parted(separator: u8, cells: &[String]) -> bool {
    match separator {
        b',' => {
            cells.windows(2).any(|pair| !(pair[0].ends_with(char::is_numeric) && pair[1].starts_with(char::is_numeric)))
        }
        b'|' => cells.len() == 2 && !cells[0].contains(' '),
        _ => true,
    }
}

/// The numbered lines that may hold entries, with tabs between the word, any figures and the phones.
pub(super) fn lines<'a>(text: &'a Text, warnings: &mut Vec<Warning>) -> Result<Vec<(usize, Cow<'a, str>)>, FileError> {
    let mut listing = Listing::of(text, PARTING);
    warnings.append(&mut listing.warnings);
    let (mut lines, mut too_wide) = (Vec::new(), None);
    listing.each_row(text, |row| {
        let line = match listing.columns {
            Some(columns) if row.cells().len() > 1 => {
                too_wide = too_wide.or((row.filled_width() > columns.width).then_some(row.line));
                let wanted = [Some(columns.input), columns.probability, Some(columns.output)].into_iter().flatten();
                wanted.map(|column| row.cell(column).unwrap_or_default()).collect::<Vec<_>>().join("\t").into()
            }
            _ if listing.separator() == b'\t' && !has_quoting(row) => row.written().into(),
            _ => row.cells().collect::<Vec<_>>().join("\t").into(),
        };
        lines.push((row.line, line));
        Ok(())
    })?;
    let message =
        "this row has more cells than the header, and the rest are not read; quote a cell that holds the separator";
    warnings.extend(too_wide.map(|line| text.warning(line, message)));
    Ok(lines)
}

/// A quote that stands apart from the phones is X-SAMPA's stress mark, unless the whole row is in quotes.
fn has_quoting(row: &Row) -> bool {
    let mut quoted = row.cells().zip(row.quoted()).filter(|&(_, is_quoted)| is_quoted);
    row.quoted().all(|is_quoted| is_quoted) || quoted.any(|(cell, _)| cell.trim() == cell)
}
