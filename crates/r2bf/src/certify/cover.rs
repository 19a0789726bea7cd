//! For each place, a set of network states as a union of boxes: a k-d tree with at most one box in each leaf.

use super::interval::{Interval, box_holds};

/// A side that must grow gains this share of the widest side allowed, so that growth ends.
const PADDING: f64 = 1.0 / 256.0;

enum Node {
    Leaf { place: usize, sides: Option<Vec<Interval>> },
    Cut(Cut),
}

/// States whose `neuron` is at most `at` belong to the node `first`, and the rest to the node after it.
#[derive(Clone, Copy)]
struct Cut {
    neuron: usize,
    at: f64,
    first: usize,
}

impl Cut {
    /// The parts of a box on each side, each with its node.
    fn divide(self, sides: Vec<Interval>) -> impl Iterator<Item = (usize, Vec<Interval>)> {
        let Interval { low, high } = sides[self.neuron];
        let parts = if high <= self.at {
            [Some(sides), None]
        } else if low > self.at {
            [None, Some(sides)]
        } else {
            let (mut below, mut above) = (sides.clone(), sides);
            (below[self.neuron].high, above[self.neuron].low) = (self.at, self.at);
            [Some(below), Some(above)]
        };
        (self.first..).zip(parts).filter_map(|(node, part)| Some((node, part?)))
    }
}

/// The node with a place's number is the root of its tree.
pub(super) struct Cover {
    nodes: Vec<Node>,
    widest: f64,
}

impl Cover {
    /// An empty cover, whose boxes will be cut when a side passes `widest`.
    pub fn new(places: usize, widest: f64) -> Self {
        Self { nodes: (0..places).map(|place| Node::Leaf { place, sides: None }).collect(), widest }
    }

    /// The place and the box of a node, if it has a box.
    pub fn get(&self, node: usize) -> Option<(usize, &[Interval])> {
        match &self.nodes[node] {
            Node::Leaf { place, sides } => Some((*place, sides.as_deref()?)),
            Node::Cut(_) => None,
        }
    }

    pub fn boxes(&self) -> impl Iterator<Item = (usize, &[Interval])> {
        (0..self.nodes.len()).filter_map(|node| self.get(node))
    }

    /// Whether each state in `sides` lies in some box of `place`.
    pub fn holds(&self, place: usize, sides: Vec<Interval>) -> bool {
        let mut parts = vec![(place, sides)];
        while let Some((node, part)) = parts.pop() {
            if let Node::Cut(cut) = self.nodes[node] {
                parts.extend(cut.divide(part));
            } else if !self.get(node).is_some_and(|(own, sides)| own == place && box_holds(sides, &part)) {
                return false;
            }
        }
        true
    }

    /// Grows the boxes of `place` to hold `sides`, and tells `changed` of each node whose box is new or larger.
    /// Gives up, with false, rather than pass `most_nodes`.
    pub fn insert(
        &mut self,
        place: usize,
        sides: Vec<Interval>,
        most_nodes: usize,
        mut changed: impl FnMut(usize),
    ) -> bool {
        let (widest, mut parts) = (self.widest, vec![(place, sides)]);
        while let Some((node, part)) = parts.pop() {
            let first = self.nodes.len();
            let own = match &mut self.nodes[node] {
                Node::Cut(cut) => {
                    parts.extend(cut.divide(part));
                    continue;
                }
                Node::Leaf { sides: Some(own), .. } if box_holds(own, &part) => continue,
                Node::Leaf { sides, .. } => sides,
            };
            let Some((neuron, at)) = needed_cut(own.as_deref().unwrap_or(&part), &part, widest) else {
                *own = Some(grown(own.as_deref(), &part, widest * PADDING));
                changed(node);
                continue;
            };
            if first + 2 > most_nodes {
                return false;
            }
            let (cut, own) = (Cut { neuron, at, first }, own.take());
            self.nodes[node] = Node::Cut(cut);
            self.nodes.extend([(); 2].map(|()| Node::Leaf { place, sides: None }));
            for (child, half) in own.into_iter().flat_map(|own| cut.divide(own)) {
                self.nodes[child] = Node::Leaf { place, sides: Some(half) };
                changed(child);
            }
            parts.push((node, part));
        }
        true
    }
}

/// Where to cut, if one box around both would be too wide: across its widest side, and between the two if possible.
fn needed_cut(own: &[Interval], new: &[Interval], widest: f64) -> Option<(usize, f64)> {
    let hulls = own.iter().zip(new).map(|(own, &new)| own.hull(new)).enumerate();
    let (neuron, hull) = hulls.max_by(|a, b| a.1.width().total_cmp(&b.1.width()))?;
    let gap = Interval { low: own[neuron].high.min(new[neuron].high), high: own[neuron].low.max(new[neuron].low) };
    let halved = if gap.width() > hull.width() / 4.0 { gap } else { hull };
    (hull.width() > widest).then_some((neuron, halved.low.midpoint(halved.high)))
}

fn grown(own: Option<&[Interval]>, new: &[Interval], padding: f64) -> Vec<Interval> {
    let sides = new.iter().enumerate().map(|(neuron, new)| {
        let own = own.map_or(Interval { low: f64::INFINITY, high: f64::NEG_INFINITY }, |own| own[neuron]);
        Interval {
            low: if new.low < own.low { (new.low - padding).max(0.0) } else { own.low },
            high: if new.high > own.high { (new.high + padding).min(1.0) } else { own.high },
        }
    });
    sides.collect()
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::super::interval::point_box;
    use super::*;

    fn boxes() -> impl Strategy<Value = Vec<Interval>> {
        let side = (0.0..0.7f64, 0.0..0.3f64).prop_map(|(low, width)| Interval { low, high: low + width });
        prop::collection::vec(side, 2)
    }

    proptest! {
        #[test]
        fn holds_what_was_inserted_and_only_what_lies_in_its_boxes(
            inserted in prop::collection::vec(boxes(), 1..20), asked in boxes(), widest in 0.05..1.0f64,
        ) {
            let mut cover = Cover::new(2, widest);
            for sides in &inserted {
                prop_assert!(cover.insert(0, sides.clone(), usize::MAX, |_| ()));
            }
            for sides in &inserted {
                prop_assert!(cover.holds(0, sides.clone()) && !cover.holds(1, sides.clone()));
            }
            let along = |side: Interval| (0..=8).map(move |at| (side.low + side.width() * f64::from(at) / 8.0).min(side.high));
            let mut grid = along(asked[0]).flat_map(|x| along(asked[1]).map(move |y| point_box(&[x, y])));
            let all_inside = grid.all(|point| cover.boxes().any(|(_, sides)| box_holds(sides, &point)));
            prop_assert!(all_inside || !cover.holds(0, asked));
        }
    }
}
