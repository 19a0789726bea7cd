//! The machines proposed for a network, and the choice among them.

use automata::{Machine, MachineError, Sample, Signature, StateId, Transitions};
use base::{Budget, Symbol};
use extract::{Clusters, Observed, Weighed, minimise, prune_by};
use serde::Serialize;

use super::DistilSettings;
use crate::jobs::JobError;
use crate::{Job, Method, Settings};

/// The state vectors that are clustered.
pub const MOST_VECTORS: usize = 8192;
/// An error well below this is as good as none.
const NEGLIGIBLE_ERROR: f64 = 0.002;
/// However small it is, a machine may give up only this share of what the most faithful one explains.
const MOST_GIVEN_UP: f64 = 0.1;
/// Pruning goes on under these multiples of the simplicity, since a fault may take several states that fall together.
const PRUNING_PRESSURES: [f64; 3] = [1.0, 2.0, 4.0];
/// The learner is first given one in so many of the strings.
const SHORT_PARTS: [usize; 4] = [32, 16, 8, 4];
const LEARNER_ROUNDS: u64 = 4;
const LEARNER_SYMBOLS: usize = 500_000;

/// Where a machine came from, before it was pruned.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, strum::Display)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum Proposer {
    /// Clustering the network's states.
    #[strum(to_string = "clustering")]
    Clusters,
    /// A breadth-first search of its states.
    #[strum(to_string = "exploring the states")]
    Exploration,
    /// The noise-tolerant learner, from its labels.
    #[strum(to_string = "state merging")]
    Merge,
}

#[derive(Clone)]
pub struct Candidate {
    /// A minimal Moore machine, whose outputs are numbered as the network's labels.
    pub machine: Machine,
    pub proposer: Proposer,
    pub error: f64,
    is_pruned: bool,
}

/// The clustering whose machine was best.
pub struct Clustering {
    pub count: usize,
    pub owners: Vec<usize>,
}

pub struct Field<'a> {
    settings: &'a DistilSettings,
    budget: &'a Budget,
    /// It gains any label that the network gives for the first time.
    pub signature: Signature,
    /// Strings that no proposer has seen.
    pub judge: Weighed,
    /// What the network says of the empty string, even where that is not to be trusted.
    pub empty_label: Option<Symbol>,
    /// The first has one state.
    pub candidates: Vec<Candidate>,
}

impl<'a> Field<'a> {
    pub fn new(
        signature: Signature,
        judge: Observed,
        settings: &'a DistilSettings,
        budget: &'a Budget,
    ) -> Result<Self, MachineError> {
        let loops = Transitions::from_fn(1, signature.inputs().len(), |state, _| Some(state));
        let constant = judge.fitted(&signature, loops)?;
        let (judge, candidates) = (Weighed::new(judge), Vec::new());
        let mut field = Self { settings, budget, signature, judge, empty_label: None, candidates };
        field.propose(&constant, Proposer::Clusters)?;
        Ok(field)
    }

    pub fn propose(&mut self, machine: &Machine, proposer: Proposer) -> Result<(), MachineError> {
        let candidate = self.judged(machine, proposer)?;
        self.admit(candidate);
        Ok(())
    }

    fn admit(&mut self, candidate: Candidate) {
        if self.candidates.iter().all(|known| known.machine != candidate.machine) {
            self.candidates.push(candidate);
        }
    }

    fn judged(&self, machine: &Machine, proposer: Proposer) -> Result<Candidate, MachineError> {
        let mut machine = minimise(machine);
        if self.judge.observed.labels[0].is_none() {
            machine = without_own_start(machine, self.empty_label)?;
        }
        Ok(Candidate { error: self.judge.error(&machine), machine, proposer, is_pruned: false })
    }

    /// Judges every candidate anew, on other strings.
    pub fn rejudge(&mut self, judge: Observed) {
        self.judge = Weighed::new(judge);
        self.candidates.iter_mut().for_each(|candidate| candidate.error = self.judge.error(&candidate.machine));
    }

    /// What a machine of some error and size costs. The lesser is the better.
    fn cost(&self, pressure: f64) -> impl Fn(f64, usize) -> (usize, f64, f64) + use<> {
        let least = self.candidates.iter().map(|candidate| candidate.error).fold(f64::INFINITY, f64::min);
        let ceiling = least + MOST_GIVEN_UP * (self.candidates[0].error - least);
        let (most, simplicity) = (self.settings.max_states.unwrap_or(usize::MAX), pressure * self.settings.simplicity);
        move |error, states| {
            let balance = (error + NEGLIGIBLE_ERROR).ln() + simplicity * (states as f64).ln();
            (states.saturating_sub(most), (error - ceiling).max(0.0), balance)
        }
    }

    /// The position of the cheapest of some candidates.
    fn cheapest(&self, candidates: &[Candidate]) -> usize {
        let cost = self.cost(1.0);
        let of = |place: usize| cost(candidates[place].error, candidates[place].machine.state_count());
        (0..candidates.len()).fold(0, |best, place| if of(place) < of(best) { place } else { best })
    }

