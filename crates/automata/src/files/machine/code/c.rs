//! The function in C99.

use super::{NEXT_REMARK, Table, listed, quoted, rows};
use crate::{ExportError, Graph, Kind};

/// Octal codes have a fixed length, unlike hexadecimal ones. Two question marks could start a trigraph.
fn literal(name: &str) -> String {
    quoted(name, |character| character.to_string().bytes().map(|byte| format!("\\{byte:03o}")).collect())
        .replace('?', "\\?")
}

/// The loop over the symbols, up to where `at` is the column of one.
const OVER_TEXT: &str = "    while (*text) {
        size_t length = 1, at;
        while ((text[length] & 0xC0) == 0x80) length++;
        at = column(text, length);
        text += length;
";
const OVER_SYMBOLS: &str = "    while (count--) {
        size_t at = column(*symbols, strlen(*symbols));
        symbols++;
";

pub fn c(graph: Graph) -> Result<String, ExportError> {
    let table = Table::of(graph)?;
    if table
        .inputs
        .iter()
        .map(|input| input.0)
        .chain(table.outputs.iter().flatten().copied())
        .any(|name| name.contains('\0'))
    {
        return Err(ExportError::unsuitable(
            "a symbol holds a zero byte, which would end a string in C",
            "write .py or .rs",
        ));
    }
    let (height, width) = (table.rows(), table.columns());
    let grid = |name: &str, grid| {
        format!("static const uint{}_t {name}[{height}][{width}] = {{{}}};", Table::bits(grid), rows(grid, ['{', '}']))
    };
    let outputs = |name: &str| {
        let items = table.outputs.iter().map(|name| name.map_or("NULL".to_owned(), literal));
        format!("static const char *const {name}[] = {{{}}};", listed(items))
    };
    let (parameters, argument, each) = match table.takes_text {
        true => ("const char *text", "`text`, which is UTF-8", OVER_TEXT),
        false => ("const char *const *symbols, size_t count", "`count` symbols", OVER_SYMBOLS),
    };
    let step = "        state = NEXT[state][at];\n    }\n";
    let (answers, signature, meaning, body) = match table.kind {
        Kind::Dfa => (
            format!("static const uint8_t ACCEPTS[] = {{{}}};", listed(table.accepts.iter().map(|&yes| u8::from(yes)))),
            format!("int predict({parameters})"),
            format!("1 if the machine accepts {argument}, and otherwise 0."),
            format!("{each}{step}    return ACCEPTS[state];"),
        ),
        Kind::Moore => (
            outputs("CLASSES"),
            format!("const char *predict({parameters})"),
            format!("The class of {argument}, or NULL after an unknown symbol or a missing arc."),
            format!("{each}{step}    return CLASSES[state];"),
        ),
        Kind::Mealy => (
            format!("{}\n{}", grid("SAID", &table.said), outputs("OUTPUTS")),
            format!("size_t predict({parameters}, const char **outputs)"),
            format!(
                "Writes the outputs for {argument}, and gives their number. `outputs` needs room for one a symbol.\n   \
                 They are NULL from an unknown symbol or a missing arc on."
            ),
            format!(
                "    size_t written = 0;\n{each}        outputs[written++] = OUTPUTS[SAID[state][at]];\n{step}    return written;"
            ),
        ),
    };
    // C has no empty arrays, so the list ends in an entry that the search never reaches.
    let entries = table.inputs.iter().map(|(name, column)| format!("{{{}, {column}}}", literal(name)));
    let columns = listed(entries.chain([format!("{{NULL, {}}}", width - 1)]));
    let (title, count, next, start) = (table.title(), table.inputs.len(), grid("NEXT", &table.next), table.start);
    Ok(format!(
        "/* {title} To rename the function, compile with -Dpredict=NAME. */

#include <stdint.h>
#include <string.h>

static const struct {{ const char *name; size_t column; }} COLUMNS[] = {{{columns}}};
/* {NEXT_REMARK} */
{next}
{answers}

static size_t column(const char *symbol, size_t length) {{
    size_t low = 0, high = {count};
    while (low < high) {{
        size_t middle = (low + high) / 2;
        int order = strncmp(COLUMNS[middle].name, symbol, length);
        if (order == 0 && COLUMNS[middle].name[length] == 0) return COLUMNS[middle].column;
        if (order < 0) low = middle + 1; else high = middle;
    }}
    return COLUMNS[{count}].column;
}}

/* {meaning} */
{signature} {{
    size_t state = {start};
{body}
}}
"
    ))
}
