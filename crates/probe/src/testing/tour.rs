//! A short tour that would show any one wrong arc: a wrong output, or a wrong target.
//!
//! Each machine that differs in one arc is a *mutant*. The tour follows them all along its way, and goes where it kills
//! most of them for the least cost. Mutants that earlier answers have killed cost nothing.

use base::{SeededRng, Symbol};
use rand::seq::IteratorRandom;

use crate::ads::{Candidate, Sequence};
use crate::graph::{Graph, NONE, Node, Word};
use crate::table::{Arc, Routes, START, Table};
use crate::tree::Tree;

/// Of a larger machine, a sample of the wrong targets of each arc is followed.
const MOST_RIVALS: usize = 64;
/// The nearest arcs among which the next is chosen.
const ARCS_WEIGHED: usize = 24;

#[derive(Clone, Default)]
struct Doubt {
    is_unseen: bool,
    /// The wrong targets that no answer has ruled out.
    rivals: Vec<Node>,
    /// A string that rules out many of them.
    check: Option<Word>,
}

/// A mutant that has taken its wrong arc, and has not yet shown that.
#[derive(Clone, Copy)]
struct Mutant {
    arc: Arc,
    target: Node,
    at: Node,
}

/// Where a test has come to.
#[derive(Clone, Default)]
struct Position {
    state: Node,
    astray: Vec<Mutant>,
}

pub struct Tour<'a> {
    table: &'a Table,
    doubts: Vec<Doubt>,
    from_start: Routes,
    /// What a wrong target is worth, where a wrong output is worth 1.
    rival_worth: f64,
}

impl<'a> Tour<'a> {
    pub fn new(table: &'a Table, tree: &Tree, rng: &mut SeededRng) -> Self {
        let mut doubt = |&target: &Node| {
            let others = (0..table.states() as Node).filter(|&other| other != target);
            let mut rivals = others.filter(|&other| table.label(other) == table.label(target)).sample(rng, MOST_RIVALS);
            rivals.sort_unstable();
            Doubt { is_unseen: true, rivals, check: None }
        };
        let doubts = table.targets.iter().map(|target| if *target == NONE { Doubt::default() } else { doubt(target) });
        let rival_worth = 1.0 / table.states().min(MOST_RIVALS) as f64;
        let mut tour = Self { table, doubts: doubts.collect(), from_start: Routes::within(table, START), rival_worth };
        let (states, mut waiting) = (table.states_of(tree), Vec::new());
        for node in (1..tree.len() as Node).filter(|&node| states[node as usize] != NONE) {
            let arc = table.arc(states[tree.parent(node) as usize], tree.input(node));
            tour.doubts[arc].is_unseen = false;
            tour.doubts[arc].rivals.retain(|&target| {
                waiting.clear();
                waiting.push((node, Mutant { arc, target, at: target }));
                survives(table, tree, &states, &mut waiting)
            });
        }
        tour
    }

    /// The next test, of about `length` inputs at most. None when no mutant is left.
    pub fn next_test(&mut self, length: usize) -> Option<Word> {
        let (mut word, mut position) = (Word::new(), Position::default());
        while word.len() < length {
            let Some((worth, onward)) = self.best_move(&position, 0) else { break };
            if !word.is_empty() && self.best_move(&Position::default(), 1).is_some_and(|afresh| afresh.0 > worth) {
                break;
            }
            for &input in &onward {
                let (arc, mut killed) = (self.table.arc(position.state, input), Vec::new());
                self.advance(&mut position, input, &mut killed);
                self.doubts[arc].is_unseen = false;
                for mutant in killed {
                    let doubt = &mut self.doubts[mutant.arc];
                    doubt.rivals.retain(|&target| target != mutant.target);
                    doubt.check = None;
                }
                position.astray.retain(|it| self.doubts[it.arc].rivals.binary_search(&it.target).is_ok());
            }
            word.extend(onward);
        }
        (!word.is_empty()).then_some(word)
    }

