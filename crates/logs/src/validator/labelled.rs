//! A DFA from how often each thing follows in a sample's accepted strings.
//!
//! Where those come at natural frequencies, what is never seen says more than the rejected strings do. These serve only
//! to prune or mend a few arcs, so they also measure how well the machine does on strings that it never saw.

use automata::{ACCEPT, Kind, Machine, PrefixTree, REJECT};
use base::{Budget, Symbol};
use induce::Dirichlet;

use super::mend::{accepts, mended};
use crate::counts::{Counts, NOWHERE, Variant};
use crate::learn::{Plan, Structure};
use crate::limits;
use crate::partition::Partition;

/// Fewer accepted strings show too little of what never happens.
const LEAST_ACCEPTED: usize = 100;
const MOST_SYMBOLS: usize = 1000;
/// The nats that a symbol must tell of the next one. In uniform strings it tells none.
const LEAST_DEPENDENCE: f64 = 0.01;
/// The share of the accepted strings that a greedy pass may leave alone on an arc.
const MOST_LONE: f64 = 0.25;
/// The tree of a larger sample has enough labels to go by.
const MOST_NODES: usize = 3_000_000;
const PRIOR_STRENGTH: f64 = 2.0;
/// Strings that are disowned bend a machine, so it is learned again without them, up to this many times in all.
const MOST_PASSES: usize = 3;
/// From this many rejected strings that no change keeps out, the sample is taken to have wrong labels.
const LEAST_NOISE: usize = 3;

/// A machine that the frequencies of the accepted strings vouch for.
#[derive(Clone, Debug)]
pub struct Validator {
    /// Complete, but not minimised.
    pub machine: Machine,
    /// The strings that it would have got wrong had they been held out, beside those that it does get wrong.
    pub lucky: usize,
    classes: Partition,
}

/// The distinct strings of one label, each with its end.
///
/// Each counts once. A sample holds a string with all its copies or not at all, and a machine would learn those gaps.
struct Strings(Vec<(Vec<Symbol>, u32)>);

impl Strings {
    fn of(tree: &PrefixTree, label: Symbol) -> Self {
        let end = Symbol::new(tree.signature().inputs().len());
        let string = |node: usize| {
            let commonest = tree.labels(node).iter().max_by_key(|seen| seen.count)?;
            (commonest.label == label).then(|| ([tree.word(node), vec![end]].concat(), 1))
        };
        let mut strings: Vec<_> = (0..tree.node_count()).filter_map(string).collect();
        strings.sort_unstable();
        Self(strings)
    }

    fn variants(&self) -> Vec<Variant<'_>> {
        self.0.iter().map(|(string, copies)| (&string[..], *copies)).collect()
    }
}

fn plan<'a>(tree: &'a PrefixTree, seed: u64, budget: &'a Budget) -> Plan<'a> {
    let names = tree.signature().inputs();
    Plan { names, max_states: limits::most_states(names.len() + 1), seed, budget, progress: &|_| {} }
}

impl Validator {
    /// Whether one greedy pass over the accepted strings gives a machine whose arcs they mostly share.
    pub fn is_promising(tree: &PrefixTree, seed: u64, budget: &Budget) -> bool {
        if !Self::suits(tree) {
            return false;
        }
        let strings = Strings::of(tree, ACCEPT);
        let accepted = strings.variants();
        accepted.len() >= LEAST_ACCEPTED && {
            let structure = plan(tree, seed, budget).search(&accepted, Some(1));
            (Routes::new(&structure, &[]).lone_arcs(&accepted).1 as f64) < MOST_LONE * accepted.len() as f64
        }
    }

