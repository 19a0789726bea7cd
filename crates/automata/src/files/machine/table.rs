//! A machine as a table for the terminal.

use unicode_width::UnicodeWidthStr;

use crate::{ACCEPT, Kind, Machine, StateId, as_word};

/// A table any wider has a row for each arc, and not for each state.
const WIDEST: usize = 110;

/// The machine as aligned text, with a key below it. `>` marks the start, `?` a guessed arc and `-` a missing one.
///
/// ```
/// let table = automata::machine_table(&automata::tomita::language(1).unwrap());
/// assert_eq!(table, "  state  accepts  0   1\n> s0     yes      s1  s0\n  s1     no       s1  s1\n(> start)\n");
/// ```
pub fn machine_table(machine: &Machine) -> String {
    let mut rows = by_state(machine);
    if widths(&rows).iter().map(|width| width + 2).sum::<usize>() > WIDEST && machine.signature().inputs().len() > 1 {
        rows = by_arc(machine);
    }
    let widths = widths(&rows);
    let mut text = String::new();
    for row in &rows {
        let padded =
            row.iter().zip(&widths).map(|(cell, width)| format!("{cell}{}", " ".repeat(width + 2 - cell.width())));
        text.extend([padded.collect::<String>().trim_end(), "\n"]);
    }
    let transitions = machine.transitions();
    let key = [
        ("> start", true),
        ("next state/output", machine.kind() == Kind::Mealy),
        ("? a guess, which no example takes", transitions.arcs().any(|(from, input, _)| machine.is_guess(from, input))),
        ("- no arc", !transitions.is_complete()),
    ];
    let key: Vec<_> = key.iter().filter(|(_, applies)| *applies).map(|(entry, _)| *entry).collect();
    format!("{text}({})\n", key.join("; "))
}

fn widths(rows: &[Vec<String>]) -> Vec<usize> {
    (0..rows[0].len()).map(|column| rows.iter().map(|row| row[column].width()).max().unwrap_or(0)).collect()
}

/// A name that cannot disturb the terminal or be taken for two.
fn shown(name: &str) -> String {
    if name.contains(char::is_control) { format!("{name:?}") } else { as_word(name).into_owned() }
}

fn state_heading(machine: &Machine) -> Vec<String> {
    let output = match machine.kind() {
        Kind::Dfa => Some("accepts"),
        Kind::Moore => Some("class"),
        Kind::Mealy => None,
    };
    ["  state"].into_iter().chain(output).map(str::to_owned).collect()
}

fn state_cells(machine: &Machine, state: StateId) -> Vec<String> {
    let name = format!("{} {}", if state == machine.start() { '>' } else { ' ' }, shown(&machine.state_name(state)));
    let output = machine.state_output(state).map(|output| match machine.kind() {
        Kind::Dfa => if output == ACCEPT { "yes" } else { "no" }.to_owned(),
        _ => shown(machine.signature().outputs().name(output)),
    });
    [name].into_iter().chain(output).collect()
}

fn arc_cell(machine: &Machine, state: StateId, input: base::Symbol) -> String {
    let Some(to) = machine.next(state, input) else { return "-".to_owned() };
    let output = machine.arc_output(state, input).filter(|_| machine.kind() == Kind::Mealy);
    let output =
        output.map_or_else(String::new, |output| format!("/{}", shown(machine.signature().outputs().name(output))));
    format!("{}{output}{}", shown(&machine.state_name(to)), if machine.is_guess(state, input) { "?" } else { "" })
}

fn by_state(machine: &Machine) -> Vec<Vec<String>> {
    let inputs = machine.signature().inputs();
    let heading = state_heading(machine).into_iter().chain(inputs.names().iter().map(|name| shown(name)));
    let row = |state| {
        state_cells(machine, state)
            .into_iter()
            .chain(inputs.symbols().map(|input| arc_cell(machine, state, input)))
            .collect()
    };
    std::iter::once(heading.collect()).chain(machine.transitions().states().map(row)).collect()
}

fn by_arc(machine: &Machine) -> Vec<Vec<String>> {
    let inputs = machine.signature().inputs();
    let mut rows = vec![[state_heading(machine), vec!["input".to_owned(), "next".to_owned()]].concat()];
    for state in machine.transitions().states() {
        let mut cells = state_cells(machine, state);
        for input in inputs.symbols() {
            rows.push([cells.clone(), vec![shown(inputs.name(input)), arc_cell(machine, state, input)]].concat());
            cells.fill(String::new());
        }
    }
    rows
}
