//! The function in Python 3.9 or later.

use super::{NEXT_REMARK, Table, listed, quoted, rows};
use crate::{ExportError, Graph, Kind};

fn literal(name: &str) -> String {
    quoted(name, |character| match u32::from(character) {
        _ if character.is_alphanumeric() => character.into(),
        code @ ..=0xffff => format!("\\u{code:04x}"),
        code => format!("\\U{code:08x}"),
    })
}

pub fn python(graph: Graph) -> Result<String, ExportError> {
    let table = Table::of(graph)?;
    let item = |name: Option<&str>| name.map_or("None".to_owned(), literal);
    let outputs = listed(table.outputs.iter().copied().map(item));
    let column = format!("_COLUMNS.get(symbol, {})", table.columns() - 1);
    let walk = format!("    for symbol in symbols:\n        state = _NEXT[state][{column}]\n");
    let tables = format!("_SAID = [{}]\n_OUTPUTS = [{outputs}]", rows(&table.said, ['[', ']']));
    let steps = format!(
        "    outputs = []\n    for symbol in symbols:\n        column = {column}\n        \
         outputs.append(_OUTPUTS[_SAID[state][column]])\n        state = _NEXT[state][column]\n"
    );
    let (answers, result, meaning, body) = match table.kind {
        _ if let Some((_, joint)) = table.endings => (
            format!("{tables}\n_ENDINGS = [{}]", listed(table.endings().map(item))),
            "str | None",
            "The output, or None if a symbol is unknown, for",
            format!(
                "{steps}    ending = _ENDINGS[state]\n    return None if ending is None else \"{joint}\".join(filter(None, [*outputs, ending]))"
            ),
        ),
        Kind::Dfa => (
            format!("_ACCEPTS = [{}]", listed(table.accepts.iter().map(|&yes| if yes { "True" } else { "False" }))),
            "bool",
            "Whether the machine accepts",
            format!("{walk}    return _ACCEPTS[state]"),
        ),
        Kind::Moore => (
            format!("_CLASSES = [{outputs}]"),
            "str | None",
            "The class, or None after an unknown symbol or a missing arc, of",
            format!("{walk}    return _CLASSES[state]"),
        ),
        Kind::Mealy => (
            tables,
            "list[str | None]",
            "The outputs, which are None from an unknown symbol or a missing arc on, for",
            steps + "    return outputs",
        ),
    };
    let (argument, splitting) = match table.takes_text {
        true => ("a string", ""),
        false => (
            "a list of symbols, or a string of them with spaces between",
            "    if isinstance(symbols, str):\n        symbols = symbols.split()\n",
        ),
    };
    let columns = listed(table.inputs.iter().map(|(name, column)| format!("{}: {column}", literal(name))));
    let (title, next, start) = (table.title(), rows(&table.next, ['[', ']']), table.start);
    Ok(format!(
        r#""""{title}"""

from __future__ import annotations

from collections.abc import Iterable

_COLUMNS: dict[str, int] = {{{columns}}}
# {NEXT_REMARK}
_NEXT = [{next}]
{answers}


def predict(symbols: Iterable[str]) -> {result}:
    """{meaning} {argument}."""
{splitting}    state = {start}
{body}
"#
    ))
}
