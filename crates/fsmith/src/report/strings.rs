//! The strings that deserve a look: those whose labels are disputed, and those worth labelling next.

use automata::{Kind, Mistake, Sample, Signature, escape_markup};
use base::Symbol;

use super::markup::{cell, section, table, text};
use crate::Learned;

const MOST_SUSPECTS: usize = 1000;
/// Of a longer string, only the end is shown.
const MOST_SYMBOLS: usize = 300;

pub fn suspects(learned: &Learned, sample: &Sample) -> String {
    let mistakes = &learned.evaluation.mistakes;
    if mistakes.is_empty() {
        return section("Suspect lines", "None: the machine agrees with every line of the sample.", "");
    }
    let row = |mistake: &Mistake| {
        let word = &sample.example(mistake.example).input()[..mistake.length];
        let given = text(sample.signature().outputs().name(mistake.given));
        let predicted = mistake
            .predicted
            .map_or("nothing".to_owned(), |output| text(learned.machine.signature().outputs().name(output)));
        format!(
            "<tr>{}{}{}{}</tr>",
            cell(mistake.line),
            cell(clickable(sample.signature(), word)),
            cell(given),
            cell(predicted)
        )
    };
    let what = if learned.machine.kind() == Kind::Mealy { "Inputs up to this step" } else { "String" };
    let rows = table(
        "suspects",
        &["Line", what, "Sample says", "Machine says"],
        mistakes.iter().map(row),
        mistakes.len(),
        MOST_SUSPECTS,
    );
    section(
        "Suspect lines",
        "The machine disputes these: either the line is wrong, or the machine is. Click one to follow it.",
        &rows,
    )
}

pub fn suggestions(learned: &Learned) -> String {
    const HEADING: &str = "What to label next";
    if learned.suggestions.is_empty() {
        return section(HEADING, "Nothing: the search found no rival machine that a new label would rule out.", "");
    }
    let item = |word: &Vec<Symbol>| format!("<li>{}</li>", clickable(learned.machine.signature(), word));
    let list = format!("<ol id=\"suggestions\">{}</ol>", learned.suggestions.iter().map(item).collect::<String>());
    section(
        HEADING,
        "These would do most to settle the machine, best first. Add them to the sample with their true labels.",
        &list,
    )
}

/// A string that goes into the box when it is clicked.
fn clickable(signature: &Signature, word: &[Symbol]) -> String {
    let spelled = escape_markup(&signature.spell(&word[word.len().saturating_sub(MOST_SYMBOLS)..]));
    match word.len() {
        0 => "<button class=\"string\" value=\"\"><i>the empty string</i></button>".to_owned(),
        1..=MOST_SYMBOLS => format!("<button class=\"string\" value=\"{spelled}\">{spelled}</button>"),
        _ => format!("<code>… {spelled}</code>"),
    }
}
