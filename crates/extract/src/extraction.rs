//! From a system's state vectors to an automaton: Table 2 of Frasconi, Gori, Maggini and Soda (1996).
//!
//! The number of clusters K grows until two centres come closer than the cluster distance, and the clustering for K − 1
//! gives the states. Since K only grows, one run serves every distance from the first down to zero. Each K costs one
//! k-means run, and one step of the system for each centre and symbol.

use std::time::Duration;

use automata::{Evidence, Kind, Machine, MachineError, PrefixTree, StateId, Transitions};
use base::{Budget, SettingError, Spent, limits};
use serde::{Deserialize, Serialize};

use crate::kmeans::KMeans;
use crate::points::{Points, squared_distance};
use crate::{Dynamics, minimise};

/// How long the arcs of a clustering may still take once the budget is spent. It is a time and not a count, since
/// the cost of a system's step is unknown.
const CLOSING_TIME: Duration = Duration::from_millis(250);

/// How state vectors are clustered.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct Settings {
    /// The least distance between two centres to try first: the paper's d_c.
    pub cluster_distance: f64,
    /// The most clusters to try.
    pub max_clusters: usize,
    /// The most state vectors to cluster. From a larger sample, this many are picked.
    pub max_points: usize,
    /// Whether a step that lands farther than the cluster distance from every centre founds a cluster there. That
    /// finds states which the sample never reaches. Table 2 does not do it.
    pub explore: bool,
}

impl Default for Settings {
    fn default() -> Self {
        Self { cluster_distance: 0.6, max_clusters: 256, max_points: 16_384, explore: false }
    }
}

impl Settings {
    /// Refuses a setting outside its range.
    pub fn check(&self) -> Result<(), SettingError> {
        let distance = self.cluster_distance;
        SettingError::require(distance > 0.0 && distance.is_finite(), "cluster_distance", distance, "above 0")?;
        SettingError::require((1..=4096).contains(&self.max_clusters), "max_clusters", self.max_clusters, "1 to 4096")?;
        SettingError::require(self.max_points >= 1, "max_points", self.max_points, "at least 1")
    }
}

/// The state vectors that one state of an extracted machine stands for.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Cluster {
    /// Their mean.
    pub centre: Vec<f64>,
    /// Their standard deviation in each dimension.
    pub deviation: Vec<f64>,
    /// Their share of all the vectors. It is 0 for a cluster that exploring found.
    pub share: f64,
}

/// One clustering, and its automaton.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Extraction {
    /// The automaton, minimised.
    pub machine: Machine,
    /// The automaton with a state for each cluster.
    pub unminimised: Machine,
    /// The clusters, in the order of those states.
    pub clusters: Vec<Cluster>,
    /// The largest cluster distance, up to that of the settings, that gives this clustering.
    pub cluster_distance: f64,
}

/// The extractions of one system as the cluster distance falls. Each has more clusters than the one before.
pub struct Extractions<'a, D: ?Sized> {
    dynamics: &'a D,
    tree: &'a PrefixTree,
    budget: &'a Budget,
    clusters: KMeans,
    max_clusters: usize,
    distance: f64,
    explore: bool,
    started: bool,
    finished: bool,
}

impl<'a, D: Dynamics + ?Sized> Extractions<'a, D> {
    /// Runs `tree` through `dynamics`, which must have the tree's signature. There is at least one extraction, even
    /// when the budget is spent; if there is no time for its arcs, it has one state.
    pub fn new(dynamics: &'a D, tree: &'a PrefixTree, settings: &Settings, budget: &'a Budget) -> Self {
        let clusters = KMeans::new(Points::visited(dynamics, tree, settings.max_points.max(1), budget));
        let (max_clusters, distance) = (settings.max_clusters, settings.cluster_distance);
        Self {
            dynamics,
            tree,
            budget,
            clusters,
            max_clusters,
            distance,
            explore: settings.explore,
            started: false,
            finished: false,
        }
    }

    /// The distances between vectors computed so far: a count of work that no clock affects.
    pub fn comparisons(&self) -> u64 {
        self.clusters.comparisons
    }

    /// Adds a cluster, and lowers the distance to suit it. False if there can be no more.
    fn grow(&mut self) -> Result<bool, Spent> {
        self.budget.check()?;
        let meter = &mut self.budget.meter();
        let has_grown = self.clusters.centres.len() < self.max_clusters && self.clusters.grow(meter)?;
        self.distance = self.distance.min(self.clusters.separation(meter)?);
        Ok(has_grown)
    }

