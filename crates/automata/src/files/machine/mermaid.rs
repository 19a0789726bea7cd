//! A Mermaid flowchart. Unlike Mermaid's state diagram, it has double circles and dashed arrows.

use std::fmt::Write;

use crate::picture::{Names, Part, bundles_in};
use crate::{ACCEPT, Kind};

const LABEL_COLUMNS: usize = 60;
/// Mermaid's defaults for `maxTextSize` and `maxEdges`, which a chart cannot raise for itself.
const MOST_CHARACTERS: usize = 50_000;
const MOST_ARROWS: usize = 500;

pub fn write(part: &Part) -> String {
    let (graph, machine) = (part.graph, part.graph.machine);
    let mut text = "flowchart LR\n".to_owned();
    let has_start = part.states.contains(&machine.start());
    if has_start {
        let _ = writeln!(text, "  start[\" \"] --> s{}\n  style start fill:none,stroke:none", machine.start().index());
    }
    for &state in &part.states {
        let (number, mut name) = (state.index(), escaped(&machine.state_name(state)));
        name.extend(graph.state_note(state).map(|note| format!("<br>{}", escaped(&note))));
        let _ = match (machine.kind(), machine.state_output(state)) {
            (Kind::Moore, Some(class)) => {
                writeln!(text, "  s{number}([\"{name}<br>{}\"])", escaped(machine.signature().outputs().name(class)))
            }
            (_, Some(ACCEPT)) => writeln!(text, "  s{number}(((\"{name}\")))"),
            _ => writeln!(text, "  s{number}((\"{name}\"))"),
        };
    }
    let names = [machine.signature().inputs(), machine.signature().outputs()].map(Names::whole);
    // The arrow to the start is the first link.
    for (link, bundle) in (usize::from(has_start)..).zip(bundles_in(part)) {
        let label: Vec<_> = bundle.label(graph, &names, LABEL_COLUMNS).lines().map(|line| escaped(&line)).collect();
        let arrow = if bundle.is_guess { "-.->" } else { "-->" };
        let _ = writeln!(text, "  s{} {arrow}|\"{}\"| s{}", bundle.from.index(), label.join("<br>"), bundle.to.index());
        if graph.traffic.is_some() {
            let _ = writeln!(text, "  linkStyle {link} stroke-width:{}px", graph.stroke(bundle.from, &bundle.inputs));
        }
    }
    for state in part.states.iter().filter(|&&state| !part.is_open(state)) {
        let _ = writeln!(text, "  style s{} stroke-dasharray:2 3", state.index());
    }
    if !part.captions.is_empty() {
        let _ = writeln!(text, "  note[\"{}\"]\n  style note fill:none,stroke:none", escaped(&part.captions.join(" ")));
    }
    text
}

/// Why Mermaid will not draw `chart`, if it will not.
pub fn note(chart: &str) -> Option<String> {
    let sizes = [
        (chart.encode_utf16().count(), MOST_CHARACTERS, "characters", "maxTextSize"),
        // A label never holds `>` but in `<br>`.
        (chart.matches("->").count(), MOST_ARROWS, "arrows", "maxEdges"),
    ];
    let (passed, settings): (Vec<_>, Vec<_>) = sizes
        .iter()
        .filter(|(size, most, ..)| size > most)
        .map(|(size, most, what, setting)| (format!("{size} {what}, where Mermaid allows {most}"), *setting))
        .unzip();
    (!passed.is_empty()).then(|| {
        format!(
            "this chart will not render, as it has {}; write .svg or .dot, or raise {} in Mermaid's own configuration",
            passed.join(", and "),
            settings.join(" and ")
        )
    })
}

/// Mermaid reads HTML, Markdown, icons and formulas in a label, so all that could start one becomes a character code.
fn escaped(text: &str) -> String {
    let text = &*base::visible(text);
    if text.trim().is_empty() {
        return "#32;".to_owned();
    }
    let is_plain = |at: usize, character: char| {
        let is_inside_word = at > 0
            && text[..at].ends_with(char::is_alphanumeric)
            && text[at + character.len_utf8()..].starts_with(char::is_alphanumeric);
        character.is_alphanumeric() || " ,/".contains(character) || (character == '_' && is_inside_word)
    };
    let piece = |(at, character)| {
        if is_plain(at, character) { character.to_string() } else { format!("#{};", character as u32) }
    };
    // Anywhere in a line, `direction LR` and its like are taken as a statement.
    text.char_indices().map(piece).collect::<String>().replace("direction ", "direction#32;")
}
