//! A sample with each string cut in the middle: a tree of the first halves, and one of the second halves read backwards.
//!
//! Halves repeat far more than whole strings do. Five thousand binary strings of 15 symbols have some 25,000 prefixes,
//! and their halves have 766.

use automata::{ACCEPT, PrefixTree};
use base::Symbol;

use crate::train::model::{End, Group};

/// The most rows in both trees. Of a sample that has more, the shorter strings are taken.
const MOST_ROWS: usize = 1 << 15;
const MOST_STRINGS: usize = 1 << 14;

/// Row 0 is the empty string. All rows of a group are entered by one symbol, from rows of earlier groups.
#[derive(Debug)]
pub(super) struct Trie {
    pub parents: Vec<u32>,
    pub groups: Vec<Group>,
}

impl Trie {
    /// The tree of `words`, and the row of each.
    fn of(words: &[Vec<Symbol>]) -> (Self, Vec<u32>) {
        let (mut trie, mut rows) = (Self { parents: vec![0], groups: Vec::new() }, vec![0; words.len()]);
        for depth in 0..words.iter().map(Vec::len).max().unwrap_or(0) {
            let step = |(at, word): (usize, &Vec<Symbol>)| Some((word.get(depth)?.index(), rows[at], at));
            let mut steps: Vec<_> = words.iter().enumerate().filter_map(step).collect();
            steps.sort_unstable();
            for by_symbol in steps.chunk_by(|a, b| a.0 == b.0) {
                let start = trie.parents.len();
                for by_parent in by_symbol.chunk_by(|a, b| a.1 == b.1) {
                    by_parent.iter().for_each(|&(.., at)| rows[at] = trie.parents.len() as u32);
                    trie.parents.push(by_parent[0].1);
                }
                trie.groups.push(Group { symbol: by_symbol[0].0, start, end: trie.parents.len() });
            }
        }
        (trie, rows)
    }
}

/// One label of one string.
#[derive(Clone, Copy, Debug)]
pub(super) struct Pair {
    /// The string's row in each tree.
    pub rows: [u32; 2],
    /// 1 for accepted, and −1 for rejected.
    pub sign: f32,
    pub count: f32,
}

#[derive(Debug)]
pub(super) struct Halves {
    pub tries: [Trie; 2],
    pub pairs: Vec<Pair>,
}

impl Halves {
    /// `ends` are those of `tree`, shortest first.
    pub fn of(tree: &PrefixTree, ends: &[End]) -> Self {
        let mut taken = ends.len().min(MOST_STRINGS);
        loop {
            let halves = Self::of_all(tree, &ends[..taken]);
            if halves.rows() <= MOST_ROWS {
                return halves;
            }
            taken = taken * 3 / 4;
        }
    }

    fn of_all(tree: &PrefixTree, ends: &[End]) -> Self {
        let cut = |end: &End| {
            let mut first = tree.word(end.node as usize);
            let second: Vec<Symbol> = first.drain(first.len().div_ceil(2)..).rev().collect();
            (first, second)
        };
        let (firsts, seconds): (Vec<_>, Vec<_>) = ends.iter().map(cut).unzip();
        let ((first, first_rows), (second, second_rows)) = (Trie::of(&firsts), Trie::of(&seconds));
        let mut pairs = Vec::new();
        for (at, end) in ends.iter().enumerate() {
            pairs.extend(tree.labels(end.node as usize).iter().map(|seen| Pair {
                rows: [first_rows[at], second_rows[at]],
                sign: if seen.label == ACCEPT { 1.0 } else { -1.0 },
                count: seen.count as f32,
            }));
        }
        Self { tries: [first, second], pairs }
    }

    pub fn rows(&self) -> usize {
        self.tries.iter().map(|trie| trie.parents.len()).sum()
    }
}