    pub fn choice(&self) -> Candidate {
        self.candidates[self.cheapest(&self.candidates)].clone()
    }

    /// Tries ever more clusters, and proposes the most faithful machine and the cheapest.
    pub fn cluster(&mut self, clusters: &mut Clusters, studied: &Observed) -> Result<Clustering, MachineError> {
        let (mut found, mut clusterings) = (Vec::<Candidate>::new(), Vec::new());
        loop {
            let candidate =
                self.judged(&studied.fitted(&self.signature, clusters.transitions())?, Proposer::Clusters)?;
            let is_exact = candidate.error == 0.0;
            if found.last().is_none_or(|best| candidate.error < best.error) {
                found.push(candidate);
                clusterings.push(Clustering { count: clusters.count(), owners: clusters.owners().to_vec() });
            }
            if is_exact || clusters.count() >= self.settings.max_clusters || !clusters.grow(self.budget) {
                break;
            }
        }
        found.last().into_iter().for_each(|faithful| self.admit(faithful.clone()));
        let cheapest = self.cheapest(&found);
        self.admit(found.swap_remove(cheapest));
        Ok(clusterings.swap_remove(cheapest))
    }

    /// Learns from ever more of the shortest strings. They show a network at its best, and longer ones show more states.
    pub fn learn_from_short(&mut self, studied: &Observed) -> Result<(), JobError> {
        SHORT_PARTS.into_iter().try_for_each(|part| self.learn(studied, studied.labels.len() / part))
    }

    /// Proposes what the noise-tolerant learner makes of the labels of the `most` shortest strings.
    pub fn learn(&mut self, studied: &Observed, most: usize) -> Result<(), JobError> {
        let (mut sample, mut size) = (Sample::new(self.signature.clone()), 0);
        for (node, length) in studied.lengths().into_iter().enumerate().take(most) {
            if let Some(label) = studied.labels[node].filter(|_| size < LEARNER_SYMBOLS) {
                sample.push(&studied.tree.word(node), &[label])?;
                size += length;
            }
        }
        if sample.is_empty() || self.budget.is_spent() {
            return Ok(());
        }
        let (rounds, seed) = (Some(LEARNER_ROUNDS), self.settings.seed);
        let settings = Settings { method: Method::Merge, rounds, seed, estimate: false, ..Settings::default() };
        let learned =
            Job::new(&sample, &settings).budget(self.budget.share(0.5)).run().map_err(JobError::unsuitable)?;
        Ok(self.propose(&learned.machine.with_guesses(|_, _| false), Proposer::Merge)?)
    }

    /// Adds what is left of each new candidate when the states that do not pay for themselves are dropped.
    pub fn prune(&mut self) -> Result<(), MachineError> {
        for place in 0..self.candidates.len() {
            if std::mem::replace(&mut self.candidates[place].is_pruned, true) {
                continue;
            }
            let mut candidate = self.candidates[place].clone();
            for pressure in PRUNING_PRESSURES {
                let (cost, observed) = (self.cost(pressure), &self.judge.observed);
                let score = |it: &Machine| cost(self.judge.error(it), it.transitions().reachable().len());
                let refit = |arcs| observed.fitted(&self.signature, arcs);
                let pruned = prune_by(&candidate.machine, &observed.tree, &score, &refit, self.budget)?.machine;
                candidate = Candidate { is_pruned: true, ..self.judged(&pruned, candidate.proposer)? };
                self.admit(candidate.clone());
            }
        }
        for Candidate { machine, proposer, error, .. } in &self.candidates {
            tracing::debug!("{proposer} gives {} states, with an error of {error:.5}", machine.state_count());
        }
        Ok(())
    }

    /// `machine` with the labels that are known by now.
    pub fn current(&self, machine: &Machine) -> Result<Machine, MachineError> {
        Machine::new(self.signature.clone(), machine.transitions().clone(), machine.outputs().to_vec())
    }
}

/// Where the empty string has no sure label, a start that no arc enters gives way to a state with the same arcs. If there
/// is none, it takes the `unsure` label.
fn without_own_start(machine: Machine, unsure: Option<Symbol>) -> Result<Machine, MachineError> {
    let (arcs, start, mut outputs) = (machine.transitions(), machine.start(), machine.outputs().to_vec());
    if arcs.arcs().any(|(.., to)| to == start) {
        return Ok(machine);
    }
    let has_same_arcs = |state: StateId| arcs.symbols().all(|on| arcs.next(state, on) == arcs.next(start, on));
    let twins = arcs.states().filter(|&state| state != start && has_same_arcs(state));
    let new_start = twins.min_by_key(|&twin| machine.state_output(twin) != unsure).unwrap_or(start);
    outputs[start.index()] = unsure.unwrap_or(outputs[start.index()]);
    Ok(minimise(&Machine::new(machine.signature().clone(), arcs.clone().starting_at(new_start), outputs)?))
}
