//! "Some machine of exactly n states fits the sample", as a formula.
//!
//! Prefixes are coloured with states (Heule and Verwer, 2010), and states must be numbered breadth first, so that each
//! machine has one solution (Ulyantsev, Zakirzyanov and Shalyto, 2015). A prefix is added only once a solution gets its
//! label wrong, so a large sample need not make a large formula. Each prefix that is added brings O(n²) clauses.

use automata::{Kind, LearnerError, Machine, PrefixTree, StateId, Transitions};
use base::limits::Limit;
use base::sat::Sat;
use base::{Budget, LimitError, Symbol};
use rustc_hash::FxHashMap;

/// At about 100 bytes each, this keeps the solver under a gigabyte.
const CLAUSES: Limit =
    Limit::new(8_000_000, "clauses in a SAT encoding", "use `method=auto`, which needs no proof of minimality");
/// About how many prefixes it takes, for each arc, to pin a machine down.
const PREFIXES_PER_ARC: usize = 30;
/// The most wrongly labelled prefixes that one solution adds.
const COUNTEREXAMPLES: usize = 32;

/// Fails if the formula for `states` states is not expected to fit.
pub fn check_size(tree: &PrefixTree, states: usize) -> Result<(), LimitError> {
    let symbols = tree.signature().inputs().len();
    let prefixes = tree.node_count().min(PREFIXES_PER_ARC.saturating_mul(states * symbols));
    let for_each_pair = 2 * prefixes + symbols * states / 2 + symbols * symbols / 16 + states;
    CLAUSES.check(for_each_pair.saturating_mul(states * states))
}

pub enum Answer {
    Fits(Box<Machine>),
    Refuted,
    Unknown,
}

pub struct Encoding<'a> {
    tree: &'a PrefixTree,
    budget: &'a Budget,
    sat: Sat,
    states: usize,
    symbols: usize,
    /// Each output is written in binary, with this many variables.
    output_bits: usize,
    /// The first of the variables that give each encoded prefix its state.
    colours: FxHashMap<usize, i32>,
    /// In microseconds, roughly.
    pub work: u64,
}

impl<'a> Encoding<'a> {
    pub fn new(tree: &'a PrefixTree, states: usize, budget: &'a Budget) -> Result<Self, LimitError> {
        check_size(tree, states)?;
        let mut encoding = Self {
            tree,
            budget,
            sat: Sat::new(budget),
            states,
            symbols: tree.signature().inputs().len(),
            output_bits: tree.signature().outputs().len().next_power_of_two().ilog2() as usize,
            colours: FxHashMap::default(),
            work: 200,
        };
        // The variables of the arcs and of the outputs come first.
        encoding.sat.variables(encoding.output_bit(encoding.slots(), 0) as usize - 1);
        encoding.require_one_target();
        encoding.require_breadth_first();
        let root = encoding.sat.variables(states);
        encoding.colours.insert(0, root);
        (0..states as i32).for_each(|state| encoding.add([if state == 0 { root } else { -(root + state) }]));
        encoding.require_label(0);
        Ok(encoding)
    }

    fn slots(&self) -> usize {
        self.states * if self.tree.signature().kind() == Kind::Mealy { self.symbols } else { 1 }
    }

    fn arc(&self, from: usize, symbol: usize, to: usize) -> i32 {
        ((from * self.symbols + symbol) * self.states + to) as i32 + 1
    }

    fn output_bit(&self, slot: usize, bit: usize) -> i32 {
        self.arc(self.states, 0, 0) + (slot * self.output_bits + bit) as i32
    }

    fn add(&mut self, clause: impl IntoIterator<Item = i32>) {
        self.sat.add(clause);
        self.work += u64::from(self.sat.clauses().is_multiple_of(4));
    }

    fn require_one_target(&mut self) {
        for arc in (0..self.states * self.symbols).take_while(|_| !self.budget.is_spent()) {
            let first = self.arc(0, arc, 0);
            let targets = first..first + self.states as i32;
            self.add(targets.clone());
            for target in targets {
                (first..target).for_each(|other| self.add([-target, -other]));
            }
        }
    }

    /// A state's parent is the least state with an arc to it. Parents rise with the state, and so do the first symbols
    /// that lead from one parent.
    fn require_breadth_first(&mut self) {
        let states = self.states;
        let [joined, parent] = [(); 2].map(|()| {
            let first = self.sat.variables(states * states);
            move |from: usize, to: usize| first + (from * states + to) as i32
        });
        for to in (1..states).take_while(|_| !self.budget.is_spent()) {
            self.add((0..to).map(|from| parent(from, to)));
            for from in 0..to {
                let arcs: Vec<i32> = (0..self.symbols).map(|symbol| self.arc(from, symbol, to)).collect();
                self.add(arcs.iter().copied().chain([-joined(from, to)]));
                arcs.iter().for_each(|&arc| self.add([-arc, joined(from, to)]));
                self.add([-parent(from, to), joined(from, to)]);
                self.add((0..from).map(|earlier| joined(earlier, to)).chain([-joined(from, to), parent(from, to)]));
                (0..from).for_each(|earlier| self.add([-parent(from, to), -joined(earlier, to)]));
                if to + 1 < states {
                    (0..from).for_each(|earlier| self.add([-parent(from, to), -parent(earlier, to + 1)]));
                    for symbol in 0..self.symbols {
                        let unless = [-parent(from, to), -parent(from, to + 1), -self.arc(from, symbol, to + 1)];
                        self.add(arcs[..symbol].iter().copied().chain(unless));
                    }
                }
            }
        }
    }

