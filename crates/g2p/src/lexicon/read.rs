//! One reader for CMUdict, Kaldi, MFA and WikiPron dictionaries.
//!
//! They share a shape: a word, perhaps some probabilities, the phones, perhaps a comment. A tab ends the word if the
//! line has one, and otherwise the first space does. Where a line could be read two ways, the rest of the file decides.

use base::{FileError, Text};
use rustc_hash::FxHashSet;

use super::{Lexicon, table};

/// MFA and Kaldi follow a pronunciation's probability with three figures for silence.
const SILENCE_FIGURES: usize = 4;

/// A line, cut after its word.
#[derive(Clone, Copy)]
struct Row<'a> {
    line: usize,
    whole: &'a str,
    word: &'a str,
    rest: &'a str,
    tabbed: bool,
    ends_in_tab: bool,
}

impl<'a> Row<'a> {
    fn new(line: usize, content: &'a str) -> Self {
        let whole = content.trim();
        let (word, rest, tabbed) = match whole.split_once('\t') {
            Some((word, rest)) => (word, rest, true),
            None if content.starts_with('\t') => ("", whole, true),
            None => {
                whole.split_once(char::is_whitespace).map_or((whole, "", false), |(word, rest)| (word, rest, false))
            }
        };
        Self { line, whole, word: word.trim(), rest: rest.trim(), tabbed, ends_in_tab: content.ends_with('\t') }
    }
}

/// What the file as a whole says about how to read a line.
struct Habits<'a> {
    mostly_tabbed: bool,
    /// Whether every entry starts with a probability, so that a bare `1` there is not a phone.
    always_weighted: bool,
    /// The phones of the lines that leave no doubt.
    phones: FxHashSet<&'a str>,
}

