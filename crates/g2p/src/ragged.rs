//! Many short lists in one allocation.

/// Rows of different lengths, stored end to end.
#[derive(Clone, Debug)]
pub(crate) struct Ragged<T> {
    items: Vec<T>,
    bounds: Vec<usize>,
}

impl<T> Default for Ragged<T> {
    fn default() -> Self {
        Self::with_capacity(0)
    }
}

impl<T> Ragged<T> {
    pub fn with_capacity(items: usize) -> Self {
        Self { items: Vec::with_capacity(items), bounds: vec![0] }
    }

    pub fn len(&self) -> usize {
        self.bounds.len() - 1
    }

    #[inline]
    pub fn row(&self, row: usize) -> &[T] {
        &self.items[self.bounds[row]..self.bounds[row + 1]]
    }

    pub fn rows(&self) -> impl ExactSizeIterator<Item = &[T]> + Clone {
        (0..self.len()).map(|row| self.row(row))
    }

    /// Where a row starts among the [`items`](Self::items).
    pub fn start(&self, row: usize) -> usize {
        self.bounds[row]
    }

    /// The items of all rows.
    pub fn items(&self) -> &[T] {
        &self.items
    }

    pub fn push(&mut self, row: impl IntoIterator<Item = T>) {
        self.push_with(|items| items.extend(row));
    }

    /// Adds the row that `append` puts at the end of the items.
    #[inline]
    pub fn push_with(&mut self, append: impl FnOnce(&mut Vec<T>)) {
        append(&mut self.items);
        self.bounds.push(self.items.len());
    }

    #[cfg(feature = "training")]
    pub fn clear(&mut self) {
        self.items.clear();
        self.bounds.truncate(1);
    }
}

#[cfg(feature = "training")]
impl Ragged<(u32, f32)> {
    /// Becomes the transpose of `sparse`: numbered rows, which list the columns that they fill and the values there.
    pub fn set_to_transpose<'a>(
        &mut self,
        sparse: impl Iterator<Item = (usize, &'a [(u32, f32)])> + Clone,
        columns: usize,
    ) {
        // Counts sit two places up, so that filling a row moves its start to where its end belongs.
        self.bounds.clear();
        self.bounds.resize(columns + 2, 0);
        for (_, terms) in sparse.clone() {
            terms.iter().for_each(|&(column, _)| self.bounds[column as usize + 2] += 1);
        }
        for column in 2..columns + 2 {
            self.bounds[column] += self.bounds[column - 1];
        }
        self.items.resize(self.bounds[columns + 1], (0, 0.0));
        for (row, terms) in sparse {
            for &(column, value) in terms {
                let next = &mut self.bounds[column as usize + 1];
                self.items[*next] = (row as u32, value);
                *next += 1;
            }
        }
        self.bounds.pop();
    }
}
