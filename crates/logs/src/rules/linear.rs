//! Linear algebra on counts, by Gram and Schmidt's method, in time cubic in the number of events.

/// A rule that names more events, or has a larger weight, is neither readable nor likely to be real.
pub const MOST_TERMS: usize = 6;
const LARGEST_WEIGHT: f64 = 5.0;
const ROUNDING: f64 = 1e-6;

/// The space that some vectors span.
#[derive(Clone, Default)]
pub struct Span {
    /// Orthonormal vectors, each with the weights that make it from the vectors that were kept.
    basis: Vec<(Vec<f64>, Vec<f64>)>,
}

impl Span {
    /// The part of `vector` that lies outside.
    pub fn remainder(&self, vector: Vec<f64>) -> Vec<f64> {
        self.split(vector).0
    }

    /// That part, and the weights that make the rest from the vectors that were kept.
    fn split(&self, mut vector: Vec<f64>) -> (Vec<f64>, Vec<f64>) {
        let mut weights = vec![0.0; self.basis.len()];
        for (unit, recipe) in &self.basis {
            let along = dot(&vector, unit);
            vector.iter_mut().zip(unit).for_each(|(own, unit)| *own -= along * unit);
            weights.iter_mut().zip(recipe).for_each(|(own, part)| *own += along * part);
        }
        (vector, weights)
    }

    /// Keeps `vector` if it is new. Otherwise gives the weights that make it from those kept so far.
    pub fn add(&mut self, vector: Vec<f64>) -> Option<Vec<f64>> {
        let (vector, weights) = self.split(vector);
        let length = dot(&vector, &vector).sqrt();
        if length < ROUNDING {
            return Some(weights);
        }
        let recipe = weights.iter().map(|weight| -weight).chain([1.0]).map(|weight| weight / length).collect();
        self.basis.push((vector.iter().map(|part| part / length).collect(), recipe));
        None
    }
}

fn dot(first: &[f64], second: &[f64]) -> f64 {
    first.iter().zip(second).map(|(a, b)| a * b).sum()
}

/// The least factor that makes all `weights` whole, if it and they are small. The first weight may be any size.
pub fn whole_factor(weights: &[f64]) -> Option<f64> {
    let is_whole = |weight: f64| (weight - weight.round()).abs() < ROUNDING;
    let factor = (1..=LARGEST_WEIGHT as u8)
        .map(f64::from)
        .find(|factor| weights.iter().all(|weight| is_whole(factor * weight)))?;
    let sizes = weights.iter().skip(1).map(|weight| (factor * weight).round().abs()).filter(|&size| size > 0.0);
    (sizes.clone().count() < MOST_TERMS && sizes.into_iter().all(|size| size <= LARGEST_WEIGHT)).then_some(factor)
}
