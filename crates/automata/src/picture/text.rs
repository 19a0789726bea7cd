//! Blocks of text. The font is monospaced, so they can be measured without it.

use std::fmt::Write;

use unicode_width::{UnicodeWidthChar, UnicodeWidthStr};

use super::curve::{Point, tenths};

pub const FONT_SIZE: f64 = 12.0;
pub const CHARACTER_WIDTH: f64 = 7.25;
pub const LINE_HEIGHT: f64 = 15.2;
/// A longer block ends by saying how much is cut.
const MOST_LINES: usize = 60;

/// `text` as the content of an XML or HTML element, or of a quoted attribute.
///
/// XML cannot hold control characters, so they are written out, as in `\u{1b}`.
pub fn escape_markup(text: &str) -> String {
    let entities = [("&", "&amp;"), ("<", "&lt;"), (">", "&gt;"), ("\"", "&quot;"), ("'", "&#39;")];
    entities.iter().fold(base::visible(text).into_owned(), |text, (character, entity)| text.replace(character, entity))
}

/// What a piece of text is, which gives its colour.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Ink {
    /// The name of a state or an input.
    Name,
    Output,
    /// The picture's own words.
    Note,
    /// A string that leads to a state.
    Access,
    Guess,
    Main,
}

impl Ink {
    fn class(self) -> &'static str {
        match self {
            Self::Name => "name",
            Self::Output => "output",
            Self::Note => "remark",
            Self::Access => "access",
            Self::Guess => "guessed",
            Self::Main => "main",
        }
    }
}

type Line = Vec<(Ink, String)>;

/// Lines of at most so many columns.
#[derive(Clone, Debug)]
pub struct Block {
    lines: Vec<Line>,
    columns: usize,
    lines_cut: usize,
}

impl Block {
    pub fn new(columns: usize) -> Self {
        Self { lines: Vec::new(), columns, lines_cut: 0 }
    }

    pub fn of(columns: usize, ink: Ink, text: &str) -> Self {
        let mut block = Self::new(columns);
        block.add(ink, text);
        block
    }

    /// Adds `text` on a new line, and on more if it needs them.
    pub fn add(&mut self, ink: Ink, mut text: &str) {
        while !text.is_empty() {
            let (line, rest) = text.split_at(line_end(text, self.columns, ink != Ink::Note));
            text = rest;
            if self.lines.len() < MOST_LINES {
                self.lines.push(vec![(ink, line.to_owned())]);
            } else {
                self.lines_cut += 1;
                self.lines[MOST_LINES - 1] = vec![(Ink::Note, format!("… {} more lines", self.lines_cut + 1))];
            }
        }
    }

    /// Adds `text` after a space on the last line, if there is room.
    pub fn append(&mut self, ink: Ink, text: &str) {
        let has_room = |line: &&mut Line| self.lines_cut == 0 && columns_of(line) + 1 + text.width() <= self.columns;
        match self.lines.last_mut().filter(has_room) {
            Some(line) => line.push((ink, format!(" {text}"))),
            None => self.add(ink, text),
        }
    }

    pub fn lines(&self) -> impl Iterator<Item = String> {
        self.lines.iter().map(|line| line.iter().map(|(_, text)| &**text).collect::<String>().trim_end().to_owned())
    }

    pub fn width(&self) -> f64 {
        self.lines.iter().map(columns_of).max().unwrap_or(0) as f64 * CHARACTER_WIDTH
    }

    pub fn height(&self) -> f64 {
        self.lines.len() as f64 * LINE_HEIGHT
    }

    /// `corner` is the top left one.
    pub fn draw(&self, svg: &mut String, corner: Point, is_centred: bool) {
        let (x, anchor) =
            if is_centred { (corner.x + self.width() / 2.0, r#" text-anchor="middle""#) } else { (corner.x, "") };
        for (row, line) in (1..).zip(&self.lines) {
            let y = corner.y + f64::from(row) * LINE_HEIGHT - 3.0;
            // Some viewers would drop the space between two spans.
            let spacing = if line.len() > 1 { r#" xml:space="preserve""# } else { "" };
            let _ = write!(svg, r#"<text x="{}" y="{}"{anchor}{spacing}>"#, tenths(x), tenths(y));
            for (ink, text) in line {
                let _ = write!(svg, r#"<tspan class="{}">{}</tspan>"#, ink.class(), escape_markup(text));
            }
            *svg += "</text>";
        }
    }
}

fn columns_of(line: &Line) -> usize {
    line.iter().map(|(_, text)| text.trim_end().width()).sum()
}

/// Where the first line of `text` ends: after an item of a list if it can, or else after a word. No character is lost.
fn line_end(text: &str, columns: usize, is_list: bool) -> usize {
    let (mut used, mut after_item, mut after_word) = (0, None, None);
    for (at, character) in text.char_indices() {
        used += character.width().unwrap_or(0);
        if used > columns && character != ' ' && at > 0 {
            return after_item.or(after_word).unwrap_or(at);
        }
        if is_list && character == ' ' && text[..at].ends_with(',') {
            after_item = Some(at + 1);
        } else if " |_".contains(character) && used > 2 {
            after_word = Some(at + 1);
        }
    }
    text.len()
}
