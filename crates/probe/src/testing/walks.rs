//! Random tests that look for states which the hypothesis lacks.
//!
//! No one way of walking finds every kind of hidden state, so several share the cost, in proportion to what they have
//! found. Kruger, Junges and Rot (2024) share tests among strategies in the same way.

use std::hash::{BuildHasher, Hash};

use base::{SeededRng, Symbol};
use rand::RngExt;
use rand::seq::{IndexedRandom, SliceRandom};
use rustc_hash::FxBuildHasher;

use super::suite::Suite;
use crate::graph::{Graph, NONE, Node, Word};
use crate::table::{Arc, START, Table};
use crate::tree::Tree;

/// The weight of an input after which there is no way back, and of one that leads to a sink.
const LEAVING_WEIGHT: f64 = 0.2;
const SINKING_WEIGHT: f64 = 0.05;
/// The weight of a loop, in a walk that is meant to move.
const LOOP_WEIGHT: f64 = 0.03;
/// A pair of arcs is worth more if none like it has been tried, and if it sends one input twice.
const ALIKE_FACTOR: f64 = 4.0;
const REPEAT_FACTOR: f64 = 4.0;
/// The starts among which the least tried is chosen.
const STARTS_WEIGHED: usize = 16;
/// Counters for each pair of arcs, within bounds on their number. Patterns share them by hash.
const COUNTERS_FOR_A_PAIR: usize = 16;
const COUNTERS: std::ops::RangeInclusive<usize> = 1 << 12..=1 << 23;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Strategy {
    /// Takes inputs that have not yet followed the last arc. Finds a state that one answer gives away.
    Pairs,
    /// The same, and identifies the state after every few inputs.
    CheckedPairs,
    /// Takes inputs that move the hypothesis. Finds counters that cycles drive.
    Moves,
    /// Takes all the loops of a state, moves on, and identifies the state. Finds loops that change something.
    Loops,
    /// Repeats a few inputs many times. Finds limits, such as a lock after five wrong passwords.
    Repeats,
}

const STRATEGIES: [Strategy; 5] =
    [Strategy::Pairs, Strategy::CheckedPairs, Strategy::Moves, Strategy::Loops, Strategy::Repeats];

/// What each strategy has cost and found.
#[derive(Default)]
pub struct Bandit {
    costs: [f64; STRATEGIES.len()],
    finds: [f64; STRATEGIES.len()],
}

impl Bandit {
    /// The strategy that is furthest below its share.
    pub fn choose(&self) -> Strategy {
        let used = |&strategy: &Strategy| (1.0 + self.costs[strategy as usize]) / (1.0 + self.finds[strategy as usize]);
        STRATEGIES.into_iter().min_by(|first, second| used(first).total_cmp(&used(second))).unwrap_or(Strategy::Pairs)
    }

    pub fn charge(&mut self, strategy: Strategy, cost: usize) {
        self.costs[strategy as usize] += cost as f64;
    }

    /// Earlier finds fade, since the states that are left hide in other ways.
    pub fn reward(&mut self, strategy: Strategy) {
        self.finds.iter_mut().for_each(|finds| *finds *= 0.7);
        self.finds[strategy as usize] += 1.0;
        self.costs = Default::default();
    }
}

pub struct Walks<'a> {
    table: &'a Table,
    suite: &'a Suite<'a>,
    /// The weight of each arc by where it leads.
    staying: Vec<f64>,
    is_sink: Vec<bool>,
    counters: Vec<u8>,
}

/// A test in the making.
struct Walk {
    word: Word,
    state: Node,
    last: Option<Arc>,
    /// The inputs that were sent in a sink.
    wasted: usize,
}