    /// One state that gives the initial output. It takes no step of the system.
    fn constant(&self) -> Result<Machine, MachineError> {
        let (signature, output) = (self.tree.signature(), self.dynamics.output(&self.dynamics.initial_state()));
        let loops = Transitions::from_fn(1, signature.inputs().len(), |state, _| Some(state));
        let slots = if signature.kind() == Kind::Mealy { loops.symbol_count() } else { 1 };
        Machine::new(signature.clone(), loops, vec![output; slots])
    }

    /// Steps 5 to 7: arcs and outputs come from the centres themselves. None if time ran out.
    fn automaton(&self, centres: &mut Vec<Vec<f32>>, reach: f64) -> Result<Option<Machine>, MachineError> {
        let (signature, is_mealy) = (self.tree.signature(), self.tree.signature().kind() == Kind::Mealy);
        let place = |centres: &mut Vec<Vec<f32>>, state: &[f64]| {
            let state: Vec<f32> = state.iter().map(|&x| x as f32).collect();
            let distances = centres.iter().map(|centre| squared_distance(centre, &state)).enumerate();
            let (nearest, distance) = distances.min_by(|a, b| a.1.total_cmp(&b.1)).unwrap_or_default();
            let is_new = self.explore && f64::from(distance) > reach * reach && centres.len() < self.max_clusters;
            if is_new && !self.budget.is_spent() {
                centres.push(state);
                return StateId::new(centres.len() - 1);
            }
            StateId::new(nearest)
        };
        let (mut next, mut targets, mut outputs) = (self.dynamics.initial_state(), Vec::new(), Vec::new());
        let start = place(centres, &next);
        let (mut done, mut closing) = (0, None);
        while let Some(state) = centres.get(done).map(|centre| widened(centre)) {
            done += 1;
            limits::MACHINE_ARCS.check(done * signature.inputs().len())?;
            outputs.extend((!is_mealy).then(|| self.dynamics.output(&state)));
            for symbol in signature.inputs().symbols() {
                if self.budget.is_spent() && closing.get_or_insert_with(|| Budget::of(CLOSING_TIME)).is_spent() {
                    return Ok(None);
                }
                self.dynamics.step(&state, symbol, &mut next);
                outputs.extend(is_mealy.then(|| self.dynamics.output(&next)));
                targets.push(place(centres, &next));
            }
        }
        let mut targets = targets.into_iter();
        let transitions = Transitions::from_fn(done, signature.inputs().len(), |_, _| targets.next());
        Machine::new(signature.clone(), transitions.starting_at(start), outputs).map(Some)
    }
}

impl<D: Dynamics + ?Sized> Iterator for Extractions<'_, D> {
    type Item = Result<Extraction, MachineError>;

    fn next(&mut self) -> Option<Self::Item> {
        if self.finished {
            return None;
        }
        let cluster_distance = self.distance;
        let (mut centres, mut owners) = loop {
            let before = (self.clusters.centres.clone(), self.clusters.owners.clone());
            self.finished = self.grow() != Ok(true);
            if self.finished || self.distance < cluster_distance {
                break before;
            }
        };
        let mut automaton = self.automaton(&mut centres, cluster_distance).transpose();
        self.finished |= automaton.is_none();
        if !std::mem::replace(&mut self.started, true) && automaton.is_none() {
            centres.truncate(1);
            owners.fill(0);
            automaton = Some(self.constant());
        }
        Some(automaton?.map(|unminimised| {
            let clusters = describe(&self.clusters.points, &centres, &owners);
            Extraction { machine: minimise(&unminimised), unminimised, clusters, cluster_distance }
        }))
    }
}

fn widened(vector: &[f32]) -> Vec<f64> {
    vector.iter().copied().map(f64::from).collect()
}

fn describe(points: &Points, centres: &[Vec<f32>], owners: &[usize]) -> Vec<Cluster> {
    let blank = |centre: &Vec<f32>| Cluster { centre: widened(centre), deviation: vec![0.0; centre.len()], share: 0.0 };
    let mut clusters: Vec<Cluster> = centres.iter().map(blank).collect();
    for (point, &owner) in owners.iter().enumerate() {
        let (cluster, weight) = (&mut clusters[owner], f64::from(points.weights[point]));
        cluster.share += weight;
        for ((sum, centre), &x) in cluster.deviation.iter_mut().zip(&cluster.centre).zip(points.get(point)) {
            *sum += weight * (f64::from(x) - centre).powi(2);
        }
    }
    let total: f64 = clusters.iter().map(|cluster| cluster.share).sum();
    for cluster in &mut clusters {
        cluster.deviation.iter_mut().for_each(|sum| *sum = (*sum / cluster.share.max(1.0)).sqrt());
        cluster.share /= total;
    }
    clusters
}

