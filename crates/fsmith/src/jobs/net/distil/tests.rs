use automata::{Machine, StateId, from_regex, shortest_difference, tomita};
use base::{Alphabet, Budget, Symbol};
use extract::{Batched, NetworkError};

use super::*;

/// A network of two numbers, given by what it does to one state.
struct Formula<S, O>(S, O, Alphabet);

impl<S: Fn([f64; 2], usize) -> [f64; 2], O: Fn([f64; 2]) -> bool> Batched for Formula<S, O> {
    fn initial_state(&self) -> Vec<f64> {
        vec![0.0; 2]
    }

    fn step(&mut self, states: &[f64], symbol: Symbol) -> Result<Vec<f64>, NetworkError> {
        Ok(states.as_chunks().0.iter().flat_map(|&state| self.0(state, symbol.index())).collect())
    }

    fn outputs(&mut self, states: &[f64]) -> Result<Vec<Symbol>, NetworkError> {
        Ok(states.as_chunks().0.iter().map(|&state| Symbol::new(self.1(state).into())).collect())
    }

    fn labels(&self) -> &Alphabet {
        &self.2
    }
}

fn distilled(step: impl Fn([f64; 2], usize) -> [f64; 2], accepts: impl Fn([f64; 2]) -> bool) -> Distilled {
    let (mut network, settings) = (Formula(step, accepts, Alphabet::binary()), DistilSettings::default());
    distil(&mut network, &Alphabet::binary(), &settings, &Budget::unlimited(), &|_| {}).unwrap()
}

/// The first number is the state of `target`. The second sums up the string so far, and spoils a few long strings.
fn imitation(target: &Machine, faults: f64) -> Distilled {
    let state = |x: f64| StateId::new(x as usize);
    let step = |[x, hash]: [f64; 2], symbol| {
        let next = target.next(state(x), Symbol::new(symbol)).unwrap().index();
        [next as f64, (hash * 1e4 * 7.31 + 0.377 * (1 + symbol) as f64).fract() / 1e4]
    };
    distilled(step, |[x, hash]| (target.outputs()[x as usize] == automata::ACCEPT) != (hash * 1e4 > 1.0 - faults))
}

#[test]
fn a_network_with_faults_gives_the_machine_that_it_means() {
    for target in [3, 7].into_iter().filter_map(tomita::language) {
        let found = imitation(&target, 0.005);
        assert_eq!(shortest_difference(&found.machine, &target).unwrap(), None);
        assert!(found.plain_fidelity.is_some_and(|share| (0.98..1.0).contains(&share)), "{found}");
        assert!(found.disagreements.is_sorted_by_key(|it| it.symbols.len()) && !found.disagreements.is_empty());
        assert!(found.plot().contains(">s1</text>"));
    }
}

#[test]
fn states_that_chance_never_reaches_are_found() {
    let target = from_regex("011010001110101101001110010111", Some(&Alphabet::binary())).unwrap();
    let target = extract::minimise(&target);
    let found = imitation(&target, 0.0);
    assert_eq!((&found.machine, found.fidelity, found.disagreements.len()), (&target, Some(1.0), 0));
}

#[test]
fn nested_brackets_give_a_small_machine_and_a_fidelity_that_falls() {
    let step = |[depth, _]: [f64; 2], symbol| [if depth < 0.0 { depth } else { depth + [1.0, -1.0][symbol] }, 0.0];
    let found = distilled(step, |[depth, _]| depth == 0.0);
    let fidelities: Vec<f64> = found.by_length.iter().map(|band| band.fidelity).collect();
    assert!(found.states < 15 && fidelities[0] > 0.99 && fidelities[3] < 0.95, "{found}");
    assert!(found.advice[0].contains("may count"));
}
