//! Entries for noise, silence and unknown words, such as `[laughter] LAU`. Their spelling says nothing of their sound.

use rustc_hash::FxHashSet;

use super::Entry;

/// How Kaldi, MFA and Sphinx set such words off.
const BRACKETS: [(&str, &str); 5] = [("[", "]"), ("<", ">"), ("{", "}"), ("++", "++"), ("!", "")];
/// Spoken and other noise. MFA gives the first to a word that it cannot pronounce.
const NOISE_PHONES: [&str; 2] = ["spn", "nsn"];
const SILENCE: &str = "sil";

/// Takes those entries out of `entries`, unless there are no others.
pub(super) fn take_from(entries: &mut Vec<Entry>) -> Vec<Entry> {
    if !entries.iter().any(is_suspect) || entries.iter().all(is_suspect) {
        return Vec::new();
    }
    let spoken: FxHashSet<&str> = entries.iter().filter(|entry| !is_suspect(entry)).flat_map(Entry::phones).collect();
    let is_noise_phone = |phone: &str| NOISE_PHONES.iter().chain([&SILENCE]).any(|it| it.eq_ignore_ascii_case(phone));
    // `[laughter-yes]` and `!EXCLAMATION-POINT` are spoken, and so share phones with other words.
    let is_noise = |entry: &Entry| {
        is_suspect(entry) && entry.phones().all(|phone| is_noise_phone(phone) || !spoken.contains(phone))
    };
    let mut verdicts = entries.iter().map(is_noise).collect::<Vec<_>>().into_iter();
    entries.extract_if(.., |_| verdicts.next() == Some(true)).collect()
}

fn is_suspect(entry: &Entry) -> bool {
    let (word, phones) = (entry.word(), &*entry.phones);
    let inside = BRACKETS.iter().find_map(|(open, close)| word.strip_prefix(open)?.strip_suffix(close));
    // In a lexicon of syllables, `sil` may be one.
    let is_silence = || word.to_lowercase().starts_with(SILENCE);
    inside.is_some_and(|inside| !inside.is_empty())
        || NOISE_PHONES.iter().any(|noise| noise.eq_ignore_ascii_case(phones))
        || (phones.eq_ignore_ascii_case(SILENCE) && is_silence())
}
