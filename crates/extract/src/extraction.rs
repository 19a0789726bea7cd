//! From a system's state vectors to an automaton: Table 2 of Frasconi, Gori, Maggini and Soda (1996).
//!
//! The number of clusters K grows until two centres come closer than the cluster distance, and the clustering for
//! K − 1 gives the states. Since K only grows, one run serves every distance from the first down to zero.

use automata::{Evidence, Kind, Machine, MachineError, PrefixTree, StateId, Transitions};
use base::{Budget, SettingError, limits};
use serde::{Deserialize, Serialize};

use crate::kmeans::KMeans;
use crate::points::{Points, squared_distance};
use crate::{Dynamics, minimise};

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
    finished: bool,
}

impl<'a, D: Dynamics + ?Sized> Extractions<'a, D> {
    /// Runs `tree` through `dynamics`, which must have the tree's signature. There is at least one extraction, even
    /// when the budget is spent.
    pub fn new(dynamics: &'a D, tree: &'a PrefixTree, settings: &Settings, budget: &'a Budget) -> Self {
        let clusters = KMeans::new(Points::visited(dynamics, tree, settings.max_points.max(1)));
        let (max_clusters, distance) = (settings.max_clusters, settings.cluster_distance);
        Self { dynamics, tree, budget, clusters, max_clusters, distance, explore: settings.explore, finished: false }
    }

    /// The distances between vectors computed so far: a count of work that no clock affects.
    pub fn comparisons(&self) -> u64 {
        self.clusters.comparisons
    }

    /// Steps 5 to 7: arcs and outputs come from the centres themselves.
    fn automaton(&self, centres: &mut Vec<Vec<f32>>, reach: f64) -> Result<Machine, MachineError> {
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
        let mut done = 0;
        while let Some(state) = centres.get(done).map(|centre| widened(centre)) {
            done += 1;
            limits::MACHINE_ARCS.check(done * signature.inputs().len())?;
            outputs.extend((!is_mealy).then(|| self.dynamics.output(&state)));
            for symbol in signature.inputs().symbols() {
                self.dynamics.step(&state, symbol, &mut next);
                outputs.extend(is_mealy.then(|| self.dynamics.output(&next)));
                targets.push(place(centres, &next));
            }
        }
        let mut targets = targets.into_iter();
        let transitions = Transitions::from_fn(done, signature.inputs().len(), |_, _| targets.next());
        Machine::new(signature.clone(), transitions.starting_at(start), outputs)
    }
}

impl<D: Dynamics + ?Sized> Iterator for Extractions<'_, D> {
    type Item = Result<Extraction, MachineError>;

    fn next(&mut self) -> Option<Self::Item> {
        if self.finished {
            return None;
        }
        let cluster_distance = self.distance;
        let (mut centres, owners) = loop {
            let before = (self.clusters.centres.clone(), self.clusters.owners.clone());
            self.finished = before.0.len() >= self.max_clusters || self.budget.is_spent() || !self.clusters.grow();
            self.distance = self.distance.min(self.clusters.separation());
            if self.finished || self.distance < cluster_distance {
                break before;
            }
        };
        Some(self.automaton(&mut centres, cluster_distance).map(|unminimised| {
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
