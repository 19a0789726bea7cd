//! MAX-CUT to MAX-VFMC. The paper says that MAX-VFMC is APX-hard, but gives no reduction; this is one.

use std::collections::BTreeSet;

use base::{LimitError, Split};

use crate::{Morphism, Pairs};

/// The pairs ⟨u v, 0 1⟩ and ⟨u v, 1 0⟩ for each edge of a graph.
///
/// A very fine morphism puts each vertex on one side, and gets one pair right for each edge that it cuts.
#[derive(Clone, Debug)]
pub struct MaxCut {
    pairs: Pairs,
}

impl MaxCut {
    /// Reduces the graph with these edges.
    pub fn new(edges: &[(u32, u32)]) -> Result<Self, LimitError> {
        let rows = edges.iter().flat_map(|(u, v)| ["0 1", "1 0"].map(|output| (format!("{u} {v}"), output)));
        Ok(Self { pairs: Pairs::new(Split::Words, rows)? })
    }

    /// The pairs.
    pub fn pairs(&self) -> &Pairs {
        &self.pairs
    }

    /// The vertices that `morphism` puts on side 1.
    pub fn side(&self, morphism: &Morphism) -> BTreeSet<u32> {
        let names = self.pairs.inputs().names().iter();
        names
            .filter(|name| morphism.translate(name).is_ok_and(|it| it == ["1"]))
            .flat_map(|name| name.parse())
            .collect()
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;
    use crate::{Class, FitSettings, ZeroOne, fit};

    proptest! {
        #![proptest_config(crate::testing::config(100))]

        #[test]
        fn the_best_accuracy_counts_the_largest_cut(edges in prop::collection::vec((0..7_u32, 0..7_u32), 1..16)) {
            let cut = |is_in: &dyn Fn(u32) -> bool| edges.iter().filter(|&&(u, v)| is_in(u) != is_in(v)).count();
            let largest = (0..128).map(|bits| cut(&|vertex| bits >> vertex & 1 == 1)).max().unwrap();
            let reduction = MaxCut::new(&edges).unwrap();
            let settings = FitSettings { class: Class::VeryFine, ..FitSettings::default() };
            let found = fit(reduction.pairs(), &ZeroOne, &settings, &Default::default()).unwrap();
            let side = reduction.side(&found.morphism);
            prop_assert_eq!([2 * edges.len() - found.total_loss as usize, cut(&|vertex| side.contains(&vertex))], [largest; 2]);
        }
    }
}
