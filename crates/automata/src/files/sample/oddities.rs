//! Warnings about a file that reads well, but may not say what its author meant.

use base::table::{Padding, plain_name};
use base::{Text, Warning};
use rustc_hash::FxHashMap;
use unicode_normalization::UnicodeNormalization;

use super::Reading;
use super::layout::Layout;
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

/// Warns of columns that look as if they should count, and are not read.
pub fn of_header(reading: &mut Reading, layout: &Layout) {
    let (line, Some(header)) = (layout.table.first_line, &layout.table.header) else { return };
    let used: Vec<usize> = layout.columns.concat();
    let unused = || (0..header.len()).filter(|column| !used.contains(column)).map(|column| &header[column]);
    let is_attribute = |name: &&String| {
        let job = name.split_once(':').and_then(|(job, _)| job.split('/').next());
        job.is_some_and(|job| matches!(job.trim_start_matches("ff_"), "attr" | "tattr" | "eval"))
    };
    if unused().any(|name| is_attribute(&name)) {
        let names = listed(unused().filter(is_attribute));
        reading.warn(line, format!("FlexFringe's attributes and data are dropped: {names}"));
    }
    let is_used =
        |name: &&String| used.iter().filter_map(|&at| header.get(at)).any(|it| plain_name(it) == plain_name(name));
    if let Some(name) = unused().filter(|name| !name.is_empty()).find(is_used) {
        reading.warn(line, format!("several columns are called {name:?}, and only one is read; rename the others"));
    }
}

pub fn of_outputs(reading: &mut Reading, kind: Kind) {
    let (text, census) = (reading.text, reading.builder.output_census());
    let (what, flag) = if kind == Kind::Mealy { ("output", "`output_column=`") } else { ("label", "`label_column=`") };
    let total: usize = census.iter().map(|(_, count, _)| count).sum();
    if census.len() >= 10 && 5 * census.len() > 4 * total {
        let message = format!(
            "nearly every {what} is distinct ({} in {total} rows), as timestamps are, so the column looks wrong; \
             choose another with {flag}",
            census.len()
        );
        reading.warnings.push(Warning::new(text.name(), None, message));
    }
    if let Some((first, second)) = twins(census.iter().map(|&(name, ..)| name)) {
        let line = census.iter().find(|(name, ..)| *name == second).map(|&(.., line)| line);
        reading.warnings.push(Warning::new(text.name(), line, told_apart(first, second, what)));
    }
}

pub fn of_sample(text: &Text, sample: &Sample, padding: &Padding) -> Vec<Warning> {
    let names = if sample.signature().kind() == Kind::Mealy { &[][..] } else { &["ε", "λ", "<eps>"] };
    let empty_strings = names.iter().filter_map(|name| spelled_out_empty_string(text, sample, name));
    let labelled = sample
        .examples()
        .filter_map(|example| example.observations().next().map(|(_, label, line)| (line, example.input(), label)));
    empty_strings.chain(twin_inputs(text, sample)).chain(padding.warning(text, "labels", labelled)).collect()
}

/// Two names that differ only in case, in Unicode form or in a full stop. Single letters often differ so on purpose.
fn twins<'a>(names: impl Iterator<Item = &'a str>) -> Option<(&'a str, &'a str)> {
    let mut spellings = FxHashMap::default();
    let plain = |name: &str| name.trim_end_matches('.').nfkc().collect::<String>().to_lowercase();
    names
        .filter(|name| name.chars().nth(1).is_some())
        .find_map(|name| Some((spellings.insert(plain(name), name)?, name)))
}

fn told_apart(first: &str, second: &str, what: &str) -> String {
    format!("{first:?} and {second:?} count as two {what}s; if they are one, spell them alike")
}

fn twin_inputs(text: &Text, sample: &Sample) -> Option<Warning> {
    let inputs = sample.signature().inputs();
    let (first, second) = twins(inputs.names().iter().map(String::as_str))?;
    let first_line = |name: &str| {
        let symbol = inputs.get(name)?;
        sample.examples().find_map(|example| {
            let place = example.input().iter().position(|&other| other == symbol)?;
            example.observations().find(|&(length, ..)| length > place).map(|(.., line)| line)
        })
    };
    Some(Warning::new(text.name(), first_line(first).max(first_line(second)), told_apart(first, second, "symbol")))
}

fn spelled_out_empty_string(text: &Text, sample: &Sample, name: &str) -> Option<Warning> {
    let symbol = sample.signature().inputs().get(name)?;
    let mut users = sample.examples().filter(|example| example.input().contains(&symbol));
    users.clone().all(|example| example.input().len() == 1).then_some(())?;
    let (.., line) = users.next()?.observations().next()?;
    Some(text.warning(line, format!("{name} is read as a symbol; for the empty string, write nothing")))
}
