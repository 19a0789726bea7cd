//! Some examples as a prefix tree of their own, so that a shared prefix is computed once.
//!
//! Row 0 is the empty string. The other rows lie by depth and, within a depth, by symbol. So all rows of a [`Group`]
//! take the same matrix, and their parents come earlier. Filling a batch takes time in proportion to its rows.

use std::ops::Range;
use std::sync::LazyLock;

use automata::{Kind, PrefixTree};
use base::{Symbol, seeded};
use rand::RngExt;
use rand_distr::StandardNormal;

use crate::settings::MOST_NEURONS;

/// Places at which a row's noise may start.
const NOISE_PLACES: usize = 1 << 12;
/// Drawing fresh normal numbers would cost more than the whole recurrence, so rows take windows of this table.
static NOISE: LazyLock<Vec<f32>> =
    LazyLock::new(|| seeded(0, &[]).sample_iter(StandardNormal).take(NOISE_PLACES + MOST_NEURONS).collect());

/// Rows of one depth that are entered by one symbol.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Group {
    pub symbol: usize,
    pub start: usize,
    pub end: usize,
}

impl Group {
    #[inline(always)]
    pub fn rows(&self) -> Range<usize> {
        self.start..self.end
    }
}

/// A label at a row, and how much it counts.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Target {
    pub row: u32,
    pub label: Symbol,
    pub weight: f32,
}

/// A node of the sample's tree that the batch holds.
#[derive(Clone, Copy, Debug)]
struct Visit {
    node: u32,
    /// The position of its parent's visit.
    parent: u32,
    examples: u32,
    is_end: bool,
}

#[derive(Clone, Debug, Default)]
pub(crate) struct Batch {
    /// Each row's parent row.
    pub parents: Vec<u32>,
    /// How many of the examples step into each row: its weight in the penalty.
    pub visits: Vec<f32>,
    pub groups: Vec<Group>,
    /// By rising row.
    pub targets: Vec<Target>,
    /// Picks the noise of each row.
    pub noise_seed: u32,
    found: Vec<Visit>,
    order: Vec<u64>,
    rows_of: Vec<u32>,
}

/// How many examples end at `node`.
fn ending_at(tree: &PrefixTree, node: usize) -> usize {
    tree.through(node) - tree.children(node).map(|child| tree.through(child)).sum::<usize>()
}

/// A node at which examples end. Equal examples share one.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct End {
    pub node: u32,
    pub length: u32,
}

/// All the ends in `tree`, shortest first.
pub(crate) fn example_ends(tree: &PrefixTree) -> Vec<End> {
    let (mut ends, mut length, mut level_start) = (Vec::new(), 0, 0);
    for node in 0..tree.node_count() {
        if node > 0 && tree.parent(node) >= level_start {
            (length, level_start) = (length + 1, node);
        }
        ends.extend((ending_at(tree, node) > 0).then_some(End { node: node as u32, length }));
    }
    ends
}

impl Batch {
    pub fn rows(&self) -> usize {
        self.parents.len()
    }

    /// The rows of each depth in turn, from depth 1.
    pub fn levels(&self) -> impl Iterator<Item = &[Group]> {
        let mut rest = self.groups.as_slice();
        std::iter::from_fn(move || {
            let first = rest.first()?.start;
            let count = rest.iter().take_while(|group| (self.parents[group.start] as usize) < first).count();
            rest.split_off(..count)
        })
    }

    /// Gives a row's standard normal numbers, at least [`MOST_NEURONS`] of them.
    #[inline(always)]
    pub fn noise(&self) -> impl Fn(usize) -> &'static [f32] + Copy + use<> {
        let (table, seed) = (NOISE.as_slice(), self.noise_seed);
        move |row| {
            let mixed = (row as u32 ^ seed).wrapping_mul(0x9E37_79B9);
            &table[((mixed ^ mixed >> 15).wrapping_mul(0x85EB_CA6B) >> (32 - NOISE_PLACES.ilog2())) as usize..]
        }
    }

    /// Becomes the batch of the examples that end at `ends`, which must be distinct and rising.
    pub fn fill(&mut self, tree: &PrefixTree, ends: &[End]) {
        self.find_ancestors(tree, ends);
        self.parents.clear();
        self.visits.clear();
        self.groups.clear();
        self.targets.clear();
        self.rows_of.clear();
        self.rows_of.resize(self.found.len(), 0);
        let mut done = self.found.len() - 1;
        self.add_row(tree, done);
        while done > 0 {
            let level = self.found[..done].iter().enumerate().rev().take_while(|(_, it)| it.parent as usize >= done);
            self.order.clear();
            self.order.extend(level.map(|(at, it)| (tree.symbol(it.node as usize).index() as u64) << 32 | at as u64));
            self.order.sort_unstable();
            done -= self.order.len();
            for position in 0..self.order.len() {
                let (symbol, start) = ((self.order[position] >> 32) as usize, self.rows());
                match self.groups.last_mut() {
                    Some(group) if position > 0 && group.symbol == symbol => group.end += 1,
                    _ => self.groups.push(Group { symbol, start, end: start + 1 }),
                }
                self.add_row(tree, self.order[position] as u32 as usize);
            }
        }
    }

    /// Lists the ends and their ancestors by falling node. The tree numbers nodes breadth first, so the parents of
    /// that list fall too, and one merge finds them all.
    fn find_ancestors(&mut self, tree: &PrefixTree, ends: &[End]) {
        self.found.clear();
        let mut ends = ends.iter().rev().map(|end| end.node).peekable();
        let mut orphan = 0;
        loop {
            let parent_of = |found: &[Visit], at: usize| found.get(at).map(|it| tree.parent(it.node as usize) as u32);
            let node = ends.peek().copied().max(parent_of(&self.found, orphan)).unwrap_or(0);
            let is_end = ends.next_if_eq(&node).is_some();
            let mut examples = if is_end { ending_at(tree, node as usize) as u32 } else { 0 };
            let position = self.found.len() as u32;
            while parent_of(&self.found, orphan) == Some(node) {
                self.found[orphan].parent = position;
                examples += self.found[orphan].examples;
                orphan += 1;
            }
            self.found.push(Visit { node, parent: position, examples, is_end });
            if node == 0 {
                return;
            }
        }
    }

    fn add_row(&mut self, tree: &PrefixTree, position: usize) {
        let Visit { node, parent, examples, is_end } = self.found[position];
        let (node, row) = (node as usize, self.rows() as u32);
        self.rows_of[position] = row;
        self.parents.push(self.rows_of[parent as usize]);
        self.visits.push(if row == 0 { 0.0 } else { examples as f32 });
        // Every trace through a node labels it. Sharing its labels out makes an epoch count each of them once.
        let share = match tree.signature().kind() {
            Kind::Mealy => examples as f32 / tree.through(node) as f32,
            _ if is_end => 1.0,
            _ => return,
        };
        let labels = tree.labels(node).iter();
        self.targets.extend(labels.map(|seen| Target { row, label: seen.label, weight: share * seen.count as f32 }));
    }
}
