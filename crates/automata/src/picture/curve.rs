//! Smooth arrows through the cells of a route.

use std::fmt::{self, Display, Formatter, Write};

use rustc_hash::FxHashMap;

use super::grid::{Grid, Role};
use super::place::{Band, spread};

/// Arrows meet a state within this angle of the horizontal, in radians. Its top and bottom are for loops.
const WIDEST_ANGLE: f64 = 0.95;
const ANGLE_APART: f64 = 0.42;
const HEAD_LENGTH: f64 = 8.0;
/// In a column wider than this, arrows run level so as to stay clear of its text.
const NARROW: f64 = 26.0;

#[derive(Clone, Copy, Debug, Default)]
pub struct Point {
    pub x: f64,
    pub y: f64,
}

impl Point {
    pub fn moved(self, direction: Self, distance: f64) -> Self {
        Self { x: self.x + direction.x * distance, y: self.y + direction.y * distance }
    }

    fn unit(x: f64, y: f64) -> Self {
        Self { x: x / x.hypot(y), y: y / x.hypot(y) }
    }
}

impl Display for Point {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        write!(f, "{},{}", tenths(self.x), tenths(self.y))
    }
}

pub fn tenths(length: f64) -> f64 {
    (length * 10.0).round() / 10.0 + 0.0
}

/// Which way the columns of a grid follow each other on the page.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Direction {
    Right,
    Down,
}

impl Direction {
    /// A point of the grid on the page, or the other way round.
    pub fn turned(self, point: Point) -> Point {
        if self == Self::Down { Point { x: point.y, y: point.x } } else { point }
    }
}

/// A state's shape in the grid: a circle, pulled out as far as its text needs.
#[derive(Clone, Copy, Debug)]
pub struct Outline {
    pub radius: f64,
    /// Half its width and height.
    pub half: Point,
}

/// SVG path data for an arrow's line, and the corners of its head.
pub struct Arrow {
    pub line: String,
    pub head: String,
}

/// Draws the routes of a grid that has its coordinates.
pub struct Router<'a> {
    grid: &'a Grid,
    bands: &'a [Band],
    outlines: &'a [Outline],
    direction: Direction,
    /// The angle at which a state meets each of its neighbours.
    ports: FxHashMap<(usize, usize), f64>,
}

impl<'a> Router<'a> {
    pub fn new(grid: &'a Grid, bands: &'a [Band], outlines: &'a [Outline], direction: Direction) -> Self {
        let mut router = Self { grid, bands, outlines, direction, ports: FxHashMap::default() };
        for state in 0..outlines.len() {
            grid.cells[state].neighbours.iter().for_each(|side| router.add_ports(state, side.clone()));
        }
        router
    }

    pub fn centre(&self, cell: usize) -> Point {
        let cell = &self.grid.cells[cell];
        Point { x: self.bands[cell.column].x, y: cell.y }
    }

    /// The arrow through `points`, each with its direction of travel.
    fn through(&self, points: &[(Point, Point)], handle: impl Fn(Point, Point, Point) -> f64) -> Arrow {
        let (mut points, mut head, page) = (points.to_vec(), String::new(), |point| self.direction.turned(point));
        if let Some((end, direction)) = points.last_mut() {
            let (tip, across) = (*end, Point { x: -direction.y, y: direction.x });
            *end = tip.moved(*direction, -HEAD_LENGTH);
            head = format!("{} {} {}", page(tip), page(end.moved(across, 3.4)), page(end.moved(across, -3.4)));
        }
        let mut line = format!("M{}", page(points[0].0));
        for &[(from, leaving), (to, arriving)] in points.array_windows() {
            let first = from.moved(leaving, handle(from, to, leaving));
            let second = to.moved(arriving, -handle(from, to, arriving));
            let _ = if (from.y - to.y).abs() + leaving.y.abs() + arriving.y.abs() < 0.01 {
                write!(line, "L{}", page(to))
            } else {
                write!(line, "C{} {} {}", page(first), page(second), page(to))
            };
        }
        Arrow { line, head }
    }

    /// A level arrow that ends at `state`.
    pub fn pointing_at(&self, state: usize, length: f64) -> Arrow {
        let right = Point { x: 1.0, y: 0.0 };
        let tip = self.centre(state).moved(right, -self.outlines[state].half.x);
        self.through(&[(tip.moved(right, -length), right), (tip, right)], |_, _, _| 0.0)
    }

