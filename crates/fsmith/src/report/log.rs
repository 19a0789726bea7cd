//! The page about a log and its model.

use automata::{escape_markup, rough_percent};

use super::markup::{cell, no_picture, section, table, text, tiles};
use crate::jobs::log::{Scores, templates};

const MOST_PATHS: usize = 15;
const MOST_STRANGE: usize = 50;
const MOST_KINDS: usize = 1000;
/// Of a long trace, only so many events are shown: the first, or those around its least likely step.
const EVENTS_SHOWN: usize = 40;

/// An HTML page with the machine, the rules, and the commonest and the strangest traces of the log that was scored.
pub fn log_report(scores: &Scores, log_name: &str) -> String {
    let (model, variants) = (scores.model, scores.log.variants());
    let title = format!("How {} behaves", escape_markup(log_name));
    let figures = [
        (model.state_count().to_string(), "states".to_owned()),
        (scores.log.len().to_string(), format!("traces, {} of them different", variants.len())),
        (model.rules().len().to_string(), "counting rules".to_owned()),
        (scores.anomalous().to_string(), "anomalous traces".to_owned()),
    ];
    let picture = format!("<div id=\"picture\">{}</div>", model.picture().unwrap_or_else(no_picture));
    let sections = [
        format!("<h1>{title}</h1>\n{}\n", tiles(&figures)),
        section("Machine", "A thicker arrow carries more traffic. Each label has the chance of that event.", &picture),
        strangest(scores, &variants),
        rules(scores),
        commonest(scores, &variants),
        events(scores),
    ];
    super::page(&title, &sections.concat(), "")
}

fn row(cells: &[String]) -> String {
    format!("<tr>{}</tr>", cells.iter().map(cell).collect::<String>())
}

/// A trace, or the part of it around `marked`, a step that counts from 1.
fn trace(scores: &Scores, position: usize, marked: Option<usize>) -> String {
    let names = scores.log.trace(position).iter().map(|&event| scores.log.alphabet().name(event));
    let steps = names.len() + 1;
    let first = marked.map_or(0, |step| step.saturating_sub(EVENTS_SHOWN / 2)).min(steps.saturating_sub(EVENTS_SHOWN));
    let words = (1..).zip(names.map(Some).chain([None])).skip(first).take(EVENTS_SHOWN).map(|(step, name)| {
        let word = name.map_or("<i>end</i>".to_owned(), text);
        if Some(step) == marked { format!("<mark>{word}</mark>") } else { word }
    });
    let gap = |is_cut: bool| is_cut.then(|| "…".to_owned());
    let words = gap(first > 0).into_iter().chain(words).chain(gap(first + EVENTS_SHOWN < steps));
    words.collect::<Vec<_>>().join(" ")
}

fn strangest(scores: &Scores, variants: &[(usize, usize)]) -> String {
    let mut variants = variants.to_vec();
    variants.sort_by(|a, b| scores.all[b.0].surprise.total_cmp(&scores.all[a.0].surprise));
    let positions: Vec<usize> = variants.iter().take(MOST_STRANGE).map(|variant| variant.0).collect();
    let rows =
        variants.iter().zip(scores.model.reasons(scores.log, &positions)).map(|(&(position, copies), reason)| {
            let score = scores.all[position];
            row(&[
                text(&scores.log.id(position)),
                copies.to_string(),
                format!("{:.1}", score.surprise),
                if score.surprise > scores.threshold() { "yes" } else { "no" }.to_owned(),
                format!("{}<br>{}", escape_markup(&reason), trace(scores, position, Some(score.step))),
            ])
        });
    let headings = ["First id", "Traces", "Surprise", "Anomalous", "Reason, and the trace with its least likely step"];
    section("Strangest traces", &scores.verdict(), &table("strangest", &headings, rows, variants.len(), MOST_STRANGE))
}

fn rules(scores: &Scores) -> String {
    let rules = scores.model.rules();
    if rules.is_empty() {
        return section("Counting rules", "None: no relation between counts held across the training log.", "");
    }
    let rows =
        rules.iter().map(|it| row(&[escape_markup(&it.rule), it.support.to_string(), it.exceptions.to_string()]));
    let note = "The counts are traces of the training log that had a chance to break each rule.";
    section("Counting rules", note, &table("rules", &["A trace has", "Kept", "Broke"], rows, rules.len(), rules.len()))
}

fn commonest(scores: &Scores, variants: &[(usize, usize)]) -> String {
    let share = |copies: usize| rough_percent(copies as f64 / scores.log.len() as f64).replace('<', "&lt;");
    let rows = variants
        .iter()
        .map(|&(position, copies)| row(&[copies.to_string(), share(copies), trace(scores, position, None)]));
    let rows = table("paths", &["Traces", "Share", "Path"], rows, variants.len(), MOST_PATHS);
    section("Commonest paths", "The traces that this log has most often.", &rows)
}

fn events(scores: &Scores) -> String {
    let events = templates(scores.model).templates;
    let rows = events.iter().map(|event| row(&[event.count.to_string(), text(event.template)]));
    let note = "How often the training log had each. In the template of a raw line, &lt;*&gt; stands for what varies.";
    section("Events", note, &table("events", &["Count", "Event"], rows, events.len(), MOST_KINDS))
}
