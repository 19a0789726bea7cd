//! Weighted k-means (Lloyd, 1982) that grows by one centre at a time.
//!
//! A new centre starts on the point farthest from all others (Gonzalez, 1985), so rare states are found before a common
//! one is split, and nothing is random. A pass compares points only with the centres that have just moved, which in
//! well-separated data are two. At worst it takes O(points × centres × dimensions) time.

use base::{Meter, Spent};

use crate::points::{Points, squared_distance};

/// Passes after each new centre. Later centres go on refining the earlier ones.
const MOST_PASSES: usize = 8;

pub(crate) struct KMeans {
    pub points: Points,
    pub centres: Vec<Vec<f32>>,
    /// Each point's cluster.
    pub owners: Vec<usize>,
    /// Each point's squared distance to its centre.
    distances: Vec<f32>,
    /// Distances computed so far.
    pub comparisons: u64,
}

impl KMeans {
    /// One cluster. There must be a point.
    pub fn new(points: Points) -> Self {
        let (centres, count) = (vec![points.get(0).to_vec()], points.len());
        let mut clusters =
            Self { points, centres, owners: vec![0; count], distances: vec![0.0; count], comparisons: count as u64 };
        clusters.recentre(&[true]);
        let KMeans { points, centres, distances, .. } = &mut clusters;
        (0..count).for_each(|point| distances[point] = squared_distance(points.get(point), &centres[0]));
        clusters
    }

    /// Adds a centre, unless every point lies on one already. A spent budget leaves the clusters half updated.
    pub fn grow(&mut self, meter: &mut Meter) -> Result<bool, Spent> {
        let points = (0..self.points.len()).filter(|&point| self.distances[point] > 0.0);
        let Some(farthest) = points.max_by(|&a, &b| self.distances[a].total_cmp(&self.distances[b])) else {
            return Ok(false);
        };
        let mut moved = vec![false; self.centres.len()];
        moved.push(true);
        self.centres.push(self.points.get(farthest).to_vec());
        moved = self.reassign(&moved, meter)?;
        for _ in 0..MOST_PASSES {
            if !moved.contains(&true) {
                break;
            }
            self.recentre(&moved);
            moved = self.reassign(&moved, meter)?;
        }
        Ok(true)
    }

    /// The distance between the two closest centres.
    pub fn separation(&self, meter: &mut Meter) -> Result<f64, Spent> {
        let mut least = f32::INFINITY;
        for (number, centre) in self.centres.iter().enumerate() {
            meter.count(self.points.distance_steps(number))?;
            least =
                self.centres[..number].iter().map(|earlier| squared_distance(centre, earlier)).fold(least, f32::min);
        }
        Ok(f64::from(least).sqrt())
    }

    /// Gives each point to its nearest centre. Returns which clusters gained or lost a point.
    fn reassign(&mut self, moved: &[bool], meter: &mut Meter) -> Result<Vec<bool>, Spent> {
        let movers: Vec<usize> = (0..moved.len()).filter(|&cluster| moved[cluster]).collect();
        let all: Vec<usize> = (0..moved.len()).collect();
        let mut gaps: Vec<Vec<f32>> = Vec::new();
        for own in &self.centres {
            meter.count(self.points.distance_steps(moved.len()))?;
            gaps.push(self.centres.iter().map(|other| squared_distance(own, other)).collect());
        }
        let mut changed = vec![false; moved.len()];
        for point in 0..self.points.len() {
            let (vector, owner) = (self.points.get(point), self.owners[point]);
            let own = if moved[owner] { squared_distance(vector, &self.centres[owner]) } else { self.distances[point] };
            let mut best = (owner, own);
            // By the triangle inequality, a centre twice as far from the owner as the point is cannot be nearer.
            let rivals = if moved[owner] { &all } else { &movers };
            meter.count(self.points.distance_steps(rivals.len()))?;
            for &rival in rivals.iter().filter(|&&rival| rival != owner && gaps[owner][rival] < 4.0 * own) {
                let distance = squared_distance(vector, &self.centres[rival]);
                best = if distance < best.1 { (rival, distance) } else { best };
                self.comparisons += 1;
            }
            if best.0 != owner {
                (changed[owner], changed[best.0]) = (true, true);
            }
            (self.owners[point], self.distances[point]) = best;
        }
        self.comparisons += self.points.len() as u64;
        Ok(changed)
    }

    /// Moves the `stale` centres to the means of their points. An empty cluster keeps its centre.
    fn recentre(&mut self, stale: &[bool]) {
        let mut sums = vec![(0.0, vec![0.0; self.points.dimensions]); stale.len()];
        for (point, &owner) in self.owners.iter().enumerate().filter(|&(_, &owner)| stale[owner]) {
            let (weight, (total, sum)) = (f64::from(self.points.weights[point]), &mut sums[owner]);
            *total += weight;
            sum.iter_mut().zip(self.points.get(point)).for_each(|(sum, &x)| *sum += weight * f64::from(x));
        }
        for (centre, (total, sum)) in self.centres.iter_mut().zip(sums).filter(|(_, (total, _))| *total > 0.0) {
            *centre = sum.into_iter().map(|sum| (sum / total) as f32).collect();
        }
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: prop::test_runner::RngSeed::Fixed(1), ..ProptestConfig::default() })]
        #[test]
        fn every_point_belongs_to_its_nearest_centre(
            dimensions in 1..12_usize,
            values in prop::collection::vec(0.0..1.0_f32, 12..400),
        ) {
            let weights = (0..values.len() / dimensions).map(|point| (1 + point % 3) as f32).collect();
            let mut clusters = KMeans::new(Points { dimensions, values, weights });
            while clusters.centres.len() < 10 && clusters.grow(&mut base::Budget::unlimited().meter())? {
                for (point, &owner) in clusters.owners.iter().enumerate() {
                    let distance = |centre: &Vec<f32>| -> f32 {
                        centre.iter().zip(clusters.points.get(point)).map(|(a, b)| (a - b).powi(2)).sum()
                    };
                    let least = clusters.centres.iter().map(distance).fold(f32::INFINITY, f32::min);
                    prop_assert!(distance(&clusters.centres[owner]) <= least + 1e-5);
                }
            }
        }
    }
}
