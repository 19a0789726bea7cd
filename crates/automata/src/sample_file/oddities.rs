//! Warnings about a file that reads well, but may not say what its author meant.

use base::{Text, Warning};
use rustc_hash::FxHashMap;

use super::Reading;
use crate::{Kind, Sample};

/// Names in quotes, cut short if they are many or long.
pub fn listed(names: impl IntoIterator<Item = impl AsRef<str>>) -> String {
    let mut names = names.into_iter().map(|name| format!("{:?}", name.as_ref().chars().take(40).collect::<String>()));
    let shown = names.by_ref().take(30).collect::<Vec<_>>().join(", ");
    if names.next().is_some() { shown + " and more" } else { shown }
}

pub fn of_spanning_row(reading: &mut Reading, line: Option<usize>) {
    if let Some(line) = line {
        reading.warn(line, "a quoted cell runs on to the next line; if that is not meant, check its quotes");
    }
}

pub fn of_outputs(reading: &mut Reading, kind: Kind) {
    let (text, census) = (reading.text, reading.builder.output_census());
    let (what, flag) = if kind == Kind::Mealy { ("output", "--output-column") } else { ("label", "--label-column") };
    let total: usize = census.iter().map(|(_, count, _)| count).sum();
    if census.len() >= 10 && 5 * census.len() > 4 * total {
        let message = format!(
            "nearly every {what} is distinct ({} in {total} rows), as timestamps are, so the column looks wrong; \
             choose another with {flag}",
            census.len()
        );
        reading.warnings.push(Warning::new(text.name(), None, message));
    }
    let mut spellings = FxHashMap::default();
    let mut longer_names = census.iter().filter(|(name, ..)| name.chars().nth(1).is_some());
    let twins =
        longer_names.find_map(|&(name, _, line)| Some((spellings.insert(name.to_lowercase(), name)?, name, line)));
    if let Some((first, second, line)) = twins {
        let message = format!("{first:?} and {second:?} count as two {what}s; if they are one, spell them alike");
        reading.warnings.push(text.warning(line, message));
    }
}

pub fn of_sample(text: &Text, sample: &Sample) -> Vec<Warning> {
    let names = if sample.signature().kind() == Kind::Mealy { &[][..] } else { &["ε", "λ", "<eps>"] };
    names.iter().filter_map(|name| spelled_out_empty_string(text, sample, name)).collect()
}

fn spelled_out_empty_string(text: &Text, sample: &Sample, name: &str) -> Option<Warning> {
    let symbol = sample.signature().inputs().get(name)?;
    let mut users = sample.examples().filter(|example| example.input().contains(&symbol));
    users.clone().all(|example| example.input().len() == 1).then_some(())?;
    let (.., line) = users.next()?.observations().next()?;
    Some(text.warning(line, format!("{name} is read as a symbol; for the empty string, write nothing")))
}
