//! Whether a sample's labels are yes and no, or classes.

use base::FileError;

use super::Reading;
use super::oddities::listed;
use crate::Kind;

/// Words for yes and no.
const PAIRS: [[&str; 2]; 7] = [
    ["1", "0"],
    ["true", "false"],
    ["yes", "no"],
    ["accept", "reject"],
    ["accepted", "rejected"],
    ["+", "-"],
    ["1.0", "0.0"],
];
/// Words that mean yes and no only in a file that has no others.
const LONE_PAIRS: [[&str; 2]; 5] = [["1", "-1"], ["+1", "-1"], ["y", "n"], ["t", "f"], ["positive", "negative"]];

fn plain(label: &str) -> String {
    let label = label.trim().to_lowercase().replace(['−', '–'], "-");
    // Spreadsheets and NumPy write numbers as in 1.00 and 1.0e+00.
    match label.parse::<f64>() {
        Ok(number @ (0.0 | 1.0)) if label.contains(['.', 'e']) => format!("{number:.1}"),
        _ => label,
    }
}

fn pair_of(label: &str) -> Option<&'static [&'static str; 2]> {
    let label = plain(label);
    PAIRS.iter().find(|pair| pair.contains(&label.as_str()))
}

pub fn is_yes_or_no(label: &str) -> bool {
    label.len() < 32 && pair_of(label).is_some()
}

/// Whether each of `labels` means yes, if they are all from one pair of words for yes and no.
pub fn as_yes_or_no(labels: &[String]) -> Option<Vec<bool>> {
    let labels: Vec<String> = labels.iter().map(|label| plain(label)).collect();
    let pair =
        PAIRS.iter().chain(&LONE_PAIRS).find(|pair| labels.iter().all(|label| pair.contains(&label.as_str())))?;
    Some(labels.iter().map(|label| label == pair[0]).collect())
}

/// Decides between a DFA and a Moore machine. For a DFA, renames the labels to `1` and `0`.
pub fn settle_kind(reading: &mut Reading) -> Result<Kind, FileError> {
    if reading.options.kind == Some(Kind::Moore) {
        return Ok(Kind::Moore);
    }
    let (text, census) = (reading.text, reading.builder.output_census());
    let lone = LONE_PAIRS.iter().find(|pair| census.iter().all(|(label, ..)| pair.contains(&plain(label).as_str())));
    let pair = move |label: &str| lone.or_else(|| pair_of(label));
    let (known, strays): (Vec<&(&str, usize, usize)>, Vec<_>) =
        census.iter().partition(|(label, ..)| pair(label).is_some());
    if let Some((label, _, line)) = strays.iter().min_by_key(|(.., line)| line) {
        let [known, strays] = [&known, &strays].map(|labels| labels.iter().map(|(_, count, _)| count).sum());
        if reading.options.kind.is_none() && !are_slips(strays, known) {
            return Ok(Kind::Moore);
        }
        let otherwise = if reading.options.kind.is_some() {
            "a DFA has no other labels"
        } else if strays == 1 && census.iter().all(|(.., other)| line <= other) {
            "if this row is a header, name its columns with `string_column=` and `label_column=`"
        } else {
            "if the labels are classes, learn with `kind=moore`"
        };
        let remedy = format!("use 1/0, true/false, yes/no, accept/reject or +/-; {otherwise}");
        return Err(text.error(*line, format!("the label {label:?} is neither a yes nor a no"), remedy));
    }
    let other_pair = known.iter().find(|(label, ..)| pair(label) != pair(known[0].0));
    if let Some((.., line)) = other_pair.filter(|_| reading.options.kind.is_none()) {
        let labels = listed(known.iter().map(|(label, ..)| label));
        reading.warn(
            *line,
            format!("the labels {labels} are all read as yes or no; if they are classes, pass `kind=moore`"),
        );
    }
    let is_yes = |label: &str| pair(label).is_some_and(|pair| pair[0] == plain(label));
    reading.builder.settle_labels(is_yes).map_err(|error| error.in_file(text.name()))?;
    Ok(Kind::Dfa)
}

/// Whether so few other labels among the yeses and noes are more likely mistakes than classes.
fn are_slips(strays: usize, known: usize) -> bool {
    let all = strays + known;
    strays <= known && strays <= (all / 10).clamp(1, 5).max(all / 100)
}
