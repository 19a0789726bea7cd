//! A machine as a table for the terminal. Its size is bounded, however large the machine is.

use base::{Symbol, visible};
use rustc_hash::FxHashMap;
use unicode_width::UnicodeWidthStr;

use crate::picture::{as_class, is_character};
use crate::{ACCEPT, Graph, Kind, Machine, StateId, as_word};

/// A table any wider has a row for each arc, and not for each state.
const WIDEST: usize = 110;
const MOST_ROWS: usize = 1000;
/// In characters. Every row is padded to the longest name of each column.
const LONGEST_NAME: usize = 200;

/// The machine as aligned text, with a key below it. `>` marks the start, `?` a guessed arc and `-` a missing one.
///
/// Single characters that do the same share a row or a column, as a class such as `[a-z0-9]`.
/// The table stops after 1,000 rows, and a name after 200 characters. A last line then says how to get the rest.
///
/// ```
/// let table = automata::machine_table(&automata::tomita::language(1).unwrap());
/// assert_eq!(table, "  state  accepts  0   1\n> s0     yes      s1  s0\n  s1     no       s1  s1\n(> start)\n");
/// ```
pub fn machine_table(machine: &Machine) -> String {
    graph_table(machine.into())
}

/// The same, with a column for the endings of a transducer.
pub fn graph_table(graph: Graph) -> String {
    let machine = graph.machine;
    let (states, inputs) = (machine.state_count(), machine.signature().inputs().len());
    let fits = |rows: &Vec<_>| inputs <= 1 || widths(rows).iter().map(|width| width + 2).sum::<usize>() <= WIDEST;
    let column =
        |input| Vec::from_iter(machine.transitions().states().take(MOST_ROWS).map(|it| effect(machine, it, input)));
    let columns = classed(machine, machine.transitions().symbols(), column);
    let by_state = (columns.len() < WIDEST).then(|| by_state(graph, &columns).take(1 + MOST_ROWS + 1).collect());
    let by_state = by_state.filter(fits);
    let lists_missing = by_state.is_some() || states * inputs <= MOST_ROWS;
    let mut rows = by_state.unwrap_or_else(|| by_arc(graph, lists_missing).take(1 + MOST_ROWS + 1).collect());
    let has_more_rows = rows.len() > 1 + MOST_ROWS;
    rows.truncate(1 + MOST_ROWS);

    let widths = widths(&rows);
    let mut text = String::new();
    for row in &rows {
        let padded =
            row.iter().zip(&widths).map(|(cell, width)| format!("{cell}{}", " ".repeat(width + 2 - cell.width())));
        text.extend([padded.collect::<String>().trim_end(), "\n"]);
    }
    text += &key(machine, lists_missing);
    let rest = "For all of it, write it to a .json, .dot or .att file.";
    if has_more_rows {
        let counted = |count: usize, noun: &str| format!("{count} {noun}{}", if count == 1 { "" } else { "s" });
        let size = format!("{} and {}", counted(states, "state"), counted(inputs, "input"));
        text += &format!("These are the first {MOST_ROWS} rows of a machine with {size}. {rest}\n");
    } else if has_long_names(machine) {
        text += &format!("The machine's longest names are cut short. {rest}\n");
    }
    text
}

fn key(machine: &Machine, lists_missing: bool) -> String {
    let transitions = machine.transitions();
    let key = [
        ("> start", true),
        ("next state/output", machine.kind() == Kind::Mealy),
        ("? a guess, which no example takes", transitions.arcs().any(|(from, input, _)| machine.is_guess(from, input))),
        (if lists_missing { "- no arc" } else { "missing arcs have no row" }, !transitions.is_complete()),
    ];
    let key: Vec<_> = key.iter().filter(|(_, applies)| *applies).map(|(entry, _)| *entry).collect();
    format!("({})\n", key.join("; "))
}

fn widths(rows: &[Vec<String>]) -> Vec<usize> {
    (0..rows[0].len()).map(|column| rows.iter().map(|row| row[column].width()).max().unwrap_or(0)).collect()
}

/// Where `name` is cut short, if it is.
fn cut(name: &str) -> Option<usize> {
    name.char_indices().nth(LONGEST_NAME).map(|(at, _)| at)
}

fn has_long_names(machine: &Machine) -> bool {
    let signature = machine.signature();
    signature.inputs().names().iter().chain(signature.outputs().names()).any(|name| cut(name).is_some())
        || machine.transitions().states().any(|state| cut(&machine.state_name(state)).is_some())
}

/// A name that cannot disturb the terminal or be taken for two.
fn shown(name: &str) -> String {
    let (head, mark) = cut(name).map_or((name, ""), |at| (&name[..at], "…"));
    format!("{}{mark}", visible(&as_word(head)))
}

