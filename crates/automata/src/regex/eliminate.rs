//! From a DFA to a regular expression, by removing one state after another (Brzozowski and McCluskey, 1963).
//!
//! The order decides the length. Each step removes the state that adds least (Delgado and Morais, 2004), and small
//! machines also get seeded variations of that order. An order takes a cubic number of joins at worst, and the
//! result can still be exponentially longer than the DFA.

use std::collections::{BTreeMap, BTreeSet};
use std::rc::Rc;

use base::limits::Limit;
use base::{LimitError, SeededRng, Split, seeded};
use rand::RngExt;

use super::expression::{CODED, Expression};
use crate::picture::bundles;
use crate::{ACCEPT, Machine, StateId, spelling};

const REMEDY: &str = "write the machine in another form, such as .dot";
const STATES: Limit = Limit::new(1000, "states in a machine that is written as a regular expression", REMEDY);
const LENGTH: Limit = Limit::new(200_000, "characters in a regular expression", REMEDY);
/// Matches nothing, in every engine: no character comes before the start.
const NOTHING: &str = ".^";

/// States with an expression on each arc. The last two are a new start and a new, only accepting state.
#[derive(Clone)]
struct Graph {
    leaving: Vec<BTreeMap<usize, Expression>>,
    entering: Vec<BTreeSet<usize>>,
    /// The sizes of all arcs together.
    size: usize,
}

/// A line that matches the whole of each accepted string. Symbols of several characters stand between single spaces.
pub fn to_regex(machine: &Machine) -> Result<String, LimitError> {
    STATES.check(machine.transitions().reachable().len())?;
    let graph = Graph::of(machine)?;
    let mut best = graph.clone().collapse(None);
    let variations = if graph.leaving.len() <= 40 { 64 } else { 0 };
    for variation in 0..variations {
        let size = |result: &Result<Option<Expression>, _>| {
            result.as_ref().map_or(usize::MAX, |found| found.as_ref().map_or(0, Expression::size))
        };
        best = std::cmp::min_by_key(best, graph.clone().collapse(Some(seeded(variation, &[]))), size);
    }
    Ok(best?.map_or_else(|| format!("{NOTHING}\n"), |expression| format!("^{expression}$\n")))
}

/// Why grep will not read the expression for `machine` as Python does, if it will not.
pub fn note(machine: &Machine) -> Option<String> {
    let spellings = spellings(machine);
    let symbol = spellings.iter().find(|spelling| spelling.contains(CODED))?;
    Some(format!("the symbol {symbol:?} is written with a code such as \\x0a, which Python reads and grep does not"))
}

/// Each input as it stands in a string.
fn spellings(machine: &Machine) -> Vec<Rc<str>> {
    let names = machine.signature().inputs().names();
    let split = Split::suiting(names);
    names.iter().map(|name| spelling::join(split, [name.as_str()]).into()).collect()
}

/// For each state that `numbers` holds, whether some string leads from it to acceptance.
fn can_accept(machine: &Machine, numbers: &BTreeMap<StateId, usize>) -> Vec<bool> {
    let mut sources = vec![BTreeSet::new(); numbers.len()];
    for (from, _, to) in machine.transitions().arcs().filter(|(from, ..)| numbers.contains_key(from)) {
        sources[numbers[&to]].insert(numbers[&from]);
    }
    let accepting = numbers.iter().filter(|(state, _)| machine.state_output(**state) == Some(ACCEPT));
    let (mut marks, mut pending) = (vec![false; numbers.len()], Vec::from_iter(accepting.map(|(_, &number)| number)));
    while let Some(state) = pending.pop() {
        if !std::mem::replace(&mut marks[state], true) {
            pending.extend(&sources[state]);
        }
    }
    marks
}