    /// Whether this is a DFA's sample with enough accepted strings, whose symbols were not drawn at random.
    fn suits(tree: &PrefixTree) -> bool {
        let symbols = tree.signature().inputs().len();
        let has_enough =
            || tree.label_totals()[ACCEPT.index()] >= LEAST_ACCEPTED && tree.label_totals()[REJECT.index()] > 0;
        if tree.signature().kind() != Kind::Dfa
            || !(2..=MOST_SYMBOLS).contains(&symbols)
            || tree.node_count() > MOST_NODES
            || !has_enough()
        {
            return false;
        }
        let mut pairs = Counts::blank(symbols, symbols);
        for node in (1..tree.node_count()).filter(|&node| tree.parent(node) != 0) {
            pairs.counts[tree.symbol(tree.parent(node)).index() * symbols + tree.symbol(node).index()] +=
                tree.through(node) as u32;
        }
        let (totals, all) = (pairs.event_totals(), pairs.counts.iter().copied().map(f64::from).sum::<f64>());
        let of_row = |row: usize| {
            let (share, cells) = (pairs.visits(row) as f64 / all, pairs.row(row).iter().zip(&totals));
            let seen = cells.filter(|(count, _)| **count > 0).map(|(&count, &total)| (f64::from(count), total as f64));
            // Chance alone gains about half a nat for each cell.
            seen.map(|(count, total)| count * (count / (share * total)).ln() - 1.0).sum::<f64>()
        };
        (0..symbols).map(of_row).sum::<f64>() > LEAST_DEPENDENCE * all
    }

    /// Learns from a tree that [is promising](Self::is_promising). A spent budget gives the best machine so far.
    pub fn learn(tree: &PrefixTree, seed: u64, budget: &Budget) -> Option<Self> {
        let (plan, strings) = (plan(tree, seed, budget), [ACCEPT, REJECT].map(|label| Strings::of(tree, label)));
        let [mut accepted, rejected] = strings.each_ref().map(Strings::variants);
        accepted.first()?;
        let mut found = Self::of(plan.search(&accepted, None), &accepted, &rejected, tree)?;
        for _ in 1..MOST_PASSES {
            let before = accepted.len();
            accepted.retain(|&(string, _)| accepts(&found.machine, string));
            let again = (1..before).contains(&accepted.len()).then(|| plan.search(&accepted, None));
            let Some(again) = again.filter(|_| !budget.is_spent()) else { break };
            found = Self::of(again, &accepted, &rejected, tree)?;
        }
        Some(found)
    }

    fn of(structure: Structure, accepted: &[Variant], rejected: &[Variant], tree: &PrefixTree) -> Option<Self> {
        let mut pruned = pruned_arcs(&structure, accepted, rejected);
        let with = |pruned: &[bool]| {
            let support = Routes::new(&structure, pruned).support;
            mended(
                super::dfa(&structure.machine, &structure.classes, &support, tree.signature().clone()).ok()?,
                accepted,
                rejected,
            )
        };
        let ((mut machine, mut changes), prunings) =
            (with(&pruned)?, pruned.iter().filter(|&&is_pruned| is_pruned).count());
        let (lone_arcs, mut lone_strings) = Routes::new(&structure, &pruned).lone_arcs(accepted);
        // Where wrong labels are that common, a string that is alone on an arc is likelier to have one than to be rare.
        if rejected.iter().filter(|string| accepts(&machine, string.0)).count() >= lone_strings.max(LEAST_NOISE) {
            lone_arcs.into_iter().for_each(|arc| pruned[arc] = true);
            ((machine, changes), lone_strings) = (with(&pruned)?, 0);
        }
        Some(Self { machine, lucky: prunings + changes + lone_strings, classes: structure.classes })
    }

