//! How many of the labels that a machine disputes are wrong, and how many are its own mistakes.
//!
//! Wrong labels are taken to fall anywhere with one chance, and a machine's mistakes to gather: at an arc that leads
//! astray, or on paths that few examples take. So groups of labels in which disputes are significantly common are set
//! aside, one at a time, by a likelihood-ratio test, and the rate among the rest is the noise. Strings that occur more
//! than once measure the noise directly. It takes time in proportion to the symbols of the sample.

use automata::{Evidence, Kind, Machine, Predictor, PrefixTree, Sample};
use rustc_hash::FxHashMap;

use super::estimate::wilson_interval;
use super::part;

/// A group is set aside if chance would give so many disputes in one of all the groups about once in e² samples.
const SIGNIFICANT_NATS: f64 = 2.0;
/// With less trust in the machine than this, there may be no noise at all.
const LEAST_TRUST: f64 = 0.9;
const JUDGED_SYMBOLS: usize = 1_000_000;
const MOST_GROUPS_SET_ASIDE: usize = 100;
/// A step of a trace belongs to the groups of this many arcs, its own included.
const ARCS_OF_A_STEP: usize = 3;

/// The chance that a label is wrong: a best guess, and the range that the sample leaves open.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(super) struct NoiseRate {
    pub least: f64,
    pub likeliest: f64,
    pub most: f64,
}

impl NoiseRate {
    /// `distinct` has each string once, and `tree` has the repeats too. `trust` is the belief that the machine has
    /// no evenly spread mistakes.
    pub fn of(machine: &Machine, distinct: &Sample, tree: &PrefixTree, trust: f64) -> Self {
        let mut labels = labels_in_groups(machine, distinct, true);
        let has_own_mistakes = set_aside_own_mistakes(&mut labels);
        let disputed = labels.iter().filter(|label| label.is_disputed).count();
        let rate = disputed as f64 / labels.len().max(1) as f64;
        let most = if disputed == 0 { 0.0 } else { wilson_interval(rate, labels.len())[1] };
        // Mistakes that were found make it likely that others, too thinly spread, were not.
        let least = if has_own_mistakes || trust < LEAST_TRUST { 0.0 } else { rate / 2.0 };
        let [low, high] = among_repeats(tree);
        let (least, most) = (least.clamp(low, high), most.clamp(low, high));
        Self { least, likeliest: (trust * rate).clamp(least, most), most }
    }
}

/// A set of labels in which a machine's mistakes may gather.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
enum Group {
    /// Those whose strings take this arc.
    Arc(usize),
    /// Those whose strings end in this state.
    State(usize),
    /// Those for which the machine gives this output.
    Output(usize),
    /// Those whose strings take an arc that has fewer uses than 2 to this power.
    RarerThan(u32),
}

struct Label {
    is_disputed: bool,
    groups: Vec<Group>,
}

/// Whether the labels that `machine` disputes gather anywhere, as noise would not.
pub(super) fn has_own_mistakes(machine: &Machine, sample: &Sample) -> bool {
    set_aside_own_mistakes(&mut labels_in_groups(machine, &part::thinned(sample, JUDGED_SYMBOLS), false))
}

/// A machine that has gone astray disputes many steps of a trace, so a rate is found from those up to the first.
fn labels_in_groups(machine: &Machine, sample: &Sample, stops_at_dispute: bool) -> Vec<Label> {
    let (uses, transitions) = (Evidence::of_sample(machine, sample).arc_uses, machine.transitions());
    let most_uses = uses.iter().max().map_or(0, |most| most.max(&1).ilog2());
    let (mut labels, mut answers) = (Vec::new(), Vec::new());
    for example in sample.examples() {
        answers.clear();
        machine.run(example.input(), &mut answers);
        let (mut state, mut arcs, mut rarest) = (machine.start(), Vec::new(), usize::MAX);
        for (length, given, _) in example.observations() {
            for &symbol in &example.input()[arcs.len()..length] {
                let arc = transitions.arc_index(state, symbol);
                arcs.push(arc);
                (rarest, state) = (rarest.min(uses[arc]), machine.next(state, symbol).unwrap_or(state));
            }
            let first = if machine.kind() == Kind::Mealy { length.saturating_sub(ARCS_OF_A_STEP) } else { 0 };
            let mut groups: Vec<Group> = arcs[first..].iter().copied().map(Group::Arc).collect();
            groups.extend((rarest.max(1).ilog2() + 1..=most_uses).map(Group::RarerThan));
            groups.push(Group::State(state.index()));
            groups.extend(answers[length].map(|output| Group::Output(output.index())));
            groups.sort_unstable();
            groups.dedup();
            let is_disputed = answers[length] != Some(given);
            labels.push(Label { is_disputed, groups });
            if is_disputed && stops_at_dispute {
                break;
            }
        }
    }
    labels
}

