//! Choosing how brief a picture is, which way it runs, and where its legend goes, so that it fits a screen.

use base::LimitError;

use super::curve::{Direction, Outline, Point};
use super::fold::Sharing;
use super::grid::{Extent, Grid};
use super::legend::{Flow, GAP, Legend};
use super::part::Part;
use super::place::Band;
use super::scene::{Brevity, Link, Node, Scene, Subject};
use super::text::{Block, FONT_SIZE};
use super::{order, place};

const SCREEN: Point = Point { x: 1920.0, y: 1600.0 };
/// A picture is shrunk to fit only if its text stays this large.
const SMALLEST_TEXT: f64 = 9.0;
/// Up to this width, a picture runs from left to right, as is usual.
const USUAL_WIDTH: f64 = 1300.0;
/// No picture of more states would fit, so those get the second brevity at once.
const MOST_STATES_FITTED: usize = 40;
const MOST_LEGEND_COLUMNS: u32 = 12;

pub const MARGIN: f64 = 14.0;
pub const START_ARROW: f64 = 28.0;
pub const LOOP_HEIGHT: f64 = 26.0;
/// Between an arrow and its label.
pub const LABEL_GAP: f64 = 5.0;

const fn brevity(loops: usize, others: usize, columns: [usize; 2]) -> Brevity {
    Brevity { sharing: Some(Sharing { loops, others }), columns }
}

const FULL: Brevity = Brevity { sharing: None, columns: [200, 200] };
/// In the order in which they are tried, each only if the picture so far would fit with less than this size of text.
const BREVITIES: [(Brevity, f64); 7] = [
    (brevity(3, usize::MAX, [52, 52]), FONT_SIZE),
    (brevity(2, usize::MAX, [26, 24]), FONT_SIZE),
    (brevity(1, 3, [26, 24]), FONT_SIZE),
    (brevity(1, 2, [26, 24]), FONT_SIZE),
    (brevity(1, 2, [16, 12]), 10.0),
    (brevity(1, 1, [24, 18]), SMALLEST_TEXT),
    (brevity(1, 1, [4, 4]), SMALLEST_TEXT),
];

/// A scene whose parts all have their places.
pub struct Layout {
    pub scene: Scene,
    pub placing: Placing,
}

pub struct Placing {
    pub direction: Direction,
    pub grid: Grid,
    pub bands: Vec<Band>,
    pub outlines: Vec<Outline>,
    /// The top left corner of all that is drawn, and the size from there.
    pub corner: Point,
    pub size: Point,
    pub legend: (Flow, Point),
}

impl Layout {
    pub fn of(part: &Part) -> Result<Self, LimitError> {
        let subject = Subject::new(part)?;
        let (first, others) = match part.states.len() {
            _ if part.graph.view.full => (FULL, &[][..]),
            ..=MOST_STATES_FITTED => (BREVITIES[0].0, &BREVITIES[1..]),
            _ => (BREVITIES[1].0, &[][..]),
        };
        let mut best = Self::of_scene(subject.scene(first)?);
        for &(brevity, good_text) in others {
            if best.placing.room() * FONT_SIZE >= good_text {
                break;
            }
            let other = Self::of_scene(subject.scene(brevity)?);
            if other.placing.room() > best.placing.room() {
                best = other;
            }
        }
        Ok(best)
    }

    fn of_scene(scene: Scene) -> Self {
        let mut grid = Grid::new(&scene);
        order::untangle(&mut grid);
        let mut placing = Placing::new(&scene, grid.clone(), Direction::Right);
        if placing.size.x > USUAL_WIDTH || placing.room() < 1.0 {
            let turned = Placing::new(&scene, grid, Direction::Down);
            if turned.room() > placing.room() {
                placing = turned;
            }
        }
        Self { scene, placing }
    }
}

