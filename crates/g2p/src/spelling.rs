//! How a written word becomes letters, and a written phone a phone.
//!
//! Words are decomposed (Unicode NFD), so a Hangul syllable is its jamo and `ế` is `e` with two marks. That makes an
//! alphabet of every script that has one, and makes composed and decomposed input the same.

use std::borrow::Cow;
use std::fmt;

use base::{Alphabet, Symbol};
use serde::{Deserialize, Serialize};
use unicode_normalization::UnicodeNormalization;
use unicode_normalization::char::canonical_combining_class;

/// Letters with a stroke, and typographic marks, to which Unicode gives no decomposition.
const PLAIN_FORMS: &[(char, char)] =
    &[('ø', 'o'), ('ł', 'l'), ('đ', 'd'), ('ħ', 'h'), ('ŧ', 't'), ('ı', 'i'), ('’', '\''), ('ʼ', '\''), ('‐', '-')];

/// The options that a model applies to every word and lexicon that it meets.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct Spelling {
    pub fold_case: bool,
    pub strip_stress: bool,
}

/// A letter that training never saw, and what was read in its place.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct UnseenLetter {
    /// The letter, with its marks.
    pub letter: String,
    /// Its other case or its base letter. Empty if it was skipped.
    pub read_as: String,
}

impl fmt::Display for UnseenLetter {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.read_as.as_str() {
            "" => write!(f, "{:?} was skipped", self.letter),
            read_as => write!(f, "{:?} was read as {read_as:?}", self.letter),
        }
    }
}

impl Spelling {
    /// The word with one character for each letter.
    pub fn normalise(self, word: &str) -> String {
        if self.fold_case { word.to_lowercase().nfd().collect() } else { word.nfd().collect() }
    }

    /// The phones, without ARPAbet's stress digits and the IPA's stress marks if those are to be stripped.
    pub fn phones<'a>(self, phones: impl Iterator<Item = &'a str>) -> impl Iterator<Item = Cow<'a, str>> {
        let strip = move |phone| if self.strip_stress { unstressed(phone) } else { Cow::Borrowed(phone) };
        phones.map(strip).filter(|phone| !phone.is_empty())
    }

    /// The word in the letters of `alphabet`, and each distinct letter that had to be replaced or skipped.
    pub fn read(self, word: &str, alphabet: &Alphabet) -> (Vec<Symbol>, Vec<UnseenLetter>) {
        let characters: Vec<char> = self.normalise(word).chars().collect();
        let mut letters = Vec::with_capacity(characters.len());
        let mut unseen = Vec::new();
        let mut reported = rustc_hash::FxHashSet::default();
        for cluster in characters.chunk_by(|_, &next| canonical_combining_class(next) != 0) {
            let start = letters.len();
            let mut all_known = true;
            for &character in cluster {
                match known(alphabet, character) {
                    Some(letter) => letters.push(letter),
                    None => {
                        all_known = false;
                        letters.extend(stand_in(alphabet, character));
                    }
                }
            }
            if !all_known && reported.insert(cluster) {
                let read_as = letters[start..].iter().flat_map(|&letter| alphabet.name(letter).chars()).nfc().collect();
                unseen.push(UnseenLetter { letter: cluster.iter().copied().nfc().collect(), read_as });
            }
        }
        (letters, unseen)
    }
}

/// Phones in a form that is the same whether their marks were composed or not.
pub(crate) fn canonical(phones: &str) -> Cow<'_, str> {
    if phones.is_ascii() { phones.into() } else { phones.nfd().collect::<String>().into() }
}

fn unstressed(phone: &str) -> Cow<'_, str> {
    let stem = phone.strip_suffix(['0', '1', '2']).filter(|stem| stem.ends_with(char::is_alphabetic)).unwrap_or(phone);
    if stem.contains(['ˈ', 'ˌ']) { stem.replace(['ˈ', 'ˌ'], "").into() } else { stem.into() }
}

fn known(alphabet: &Alphabet, character: char) -> Option<Symbol> {
    alphabet.get(character.encode_utf8(&mut [0; 4]))
}

/// The first of the character's other case, compatibility form and plain form that `alphabet` can spell.
fn stand_in(alphabet: &Alphabet, character: char) -> Vec<Symbol> {
    let plain = PLAIN_FORMS.iter().find(|(marked, _)| character.to_lowercase().eq([*marked]));
    let forms = [character.to_string(), character.nfkd().collect()].into_iter();
    forms
        .chain(plain.map(|(_, plain)| plain.to_string()))
        // Upper case and back turns ß into ss.
        .flat_map(|form| [form.clone(), form.to_lowercase(), form.to_uppercase(), form.to_uppercase().to_lowercase()])
        .find_map(|form| form.nfd().map(|character| known(alphabet, character)).collect())
        .unwrap_or_default()
}
