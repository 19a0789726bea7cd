//! A hypothesis, or a machine to test against, as plain tables in the symbols of one run.

use std::collections::VecDeque;

use automata::{Kind, Machine, MachineError, Signature, StateId, Transitions};
use base::{Alphabet, LimitError, Symbol};
use rustc_hash::FxHashSet;

use crate::ProbeError;
use crate::asking::Question;
use crate::graph::{Graph, NONE, Node, Word, trace_back};
use crate::tree::{ROOT, Tree};

/// The initial state.
pub const START: Node = 0;

/// The search for differences ends after this many arcs of pairs of states.
const MOST_PAIR_ARCS: usize = 1 << 24;

/// An arc's place in a table: state × inputs + input.
pub type Arc = usize;

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Table {
    pub inputs: usize,
    /// [`NONE`] where an arc is missing.
    pub targets: Vec<Node>,
    /// With labels, an arc's output is the label of its target.
    pub outputs: Vec<Symbol>,
    pub labels: Option<Vec<Symbol>>,
}

impl Table {
    /// The reachable part of `machine`. Its inputs are matched by name, and its outputs join `outputs`.
    pub fn of(machine: &Machine, inputs: &Alphabet, outputs: &mut Alphabet) -> Result<Self, LimitError> {
        let own_inputs = inputs.translation_to(machine.signature().inputs());
        let names = machine.signature().outputs().names().iter();
        let renamed = names.map(|name| outputs.intern(name)).collect::<Result<Vec<_>, _>>()?;
        let rename = |output: Option<Symbol>| output.map_or(Symbol::default(), |output| renamed[output.index()]);
        let (mut order, mut numbers) = (vec![machine.start()], vec![NONE; machine.state_count()]);
        numbers[machine.start().index()] = START;
        let mut table = Self { inputs: inputs.len(), targets: Vec::new(), outputs: Vec::new(), labels: None };
        while let Some(&state) = order.get(table.states()) {
            for &input in &own_inputs {
                let target = input.and_then(|input| machine.next(state, input));
                if let Some(target) = target.filter(|target| numbers[target.index()] == NONE) {
                    numbers[target.index()] = order.len() as Node;
                    order.push(target);
                }
                table.targets.push(target.map_or(NONE, |target| numbers[target.index()]));
                table.outputs.push(rename(input.and_then(|input| machine.arc_output(state, input))));
            }
        }
        let labels = || order.iter().map(|&state| rename(machine.state_output(state))).collect();
        Ok(Self { labels: (machine.kind() != Kind::Mealy).then(labels), ..table })
    }

    /// `signature` must have the symbols of this table.
    pub fn to_machine(&self, signature: Signature) -> Result<Machine, MachineError> {
        let transitions = Transitions::from_fn(self.states(), self.inputs, |state, input| {
            self.step(state.index() as Node, input).map(|(_, target)| StateId::new(target as usize))
        });
        Machine::new(signature, transitions, self.labels.as_ref().unwrap_or(&self.outputs).clone())
    }

    pub fn states(&self) -> usize {
        self.targets.len() / self.inputs
    }

    #[inline]
    pub fn arc(&self, state: Node, input: Symbol) -> Arc {
        state as usize * self.inputs + input.index()
    }

    /// The source and the input of an arc.
    #[inline]
    pub fn parts(&self, arc: Arc) -> (Node, Symbol) {
        ((arc / self.inputs) as Node, Symbol::new(arc % self.inputs))
    }

    pub fn is_complete(&self) -> bool {
        !self.targets.contains(&NONE)
    }

    /// The states that `word` passes through from `state`, which comes first. It ends before a missing arc.
    pub fn visits(&self, state: Node, word: &[Symbol]) -> impl Iterator<Item = Node> {
        let mut inputs = word.iter();
        std::iter::successors(Some(state), move |&state| Some(self.step(state, *inputs.next()?)?.1))
    }

    /// Where [`visits`](Self::visits) ends.
    pub fn after(&self, state: Node, word: &[Symbol]) -> Node {
        self.visits(state, word).last().unwrap_or(state)
    }

