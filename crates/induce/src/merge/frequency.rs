//! Evidence from unlabelled traces: two prefixes are alike if the same events follow them equally often.
//!
//! A node scores the Dirichlet-multinomial likelihood of what comes next, and a merge the change in the sum. The end
//! of a trace is an event like any other. A node's margin counts the traces that took its arc, and its weight those
//! that went on from it.

use automata::Transitions;
use base::{Budget, Meter, Spent, Symbol};

use super::beam::Beam;
use super::evidence::Evidence;
use super::fold::Fold;
use super::nodes::{ABSENT, Node, Nodes, ROOT};
use super::screen::Screen;

/// The counts below which the likelihood's terms are tabled.
const TABLED_COUNTS: usize = 256;
/// The steps kept of a trace once no other shares it. By then a merge is decided, and a long tail only slows it.
const LONE_STEPS: usize = 24;

/// A prior over the distribution of the next event, and the likelihood of counts under it, in nats.
pub struct Dirichlet {
    /// For each event, and last for all together: its weight in the prior, and [`term`](Self::term) for small counts.
    terms: Vec<(f64, Vec<f64>)>,
}

impl Dirichlet {
    /// A prior as strong as `strength` observations, spread by the events' `shares`, which must be above zero.
    pub fn new(shares: &[f64], strength: f64) -> Self {
        let tabled = |weight: f64| {
            let sums = (0..TABLED_COUNTS)
                .scan(0.0, |sum, count| Some(std::mem::replace(sum, *sum + (weight + count as f64).ln())));
            (weight, sums.collect())
        };
        Self { terms: shares.iter().map(|share| strength * share).chain([strength]).map(tabled).collect() }
    }

    /// The prior's weight for an event.
    pub fn weight(&self, event: usize) -> f64 {
        self.terms[event].0
    }

    /// What `count` occurrences of `event` after one state add to the log likelihood.
    #[inline]
    pub fn term(&self, event: usize, count: u64) -> f64 {
        let (weight, table) = &self.terms[event];
        table.get(count as usize).copied().unwrap_or_else(|| {
            table[TABLED_COUNTS - 1] + ln_gamma(weight + count as f64) - ln_gamma(weight + (TABLED_COUNTS - 1) as f64)
        })
    }

    /// What `count` visits to one state take from it.
    #[inline]
    pub fn visits_term(&self, count: u64) -> f64 {
        self.term(self.terms.len() - 1, count)
    }

    fn pooling_gain(&self, event: usize, first: u32, second: u32) -> f64 {
        let (first, second) = (u64::from(first), u64::from(second));
        self.term(event, first + second) - self.term(event, first) - self.term(event, second)
    }
}

/// Stirling's series, whose error is under 1e-9 past the table.
#[inline]
fn ln_gamma(x: f64) -> f64 {
    (x - 0.5) * x.ln() - x + 1.0 / (12.0 * x)
}

/// One beam search on unlabelled traces.
pub struct TraceMerge<'a> {
    /// The prior. Its last event is the end of a trace.
    pub prior: &'a Dirichlet,
    /// The hypotheses kept at each step.
    pub width: usize,
    /// The most states allowed.
    pub max_states: usize,
    /// A node that fewer traces reach is always merged.
    pub least_visits: u32,
    /// Varies the order of nodes of about equal weight. Zero leaves it alone.
    pub shuffle: u32,
}

impl TraceMerge<'_> {
    /// The arcs of the likeliest machine, and the work done, in microseconds. Some arcs may be missing.
    ///
    /// `traces` are distinct and sorted, each with its end and with how often it occurs.
    pub fn run(&self, traces: &[(&[Symbol], u32)], budget: &Budget) -> Result<(Transitions, u64), Spent> {
        let symbols = self.prior.terms.len() - 1;
        let nodes = tree(traces, symbols, &mut budget.meter())?;
        let beam = Beam {
            evidence: self,
            width: self.width,
            max_states: self.max_states,
            learnable: (nodes.len() as f64).sqrt().max(2.0),
            allowance: f64::INFINITY,
            must_fit: true,
            deepest_dip: f64::INFINITY,
            given_arcs: 0,
            shuffle: self.shuffle,
        };
        Ok(beam.search(Fold::of_nodes(nodes, vec![ROOT], symbols, true), budget))
    }
}

fn tree(traces: &[(&[Symbol], u32)], symbols: usize, meter: &mut Meter) -> Result<Nodes, Spent> {
    let common = |at: usize| match (at.checked_sub(1), traces.get(at)) {
        (Some(before), Some((trace, _))) => traces[before].0.iter().zip(*trace).take_while(|(a, b)| a == b).count(),
        _ => 0,
    };
    let kept = |at: usize| match traces[at] {
        (trace, 1) => trace.len().min(common(at).max(common(at + 1)) + LONE_STEPS),
        (trace, _) => trace.len(),
    };
    let mut nodes = Nodes::blank(1 + (0..traces.len()).map(|at| kept(at) - common(at)).sum::<usize>(), symbols, meter)?;
    let mut unused = ROOT + 1;
    for (at, &(trace, count)) in traces.iter().enumerate() {
        meter.count(trace.len())?;
        let mut node = ROOT;
        for symbol in trace[..kept(at)].iter().map(|symbol| symbol.index() as u32) {
            if nodes.child(node, symbol) == ABSENT {
                nodes[unused].symbol = symbol;
                nodes.attach(node, unused);
                unused += 1;
            }
            nodes[node].weight += count;
            node = nodes.child(node, symbol);
            nodes[node].tally.margin += count;
        }
    }
    Ok(nodes)
}