/// Lowers the cluster distance until the automaton fits `tree`. If none does, gives the first with fewest mistakes.
pub fn extract(
    dynamics: &(impl Dynamics + ?Sized),
    tree: &PrefixTree,
    settings: &Settings,
    budget: &Budget,
) -> Result<Extraction, MachineError> {
    let mut best: Option<(usize, Extraction)> = None;
    for extraction in Extractions::new(dynamics, tree, settings, budget) {
        let extraction = extraction?;
        if budget.closing_meter().count(tree.node_count()).is_err() {
            return Ok(best.map_or(extraction, |(_, best)| best));
        }
        let mistakes = Evidence::of(&extraction.machine, tree).mistakes;
        if mistakes == 0 {
            return Ok(extraction);
        }
        if best.as_ref().is_none_or(|(fewest, _)| mistakes < *fewest) {
            best = Some((mistakes, extraction));
        }
    }
    Ok(best.expect("there is always a first extraction").1)
}

#[cfg(test)]
mod tests {
    use std::cell::Cell;

    use automata::{generate, shortest_difference, tomita};
    use base::{Symbol, seeded};

    use super::*;

    /// A DFA whose states lie `gap` apart on a line, with a second coordinate that wanders a little.
    struct Line(Machine, f64);

    impl Line {
        fn state(&self, vector: &[f64]) -> StateId {
            StateId::new((vector[0] / self.1).round() as usize)
        }
    }

    impl Dynamics for Line {
        fn initial_state(&self) -> Vec<f64> {
            vec![0.0, 0.0]
        }

        fn step(&self, state: &[f64], symbol: Symbol, next: &mut [f64]) {
            next[0] = self.0.next(self.state(state), symbol).unwrap().index() as f64 * self.1;
            next[1] = (state[1] + symbol.index() as f64 * self.1 * 0.1) / 2.0;
        }

        fn output(&self, state: &[f64]) -> Symbol {
            self.0.state_output(self.state(state)).unwrap()
        }
    }

    fn tree_of(target: &Machine, longest: usize) -> PrefixTree {
        let words = generate::all_words(2, 0..=longest);
        PrefixTree::new(&generate::labelled(target, words, 0.0, &mut seeded(0, &[])).unwrap())
    }

    #[test]
    fn separate_states_become_one_cluster_each() {
        for target in (1..=7).filter_map(tomita::language) {
            let settings = Settings { max_points: 300, ..Settings::default() };
            let found = extract(&Line(target.clone(), 1.0), &tree_of(&target, 10), &settings, &Budget::unlimited());
            let found = found.unwrap();
            assert_eq!((found.clusters.len(), found.cluster_distance), (target.state_count(), 0.6));
            assert_eq!(shortest_difference(&found.machine, &target).unwrap(), None);
        }
    }

    #[test]
    fn exploring_finds_the_states_that_the_sample_misses() {
        let target = tomita::language(7).unwrap();
        let found = |explore| {
            let settings = Settings { explore, ..Settings::default() };
            extract(&Line(target.clone(), 1.0), &tree_of(&target, 1), &settings, &Budget::unlimited()).unwrap().machine
        };
        assert_ne!(found(false), minimise(&target));
        assert_eq!(found(true), minimise(&target));
    }

    /// A system that cancels its budget at a given step, and counts its steps.
    struct Interrupting(Line, Budget, usize, Cell<usize>);

    impl Dynamics for Interrupting {
        fn initial_state(&self) -> Vec<f64> {
            self.0.initial_state()
        }

        fn step(&self, state: &[f64], symbol: Symbol, next: &mut [f64]) {
            if self.3.replace(self.3.get() + 1) == self.2 {
                self.1.cancel();
            }
            self.0.step(state, symbol, next);
        }

        fn output(&self, state: &[f64]) -> Symbol {
            self.0.output(state)
        }
    }

    #[test]
    fn few_steps_follow_a_spent_budget_and_a_finished_clustering_is_kept() {
        let target = tomita::language(4).unwrap();
        let tree = tree_of(&target, 8);
        for (cancelled_at, states) in [(100, 1), (tree.node_count(), 4)] {
            let system = Interrupting(Line(target.clone(), 1.0), Budget::unlimited(), cancelled_at, Cell::new(0));
            let found = extract(&system, &tree, &Settings::default(), &system.1).unwrap();
            assert_eq!((found.clusters.len(), found.machine.state_count()), (states, states));
            assert!(system.3.get() < cancelled_at + 20);
        }
    }

    #[test]
    fn the_distance_falls_until_the_machine_fits() {
        let target = tomita::language(4).unwrap();
        let found =
            extract(&Line(target.clone(), 0.1), &tree_of(&target, 6), &Settings::default(), &Budget::unlimited());
        let found = found.unwrap();
        assert!(found.cluster_distance < 0.2);
        assert_eq!(found.machine, minimise(&target));
    }
}
