//! Settings from TOML, with errors that give the line.

use base::{FileError, SettingError, Text};
use serde::de::DeserializeOwned;

/// Reads TOML into any settings type, then runs its `check`. An unknown key is an error that names it.
pub fn read_config<T: DeserializeOwned>(
    text: &Text,
    check: impl FnOnce(&T) -> Result<(), SettingError>,
) -> Result<T, FileError> {
    let settings = toml::from_str(text.content()).map_err(|error| {
        let failure = text.file_error(error.message().trim_end(), "correct or remove that line");
        error.span().into_iter().fold(failure, |failure, span| failure.at_line(text.line_at(span.start)))
    })?;
    check(&settings).map_err(|error| {
        let cause = format!("the setting `{}` is {}", error.key, error.found);
        let failure = text.file_error(cause, format_args!("make it {}", error.expected));
        line_of(text, &error).into_iter().fold(failure, FileError::at_line)
    })?;
    Ok(settings)
}

/// The line that sets the faulty key. Tables may share a key's name, so one that holds the faulty value comes first.
fn line_of(text: &Text, error: &SettingError) -> Option<usize> {
    let name = |key: &str| key.rsplit('.').next().unwrap_or(key).trim().to_owned();
    let settings = text.lines().filter_map(|(number, line)| Some((number, line.split_once('=')?)));
    let named = settings.filter(|(_, (key, _))| name(key) == name(&error.key));
    let found = error.found.to_lowercase();
    named.min_by_key(|(_, (_, value))| !value.trim_start().starts_with(&found)).map(|(number, _)| number)
}
