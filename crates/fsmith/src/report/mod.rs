//! The page about a learned machine: one file, with its style, script and pictures inside it.

mod evidence;
mod log;
mod markup;
mod network;
mod strings;

use automata::{Kind, MachineFormat, Sample, escape_markup};

pub use self::log::log_report;
use self::markup::{no_picture, section};
use crate::Learned;
use crate::words::percent;

/// The page may fetch nothing, whatever a symbol's name holds.
const POLICY: &str = "default-src 'none'; style-src 'unsafe-inline'; script-src 'unsafe-inline'";

/// An HTML page that shows the machine and the evidence for it. `sample` must be the one that it was learned from.
///
/// ```
/// let sample = fsmith::automata::tomita::training_set(4).unwrap();
/// let page = fsmith::jobs::report(&fsmith::learn(&sample, &Default::default())?, &sample, "Tomita 4");
/// assert!(page.contains("<h1>DFA learned from Tomita 4</h1>"));
/// # Ok::<(), fsmith::LearnError>(())
/// ```
pub fn report(learned: &Learned, sample: &Sample, sample_name: &str) -> String {
    let in_words = |key: &str, _: &str| (key == "json").then(|| "the JSON result".to_owned());
    let summary = base::spell_settings(&learned.summary().to_string(), in_words);
    let title = format!("{} learned from {}", learned.machine.kind(), escape_markup(sample_name));
    let sentences: String = summary.lines().map(|line| format!("<p>{}</p>", escape_markup(line.trim()))).collect();
    let mut sections = vec![
        format!("<h1>{title}</h1>\n{}\n<div class=\"summary\">{sentences}</div>\n", figures(learned)),
        explorer(learned),
        strings::suspects(learned, sample),
        strings::suggestions(learned),
        evidence::states(learned),
        evidence::arcs(learned),
    ];
    sections.extend(learned.network.as_ref().map(network::training));
    // No name can close the script element if it has no `<`. JSON leaves some control characters as they are.
    let escaped = |c: char| if c == '<' || c.is_control() { format!("\\u{:04x}", u32::from(c)) } else { c.into() };
    let machine: String = serde_json::json!(learned.machine).to_string().chars().map(escaped).collect();
    let data = format!("<script type=\"application/json\" id=\"machine\">{machine}</script>\n");
    page(&title, &sections.concat(), &format!("{data}<script>\n{}</script>\n", include_str!("script.js")))
}

/// All three parts are HTML.
fn page(title: &str, body: &str, scripts: &str) -> String {
    format!(
        "<!DOCTYPE html>\n<html lang=\"en\">\n<head>\n<meta charset=\"utf-8\">\n\
         <meta name=\"viewport\" content=\"width=device-width, initial-scale=1\">\n\
         <meta http-equiv=\"Content-Security-Policy\" content=\"{POLICY}\">\n\
         <title>{title}</title>\n<style>\n{}</style>\n</head>\n<body>\n<main>\n{body}</main>\n\
         {scripts}<script>\n{}</script>\n</body>\n</html>\n",
        include_str!("style.css"),
        include_str!("tables.js"),
    )
}

fn figures(learned: &Learned) -> String {
    let record = &learned.evaluation;
    let things = if learned.machine.kind() == Kind::Mealy { "traces" } else { "strings" };
    let estimate = learned.estimate.as_ref().map(|estimate| {
        let [low, high] = estimate.interval.map(percent);
        (percent(estimate.accuracy), format!("estimated on new {things} ({low} to {high})"))
    });
    let figures = [
        (
            learned.machine.state_count().to_string(),
            if learned.proved_minimal() { "states, proved minimal" } else { "states" }.to_owned(),
        ),
        (percent(record.accuracy()), format!("of the sample's {} {things} right", record.examples)),
        estimate.unwrap_or_else(|| ("–".to_owned(), format!("no estimate for new {things}"))),
        (learned.suspects().len().to_string(), "suspect lines".to_owned()),
    ];
    markup::tiles(&figures)
}

fn explorer(learned: &Learned) -> String {
    let picture = automata::write_machine(&learned.machine, MachineFormat::Svg).unwrap_or_else(no_picture);
    let body = format!(
        "<div class=\"controls\">\
         <input id=\"string\" aria-label=\"String\" placeholder=\"Type a string\" autocomplete=\"off\" spellcheck=\"false\">\
         <output id=\"answer\" for=\"string\"></output>\
         <span id=\"zoom\"><button data-zoom=\"0.7\" aria-label=\"Zoom out\">−</button>\
         <button data-zoom=\"1.4\" aria-label=\"Zoom in\">+</button><button data-zoom=\"fit\">Fit</button></span></div>\n\
         <div id=\"keys\"></div>\n<div id=\"path\"></div>\n<div id=\"picture\">{picture}</div>"
    );
    let note = "Type a string to light up its path, or click a state to see its arcs. A dashed arc is a guess: no example takes it.";
    section("Machine", note, &body)
}
