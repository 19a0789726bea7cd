//! A JSON object in each line, which is one event.

use std::borrow::Cow;

use base::{FileError, Text};
use serde_json::{Map, Value};

use super::columns::EventColumns;
use super::interleaved::NamedEvents;
use super::{Reading, with_lifecycle};
use crate::Log;

type Object = Map<String, Value>;

/// Fails on JSON that is not laid out in lines.
pub fn recognises(head: &Text) -> Result<bool, FileError> {
    let Some((line, first)) = head.filled_lines().next() else { return Ok(false) };
    match serde_json::from_str::<Object>(first) {
        Ok(object) => {
            Ok(!object.get("format").and_then(Value::as_str).is_some_and(|format| format.starts_with("fsmith-")))
        }
        Err(_) if ["[", "{"].contains(&first.trim()) || first.trim_start().starts_with("[{") => {
            let remedy = "give an object in each line, as `jq -c '.[]'` does, and check the order of the arguments";
            Err(head.error(line, "this is one JSON value, and not JSON lines", remedy))
        }
        Err(_) => Ok(false),
    }
}

pub fn read(reading: &mut Reading, pieces: impl Iterator<Item = Result<Text, FileError>>) -> Result<Log, FileError> {
    let mut paths = Vec::new();
    for object in reading.head.filled_lines().filter_map(|(_, text)| serde_json::from_str(text).ok()) {
        add_paths(&object, &[], &mut paths);
    }
    let keys: Vec<String> = paths.iter().map(|path| path.join(".")).collect();
    let first_line = reading.head.filled_lines().next().map_or(1, |first| first.0);
    let columns =
        EventColumns::find(reading, &keys).ok_or_else(|| EventColumns::missing(reading, &keys, "key", first_line))?;
    let mut events = NamedEvents::new(reading, columns.order.is_some());
    for piece in pieces {
        for (line, text) in piece?.filled_lines() {
            let object: Value = serde_json::from_str::<Object>(text.trim_start_matches('\u{feff}'))
                .map(Value::from)
                .map_err(|error| {
                    let cause = error.to_string().replace("line 1 ", "");
                    reading.head.error(
                        line,
                        format!("this is not a JSON object: {cause}"),
                        "mend the line, or take it out",
                    )
                })?;
            let cell = |column: usize| match paths[column].iter().try_fold(&object, |value, key| value.get(key)) {
                Some(Value::String(text)) => Cow::Borrowed(text.as_str()),
                Some(Value::Null) | None => Cow::Borrowed(""),
                Some(other) => other.to_string().into(),
            };
            let mut event = cell(columns.event[0]);
            if let Some(column) = columns.lifecycle.filter(|_| reading.recipe.lifecycle && !event.is_empty()) {
                event = with_lifecycle(&event, Some(&cell(column))).into();
            }
            events.push(reading, line, &cell(columns.id[0]), &event, &columns.order.map(cell).unwrap_or_default())?;
        }
    }
    events.finish(reading, "line")
}

/// Adds the keys that lead to each value, those of inner objects too.
fn add_paths(object: &Object, above: &[String], paths: &mut Vec<Vec<String>>) {
    for (key, value) in object {
        let path = [above, std::slice::from_ref(key)].concat();
        match value {
            Value::Object(inner) => add_paths(inner, &path, paths),
            _ if paths.contains(&path) => {}
            _ => paths.push(path),
        }
    }
}
