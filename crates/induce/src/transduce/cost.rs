//! The length of a description of a transducer, and of the pairs that it gets wrong, in nats.
//!
//! Rules that people write treat most symbols alike in every state. So a state is described either from scratch, or as
//! like an earlier one but for a few arcs, and for something that it has held back and writes first.

use base::Symbol;

use super::draft::{Arc, Draft, Rest, shared_length};

/// The states that a later one may be described by.
const MODELS: usize = 16;
/// What each symbol costs that a transducer writes and should not.
const SURPLUS_NATS: f64 = 0.7;
/// What a wrong pair costs when none is expected. It is finite so that a cap on states can force one.
const CONFLICT_NATS: f64 = 1e4;

pub struct Costs {
    symbol: f64,
    wrong_pair: f64,
    /// The log of each factorial up to the number of input symbols, and a few more.
    factorials: Vec<f64>,
    predicted: Vec<Symbol>,
}

/// A state that another is like.
#[derive(Clone, Copy)]
pub struct Model<'a> {
    pub state: usize,
    /// What the other writes before each of this one's outputs.
    pub held: &'a [Symbol],
    /// Whether the other more often has a loop, where this has one, than an arc to this.
    pub shares_loops: bool,
}

impl Costs {
    pub fn new(inputs: usize, outputs: usize, noise: f64) -> Self {
        let sums = (0..inputs + 4).scan(0.0, |sum, n| {
            *sum += (n.max(1) as f64).ln();
            Some(*sum)
        });
        let wrong_pair = ((1.0 - noise) / noise).ln().min(CONFLICT_NATS);
        Self { symbol: (outputs as f64 + 1.0).ln(), wrong_pair, factorials: sums.collect(), predicted: Vec::new() }
    }

    /// Nothing if `draft` gives the pair. Otherwise its output is mended between the two ends that are right.
    #[inline]
    pub fn of_pair<'a>(&mut self, draft: &Draft<'a>, pair: Rest<'a>) -> f64 {
        if draft.gives(pair) { 0.0 } else { self.of_wrong_pair(draft, pair) }
    }

    fn of_wrong_pair(&mut self, draft: &Draft, Rest { input, output, weight }: Rest) -> f64 {
        let predicted = &mut self.predicted;
        predicted.clear();
        let writes = |number: usize| draft.arcs[number].iter().flat_map(|arc| arc.writes);
        if let Some(last) = draft.walk(input, |number| writes(number).for_each(|&symbol| predicted.push(symbol))) {
            predicted.extend_from_slice(draft.endings[last]);
        }
        let head = shared_length(predicted, output);
        let tail = predicted[head..].iter().rev().zip(output[head..].iter().rev()).take_while(|(a, b)| a == b).count();
        let [missing, surplus] = [output.len(), predicted.len()].map(|length| (length - head - tail) as f64);
        f64::from(weight) * (self.wrong_pair + self.symbol * (1.0 + missing) + SURPLUS_NATS * surplus)
    }

    pub fn of_draft(&self, draft: &Draft) -> f64 {
        (0..draft.states()).map(|state| self.description(draft, state).0).sum()
    }

    /// The cost of a state, and the model that gives it.
    pub fn description<'a>(&self, draft: &Draft<'a>, state: usize) -> (f64, Option<Model<'a>>) {
        let alone = self.given(draft, state, None);
        let like = (0..state.min(MODELS)).map(|model| self.given(draft, state, Some(model)));
        let (nats, model) = like.fold(alone, |best, own| if own.0 < best.0 { own } else { best });
        (nats + (1.0 + state as f64).ln() + self.of_output(draft.endings[state]), model)
    }

    fn of_output(&self, output: &[Symbol]) -> f64 {
        self.symbol * output.len() as f64 + 1.0
    }

    fn given<'a>(&self, draft: &Draft<'a>, state: usize, model: Option<usize>) -> (f64, Option<Model<'a>>) {
        let arcs = || {
            let own = draft.row(state).iter().enumerate();
            own.filter_map(|(symbol, own)| Some(((*own)?, model.and_then(|model| draft.row(model)[symbol]))))
        };
        let before = |(own, other): (Arc<'a>, Option<Arc>)| {
            let (head, tail) = own.writes.split_at(own.writes.len().checked_sub(other?.writes.len())?);
            (shared_length(tail, other?.writes) == tail.len()).then_some(head)
        };
        let is_same = |a: &[Symbol], b: &[Symbol]| a.len() == b.len() && shared_length(a, b) == a.len();
        let vote = |(leader, lead): (&'a [Symbol], usize), own| match lead {
            0 => (own, 1),
            _ => (leader, if is_same(own, leader) { lead + 1 } else { lead - 1 }),
        };
        let held = arcs().filter_map(before).fold((&[][..], 0), vote).0;
        // Outputs are copied or spelled out. Targets are copied, loops or named.
        let (mut outputs, mut targets, mut nats, mut loops) = ([0; 2], [0; 3], 0.0, 0);
        for (own, other) in arcs() {
            let is_copied = before((own, other)).is_some_and(|own| is_same(own, held));
            outputs[usize::from(is_copied)] += 1;
            nats += if is_copied { 0.0 } else { self.of_output(own.writes) };
            targets
                [if other.is_some_and(|other| other.to == own.to) { 0 } else { 1 + usize::from(own.to != state) }] += 1;
            if other.is_some_and(|other| Some(other.to) == model) {
                loops += i32::from(own.to == state) - i32::from(Some(own.to) == model);
            }
        }
        nats += targets[2] as f64 * (draft.states() as f64).ln()
            + self.of_choices(&targets[usize::from(model.is_none())..]);
        match model {
            None => (nats, None),
            Some(state) => (
                nats + self.of_choices(&outputs) + self.of_output(held),
                Some(Model { state, held, shares_loops: loops > 0 }),
            ),
        }
    }

    /// A run of choices with these counts, under Laplace's rule of succession.
    fn of_choices(&self, counts: &[usize]) -> f64 {
        let (all, kinds) = (counts.iter().sum::<usize>(), counts.len());
        self.factorials[all + kinds - 1]
            - self.factorials[kinds - 1]
            - counts.iter().map(|&count| self.factorials[count]).sum::<f64>()
    }
}
