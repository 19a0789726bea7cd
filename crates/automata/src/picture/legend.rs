//! The tables beside a picture, and how they flow into columns.

use std::fmt::Write;

use super::curve::{Point, tenths};
use super::fold::{Rule, Target};
use super::shorten::Names;
use super::text::{Block, CHARACTER_WIDTH, Ink, LINE_HEIGHT};
use crate::StateId;
use crate::graph::Said;

const TEXT_COLUMNS: usize = 72;
const STATES_COLUMNS: usize = 24;
const INPUTS_COLUMNS: usize = 34;
const OUTPUT_COLUMNS: usize = 48;
const CELL_GAP: f64 = 2.0 * CHARACTER_WIDTH;
const ROW_GAP: f64 = 3.0;
pub const GAP: f64 = 28.0;

struct Row {
    /// The attributes of its group.
    attributes: String,
    cells: Vec<Block>,
}

impl Row {
    fn new(attributes: impl Into<String>, cells: impl IntoIterator<Item = Block>) -> Self {
        Self { attributes: attributes.into(), cells: cells.into_iter().collect() }
    }

    fn height(&self) -> f64 {
        self.cells.iter().map(Block::height).fold(0.0, f64::max) + ROW_GAP
    }
}

struct Table {
    title: Block,
    /// It is repeated in each column of the legend, as the title is.
    heading: Option<Row>,
    rows: Vec<Row>,
    /// Of each cell, with the gap after it.
    widths: Vec<f64>,
}

impl Table {
    fn width(&self) -> f64 {
        (self.widths.iter().sum::<f64>() - CELL_GAP).max(self.title.width())
    }

    fn head_height(&self) -> f64 {
        let title = if self.title.height() > 0.0 { self.title.height() + ROW_GAP } else { 0.0 };
        title + self.heading.as_ref().map_or(0.0, Row::height)
    }

    fn draw_row(&self, svg: &mut String, row: &Row, mut corner: Point) {
        let _ = write!(svg, "<g {}>", row.attributes);
        if self.heading.is_some() {
            let [x, y, width, height] =
                [corner.x - 3.0, corner.y - 1.0, self.width() + 6.0, row.height() - 1.0].map(tenths);
            let _ = write!(svg, r#"<rect x="{x}" y="{y}" width="{width}" height="{height}" rx="3"/>"#);
        }
        for (cell, width) in row.cells.iter().zip(&self.widths) {
            *svg += "<g>";
            cell.draw(svg, corner, false);
            *svg += "</g>";
            corner.x += width;
        }
        *svg += "</g>\n";
    }
}

#[derive(Default)]
pub struct Legend {
    tables: Vec<Table>,
}

/// Some rows of a table, and where they stand.
struct Piece {
    table: usize,
    rows: std::ops::Range<usize>,
    corner: Point,
}

/// A legend in columns.
#[derive(Default)]
pub struct Flow {
    pieces: Vec<Piece>,
    pub size: Point,
}

impl Legend {
    fn add(&mut self, title: &str, heading: Option<Row>, rows: Vec<Row>) {
        let Some(first) = rows.first() else { return };
        let width = |cell: usize| rows.iter().chain(&heading).map(|row| row.cells[cell].width()).fold(0.0, f64::max);
        let widths = (0..first.cells.len()).map(width).map(|it| if it > 0.0 { it + CELL_GAP } else { 0.0 }).collect();
        self.tables.push(Table { title: Block::of(TEXT_COLUMNS, Ink::Note, title), heading, rows, widths });
    }

