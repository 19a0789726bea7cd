//! The picture as SVG. It brings its own paper, which is dark where the reader prefers that.
//!
//! A state is `<g class="state" data-state="N">`. An arrow is `<g class="arc" data-from="N" data-to="M"
//! data-inputs="I J">`, with the numbers of its input symbols. A rule of the legend is `<g class="rule">`, with
//! `data-states` and `data-inputs` unless it holds for any.

use std::fmt::Write;

use super::curve::{Arrow, Direction, Point, Router, tenths};
use super::layout::{LABEL_GAP, LOOP_HEIGHT, Layout, MARGIN, Placing, START_ARROW, label_side, size_of};
use super::legend::numbers;
use super::part::Part;
use super::scene::{Link, Node};
use super::text::{FONT_SIZE, escape_markup};
use crate::graph::{PLAIN_STROKE, stroke};
use crate::{ACCEPT, ExportError, Graph, Kind};

const FONTS: &str = "DejaVu Sans Mono, Menlo, Consolas, monospace";
/// The main path's arrows, where their width does not show a count.
const MAIN_STROKE: f64 = 2.6;
const FILLS: [&str; 8] = ["#eef1f6", "#cfeedd", "#fde5c4", "#d5e5fb", "#f9d9e2", "#e6dcf7", "#f5f1bd", "#cbeef1"];

pub fn to_svg(graph: Graph) -> Result<String, ExportError> {
    let part = Part::of(graph)?;
    let Layout { scene, placing } = Layout::of(&part)?;
    let router = Router::new(&placing.grid, &placing.bands, &placing.outlines, placing.direction);
    let heaviest = scene.links.iter().filter_map(|link| link.bundle.uses(graph)).max().unwrap_or(0);
    let mut canvas = Canvas { svg: opening(graph, &placing), part: &part, placing: &placing, router, heaviest };
    if scene.has_start_arrow {
        canvas.svg += r#"<g class="start">"#;
        canvas.arrow(&canvas.router.pointing_at(scene.root, START_ARROW), PLAIN_STROKE);
        canvas.svg += "</g>\n";
    }
    // The main path comes last, and so lies on top.
    let links = || scene.links.iter().zip(&placing.grid.routes);
    for (link, route) in links().filter(|it| !it.0.is_main).chain(links().filter(|it| it.0.is_main)) {
        canvas.link(link, route);
    }
    for (place, node) in scene.nodes.iter().enumerate() {
        canvas.node(node, place, scene.links.iter().any(|link| link.is_main && link.ends.contains(&place)));
    }
    scene.legend.draw(&mut canvas.svg, &placing.legend.0, placing.legend.1);
    Ok(canvas.svg + "</svg>\n")
}

fn opening(graph: Graph, placing: &Placing) -> String {
    let [x, y] = [placing.corner.x, placing.corner.y].map(|edge| (edge - MARGIN).round());
    let [width, height] = [placing.size.x, placing.size.y].map(|length| (length + 2.0 * MARGIN).ceil());
    let [shown_width, shown_height] = [width, height].map(|length| (length * placing.scale()).ceil());
    let count = graph.machine.state_count();
    let states = if count == 1 { "1 state".to_owned() } else { format!("{count} states") };
    format!(
        "<svg xmlns=\"http://www.w3.org/2000/svg\" class=\"fsmith\" width=\"{shown_width}\" height=\"{shown_height}\" \
         viewBox=\"{x} {y} {width} {height}\" role=\"img\" aria-label=\"{} with {states}\" \
         font-family=\"{FONTS}\" font-size=\"{FONT_SIZE}\">\n<style>\n{}</style>\n\
         <rect class=\"paper\" x=\"{x}\" y=\"{y}\" width=\"{width}\" height=\"{height}\" fill=\"#fff\"/>\n",
        graph.kind_name(),
        include_str!("style.css"),
    )
}

