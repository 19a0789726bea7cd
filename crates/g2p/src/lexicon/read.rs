//! One reader for CMUdict, Kaldi, MFA and WikiPron dictionaries.
//!
//! They share a shape: a word, perhaps some probabilities, the phones, perhaps a comment. A tab ends the word if the
//! line has one, and otherwise the first space does. Where a line could be read two ways, the rest of the file decides.

use base::table::Damage;
use base::table::dictionary::{decimal, figure, first_word, leading_figures, without_variant_mark};
use base::{FileError, Text};
use rustc_hash::FxHashSet;

use super::{Entry, Lexicon, table};

pub(super) const RUN_TOGETHER: &str = "nearly every entry has one phone, and a different one; check that spaces separate \
                                       the phones, or give `output_symbols=chars`";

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

    fn starts_with_figure(&self) -> bool {
        figure(first_word(self.rest).0).is_some()
    }

    /// The same row, cut before its figures, if those stand between the word and the tab. Kaldi's scripts write so.
    fn cut_before_figures(self) -> Option<Self> {
        let (word, figures) = first_word(self.word);
        let (probability, left) = leading_figures(figures, true);
        let is_probability = probability.is_some_and(|value| (0.0..=1.0).contains(&value));
        (is_probability && left.is_empty()).then(|| Self { word, rest: first_word(self.whole).1, ..self })
    }
}

/// `web 1.0` may be a word, so figures before a tab are probabilities only where most entries have one.
fn move_figures_out_of_words(rows: &mut [Row]) {
    let weighted = |row: &&Row| row.cut_before_figures().unwrap_or(**row).starts_with_figure();
    if 2 * rows.iter().filter(weighted).count() > rows.len() {
        for row in rows.iter_mut().filter(|row| leading_figures(row.rest, false).0.is_none()) {
            *row = row.cut_before_figures().unwrap_or(*row);
        }
    }
}

/// What the file as a whole says about how to read a line.
struct Conventions<'a> {
    mostly_tabbed: bool,
    /// Whether every entry starts with a probability, so that a bare `1` there is not a phone.
    always_weighted: bool,
    /// The phones of the lines that leave no doubt.
    phones: FxHashSet<&'a str>,
}

impl<'a> Conventions<'a> {
    fn of(rows: &[Row<'a>]) -> Self {
        let entries = || rows.iter().filter(|row| !row.word.starts_with('#'));
        let mostly_tabbed = 2 * entries().filter(|row| row.tabbed).count() >= entries().count();
        let weighted = |row: &Row| row.rest.is_empty() || row.starts_with_figure();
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

    /// The probability that `rest` starts with, and its phones. X-SAMPA and tone numbers make digits into phones.
    fn probability_and_phones<'r>(&self, rest: &'r str) -> (Option<f64>, &'r str) {
        let has_own_column = rest.split_once('\t').is_some_and(|(column, _)| column.trim() == first_word(rest).0);
        leading_figures(rest, self.always_weighted || has_own_column)
    }
}

pub(super) fn parse(text: &Text) -> Result<Lexicon, FileError> {
    let mut lexicon = Lexicon::empty(text.name());
    let lines = table::lines(text, &mut lexicon.warnings)?;
    let mut rows: Vec<Row> = lines.iter().map(|(line, content)| Row::new(*line, content)).collect();
    move_figures_out_of_words(&mut rows);
    let (conventions, mut damage) = (Conventions::of(&rows), Damage::default());
    for row in rows.iter().filter(|row| !conventions.is_comment(row)) {
        let rest = conventions.without_comment(row);
        let (probability, phones) = conventions.probability_and_phones(rest);
        lexicon.first_in_columns = lexicon.first_in_columns.or(phones.trim().contains('\t').then_some(row.line));
        let phones: Vec<&str> = phones.split_whitespace().collect();
        let is_spaced_entry = || !row.ends_in_tab && phones.first().is_none_or(|it| conventions.knows_all(it));
        if conventions.mostly_tabbed && !row.tabbed && !rest.is_empty() && !is_spaced_entry() {
            let cause = format!("the entry {:?} has no phones, or no tab before them as the others have", row.whole);
            return Err(text.error(row.line, cause, "put a tab between the word and its phones, or delete the line"));
        }
        let columns: Vec<&str> = rest.split('\t').map(str::trim).filter(|column| !column.is_empty()).collect();
        if let [.., before, last] = columns[..]
            && (before.contains(' ') || last.contains(' ') || decimal(last).is_some())
            && last.split_whitespace().count() < phones.len()
        {
            let cause = format!("this entry has one column too many, {before:?} or {last:?}");
            return Err(text.error(row.line, cause, "keep only the word, any probabilities, and the phones"));
        }
        damage.note(row.line, row.word);
        lexicon.push(row.line, without_variant_mark(row.word), &phones, probability)?;
    }
    lexicon.warnings.extend(damage.warning(text));
    ignore_other_figures(&mut lexicon, text);
    if phones_run_together(&lexicon) {
        lexicon.warnings.push(text.warning(lexicon.entries[0].line, RUN_TOGETHER));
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

/// Phonetisaurus puts costs in the same column, and there the least is the best.
fn ignore_other_figures(lexicon: &mut Lexicon, text: &Text) {
    let is_other = |entry: &&Entry| entry.probability.is_some_and(|value| !(0.0..=1.0).contains(&value));
    let Some(entry) = lexicon.entries.iter().find(is_other) else { return };
    let message =
        "this entry's figure is not from 0 to 1, so none is taken as a probability, and the order of the lines counts";
    lexicon.warnings.push(text.warning(entry.line, message));
    lexicon.entries.iter_mut().for_each(|entry| entry.probability = None);
}