    /// The state of each node of `tree`, which is [`NONE`] from the first output on that this table does not give.
    pub fn states_of(&self, tree: &Tree) -> Vec<Node> {
        let mut states = Vec::with_capacity(tree.len());
        states.push(if self.label(START) == tree.label(ROOT) { START } else { NONE });
        for node in 1..tree.len() as Node {
            let from = Some(states[tree.parent(node) as usize]).filter(|&from| from != NONE);
            let step = from.and_then(|from| self.step(from, tree.input(node)));
            states.push(step.filter(|step| step.0 == tree.output(node)).map_or(NONE, |step| step.1));
        }
        states
    }

    /// Strings on whose last output alone the two differ, shortest first: one for each pair of states and input.
    pub fn differences<'a>(&'a self, other: &'a Self) -> impl Iterator<Item = Word> + 'a {
        let mut visits = vec![([START; 2], None::<(usize, Symbol)>)];
        let (mut seen, mut arcs) = (FxHashSet::from_iter([[START; 2]]), 0..MOST_PAIR_ARCS);
        std::iter::from_fn(move || {
            loop {
                let (current, input) = arcs.next().map(|arc| (arc / self.inputs, Symbol::new(arc % self.inputs)))?;
                let [own, theirs] = visits.get(current)?.0;
                let (Some(own), Some(theirs)) = (self.step(own, input), other.step(theirs, input)) else { continue };
                if own.0 != theirs.0 {
                    return Some(trace_back((current, input), |visit| visits[visit].1));
                }
                if seen.insert([own.1, theirs.1]) {
                    visits.push(([own.1, theirs.1], Some((current, input))));
                }
            }
        })
    }

    /// The question whether the system does as this table does, up to the first missing arc.
    pub fn question(&self, word: &[Symbol]) -> Question {
        let steps = self.visits(START, word).zip(word);
        let steps = steps.map_while(|(state, &input)| Some((input, Some(self.step(state, input)?.0))));
        Question { from: ROOT, steps: steps.collect() }
    }

    /// The smallest table that gives the same outputs. Equivalent tables give equal ones.
    pub fn minimised(&self, signature: Signature) -> Result<Self, ProbeError> {
        let (inputs, mut outputs) = (signature.inputs().clone(), signature.outputs().clone());
        Ok(Self::of(&extract::minimise(&self.to_machine(signature)?), &inputs, &mut outputs)?)
    }
}

impl Graph for Table {
    fn input_count(&self) -> usize {
        self.inputs
    }

    #[inline]
    fn step(&self, state: Node, input: Symbol) -> Option<(Symbol, Node)> {
        let arc = self.arc(state, input);
        (self.targets[arc] != NONE).then(|| (self.outputs[arc], self.targets[arc]))
    }

    #[inline]
    fn label(&self, state: Node) -> Option<Symbol> {
        self.labels.as_ref().map(|labels| labels[state as usize])
    }
}

/// Shortest paths from one state to all that it reaches.
pub struct Routes {
    /// The states reached, nearest first.
    pub order: Vec<Node>,
    /// For each state, its distance, and the state and input before it.
    steps: Vec<Option<(usize, Node, Symbol)>>,
}

impl Routes {
    pub fn new(states: usize, inputs: usize, from: Node, next: impl Fn(Node, Symbol) -> Option<Node>) -> Self {
        let (mut order, mut steps, mut waiting) = (Vec::new(), vec![None; states], VecDeque::from([(from, 0)]));
        steps[from as usize] = Some((0, from, Symbol::default()));
        while let Some((state, distance)) = waiting.pop_front() {
            order.push(state);
            for input in (0..inputs).map(Symbol::new) {
                if let Some(target) = next(state, input).filter(|&target| steps[target as usize].is_none()) {
                    steps[target as usize] = Some((distance + 1, state, input));
                    waiting.push_back((target, distance + 1));
                }
            }
        }
        Self { order, steps }
    }

    pub fn within(table: &Table, from: Node) -> Self {
        Self::new(table.states(), table.inputs, from, |state, input| Some(table.step(state, input)?.1))
    }

    pub fn distance(&self, state: Node) -> Option<usize> {
        self.steps[state as usize].map(|step| step.0)
    }

    /// Empty if the state is not reached.
    pub fn path(&self, state: Node) -> Word {
        let steps = std::iter::successors(self.steps[state as usize], |step| self.steps[step.1 as usize]);
        let mut word: Word = steps.take_while(|step| step.0 > 0).map(|step| step.2).collect();
        word.reverse();
        word
    }
}
