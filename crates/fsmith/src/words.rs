//! Counts, shares and lists as sentences give them.

use automata::Score;

/// Line numbers that a sentence lists. The JSON has them all.
const LINES_SHOWN: usize = 30;
const NAMES_SHOWN: usize = 10;

/// As in "1 state" and "2 states".
pub fn counted(count: usize, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}

/// The first few of some line numbers.
pub fn listed(lines: &[usize]) -> String {
    let shown = lines.iter().take(LINES_SHOWN).map(usize::to_string).collect::<Vec<_>>().join(", ");
    match lines.len().saturating_sub(LINES_SHOWN) {
        0 => shown,
        more => format!("{shown} and {more} more, which `json=true` lists"),
    }
}

/// The first few of some names, in quotes, and each cut to a length that suits a sentence.
pub fn first_few(names: &[&str]) -> String {
    let shown = names.iter().take(NAMES_SHOWN).map(|name| format!("{:?}", name.chars().take(40).collect::<String>()));
    shown.chain((names.len() > NAMES_SHOWN).then(|| "...".to_owned())).collect::<Vec<_>>().join(", ")
}

/// Rounded down, so that only a perfect share reads 100%.
pub fn percent(share: f64) -> String {
    format!("{}%", (share * 1000.0 + 1e-9).floor() / 10.0)
}

/// The warning about strings that a job could not use, if there are any.
pub fn left_out(unlabelled: usize) -> Option<String> {
    (unlabelled > 0).then(|| format!("{} with no label left out", counted(unlabelled, "string")))
}

/// As in "4 states, 0 mistakes".
pub fn size_and_mistakes(score: &Score) -> String {
    format!("{}, {}", counted(score.states, "state"), counted(score.mistakes, "mistake"))
}

/// What a progress bar says once `rounds` are done.
pub fn progress(rounds: u64, best: Option<&Score>) -> String {
    let so_far = best.map(|best| format!("; best so far: {}", size_and_mistakes(best)));
    format!("round {}{}", rounds + 1, so_far.unwrap_or_default())
}

/// Four significant digits, and all of the whole part.
pub fn rounded(value: f64) -> String {
    let short = if value.abs() < 1000.0 { format!("{value:.3e}").parse().unwrap_or(value) } else { value.round() };
    if short != 0.0 && short.abs() < 1e-4 { format!("{short:e}") } else { short.to_string() }
}

/// A string as a list shows it.
pub fn spelled(string: &str) -> &str {
    if string.is_empty() { "(the empty string)" } else { string }
}
