//! How a written string becomes symbols, and back.

use std::str::FromStr;

use serde::{Deserialize, Serialize};

/// Where one symbol ends and the next begins.
#[derive(
    Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, strum::IntoStaticStr, strum::VariantArray,
)]
#[serde(rename_all = "lowercase")]
#[strum(serialize_all = "lowercase")]
pub enum Split {
    /// Each character is a symbol.
    #[default]
    Chars,
    /// White space separates symbols.
    Words,
}

impl Split {
    /// Words if any of the strings has white space inside it, otherwise characters.
    pub fn detect<'a>(strings: impl IntoIterator<Item = &'a str>) -> Self {
        // Most strings are plain ASCII, which its bytes settle more quickly.
        let is_plain = |string: &str| string.bytes().all(|byte| byte.is_ascii_graphic());
        let spaced = strings.into_iter().any(|string| !is_plain(string) && string.trim().contains(char::is_whitespace));
        if spaced { Self::Words } else { Self::Chars }
    }

    /// Characters if every name is a single one, otherwise words.
    pub fn suiting(names: &[String]) -> Self {
        if names.iter().all(|name| name.chars().count() == 1) { Self::Chars } else { Self::Words }
    }

    /// The symbol names in `string`.
    pub fn tokens(self, string: &str) -> impl Iterator<Item = &str> + Clone {
        let by_words = self == Self::Words;
        string
            .split_inclusive(move |character: char| !by_words || character.is_whitespace())
            .map(move |token| if by_words { token.trim_end() } else { token })
            .filter(|token| !token.is_empty())
    }

    /// The string that splits into `names`.
    pub fn join<'a>(self, names: impl IntoIterator<Item = &'a str>) -> String {
        names.into_iter().collect::<Vec<_>>().join(if self == Self::Words { " " } else { "" })
    }
}

impl FromStr for Split {
    type Err = crate::SettingError;

    fn from_str(name: &str) -> Result<Self, Self::Err> {
        crate::choose("symbols", name)
    }
}
