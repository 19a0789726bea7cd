//! Phones that are Hangul syllables, which a model learns as their two or three jamo.
//!
//! A syllable belongs to no one letter, and there are thousands of them. Jamo are few, and line up with letters.

use std::borrow::Cow;
use std::ops::RangeInclusive;

use unicode_normalization::UnicodeNormalization;

/// What Korean writes before a vowel that stands alone, and after a consonant that does.
const SILENT_ONSET: char = 'ᄋ';
const FILLER_VOWEL: char = 'ᅳ';
const VOWELS: RangeInclusive<char> = '\u{1161}'..='\u{1175}';

#[derive(Clone, Copy, PartialEq)]
enum Jamo {
    Onset,
    Vowel,
    Coda,
}

fn lone_character(phone: &str) -> Option<char> {
    let mut characters = phone.chars();
    characters.next().filter(|_| characters.next().is_none())
}

fn as_jamo(phone: &str) -> Option<(char, Jamo)> {
    match lone_character(phone)? {
        jamo @ '\u{1100}'..='\u{1112}' => Some((jamo, Jamo::Onset)),
        jamo if VOWELS.contains(&jamo) => Some((jamo, Jamo::Vowel)),
        jamo @ '\u{11a8}'..='\u{11c2}' => Some((jamo, Jamo::Coda)),
        _ => None,
    }
}

/// `text` with whole syllables, if it has them in parts.
pub(crate) fn composed(text: &str) -> Cow<'_, str> {
    if text.contains(|character| VOWELS.contains(&character)) { text.nfc().collect() } else { text.into() }
}

fn is_syllable(phone: &str) -> bool {
    !phone.is_ascii() && lone_character(&composed(phone)).is_some_and(|character| ('가'..='힣').contains(&character))
}

/// Whether some of `phones` are syllables, and [`joined`] would undo their [`split`].
#[cfg(feature = "training")]
pub(crate) fn can_split<'a>(mut phones: impl Iterator<Item = &'a str> + Clone) -> bool {
    phones.clone().any(is_syllable) && phones.all(|phone| as_jamo(phone).is_none())
}

/// The jamo of a syllable, or else the phone itself.
pub(crate) fn split(phone: &str) -> Vec<String> {
    if is_syllable(phone) { phone.nfd().map(String::from).collect() } else { vec![phone.to_owned()] }
}

/// `phones` with their jamo as syllables. A jamo that lacks a partner gets the one that Korean gives it in loanwords.
pub(crate) fn joined(phones: &[&str]) -> Vec<String> {
    let (mut whole, mut rest) = (Vec::new(), phones.iter().copied().peekable());
    while let Some(&first) = rest.peek() {
        let mut take = |wanted: Jamo| {
            let (jamo, _) = as_jamo(rest.peek()?).filter(|&(_, place)| place == wanted)?;
            rest.next().map(|_| jamo)
        };
        if as_jamo(first).is_none() {
            whole.extend(rest.next().map(String::from));
            continue;
        }
        let parts =
            [take(Jamo::Onset).or(Some(SILENT_ONSET)), take(Jamo::Vowel).or(Some(FILLER_VOWEL)), take(Jamo::Coda)];
        whole.push(parts.into_iter().flatten().nfc().collect());
    }
    whole
}

#[cfg(test)]
mod tests {
    use proptest::collection::vec;
    use proptest::prelude::*;

    use super::*;

    #[test]
    fn a_lone_jamo_gets_a_partner() {
        assert_eq!(joined(&["ᄉ", "ᄐ", "ᅡ", "ᅵ", "ᆫ", "ᆯ", "-", "ᄏ"]), ["스", "타", "인", "을", "-", "크"]);
    }

    proptest! {
        #[test]
        fn joining_undoes_splitting(phones in vec("[가-힣]|[가-힣]{2}|[aㄱ·]", 0..6)) {
            let parts: Vec<String> = phones.iter().flat_map(|phone| split(phone)).collect();
            prop_assert_eq!(joined(&parts.iter().map(String::as_str).collect::<Vec<_>>()), phones);
        }
    }
}