struct Canvas<'a> {
    svg: String,
    part: &'a Part<'a>,
    placing: &'a Placing,
    router: Router<'a>,
    /// The count of the thickest arrow.
    heaviest: u64,
}

impl Canvas<'_> {
    fn arrow(&mut self, arrow: &Arrow, width: f64) {
        // A thick line would hide its head, so that grows too.
        let (Arrow { line, head }, rim) = (arrow, tenths((width - 1.2).max(0.0)));
        let _ = write!(
            self.svg,
            r#"<path d="{line}" stroke-width="{width}"/><polygon points="{head}" stroke-width="{rim}"/>"#
        );
    }

    fn link(&mut self, link: &Link, route: &[usize]) {
        let (bundle, direction) = (&link.bundle, self.placing.direction);
        let class = classes("arc", [(link.is_main, "main"), (bundle.is_guess, "guess")]);
        let (from, to) = (bundle.from.index(), bundle.to.index());
        let (inputs, title) =
            (numbers("inputs", bundle.inputs.iter().map(|it| it.index())), escape_markup(&link.tooltip));
        let _ =
            write!(self.svg, r#"<g class="{class}" data-from="{from}" data-to="{to}"{inputs}><title>{title}</title>"#);
        let (side, source) = (label_side(link, direction), link.ends[0]);
        let (arrow, cell, distance) = match route.get(1) {
            Some(&cell) => (self.router.arrow(route), cell, LABEL_GAP),
            None => (self.router.looping(source, side), source, self.placing.outlines[source].half.y + LOOP_HEIGHT),
        };
        let plain = if link.is_main { MAIN_STROKE } else { PLAIN_STROKE };
        self.arrow(&arrow, bundle.uses(self.part.graph).map_or(plain, |uses| stroke(uses, self.heaviest)));
        let size = size_of(&link.label);
        let middle =
            self.router.centre(cell).moved(Point { x: 0.0, y: side }, distance + direction.turned(size).y / 2.0);
        link.label.draw(&mut self.svg, direction.turned(middle).moved(size, -0.5), direction == Direction::Right);
        self.svg += "</g>\n";
    }

    fn node(&mut self, node: &Node, place: usize, is_main: bool) {
        let (machine, outline) = (self.part.graph.machine, self.placing.outlines[place]);
        let [centre, half] =
            [self.router.centre(place), outline.half].map(|point| self.placing.direction.turned(point));
        let output = machine.state_output(node.state);
        let fill = FILLS[output.map_or(0, |output| output.index() % FILLS.len())];
        let accepts = machine.kind() == Kind::Dfa && output == Some(ACCEPT);
        let class =
            classes("state", [(accepts, "accepting"), (is_main, "main"), (!self.part.is_open(node.state), "cut")]);
        let (number, title) = (node.state.index(), escape_markup(&node.tooltip));
        let _ = write!(self.svg, r#"<g class="{class}" data-state="{number}"><title>{title}</title>"#);
        for inset in [0.0, 3.5].into_iter().take(1 + usize::from(accepts)) {
            let half = half.moved(Point { x: 1.0, y: 1.0 }, -inset);
            let [x, y, width, height, radius] =
                [centre.x - half.x, centre.y - half.y, 2.0 * half.x, 2.0 * half.y, outline.radius - inset].map(tenths);
            let _ = write!(
                self.svg,
                r#"<rect x="{x}" y="{y}" width="{width}" height="{height}" rx="{radius}" fill="{fill}"/>"#
            );
        }
        node.label.draw(&mut self.svg, centre.moved(size_of(&node.label), -0.5), true);
        self.svg += "</g>\n";
    }
}

fn classes<const N: usize>(first: &str, others: [(bool, &str); N]) -> String {
    let others = others.into_iter().filter(|other| other.0).map(|other| other.1);
    std::iter::once(first).chain(others).collect::<Vec<_>>().join(" ")
}
