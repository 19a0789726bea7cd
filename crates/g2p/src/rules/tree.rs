//! One letter's decision tree: grown by information gain, and pruned by cost and complexity (Breiman and others, 1984).
//!
//! A node asks whether one place of the window holds one letter. Listing the leaves with "yes" before "no" gives rules
//! that need only their "yes" conditions, as long as the first match wins. Each level of a tree takes time in
//! proportion to its cases times the window's width.

use std::ops::Range;

use base::{Budget, Symbol};
use morphism::{Cell, Width};
use unicode_normalization::UnicodeNormalization;

use super::stored::{Condition, StoredRule, holds};
use crate::Alignment;
use crate::inventory::Graphone;

/// What each step away from the letter does to a question's gain. Far letters more often fit by chance.
const DISTANCE_FACTOR: f64 = 0.85;
/// A leaf's cost is its mistakes. This much of its entropy is added, to rank the many splits that mend just one.
const TIE_BREAK: f64 = 1e-8;
/// The least price of a rule, in mistakes. It prunes the splits that mend none.
const LEAST_PRICE: f64 = 0.02;

/// One letter of one training word.
#[derive(Clone, Copy, Debug)]
pub(super) struct Case {
    graphone: Graphone,
    word: u32,
    /// Where its window starts in the table.
    window: usize,
}

/// The training words, padded and end to end.
pub(super) struct Table<'a> {
    alignment: &'a Alignment,
    width: Width,
    cells: Vec<Cell>,
}

impl<'a> Table<'a> {
    pub fn new(alignment: &'a Alignment, width: Width) -> Self {
        let cells = alignment.words.rows().flat_map(|word| width.pad(&alignment.inventory.spelling(word))).collect();
        Self { alignment, width, cells }
    }

    /// Each letter's cases.
    pub fn by_letter(&self) -> Vec<Vec<Case>> {
        let Alignment { inventory, words, .. } = self.alignment;
        let mut cases = vec![Vec::new(); inventory.letters().len()];
        for (word, graphones) in words.rows().enumerate() {
            for (window, &graphone) in (words.start(word) + word * 2 * self.width.reach()..).zip(graphones) {
                cases[inventory.letter(graphone).index()].push(Case { graphone, word: word as u32, window });
            }
        }
        cases
    }

    fn window(&self, case: &Case) -> &[Cell] {
        &self.cells[case.window..][..self.width.cells()]
    }

    /// A word of about six letters, which is likelier to be an ordinary one than the shortest is.
    fn example<'c>(&self, cases: impl Iterator<Item = &'c Case>) -> String {
        let Alignment { inventory, words, .. } = self.alignment;
        let word = cases.map(|case| words.row(case.word as usize)).min_by_key(|word| word.len().abs_diff(6));
        word.unwrap_or_default().iter().flat_map(|&graphone| inventory.letter_name(graphone).chars()).nfc().collect()
    }
}

struct Node {
    cases: Range<usize>,
    /// The commonest reading of its cases, and how many have it.
    graphone: Graphone,
    right: usize,
    cost: f64,
    /// Its question and its "yes" child. The "no" child is the node after that.
    split: Option<(Condition, usize)>,
}

impl Node {
    /// `cases[range]` must be sorted by reading.
    fn new(cases: &[Case], range: Range<usize>) -> Self {
        let runs = || readings(&cases[range.clone()]);
        let commonest = runs().max_by_key(|run| run.len()).expect("every node has a case");
        let entropy = x_ln_x(range.len()) - runs().map(|run| x_ln_x(run.len())).sum::<f64>();
        let cost = (range.len() - commonest.len()) as f64 + TIE_BREAK * entropy;
        Self { cases: range, graphone: commonest[0].graphone, right: commonest.len(), cost, split: None }
    }
}

/// Children come after their parents.
pub(super) struct Tree {
    cases: Vec<Case>,
    nodes: Vec<Node>,
}

impl Tree {
    /// Splits until no question tells the readings apart, or the budget is spent.
    pub fn grow(table: &Table, mut cases: Vec<Case>, budget: &Budget) -> Self {
        cases.sort_by_key(|case| case.graphone);
        let mut nodes = vec![Node::new(&cases, 0..cases.len())];
        let mut tallies = None;
        let mut next = 0;
        while next < nodes.len() && !budget.is_spent() {
            let range = nodes[next].cases.clone();
            if nodes[next].right < range.len()
                && let Some(question) = tallies.get_or_insert_with(|| Tallies::new(table)).best(&cases[range.clone()])
            {
                let (yes, no): (Vec<Case>, Vec<Case>) =
                    cases[range.clone()].iter().partition(|case| holds(question, table.window(case)));
                let middle = range.start + yes.len();
                cases[range.start..middle].copy_from_slice(&yes);
                cases[middle..range.end].copy_from_slice(&no);
                nodes[next].split = Some((question, nodes.len()));
                nodes.extend([Node::new(&cases, range.start..middle), Node::new(&cases, middle..range.end)]);
            }
            next += 1;
        }
        Self { cases, nodes }
    }