impl Placing {
    fn new(scene: &Scene, mut grid: Grid, direction: Direction) -> Self {
        let outlines: Vec<Outline> = scene.nodes.iter().map(|node| outline(node, direction)).collect();
        for (cell, outline) in grid.cells.iter_mut().zip(&outlines) {
            cell.extent = Extent { half_width: outline.half.x, above: outline.half.y, below: outline.half.y };
        }
        for (link, route) in scene.links.iter().zip(&grid.routes) {
            let size = direction.turned(size_of(&link.label));
            let (cell, height) = route.get(1).map_or((link.ends[0], LOOP_HEIGHT), |&cell| (cell, LABEL_GAP));
            // A label must be nearer to its own arrow than to the next.
            let clearance = if direction == Direction::Down { 10.0 } else { 0.0 };
            let extent = &mut grid.cells[cell].extent;
            extent.half_width = extent.half_width.max(size.x / 2.0 + 2.0);
            *(if label_side(link, direction) < 0.0 { &mut extent.above } else { &mut extent.below }) +=
                height + size.y + clearance;
        }
        place::set_heights(&mut grid);
        let bands = place::bands(&grid, direction);

        let root = &grid.cells[scene.root];
        let arrow = if scene.has_start_arrow { START_ARROW } else { 0.0 };
        let left = (bands[root.column].x - outlines[scene.root].half.x - arrow).min(0.0);
        let corner = direction.turned(Point { x: left, y: 0.0 });
        let graph = direction.turned(Point {
            x: bands.last().map_or(0.0, |band| band.x + band.half_width) - left,
            y: grid.cells.iter().map(|cell| cell.y + cell.extent.below).fold(0.0, f64::max),
        });
        let (size, flow, offset) = with_legend(graph, &scene.legend);
        Self { direction, grid, bands, outlines, corner, size, legend: (flow, corner.moved(offset, 1.0)) }
    }

    fn room(&self) -> f64 {
        room(self.size)
    }

    /// The factor by which the picture is shown.
    pub fn scale(&self) -> f64 {
        Some(self.room()).filter(|room| (SMALLEST_TEXT / FONT_SIZE..1.0).contains(room)).unwrap_or(1.0)
    }
}

/// The factor by which something of this size would just fit the screen.
fn room(size: Point) -> f64 {
    (SCREEN.x / (size.x + 2.0 * MARGIN + 1.0)).min(SCREEN.y / (size.y + 2.0 * MARGIN + 1.0))
}

/// The size of a graph with its legend under it or beside it, that legend, and its offset.
fn with_legend(graph: Point, legend: &Legend) -> (Point, Flow, Point) {
    let whole = legend.flow(f64::INFINITY).size.y;
    let heights = (1..=MOST_LEGEND_COLUMNS).map(|columns| whole / f64::from(columns) + 2.0 * GAP).chain([graph.y]);
    let offsets = [Point { x: 0.0, y: graph.y + GAP }, Point { x: graph.x + GAP, y: 0.0 }];
    let options =
        heights.flat_map(|height| offsets.map(|offset| (legend.flow(height), offset))).map(|(flow, offset)| {
            (Point { x: graph.x.max(offset.x + flow.size.x), y: graph.y.max(offset.y + flow.size.y) }, flow, offset)
        });
    // Of those that fit with room to spare, the first is best: one column, under the graph.
    let worth = |size: Point| room(size).min(SCREEN.x / USUAL_WIDTH);
    // Where the graph itself sets the room, the smallest is best.
    let area = |size: Point| if room(size) < 1.0 { size.x * size.y } else { 0.0 };
    let order =
        |first: Point, second: Point| worth(second).total_cmp(&worth(first)).then(area(first).total_cmp(&area(second)));
    let best = options.filter(|_| whole > 0.0).min_by(|first, second| order(first.0, second.0));
    best.unwrap_or((graph, Flow::default(), Point::default()))
}

pub fn size_of(block: &Block) -> Point {
    Point { x: block.width(), y: block.height() }
}

fn outline(node: &Node, direction: Direction) -> Outline {
    let size = size_of(&node.label);
    let half_height = 10.0 + size.y / 2.0;
    let radius = half_height.min(31.0);
    Outline {
        radius,
        half: direction.turned(Point { x: half_height.max(size.x / 2.0 + 0.55 * radius), y: half_height }),
    }
}

/// -1 if a label stands above its arrow, in the grid's terms, and 1 if below. A guessed loop takes the other side.
pub fn label_side(link: &Link, direction: Direction) -> f64 {
    let is_opposite = link.bundle.is_guess && link.ends[0] == link.ends[1];
    if (direction == Direction::Right) != is_opposite { -1.0 } else { 1.0 }
}
