//! The picture as SVG.
//!
//! A state is `<g class="state" data-state="N">`. An arrow is `<g class="arc" data-from="N" data-to="M"
//! data-inputs="I J">`, with the numbers of its input symbols.

use std::fmt::Write;

use base::LimitError;
use base::limits::Limit;
use unicode_width::{UnicodeWidthChar, UnicodeWidthStr};

use super::bundle::{Bundle, Line, bundles, legible};
use super::curve::{Arrow, Outline, Point, Router, tenths};
use super::grid::{Extent, Grid};
use super::{order, place};
use crate::{ACCEPT, Graph, Kind, Machine, StateId};

const REMEDY: &str = "write .dot, and draw that with Graphviz's sfdp";
const STATES: Limit = Limit::new(500, "states in a picture", REMEDY);
const ARROWS: Limit = Limit::new(3000, "arrows in a picture", REMEDY);

/// The font is monospaced, so that text can be measured without it.
const FONT: &str = r#"font-family="DejaVu Sans Mono, Menlo, Consolas, monospace" font-size="12" text-anchor="middle""#;
const CHARACTER_WIDTH: f64 = 7.25;
const LINE_HEIGHT: f64 = 14.0;
const LABEL_COLUMNS: usize = 32;
/// Longer text is cut short in the picture, and whole in its tooltip.
const MOST_COLUMNS: usize = 64;
const MOST_LINES: usize = 30;
const LOOP_HEIGHT: f64 = 25.0;
const START_ARROW: f64 = 28.0;
const OUTLINE_STROKE: f64 = 1.2;
const MARGIN: f64 = 14.0;
const INK: &str = "#27313f";
const ARC: &str = "#566273";
const OUTPUT: &str = "#1c5cb8";
const GUESS: &str = "#b4691b";
const FILLS: [&str; 8] = ["#eef1f6", "#cfeedd", "#fde5c4", "#d5e5fb", "#f9d9e2", "#e6dcf7", "#f5f1bd", "#cbeef1"];

/// `text` as the content of an XML or HTML element, or of a quoted attribute.
///
/// XML cannot hold control characters, so they are written out, as in `\u{1b}`.
pub fn escape_markup(text: &str) -> String {
    let entities = [("&", "&amp;"), ("<", "&lt;"), (">", "&gt;"), ("\"", "&quot;"), ("'", "&#39;")];
    entities.iter().fold(base::visible(text).into_owned(), |text, (character, entity)| text.replace(character, entity))
}

/// Lines of text, as many and as long as a picture has room for.
struct Label {
    lines: Vec<Line>,
    tooltip: String,
}

impl Label {
    fn new(mut lines: Vec<Line>, whole: &[Line]) -> Self {
        if lines.len() > MOST_LINES {
            lines[MOST_LINES - 1] =
                Line { inputs: format!("… {} more lines", lines.len() + 1 - MOST_LINES), ..Line::default() };
            lines.truncate(MOST_LINES);
        }
        for part in lines
            .iter_mut()
            .flat_map(|line| [&mut line.inputs, &mut line.output])
            .filter(|part| part.width() > MOST_COLUMNS)
        {
            let mut width = 0;
            let fits = |character: &char| {
                width += character.width().unwrap_or(0);
                width < MOST_COLUMNS
            };
            *part = part.chars().take_while(fits).chain(['…']).collect();
        }
        Self { lines, tooltip: escape_markup(&whole.iter().map(Line::text).collect::<Vec<_>>().join("\n")) }
    }

    fn of_bundle(graph: Graph, bundle: &Bundle) -> Self {
        Self::new(bundle.lines(graph, LABEL_COLUMNS), &bundle.lines(graph, usize::MAX))
    }

    fn of_state(graph: Graph, state: StateId) -> Self {
        let machine = graph.machine;
        let mut lines = vec![Line { inputs: legible(&machine.state_name(state)), ..Line::default() }];
        let class = machine.state_output(state).filter(|_| machine.kind() == Kind::Moore);
        lines.extend(
            class.map(|class| Line { output: legible(machine.signature().outputs().name(class)), ..Line::default() }),
        );
        lines.extend(graph.state_note(state).map(|output| Line { output, ..Line::default() }));
        Self::new(lines.clone(), &lines)
    }

    fn half_width(&self) -> f64 {
        self.lines.iter().map(|line| line.text().width()).max().unwrap_or(0) as f64 * CHARACTER_WIDTH / 2.0
    }

