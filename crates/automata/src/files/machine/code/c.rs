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

/// Adds a piece to a transducer's output, as far as there is room, and gives the new length.
const APPEND: &str = "static size_t append(char *output, size_t room, size_t length, const char *piece) {
    for (; *piece; piece++, length++) if (length + 1 < room) output[length] = *piece;
    if (room) output[length < room ? length : room - 1] = 0;
    return length;
}

static size_t put(char *output, size_t room, size_t length, const char *piece) {
    return append(output, room, append(output, room, length, length && *piece ? JOINT : \"\"), piece);
}";

pub fn c(graph: Graph) -> Result<String, ExportError> {
    let table = Table::of(graph)?;
    if table
        .inputs
        .iter()
        .map(|input| input.0)
        .chain(table.outputs.iter().copied().chain(table.endings()).flatten())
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
    let texts = |name: &str, texts: &[Option<&str>]| {
        let items = texts.iter().map(|text| text.map_or("NULL".to_owned(), literal));
        format!("static const char *const {name}[] = {{{}}};", listed(items))
    };
    let tables = format!("{}\n{}", grid("SAID", &table.said), texts("OUTPUTS", &table.outputs));
    let (parameters, argument, each) = match table.takes_text {
        true => ("const char *text", "`text`, which is UTF-8", OVER_TEXT),
        false => ("const char *const *symbols, size_t count", "`count` symbols", OVER_SYMBOLS),
    };
    let step = "        state = NEXT[state][at];\n    }\n";
    let (answers, signature, meaning, body) = match table.kind {
        _ if let Some((_, joint)) = table.endings => (
            format!(
                "{tables}\n{}\nstatic const char JOINT[] = \"{joint}\";\n\n{APPEND}",
                texts("ENDINGS", &Vec::from_iter(table.endings()))
            ),
            format!("long predict({parameters}, char *output, size_t room)"),
            format!(
                "Writes the output for {argument}, as `snprintf` would.\n   Gives its whole length, or -1 if a symbol is unknown."
            ),
            format!(
                "    size_t written = 0;\n{each}        if (!OUTPUTS[SAID[state][at]]) return -1;\n        \
                 written = put(output, room, written, OUTPUTS[SAID[state][at]]);\n{step}    \
                 return (long)put(output, room, written, ENDINGS[state]);"
            ),
        ),
        Kind::Dfa => (
            format!("static const uint8_t ACCEPTS[] = {{{}}};", listed(table.accepts.iter().map(|&yes| u8::from(yes)))),
            format!("int predict({parameters})"),
            format!("1 if the machine accepts {argument}, and otherwise 0."),
            format!("{each}{step}    return ACCEPTS[state];"),
        ),
        Kind::Moore => (
            texts("CLASSES", &table.outputs),
            format!("const char *predict({parameters})"),
            format!("The class of {argument}, or NULL after an unknown symbol or a missing arc."),
            format!("{each}{step}    return CLASSES[state];"),
        ),
        Kind::Mealy => (
            tables,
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
