//! The equations over the lengths of the images, by Gauss-Jordan elimination on sparse rows.
//!
//! The arithmetic is modulo a prime. Whole lengths that solve the equations solve them modulo any prime, so what is
//! deduced here holds of them too, and no number ever grows.

use base::{Meter, Spent};

use crate::problem::Problem;

const PRIME: u64 = (1 << 31) - 1;
/// Past this many steps the remaining pairs are left to the search. Only thousands of windows take so long.
const WORK: usize = 200_000_000;

fn inverse(number: u64) -> u64 {
    let bits = (0..31).rev().map(|bit| (PRIME - 2) >> bit & 1);
    bits.fold(1, |power, bit| power * power % PRIME * if bit == 1 { number } else { 1 } % PRIME)
}

/// The terms, each a window and its factor, add up to the total. They are sorted by window.
#[derive(Clone)]
struct Row {
    terms: Vec<(usize, u64)>,
    total: u64,
}

impl Row {
    /// Sorts the terms, and joins those of one window.
    fn tidied(mut self) -> Self {
        self.terms.sort_by_key(|&(window, _)| window);
        self.terms.dedup_by(|later, kept| {
            kept.1 = if later.0 == kept.0 { (kept.1 + later.1) % PRIME } else { kept.1 };
            later.0 == kept.0
        });
        self.terms.retain(|&(_, factor)| factor != 0);
        self
    }

    fn subtract(&mut self, other: &Self, times: u64) {
        let minus = PRIME - times;
        self.terms.extend(other.terms.iter().map(|&(window, factor)| (window, factor * minus % PRIME)));
        self.total = (self.total + other.total * minus) % PRIME;
    }
}

/// Equations in reduced form: each has a pivot, a window with the factor 1 that no other has.
#[derive(Clone)]
pub(crate) struct Equations {
    rows: Vec<Row>,
    row_of_pivot: Vec<Option<usize>>,
    work: usize,
}

impl Equations {
    /// The equations of as many pairs as it takes to fix every length, or as `effort` allows. None if no lengths of the
    /// class solve them.
    pub fn of(problem: &Problem, effort: usize, meter: &mut Meter) -> Result<Option<Self>, Spent> {
        let mut equations = Self { rows: Vec::new(), row_of_pivot: vec![None; problem.windows()], work: 0 };
        for pair in problem.pairs() {
            let before = equations.work;
            if equations.rows.len() == problem.windows() || before > effort.min(WORK) {
                break;
            }
            if !equations.add(problem.windows_of(pair), problem.outputs[pair].len()) {
                return Ok(None);
            }
            meter.count(equations.work - before)?;
        }
        let mut fixed = (0..problem.windows()).filter_map(|window| equations.length(window));
        Ok(fixed.all(|length| problem.lengths.contains(&length)).then_some(equations))
    }

    /// Requires that the lengths of `windows` add up to `total`, and says whether they still can.
    pub fn add(&mut self, windows: impl IntoIterator<Item = usize>, total: usize) -> bool {
        let given = Row { terms: windows.into_iter().map(|window| (window, 1)).collect(), total: total as u64 };
        let mut row = given.tidied();
        for (window, factor) in row.terms.clone() {
            if let Some(known) = self.row_of_pivot[window] {
                row.subtract(&self.rows[known], factor);
            }
        }
        self.work += 8 + 4 * row.terms.len();
        let mut row = row.tidied();
        // Windows are numbered as they are first seen, so the last is in the fewest rows.
        let Some(&(pivot, factor)) = row.terms.last() else { return row.total == 0 };
        let scale = inverse(factor);
        row.terms.iter_mut().for_each(|(_, factor)| *factor = *factor * scale % PRIME);
        row.total = row.total * scale % PRIME;
        self.work += 64 + self.rows.len();
        for other in &mut self.rows {
            if let Ok(place) = other.terms.binary_search_by_key(&pivot, |&(window, _)| window) {
                other.subtract(&row, other.terms[place].1);
                self.work += 4 * other.terms.len();
                *other = Row { terms: std::mem::take(&mut other.terms), total: other.total }.tidied();
            }
        }
        self.row_of_pivot[pivot] = Some(self.rows.len());
        self.rows.push(row);
        true
    }

    /// The length that the equations fix for a window. A fraction or a negative number shows as a huge one.
    pub fn length(&self, window: usize) -> Option<usize> {
        let row = &self.rows[self.row_of_pivot[window]?];
        (row.terms.len() == 1).then_some(row.total as usize)
    }

    /// The steps that it has taken to solve them.
    pub fn work(&self) -> usize {
        self.work
    }

    /// The steps that it takes to copy them.
    pub fn size(&self) -> usize {
        self.row_of_pivot.len() + self.rows.iter().map(|row| 4 + row.terms.len()).sum::<usize>()
    }
}
