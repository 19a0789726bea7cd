//! Whether a model's probabilities mean what they say.

use serde::Serialize;

const BANDS: usize = 10;

/// The words whose first answer has a probability within one tenth of the range.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Band {
    /// How many there are.
    pub words: usize,
    /// Their mean probability, in percent.
    pub expected: f64,
    /// The share of them that are right, in percent.
    pub right: f64,
}

/// The bands that have words, from each word's probability and whether it is right.
pub(crate) fn bands(words: &[(f64, bool)]) -> Vec<Band> {
    let mut sums = [Band::default(); BANDS];
    for &(probability, is_right) in words {
        let sum = &mut sums[((probability * BANDS as f64) as usize).min(BANDS - 1)];
        (sum.words, sum.expected, sum.right) =
            (sum.words + 1, sum.expected + probability, sum.right + f64::from(is_right));
    }
    let mean = |Band { words, expected, right }| Band {
        words,
        expected: 100.0 * expected / words as f64,
        right: 100.0 * right / words as f64,
    };
    sums.into_iter().filter(|sum| sum.words > 0).map(mean).collect()
}

/// The mean gap between what is expected and what is right, in points.
pub(crate) fn mean_gap(bands: &[Band]) -> f64 {
    let gaps = bands.iter().map(|band| band.words as f64 * (band.expected - band.right).abs());
    gaps.sum::<f64>() / bands.iter().map(|band| band.words).sum::<usize>().max(1) as f64
}

#[test]
fn the_gap_is_weighed_by_words() {
    let found = bands(&[(1.0, true), (0.25, true), (1.0, true), (0.25, false)]);
    assert_eq!(
        found,
        [Band { words: 2, expected: 25.0, right: 50.0 }, Band { words: 2, expected: 100.0, right: 100.0 }]
    );
    assert_eq!(mean_gap(&found), 12.5);
}
