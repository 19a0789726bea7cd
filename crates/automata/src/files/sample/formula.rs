//! Keeping a spreadsheet from running a cell as a formula.

use std::borrow::Cow;

/// `cell` behind an apostrophe if a spreadsheet would run it as a formula.
pub fn guarded(cell: &str) -> Cow<'_, str> {
    if needs_guard(cell) { format!("'{cell}").into() } else { cell.into() }
}

/// The inverse of [`guarded`].
#[inline]
pub fn unguarded(cell: &str) -> &str {
    cell.strip_prefix('\'').filter(|rest| needs_guard(rest)).unwrap_or(cell)
}

fn needs_guard(cell: &str) -> bool {
    let bare = cell.trim_start_matches('\'').trim_start();
    bare.len() > 1 && bare.starts_with(['=', '+', '-', '@']) && bare.parse::<i64>().is_err()
}
