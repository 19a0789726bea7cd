//! How a message names a setting, so that each front end can spell it in its own way.
//!
//! A library writes `` `max_states=` `` for a setting, and `` `method=auto` `` for a setting with a value. The command
//! shows those as `--max-states` and `--method auto`.

use strum::VariantArray;

use crate::SettingError;

/// The variant called `name`, in any letter case. The error names the setting `key`, and lists the choices.
#[doc(hidden)]
pub fn choose<T: VariantArray + Copy + Into<&'static str>>(key: &str, name: &str) -> Result<T, SettingError> {
    let found = T::VARIANTS.iter().copied().find(|&variant| variant.into().eq_ignore_ascii_case(name));
    found.ok_or_else(|| {
        let names: Vec<&str> = T::VARIANTS.iter().map(|&variant| variant.into()).collect();
        let expected = match names.split_last() {
            Some((last, others @ [_, ..])) => format!("{} or {last}", others.join(", ")),
            _ => names.concat(),
        };
        SettingError { key: key.to_owned(), found: name.to_owned(), expected }
    })
}

/// `message`, with each setting that it names replaced by what `spell` makes of its key and its value, which may be
/// empty. A setting for which `spell` gives None stays as it is.
///
/// ```
/// let as_flag = |key: &str, value: &str| Some(format!("--{key} {value}"));
/// assert_eq!(base::spell_settings("use `method=auto`", as_flag), "use --method auto");
/// ```
pub fn spell_settings(message: &str, spell: impl Fn(&str, &str) -> Option<String>) -> String {
    let (mut spelled, mut rest) = (String::new(), message);
    while let Some((before, after)) = rest.split_once('`') {
        spelled += before;
        let setting = after.split_once('`').and_then(|(quoted, tail)| {
            let (key, value) = quoted.split_once('=')?;
            let is_key = !key.is_empty() && key.bytes().all(|byte| matches!(byte, b'a'..=b'z' | b'0'..=b'9' | b'_'));
            Some((is_key.then(|| spell(key, value))??, tail))
        });
        spelled += setting.as_ref().map_or("`", |(setting, _)| setting);
        rest = setting.map_or(after, |(_, tail)| tail);
    }
    spelled + rest
}

#[test]
fn only_settings_are_spelled() {
    let spell = |key: &str, value: &str| (key != "other").then(|| format!("<{key}:{value}>"));
    let message = "a stray ` then `label`, `other=1`, `A=b`, `max_states=` and `kind=moore`, `";
    assert_eq!(
        spell_settings(message, spell),
        "a stray ` then `label`, `other=1`, `A=b`, <max_states:> and <kind:moore>, `"
    );
}
