//! The n-gram model as other tools need it: read from the start of the word, as a weighted automaton.
//!
//! It is smoothed anew from the counts that the stored model keeps. A state is an n-gram that others extend. As in any
//! transducer without failure arcs, a path may back off even where the longer n-gram exists.

use std::ops::Range;

use base::{Budget, Symbol};
use rustc_hash::FxHashMap;

use super::estimate::key_of;
use super::{COST_UNIT, MAX_ORDER, Ngrams};
use crate::inventory::{Answer, Graphone, Inventory};

const ROOT: usize = 0;

#[derive(Clone, Debug)]
pub(crate) struct Forward {
    ngrams: Ngrams,
    suffixes: Vec<u32>,
}

/// A step from a state. Costs are in nats.
pub(crate) enum Step {
    Read { graphone: Graphone, cost: f64, to: usize },
    End { cost: f64 },
    BackOff { cost: f64, to: usize },
}

/// The paths that reach one state.
#[derive(Clone, Copy)]
struct Reached {
    least_cost: u64,
    /// The last step of the cheapest.
    step: usize,
    /// Their probability together, over that of the cheapest.
    mass: f64,
}

fn nats(cost: impl Into<f64>) -> f64 {
    cost.into() * f64::from(COST_UNIT)
}

impl Reached {
    fn after(self, cost: u16) -> Self {
        Self { least_cost: self.least_cost + u64::from(cost), ..self }
    }

    fn join(self, other: Self) -> Self {
        let (best, rest) = if other.least_cost < self.least_cost { (other, self) } else { (self, other) };
        Self { mass: best.mass + rest.mass * (-nats((rest.least_cost - best.least_cost) as f64)).exp(), ..best }
    }
}

impl Ngrams {
    /// Shows `visit` each n-gram below `node`, whose tokens are `tokens`, and sums the counts that it gives for the leaves.
    fn visit(&self, node: usize, tokens: &mut Vec<Graphone>, visit: &mut impl FnMut(&[Graphone], usize, u32)) -> u32 {
        let mut count = 0_u32;
        for child in self.nodes[node].children().take(if tokens.len() < MAX_ORDER { usize::MAX } else { 0 }) {
            tokens.push(self.nodes[child].token);
            count = count.saturating_add(self.visit(child, tokens, visit));
            tokens.pop();
        }
        // A model from an earlier release kept no counts.
        count = if count == 0 { self.nodes[node].backoff.max(1).into() } else { count };
        visit(tokens, node, count);
        count
    }

    fn order(&self) -> usize {
        let mut order = 0;
        self.visit(ROOT, &mut Vec::new(), &mut |tokens, _, _| order = order.max(tokens.len()));
        order
    }

    /// The model that the same words give when they are read in the other direction.
    fn turned(&self) -> Self {
        let (order, mut keys) = (self.order(), Vec::new());
        self.visit(ROOT, &mut Vec::new(), &mut |tokens, _, count| {
            if tokens.len() == order || (tokens.len() > 1 && tokens[0] == self.boundary) {
                keys.push((key_of(tokens.iter().rev().copied()), count));
            }
        });
        keys.sort_unstable();
        Self::of_keys(keys.into_iter(), self.boundary, order, &mut Budget::unlimited().meter())
            .expect("nothing can cancel this budget")
    }
}

impl Forward {
    pub fn of(backward: &Ngrams) -> Self {
        let ngrams = backward.turned();
        let suffixes = ngrams.suffixes(&mut Budget::unlimited().meter()).expect("nothing can cancel this budget");
        Self { ngrams, suffixes }
    }

    /// The token that starts and ends a word.
    pub fn boundary(&self) -> Graphone {
        self.ngrams.boundary
    }

    /// Shows `visit` each n-gram with its cost, and with that of backing off from it if others extend it.
    pub fn each_ngram(&self, mut visit: impl FnMut(&[Graphone], f64, Option<f64>)) {
        self.ngrams.visit(ROOT, &mut Vec::new(), &mut |tokens, node, _| {
            let node = self.ngrams.nodes[node];
            if !tokens.is_empty() {
                visit(tokens, nats(node.cost), (node.child_count > 0).then(|| nats(node.backoff)));
            }
        });
    }

    /// The state after an n-gram: its longest end that others extend.
    fn state_after(&self, mut node: usize) -> usize {
        while self.ngrams.nodes[node].child_count == 0 {
            node = self.suffixes[node] as usize;
        }
        node
    }

    fn start(&self) -> usize {
        self.state_after(1 + usize::from(self.boundary()))
    }

    /// A number above that of every state.
    pub fn state_bound(&self) -> usize {
        self.ngrams.nodes.len()
    }

    /// All states, the start first.
    pub fn states(&self) -> impl Iterator<Item = usize> {
        let start = self.start();
        let others =
            (0..self.state_bound()).filter(move |&node| node != start && self.ngrams.nodes[node].child_count > 0);
        std::iter::once(start).chain(others)
    }

