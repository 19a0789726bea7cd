//! A joint n-gram model over graphones, read from the end of the word to its start.
//!
//! The n-grams form a trie, stored level by level with each node's children sorted. One letter's graphones are
//! neighbours, so scoring them all takes one binary search at each order.

mod estimate;
mod forward;

use std::hint::black_box;
use std::ops::Range;

pub(crate) use self::forward::{Forward, Step};
use crate::inventory::Graphone;

/// Eight tokens fill the 128-bit keys that estimation sorts.
pub(crate) const MAX_ORDER: usize = 8;
/// Costs are stored as whole multiples of this many nats.
const COST_UNIT: f32 = 1.0 / 1024.0;
/// A stored node is its token, cost, back-off cost and number of children.
pub(crate) const STORED_FIELDS: usize = 4;

#[derive(Clone, Copy, Debug, Default, PartialEq)]
struct Node {
    token: u16,
    cost: u16,
    /// Nothing backs off from a node with no children, so that keeps its count here, for [`Forward`].
    backoff: u16,
    child_count: u16,
    first_child: u32,
}

impl Node {
    fn children(self) -> Range<usize> {
        self.first_child as usize..self.first_child as usize + usize::from(self.child_count)
    }
}

/// The nodes for the last one, two, ... tokens, as far as they have children.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Context {
    nodes: [u32; MAX_ORDER - 1],
    len: usize,
}

/// For each node of a context, the run of its children that are readings of one letter, as far as it has any.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Matches {
    runs: [[u32; 2]; MAX_ORDER - 1],
    len: usize,
}

/// The tokens are the graphones and then one boundary, which both starts and ends a word. Node 0 is the root, and
/// node `1 + token` is that token alone.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Ngrams {
    nodes: Vec<Node>,
    boundary: Graphone,
}

impl Ngrams {
    /// Checks and links nodes as [`stored`](Self::stored) gives them.
    pub fn new(stored: &[[u16; STORED_FIELDS]], graphones: usize) -> Result<Self, &'static str> {
        let mut next_child = 1_usize;
        let link = |&[token, cost, backoff, child_count]: &[u16; STORED_FIELDS]| {
            let first_child = next_child as u32;
            next_child += usize::from(child_count);
            Node { token, cost, backoff, child_count, first_child }
        };
        let nodes: Vec<Node> = stored.iter().map(link).collect();
        if next_child != nodes.len() || usize::from(nodes[0].child_count) != graphones + 1 {
            return Err("the n-grams do not form a tree");
        }
        let in_order = |node: &Node| nodes[node.children()].is_sorted_by(|one, next| one.token < next.token);
        if !nodes.iter().all(|node| usize::from(node.token) <= graphones && (node.child_count < 2 || in_order(node))) {
            return Err("the n-grams are out of order");
        }
        Ok(Self { nodes, boundary: graphones as Graphone })
    }

    pub fn stored(&self) -> Vec<u16> {
        self.nodes.iter().flat_map(|node| [node.token, node.cost, node.backoff, node.child_count]).collect()
    }

    /// The context in which a word's last letter is read.
    pub fn start(&self) -> Context {
        self.advance(&Matches::default(), self.boundary)
    }

    /// The context after `token`, which is one of those that [`costs`](Self::costs) found the `matches` for.
    pub fn advance(&self, matches: &Matches, token: Graphone) -> Context {
        let mut next = Context::default();
        let longer = matches.runs[..matches.len]
            .iter()
            .map_while(|&[start, end]| self.find(start as usize..end as usize, token));
        for node in [1 + usize::from(token)].into_iter().chain(longer).take(MAX_ORDER - 1) {
            if self.nodes[node].child_count == 0 {
                break;
            }
            next.nodes[next.len] = node as u32;
            next.len += 1;
        }
        next
    }

    /// Sets `costs` to the negative log probability of each token from `first` on.
    pub fn costs(&self, context: &Context, first: usize, costs: &mut [f32]) -> Matches {
        let (context, mut matches) = (&context.nodes[..context.len], Matches::default());
        let mut backoff = 0;
        for node in context.iter().map(|&node| self.nodes[node as usize]) {
            backoff += u32::from(node.backoff);
            // Each search below starts here. Loading all of these now lets their cache misses overlap.
            black_box(self.nodes[node.first_child as usize + usize::from(node.child_count / 2)].token);
        }
        for (cost, unigram) in costs.iter_mut().zip(&self.nodes[1 + first..]) {
            *cost = (backoff + u32::from(unigram.cost)) as f32 * COST_UNIT;
        }
        for &node in context {
            let node = self.nodes[node as usize];
            backoff -= u32::from(node.backoff);
            let children = &self.nodes[node.children()];
            let start = children.partition_point(|child| usize::from(child.token) < first);
            let mut end = start;
            for child in &children[start..] {
                let Some(cost) = costs.get_mut(usize::from(child.token) - first) else { break };
                *cost = (backoff + u32::from(child.cost)) as f32 * COST_UNIT;
                end += 1;
            }
            // What never followed a context never followed a longer one.
            if start == end {
                break;
            }
            matches.runs[matches.len] = [start, end].map(|child| node.first_child + child as u32);
            matches.len += 1;
        }
        matches
    }

    /// The negative log probability that the word has no more letters.
    pub fn end_cost(&self, context: &Context) -> f32 {
        let mut cost = [0.0];
        self.costs(context, self.boundary.into(), &mut cost);
        cost[0]
    }

    fn child(&self, node: usize, token: Graphone) -> Option<usize> {
        self.find(self.nodes[node].children(), token)
    }

    fn find(&self, siblings: Range<usize>, token: Graphone) -> Option<usize> {
        let found = self.nodes[siblings.clone()].binary_search_by_key(&token, |node| node.token);
        found.ok().map(|position| siblings.start + position)
    }
}
