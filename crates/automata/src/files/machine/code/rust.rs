//! The function in Rust.

use super::{NEXT_REMARK, Table, listed, quoted, rows};
use crate::{ExportError, Graph, Kind};

fn literal(name: &str) -> String {
    quoted(
        name,
        |character| if character.is_alphanumeric() { character.into() } else { character.escape_unicode().to_string() },
    )
}

pub fn rust(graph: Graph) -> Result<String, ExportError> {
    let table = Table::of(graph)?;
    let (height, width) = (table.rows(), table.columns());
    let grid = |name: &str, grid| {
        format!("static {name}: [[u{}; {width}]; {height}] = [{}];", Table::bits(grid), rows(grid, ['[', ']']))
    };
    let outputs = |name: &str| {
        let items =
            table.outputs.iter().map(|name| name.map_or("None".to_owned(), |name| format!("Some({})", literal(name))));
        format!("static {name}: [Option<&str>; {}] = [{}];", table.outputs.len(), listed(items))
    };
    let (parameter, argument, each) = match table.takes_text {
        true => ("text: &str", "`text`", "for symbol in text.split_inclusive(|_| true)"),
        false => ("symbols: &[&str]", "`symbols`", "for symbol in symbols"),
    };
    let walk = format!("    {each} {{\n        state = NEXT[state][column(symbol)] as usize;\n    }}\n");
    let (answers, result, meaning, body) = match table.kind {
        Kind::Dfa => (
            format!("static ACCEPTS: [bool; {height}] = [{}];", listed(&table.accepts)),
            "bool",
            "Whether the machine accepts",
            format!("{walk}    ACCEPTS[state]"),
        ),
        Kind::Moore => (
            outputs("CLASSES"),
            "Option<&'static str>",
            "The class, or None after an unknown symbol or a missing arc, of",
            format!("{walk}    CLASSES[state]"),
        ),
        Kind::Mealy => (
            format!("{}\n{}", grid("SAID", &table.said), outputs("OUTPUTS")),
            "Vec<Option<&'static str>>",
            "The outputs, which are None from an unknown symbol or a missing arc on, for",
            format!(
                "    let mut outputs = Vec::new();\n    {each} {{\n        let column = column(symbol);\n        \
                 outputs.push(OUTPUTS[SAID[state][column] as usize]);\n        state = NEXT[state][column] as usize;\n    \
                 }}\n    outputs"
            ),
        ),
    };
    let columns = listed(table.inputs.iter().map(|(name, column)| format!("({}, {column})", literal(name))));
    let (title, count, next, start, unknown) =
        (table.title(), table.inputs.len(), grid("NEXT", &table.next), table.start, width - 1);
    Ok(format!(
        "// {title}

static COLUMNS: [(&str, usize); {count}] = [{columns}];
// {NEXT_REMARK}
{next}
{answers}

fn column(symbol: &str) -> usize {{
    COLUMNS.binary_search_by(|entry| entry.0.cmp(symbol)).map_or({unknown}, |at| COLUMNS[at].1)
}}

/// {meaning} {argument}.
pub fn predict({parameter}) -> {result} {{
    let mut state = {start};
{body}
}}
"
    ))
}
