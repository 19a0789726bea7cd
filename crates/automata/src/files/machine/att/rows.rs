//! The lines of AT&T text, before their meaning is known.

use std::collections::BTreeMap;

use base::{FileError, Text};

pub struct ArcRow<'a> {
    pub line: usize,
    pub ends: [u64; 2],
    pub input: &'a str,
    /// The output or, in an acceptor, the weight.
    pub fourth: Option<&'a str>,
    pub weight: Option<f64>,
}

pub struct FinalRow<'a> {
    pub line: usize,
    pub field: Option<&'a str>,
    pub weight: f64,
}

#[derive(Default)]
pub struct Rows<'a> {
    /// The state of the first line.
    pub first: u64,
    pub arcs: Vec<ArcRow<'a>>,
    /// Each state, with the line that makes it final.
    pub states: BTreeMap<u64, Option<FinalRow<'a>>>,
}

impl<'a> Rows<'a> {
    pub fn parse(text: &'a Text) -> Result<Self, FileError> {
        let mut rows = Self::default();
        for (line, row) in text.filled_lines() {
            let malformed = || {
                let remedy = "write SOURCE TARGET INPUT [OUTPUT] for an arc and STATE for a final state, with numbers \
                              for states; if this file is a sample, check the order of the arguments";
                text.error(line, "this is not a line of AT&T text", remedy)
            };
            let state = |field: &str| field.parse::<u64>().map_err(|_| malformed());
            let weight_in = |field: Option<&&str>| field.map(|field| weight(field).ok_or_else(malformed)).transpose();
            let fields = fields(row);
            if fields == ["--"] {
                return Err(text.error(line, "a second transducer starts here", "keep each in a file of its own"));
            }
            let from = state(fields[0])?;
            if rows.states.is_empty() {
                rows.first = from;
            }
            let final_row = rows.states.entry(from).or_default();
            match fields[1..] {
                [] | [_] => {
                    let (field, weight) = (fields.get(1).copied(), weight_in(fields.get(1))?.unwrap_or_default());
                    *final_row = (weight != f64::INFINITY).then_some(FinalRow { line, field, weight });
                }
                [to, input, ref rest @ ..] if rest.len() <= 2 => {
                    let (ends, weight) = ([from, state(to)?], weight_in(rest.get(1))?);
                    rows.states.entry(ends[1]).or_default();
                    rows.arcs.push(ArcRow { line, ends, input, fourth: rest.first().copied(), weight });
                }
                _ => return Err(malformed()),
            }
        }
        Ok(rows)
    }

    pub fn finals(&self) -> impl Iterator<Item = &FinalRow<'a>> {
        self.states.values().flatten()
    }

    pub fn are_all_final(&self) -> bool {
        self.states.values().all(Option::is_some)
    }
}

/// The weight that `field` spells. An infinite one means that the arc or the final state is not there.
pub fn weight(field: &str) -> Option<f64> {
    field.parse().ok().filter(|weight: &f64| !weight.is_nan())
}

/// Whether `field` is a number with a point or an exponent, which a symbol's number never has.
pub fn is_fraction(field: &str) -> bool {
    weight(field).is_some_and(f64::is_finite) && field.parse::<i64>().is_err()
}

/// OpenFst ends a field at a space or a tab. foma ends it only at a tab, and writes spaces in symbols as they are.
fn fields(row: &str) -> Vec<&str> {
    foma_arc(row).unwrap_or_else(|| row.split([' ', '\t']).filter(|field| !field.is_empty()).take(6).collect())
}

fn foma_arc(row: &str) -> Option<Vec<&str>> {
    let (from, rest) = row.split_once('\t')?;
    let (to, rest) = rest.split_once('\t')?;
    from.parse::<u64>().and(to.parse::<u64>()).ok()?;
    if rest == "\t\t\t" {
        return Some(vec![from, to, "\t", "\t"]);
    }
    let mut cells = rest.split('\t').filter(|cell| !cell.is_empty());
    let (input, output) = (cells.next()?, cells.next()?);
    // A space between the output and its weight is OpenFst's.
    if input != output && output.trim().rsplit_once(' ').is_some_and(|(_, last)| is_fraction(last)) {
        return None;
    }
    let symbols = [input, output].map(|cell| match cell.trim_matches(' ') {
        trimmed if input == output || trimmed.is_empty() => cell,
        trimmed => trimmed,
    });
    Some([from, to].into_iter().chain(symbols).chain(cells.flat_map(str::split_whitespace).take(2)).collect())
}