    pub fn add_remarks<'a>(&mut self, remarks: impl Iterator<Item = (Ink, &'a str)>) {
        let row = |(ink, text)| Row::new(r#"class="key""#, [Block::of(TEXT_COLUMNS, ink, text)]);
        self.add("", None, remarks.map(row).collect());
    }

    pub fn add_rules<'a>(&mut self, rules: &[Rule], [inputs, outputs]: &[Names; 2], name: impl Fn(StateId) -> &'a str) {
        let note = |text: &str| Block::of(TEXT_COLUMNS, Ink::Note, text);
        let row = |rule: &Rule| {
            let states = rule.states.as_ref().map(|states| Vec::from_iter(states.iter().map(|&state| name(state))));
            let guesses = match rule.tally.guesses {
                0 => String::new(),
                all if all == rule.tally.arcs => "guessed".to_owned(),
                some => format!("{some} of {} guessed", rule.tally.arcs),
            };
            let cells = [
                states.map_or(note("any"), |states| Block::of(STATES_COLUMNS, Ink::Name, &states.join(", "))),
                rule.inputs.as_ref().map_or(note("any"), |it| Block::of(INPUTS_COLUMNS, Ink::Name, &inputs.listed(it))),
                match rule.effect.target {
                    Target::Same => note("stays"),
                    Target::State(state) => Block::of(STATES_COLUMNS, Ink::Name, name(state)),
                    Target::Nowhere => note("no arc"),
                },
                match rule.effect.output {
                    Some(Said::Output(output)) => Block::of(OUTPUT_COLUMNS, Ink::Output, &outputs.of(output)),
                    Some(Said::Copy) => note("copied"),
                    None => note(""),
                },
                Block::of(TEXT_COLUMNS, Ink::Guess, &guesses),
            ];
            let states = rule.states.as_ref().map(|it| numbers("states", it.iter().map(|state| state.index())));
            let inputs = rule.inputs.as_ref().map(|it| numbers("inputs", it.iter().map(|input| input.index())));
            Row::new(format!(r#"class="rule"{}{}"#, states.unwrap_or_default(), inputs.unwrap_or_default()), cells)
        };
        let output = if rules.iter().any(|rule| rule.effect.output.is_some()) { "output" } else { "" };
        let heading = Row::new(r#"class="heading""#, ["in state", "input", "goes to", output, ""].map(note));
        let title = if rules.len() == 1 { "Unless shown:" } else { "Unless shown, the first row that fits:" };
        self.add(title, Some(heading), rules.iter().map(row).collect());
    }

    pub fn add_glossary(&mut self, [inputs, outputs]: &[Names; 2]) {
        let rows = [(inputs, Ink::Name), (outputs, Ink::Output)].into_iter().flat_map(|(names, ink)| {
            let row =
                move |pair: [String; 2]| Row::new(r#"class="short""#, pair.map(|it| Block::of(TEXT_COLUMNS, ink, &it)));
            names.glossary().into_iter().map(row)
        });
        self.add("Short for:", None, rows.collect());
    }

    pub fn add_access<'a>(&mut self, ways: impl Iterator<Item = (&'a String, &'a String)>) {
        let row = |(name, way): (&String, &String)| {
            Row::new(
                r#"class="way""#,
                [Block::of(STATES_COLUMNS, Ink::Name, name), Block::of(TEXT_COLUMNS, Ink::Access, way)],
            )
        };
        self.add("The shortest string to each state:", None, ways.map(row).collect());
    }

    /// The legend in columns that are at most `height` tall, unless one row is taller.
    pub fn flow(&self, height: f64) -> Flow {
        let (mut flow, mut at) = (Flow::default(), Point::default());
        for (number, table) in self.tables.iter().enumerate() {
            for (index, row) in table.rows.iter().enumerate() {
                let gap = if at.y > 0.0 { LINE_HEIGHT } else { 0.0 };
                let head = if index == 0 { gap + table.head_height() } else { 0.0 };
                let is_full = at.y > 0.0 && at.y + head + row.height() > height;
                if is_full || index == 0 {
                    at = if is_full { Point { x: flow.size.x + GAP, y: 0.0 } } else { Point { y: at.y + gap, ..at } };
                    flow.pieces.push(Piece { table: number, rows: index..index, corner: at });
                    at.y += table.head_height();
                }
                flow.pieces.last_mut().into_iter().for_each(|piece| piece.rows.end += 1);
                at.y += row.height();
                flow.size = Point { x: flow.size.x.max(at.x + table.width()), y: flow.size.y.max(at.y) };
            }
        }
        flow
    }

    pub fn draw(&self, svg: &mut String, flow: &Flow, origin: Point) {
        for Piece { table, rows, corner } in &flow.pieces {
            let (table, mut at) = (&self.tables[*table], origin.moved(*corner, 1.0));
            *svg += r#"<g class="legend">"#;
            table.title.draw(svg, at, false);
            at.y += table.head_height() - table.heading.as_ref().map_or(0.0, Row::height);
            for row in table.heading.iter().chain(&table.rows[rows.clone()]) {
                table.draw_row(svg, row, at);
                at.y += row.height();
            }
            *svg += "</g>\n";
        }
    }
}

/// An attribute `data-NAME` that lists numbers.
pub fn numbers(name: &str, numbers: impl Iterator<Item = usize>) -> String {
    format!(r#" data-{name}="{}""#, numbers.map(|number| number.to_string()).collect::<Vec<_>>().join(" "))
}