    /// A loop on top of a state if `side` is -1, or under it if 1.
    pub fn looping(&self, state: usize, side: f64) -> Arrow {
        let Outline { radius, half } = self.outlines[state];
        let centre = self.centre(state).moved(Point { x: 0.0, y: side }, half.y - radius);
        let [out, back] = [-0.38, 0.38].map(|x| Point::unit(x, side));
        let ends = [(centre.moved(out, radius), out), (centre.moved(back, radius), Point::default().moved(back, -1.0))];
        self.through(&ends, |_, _, direction| if direction.y * side > 0.0 { 33.0 } else { 24.0 })
    }

    fn add_ports(&mut self, state: usize, mut neighbours: Vec<usize>) {
        neighbours.sort_by(|&first, &second| self.grid.cells[first].y.total_cmp(&self.grid.cells[second].y));
        let apart = ANGLE_APART.min(2.0 * WIDEST_ANGLE / neighbours.len() as f64);
        let wish = |(index, &neighbour): (usize, &usize)| {
            let (own, other) = (self.centre(state), self.centre(neighbour));
            let run = (other.x - own.x).abs() - 0.7 * self.bands[self.grid.cells[neighbour].column].half_width;
            let room = [index, neighbours.len() - 1 - index].map(|others| WIDEST_ANGLE - apart * others as f64);
            ((1.3 * (other.y - own.y) / run).atan().clamp(-room[0], room[1]), 1.0)
        };
        let wishes: Vec<_> = neighbours.iter().enumerate().map(wish).collect();
        let angles = spread(&wishes, std::iter::repeat(apart));
        self.ports.extend(neighbours.into_iter().map(|neighbour| (state, neighbour)).zip(angles));
    }

    pub fn arrow(&self, route: &[usize]) -> Arrow {
        let last = route.len() - 1;
        let heading = (self.centre(route[last]).x - self.centre(route[0]).x).signum();
        let mut points = self.way_out(route[0], route[1], heading);
        route[1..last].iter().for_each(|&cell| self.pass(cell, heading, &mut points));
        let way_in = self.way_out(route[last], route[last - 1], -heading).into_iter().rev();
        points.extend(way_in.map(|(point, direction)| (point, Point::default().moved(direction, -1.0))));
        self.through(&points, |from, to, direction| {
            let run = (to.x - from.x).abs();
            (0.36 * run.hypot(to.y - from.y)).min(0.55 * run / direction.x.abs())
        })
    }

    /// From the rim of `state` to the edge of its column.
    fn way_out(&self, state: usize, neighbour: usize, heading: f64) -> Vec<(Point, Point)> {
        let (outline, centre, angle) = (self.outlines[state], self.centre(state), self.ports[&(state, neighbour)]);
        let (level, direction) = (Point { x: heading, y: 0.0 }, Point { x: heading * angle.cos(), y: angle.sin() });
        let flat = Point {
            x: heading * (outline.half.x - outline.radius),
            y: (outline.half.y - outline.radius) * angle / WIDEST_ANGLE,
        };
        let mut points = vec![(centre.moved(flat, 1.0).moved(direction, outline.radius), direction)];
        let half_width = self.bands[self.grid.cells[state].column].half_width;
        if half_width > outline.half.x + NARROW {
            let y = centre.y + flat.y + 1.5 * outline.radius * direction.y;
            points.push((Point { x: centre.x + heading * half_width, y }, level));
        }
        points
    }

    fn pass(&self, number: usize, heading: f64, points: &mut Vec<(Point, Point)>) {
        let (cell, centre) = (&self.grid.cells[number], self.centre(number));
        let (level, half_width) = (Point { x: heading, y: 0.0 }, self.bands[cell.column].half_width);
        if half_width > NARROW || (cell.role == Role::Label && self.direction == Direction::Down) {
            return points.extend([-1.0, 1.0].map(|end| (centre.moved(level, end * half_width), level)));
        }
        // The harmonic mean of the slopes on both sides never overshoots. Where arrows merge, they are level.
        let slopes = cell.neighbours.each_ref().map(|side| match side[..] {
            [only] => (self.centre(only).y - centre.y) / (self.centre(only).x - centre.x),
            _ => 0.0,
        });
        let slope =
            if slopes[0] * slopes[1] > 0.0 { 2.0 * slopes[0] * slopes[1] / (slopes[0] + slopes[1]) } else { 0.0 };
        let steepest = if cell.role == Role::Label { 3.0 / half_width.max(6.0) } else { 0.5 };
        points.push((centre, Point::unit(heading, heading * slope.clamp(-steepest, steepest))));
    }
}