impl<'a> Walks<'a> {
    pub fn new(table: &'a Table, suite: &'a Suite<'a>, tree: &Tree) -> Self {
        let (components, states) = (components(table), 0..table.states() as Node);
        let leads_on = |state, input| table.step(state, input).is_some_and(|step| step.1 != state);
        let is_sink: Vec<bool> = states.map(|state| !table.inputs().any(|input| leads_on(state, input))).collect();
        let staying = table.targets.iter().enumerate().map(|(arc, &target)| match target {
            NONE => 0.0,
            _ if components[target as usize] == components[arc / table.inputs] => 1.0,
            _ if is_sink[target as usize] => SINKING_WEIGHT,
            _ => LEAVING_WEIGHT,
        });
        let size = (table.targets.len() * table.inputs * COUNTERS_FOR_A_PAIR).clamp(*COUNTERS.start(), *COUNTERS.end());
        let mut walks =
            Self { table, suite, staying: staying.collect(), is_sink, counters: vec![0; size.next_power_of_two()] };
        let states = table.states_of(tree);
        let arc_to = |node: Node| table.arc(states[tree.parent(node) as usize], tree.input(node));
        for node in (1..tree.len() as Node).filter(|&node| states[node as usize] != NONE && tree.parent(node) != 0) {
            walks.count(arc_to(tree.parent(node)), tree.input(node));
        }
        walks
    }

    /// The counters of an input after an arc: after that very arc, and after any with the same output and target.
    fn patterns(&self, last: Arc, input: Symbol) -> [usize; 2] {
        let (output, target) = (self.table.outputs[last], self.table.targets[last]);
        [hash((last, input)), hash((output, target, input))].map(|hash| hash as usize & (self.counters.len() - 1))
    }

    fn count(&mut self, last: Arc, input: Symbol) {
        for slot in self.patterns(last, input) {
            self.counters[slot] = self.counters[slot].saturating_add(1);
        }
    }

    fn novelty(&self, last: Arc, input: Symbol) -> f64 {
        let [own, alike] = self.patterns(last, input).map(|slot| (1.0 + f64::from(self.counters[slot])).powi(-3));
        (own + ALIKE_FACTOR * alike) * if self.table.parts(last).1 == input { REPEAT_FACTOR } else { 1.0 }
    }

    /// A test of about `length` inputs at most, after its access string.
    pub fn next_test(&mut self, strategy: Strategy, length: usize, rng: &mut SeededRng) -> Word {
        let mut walk = Walk { word: Word::new(), state: START, last: None, wasted: 0 };
        let start = self.start(strategy, rng);
        self.follow(&mut walk, &start);
        let (end, patience) = (walk.word.len() + rng.random_range(length / 4..=length), self.patience(rng));
        while walk.word.len() < end && walk.wasted < patience {
            let before = walk.word.len();
            match strategy {
                Strategy::Pairs => self.take_novel(&mut walk, rng),
                Strategy::CheckedPairs => {
                    (0..rng.random_range(1..=3)).for_each(|_| self.take_novel(&mut walk, rng));
                    self.identify(&mut walk, rng);
                }
                Strategy::Moves => self.take_move(&mut walk, rng),
                Strategy::Loops => {
                    let is_loop = |&input: &Symbol| self.table.targets[self.table.arc(walk.state, input)] == walk.state;
                    let mut loops: Word = self.table.inputs().filter(is_loop).collect();
                    loops.shuffle(rng);
                    self.follow(&mut walk, &loops);
                    (0..rng.random_range(1..=2)).for_each(|_| self.take_move(&mut walk, rng));
                    self.identify(&mut walk, rng);
                }
                Strategy::Repeats => {
                    (0..rng.random_range(1..=3)).for_each(|_| self.take(&mut walk, rng, |_, _| 1.0));
                    let part = walk.word[before..].to_vec();
                    // Mostly a few times, and now and then very many.
                    let times = (2.0 / rng.random_range(0.015..1.0)) as usize;
                    for _ in 0..times.min(if self.is_sink[walk.state as usize] { patience } else { times }) {
                        self.follow(&mut walk, &part);
                    }
                    self.identify(&mut walk, rng);
                }
            }
            if walk.word.len() == before {
                break;
            }
        }
        walk.word
    }

    /// The inputs to send in a sink: mostly one, and now and then many. A lone state may be no sink at all.
    fn patience(&self, rng: &mut SeededRng) -> usize {
        if self.table.states() == 1 { usize::MAX } else { (1.0 / rng.random_range(0.02..1.0)) as usize }
    }

