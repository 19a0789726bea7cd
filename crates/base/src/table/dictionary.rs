//! The parts of a line of CMUdict, or of a Kaldi or MFA dictionary: a word, perhaps some figures, and the phones.

/// A pronunciation's probability may be followed by three figures for silence.
const MOST_FIGURES: usize = 4;

/// The first word of `text`, and the rest. Both are trimmed.
pub fn first_word(text: &str) -> (&str, &str) {
    let text = text.trim();
    text.split_once(char::is_whitespace).map_or((text, ""), |(word, rest)| (word, rest.trim_start()))
}

/// The value of a field such as `0.5`, `0,5` or `1e-05`. A whole number has none, since it may be a phone or a tone.
pub fn decimal(field: &str) -> Option<f64> {
    let may_be_one = field.ends_with(|last: char| last.is_ascii_digit() || last == '.');
    (may_be_one && field.contains(['.', ',', 'e', 'E'])).then(|| field.replace(',', ".").parse().ok())?
}

/// The value of a [`decimal`], or of a bare `0` or `1`.
pub fn figure(field: &str) -> Option<f64> {
    match field {
        "0" => Some(0.0),
        "1" => Some(1.0),
        _ => decimal(field),
    }
}

/// The probability at the start of `text`, and what follows all its figures. A bare `1` is one only if `is_expected`.
pub fn leading_figures(text: &str, is_expected: bool) -> (Option<f64>, &str) {
    let first = first_word(text).0;
    let Some(probability) = (if is_expected { figure(first) } else { decimal(first) }) else { return (None, text) };
    let others = text.split_whitespace().take(MOST_FIGURES).skip(1);
    let count = match others.clone().filter_map(figure).count() + 1 {
        MOST_FIGURES => MOST_FIGURES,
        _ => others.map_while(decimal).count() + 1,
    };
    (Some(probability), (0..count).fold(text, |rest, _| first_word(rest).1))
}

/// `read(2)` is CMUdict's second pronunciation of `read`.
pub fn without_variant_mark(word: &str) -> &str {
    match word.strip_suffix(')').and_then(|marked| marked.rsplit_once('(')) {
        Some((stem, number)) if !stem.is_empty() && number.parse::<u8>().is_ok() => stem,
        _ => word,
    }
}
