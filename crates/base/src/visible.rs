//! Users' text, made safe to show.

use std::borrow::Cow;

/// `text`, with each control character but the tab and the line feed written out, as in `\u{1b}`.
///
/// A terminal would obey such characters, and XML cannot hold them. Those that reorder a line count too.
pub fn visible(text: &str) -> Cow<'_, str> {
    if !text.contains(is_hidden) {
        return Cow::Borrowed(text);
    }
    let mut shown = String::with_capacity(text.len());
    for character in text.chars() {
        if is_hidden(character) { shown.extend(character.escape_unicode()) } else { shown.push(character) }
    }
    Cow::Owned(shown)
}

fn is_hidden(character: char) -> bool {
    match character {
        '\t' | '\n' => false,
        '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}' | '\u{fffe}' | '\u{ffff}' => true,
        _ => character.is_control(),
    }
}

#[test]
fn controls_are_written_out_and_layout_is_kept() {
    assert_eq!(visible("é\t\u{1b}[2J\r\u{9b}\u{202e}\n"), "é\t\\u{1b}[2J\\u{d}\\u{9b}\\u{202e}\n");
}
