use automata::{Machine, Predictor, PrefixTree, StateId, generate, shortest_difference, tomita};
use base::{Budget, seeded};

use super::*;

/// A DFA whose state is one number.
struct Numbered(Machine);

impl Batched for Numbered {
    fn initial_state(&self) -> Vec<f64> {
        vec![0.0]
    }

    fn step(&mut self, states: &[f64], symbol: Symbol) -> Result<Vec<f64>, NetworkError> {
        Ok(states.iter().map(|&x| self.0.next(StateId::new(x as usize), symbol).unwrap().index() as f64).collect())
    }

    fn outputs(&mut self, states: &[f64]) -> Result<Vec<Symbol>, NetworkError> {
        Ok(states.iter().map(|&x| self.0.outputs()[x as usize]).collect())
    }

    fn labels(&self) -> &Alphabet {
        self.0.signature().outputs()
    }
}

#[test]
fn batches_give_the_labels_of_single_runs_and_both_searches_give_the_machine() {
    let budget = Budget::unlimited();
    for target in (1..=7).filter_map(tomita::language) {
        let words = generate::random_words(2, 0..=12, seeded(1, &[])).take(300);
        let tree = PrefixTree::new(&generate::labelled(&target, words, 0.0, &mut seeded(0, &[])).unwrap());
        let (mut network, mut vectors) = (Numbered(target.clone()), Vectors::wanted(&tree, 200));
        let observed = Observed::run(&mut network, tree, Some(&mut vectors), &budget).unwrap();
        for (node, &label) in observed.labels.iter().enumerate() {
            assert_eq!(label, target.output(&observed.tree.word(node)));
        }

        let mut clusters = Clusters::new(&observed.tree, vectors).unwrap();
        while clusters.grow(&budget) {}
        let clustered = observed.fitted(target.signature(), clusters.transitions()).unwrap();
        let (arcs, labels) = explore(&mut network, 2, 0.5, 5, &budget).unwrap().unwrap();
        for machine in [clustered, Machine::new(target.signature().clone(), arcs, labels).unwrap()] {
            assert_eq!(shortest_difference(&machine, &target).unwrap(), None);
        }
        assert_eq!(explore(&mut network, 2, 0.5, target.state_count() - 1, &budget), Ok(None));
    }
}

#[test]
fn a_rare_label_weighs_as_much_as_a_common_one() {
    let (ones, budget) = (tomita::language(1).unwrap(), Budget::unlimited());
    let sample = generate::labelled(&ones, generate::all_words(2, 8..=8), 0.0, &mut seeded(0, &[])).unwrap();
    let observed = Observed::run(&mut Numbered(ones.clone()), PrefixTree::new(&sample), None, &budget).unwrap();
    let rejecting = Machine::new(ones.signature().clone(), ones.transitions().clone(), vec![automata::REJECT; 2]);
    let (rejecting, weighed) = (rejecting.unwrap(), Weighed::new(observed));
    assert_eq!((weighed.error(&ones), weighed.observed.first_disputes(&rejecting)), (0.0, vec![0]));
    assert!((weighed.error(&rejecting) - 0.5).abs() < 1e-9);
}