fn state_heading(graph: Graph) -> Vec<String> {
    let output = match graph.machine.kind() {
        Kind::Dfa => Some("accepts"),
        Kind::Moore => Some("class"),
        Kind::Mealy => graph.transducer.map(|_| "ending"),
    };
    ["  state"].into_iter().chain(output).map(str::to_owned).collect()
}

fn state_cells(graph: Graph, state: StateId) -> Vec<String> {
    let machine = graph.machine;
    let name = format!("{} {}", if state == machine.start() { '>' } else { ' ' }, shown(&machine.state_name(state)));
    let output = machine.state_output(state).map(|output| match machine.kind() {
        Kind::Dfa => if output == ACCEPT { "yes" } else { "no" }.to_owned(),
        _ => shown(machine.signature().outputs().name(output)),
    });
    let ending = graph.transducer.map(|_| graph.ending(state).map_or_else(String::new, |ending| shown(&ending)));
    [name].into_iter().chain(output).chain(ending).collect()
}

fn arc_cell(machine: &Machine, state: StateId, input: Symbol) -> String {
    let Some(to) = machine.next(state, input) else { return "-".to_owned() };
    let output = machine.arc_output(state, input).filter(|_| machine.kind() == Kind::Mealy);
    let output =
        output.map_or_else(String::new, |output| format!("/{}", shown(machine.signature().outputs().name(output))));
    format!("{}{output}{}", shown(&machine.state_name(to)), if machine.is_guess(state, input) { "?" } else { "" })
}

/// All that an arc's cell says.
fn effect(machine: &Machine, state: StateId, input: Symbol) -> (Option<StateId>, Option<Symbol>, bool) {
    (machine.next(state, input), machine.arc_output(state, input), machine.is_guess(state, input))
}

/// The names of `inputs`, each with one of the inputs that it stands for. Characters with the same key share a class.
fn classed<K: std::hash::Hash + Eq>(
    machine: &Machine,
    inputs: impl Iterator<Item = Symbol>,
    key: impl Fn(Symbol) -> K,
) -> Vec<(Symbol, String)> {
    let name = |input| machine.signature().inputs().name(input);
    let (characters, mut alone): (Vec<_>, Vec<_>) = inputs.partition(|&input| is_character(name(input)));
    let mut groups: FxHashMap<K, Vec<Symbol>> = FxHashMap::default();
    characters.into_iter().for_each(|input| groups.entry(key(input)).or_default().push(input));
    let mut names = Vec::new();
    for group in groups.into_values() {
        match as_class(group.iter().map(|&input| name(input))).filter(|class| cut(class).is_none()) {
            Some(class) => names.push((group[0], class)),
            None => alone.extend(group),
        }
    }
    names.extend(alone.into_iter().map(|input| (input, shown(name(input)))));
    names.sort_unstable();
    names
}

/// The heading, and then a row for each state.
fn by_state(graph: Graph, columns: &[(Symbol, String)]) -> impl Iterator<Item = Vec<String>> {
    let machine = graph.machine;
    let heading = state_heading(graph).into_iter().chain(columns.iter().map(|(_, name)| name.clone()));
    let row = move |state| {
        let arcs = columns.iter().map(|&(input, _)| arc_cell(machine, state, input));
        state_cells(graph, state).into_iter().chain(arcs).collect()
    };
    std::iter::once(heading.collect()).chain(machine.transitions().states().map(row))
}

/// The heading, and then a row for each arc. A state with none still has its row.
fn by_arc(graph: Graph, lists_missing: bool) -> impl Iterator<Item = Vec<String>> {
    let machine = graph.machine;
    let inputs = machine.signature().inputs();
    let heading = [state_heading(graph), vec!["input".to_owned(), "next".to_owned()]].concat();
    let rows = move |state| {
        let listed = inputs.symbols().filter(move |&input| lists_missing || machine.next(state, input).is_some());
        let listed = classed(machine, listed, |input| effect(machine, state, input));
        let mut arcs = listed.into_iter().map(move |(input, name)| vec![name, arc_cell(machine, state, input)]);
        let cells = state_cells(graph, state);
        let blanks = vec![String::new(); cells.len()];
        let first = [cells, arcs.next().unwrap_or_else(|| vec![String::new(); 2])].concat();
        std::iter::once(first).chain(arcs.map(move |arc| [blanks.clone(), arc].concat()))
    };
    std::iter::once(heading).chain(machine.transitions().states().flat_map(rows))
}

#[test]
fn characters_that_do_the_same_share_a_column_or_a_row() {
    let machine = crate::from_regex("[a-z][a-z0-9]*", None).unwrap();
    assert!(machine_table(&machine).starts_with("  state  accepts  [0-9]  [a-z]\n"), "{}", machine_table(&machine));
    let table = machine_table(&crate::from_regex("[0-9]abcdefghijklmnopqrstuvwxyz", None).unwrap());
    assert!(table.starts_with("  state  accepts  input") && table.contains(" [b-z0-9] "), "{table}");
}
