//! The page about a transducer.

use std::collections::BTreeMap;

use automata::{Graph, Transducer};
use morphism::{Pair, Pairs};
use serde_json::json;

use super::examples::{self, path};
use super::listing::{Column, Group, Listing, Row, Words};
use super::page::{Page, file_name};
use crate::jobs::transducer::LearnedTransducer;
use crate::words::{counted, percent};

/// An HTML page that shows the transducer and the evidence for it. `pairs` must be those that it was learned from.
pub fn learned_transducer_report(learned: &LearnedTransducer, pairs: &Pairs, pairs_name: &str) -> String {
    let (transducer, name) = (&learned.transducer, file_name(pairs_name));
    let mut page = Page::new(format!("Transducer learned from {name}"), &learned.to_string());
    page.figures = vec![
        (transducer.state_count().to_string(), "states".to_owned()),
        (percent(learned.train_accuracy), format!("of the {} right", counted(pairs.len(), "pair"))),
        (learned.suspects.len().to_string(), "suspect lines".to_owned()),
    ];
    let graph = Graph { evidence: Some(&learned.evidence), ..transducer.graph() };
    page.add_machine(name, graph);
    let (right, wrong): (Vec<_>, Vec<_>) =
        pairs.iter().partition(|&pair| first_fault(transducer, pairs, pair).is_none());
    let right = right.into_iter().map(|pair| (pair.input, move |_| json!([pair.line, output_of(pairs, pair)])));
    let groups = examples::groups(graph.machine, pairs.inputs(), right, &mut page.words);
    let columns = ["Line", "Pair says"].map(Column::from).into();
    let examples = Listing { heading: "Examples", strings: "Input", columns, groups, ..Listing::default() };
    page.listings = vec![suspects(transducer, pairs, &wrong, &mut page.words), examples];
    page.html()
}

/// The same page for a transducer whose pairs are not at hand, and so with no evidence.
pub fn transducer_report(transducer: &Transducer, name: &str) -> String {
    Page::of_file("transducer", name, transducer.graph()).html()
}

fn output_of(pairs: &Pairs, pair: Pair) -> String {
    pairs.output_split().join(pair.output.iter().map(|&symbol| pairs.outputs().name(symbol)))
}

/// The first step that writes what the pair does not have, counted from 1. The step after the last is the ending.
fn first_fault(transducer: &Transducer, pairs: &Pairs, pair: Pair) -> Option<usize> {
    let mut wanted = pair.output.iter().map(|&symbol| pairs.outputs().name(symbol));
    let mut steps = transducer.steps(pair.input.iter().map(|&symbol| pairs.inputs().name(symbol)));
    let fault =
        steps.position(|written| written.iter().any(|&it| wanted.next() != Some(transducer.outputs().name(it))));
    fault.or_else(|| wanted.next().map(|_| pair.input.len())).map(|place| place + 1)
}

fn suspects(transducer: &Transducer, pairs: &Pairs, wrong: &[Pair], words: &mut Words) -> Listing {
    let (machine, known) = (transducer.graph().machine, pairs.inputs().translation_to(transducer.inputs()));
    let mut groups: BTreeMap<_, Group> = BTreeMap::new();
    for (&pair, step) in wrong.iter().filter_map(|pair| Some((pair, first_fault(transducer, pairs, *pair)?))) {
        let arc = path(machine, &known, pair.input).nth(step - 1).map(|step| step.0);
        let end = path(machine, &known, pair.input).last().map_or(machine.start(), |step| step.1);
        let state = arc.is_none().then_some(end.index());
        let group = groups.entry((arc, state)).or_insert_with(|| Group { arc, state, ..Group::default() });
        let own = transducer.translate(pair.input.iter().map(|&symbol| pairs.inputs().name(symbol)));
        let cells = json!([pair.line, output_of(pairs, pair), own.ok().map(|it| transducer.output_split().join(it))]);
        group.rows.extend(words.add_symbols(pairs.inputs(), pair.input).map(|word| Row(Some(word), step, cells)));
        group.count += 1;
    }
    let mut groups: Vec<Group> = groups.into_values().collect();
    groups.sort_by_key(|group| std::cmp::Reverse(group.count));
    groups.iter_mut().for_each(|group| group.note = format!("{} disputed here.", counted(group.count, "pair")));
    let note = match wrong.is_empty() {
        true => "None: the transducer gives every pair.",
        false => "The transducer disputes these. They are grouped by the first step that writes something else.",
    };
    Listing {
        id: "suspects",
        heading: "Suspect lines",
        note: note.to_owned(),
        strings: "Input",
        columns: ["Line", "Pair says", "Transducer says"].map(Column::from).into(),
        groups,
        ..Listing::default()
    }
}
