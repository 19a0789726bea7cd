//! Settings from TOML, with errors that give the line.

use base::{FileError, SettingError, Text};
use serde::de::DeserializeOwned;
use toml::Spanned;
use toml::de::{DeTable, DeValue};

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
        line_of(text, &error.key, &error.found).into_iter().fold(failure, FileError::at_line)
    })?;
    Ok(settings)
}

/// The line that sets `key`, which may be dotted, or whose value is the word `key`.
///
/// Tables may share a key's name. So a match of the whole of `key` comes first, and then one whose value is `found`.
pub(crate) fn line_of(text: &Text, key: &str, found: &str) -> Option<usize> {
    let (mut entries, found) = (Vec::new(), found.to_lowercase());
    let table = DeTable::parse(text.content()).ok()?;
    gather(table.get_ref(), "", &mut entries);
    let name = format!(".{}", key.rsplit('.').next().unwrap_or(key));
    let rank = |(path, value): &(String, &Spanned<DeValue>)| {
        let written = text.content()[value.span()].trim_matches(['"', '\'']);
        let misses =
            [!path.ends_with(&format!(".{key}")), !path.ends_with(&name), !written.to_lowercase().starts_with(&found)];
        (path.ends_with(&name) || written == key).then_some((misses, value.span().start))
    };
    entries.iter().filter_map(rank).min().map(|(_, start)| text.line_at(start))
}

/// Every value, those in arrays too, with its path, as in `.r2bf.neurons`.
fn gather<'a>(table: &'a DeTable<'a>, path: &str, entries: &mut Vec<(String, &'a Spanned<DeValue<'a>>)>) {
    for (key, value) in table {
        let path = format!("{path}.{}", key.get_ref());
        let mut values = vec![value];
        while let Some(value) = values.pop() {
            entries.push((path.clone(), value));
            values.extend(value.get_ref().as_array().into_iter().flatten());
            value.get_ref().as_table().into_iter().for_each(|inner| gather(inner, &path, entries));
        }
    }
}

#[test]
fn a_key_is_found_by_its_table_and_its_value_and_not_in_a_comment() {
    let text = Text::new("c", "# rate = 0\n[a]\nrate = 1\n[b]\nrate = 0\n[[c]]\nd = { e = 2 }\nby = [\n'x']\n");
    let lines = [("rate", "0"), ("a.rate", "0"), ("e", ""), ("x", ""), ("f", "")]
        .map(|(key, found)| line_of(&text, key, found));
    assert_eq!(lines, [Some(5), Some(3), Some(7), Some(9), None]);
}