    /// The inputs that kill most for their cost, and that worth.
    fn best_move(&mut self, position: &Position, reset: usize) -> Option<(f64, Word)> {
        let table = self.table;
        let from_here = (position.state != START).then(|| Routes::within(table, position.state));
        let routes = from_here.as_ref().unwrap_or(&self.from_start);
        let arcs = routes.order.iter().flat_map(|&state| table.inputs().map(move |input| table.arc(state, input)));
        let mut moves = Vec::new();
        for arc in arcs {
            let doubt = &mut self.doubts[arc];
            if doubt.is_unseen || !doubt.rivals.is_empty() {
                let check = doubt.check.get_or_insert_with(|| check(table, table.targets[arc], &doubt.rivals));
                let (state, input) = table.parts(arc);
                moves.push([&routes.path(state)[..], &[input], check].concat());
            }
            if moves.len() == ARCS_WEIGHED {
                break;
            }
        }
        moves.push(check(table, position.state, &Vec::from_iter(position.astray.iter().map(|mutant| mutant.at))));
        let weighed = moves.into_iter().filter_map(|word| self.best_prefix(position, word, reset));
        weighed.reduce(|best, next| if next.0 > best.0 { next } else { best })
    }

    fn best_prefix(&self, position: &Position, mut word: Word, reset: usize) -> Option<(f64, Word)> {
        let (mut position, mut killed, mut seen, mut best) = (position.clone(), Vec::new(), Vec::new(), (0.0, 0));
        for (done, &input) in word.iter().enumerate() {
            let arc = self.table.arc(position.state, input);
            if self.table.targets[arc] == NONE {
                break;
            }
            seen.extend((self.doubts[arc].is_unseen && !seen.contains(&arc)).then_some(arc));
            self.advance(&mut position, input, &mut killed);
            let worth = (seen.len() as f64 + killed.len() as f64 * self.rival_worth) / (reset + done + 1) as f64;
            // Mutants that are astray in a sink can only be killed now.
            if worth > best.0 || (worth > 0.0 && self.is_sink(position.state)) {
                best = (worth, done + 1);
            }
        }
        word.truncate(best.1);
        (best.1 > 0).then_some((best.0, word))
    }

    fn is_sink(&self, state: Node) -> bool {
        self.table.inputs().all(|input| self.table.targets[self.table.arc(state, input)] == state)
    }

    /// Takes an arc that exists.
    fn advance(&self, position: &mut Position, input: Symbol, killed: &mut Vec<Mutant>) {
        let arc = self.table.arc(position.state, input);
        let (output, next) = (self.table.outputs[arc], self.table.targets[arc]);
        let is_astray = position.astray.iter().any(|mutant| mutant.arc == arc);
        position.astray.retain_mut(|mutant| {
            let step = mutant.step(self.table, input);
            killed.extend(step.filter(|&own| own != output).map(|_| *mutant));
            step == Some(output) && mutant.at != next
        });
        if !is_astray {
            position.astray.extend(self.doubts[arc].rivals.iter().map(|&target| Mutant { arc, target, at: target }));
        }
        position.state = next;
    }
}

impl Mutant {
    fn step(&mut self, table: &Table, input: Symbol) -> Option<Symbol> {
        let (output, next) = table.step(self.at, input)?;
        self.at = if table.arc(self.at, input) == self.arc { self.target } else { next };
        Some(output)
    }
}

/// Whether the mutant that waits gives all the outputs below its node. `states` are those of the tree's nodes.
fn survives(table: &Table, tree: &Tree, states: &[Node], waiting: &mut Vec<(Node, Mutant)>) -> bool {
    while let Some((node, mutant)) = waiting.pop() {
        for input in tree.known_inputs(node).map(Symbol::new) {
            let Some(child) = tree.child(node, input).filter(|&child| states[child as usize] != NONE) else { continue };
            let mut mutant = mutant;
            match mutant.step(table, input) {
                Some(output) if output != tree.output(child) => return false,
                Some(_) if mutant.at != states[child as usize] => waiting.push((child, mutant)),
                _ => {}
            }
        }
    }
    true
}

/// A string that tells `state` from many of `rivals`.
fn check(table: &Table, state: Node, rivals: &[Node]) -> Word {
    let others = rivals.iter().map(|&rival| Candidate { state: rival, at: rival, weight: 1.0 });
    let likely = Candidate { state, at: state, weight: 8.0 * rivals.len() as f64 };
    Sequence::new([likely].into_iter().chain(others).collect()).word_at(table, state)
}
