//! The pages about two machines. Either can be shown, and a string gets the verdict of both.

use automata::{Machine, Transducer, View, rough_percent};
use serde_json::json;

use super::listing::{Column, Group, Listing, Row};
use super::page::{Page, file_name};
use crate::jobs::log::LogComparison;
use crate::jobs::transducer::TransducerComparison;
use crate::jobs::{Answer, Differences};

/// An HTML page with two machines and their [differences](crate::jobs::differences). It calls them by `names`.
pub fn differences_report(found: &Differences, machines: [&Machine; 2], names: [&str; 2]) -> String {
    let names = distinct(names);
    let names = names.each_ref().map(String::as_str);
    let mut page = page(
        names,
        machines.map(Machine::state_count),
        Some(found.differences.len()),
        &found.warnings(names).join("\n"),
    );
    machines.into_iter().zip(names).for_each(|(machine, name)| _ = page.add_machine(name, machine.into()));
    let rows = found.differences.iter().zip(1..).filter_map(|(difference, number)| {
        let [first, second] = [&difference.first, &difference.second].map(|answer| match answer {
            Answer::Label(label) => *label,
            Answer::Outputs(outputs) => outputs.last().copied().flatten(),
        });
        let word = page.words.add(difference.symbols.iter().map(String::as_str))?;
        Some(Row(
            Some(word),
            difference.symbols.len(),
            json!([number, first, second, if difference.guessed { "yes" } else { "no" }]),
        ))
    });
    let note = match found.equivalent {
        true => "None: they agree on every string.",
        false => "Each has its shortest string. Those that rest on a guessed arc come last.",
    };
    let groups = vec![Group::of(found.differences.len(), rows)];
    page.listings.push(listing(note, "String", ["Difference", names[0], names[1], "Guessed"], groups));
    page.html()
}

/// The same page for the models of two logs, and what [`compare`](crate::jobs::log::compare) made of them.
pub fn log_comparison_report(found: &LogComparison, models: [&logs::Model; 2], names: [&str; 2]) -> String {
    let names = distinct(names);
    let names = names.each_ref().map(String::as_str);
    let mut page =
        page(names, models.map(logs::Model::state_count), Some(found.differences.len()), &found.describe(names));
    for (model, name) in models.into_iter().zip(names) {
        model.with_graph(&View::default(), |graph| _ = page.add_machine(name, graph));
    }
    let rows = found.differences.iter().zip(1..).filter_map(|(shift, number)| {
        let events: Vec<&str> = shift.after.iter().chain(&shift.event).map(String::as_str).collect();
        let [first, second] = shift.probabilities.map(rough_percent);
        Some(Row(Some(page.words.add(events.into_iter())?), shift.after.len() + 1, json!([number, first, second])))
    });
    let groups = vec![Group::of(found.differences.len(), rows)];
    let note = "The chance of the marked step in each model, where that differs by more than chance would make it.";
    page.listings.push(listing(note, "Events", ["Difference", names[0], names[1]], groups));
    page.html()
}

/// The same page for two transducers, and what [`compare`](crate::jobs::transducer::compare) made of them.
pub fn transducer_comparison_report(found: &TransducerComparison, sides: [&Transducer; 2], names: [&str; 2]) -> String {
    let names = distinct(names);
    let names = names.each_ref().map(String::as_str);
    let mut page = page(names, sides.map(Transducer::state_count), None, &found.describe(names));
    sides.into_iter().zip(names).for_each(|(side, name)| _ = page.add_machine(name, side.graph()));
    let rows = found.difference.iter().filter_map(|difference| {
        let word = page.words.add(difference.symbols.iter().map(String::as_str))?;
        Some(Row(Some(word), 0, json!([1, difference.first, difference.second])))
    });
    let groups = vec![Group::of(found.difference.iter().len(), rows)];
    let note = if found.equivalent { "None." } else { "This is a shortest one, and there may be others." };
    page.listings.push(listing(note, "Input", ["Difference", names[0], names[1]], groups));
    page.html()
}

fn distinct(paths: [&str; 2]) -> [String; 2] {
    match paths.map(file_name) {
        [first, second] if first == second => [format!("the first {first}"), format!("the second {second}")],
        names => names.map(str::to_owned),
    }
}

fn page(names: [&str; 2], states: [usize; 2], differences: Option<usize>, summary: &str) -> Page {
    let mut page = Page::new(format!("Comparing {} with {}", names[0], names[1]), summary);
    page.figures
        .extend(states.iter().zip(names).map(|(states, name)| (states.to_string(), format!("states in {name}"))));
    page.figures.extend(differences.map(|count| (count.to_string(), "differences".to_owned())));
    page
}

fn listing<const N: usize>(note: &str, strings: &'static str, columns: [&str; N], groups: Vec<Group>) -> Listing {
    let (note, columns) = (note.to_owned(), columns.map(Column::from).into());
    Listing { id: "differences", heading: "Differences", note, strings, columns, groups, ..Listing::default() }
}
