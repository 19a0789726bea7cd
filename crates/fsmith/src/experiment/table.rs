//! Rows grouped and summed up, as CSV and Markdown.

use std::collections::HashMap;

use anyhow::Result;
use serde::Deserialize;
use serde_json::Value;

use super::study::Row;
use crate::words::rounded;

/// How the values of a group become one number. True counts as 1, so a mean is then a share.
#[derive(Clone, Copy, Debug, Default, Deserialize, strum::Display)]
#[serde(rename_all = "lowercase")]
#[strum(serialize_all = "lowercase")]
pub enum Statistic {
    #[default]
    Mean,
    Median,
    Min,
    Max,
    Sum,
    Count,
}

impl Statistic {
    /// Over the rows that have a number in `column`.
    pub fn of(self, rows: &[&Row], column: &str) -> Option<f64> {
        let mut values: Vec<f64> = rows.iter().filter_map(|row| number(row, column)).collect();
        values.sort_by(f64::total_cmp);
        let (count, sum) = (values.len(), values.iter().sum::<f64>());
        match self {
            Self::Count => Some(count as f64),
            _ if count == 0 => None,
            Self::Mean => Some(sum / count as f64),
            Self::Median => Some(values[count / 2].midpoint(values[(count - 1) / 2])),
            Self::Min => Some(values[0]),
            Self::Max => Some(values[count - 1]),
            Self::Sum => Some(sum),
        }
    }
}

pub fn number(row: &Row, column: &str) -> Option<f64> {
    row.get(column).and_then(|value| value.as_f64().or(value.as_bool().map(f64::from)))
}

pub fn text(value: Option<&Value>) -> String {
    match value {
        None | Some(Value::Null) => String::new(),
        Some(Value::String(text)) => text.clone(),
        Some(other) => other.to_string(),
    }
}

/// The rows that have all the values of `wanted`.
pub fn selected<'a>(rows: &'a [Row], wanted: &Row) -> Vec<&'a Row> {
    let has = |row: &Row, key: &String| match (number(row, key), number(wanted, key)) {
        (Some(own), Some(wanted)) => own == wanted,
        _ => row.get(key) == wanted.get(key),
    };
    rows.iter().filter(|row| wanted.keys().all(|key| has(row, key))).collect()
}

/// Rows with the same values in the columns `by`, in the order in which they first occur.
pub fn groups<'a>(rows: &[&'a Row], by: &[String]) -> Vec<(Vec<String>, Vec<&'a Row>)> {
    let (mut groups, mut positions) = (Vec::new(), HashMap::new());
    for &row in rows {
        let key: Vec<String> = by.iter().map(|column| text(row.get(column))).collect();
        let position = *positions.entry(key.clone()).or_insert(groups.len());
        groups.extend((position == groups.len()).then_some((key, Vec::new())));
        groups[position].1.push(row);
    }
    groups
}

fn column_names(rows: &[Row]) -> Vec<String> {
    let names: std::collections::BTreeSet<&String> = rows.iter().flat_map(Row::keys).collect();
    names.into_iter().cloned().collect()
}

/// A `[[table]]` of the config.
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Summary {
    pub name: String,
    #[serde(default)]
    by: Vec<String>,
    /// Each is a statistic and a column, as in `["mean", "accuracy"]`.
    columns: Vec<(Statistic, String)>,
    #[serde(default, rename = "where")]
    wanted: Row,
}

impl Summary {
    pub fn columns(&self) -> impl Iterator<Item = &String> {
        self.by.iter().chain(self.columns.iter().map(|(_, column)| column)).chain(self.wanted.keys())
    }

    pub fn of(&self, rows: &[Row]) -> Cells {
        let titles = self.columns.iter().map(|(statistic, column)| format!("{statistic} {column}"));
        let mut cells = vec![self.by.iter().cloned().chain(titles).collect()];
        for (mut line, group) in groups(&selected(rows, &self.wanted), &self.by) {
            let values = self.columns.iter().map(|(statistic, column)| statistic.of(&group, column));
            line.extend(values.map(|value| value.map_or(String::new(), rounded)));
            cells.push(line);
        }
        Cells(cells)
    }
}

/// A header, then lines.
pub struct Cells(Vec<Vec<String>>);

impl Cells {
    pub fn of_rows(rows: &[Row]) -> Self {
        let names = column_names(rows);
        let lines = rows.iter().map(|row| names.iter().map(|name| text(row.get(name))).collect());
        Self(std::iter::once(names.clone()).chain(lines).collect())
    }

    pub fn csv(&self) -> Result<Vec<u8>> {
        // A spreadsheet would run such a cell as a formula.
        let is_formula = |cell: &String| cell.starts_with(['=', '+', '-', '@']) && cell.parse::<f64>().is_err();
        let mut writer = csv::Writer::from_writer(Vec::new());
        for line in &self.0 {
            writer.write_record(
                line.iter().map(|cell| if is_formula(cell) { format!("'{cell}") } else { cell.clone() }),
            )?;
        }
        Ok(writer.into_inner()?)
    }

    pub fn markdown(&self) -> String {
        let line = |cells: &Vec<String>| {
            let cells: Vec<_> = cells.iter().map(|cell| cell.replace('|', "\\|").replace('<', "\\<")).collect();
            format!("| {} |\n", cells.join(" | "))
        };
        let mut lines: Vec<String> = self.0.iter().map(line).collect();
        lines.insert(1, "|---".repeat(self.0[0].len()) + "|\n");
        lines.concat()
    }
}
