//! Coordinates: heights that keep arrows straight, and gaps between columns wide enough for the steep ones.
//!
//! Each column in turn moves as near to its neighbours as its order allows, which is isotonic regression (Ayer and
//! others, 1955). A sweep is linear in the cells and their joins, and the number of sweeps is fixed.

use super::curve::Direction;
use super::grid::{Cell, Grid, Role};

const SWEEPS: usize = 300;
/// Keeps the main path nearly straight.
const MAIN_PULL: f64 = 30.0;

/// A column's middle, and half its width.
#[derive(Clone, Copy, Debug)]
pub struct Band {
    pub x: f64,
    pub half_width: f64,
}

/// Sets each cell's height, with the top of the picture at 0.
pub fn set_heights(grid: &mut Grid) {
    let count = grid.columns.len();
    for sweep in 0..SWEEPS {
        for step in 0..count {
            let column = &grid.columns[if sweep % 2 == 0 { step } else { count - 1 - step }];
            let cells = &grid.cells;
            let wishes: Vec<_> = column.iter().map(|&cell| wish(cells, &cells[cell])).collect();
            let gaps = column.array_windows().map(|&[upper, lower]| gap(&cells[upper], &cells[lower]));
            for (&cell, y) in column.iter().zip(spread(&wishes, gaps)) {
                grid.cells[cell].y = y;
            }
        }
    }
    let top = grid.cells.iter().map(|cell| cell.y - cell.extent.above).fold(f64::INFINITY, f64::min);
    grid.cells.iter_mut().for_each(|cell| cell.y -= top);
}

/// Where a cell's neighbours pull it, and how hard.
fn wish(cells: &[Cell], cell: &Cell) -> (f64, f64) {
    // Between states, a small step pulls harder than a large one, which leaves few steps and long level runs.
    let pull = |other: &Cell| match (cell.role, other.role) {
        _ if cell.is_main && other.is_main => MAIN_PULL,
        (Role::State, _) | (_, Role::State) => 1.0,
        _ => 1.5 + 40.0 / (2.0 + (other.y - cell.y).abs()),
    };
    let neighbours = cell.neighbours.iter().flatten().map(|&other| &cells[other]);
    let (sum, weight) =
        neighbours.fold((0.0, 0.01), |(sum, weight), other| (sum + pull(other) * other.y, weight + pull(other)));
    (sum / weight, weight)
}

fn gap(upper: &Cell, lower: &Cell) -> f64 {
    let clearance = match (upper.role, lower.role) {
        (Role::Bend, Role::Bend) => 9.0,
        (Role::State, Role::State) => 24.0,
        (Role::State, _) | (_, Role::State) => 14.0,
        _ => 11.0,
    };
    upper.extent.below + clearance + lower.extent.above
}

/// The rising positions, at least `gaps` apart, that are nearest to the `(position, weight)` wishes in least squares.
/// This is isotonic regression, by pooling adjacent violators.
pub fn spread(wishes: &[(f64, f64)], gaps: impl Iterator<Item = f64>) -> Vec<f64> {
    let running = gaps.scan(0.0, |offset, gap| {
        *offset += gap;
        Some(*offset)
    });
    let offsets: Vec<f64> = std::iter::once(0.0).chain(running).take(wishes.len()).collect();
    let mut pools: Vec<(f64, f64, usize)> = Vec::new();
    for (&(position, weight), offset) in wishes.iter().zip(&offsets) {
        let mut pool = (position - offset, weight, 1);
        while let Some((mean, weight, size)) = pools.pop_if(|earlier| earlier.0 > pool.0) {
            pool = ((mean * weight + pool.0 * pool.1) / (weight + pool.1), weight + pool.1, size + pool.2);
        }
        pools.push(pool);
    }
    let means = pools.into_iter().flat_map(|(mean, _, size)| std::iter::repeat_n(mean, size));
    means.zip(offsets).map(|(mean, offset)| mean + offset).collect()
}

/// Where each column stands, with the left edge of the picture at 0.
pub fn bands(grid: &Grid, direction: Direction) -> Vec<Band> {
    // Text is wide, so arrows that run down the page go far sideways, and the same slope would need too much room.
    let (slope, widest) = if direction == Direction::Right { (0.25, 160.0) } else { (0.07, 110.0) };
    let mut left = 0.0;
    let band = |column: &Vec<usize>| {
        let cells = column.iter().map(|&cell| &grid.cells[cell]);
        let half_width = cells.clone().map(|cell| cell.extent.half_width).fold(0.0, f64::max);
        let drops = cells.flat_map(|cell| cell.neighbours[1].iter().map(|&other| (grid.cells[other].y - cell.y).abs()));
        let x = left + half_width;
        left = x + half_width + (22.0 + slope * drops.fold(0.0, f64::max)).min(widest);
        Band { x, half_width }
    };
    grid.columns.iter().map(band).collect()
}