impl<'a> Habits<'a> {
    fn of(rows: &[Row<'a>]) -> Self {
        let entries = || rows.iter().filter(|row| !row.word.starts_with('#'));
        let mostly_tabbed = 2 * entries().filter(|row| row.tabbed).count() >= entries().count();
        let weighted = |row: &Row| row.rest.split_whitespace().next().is_none_or(is_probability);
        let plain = entries().filter(|row| row.tabbed || !mostly_tabbed);
        let phones = plain.flat_map(|row| row.rest.split_whitespace().take_while(|&phone| phone != "#")).collect();
        Self { mostly_tabbed, always_weighted: entries().all(weighted), phones }
    }

    fn knows_all(&self, phones: &str) -> bool {
        phones.split_whitespace().all(|phone| self.phones.contains(phone))
    }

    /// CMUdict has the words `#HASH-MARK` and `#POUND-SIGN`, so `#` starts a comment only if no phones follow.
    fn is_comment(&self, row: &Row) -> bool {
        let has_phones = row.rest.split_whitespace().any(|phone| self.phones.contains(phone));
        let is_entry = if row.word == "#" { has_phones && self.knows_all(row.rest) } else { has_phones };
        row.word.starts_with('#') && !row.tabbed && !is_entry
    }

    /// What follows the word, up to any comment. Between tabs, `#` followed by phones is itself a phone.
    fn without_comment(&self, row: &Row<'a>) -> &'a str {
        let is_mark = |&(at, _): &(usize, &str)| {
            let (before, after) = (&row.rest[..at], &row.rest[at + 1..]);
            let alone = before.chars().next_back().into_iter().chain(after.chars().next()).all(char::is_whitespace);
            let phones_follow = after.split_whitespace().all(|phone| phone == "#" || self.phones.contains(phone));
            alone && !(row.tabbed && phones_follow)
        };
        row.rest.match_indices('#').find(is_mark).map_or(row.rest, |(at, _)| row.rest[..at].trim_end())
    }

    /// How many of the `fields` of `rest` are probabilities. X-SAMPA and tone numbers make digits into phones.
    fn probabilities(&self, rest: &str, fields: &[&str]) -> usize {
        let Some(&first) = fields.first() else { return 0 };
        let has_own_column = rest.split_once('\t').is_some_and(|(column, _)| column.trim() == first);
        if !(is_decimal(first) || (is_probability(first) && (self.always_weighted || has_own_column))) {
            return 0;
        }
        let figures = fields.iter().take(SILENCE_FIGURES).filter(|field| is_decimal(field) || is_probability(field));
        if figures.count() == SILENCE_FIGURES { SILENCE_FIGURES } else { 1 }
    }
}

pub(super) fn parse(text: &Text) -> Result<Lexicon, FileError> {
    let mut lexicon = Lexicon::empty(text.name());
    let lines = table::lines(text, &mut lexicon.warnings);
    let rows: Vec<Row> = lines.iter().map(|(line, content)| Row::new(*line, content)).collect();
    let habits = Habits::of(&rows);
    for row in rows.iter().filter(|row| !habits.is_comment(row)) {
        let rest = habits.without_comment(row);
        let fields: Vec<&str> = rest.split_whitespace().collect();
        let probabilities = habits.probabilities(rest, &fields);
        let is_spaced_entry = || !row.ends_in_tab && fields.get(probabilities).is_none_or(|it| habits.knows_all(it));
        if habits.mostly_tabbed && !row.tabbed && !fields.is_empty() && !is_spaced_entry() {
            let cause = format!("the entry {:?} has no phones, or no tab before them as the others have", row.whole);
            return Err(text.error(row.line, cause, "put a tab between the word and its phones, or delete the line"));
        }
        let columns: Vec<&str> = rest.split('\t').map(str::trim).filter(|column| !column.is_empty()).collect();
        if let [.., phones, last] = columns[..]
            && (phones.contains(' ') || last.contains(' ') || is_decimal(last))
            && last.split_whitespace().count() < fields.len() - probabilities
        {
            let cause = format!("this entry has one column too many, {phones:?} or {last:?}");
            return Err(text.error(row.line, cause, "keep only the word, any probabilities, and the phones"));
        }
        lexicon.push(row.line, without_variant_mark(row.word), &fields[probabilities..])?;
    }
    if phones_run_together(&lexicon) {
        let message = "nearly every entry has one phone, and a different one; check that spaces separate the phones";
        lexicon.warnings.push(text.warning(lexicon.entries[0].line, message));
    }
    let is_bracketed =
        |phones: &str| ["//", "[]"].iter().any(|pair| phones.starts_with(&pair[..1]) && phones.ends_with(&pair[1..]));
    if let Some(entry) = lexicon.entries.iter().find(|entry| entry.phones.contains(' ') && is_bracketed(&entry.phones))
    {
        let message =
            "the slashes or brackets around these phones are read as part of them; remove them if they are not";
        lexicon.warnings.push(text.warning(entry.line, message));
    }
    lexicon.finish()
}

fn phones_run_together(lexicon: &Lexicon) -> bool {
    let long_single = |phones: &&str| !phones.contains(' ') && phones.chars().count() > 2;
    let singles: FxHashSet<&str> = lexicon.entries.iter().map(|entry| &*entry.phones).filter(long_single).collect();
    singles.len() >= 10 && 2 * singles.len() > lexicon.entries.len()
}

fn is_decimal(field: &str) -> bool {
    field.contains(['.', ',', 'e', 'E']) && field.replace(',', ".").parse::<f64>().is_ok()
}

fn is_probability(field: &str) -> bool {
    matches!(field, "0" | "1") || is_decimal(field)
}

/// `read(2)` is CMUdict's second pronunciation of `read`.
fn without_variant_mark(word: &str) -> &str {
    match word.strip_suffix(')').and_then(|marked| marked.rsplit_once('(')) {
        Some((stem, number)) if !stem.is_empty() && number.parse::<u8>().is_ok() => stem,
        _ => word,
    }
}
