//! The page about a machine that was learned by asking a system.

use automata::{Evidence, Graph, as_word, spelled_names};
use probe::{Flaky, Learned};
use serde_json::json;

use super::examples;
use super::listing::{Column, Group, Listing, Row, Words};
use super::page::Page;
use crate::jobs::Probed;

/// An HTML page with the machine, the system's answers as the evidence for it, and the flaky inputs.
///
/// It does not name the system, since a command or an address may be private.
pub fn probe_report(probed: &Probed) -> String {
    let Learned { machine, run, .. } = &probed.learned;
    let mut page = Page::new(format!("{} learned from a running system", machine.kind()), &probed.to_string());
    page.figures = vec![
        (machine.state_count().to_string(), "states".to_owned()),
        ((run.inputs_sent + run.resets).to_string(), "inputs and resets".to_owned()),
        (run.extra_states_checked.map_or("–".to_owned(), |it| it.to_string()), "further states ruled out".to_owned()),
        (run.flaky_inputs.len().to_string(), "flaky inputs".to_owned()),
    ];
    page.listings.push(flaky_inputs(&probed.learned, &mut page.words));
    // There may be more answers than a sample holds.
    let answers = run.answers.to_sample().ok();
    match answers.and_then(|sample| Some((machine.translated(sample.signature()).ok()?, sample))) {
        Some((machine, sample)) => {
            let evidence = Evidence::of_sample(&machine, &sample);
            page.add_machine("", Graph { evidence: Some(&evidence), ..Graph::from(&machine) });
            let columns = ["Answer".into(), Column::of_names("System says", sample.signature().outputs().names())];
            page.listings.push(examples::listing(&machine, &sample, columns, &mut page.words));
        }
        None => _ = page.add_machine("", machine.into()),
    }
    page.html()
}

fn flaky_inputs(Learned { machine, run, .. }: &Learned, words: &mut Words) -> Listing {
    let all: Vec<&Flaky> = run.undecided.iter().chain(&run.flaky_inputs).collect();
    let rows = all.iter().zip(1..).filter_map(|(flaky, number)| {
        let symbols: Vec<_> = spelled_names(machine.signature().split(), &flaky.string).collect();
        let votes: Vec<_> =
            flaky.answers.iter().map(|vote| format!("{} ({})", as_word(&vote.output), vote.count)).collect();
        Some(Row(Some(words.add(symbols.iter().map(AsRef::as_ref))?), symbols.len(), json!([number, votes.join(", ")])))
    });
    let note = match all.is_empty() {
        true => "None: the system never gave two answers to the same inputs.",
        false => "The shortest trace after which each input has had different answers.",
    };
    Listing {
        id: "flaky",
        heading: "Flaky inputs",
        note: note.to_owned(),
        strings: "Inputs",
        columns: ["Flaky input", "Answers"].map(Column::from).into(),
        groups: vec![Group::of(all.len(), rows)],
        ..Listing::default()
    }
}