    /// For each node, the leaves of its cheapest subtree when each costs `price` besides its mistakes.
    fn leaves(&self, price: f64) -> Vec<usize> {
        let (mut costs, mut leaves) = (vec![0.0; self.nodes.len()], vec![1; self.nodes.len()]);
        for (index, node) in self.nodes.iter().enumerate().rev() {
            costs[index] = node.cost + price;
            if let Some((_, yes)) = node.split
                && costs[yes] + costs[yes + 1] < costs[index]
            {
                costs[index] = costs[yes] + costs[yes + 1];
                leaves[index] = leaves[yes] + leaves[yes + 1];
            }
        }
        leaves
    }

    /// The leaves that are worth `price`, in the order in which to try them.
    pub fn rules(&self, price: f64, table: &Table) -> Vec<StoredRule> {
        let leaves = self.leaves(price);
        let (mut rules, mut pending) = (Vec::new(), vec![(0, Vec::new())]);
        while let Some((index, conditions)) = pending.pop() {
            let Node { ref cases, graphone, right, split, .. } = self.nodes[index];
            if let Some((question, yes)) = split.filter(|_| leaves[index] > 1) {
                let narrower = [&conditions[..], &[question]].concat();
                pending.extend([(yes + 1, conditions), (yes, narrower)]);
            } else {
                let example = table.example(self.cases[cases.clone()].iter().filter(|case| case.graphone == graphone));
                rules.push(StoredRule { graphone, conditions, uses: cases.len() as u32, right: right as u32, example });
            }
        }
        rules
    }
}

/// The lowest price of a rule at which `trees` keep at most `max_rules`, or one each.
pub(super) fn price_for(trees: &[Tree], max_rules: usize) -> f64 {
    let fits = |price: f64| trees.iter().map(|tree| tree.leaves(price)[0]).sum::<usize>() <= max_rules;
    let (mut low, mut high) = (LEAST_PRICE, f64::from(u32::MAX));
    for _ in 0..48 {
        let middle = (low * high).sqrt();
        if fits(middle) { high = middle } else { low = middle }
    }
    high
}

/// Counts for every question, of which only those that some case answers with "yes" are touched.
struct Tallies<'a> {
    table: &'a Table<'a>,
    /// For each question: its cases of the reading in hand, its cases of all readings, and its gain so far.
    counts: Vec<(usize, usize, f64)>,
}

impl<'a> Tallies<'a> {
    fn new(table: &'a Table) -> Self {
        let questions = (table.alignment.inventory.letters().len() + 1) * table.width.cells();
        Self { table, counts: vec![(0, 0, 0.0); questions] }
    }

    /// The question that tells most about the readings of `cases`, which are sorted by reading.
    fn best(&mut self, cases: &[Case]) -> Option<Condition> {
        let width = self.table.width;
        let parted = |yes: usize, all: usize| x_ln_x(yes) + x_ln_x(all - yes) - x_ln_x(all);
        let (mut asked, mut touched) = (Vec::new(), Vec::new());
        for run in readings(cases) {
            for case in run {
                for (place, cell) in self.table.window(case).iter().enumerate() {
                    let question = cell.map_or(0, |letter: Symbol| 1 + letter.index()) * width.cells() + place;
                    if self.counts[question].0 == 0 {
                        touched.push(question);
                    }
                    self.counts[question].0 += 1;
                }
            }
            for question in touched.drain(..) {
                let (of_reading, of_all, gain) = &mut self.counts[question];
                asked.extend((*of_all == 0).then_some(question));
                *gain += parted(*of_reading, run.len());
                *of_all += std::mem::take(of_reading);
            }
        }
        let (mut best, mut most) = (None, 1e-6);
        for question in asked {
            let (_, yes, gain) = std::mem::take(&mut self.counts[question]);
            let (code, place) = (question / width.cells(), question % width.cells());
            let gain = (gain - parted(yes, cases.len())) * DISTANCE_FACTOR.powi(place.abs_diff(width.reach()) as i32);
            if yes < cases.len() && gain > most {
                (best, most) = (Some((place as u8, code.checked_sub(1).map(|letter| letter as u16))), gain);
            }
        }
        best
    }
}

fn readings(cases: &[Case]) -> impl Iterator<Item = &[Case]> {
    cases.chunk_by(|one, next| one.graphone == next.graphone)
}

fn x_ln_x(count: usize) -> f64 {
    if count < 2 { 0.0 } else { count as f64 * (count as f64).ln() }
}
