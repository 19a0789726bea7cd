//! Keyword arguments, which arrive as one JSON object, as any type of settings.

use serde::Serialize;
use serde::de::DeserializeOwned;
use serde_json::{Map, Value, json};

use crate::error::{Failure, Result};

/// A key of one of the settings' tables may also stand alone, so `epochs=3` does for `network={"epochs": 3}`.
pub fn parse<T: Default + Serialize + DeserializeOwned>(keywords: &str) -> Result<T> {
    let read = |value: &Value| serde_json::from_str::<T>(&value.to_string());
    let defaults = serde_json::from_str(&serde_json::to_string(&T::default())?)?;
    let nested = nested(serde_json::from_str(keywords)?, &defaults, &|value| read(value).err().map(cause))?;
    Ok(read(&nested)?)
}

/// Without the place in the JSON, which the user never saw.
fn cause(error: serde_json::Error) -> String {
    let message = error.to_string();
    message.rsplit_once(" at line ").map_or(message.as_str(), |(cause, _)| cause).to_owned()
}

fn nested(
    keywords: Map<String, Value>,
    defaults: &Map<String, Value>,
    refusal: &dyn Fn(&Value) -> Option<String>,
) -> Result<Value> {
    let (mut all, mut inner) = (json!({}), Vec::new());
    for (key, value) in keywords {
        let is_unknown = |cause: &str| cause.starts_with(&format!("unknown field `{key}`"));
        let of_value = |cause: &str| match cause.starts_with("invalid type") || cause.starts_with("unknown field") {
            true => Failure::of_type(format_args!("`{key}=`: {cause}")),
            false => Failure::value(format_args!("`{key}=`: {cause}")),
        };
        match refusal(&json!({ &key: value })) {
            None => all[&key] = value,
            Some(cause) if !is_unknown(&cause) => return Err(of_value(&cause)),
            Some(unknown) => {
                let before = inner.len();
                for table in defaults.keys().filter(|&table| defaults[table].is_object()) {
                    match refusal(&json!({ table: { &key: value } })) {
                        None => inner.push((table, key.clone(), value.clone())),
                        Some(cause) if !is_unknown(&cause) => return Err(of_value(&cause)),
                        Some(_) => {}
                    }
                }
                if inner.len() == before {
                    let known = unknown.split_once(", ").map_or("", |(_, known)| known);
                    return Err(Failure::of_type(format_args!("unexpected keyword argument '{key}'; {known}")));
                }
            }
        }
    }
    for (table, key, value) in inner {
        if !all[table].is_object() {
            all[table] = json!({});
        }
        all[table][key] = value;
    }
    Ok(all)
}
