//! How names and sets of symbols are written, so that each can be seen and has one reading.

use unicode_width::{UnicodeWidthChar, UnicodeWidthStr};

const SPACE: char = '␣';
/// The shortest run of characters that is written as a range.
const SHORTEST_RANGE: usize = 4;

/// A name as it is, or in quotes if it is hard to see or could be taken for a list or a class.
pub fn legible(name: &str) -> String {
    let has_loose_spaces = name.starts_with(' ') || name.ends_with(' ') || name.contains("  ");
    let is_slight = name.chars().nth(2).is_none() && name.chars().all(|character| character.is_ascii_punctuation());
    let is_misleading = name.contains(", ") || name.ends_with(',') || name.starts_with(['"', '[']);
    if !(has_loose_spaces || is_slight || is_misleading || name.contains(needs_code) || name.width() == 0) {
        return name.to_owned();
    }
    let piece = |character| if character == ' ' && !has_loose_spaces { " ".into() } else { escaped(character, "\"\\") };
    format!("\"{}\"", name.chars().map(piece).collect::<String>())
}

fn needs_code(character: char) -> bool {
    let is_format =
        matches!(character, '\u{ad}' | '\u{200b}'..='\u{200f}' | '\u{202a}'..='\u{202e}' | '\u{2060}'..='\u{2069}');
    let is_blank = character != ' ' && (character.is_whitespace() || character.is_control());
    is_format || is_blank || matches!(character, SPACE | '\u{feff}' | '\u{fffe}' | '\u{ffff}')
}

fn escaped(character: char, special: &str) -> String {
    match character {
        ' ' => SPACE.into(),
        '\t' | '\n' | '\r' => character.escape_default().to_string(),
        _ if needs_code(character) || character.width() == Some(0) => character.escape_unicode().to_string(),
        _ if special.contains(character) => format!("\\{character}"),
        _ => character.into(),
    }
}

pub fn is_character(name: &str) -> bool {
    name.chars().count() == 1
}

/// Names of one character each as a class such as `[a-z0-9]`, if that is shorter than a list of them.
pub fn as_class<'a>(names: impl IntoIterator<Item = &'a str>) -> Option<String> {
    let mut characters: Vec<char> = names.into_iter().flat_map(str::chars).collect();
    let listed: usize = characters.iter().map(|character| legible(&character.to_string()).width() + ", ".len()).sum();
    characters.sort_by_key(|&it| (!it.is_lowercase(), !it.is_uppercase(), !it.is_alphanumeric(), it));
    let follows = |&first: &char, &second: &char| {
        first as u32 + 1 == second as u32 && first.is_alphanumeric() && second.is_alphanumeric()
    };
    let one = |&character: &char| escaped(character, "\\]^-");
    let run_text = |run: &[char]| match run {
        [first, .., last] if run.len() >= SHORTEST_RANGE => format!("{}-{}", one(first), one(last)),
        _ => run.iter().map(one).collect(),
    };
    let class = format!("[{}]", characters.chunk_by(follows).map(run_text).collect::<String>());
    (characters.len() > 1 && class.width() + ", ".len() < listed).then_some(class)
}

#[test]
fn slight_names_are_quoted_and_runs_become_ranges() {
    let names = [".", "-", " ", "a b", "a, b", "[x]", "\t", "␣", "ok"].map(legible);
    assert_eq!(names.join(" "), r#""." "-" "␣" a b "a, b" "[x]" "\t" "\u{2423}" ok"#);
    let class = |text: &str| as_class(text.split_inclusive(|_| true));
    assert_eq!(class("-. 0123456789abcdefxz").as_deref(), Some(r"[a-fxz0-9␣\-.]"));
    assert_eq!([class("01"), class("."), class("abc")], [None, None, Some("[abc]".to_owned())]);
}
