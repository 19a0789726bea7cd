//! Strings of symbols as text. Between spaces, a name that is empty or holds a space stands in double quotes.

use std::borrow::Cow;

use base::Split;

/// The text that [`names`] splits into `names`.
pub fn join<'a>(split: Split, names: impl IntoIterator<Item = &'a str>) -> String {
    match split {
        Split::Chars => split.join(names),
        Split::Words => names.into_iter().map(as_word).collect::<Vec<_>>().join(" "),
    }
}

/// How many strings have a space inside them, which decides how all are split if the user does not say.
#[doc(hidden)]
#[derive(Clone, Copy, Debug, Default)]
pub struct Spacing {
    spaced: usize,
    /// Those of several characters and no space.
    unspaced: usize,
}

impl Spacing {
    /// Counts `string`, and returns whether it has a space inside it.
    pub fn note(&mut self, string: &str) -> bool {
        let is_spaced = Split::detect([string]) == Split::Words;
        self.spaced += usize::from(is_spaced);
        self.unspaced += usize::from(!is_spaced && string.chars().nth(1).is_some());
        is_spaced
    }

    /// The split, with a warning about the first spaced string if that may be a slip.
    pub fn split(self, expects_characters: bool) -> (Split, Option<String>) {
        let Self { spaced, unspaced } = self;
        // Whichever way is chosen for a model, the other strings get a warning for their unknown symbols.
        if spaced == 0 || (expects_characters && unspaced >= spaced) {
            return (Split::Chars, None);
        }
        let doubt = format!(
            "this string has a space, so all are split at spaces and {unspaced} others are one symbol each; \
             remove the space if it is a slip, or settle it with `symbols=chars` or `symbols=words`"
        );
        (Split::Words, (unspaced > 2 * spaced).then_some(doubt))
    }
}

/// A warning for `strings` that were split at spaces unasked, if their `kinds` of word are too many to learn from.
pub fn doubt_of_words(kinds: usize, strings: usize) -> Option<String> {
    (strings >= 100 && 2 * kinds > strings).then(|| {
        format!(
            "the strings are split at spaces into {kinds} different words, which seldom repeat; \
             for a format such as \"1234 AB\", add `symbols=chars`"
        )
    })
}

/// A name as one word of a spaced string: in JSON's quotes if it is empty, holds white space or starts with a quote.
pub fn as_word(name: &str) -> Cow<'_, str> {
    if name.is_empty() || name.contains(char::is_whitespace) || name.starts_with('"') {
        serde_json::Value::from(name).to_string().into()
    } else {
        name.into()
    }
}

/// The symbol names in `text`.
pub fn names(split: Split, mut text: &str) -> impl Iterator<Item = Cow<'_, str>> {
    std::iter::from_fn(move || {
        if split == Split::Words {
            text = text.trim_start();
            if let Some((name, rest)) = leading_quotation(text) {
                text = rest;
                return Some(name.into());
            }
        }
        let name = split.tokens(text).next()?;
        text = &text[name.len()..];
        Some(name.into())
    })
}

fn leading_quotation(text: &str) -> Option<(String, &str)> {
    text.starts_with('"').then_some(())?;
    let mut stream = serde_json::Deserializer::from_str(text).into_iter::<String>();
    let name = stream.next()?.ok()?;
    let rest = &text[stream.byte_offset()..];
    (rest.chars().next().is_none_or(char::is_whitespace) && as_word(&name) != name).then_some((name, rest))
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    proptest! {
        #![proptest_config(crate::generate::tests::cases(256))]

        #[test]
        fn any_names_survive(word in prop::collection::vec("[a\" \t\\\\é]{0,4}", 0..5)) {
            let text = join(Split::Words, word.iter().map(String::as_str));
            prop_assert_eq!(names(Split::Words, &text).collect::<Vec<_>>(), word);
        }
    }
}
