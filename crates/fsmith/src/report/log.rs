//! The page about a log and its model.

use automata::{View, rough_percent};
use serde_json::json;

use super::listing::{Column, Group, Listing, Row, Words};
use super::page::{Page, file_name};
use crate::jobs::log::{Scores, templates};

const MOST_PATHS: usize = 200;
const MOST_STRANGE: usize = 500;

/// An HTML page with the machine, the rules, and the commonest and the strangest traces of the log that was scored.
pub fn log_report(scores: &Scores, log_name: &str) -> String {
    let (model, variants, name) = (scores.model, scores.log.variants(), file_name(log_name));
    let mut page = Page::new(format!("How {name} behaves"), "");
    page.figures = vec![
        (model.state_count().to_string(), "states".to_owned()),
        (scores.log.len().to_string(), format!("traces, {} of them different", variants.len())),
        (model.rules().len().to_string(), "counting rules".to_owned()),
        (scores.anomalous().to_string(), "anomalous traces".to_owned()),
    ];
    model.with_graph(&View::default(), |graph| _ = page.add_machine(name, graph));
    page.listings = vec![
        strangest(scores, &variants, &mut page.words),
        rules(scores),
        commonest(scores, &variants, &mut page.words),
        events(scores),
    ];
    page.html()
}

fn trace(scores: &Scores, position: usize, words: &mut Words) -> Option<usize> {
    words.add_symbols(scores.log.alphabet(), scores.log.trace(position))
}

fn strangest(scores: &Scores, variants: &[(usize, usize)], words: &mut Words) -> Listing {
    let mut variants = variants.to_vec();
    variants.sort_by(|a, b| scores.all[b.0].surprise.total_cmp(&scores.all[a.0].surprise));
    let positions: Vec<usize> = variants.iter().take(MOST_STRANGE).map(|variant| variant.0).collect();
    let rows = variants.iter().zip(scores.model.reasons(scores.log, &positions)).filter_map(
        |(&(position, copies), reason)| {
            let score = scores.all[position];
            let anomalous = if score.surprise > scores.threshold() { "yes" } else { "no" };
            let cells =
                json!([scores.log.id(position), copies, (10.0 * score.surprise).round() / 10.0, anomalous, reason]);
            Some(Row(Some(trace(scores, position, words)?), score.step, cells))
        },
    );
    Listing {
        id: "strangest",
        heading: "Strangest traces",
        note: format!("{} The least likely step of each is marked.", scores.verdict()),
        strings: "Events",
        columns: ["Trace", "Copies", "Surprise", "Anomalous", "Reason"].map(Column::from).into(),
        groups: vec![Group::of(variants.len(), rows)],
        ..Listing::default()
    }
}

fn rules(scores: &Scores) -> Listing {
    let rules = scores.model.rules();
    let note = match rules.is_empty() {
        true => "None: no relation between counts held across the training log.",
        false => "The counts are traces of the training log that had a chance to break each rule.",
    };
    Listing {
        id: "rules",
        heading: "Counting rules",
        note: note.to_owned(),
        columns: ["A trace has", "Kept", "Broke"].map(Column::from).into(),
        groups: vec![Group::of(
            rules.len(),
            rules.iter().map(|it| Row(None, 0, json!([it.rule, it.support, it.exceptions]))),
        )],
        ..Listing::default()
    }
}

fn commonest(scores: &Scores, variants: &[(usize, usize)], words: &mut Words) -> Listing {
    let rows = variants.iter().take(MOST_PATHS).filter_map(|&(position, copies)| {
        let cells = json!([scores.log.id(position), copies, rough_percent(copies as f64 / scores.log.len() as f64)]);
        Some(Row(Some(trace(scores, position, words)?), 0, cells))
    });
    Listing {
        id: "paths",
        heading: "Commonest paths",
        note: "The traces that this log has most often.".to_owned(),
        strings: "Events",
        columns: ["Trace", "Copies", "Share"].map(Column::from).into(),
        groups: vec![Group::of(variants.len(), rows)],
        ..Listing::default()
    }
}

fn events(scores: &Scores) -> Listing {
    let events = templates(scores.model).templates;
    Listing {
        id: "events",
        heading: "Events",
        note: "How often the training log had each. In the template of a raw line, <*> stands for what varies."
            .to_owned(),
        columns: ["Count", "Event"].map(Column::from).into(),
        groups: vec![Group::of(events.len(), events.iter().map(|it| Row(None, 0, json!([it.count, it.template]))))],
        ..Listing::default()
    }
}
