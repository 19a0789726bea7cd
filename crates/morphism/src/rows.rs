//! Many short lists in one allocation.

use std::ops::{Index, IndexMut};

use base::{Meter, Spent};

/// Lists of different lengths, laid end to end.
#[derive(Clone, Debug)]
pub(crate) struct Rows<T> {
    items: Vec<T>,
    bounds: Vec<usize>,
}

impl<T> Rows<T> {
    pub fn push(&mut self, row: impl IntoIterator<Item = T>) {
        self.items.extend(row);
        self.bounds.push(self.items.len());
    }

    pub fn len(&self) -> usize {
        self.bounds.len() - 1
    }

    /// The items of all rows.
    pub fn items(&self) -> &[T] {
        &self.items
    }

    pub fn items_mut(&mut self) -> &mut [T] {
        &mut self.items
    }
}

impl Rows<u32> {
    /// For each value below `values`, the rows that hold it, in order and once each.
    pub fn inverted(&self, values: usize, meter: &mut Meter) -> Result<Self, Spent> {
        let mut holders = vec![Vec::new(); values];
        for row in 0..self.len() as u32 {
            meter.count(1 + self[row as usize].len())?;
            for &value in &self[row as usize] {
                let holders: &mut Vec<u32> = &mut holders[value as usize];
                if holders.last() != Some(&row) {
                    holders.push(row);
                }
            }
        }
        holders.into_iter().map(|rows| meter.count(1 + rows.len() / 8).map(|()| rows)).collect()
    }
}

impl<T> Default for Rows<T> {
    fn default() -> Self {
        Self { items: Vec::new(), bounds: vec![0] }
    }
}

impl<T, Row: IntoIterator<Item = T>> FromIterator<Row> for Rows<T> {
    fn from_iter<I: IntoIterator<Item = Row>>(rows: I) -> Self {
        let mut all = Self::default();
        rows.into_iter().for_each(|row| all.push(row));
        all
    }
}

impl<T> Index<usize> for Rows<T> {
    type Output = [T];

    #[inline]
    fn index(&self, row: usize) -> &[T] {
        &self.items[self.bounds[row]..self.bounds[row + 1]]
    }
}

impl<T> IndexMut<usize> for Rows<T> {
    #[inline]
    fn index_mut(&mut self, row: usize) -> &mut [T] {
        &mut self.items[self.bounds[row]..self.bounds[row + 1]]
    }
}