    /// A state's access string. For pairs, it goes on through a pair that has seldom been tried.
    fn start(&self, strategy: Strategy, rng: &mut SeededRng) -> Word {
        let (table, access) = (self.table, &self.suite.access);
        if !matches!(strategy, Strategy::Pairs | Strategy::CheckedPairs) {
            let mut states = (0..3).map(|_| rng.random_range(0..table.states()));
            return access.path(states.find(|&state| !self.is_sink[state]).unwrap_or_default() as Node);
        }
        let pairs = (0..STARTS_WEIGHED).filter_map(|_| {
            let (arc, input) =
                (rng.random_range(0..table.targets.len()), Symbol::new(rng.random_range(0..table.inputs)));
            let cost = access.distance(table.parts(arc).0)? + 3;
            (table.targets[arc] != NONE).then(|| (self.novelty(arc, input) / cost as f64, arc, input))
        });
        let best = pairs.max_by(|first, second| first.0.total_cmp(&second.0));
        best.map_or_else(Word::new, |(_, arc, input)| {
            [access.path(table.parts(arc).0), vec![table.parts(arc).1, input]].concat()
        })
    }

    fn take_novel(&mut self, walk: &mut Walk, rng: &mut SeededRng) {
        let last = walk.last;
        self.take(walk, rng, |walks, arc| last.map_or(1.0, |last| walks.novelty(last, walks.table.parts(arc).1)));
    }

    fn take_move(&mut self, walk: &mut Walk, rng: &mut SeededRng) {
        let state = walk.state;
        self.take(walk, rng, |walks, arc| if walks.table.targets[arc] == state { LOOP_WEIGHT } else { 1.0 });
    }

    fn take(&mut self, walk: &mut Walk, rng: &mut SeededRng, weight: impl Fn(&Self, Arc) -> f64) {
        let arcs = self.table.inputs().map(|input| (input, self.table.arc(walk.state, input)));
        let usable = arcs.filter(|&(_, arc)| self.staying[arc] > 0.0);
        let weighted: Vec<_> = usable.map(|(input, arc)| (input, self.staying[arc] * weight(self, arc))).collect();
        if let Ok(&(input, _)) = weighted.choose_weighted(rng, |choice| choice.1) {
            self.follow(walk, &[input]);
        }
    }

    fn identify(&mut self, walk: &mut Walk, rng: &mut SeededRng) {
        let suite = self.suite;
        suite.identifiers[walk.state as usize].choose(rng).into_iter().for_each(|word| self.follow(walk, word));
    }

    /// Stops before a missing arc.
    fn follow(&mut self, walk: &mut Walk, word: &[Symbol]) {
        for &input in word {
            let Some((_, target)) = self.table.step(walk.state, input) else { return };
            walk.last.into_iter().for_each(|last| self.count(last, input));
            walk.wasted += usize::from(self.is_sink[walk.state as usize]);
            walk.word.push(input);
            (walk.last, walk.state) = (Some(self.table.arc(walk.state, input)), target);
        }
    }
}

fn hash(pattern: impl Hash) -> u64 {
    FxBuildHasher.hash_one(pattern)
}

/// For each state, one state of its strongly connected component, by Kosaraju's two searches.
fn components(table: &Table) -> Vec<Node> {
    let (mut finished, mut sources) = (Vec::new(), vec![Vec::new(); table.states()]);
    let (mut is_seen, mut path) = (vec![false; table.states()], vec![(START, table.inputs())]);
    is_seen[START as usize] = true;
    while let Some((state, inputs)) = path.last_mut() {
        let Some(input) = inputs.next() else {
            finished.extend(path.pop().map(|(state, _)| state));
            continue;
        };
        if let Some((_, target)) = table.step(*state, input) {
            sources[target as usize].push(*state);
            if !std::mem::replace(&mut is_seen[target as usize], true) {
                path.push((target, table.inputs()));
            }
        }
    }
    let mut components = vec![NONE; table.states()];
    for &leader in finished.iter().rev() {
        let mut waiting = vec![leader];
        while let Some(state) = waiting.pop() {
            if components[state as usize] == NONE {
                components[state as usize] = leader;
                waiting.extend(&sources[state as usize]);
            }
        }
    }
    components
}