    pub fn steps(&self, state: usize) -> impl Iterator<Item = Step> {
        let step = |child: usize| match (self.ngrams.nodes[child].token, nats(self.ngrams.nodes[child].cost)) {
            (token, cost) if token == self.boundary() => Step::End { cost },
            (graphone, cost) => Step::Read { graphone, cost, to: self.state_after(child) },
        };
        let node = self.ngrams.nodes[state];
        let back = || Step::BackOff { cost: nats(node.backoff), to: self.state_after(self.suffixes[state] as usize) };
        node.children().map(step).chain((state != ROOT).then(back))
    }

    /// The phones of the cheapest path that spells `word`, with the share of all such paths that read it alike.
    pub fn answer(&self, word: &[Symbol], inventory: &Inventory) -> Answer {
        let (graphones, all) = self.cheapest(word.iter().map(|&letter| inventory.choices(letter)));
        let (_, own) = self.cheapest(graphones.iter().map(|&graphone| graphone.into()..usize::from(graphone) + 1));
        Answer { phones: inventory.pronunciation(&graphones), probability: (own / all).min(1.0) }
    }

    /// By Viterbi's algorithm, the cheapest path that takes one of each of `choices`, and the mass of all over its own.
    fn cheapest(&self, choices: impl ExactSizeIterator<Item = Range<usize>>) -> (Vec<Graphone>, f64) {
        let length = choices.len();
        let nodes = &self.ngrams.nodes;
        let mut reached = FxHashMap::from_iter([(self.start(), Reached { least_cost: 0, step: 0, mass: 1.0 })]);
        let mut trail = vec![(0, 0)];
        let end = usize::from(self.boundary());
        for tokens in choices.chain(std::iter::once(end..end + 1)) {
            let mut next = FxHashMap::<usize, (Reached, Graphone)>::default();
            for (state, paths) in self.backed_off(reached) {
                let children = nodes[state].children();
                let first =
                    children.start + nodes[children.clone()].partition_point(|it| usize::from(it.token) < tokens.start);
                for child in (first..children.end).take_while(|&child| usize::from(nodes[child].token) < tokens.end) {
                    let (own, token) = (paths.after(nodes[child].cost), nodes[child].token);
                    let join = |(best, last): &mut (Reached, Graphone)| {
                        (*best, *last) = (best.join(own), if own.least_cost < best.least_cost { token } else { *last });
                    };
                    let to = if tokens.start == end { ROOT } else { self.state_after(child) };
                    next.entry(to).and_modify(join).or_insert((own, token));
                }
            }
            let step = |(state, (paths, token)): (usize, (Reached, Graphone))| {
                trail.push((token, paths.step));
                (state, Reached { step: trail.len() - 1, ..paths })
            };
            reached = next.into_iter().map(step).collect();
        }
        let steps = std::iter::successors(Some(trail[reached[&ROOT].step].1), |&step| Some(trail[step].1));
        let mut graphones: Vec<Graphone> = steps.take(length).map(|step| trail[step].0).collect();
        graphones.reverse();
        (graphones, reached[&ROOT].mass)
    }

    /// The paths that reach each state once they have backed off as often as they like.
    fn backed_off(&self, reached: FxHashMap<usize, Reached>) -> FxHashMap<usize, Reached> {
        let mut all = FxHashMap::<usize, Reached>::default();
        for (mut state, mut paths) in reached {
            loop {
                all.entry(state).and_modify(|known| *known = known.join(paths)).or_insert(paths);
                if state == ROOT {
                    break;
                }
                paths = paths.after(self.ngrams.nodes[state].backoff);
                state = self.state_after(self.suffixes[state] as usize);
            }
        }
        all
    }
}

#[cfg(test)]
mod tests {
    use proptest::collection::vec;
    use proptest::prelude::*;

    use super::*;

    fn estimated(words: &[Vec<u16>], order: usize) -> Ngrams {
        Ngrams::estimate(words.iter().map(Vec::as_slice), 3, order, &mut Budget::unlimited().meter()).unwrap()
    }

    proptest! {
        #[test]
        fn turning_a_model_is_training_on_the_words_reversed(words in vec(vec(0..3_u16, 1..9), 1..20), order in 2..=MAX_ORDER) {
            let reversed: Vec<Vec<u16>> = words.iter().map(|word| word.iter().rev().copied().collect()).collect();
            prop_assert_eq!(estimated(&words, order).turned(), estimated(&reversed, order));
        }

        #[test]
        fn a_damaged_trie_can_still_be_turned(place: prop::sample::Index, value in 0..8_u16) {
            let mut stored = estimated(&[vec![0, 1, 2], vec![2, 2, 1, 0]], 4).stored();
            *place.get_mut(&mut stored) = value;
            if let Ok(model) = Ngrams::new(stored.as_chunks().0, 3) {
                let forward = Forward::of(&model);
                prop_assert!(forward.states().all(|state| forward.steps(state).count() > 0));
            }
        }
    }
}