    fn height(&self) -> f64 {
        self.lines.len() as f64 * LINE_HEIGHT
    }

    fn outline(&self) -> Outline {
        let radius = 13.0 + self.height() * 0.45;
        Outline { radius, half_width: radius.max(self.half_width() + 8.0) }
    }

    /// `foot` is the middle of the text's lower edge.
    fn draw(&self, svg: &mut String, foot: Point, colour: &str) {
        for (row, line) in self.lines.iter().enumerate() {
            let y = foot.y - self.height() + (row + 1) as f64 * LINE_HEIGHT - 3.0;
            let _ = write!(
                svg,
                r#"<text x="{}" y="{}" fill="{colour}">{}"#,
                tenths(foot.x),
                tenths(y),
                escape_markup(&line.inputs)
            );
            if !line.output.is_empty() {
                let _ = write!(svg, r#"<tspan fill="{OUTPUT}">{}</tspan>"#, escape_markup(&line.output));
            }
            *svg += "</text>";
        }
    }
}

pub fn to_svg(graph: Graph) -> Result<String, LimitError> {
    let machine = graph.machine;
    STATES.check(machine.state_count())?;
    let bundles: Vec<Bundle> = bundles(machine).take(ARROWS.most() + 1).collect();
    ARROWS.check(bundles.len())?;
    let names: Vec<Label> = machine.transitions().states().map(|state| Label::of_state(graph, state)).collect();
    let labels: Vec<Label> = bundles.iter().map(|bundle| Label::of_bundle(graph, bundle)).collect();
    let outlines: Vec<Outline> = names.iter().map(Label::outline).collect();
    let label_extent =
        |label: &Label| Extent { half_width: label.half_width() + 2.0, above: label.height() + 2.0, below: 0.0 };
    let label_extents: Vec<Extent> = labels.iter().map(label_extent).collect();

    let mut grid = Grid::new(machine, &bundles, &state_extents(&outlines, &bundles, &label_extents), &label_extents);
    order::untangle(&mut grid);
    place::set_heights(&mut grid);
    let bands = place::bands(&grid);
    let router = Router::new(&grid, &bands, &outlines);

    let start = machine.start().index();
    let tip = Point { x: router.centre(start).x - outlines[start].half_width, y: router.centre(start).y };
    let corner = Point {
        x: bands.last().map_or(0.0, |band| band.x + band.half_width),
        y: grid.cells.iter().map(|cell| cell.y + cell.extent.below).fold(0.0, f64::max),
    };
    let mut svg = opening(graph, (tip.x - START_ARROW).min(0.0), corner);
    svg += r#"<g class="start">"#;
    draw_arrow(&mut svg, &Arrow::pointing_at(tip, START_ARROW), false, OUTLINE_STROKE);
    svg += "</g>\n";
    for ((bundle, label), route) in bundles.iter().zip(&labels).zip(&grid.routes) {
        draw_bundle(&mut svg, graph, bundle, label, route, &router, outlines[bundle.from.index()]);
    }
    for (state, name) in machine.transitions().states().zip(&names) {
        draw_state(&mut svg, machine, state, name, router.centre(state.index()));
    }
    Ok(svg + "</svg>\n")
}

/// A loop stands on top of its state, or under it if it is a guess.
fn state_extents(outlines: &[Outline], bundles: &[Bundle], labels: &[Extent]) -> Vec<Extent> {
    let bare =
        |outline: &Outline| Extent { half_width: outline.half_width, above: outline.radius, below: outline.radius };
    let mut extents: Vec<Extent> = outlines.iter().map(bare).collect();
    for (bundle, label) in bundles.iter().zip(labels).filter(|(bundle, _)| bundle.from == bundle.to) {
        let extent = &mut extents[bundle.from.index()];
        extent.half_width = extent.half_width.max(label.half_width);
        *(if bundle.is_guess { &mut extent.below } else { &mut extent.above }) += LOOP_HEIGHT + label.above;
    }
    extents
}

fn opening(graph: Graph, left: f64, mut corner: Point) -> String {
    let mut caption = String::new();
    if let Some(text) = graph.caption() {
        corner =
            Point { x: corner.x.max(left + text.width() as f64 * CHARACTER_WIDTH), y: corner.y + 2.0 * LINE_HEIGHT };
        let ([x, y], text) = ([left, corner.y].map(tenths), escape_markup(text));
        caption = format!("<text x=\"{x}\" y=\"{y}\" text-anchor=\"start\" fill=\"{ARC}\">{text}</text>\n");
    }
    let (x, y) = ((left - MARGIN).floor(), -MARGIN);
    let (width, height) = ((corner.x + MARGIN - x).ceil(), (corner.y + MARGIN - y).ceil());
    let count = graph.machine.state_count();
    let states = if count == 1 { "1 state".to_owned() } else { format!("{count} states") };
    format!(
        "<svg xmlns=\"http://www.w3.org/2000/svg\" width=\"{width}\" height=\"{height}\" viewBox=\"{x} {y} {width} {height}\" \
         role=\"img\" aria-label=\"{} with {states}\" {FONT}>\n\
         <rect x=\"{x}\" y=\"{y}\" width=\"{width}\" height=\"{height}\" fill=\"#fff\"/>\n{caption}",
        graph.kind_name()
    )
}

fn draw_arrow(svg: &mut String, arrow: &Arrow, is_guess: bool, stroke: f64) {
    let (colour, dashes) = if is_guess { (GUESS, r#" stroke-dasharray="5 4""#) } else { (ARC, "") };
    let _ = write!(svg, r#"<path d="{}" fill="none" stroke="{colour}" stroke-width="{stroke}"{dashes}/>"#, arrow.line);
    // A thick line would hide its head.
    let rim = if stroke > OUTLINE_STROKE {
        format!(r#" stroke="{colour}" stroke-width="{}""#, tenths(stroke - 1.0))
    } else {
        String::new()
    };
    let _ = write!(svg, r#"<polygon points="{}" fill="{colour}"{rim}/>"#, arrow.head);
}

fn draw_bundle(
    svg: &mut String,
    graph: Graph,
    bundle: &Bundle,
    label: &Label,
    route: &[usize],
    router: &Router,
    outline: Outline,
) {
    let (from, to) = (bundle.from.index(), bundle.to.index());
    let inputs: Vec<String> = bundle.inputs.iter().map(|input| input.index().to_string()).collect();
    let (class, note) = if bundle.is_guess { ("arc guess", "\n(a guess: no example takes it)") } else { ("arc", "") };
    let _ = write!(svg, r#"<g class="{class}" data-from="{from}" data-to="{to}" data-inputs="{}">"#, inputs.join(" "));
    let _ = write!(svg, "<title>{}{note}</title>", label.tooltip);
    let (centre, down) = (router.centre(from), Point { x: 0.0, y: 1.0 });
    let (arrow, foot) = match route.get(1) {
        Some(&cell) => (router.arrow(route), router.centre(cell).moved(down, -2.0)),
        None if bundle.is_guess => {
            (Arrow::looping(centre, outline, 1.0), centre.moved(down, outline.radius + LOOP_HEIGHT + label.height()))
        }
        None => (Arrow::looping(centre, outline, -1.0), centre.moved(down, -outline.radius - LOOP_HEIGHT)),
    };
    draw_arrow(svg, &arrow, bundle.is_guess, graph.stroke(bundle.from, &bundle.inputs));
    label.draw(svg, foot, if bundle.is_guess { GUESS } else { INK });
    *svg += "</g>\n";
}

fn draw_state(svg: &mut String, machine: &Machine, state: StateId, name: &Label, centre: Point) {
    let fill = FILLS[machine.state_output(state).map_or(0, |output| output.index() % FILLS.len())];
    let accepts = machine.kind() == Kind::Dfa && machine.state_output(state) == Some(ACCEPT);
    let class = if accepts { "state accepting" } else { "state" };
    let _ = write!(svg, r#"<g class="{class}" data-state="{}"><title>{}</title>"#, state.index(), name.tooltip);
    for inset in [0.0, 3.5].into_iter().take(1 + usize::from(accepts)) {
        let (half_width, radius) = (name.outline().half_width - inset, name.outline().radius - inset);
        let [x, y, width, height, radius] =
            [centre.x - half_width, centre.y - radius, 2.0 * half_width, 2.0 * radius, radius].map(tenths);
        let _ = write!(
            svg,
            r#"<rect x="{x}" y="{y}" width="{width}" height="{height}" rx="{radius}" fill="{fill}" stroke="{INK}" stroke-width="{OUTLINE_STROKE}"/>"#
        );
    }
    name.draw(svg, Point { y: centre.y + name.height() / 2.0, ..centre }, INK);
    *svg += "</g>\n";
}
