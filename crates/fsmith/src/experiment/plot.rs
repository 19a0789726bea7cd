//! A plot of an experiment's rows.

use serde::Deserialize;

use super::study::Row;
use super::table::{Statistic, groups, number, selected};
use crate::plot::{Chart, Series};

#[derive(Clone, Copy, Default, PartialEq, Deserialize)]
#[serde(rename_all = "lowercase")]
enum Kind {
    /// Joins the statistic of `y` at each `x`.
    #[default]
    Line,
    /// A dot for each row.
    Scatter,
}

/// A `[[plot]]` of the config.
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Plot {
    pub name: String,
    #[serde(default)]
    title: String,
    #[serde(default)]
    kind: Kind,
    x: String,
    y: String,
    /// The columns whose values tell series apart.
    #[serde(default)]
    series: Vec<String>,
    #[serde(default)]
    statistic: Statistic,
    #[serde(default, rename = "where")]
    wanted: Row,
    x_label: Option<String>,
    y_label: Option<String>,
    #[serde(default)]
    log_x: bool,
    #[serde(default)]
    log_y: bool,
}

impl Plot {
    pub fn columns(&self) -> impl Iterator<Item = &String> {
        self.series.iter().chain([&self.x, &self.y]).chain(self.wanted.keys())
    }

    pub fn svg(&self, rows: &[Row]) -> anyhow::Result<String> {
        let chart = Chart {
            title: &self.title,
            x_label: self.x_label.as_ref().unwrap_or(&self.x),
            y_label: self.y_label.as_ref().unwrap_or(&self.y),
            log_x: self.log_x,
            log_y: self.log_y,
            is_joined: self.kind == Kind::Line,
            from_zero: false,
        };
        Ok(chart.svg(&self.series(rows))?)
    }

    /// Points that a logarithmic axis cannot show are left out, with a warning.
    fn series(&self, rows: &[Row]) -> Vec<Series> {
        let one_series = |(key, rows): (Vec<String>, Vec<&Row>)| {
            let mut points: Vec<(f64, f64)> = match self.kind {
                Kind::Scatter => rows.iter().filter_map(|row| number(row, &self.x).zip(number(row, &self.y))).collect(),
                Kind::Line => groups(&rows, std::slice::from_ref(&self.x))
                    .iter()
                    .filter_map(|(_, rows)| number(rows[0], &self.x).zip(self.statistic.of(rows, &self.y)))
                    .collect(),
            };
            let count = points.len();
            points.retain(|&(x, y)| (x > 0.0 || !self.log_x) && (y > 0.0 || !self.log_y));
            if points.len() < count {
                tracing::warn!("plot {}: {} points are not above zero, and not shown", self.name, count - points.len());
            }
            points.sort_by(|a, b| a.0.total_cmp(&b.0));
            // A word speaks for itself; a number or a truth value needs its column's name.
            let parts = self.series.iter().zip(key).map(|(column, value)| match rows[0].get(column) {
                Some(serde_json::Value::String(_)) | None => value,
                Some(_) => format!("{} {value}", column.rsplit('.').next().unwrap_or(column)),
            });
            (parts.collect::<Vec<_>>().join(", "), points)
        };
        groups(&selected(rows, &self.wanted), &self.series).into_iter().map(one_series).collect()
    }
}