    /// The bits of the symbols of the accepted strings, given the states of any complete `machine`.
    ///
    /// Their ends are left out, since many samples have lengths that say nothing of the language.
    pub fn symbol_bits(&self, machine: &Machine, tree: &PrefixTree) -> f64 {
        let mut accepted = vec![0; tree.node_count()];
        let (states, mut counts) =
            (tree.states_in(machine.transitions()), Counts::blank(machine.state_count(), self.classes.width()));
        for node in (1..tree.node_count()).rev() {
            accepted[node] += tree.labels(node).iter().find(|seen| seen.label == ACCEPT).map_or(0, |seen| seen.count);
            accepted[tree.parent(node)] += accepted[node];
            if let Some(state) = states[tree.parent(node)] {
                counts.counts[state.index() * counts.width + self.classes.class_of(tree.symbol(node).index())] +=
                    accepted[node];
            }
        }
        let totals = counts.event_totals();
        let all = totals.iter().sum::<u64>() as f64 + totals.len() as f64;
        let shares = Vec::from_iter(totals.iter().map(|&total| (total as f64 + 1.0) / all));
        -counts.likelihood(&Dirichlet::new(&shares, PRIOR_STRENGTH)) / std::f64::consts::LN_2
    }
}

/// The ways of strings through the supported arcs of a machine.
struct Routes<'a> {
    structure: &'a Structure,
    support: Vec<bool>,
    pooled: Counts,
}

impl<'a> Routes<'a> {
    /// `pruned` marks arcs of classes. It may be empty.
    fn new(structure: &'a Structure, pruned: &[bool]) -> Self {
        let Structure { machine, classes, .. } = structure;
        let support = super::support(machine, classes, |_, arc| pruned.get(arc) != Some(&true));
        Self { structure, support, pooled: classes.pooled(machine) }
    }

    /// The different arcs of classes that `string` takes, its end too, if it is accepted.
    fn arcs(&self, string: &[Symbol]) -> Option<Vec<usize>> {
        let (Structure { machine, classes, .. }, mut state) = (self.structure, 0);
        let step = |symbol: &Symbol| {
            let from = Some(state as usize)
                .filter(|&from| state != NOWHERE && self.support[from * machine.width + symbol.index()])?;
            let arc = from * self.pooled.width + classes.class_of(symbol.index());
            state = self.pooled.targets[arc];
            Some(arc)
        };
        let mut arcs = string.iter().map(step).collect::<Option<Vec<_>>>()?;
        arcs.sort_unstable();
        arcs.dedup();
        Some(arcs)
    }

    /// The arcs that only one of the `accepted` strings takes, and the number of those strings.
    fn lone_arcs(&self, accepted: &[Variant]) -> (Vec<usize>, usize) {
        let (routes, mut users) =
            (accepted.iter().filter_map(|string| self.arcs(string.0)), vec![0; self.pooled.counts.len()]);
        routes.clone().flatten().for_each(|arc| users[arc] += 1);
        let strings = routes.filter(|arcs| arcs.iter().any(|&arc| users[arc] == 1)).count();
        ((0..users.len()).filter(|&arc| users[arc] == 1).collect(), strings)
    }
}

/// Marks each arc of a class that lets in more rejected strings than accepted ones.
fn pruned_arcs(structure: &Structure, accepted: &[Variant], rejected: &[Variant]) -> Vec<bool> {
    let routes = Routes::new(structure, &[]);
    let weighed = [(accepted, -1), (rejected, 1)]
        .into_iter()
        .flat_map(|(strings, sign)| strings.iter().map(move |&(string, copies)| (string, sign * i64::from(copies))));
    let mut let_in: Vec<(Vec<usize>, i64)> =
        weighed.filter_map(|(string, gain)| Some((routes.arcs(string)?, gain))).collect();
    let (mut gains, mut is_pruned) = (vec![0; routes.pooled.counts.len()], vec![false; routes.pooled.counts.len()]);
    let_in.iter().for_each(|(arcs, gain)| arcs.iter().for_each(|&arc| gains[arc] += gain));
    while let Some(worst) = (0..gains.len()).max_by_key(|&arc| gains[arc]).filter(|&arc| gains[arc] > 0) {
        is_pruned[worst] = true;
        for (arcs, gain) in let_in.extract_if(.., |(arcs, _)| arcs.binary_search(&worst).is_ok()) {
            arcs.iter().for_each(|&arc| gains[arc] -= gain);
        }
    }
    is_pruned
}
