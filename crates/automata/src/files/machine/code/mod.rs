//! A machine as one function, `predict`, that needs no library.
//!
//! The function walks a table. Users' symbols appear only in string literals, and never in a name or a comment.

mod c;
mod python;
mod rust;

use base::limits::Limit;
use base::{LimitError, Split, Symbol};
use rustc_hash::FxHashMap;

pub use self::c::c;
pub use self::python::python;
pub use self::rust::rust;
use crate::{ACCEPT, Graph, Kind, StateId, Transducer};

const ENTRIES: Limit =
    Limit::new(5_000_000, "entries in the table of a function", "write .json, and use `fsmith predict`");
const LINE_WIDTH: usize = 100;

/// A machine with no gaps: a last column takes unknown symbols, and missing arcs lead to a last row that none leaves.
struct Table<'a> {
    kind: Kind,
    /// Whether each symbol is one character, so that the function can take plain text.
    takes_text: bool,
    start: usize,
    /// Each input with its column, in the order of their bytes. Inputs that do the same everywhere share a column.
    inputs: Vec<(&'a str, usize)>,
    next: Vec<Vec<usize>>,
    /// For each row and column, a place in `outputs`. Only a Mealy machine has these.
    said: Vec<Vec<usize>>,
    /// A Mealy machine's outputs, or the class of each row of a Moore machine. The last is None.
    outputs: Vec<Option<&'a str>>,
    /// For each row of a DFA.
    accepts: Vec<bool>,
    /// Of a transducer: the ending of each row but the last, and what stands between the pieces of its output.
    endings: Option<(Vec<String>, &'static str)>,
}

impl<'a> Table<'a> {
    fn of(graph: Graph<'a>) -> Result<Self, LimitError> {
        let (machine, kind) = (graph.machine, graph.machine.kind());
        let (alphabet, outputs) = (machine.signature().inputs(), machine.signature().outputs());
        let states = || machine.transitions().states();
        let (mut columns, mut examples, mut inputs) = (FxHashMap::default(), Vec::new(), Vec::new());
        for input in alphabet.symbols() {
            let effects: Vec<_> = states().map(|it| (machine.next(it, input), graph.own_output(it, input))).collect();
            let column = *columns.entry(effects).or_insert(examples.len());
            examples.extend((column == examples.len()).then_some(input));
            inputs.push((alphabet.name(input), column));
            ENTRIES.check(examples.len() * machine.state_count())?;
        }
        inputs.sort_unstable();
        let grid = |entry: &dyn Fn(StateId, Symbol) -> Option<usize>, gap: usize| {
            let row = |state| examples.iter().map(|&input| entry(state, input).unwrap_or(gap)).chain([gap]).collect();
            states().map(row).chain([vec![gap; examples.len() + 1]]).collect()
        };
        let next = grid(&|state, input| machine.next(state, input).map(StateId::index), machine.state_count());
        let (texts, endings) = graph.transducer.map(Transducer::pieces).map(|it| (it.0, (it.1, it.2))).unzip();
        let (said, outputs): (_, Vec<_>) = match kind {
            Kind::Mealy => (
                grid(&|state, input| graph.own_output(state, input).map(Symbol::index), outputs.len()),
                texts
                    .unwrap_or_else(|| outputs.names().iter().map(String::as_str).collect())
                    .into_iter()
                    .map(Some)
                    .collect(),
            ),
            _ => (Vec::new(), states().map(|state| Some(outputs.name(machine.state_output(state)?))).collect()),
        };
        let accepts = states().map(|state| machine.state_output(state) == Some(ACCEPT)).chain([false]).collect();
        let (takes_text, outputs) = (Split::suiting(alphabet.names()) == Split::Chars, [outputs, vec![None]].concat());
        Ok(Self { kind, takes_text, start: machine.start().index(), inputs, next, said, outputs, accepts, endings })
    }

    fn title(&self) -> String {
        let states = self.next.len() - 1;
        let kind = if self.endings.is_some() { "transducer".to_owned() } else { self.kind.to_string() };
        format!("A {kind} with {states} state{}, written by fsmith.", if states == 1 { "" } else { "s" })
    }

    /// The ending of each row of a transducer.
    fn endings(&self) -> impl Iterator<Item = Option<&str>> {
        self.endings.iter().flat_map(|(endings, _)| endings).map(|ending| Some(ending.as_str())).chain([None])
    }

    fn rows(&self) -> usize {
        self.next.len()
    }

    fn columns(&self) -> usize {
        self.next[0].len()
    }

    /// The bits of an integer that can hold any entry of `grid`.
    fn bits(grid: &[Vec<usize>]) -> u32 {
        let most = grid.iter().flatten().copied().max().unwrap_or(0);
        [8, 16].into_iter().find(|bits| most >> bits == 0).unwrap_or(32)
    }
}

const NEXT_REMARK: &str =
    "A row for each state. The last column is for unknown symbols, and the last row for no state.";

/// Items with a comma after each, in indented lines.
fn listed(items: impl IntoIterator<Item = impl ToString>) -> String {
    let (mut text, mut line_start) = (String::new(), 0);
    for item in items.into_iter().map(|item| item.to_string()) {
        if text.is_empty() || text.len() - line_start + item.len() + 2 > LINE_WIDTH {
            line_start = text.len() + 1;
            text += "\n   ";
        }
        text.extend([" ", &item, ","]);
    }
    text + "\n"
}

/// A line for each row, between `brackets`.
fn rows(grid: &[Vec<usize>], [open, close]: [char; 2]) -> String {
    let line = |row: &Vec<usize>| {
        format!("    {open}{}{close},\n", Vec::from_iter(row.iter().map(usize::to_string)).join(", "))
    };
    std::iter::once("\n".to_owned()).chain(grid.iter().map(line)).collect()
}

/// `name` in double quotes. `code` writes each character that is not printable ASCII.
fn quoted(name: &str, code: impl Fn(char) -> String) -> String {
    let piece = |character: char| match character {
        '"' | '\\' => format!("\\{character}"),
        ' '..='~' => character.into(),
        _ => code(character),
    };
    format!("\"{}\"", name.chars().map(piece).collect::<String>())
}
