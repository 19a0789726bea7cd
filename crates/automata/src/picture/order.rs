//! Ordering each column so that few arrows cross: barycentre sweeps and swaps of neighbours, from several shuffles.
//!
//! The sweeps are Sugiyama's, and the swaps those of Gansner, Koutsofios, North and Vo (1993). The fewest crossings are
//! NP-hard to find, so the work is fixed: a sweep is at worst quadratic in the arrows between two columns.

use base::seeded;
use rand::seq::SliceRandom;

use super::grid::Grid;

const SWEEPS: usize = 12;
/// Cells times shuffles. Small machines get many shuffles, and large ones a single try.
const EFFORT: usize = 12_000;
const MOST_SHUFFLES: usize = 40;

pub fn untangle(grid: &mut Grid) {
    let mut best = (usize::MAX, Vec::new());
    let mut rng = seeded(0, &[]);
    for _ in 0..(EFFORT / grid.cells.len()).clamp(1, MOST_SHUFFLES) {
        let mut rows = vec![0; grid.cells.len()];
        grid.columns.iter().for_each(|column| number(column, &mut rows));
        for sweep in 0..SWEEPS {
            sort_towards(grid, &mut rows, sweep % 2);
            swap_neighbours(grid, &mut rows);
            let crossings = crossings(grid, &rows);
            if crossings < best.0 {
                best = (crossings, grid.columns.clone());
            }
        }
        if best.0 == 0 {
            break;
        }
        grid.columns.iter_mut().for_each(|column| column.shuffle(&mut rng));
    }
    grid.columns = best.1;
}

fn number(column: &[usize], rows: &mut [usize]) {
    column.iter().enumerate().for_each(|(row, &cell)| rows[cell] = row);
}

/// Sorts each column by where its cells' neighbours on one `side` are. A cell with none there keeps its row.
fn sort_towards(grid: &mut Grid, rows: &mut [usize], side: usize) {
    let count = grid.columns.len();
    for step in 0..count {
        let column = &mut grid.columns[if side == 0 { step } else { count - 1 - step }];
        let neighbours = |cell: usize| &grid.cells[cell].neighbours[side];
        let mut movable: Vec<usize> = column.iter().copied().filter(|&cell| !neighbours(cell).is_empty()).collect();
        movable.sort_by_cached_key(|&cell| {
            neighbours(cell).iter().map(|&other| 1024 * rows[other]).sum::<usize>() / neighbours(cell).len()
        });
        column
            .iter_mut()
            .filter(|cell| !neighbours(**cell).is_empty())
            .zip(movable)
            .for_each(|(slot, cell)| *slot = cell);
        number(column, rows);
    }
}

fn swap_neighbours(grid: &mut Grid, rows: &mut [usize]) {
    for column in &mut grid.columns {
        for row in (1..column.len()).chain((1..column.len()).rev()) {
            let (upper, lower) = (column[row - 1], column[row]);
            let sides = grid.cells[upper].neighbours.iter().zip(&grid.cells[lower].neighbours);
            let pairs = sides.flat_map(|(uppers, lowers)| {
                uppers.iter().flat_map(move |one| lowers.iter().map(move |other| (one, other)))
            });
            if pairs.map(|(&one, &other)| rows[one].cmp(&rows[other]) as isize).sum::<isize>() > 0 {
                column.swap(row - 1, row);
                rows.swap(upper, lower);
            }
        }
    }
}

fn crossings(grid: &Grid, rows: &[usize]) -> usize {
    let mut count = 0;
    for column in &grid.columns {
        // The rows, sorted, at which the arrows from the cells above arrive.
        let mut arrivals: Vec<usize> = Vec::new();
        for &cell in column {
            let targets = grid.cells[cell].neighbours[1].iter().map(|&target| rows[target]);
            count += targets
                .clone()
                .map(|row| arrivals.len() - arrivals.partition_point(|&other| other <= row))
                .sum::<usize>();
            targets.for_each(|row| arrivals.insert(arrivals.partition_point(|&other| other <= row), row));
        }
    }
    count
}
