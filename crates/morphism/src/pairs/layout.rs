//! Cutting the lines of a file of pairs into fields: a table with tabs or another separator, or a pronouncing dictionary.

use std::ops::ControlFlow;

use base::Text;

/// How a line is cut.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Layout {
    /// Columns. Without `quoted`, a quotation mark is a symbol like any other.
    Table { separator: u8, quoted: bool },
    /// A word, white space and phones, as in CMUdict and Kaldi. With `weighted`, a probability follows each word.
    Dictionary { weighted: bool },
}

impl Layout {
    pub fn of(text: &Text) -> Self {
        let lines = || text.filled_lines().map(|(_, line)| line).filter(|line| !is_comment(line));
        if lines().any(|line| line.trim_end().contains('\t')) || lines().all(|line| line.contains('\t')) {
            // A spreadsheet quotes every field that holds a quotation mark. One bare mark shows that none did so here.
            let marked = lines().filter(|line| line.contains('"')).flat_map(|line| line.split('\t'));
            let quoted = marked.filter(|field| field.contains('"')).all(is_quoted);
            return Self::Table { separator: b'\t', quoted };
        }
        let share = |separator: u8| lines().filter(|line| line.as_bytes().contains(&separator)).count();
        match [b',', b'|', b';'].into_iter().map(|separator| (share(separator), separator)).max_by_key(|best| best.0) {
            Some((count, separator)) if 2 * count > lines().count() => Self::Table { separator, quoted: true },
            _ => Self::Dictionary {
                weighted: lines().all(|line| line.split_whitespace().nth(1).is_some_and(is_decimal)),
            },
        }
    }

    /// Calls `visit` with the number and the fields of each line that is neither blank nor a comment.
    pub fn scan<B>(self, text: &Text, mut visit: impl FnMut(usize, &[&str]) -> ControlFlow<B>) -> ControlFlow<B> {
        match self {
            Self::Dictionary { weighted } => {
                let mut entries = text.filled_lines().filter(|(_, line)| !is_comment(line));
                entries.try_for_each(|(number, line)| match entry(line, weighted) {
                    [word, ""] => visit(number, &[word]),
                    fields => visit(number, &fields),
                })
            }
            Self::Table { separator, quoted } => {
                let mut format = csv::ReaderBuilder::new();
                format.delimiter(separator).quoting(quoted).has_headers(false).flexible(true);
                let mut reader = format.from_reader(text.content().as_bytes());
                let mut record = csv::StringRecord::new();
                // Neither of the reader's faults, bad UTF-8 or a failed read, can come from a `str`.
                while reader.read_record(&mut record).unwrap_or_default() {
                    let fields: Vec<&str> = record.iter().collect();
                    let blank = fields.iter().all(|field| field.trim().is_empty());
                    if !(blank || matches!(fields[..], [only] if is_comment(only) || only.starts_with('#'))) {
                        visit(record.position().map_or(0, |position| first_line(text, position)), &fields)?;
                    }
                }
                ControlFlow::Continue(())
            }
        }
    }
}

/// The reader places a record before the empty lines that lead up to it.
fn first_line(text: &Text, position: &csv::Position) -> usize {
    let rest = &text.content().as_bytes()[position.byte() as usize..];
    position.line() as usize + rest.iter().take_while(|&&byte| byte == b'\n').count()
}

/// CMUdict has the words `#HASH-MARK` and `;SEMI-COLON`, so one mark does not make a comment.
fn is_comment(line: &str) -> bool {
    line.starts_with(";;;") || (!line.contains('\t') && line.split(' ').next() == Some("#"))
}

fn is_quoted(field: &str) -> bool {
    let inside = field.strip_prefix('"').and_then(|rest| rest.strip_suffix('"'));
    inside.is_some_and(|inside| !inside.replace("\"\"", "").contains('"'))
}

pub(super) fn is_decimal(field: &str) -> bool {
    field.contains('.') && field.trim().parse::<f64>().is_ok()
}

/// The word and the phones of a dictionary line, without `(2)` after the word or a closing `# remark`.
fn entry(line: &str, weighted: bool) -> [&str; 2] {
    let (word, rest) = first_word(line.split_once(" # ").map_or(line, |(entry, _)| entry));
    let word = match word.strip_suffix(')').and_then(|marked| marked.rsplit_once('(')) {
        Some((stem, variant)) if !stem.is_empty() && variant.parse::<u8>().is_ok() => stem,
        _ => word,
    };
    [word, if weighted { first_word(rest).1 } else { rest }]
}

fn first_word(line: &str) -> (&str, &str) {
    line.trim().split_once(char::is_whitespace).unwrap_or((line.trim(), ""))
}