impl Evidence for TraceMerge<'_> {
    /// Without this veto, the many nodes that any merge explains would outvote the one pair that differs.
    const WORST_MEETING: f32 = -8.0;

    #[inline]
    fn join(&self, kept: &mut Node, dissolved: &Node, _: impl FnOnce(u32, u32)) -> f32 {
        kept.tally.margin += dissolved.tally.margin;
        0.0
    }

    #[inline]
    fn meet(&self, nodes: &Nodes, kept: u32, dissolved: u32) -> Option<f32> {
        let pooled = |child: u32| {
            let Node { symbol, tally, .. } = nodes[child];
            self.prior.pooling_gain(symbol as usize, nodes[nodes.child(kept, symbol)].tally.margin, tally.margin)
        };
        let visits = self.prior.pooling_gain(self.prior.terms.len() - 1, nodes[kept].weight, nodes[dissolved].weight);
        Some((nodes.children(dissolved).map(pooled).sum::<f64>() - visits) as f32)
    }

    fn screen(&self, screen: &mut Screen, fold: &Fold, blue: u32, meter: &mut Meter) -> Result<usize, Spent> {
        let steps = 8 * fold.reds.len() * (1 + fold.nodes.children(blue).count());
        meter.count(steps)?;
        screen.gains.clear();
        screen.gains.extend(fold.reds.iter().filter_map(|&red| self.meet(&fold.nodes, red, blue)));
        screen.is_whole = false;
        Ok(steps)
    }

    fn may_promote(&self, blue: &Node) -> bool {
        blue.weight >= self.least_visits
    }
}

#[cfg(test)]
mod tests {
    use std::collections::BTreeMap;

    use proptest::prelude::*;
    use rand::RngExt;

    use super::super::fold::Decision;
    use super::*;
    use crate::tests::{cases, unmetered};

    const SHARES: [f64; 3] = [0.5, 0.3, 0.2];

    /// Predicts each event from those before it at the same node, where a node is a state or else a way out of one.
    fn slow_likelihood(traces: &[(&[Symbol], u32)], arcs: &Transitions) -> f64 {
        let (mut counts, mut nats) = (BTreeMap::<_, [f64; 3]>::new(), 0.0);
        for &(trace, _) in traces.iter().flat_map(|trace| std::iter::repeat_n(trace, trace.1 as usize)) {
            let (mut state, mut beyond) = (arcs.start(), Vec::new());
            for &event in trace {
                let seen = counts.entry((state, beyond.clone())).or_default();
                nats += ((seen[event.index()] + 2.0 * SHARES[event.index()]) / (seen.iter().sum::<f64>() + 2.0)).ln();
                seen[event.index()] += 1.0;
                match arcs.next(state, event).filter(|_| beyond.is_empty()) {
                    Some(next) => state = next,
                    None => beyond.push(event),
                }
            }
        }
        nats
    }

    proptest! {
        #![proptest_config(cases(100))]

        #[test]
        fn a_merge_gains_the_change_in_likelihood(
            drawn in prop::collection::btree_map(prop::collection::vec(0..2usize, 0..7), 1..200u32, 1..12),
            seed in any::<u64>(),
        ) {
            let ended = |events: Vec<usize>| events.into_iter().chain([2]).map(Symbol::new).collect::<Vec<_>>();
            let owned: BTreeMap<_, _> = drawn.into_iter().map(|(events, count)| (ended(events), count)).collect();
            let traces: Vec<_> = owned.iter().map(|(trace, &count)| (&trace[..], count)).collect();
            let (prior, meter, rng) = (&Dirichlet::new(&SHARES, 2.0), &mut unmetered(), &mut base::seeded(seed, &[]));
            let merge = TraceMerge { prior, width: 1, max_states: 9, least_visits: 1, shuffle: 0 };
            let (mut fold, mut path) = (Fold::of_nodes(tree(&traces, 3, meter)?, vec![ROOT], 3, true), Vec::new());
            loop {
                let Some((arc, _)) = fold.blues().next() else { break };
                let before = slow_likelihood(&traces, &fold.transitions(&path));
                let decision = Decision { arc, target: rng.random_range(0..=fold.reds.len() as u32) };
                let gain = fold.weigh(decision, &merge, true, &mut 0, meter)?.unwrap();
                path.push(decision);
                fold.go_to(&path, &merge, meter)?;
                prop_assert!((slow_likelihood(&traces, &fold.transitions(&path)) - before - f64::from(gain)).abs() < 0.01);
            }
        }
    }
}