impl Graph {
    fn of(machine: &Machine) -> Result<Self, LimitError> {
        let (inputs, reachable) = (machine.signature().inputs(), machine.transitions().reachable());
        let numbers: BTreeMap<_, _> = reachable.iter().copied().zip(0..).collect();
        let (source, sink) = (reachable.len(), reachable.len() + 1);
        let mut graph =
            Self { leaving: vec![BTreeMap::new(); sink + 1], entering: vec![BTreeSet::new(); sink + 1], size: 0 };
        let (spellings, is_spaced) = (spellings(machine), Split::suiting(inputs.names()) == Split::Words);
        let can_accept = can_accept(machine, &numbers);
        for bundle in bundles(machine).filter(|bundle| numbers.contains_key(&bundle.from)) {
            let (from, to) = (numbers[&bundle.from], numbers[&bundle.to]);
            if can_accept[to] {
                let symbols = bundle.inputs.iter().map(|input| spellings[input.index()].clone());
                graph.add(from, to, Expression::symbols(symbols.collect(), is_spaced));
                LENGTH.check(graph.size)?;
            }
        }
        if can_accept[0] {
            graph.add(source, 0, Expression::empty());
        }
        for (number, _) in
            reachable.iter().enumerate().filter(|(_, state)| machine.state_output(**state) == Some(ACCEPT))
        {
            graph.add(number, sink, Expression::empty());
        }
        Ok(graph)
    }

    fn add(&mut self, from: usize, to: usize, expression: Expression) {
        let expression = self.take(from, to).map_or(expression.clone(), |earlier| earlier.or(&expression));
        self.size += expression.size();
        self.leaving[from].insert(to, expression);
        self.entering[to].insert(from);
    }

    fn take(&mut self, from: usize, to: usize) -> Option<Expression> {
        self.entering[to].remove(&from);
        self.leaving[from].remove(&to).inspect(|expression| self.size -= expression.size())
    }

    /// How much the arcs grow when `state` is removed.
    fn cost(&self, state: usize) -> f64 {
        let total = |(count, size): (f64, f64), expression: &Expression| (count + 1.0, size + expression.size() as f64);
        let entering =
            self.entering[state].iter().filter(|&&from| from != state).map(|&from| &self.leaving[from][&state]);
        let leaving = self.leaving[state].iter().filter(|&(&to, _)| to != state).map(|(_, expression)| expression);
        let ((ins, in_size), (outs, out_size)) = (entering.fold((0.0, 0.0), total), leaving.fold((0.0, 0.0), total));
        let loop_size = self.leaving[state].get(&state).map_or(0, Expression::size) as f64;
        in_size * (outs - 1.0) + out_size * (ins - 1.0) + loop_size * (ins * outs - 1.0)
    }

    /// The expression that is left when all states are gone. None if no string is accepted.
    fn collapse(mut self, mut rng: Option<SeededRng>) -> Result<Option<Expression>, LimitError> {
        let source = self.leaving.len() - 2;
        let mut left: Vec<usize> = (0..source).collect();
        while !left.is_empty() {
            let mut jitter = || rng.as_mut().map_or(1.0, |rng| rng.random_range(1.0..4.0));
            let costs = left.iter().map(|&state| (self.cost(state) + 2.0) * jitter()).enumerate();
            let cheapest = costs.min_by(|first, second| first.1.total_cmp(&second.1)).map_or(0, |(index, _)| index);
            self.remove(left.remove(cheapest))?;
        }
        Ok(self.take(source, source + 1))
    }

    fn remove(&mut self, state: usize) -> Result<(), LimitError> {
        let around = self.take(state, state).map_or_else(Expression::empty, |expression| expression.star());
        let targets: Vec<usize> = self.leaving[state].keys().copied().collect();
        let exits: Vec<_> = targets.into_iter().filter_map(|to| Some((to, self.take(state, to)?))).collect();
        for from in self.entering[state].clone() {
            let Some(entry) = self.take(from, state).map(|entry| entry.then(&around)) else { continue };
            for (to, exit) in &exits {
                self.add(from, *to, entry.then(exit));
                LENGTH.check(self.size)?;
            }
        }
        Ok(())
    }
}
