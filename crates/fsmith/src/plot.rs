//! Line and scatter plots, as SVG.

use std::ops::Range;

use base::visible;
use plotters::coord::ranged1d::{KeyPointHint, NoDefaultFormatting, ValueFormatter};
use plotters::coord::types::RangedCoordf64;
use plotters::prelude::*;

use crate::words::rounded;

/// Okabe and Ito's colours, which readers with any common colour blindness can tell apart.
const COLOURS: [RGBColor; 8] = [
    RGBColor(0, 114, 178),
    RGBColor(213, 94, 0),
    RGBColor(0, 158, 115),
    RGBColor(204, 121, 167),
    RGBColor(230, 159, 0),
    RGBColor(86, 180, 233),
    RGBColor(0, 0, 0),
    RGBColor(140, 140, 140),
];
const FONT: &str = "sans-serif";

/// A name, which may be empty, and points.
pub type Series = (String, Vec<(f64, f64)>);

/// How to draw some series.
#[derive(Default)]
pub struct Chart<'a> {
    pub title: &'a str,
    pub x_label: &'a str,
    pub y_label: &'a str,
    pub log_x: bool,
    pub log_y: bool,
    /// Whether a line goes through the points of each series.
    pub is_joined: bool,
    /// Whether a linear y axis starts at 0.
    pub from_zero: bool,
}

impl Chart<'_> {
    pub fn svg(&self, series: &[Series]) -> Result<String, DrawingAreaErrorKind<std::io::Error>> {
        let all = || series.iter().flat_map(|(_, points)| points);
        let x_axis = Axis::over(all().map(|point| point.0), self.log_x);
        let mut y_axis = Axis::over(all().map(|point| point.1).chain(self.from_zero.then_some(0.0)), self.log_y);
        if self.from_zero {
            y_axis.scaled = (0.0..y_axis.scaled.range().end).into();
        }
        let longest_name = series.iter().map(|(name, _)| name.chars().count() as u32).max().unwrap_or(0);
        let legend_width = if longest_name == 0 { 0 } else { 40 + 7 * longest_name };

        let mut svg = String::new();
        let canvas = SVGBackend::with_string(&mut svg, (600 + legend_width, 380)).into_drawing_area();
        canvas.fill(&WHITE)?;
        let (left, legend) = canvas.split_horizontally(600);
        let mut builder = ChartBuilder::on(&left);
        builder.caption(visible(self.title), (FONT, 18)).margin(12).x_label_area_size(42).y_label_area_size(62);
        let mut chart = builder.build_cartesian_2d(x_axis, y_axis)?;
        let mut mesh = chart.configure_mesh();
        mesh.x_desc(visible(self.x_label)).y_desc(visible(self.y_label));
        mesh.label_style((FONT, 15)).max_light_lines(0).bold_line_style(BLACK.mix(0.08)).draw()?;
        for (((name, points), colour), place) in series.iter().zip(COLOURS.iter().cycle()).zip(0..) {
            if self.is_joined {
                chart.draw_series(LineSeries::new(points.iter().copied(), colour.stroke_width(2)))?;
            }
            let dot = colour.mix(if self.is_joined { 1.0 } else { 0.55 }).filled();
            chart.draw_series(points.iter().map(|&point| Circle::new(point, 3, dot)))?;
            if !name.is_empty() {
                legend.draw(&Circle::new((8, 56 + 20 * place), 5, colour.filled()))?;
                legend.draw(&Text::new(visible(name), (20, 50 + 20 * place), (FONT, 15)))?;
            }
        }
        canvas.present()?;
        drop((chart, left, legend, canvas));
        Ok(svg)
    }
}

/// One type for linear and logarithmic axes, so that a config can choose.
struct Axis {
    scaled: RangedCoordf64,
    logarithmic: bool,
}

impl Axis {
    fn over(values: impl Iterator<Item = f64>, logarithmic: bool) -> Self {
        let ends = values.map(|value| if logarithmic { value.log10() } else { value }).map(|value| (value, value));
        let (low, high) = ends.reduce(|a, b| (a.0.min(b.0), a.1.max(b.1))).unwrap_or((0.0, 1.0));
        let margin = if high > low { 0.04 * (high - low) } else { 0.5 };
        Self { scaled: (low - margin..high + margin).into(), logarithmic }
    }
}

impl Ranged for Axis {
    type FormatOption = NoDefaultFormatting;
    type ValueType = f64;

    fn map(&self, value: &f64, limit: (i32, i32)) -> i32 {
        self.scaled.map(&if self.logarithmic { value.log10() } else { *value }, limit)
    }

    fn key_points<Hint: KeyPointHint>(&self, hint: Hint) -> Vec<f64> {
        if !self.logarithmic {
            return self.scaled.key_points(hint);
        }
        let Range { start, end } = self.scaled.range();
        let steps: &[f64] = if end - start < 3.0 { &[1.0, 2.0, 5.0] } else { &[1.0] };
        let decades = (start.floor() as i32..=end.ceil() as i32).step_by(1 + (end - start) as usize / 10);
        let marks = decades.flat_map(|decade| steps.iter().map(move |step| step * 10_f64.powi(decade)));
        marks.filter(|mark| self.range().contains(mark)).collect()
    }

    fn range(&self) -> Range<f64> {
        let Range { start, end } = self.scaled.range();
        if self.logarithmic { 10_f64.powf(start)..10_f64.powf(end) } else { start..end }
    }
}

impl ValueFormatter<f64> for Axis {
    fn format(value: &f64) -> String {
        rounded(if value.abs() < 1e-14 { 0.0 } else { *value })
    }
}
