//! What the sample says about each state and each arc.

use automata::{Kind, StateId};
use base::Symbol;

use super::markup::{cell, section, table, text};
use crate::Learned;

const MOST_ROWS: usize = 5000;

pub fn states(learned: &Learned) -> String {
    let (machine, evidence) = (&learned.machine, &learned.evidence);
    let transitions = machine.transitions();
    let mut arrivals = vec![0; machine.state_count()];
    arrivals[machine.start().index()] = learned.evaluation.examples;
    for (from, input, to) in transitions.arcs() {
        arrivals[to.index()] += evidence.arc_uses[transitions.arc_index(from, input)];
    }
    let row = |state: StateId| {
        let slots: Vec<usize> = match machine.kind() {
            Kind::Mealy => transitions.symbols().map(|input| transitions.arc_index(state, input)).collect(),
            _ => vec![state.index()],
        };
        let [agree, disagree] = [&evidence.agreeing, &evidence.disagreeing]
            .map(|counts| slots.iter().map(|&slot| counts[slot]).sum::<usize>());
        let label = machine.state_output(state).map(|output| cell(text(machine.signature().outputs().name(output))));
        let cells = [
            state_cell(learned, state),
            label.unwrap_or_default(),
            cell(arrivals[state.index()]),
            cell(agree),
            cell(disagree),
        ];
        row_of(state, agree == 0, &cells)
    };
    let (headings, note): (&[&str], _) = match machine.kind() {
        Kind::Mealy => (
            &["State", "Visits", "Agree", "Disagree"],
            "Steps that leave each state, and whether their outputs agree with the machine.",
        ),
        _ => (
            &["State", "Label", "Visits", "Agree", "Disagree"],
            "Strings that end in each state, and whether their labels agree with it.",
        ),
    };
    let rows = table("states", headings, transitions.states().map(row), machine.state_count(), MOST_ROWS);
    section("Evidence for each state", &format!("{note} Click a heading to sort."), &rows)
}

pub fn arcs(learned: &Learned) -> String {
    let (machine, evidence) = (&learned.machine, &learned.evidence);
    let (transitions, signature, is_mealy) =
        (machine.transitions(), machine.signature(), machine.kind() == Kind::Mealy);
    let row = |(from, input, to): (StateId, Symbol, StateId)| {
        let arc = transitions.arc_index(from, input);
        let mut cells = vec![
            state_cell(learned, from),
            cell(text(signature.inputs().name(input))),
            state_cell(learned, to),
            cell(evidence.arc_uses[arc]),
        ];
        if is_mealy {
            let output = text(signature.outputs().name(machine.outputs()[arc]));
            cells.extend([cell(output), cell(evidence.agreeing[arc]), cell(evidence.disagreeing[arc])]);
        }
        row_of(from, machine.is_guess(from, input), &cells)
    };
    let headings = &["From", "Input", "To", "Uses", "Output", "Agree", "Disagree"][..if is_mealy { 7 } else { 4 }];
    let rows = table("arcs", headings, transitions.arcs().map(row), transitions.arcs().count(), MOST_ROWS);
    let note = "How often the sample takes each arc. One that is seldom used is the likeliest to be wrong. <span id=\"filter\"></span>";
    section("Evidence for each arc", note, &rows)
}

fn state_cell(learned: &Learned, state: StateId) -> String {
    cell(format!(
        "<button class=\"state\" value=\"{}\">{}</button>",
        state.index(),
        text(&learned.machine.state_name(state))
    ))
}

fn row_of(state: StateId, is_guess: bool, cells: &[String]) -> String {
    let class = if is_guess { " class=\"guess\"" } else { "" };
    format!("<tr data-state=\"{}\"{class}>{}</tr>", state.index(), cells.concat())
}
