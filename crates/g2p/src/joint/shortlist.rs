//! The readings of a letter that the n-grams alone do not put past the margin. The network chooses among only those.

/// The buffers for one letter after one path.
#[derive(Debug, Default)]
pub(super) struct Shortlist {
    /// The n-grams' cost for each of the letter's readings.
    pub ngram_costs: Vec<f32>,
    /// For each listed reading: its place among those, its row of the network's outputs, and the network's cost.
    places: Vec<usize>,
    rows: Vec<u32>,
    network_costs: Vec<f32>,
}

impl Shortlist {
    /// Makes room for a letter with this many `readings`.
    pub fn resize(&mut self, readings: usize) {
        self.ngram_costs.resize(readings, 0.0);
        if self.places.len() < readings {
            (self.places, self.rows, self.network_costs) = (vec![0; readings], vec![0; readings], vec![0.0; readings]);
        }
    }

    #[inline]
    pub fn least_ngram_cost(&self) -> f32 {
        // Costs are not negative, so their bits are in the same order, and those are quicker to compare.
        f32::from_bits(self.ngram_costs.iter().map(|cost| cost.to_bits() as i32).fold(i32::MAX, i32::min) as u32)
    }

    /// The place and the two costs of each reading whose n-gram cost is at most `most`. If there is a choice, `ask` sets
    /// the network's costs for some of the letter's `rows`.
    #[inline]
    pub fn within(
        &mut self,
        most: f32,
        rows: &[u32],
        ask: impl FnOnce(&[u32], &mut [f32]),
    ) -> impl Iterator<Item = (usize, [f32; 2])> {
        let (places, listed, mut count) = (&mut self.places[..], &mut self.rows[..], 0);
        for (place, (&cost, &row)) in self.ngram_costs.iter().zip(rows).enumerate() {
            (places[count], listed[count]) = (place, row);
            count += usize::from(cost <= most);
        }
        match count {
            ..=1 => self.network_costs[0] = 0.0,
            _ => ask(&listed[..count], &mut self.network_costs[..count]),
        }
        places[..count].iter().zip(&self.network_costs).map(|(&place, &cost)| (place, [self.ngram_costs[place], cost]))
    }
}