/// Whether there were any.
fn set_aside_own_mistakes(labels: &mut Vec<Label>) -> bool {
    let (mut all, mut groups) = (Disputes::default(), FxHashMap::<Group, Disputes>::default());
    for label in labels.iter() {
        all.add(label, 1.0);
        label.groups.iter().for_each(|&group| groups.entry(group).or_default().add(label, 1.0));
    }
    let (count, threshold) = (labels.len(), (groups.len() as f64).ln() + SIGNIFICANT_NATS);
    for _ in 0..MOST_GROUPS_SET_ASIDE {
        let excesses = groups.iter().map(|(&group, own)| (own.excess_within(all), group));
        let worst = excesses.max_by(|a, b| a.0.total_cmp(&b.0).then(a.1.cmp(&b.1)));
        let Some((_, worst)) = worst.filter(|&(excess, _)| excess > threshold) else { break };
        for label in labels.extract_if(.., |label| label.groups.binary_search(&worst).is_ok()) {
            all.add(&label, -1.0);
            label.groups.iter().for_each(|&group| groups.entry(group).or_default().add(&label, -1.0));
        }
    }
    labels.len() < count
}

#[derive(Clone, Copy, Default)]
struct Disputes {
    labels: f64,
    disputed: f64,
}

impl Disputes {
    fn add(&mut self, label: &Label, weight: f64) {
        self.labels += weight;
        self.disputed += weight * f64::from(label.is_disputed);
    }

    /// The log-likelihood, at their own rate.
    fn likelihood(self) -> f64 {
        let part = |count: f64| if count > 0.0 { count * (count / self.labels).ln() } else { 0.0 };
        part(self.disputed) + part(self.labels - self.disputed)
    }

    /// The nats gained by giving these labels a higher rate than the rest of `all`.
    fn excess_within(self, all: Self) -> f64 {
        let rest = Self { labels: all.labels - self.labels, disputed: all.disputed - self.disputed };
        let is_higher = self.disputed * rest.labels > rest.disputed * self.labels;
        if is_higher { self.likelihood() + rest.likelihood() - all.likelihood() } else { 0.0 }
    }
}

/// The range of the noise, by how often the labels of a string that occurs three times or more leave their majority.
fn among_repeats(tree: &PrefixTree) -> [f64; 2] {
    let (mut labels, mut minority) = (0, 0);
    for node in 0..tree.node_count() {
        let counts = tree.labels(node).iter().map(|seen| seen.count as usize);
        let (all, most) = (counts.clone().sum::<usize>(), counts.max().unwrap_or(0));
        if all >= 3 {
            (labels, minority) = (labels + all, minority + all - most);
        }
    }
    // Repeats that never differ may be copies of one label, right or wrong.
    if minority == 0 && tree.signature().kind() != Kind::Mealy {
        return [0.0, 1.0];
    }
    wilson_interval(minority as f64 / labels.max(1) as f64, labels)
}

#[cfg(test)]
mod tests {
    use automata::{Signature, generate};
    use base::{Alphabet, Symbol, seeded};

    use super::*;

    fn rate(kind: Kind, noise: f64, spoil: bool) -> NoiseRate {
        let (signature, rng) = (Signature::new(kind, Alphabet::binary(), Alphabet::binary()), &mut seeded(3, &[]));
        let target = generate::random_machine(&signature, 30, rng).unwrap();
        let words = generate::distinct_words(2, 1..=14, seeded(4, &[])).take(4000);
        let sample = generate::labelled(&target, words, noise, rng).unwrap();
        let mut arcs = target.transitions().clone();
        if spoil {
            let deep = [0, 1, 1].iter().fold(target.start(), |state, &on| target.next(state, Symbol::new(on)).unwrap());
            arcs.set(deep, Symbol::new(0), Some(target.start()));
        }
        let machine = Machine::new(signature, arcs, target.outputs().to_vec()).unwrap();
        assert_eq!(automata::shortest_difference(&machine, &target).unwrap().is_some(), spoil);
        NoiseRate::of(&machine, &sample, &PrefixTree::new(&sample), 1.0)
    }

    #[test]
    fn noise_is_told_from_a_wrong_arc() {
        for kind in [Kind::Dfa, Kind::Mealy] {
            for (noise, spoil) in [(0.0, false), (0.0, true), (0.05, false), (0.05, true)] {
                let found = rate(kind, noise, spoil);
                let holds = found.least <= noise && noise <= found.most && (found.likeliest - noise).abs() < 0.01;
                assert!(holds, "{kind} {noise} {spoil}: {found:?}");
            }
        }
    }
}
