//! Whole runs, on systems whose machines are known.

mod learning;
#[cfg(unix)]
mod lines;
mod resuming;
mod testing;

use automata::generate::random_machine;
use automata::{Kind, Machine, Signature, StateId, Transitions, shortest_difference};
use base::{Alphabet, SeededRng, Symbol, seeded};
use rand::RngExt;

use crate::{Learned, Probe, Settings, Simulated, System, SystemError};

const KINDS: [Kind; 3] = [Kind::Mealy, Kind::Dfa, Kind::Moore];

fn mealy(inputs: &[&str]) -> Signature {
    Signature::new(Kind::Mealy, Alphabet::new(inputs).unwrap(), Alphabet::default())
}

/// A minimal machine of at most `states` states.
fn random(kind: Kind, states: usize, inputs: usize, seed: u64) -> Machine {
    let inputs = Alphabet::new(('a'..='z').take(inputs).map(String::from)).unwrap();
    let signature = Signature::new(kind, inputs, Alphabet::new(["x", "y", "z"]).unwrap());
    extract::minimise(&random_machine(&signature, states, &mut seeded(seed, &[])).unwrap())
}

/// `machine` with `extra` copies of its states, and then `changes` arcs led to any state.
fn mutant(machine: &Machine, extra: usize, changes: usize, rng: &mut SeededRng) -> Machine {
    let (states, inputs) = (machine.state_count(), machine.signature().inputs().len());
    let copied: Vec<usize> =
        (0..states + extra).map(|own| if own < states { own } else { rng.random_range(0..states) }).collect();
    let mut transitions = Transitions::from_fn(copied.len(), inputs, |state, input| {
        let target = machine.next(StateId::new(copied[state.index()]), input)?.index();
        let copy = (states..copied.len()).find(|&copy| copied[copy] == target && rng.random_bool(0.4));
        Some(StateId::new(copy.unwrap_or(target)))
    });
    for _ in 0..changes {
        let [from, to] = [0; 2].map(|_| StateId::new(rng.random_range(0..copied.len())));
        transitions.set(from, Symbol::new(rng.random_range(0..inputs)), Some(to));
    }
    let width = machine.outputs().len() / states;
    let outputs = copied.iter().flat_map(|&state| &machine.outputs()[state * width..][..width]).copied().collect();
    Machine::new(machine.signature().clone(), transitions, outputs).unwrap()
}

fn are_equivalent(first: &Machine, second: &Machine) -> bool {
    shortest_difference(first, second).unwrap().is_none()
}

fn learn(system: &mut impl System, signature: &Signature, settings: &Settings) -> Learned {
    Probe::new([system], settings).learn(signature).unwrap()
}

/// A machine that keeps what it is sent, and may lie or fail.
struct Watched<'a> {
    machine: &'a Machine,
    inner: Simulated<'a>,
    /// The inputs after each reset.
    sessions: Vec<Vec<String>>,
    noise: f64,
    rng: SeededRng,
    /// It fails once it has been sent this many inputs.
    steps_left: usize,
}

impl<'a> Watched<'a> {
    fn new(machine: &'a Machine) -> Self {
        let (inner, rng) = (Simulated::new(machine), seeded(0, &[]));
        Self { machine, inner, sessions: Vec::new(), noise: 0.0, rng, steps_left: usize::MAX }
    }

    fn cost(&self) -> u64 {
        self.sessions.iter().map(|inputs| 1 + inputs.len() as u64).sum()
    }
}

impl System for Watched<'_> {
    fn reset(&mut self) -> Result<(), SystemError> {
        self.sessions.push(Vec::new());
        self.inner.reset()
    }

    fn step(&mut self, input: &str) -> Result<String, SystemError> {
        self.steps_left = self.steps_left.checked_sub(1).ok_or_else(|| SystemError::new("it broke", "mend it"))?;
        self.sessions.last_mut().unwrap().push(input.to_owned());
        let (output, names) = (self.inner.step(input)?, self.machine.signature().outputs().names());
        let is_replaced = self.rng.random_bool(self.noise);
        Ok(if is_replaced { names[self.rng.random_range(0..names.len())].clone() } else { output })
    }
}

/// A system whose state is a number.
struct Counting<F>(u64, F);

impl<F: FnMut(&mut u64, &str) -> String + Send> System for Counting<F> {
    fn reset(&mut self) -> Result<(), SystemError> {
        self.0 = 0;
        Ok(())
    }

    fn step(&mut self, input: &str) -> Result<String, SystemError> {
        Ok(self.1(&mut self.0, input))
    }
}
