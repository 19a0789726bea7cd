//! Learning from a hint that is nearly right: it is the hypothesis, and each wrong answer changes one of its arcs.
//!
//! That spares proving again that its states are distinct. It cannot add a state, so it gives up if no such change helps.

use std::collections::BTreeMap;

use base::Symbol;

use crate::asking::Oracle;
use crate::error::Halt;
use crate::graph::{Graph, NONE, Node, Word};
use crate::table::{Arc, START, Table};
use crate::tree::{ROOT, Tree};

/// It gives up after this many changes, and one more for this many arcs.
const MOST_CHANGES: usize = 8;
const ARCS_FOR_A_CHANGE: usize = 16;
/// A change is made without a further question once it has this share of the weight of all that fit.
const CERTAINTY: f64 = 0.85;
/// The questions among which the most telling is chosen.
const QUESTIONS_WEIGHED: usize = 12;

#[derive(Clone, Copy, Debug)]
enum Change {
    Target(Arc, Node),
    Output(Arc, Symbol),
    Label(Node, Symbol),
}

impl Change {
    /// Makes the change, and gives the one that undoes it.
    fn make(self, table: &mut Table) -> Self {
        let undo = match (self, &mut table.labels) {
            (Self::Target(arc, target), _) => Self::Target(arc, std::mem::replace(&mut table.targets[arc], target)),
            (Self::Label(state, label), Some(labels)) => {
                Self::Label(state, std::mem::replace(&mut labels[state as usize], label))
            }
            (Self::Output(arc, output), _) => Self::Output(arc, std::mem::replace(&mut table.outputs[arc], output)),
            (Self::Label(..), None) => self,
        };
        if let Some(labels) = &table.labels {
            let arcs = if let Self::Target(arc, _) = self { arc..arc + 1 } else { 0..table.targets.len() };
            arcs.for_each(|arc| table.outputs[arc] = labels[table.targets[arc] as usize]);
        }
        undo
    }

    /// What `look` sees in the table with this change.
    fn tried<T>(self, table: &mut Table, look: impl FnOnce(&Table) -> T) -> T {
        let undo = self.make(table);
        let seen = look(table);
        undo.make(table);
        seen
    }

    /// An arc is taken to be as likely to get another output as another target.
    fn weight(self, table: &Table) -> f64 {
        if matches!(self, Self::Target(..)) { 1.0 / table.states() as f64 } else { 0.3 }
    }
}

pub struct Mender {
    pub table: Table,
    /// What would undo each change that stands.
    undoing: Vec<Change>,
    changes_left: usize,
}

impl Mender {
    /// `hint` must have no missing arc.
    pub fn new(hint: Table) -> Self {
        Self { changes_left: MOST_CHANGES + hint.targets.len() / ARCS_FOR_A_CHANGE, table: hint, undoing: Vec::new() }
    }

    /// Changes the table until it gives every answer so far. False if it cannot.
    pub fn mend(&mut self, oracle: &mut Oracle) -> Result<bool, Halt> {
        loop {
            oracle.check_clock()?;
            let states = self.table.states_of(&oracle.tree);
            // The first such node is one whose parent has a state.
            let Some(wrong) = states.iter().position(|&state| state == NONE) else { return Ok(true) };
            if !oracle.stands(wrong as Node)? {
                continue;
            }
            let fitting = self.best_changes(oracle, wrong as Node, &states)?;
            let Some(&likeliest) = fitting.first().filter(|_| self.changes_left > 0) else { return Ok(false) };
            let known = oracle.tree.len();
            if let Some(word) = self.telling_question(&fitting) {
                oracle.ask(ROOT, &word)?;
            }
            if oracle.tree.len() == known {
                self.adopt(&oracle.tree, likeliest);
            }
        }
    }

    /// The changes on the way to `wrong` that explain most of the tree, if that is more than now. The likeliest is first.
    fn best_changes(&mut self, oracle: &Oracle, wrong: Node, states: &[Node]) -> Result<Vec<Change>, Halt> {
        let (tree, table) = (&oracle.tree, &mut self.table);
        let (word, seen) = (tree.word(wrong), tree.outputs(wrong));
        let mut arcs: Vec<Arc> =
            table.visits(START, &word).zip(&word).map(|(state, &input)| table.arc(state, input)).collect();
        let direct = match arcs.last() {
            Some(&last) if !tree.has_labels() => Change::Output(last, tree.output(wrong)),
            _ => Change::Label(table.after(START, &word), tree.output(wrong)),
        };
        arcs.sort_unstable();
        arcs.dedup();
        let targets = 0..table.states() as Node;
        let redirections =
            arcs.into_iter().flat_map(|arc| targets.clone().map(move |target| Change::Target(arc, target)));
        let (mut best, mut most) = (Vec::new(), explained(states) + 1);
        for change in [direct].into_iter().chain(redirections) {
            let count =
                change.tried(table, |table| (outputs(table, &word) == seen).then(|| explained(&table.states_of(tree))));
            let Some(count) = count.filter(|&count| count >= most) else { continue };
            oracle.check_clock()?;
            if std::mem::replace(&mut most, count) < count {
                best.clear();
            }
            best.push(change);
        }
        Ok(best)
    }

    /// The string that tells the changes apart best for its cost. None if the first is likely enough.
    fn telling_question(&mut self, changes: &[Change]) -> Option<Word> {
        let weights: Vec<f64> = changes.iter().map(|change| change.weight(&self.table)).collect();
        let all: f64 = weights.iter().sum();
        if weights[0] >= CERTAINTY * all {
            return None;
        }
        let tables = [changes[0].tried(&mut self.table, Table::clone), self.table.clone()];
        let mut words = Vec::new();
        for change in changes.iter().skip(1).step_by(changes.len().div_ceil(QUESTIONS_WEIGHED)) {
            change.tried(&mut self.table, |table| {
                words.extend(tables.iter().filter_map(|it| it.differences(table).next()))
            });
        }
        let rated = words.into_iter().map(|word| {
            let mut shares: BTreeMap<Vec<Symbol>, f64> = BTreeMap::new();
            for (change, weight) in changes.iter().zip(&weights) {
                *shares.entry(change.tried(&mut self.table, |table| outputs(table, &word))).or_default() +=
                    weight / all;
            }
            let information =
                if shares.len() > 1 { shares.values().map(|share| -share * share.ln()).sum() } else { 0.0 };
            (information / (word.len() + 1) as f64, word)
        });
        rated.filter(|rated| rated.0 > 0.0).max_by(|first, second| first.0.total_cmp(&second.0)).map(|rated| rated.1)
    }

    /// Makes a change, and undoes the earlier ones that it leaves without a reason.
    fn adopt(&mut self, tree: &Tree, change: Change) {
        let undo = change.make(&mut self.table);
        let count = explained(&self.table.states_of(tree));
        self.undoing.retain(|earlier| {
            let is_needed = earlier.tried(&mut self.table, |table| explained(&table.states_of(tree)) < count);
            if !is_needed {
                earlier.make(&mut self.table);
            }
            is_needed
        });
        self.undoing.push(undo);
        self.changes_left -= 1;
    }
}

fn explained(states: &[Node]) -> usize {
    states.iter().filter(|&&state| state != NONE).count()
}

fn outputs(table: &Table, word: &[Symbol]) -> Vec<Symbol> {
    table.visits(START, word).zip(word).filter_map(|(state, &input)| Some(table.step(state, input)?.0)).collect()
}
