//! The text of a label: its lines, escapes, entities and HTML.

use std::borrow::Cow;

use super::token::{Value, pieces};

/// A label that still has its escapes, so that a `/` that is written `\/` or `&#47;` does not split it.
#[derive(Clone, Default)]
pub struct Label<'a> {
    raw: Cow<'a, str>,
    has_entities: bool,
    pub is_html: bool,
}

impl<'a> Label<'a> {
    /// The label as Graphviz draws it or, without `has_entities`, with `&amp;` and its like left as they stand.
    pub fn new(value: Value<'a>, has_entities: bool) -> Self {
        let is_html = value.is_html();
        let raw = if is_html { without_tags(&value.raw()).into() } else { value.raw() };
        Self { raw, has_entities: has_entities || is_html, is_html }
    }

    fn part<'b>(&self, raw: &'b str) -> Label<'b> {
        Label { raw: raw.into(), has_entities: self.has_entities, is_html: self.is_html }
    }

    /// The same label on the node `id`, for which Graphviz writes `\N`.
    pub fn on_node(self, id: &str) -> Self {
        Self { raw: pieces(&self.raw).map(|piece| if piece == "\\N" { id } else { piece }).collect(), ..self }
    }

    /// The parts between the pieces that `is_separator` picks.
    fn split(&self, is_separator: fn(&str) -> bool) -> impl Iterator<Item = Label<'_>> {
        let mut rest = Some(&*self.raw);
        std::iter::from_fn(move || {
            let raw = rest?;
            let parts = split_once(raw, is_separator);
            rest = parts.map(|(_, after)| after);
            Some(self.part(parts.map_or(raw, |(before, _)| before)))
        })
    }

    /// The lines that hold more than white space.
    pub fn lines(&self) -> Vec<Label<'_>> {
        self.split(|piece| matches!(piece, "\n" | "\\n" | "\\l" | "\\r")).filter(|line| !line.is_blank()).collect()
    }

    /// The members of `a/x, b/y`, if the label is such a list.
    pub fn listed_pairs(&self) -> Option<Vec<Label<'_>>> {
        if !self.raw.contains(',') || self.raw.contains(['(', '[', '{']) {
            return None;
        }
        let members: Vec<_> = self.split(|piece| piece == ",").collect();
        let is_pair = |member: &Label| member.has_output() && member.split(|piece| piece == "/").count() == 2;
        (members.len() > 1 && members.iter().all(is_pair)).then_some(members)
    }

    /// What stands before the first slash, and what after.
    pub fn halves(&self) -> Option<[String; 2]> {
        split_once(&self.raw, |piece| piece == "/")
            .map(|halves| <[_; 2]>::from(halves).map(|raw| self.part(raw).text()))
    }

    /// Whether it reads as `input/output`.
    pub fn has_output(&self) -> bool {
        split_once(&self.raw, |piece| piece == "/").is_some_and(|(input, _)| !input.trim().is_empty())
    }

    fn is_blank(&self) -> bool {
        self.raw.trim().is_empty()
    }

    pub fn text(&self) -> String {
        let plain = unescaped(&self.raw);
        if self.has_entities { html_escape::decode_html_entities(&plain).into_owned() } else { plain }
    }

    /// Whether two labels differ only in the ways in which a drawn label is made to differ from the exact one.
    pub fn agrees_with(&self, other: &Self) -> bool {
        let [first, second] = [self, other]
            .map(|label| base::visible(&label.text()).replace(|c: char| c.is_whitespace() || "|/".contains(c), ""));
        first == second
    }
}

fn split_once(raw: &str, is_separator: fn(&str) -> bool) -> Option<(&str, &str)> {
    let mut at = 0;
    let separator = pieces(raw).inspect(|piece| at += piece.len()).find(|piece| is_separator(piece))?;
    Some((&raw[..at - separator.len()], &raw[at..]))
}

/// An escape that means nothing keeps its backslash, as in AALpy and LearnLib.
pub fn unescaped(raw: &str) -> String {
    let (mut plain, mut rest) = (String::with_capacity(raw.len()), raw);
    while let Some((before, after)) = rest.split_once('\\') {
        let (character, length) = match after.chars().next() {
            Some(character @ ('"' | '\\' | '/')) => (character, 1),
            Some('n' | 'l') => ('\n', 1),
            Some('r') => ('\r', 1),
            _ => code_point(after).unwrap_or(('\\', 0)),
        };
        plain += before;
        plain.push(character);
        rest = &after[length..];
    }
    plain + rest
}

/// The character that `text` starts by spelling, as in `u{1b}`, and the length of that spelling.
fn code_point(text: &str) -> Option<(char, usize)> {
    let digits = text.strip_prefix("u{")?;
    let count = digits.bytes().take(7).position(|byte| byte == b'}')?;
    Some((char::from_u32(u32::from_str_radix(&digits[..count], 16).ok()?)?, count + 3))
}

/// An HTML label as a quoted one. A `<br/>` ends a line, and so does a table's cell.
fn without_tags(html: &str) -> String {
    let mut raw = String::new();
    for (index, piece) in html.split('<').enumerate() {
        let (tag, content) = piece.split_once('>').filter(|_| index > 0).unwrap_or(("", piece));
        if ["br", "/td"].iter().any(|name| tag.to_ascii_lowercase().starts_with(name)) {
            raw.push('\n');
        }
        raw += &content.replace('\\', "\\\\").replace('\n', " ");
    }
    raw
}
