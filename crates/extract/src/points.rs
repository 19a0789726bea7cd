//! The state vectors that a sample drives a system through, with weights.

use automata::PrefixTree;
use base::Budget;

use crate::Dynamics;

/// The steps of a system between two looks at the budget. One step of a large network takes milliseconds.
const STEPS_BETWEEN_LOOKS: usize = 16;

/// Vectors of one length, stored flat. Each has the weight of the examples that reach it.
#[derive(Clone, Debug)]
pub(crate) struct Points {
    pub dimensions: usize,
    pub values: Vec<f32>,
    pub weights: Vec<f32>,
}

impl Points {
    /// The state after each prefix in `tree`, or after about `most` of them. The initial state comes first.
    /// If `budget` is spent meanwhile, it is the only one, since there is no time to cluster any others.
    pub fn visited(dynamics: &(impl Dynamics + ?Sized), tree: &PrefixTree, most: usize, budget: &Budget) -> Self {
        let mut nodes = chosen_nodes(tree, most);
        let mut states = dynamics.initial_state();
        let dimensions = states.len();
        for position in 1..nodes.len() {
            if position % STEPS_BETWEEN_LOOKS == 0 && budget.is_spent() {
                nodes.truncate(1);
                states.truncate(dimensions);
                break;
            }
            let node = nodes[position];
            let parent = nodes.partition_point(|&earlier| earlier < tree.parent(node));
            states.resize((position + 1) * dimensions, 0.0);
            let (known, next) = states.split_at_mut(position * dimensions);
            dynamics.step(&known[parent * dimensions..][..dimensions], tree.symbol(node), next);
        }
        let weights = nodes.iter().map(|&node| tree.through(node).max(1) as f32).collect();
        Self { dimensions, values: states.into_iter().map(|x| x as f32).collect(), weights }
    }

    /// The steps of a [`Meter`](base::Meter) that it takes to compute `count` distances.
    pub fn distance_steps(&self, count: usize) -> usize {
        count * (1 + self.dimensions / 32)
    }

    pub fn len(&self) -> usize {
        self.weights.len()
    }

    #[inline]
    pub fn get(&self, point: usize) -> &[f32] {
        &self.values[point * self.dimensions..][..self.dimensions]
    }
}

/// At most `most` nodes, in rising order, each with its parent.
///
/// Half are the shortest prefixes. The rest lie on paths spread over the tree, since some states need a long string.
pub(crate) fn chosen_nodes(tree: &PrefixTree, most: usize) -> Vec<usize> {
    let count = tree.node_count();
    if count <= most {
        return (0..count).collect();
    }
    let mut nodes: Vec<usize> = (0..most.div_ceil(2)).collect();
    let mut taken = vec![false; count];
    taken[..nodes.len()].fill(true);
    // Multiples of the golden ratio fall evenly, however early the loop ends.
    let ends = (1..=most).map(|turn| ((turn as f64 * 0.618_033_988_749_895).fract() * count as f64) as usize);
    for end in ends {
        let ancestors = std::iter::successors(Some(end), |&node| Some(tree.parent(node)));
        let path: Vec<usize> = ancestors.take_while(|&node| !taken[node]).collect();
        for &node in path.iter().rev().take(most - nodes.len()) {
            taken[node] = true;
            nodes.push(node);
        }
        if nodes.len() == most {
            break;
        }
    }
    nodes.sort_unstable();
    nodes
}

/// The squared Euclidean distance. Eight running sums let the compiler use vector instructions.
#[inline]
pub(crate) fn squared_distance(first: &[f32], second: &[f32]) -> f32 {
    let ((first, first_rest), (second, second_rest)) = (first.as_chunks::<8>(), second.as_chunks::<8>());
    let mut sums = [0.0; 8];
    for (a, b) in first.iter().zip(second) {
        (0..8).for_each(|lane| sums[lane] += (a[lane] - b[lane]) * (a[lane] - b[lane]));
    }
    first_rest.iter().zip(second_rest).map(|(a, b)| (a - b) * (a - b)).chain(sums).sum()
}
