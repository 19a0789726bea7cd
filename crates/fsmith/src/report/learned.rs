//! The page about a machine that labels strings.

use automata::{Graph, Kind, Machine, Sample};
use serde_json::json;

use super::listing::{Column, Group, Listing, Row, Words};
use super::page::{Page, file_name};
use super::{examples, network, suspects};
use crate::Learned;
use crate::words::percent;

/// An HTML page that shows the machine and the evidence for it. `sample` must be the one that it was learned from.
///
/// ```
/// let sample = fsmith::automata::tomita::training_set(4).unwrap();
/// let page = fsmith::jobs::report(&fsmith::learn(&sample, &Default::default())?, &sample, "Tomita 4");
/// assert!(page.contains("<h1>DFA learned from Tomita 4</h1>"));
/// # Ok::<(), fsmith::LearnError>(())
/// ```
pub fn report(learned: &Learned, sample: &Sample, sample_name: &str) -> String {
    let (machine, name) = (&learned.machine, file_name(sample_name));
    let mut page = Page::new(format!("{} learned from {name}", machine.kind()), &learned.summary().to_string());
    page.figures = figures(learned);
    let labels: Vec<String> =
        sample.signature().outputs().symbols().map(|it| sample.output_word(it).to_owned()).collect();
    let data = page.add_machine(name, Graph { evidence: Some(&learned.evidence), ..machine.into() });
    if machine.kind() == Kind::Dfa {
        data.outputs.clone_from(&labels);
    }
    let outputs = data.outputs.clone();
    page.listings = vec![
        examples::listing(machine, sample, ["Line".into(), Column::of_names("Sample says", &labels)], &mut page.words),
        suggestions(learned, &mut page.words),
        suspects::listing(learned, sample, [&labels, &outputs], &mut page.words),
    ];
    // The suspects are the last to get room, since they may fill it, but the first to be shown.
    page.listings.reverse();
    page.appendix.extend(learned.network.as_ref().map(|witness| network::sections(witness, machine, sample)));
    page.html()
}

/// The same page for a machine whose sample is not at hand, and so with no evidence.
pub fn machine_report(machine: &Machine, machine_name: &str) -> String {
    Page::of_file(&machine.kind().to_string(), machine_name, machine.into()).html()
}

fn figures(learned: &Learned) -> Vec<(String, String)> {
    let record = &learned.evaluation;
    let things = if learned.machine.kind() == Kind::Mealy { "traces" } else { "strings" };
    let estimate = learned.estimate.as_ref().map(|estimate| {
        let [low, high] = estimate.interval.map(percent);
        (percent(estimate.accuracy), format!("estimated on new {things} ({low} to {high})"))
    });
    vec![
        (
            learned.machine.state_count().to_string(),
            if learned.proved_minimal() { "states, proved minimal" } else { "states" }.to_owned(),
        ),
        (percent(record.accuracy()), format!("of the sample's {} {things} right", record.examples)),
        estimate.unwrap_or_else(|| ("–".to_owned(), format!("no estimate for new {things}"))),
        (learned.suspects().len().to_string(), "suspect lines".to_owned()),
    ]
}

fn suggestions(learned: &Learned, words: &mut Words) -> Listing {
    let (all, inputs) = (&learned.suggestions, learned.machine.signature().inputs());
    let rows = all
        .iter()
        .zip(1..)
        .filter_map(|(word, rank)| Some(Row(Some(words.add_symbols(inputs, word)?), 0, json!([rank]))));
    let note = match all.is_empty() {
        true => "Nothing: the search found no rival machine that a new label would rule out.",
        false => {
            "These would do most to settle the machine, best first. Add them to the sample with their true labels."
        }
    };
    Listing {
        id: "suggestions",
        heading: "What to label next",
        note: note.to_owned(),
        strings: "String",
        columns: vec!["Suggestion".into()],
        groups: vec![Group::of(all.len(), rows)],
        ..Listing::default()
    }
}