    /// Encodes `node` and those of its ancestors that are not yet encoded.
    fn require_path(&mut self, node: usize) -> Result<(), LimitError> {
        let ancestors = std::iter::successors(Some(node), |&node| Some(self.tree.parent(node)));
        let path: Vec<usize> = ancestors.take_while(|node| !self.colours.contains_key(node)).collect();
        CLAUSES.check(self.sat.clauses() + path.len() * 2 * self.states * self.states)?;
        for &node in path.iter().rev().take_while(|_| !self.budget.is_spent()) {
            let (above, own) = (self.colours[&self.tree.parent(node)], self.sat.variables(self.states));
            self.colours.insert(node, own);
            self.add(own..own + self.states as i32);
            for (from, to) in (0..self.states * self.states).map({
                let states = self.states;
                move |pair| (pair / states, pair % states)
            }) {
                let arc = self.arc(from, self.tree.symbol(node).index(), to);
                self.add([-(above + from as i32), -arc, own + to as i32]);
                self.add([-(above + from as i32), arc, -(own + to as i32)]);
            }
            self.require_label(node);
        }
        Ok(())
    }

    /// The prefix whose state decides the label of `node`, and the slot if that state is `state`.
    fn slot(&self, node: usize, state: usize) -> (usize, usize) {
        match self.tree.signature().kind() {
            Kind::Mealy => (self.tree.parent(node), state * self.symbols + self.tree.symbol(node).index()),
            _ => (node, state),
        }
    }

    fn require_label(&mut self, node: usize) {
        let Some(seen) = self.tree.labels(node).first() else { return };
        for state in 0..self.states {
            let (decider, slot) = self.slot(node, state);
            for bit in 0..self.output_bits {
                let sign = if seen.label.index() >> bit & 1 == 1 { 1 } else { -1 };
                self.add([-(self.colours[&decider] + state as i32), sign * self.output_bit(slot, bit)]);
            }
        }
    }

    /// Searches until the encoding's work reaches `work_limit`.
    pub fn solve(&mut self, work_limit: u64) -> Result<Answer, LearnerError> {
        // A spent budget may have left clauses out.
        while self.work < work_limit && !self.budget.is_spent() {
            let per_conflict = 15 + self.sat.clauses() as u64 / 3_000;
            let conflicts = i32::try_from((work_limit - self.work) / per_conflict + 1).unwrap_or(i32::MAX);
            let outcome = self.sat.solve([], Some(conflicts));
            let conflicts = self.sat.take_conflicts();
            self.work += (conflicts + 4) * per_conflict + self.tree.node_count() as u64 / 100;
            let machine = match outcome {
                Some(true) => self.machine()?,
                Some(false) => return Ok(Answer::Refuted),
                None => break,
            };
            let wrong = self.wrongly_labelled(&machine);
            if wrong.is_empty() {
                return Ok(Answer::Fits(Box::new(machine)));
            }
            wrong.into_iter().try_for_each(|node| self.require_path(node))?;
        }
        Ok(Answer::Unknown)
    }

    fn machine(&self) -> Result<Machine, LearnerError> {
        let next = |from: StateId, symbol: Symbol| {
            (0..self.states).find(|&to| self.sat.is_true(self.arc(from.index(), symbol.index(), to))).map(StateId::new)
        };
        let output = |slot| {
            let bits =
                (0..self.output_bits).map(|bit| usize::from(self.sat.is_true(self.output_bit(slot, bit))) << bit);
            Symbol::new(bits.sum::<usize>().min(self.tree.signature().outputs().len().saturating_sub(1)))
        };
        let transitions = Transitions::from_fn(self.states, self.symbols, next);
        Ok(Machine::new(self.tree.signature().clone(), transitions, (0..self.slots()).map(output).collect())?)
    }

    /// The shortest few prefixes whose labels `machine` gets wrong.
    fn wrongly_labelled(&self, machine: &Machine) -> Vec<usize> {
        let states = self.tree.states_in(machine.transitions());
        let is_wrong = |&node: &usize| {
            let state = states[self.slot(node, 0).0];
            let output = state.map(|state| machine.outputs()[self.slot(node, state.index()).1]);
            self.tree.labels(node).iter().any(|seen| Some(seen.label) != output)
        };
        let labelled = (0..self.tree.node_count()).filter(|&node| !self.tree.labels(node).is_empty());
        labelled.filter(is_wrong).take(COUNTEREXAMPLES).collect()
    }

    /// Rules out the solution that was found last.
    pub fn exclude_solution(&mut self) {
        let first_bit = self.output_bit(0, 0);
        let denied = (1..self.output_bit(self.slots(), 0)).filter_map(|variable| match self.sat.is_true(variable) {
            true => Some(-variable),
            false => (variable >= first_bit).then_some(variable),
        });
        self.add(denied.collect::<Vec<_>>());
    }
}
