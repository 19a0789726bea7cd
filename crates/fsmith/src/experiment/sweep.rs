//! An experiment's TOML file, and the runs that it stands for.

use std::collections::{BTreeMap, BTreeSet};

use base::limits::Limit;
use base::{FileError, Fingerprint, SettingError, Text};
use serde::Deserialize;
use toml::{Table, Value};

use super::plot::Plot;
use super::studies;
use super::study::{Prepared, Row};
use super::table::Summary;
use crate::config::{line_of, read_config};

/// The file of every row of every run.
pub const ROWS: &str = "rows.csv";
const RUNS: Limit = Limit::new(1_000_000, "runs in an experiment", "use fewer seeds or a smaller grid");

/// Each case is run at each point of the grid, with each seed.
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Sweep {
    pub study: String,
    /// Seeds go from 0 to one below this.
    #[serde(default = "one_seed")]
    pub seeds: u64,
    #[serde(default)]
    fixed: Table,
    #[serde(default)]
    grid: Table,
    #[serde(default, rename = "case")]
    cases: Vec<Table>,
    #[serde(default, rename = "table")]
    pub tables: Vec<Summary>,
    #[serde(default, rename = "plot")]
    pub plots: Vec<Plot>,
}

fn one_seed() -> u64 {
    1
}

/// One choice of parameters.
pub struct Point {
    /// By dotted name, as in `settings.r2bf.neurons`.
    pub parameters: Row,
    pub study: Prepared,
    fingerprint: Fingerprint,
}

impl Point {
    /// Names a run by what it does, so that an edited config reuses the runs that it still has.
    pub fn run_name(&self, seed: u64) -> String {
        format!("{}-{seed}", &self.fingerprint.hex()[..16])
    }
}

type Flat = BTreeMap<Vec<String>, Value>;

impl Sweep {
    pub fn read(text: &Text) -> Result<Self, FileError> {
        read_config(text, Self::check)
    }

    fn check(&self) -> Result<(), SettingError> {
        SettingError::require(self.seeds >= 1, "seeds", self.seeds, "at least 1")?;
        for (key, values) in flattened(&self.grid) {
            let is_list = values.as_array().is_some_and(|values| !values.is_empty());
            SettingError::require(is_list, &key.join("."), values, "a list of values, or move it to [fixed]")?;
        }
        self.tables.iter().map(|table| &table.name).chain(self.plots.iter().map(|plot| &plot.name)).try_for_each(
            |name| {
                let plain = name.chars().all(|letter| letter.is_alphanumeric() || "-_".contains(letter));
                let allowed = "a file name of letters, digits, - and _, other than rows";
                SettingError::require(plain && !name.is_empty() && name != "rows", "name", name, allowed)
            },
        )
    }

    /// All points, each checked by its study. `text` is the file that errors cite.
    pub fn points(&self, text: &Text) -> Result<Vec<Point>, FileError> {
        let line_of = |key: &str| line_of(text, key, "").unwrap_or(1);
        let prepare =
            studies::named(&self.study).map_err(|error| text.error(line_of("study"), error, "see the docs"))?;
        let only_case = [Table::new()];
        let cases = if self.cases.is_empty() { &only_case } else { self.cases.as_slice() };
        let mut choices: Vec<Flat> =
            cases.iter().map(|case| flattened(&self.fixed).into_iter().chain(flattened(case)).collect()).collect();
        let check_count = |points: usize| {
            let runs = points.saturating_mul(usize::try_from(self.seeds).unwrap_or(usize::MAX));
            RUNS.check(runs).map_err(|error| error.in_file(text.name()))
        };
        check_count(choices.len())?;
        for (key, values) in flattened(&self.grid) {
            let values = values.as_array().map_or(&[][..], Vec::as_slice);
            check_count(choices.len() * values.len())?;
            let with = |choice: &Flat, value: &Value| choice.clone().into_iter().chain([(key.clone(), value.clone())]);
            choices = choices.iter().flat_map(|it| values.iter().map(|value| with(it, value).collect())).collect();
        }
        let point = |choice: Flat| {
            let parameters: Row = choice.iter().map(|(key, value)| (key.join("."), serde_json::json!(value))).collect();
            let study = prepare(nested(&choice)).map_err(|error| {
                // Serde and SettingError both put the key that is to blame in backticks.
                let line = error.to_string().split('`').nth(1).map_or(1, line_of);
                text.error(line, error, "correct the config")
            })?;
            let mut fingerprint = Fingerprint::default();
            fingerprint.add(&self.study).add(serde_json::json!(parameters).to_string());
            Ok(Point { parameters, study, fingerprint })
        };
        let points = choices.into_iter().map(point).collect::<Result<Vec<_>, _>>()?;
        self.check_columns(&points, text)?;
        Ok(points)
    }

    /// Refuses a table or a plot that names a column which no run will give.
    fn check_columns(&self, points: &[Point], text: &Text) -> Result<(), FileError> {
        let mut known = BTreeSet::from(["error", "run", "seed"]);
        for point in points {
            known.extend(point.parameters.keys().map(String::as_str).chain(point.study.columns.iter().copied()));
        }
        let mut used = self.tables.iter().flat_map(Summary::columns).chain(self.plots.iter().flat_map(Plot::columns));
        let Some(column) = used.find(|column| !known.contains(column.as_str())) else { return Ok(()) };
        let remedy = format!("choose among {}", Vec::from_iter(known).join(", "));
        let error = text.file_error(format_args!("no row has a column `{column}`"), remedy);
        Err(line_of(text, column, "").into_iter().fold(error, FileError::at_line))
    }

    /// The files that are made of all runs together.
    pub fn outputs(&self) -> impl Iterator<Item = String> {
        let tables = self.tables.iter().flat_map(|table| ["csv", "md"].map(|form| format!("{}.{form}", table.name)));
        tables.chain(self.plots.iter().map(|plot| format!("{}.svg", plot.name))).chain([ROWS.to_owned()])
    }
}

fn flattened(table: &Table) -> Flat {
    let entries = table.iter().flat_map(|(key, value)| {
        let inner = value.as_table().map_or_else(|| Flat::from([(Vec::new(), value.clone())]), flattened);
        inner.into_iter().map(move |(path, value)| ([vec![key.clone()], path].concat(), value))
    });
    entries.collect()
}

fn nested(flat: &Flat) -> Table {
    fn insert(table: &mut Table, path: &[String], value: &Value) {
        let Some((key, rest)) = path.split_first() else { return };
        match table.entry(key).or_insert_with(|| Table::new().into()) {
            Value::Table(inner) if !rest.is_empty() => insert(inner, rest, value),
            slot => *slot = value.clone(),
        }
    }
    let mut table = Table::new();
    flat.iter().for_each(|(path, value)| insert(&mut table, path, value));
    table
}
