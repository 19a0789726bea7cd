//! Making a failing test as short as a few more questions can.

use automata::generate::all_words;

use crate::asking::Oracle;
use crate::error::Halt;
use crate::graph::{Graph, Node, Word};
use crate::table::{Routes, START, Table};
use crate::testing::failure;

/// The most strings that are tried as a shorter end of a test.
const ENDINGS_TRIED: usize = 150;
/// A test that is longer than this loses whole cycles only, and no single inputs.
const LONGEST_TRIMMED: usize = 40;

/// Replaces `failed`, a node whose output is not the table's, by ever shallower ones.
pub fn shorten(oracle: &mut Oracle, table: &Table, access: &Routes, failed: &mut Node) -> Result<(), Halt> {
    'shorter: loop {
        let word = oracle.tree.word(*failed);
        for shorter in shorter_words(table, access, &word).filter(|shorter| shorter.len() < word.len()) {
            if let Some(node) = failure(oracle, &table.question(&shorter))? {
                *failed = node;
                continue 'shorter;
            }
        }
        return Ok(());
    }
}

/// The first input at which `word` leaves the shortest routes, or else its last. A single wrong arc is there.
pub fn first_detour(table: &Table, access: &Routes, word: &[base::Symbol]) -> usize {
    let on_route =
        table.visits(START, word).enumerate().take_while(|&(done, state)| access.path(state) == word[..done]);
    (on_route.count() - 1).min(word.len().saturating_sub(1))
}

fn shorter_words<'a>(table: &'a Table, access: &'a Routes, word: &'a Word) -> impl Iterator<Item = Word> + 'a {
    let states: Vec<Node> = table.visits(START, word).collect();
    let by_access = states
        .clone()
        .into_iter()
        .enumerate()
        .rev()
        .map(|(done, state)| [access.path(state), word[done..].to_vec()].concat());
    let cuts = (0..word.len()).flat_map(move |from| {
        let cycle_end = (from + 1..states.len()).rev().find(|&to| states[to] == states[from]);
        let single = Some(from + 1).filter(|_| word.len() <= LONGEST_TRIMMED);
        cycle_end.into_iter().chain(single).map(move |to| [&word[..from], &word[to..]].concat())
    });
    let kept = (first_detour(table, access, word) + 1).min(word.len());
    let endings = all_words(table.input_count(), 0..=(word.len() - kept).saturating_sub(1)).take(ENDINGS_TRIED);
    by_access.chain(cuts).chain(endings.map(move |ending| [&word[..kept], &ending].concat()))
}
