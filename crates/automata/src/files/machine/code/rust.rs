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
    let texts = |name: &str, texts: &[Option<&str>]| {
        let items = texts.iter().map(|text| text.map_or("None".to_owned(), |text| format!("Some({})", literal(text))));
        format!("static {name}: [Option<&str>; {}] = [{}];", texts.len(), listed(items))
    };
    let (parameter, argument, each) = match table.takes_text {
        true => ("text: &str", "`text`", "for symbol in text.split_inclusive(|_| true)"),
        false => ("symbols: &[&str]", "`symbols`", "for symbol in symbols"),
    };
    let walk = format!("    {each} {{\n        state = NEXT[state][column(symbol)] as usize;\n    }}\n");
    let tables = format!("{}\n{}", grid("SAID", &table.said), texts("OUTPUTS", &table.outputs));
    let steps = format!(
        "    let mut outputs = Vec::new();\n    {each} {{\n        let column = column(symbol);\n        \
         outputs.push(OUTPUTS[SAID[state][column] as usize]);\n        state = NEXT[state][column] as usize;\n    }}\n"
    );
    let (answers, result, meaning, body) = match table.kind {
        _ if let Some((_, joint)) = table.endings => (
            format!("{tables}\n{}", texts("ENDINGS", &Vec::from_iter(table.endings()))),
            "Option<String>",
            "The output, or None if a symbol is unknown, for",
            format!(
                "{steps}    outputs.push(Some(ENDINGS[state]?));\n    \
                 Some(outputs.into_iter().flatten().filter(|piece| !piece.is_empty()).collect::<Vec<_>>().join(\"{joint}\"))"
            ),
        ),
        Kind::Dfa => (
            format!("static ACCEPTS: [bool; {height}] = [{}];", listed(&table.accepts)),
            "bool",
            "Whether the machine accepts",
            format!("{walk}    ACCEPTS[state]"),
        ),
        Kind::Moore => (
            texts("CLASSES", &table.outputs),
            "Option<&'static str>",
            "The class, or None after an unknown symbol or a missing arc, of",
            format!("{walk}    CLASSES[state]"),
        ),
        Kind::Mealy => (
            tables,
            "Vec<Option<&'static str>>",
            "The outputs, which are None from an unknown symbol or a missing arc on, for",
            steps + "    outputs",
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
