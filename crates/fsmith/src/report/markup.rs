//! The pieces that the page is made of. Users' text enters it only through [`text`] and [`escape_markup`].

use automata::{as_word, escape_markup};

/// `note` and `body` are HTML.
pub fn section(heading: &str, note: &str, body: &str) -> String {
    format!("<section>\n<h2>{heading}</h2>\n<p class=\"note\">{note}</p>\n{body}\n</section>\n")
}

/// A symbol's or a state's name.
pub fn text(name: &str) -> String {
    format!("<code>{}</code>", escape_markup(&as_word(name)))
}

pub fn cell(html: impl std::fmt::Display) -> String {
    format!("<td>{html}</td>")
}

/// A table of the first `most` of `count` rows, each a whole `<tr>`, which says if it leaves some out.
pub fn table(
    id: &str,
    headings: &[impl AsRef<str>],
    rows: impl Iterator<Item = String>,
    count: usize,
    most: usize,
) -> String {
    let headings: String =
        headings.iter().map(|heading| format!("<th><button>{}</button></th>", heading.as_ref())).collect();
    let rows: String = rows.take(most).map(|row| row + "\n").collect();
    let rest = if count > most {
        format!("<p class=\"note\">These are the first {most} of {count}.</p>")
    } else {
        String::new()
    };
    format!(
        "<div class=\"scroll\"><table id=\"{id}\"><thead><tr>{headings}</tr></thead><tbody>\n{rows}</tbody></table></div>{rest}"
    )
}

/// What stands in the place of a picture that cannot be drawn.
pub fn no_picture(cause: impl std::fmt::Display) -> String {
    format!("<p>There is no picture: {}.</p>", escape_markup(&cause.to_string()))
}

/// Large figures, each with what it means.
pub fn tiles(figures: &[(String, String)]) -> String {
    let tiles: String =
        figures.iter().map(|(figure, meaning)| format!("<div><b>{figure}</b>{meaning}</div>")).collect();
    format!("<div class=\"figures\">{tiles}</div>")
}
