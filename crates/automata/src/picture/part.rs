//! The part of a machine that a picture shows.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use base::Symbol;
use rustc_hash::FxHashSet;

use super::access::{Access, Arc};
use super::notation::legible;
use crate::{ExportError, Graph, StateId, Traffic, rough_percent};

/// A stochastic machine is drawn whole up to the first number of arcs, and by default never with more than the second.
const ARCS_DRAWN: [usize; 2] = [12, 45];
/// Between the two, it ends once its arcs carry this share of the events, and the next is taken by few traces.
const TRAFFIC_DRAWN: f64 = 0.98;
const FEW_TRACES: f64 = 0.02;
const NAMES_OFFERED: usize = 5;

/// What a picture shows. Start from the default, and change what you need.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct View {
    /// Only the arcs into the state of this name, and the states within `depth` steps of it.
    pub focus: Option<String>,
    /// Only the states within so many steps of the focus, or else of the start. With a focus, the default is 1.
    pub depth: Option<usize>,
    /// Only the arcs that were taken at least so often.
    pub min_count: Option<u64>,
    /// Every arc as an arrow, with whole names.
    pub full: bool,
}

impl View {
    pub(crate) const USUAL: &Self = &Self { focus: None, depth: None, min_count: None, full: false };
}

pub struct Part<'a> {
    pub graph: Graph<'a>,
    /// In rising order.
    pub states: Vec<StateId>,
    /// The focus, or else the start.
    pub root: StateId,
    /// Sentences on what is left out.
    pub captions: Vec<String>,
    /// For each state of the machine, whether the arcs that leave it are shown.
    is_open: Vec<bool>,
    busiest: Option<FxHashSet<Arc>>,
}

impl<'a> Part<'a> {
    pub fn of(graph: Graph<'a>) -> Result<Self, ExportError> {
        let (machine, view) = (graph.machine, graph.view);
        if view.min_count.is_some() && !graph.has_counts() {
            let cause = "`min_count=` needs to know how often each arc is taken, and a machine's file does not say";
            return Err(ExportError::unsuitable(cause, "give it to `fsmith learn`, which has the sample"));
        }
        let root = view.focus.as_deref().map_or(Ok(machine.start()), |name| state_called(graph, name))?;
        let (states, is_open) = (machine.transitions().states().collect(), vec![true; machine.state_count()]);
        let mut part = Self { graph, states, root, captions: Vec::new(), is_open, busiest: None };
        if view.focus.is_some() || view.depth.is_some() || view.min_count.is_some() {
            part.keep_near_root();
        } else if let Some(traffic) = graph.traffic.filter(|_| !view.full) {
            part.keep_busiest(traffic);
        }
        Ok(part)
    }

    pub fn is_open(&self, state: StateId) -> bool {
        self.is_open[state.index()]
    }

    /// Whether an arc of one of the part's states exists and belongs to the part.
    pub fn shows(&self, from: StateId, input: Symbol) -> bool {
        let Some(to) = self.graph.machine.next(from, input) else { return false };
        let is_in_reach = self.is_open(from) || (self.graph.view.focus.is_some() && to == self.root);
        is_in_reach
            && self.is_frequent(from, input)
            && self.busiest.as_ref().is_none_or(|it| it.contains(&(from, input)))
    }

    fn is_frequent(&self, from: StateId, input: Symbol) -> bool {
        self.graph.view.min_count.is_none_or(|least| self.graph.uses(from, input) >= Some(least))
    }

    fn keep_near_root(&mut self) {
        let (graph, view, all) = (self.graph, self.graph.view, self.states.len());
        let steps = view.depth.or(view.focus.as_ref().map(|_| 1));
        let access = Access::new(graph, self.root, |from, input| self.is_frequent(from, input));
        let is_within = |state, most: usize| access.depth(state).is_some_and(|depth| depth <= most);
        let most = steps.unwrap_or(usize::MAX);
        self.is_open = self.states.iter().map(|&state| most > 0 && is_within(state, most - 1)).collect();
        let is_shown =
            |&state: &StateId| is_within(state, most) || graph.exits(state).any(|(on, _)| self.shows(state, on));
        self.states = self.states.iter().copied().filter(is_shown).collect();

        if let Some(steps) = steps {
            let (root, plural) = (legible(&graph.machine.state_name(self.root)), if steps == 1 { "" } else { "s" });
            let sources = if view.focus.is_some() { ", and those that lead to it" } else { "" };
            let shown = self.states.len();
            self.captions
                .push(format!("{shown} of {all} states: those within {steps} step{plural} of {root}{sources}."));
        }
        if self.states.iter().any(|&state| !self.is_open(state)) {
            self.captions.push("A state with a dotted outline may have more arcs.".to_owned());
        }
        if let Some(least) = view.min_count {
            let arcs = graph.machine.transitions().arcs();
            let rare = arcs.filter(|&(from, input, _)| !self.is_frequent(from, input)).count();
            let lost = if steps.is_none() {
                format!(", and {} of {all} states", all - self.states.len())
            } else {
                String::new()
            };
            let arcs = graph.machine.transitions().arcs().count();
            self.captions.push(format!("Left out, as taken fewer than {least} times: {rare} of {arcs} arcs{lost}."));
        }
    }

    /// Each arc is the busiest that leaves the states so far, so all can be reached.
    fn keep_busiest(&mut self, traffic: &Traffic) {
        let graph = self.graph;
        let leaving =
            |from| graph.exits(from).map(move |(on, to)| (graph.uses(from, on).unwrap_or(0), Reverse((from, on)), to));
        let (mut states, mut arcs) = (vec![self.root], FxHashSet::default());
        let mut waiting = BinaryHeap::from_iter(leaving(self.root));
        let [events, traces] = [&traffic.arcs, &traffic.ends].map(|counts| counts.iter().sum::<u64>() as f64);
        let mut carried = 0.0;
        for drawn in 0..ARCS_DRAWN[1] {
            let is_wanted = |count: u64| {
                drawn < ARCS_DRAWN[0] || carried < TRAFFIC_DRAWN * events || count as f64 >= FEW_TRACES * traces
            };
            let Some((count, arc, to)) = waiting.pop().filter(|&(count, ..)| is_wanted(count)) else { break };
            arcs.insert(arc.0);
            carried += count as f64;
            if !states.contains(&to) {
                states.push(to);
                waiting.extend(leaving(to));
            }
        }
        let all = graph.machine.transitions().arcs().count();
        if arcs.len() < all {
            self.captions.push(format!(
                "The busiest {} of {all} arcs, and {} of {} states. They carry {} of the events.",
                arcs.len(),
                states.len(),
                self.states.len(),
                rough_percent(carried / events)
            ));
        }
        states.sort_unstable();
        (self.states, self.busiest) = (states, Some(arcs));
    }
}

fn state_called(graph: Graph, name: &str) -> Result<StateId, ExportError> {
    let (machine, states) = (graph.machine, graph.machine.transitions().states());
    states.clone().find(|&state| machine.state_name(state) == name).ok_or_else(|| {
        let offered: Vec<_> = states.take(NAMES_OFFERED).map(|state| legible(&machine.state_name(state))).collect();
        let remedy = format!("give `focus=` a name such as {}", offered.join(", "));
        ExportError::unsuitable(format!("the machine has no state called {name:?}"), remedy)
    })
}
