//! A model as a labelled graph, whole or with its rare arcs folded away, and so as a file of any form.

use std::collections::BinaryHeap;
use std::path::Path;

use automata::{ACCEPT, ExportError, Graph, Machine, MachineFormat, REJECT, Signature, StateId, Traffic, Transitions};
use base::{Fault, FileError, Warning};

use crate::Model;

/// A picture is complete up to the first number of arcs, and never has more than the second.
const ARCS_DRAWN: [usize; 2] = [12, 45];
/// Between the two, it ends once its arcs carry this share of the events, and the next is taken by few traces.
const TRAFFIC_DRAWN: f64 = 0.98;
const FEW_TRACES: f64 = 0.02;

impl Model {
    /// Fails if a stochastic machine cannot take the form that the extension of `path` stands for.
    pub fn check_form(path: &Path) -> Result<MachineFormat, FileError> {
        match MachineFormat::from_path(path)? {
            MachineFormat::Regex => {
                let cause = "a regular expression cannot describe a stochastic machine";
                Err(FileError::new(
                    Fault::Mismatch,
                    path.display(),
                    cause,
                    "write another form, or give `threshold=` for a DFA",
                ))
            }
            form => Ok(form),
        }
    }

    /// Writes the model in the form that the extension of `path` stands for.
    ///
    /// Only JSON keeps all of it. DOT and AT&T text hold the whole machine, and SVG and Mermaid its busier arcs.
    pub fn save(&self, path: &Path) -> Result<Vec<Warning>, FileError> {
        let is_folded = match Self::check_form(path)? {
            MachineFormat::Json => return base::files::write(path, self.to_json()).map(|()| Vec::new()),
            form => matches!(form, MachineFormat::Svg | MachineFormat::Mermaid),
        };
        self.with_graph(is_folded, |graph| automata::save_graph(graph, path))
    }

    /// The picture, as SVG.
    pub fn picture(&self) -> Result<String, ExportError> {
        self.with_graph(true, |graph| automata::write_graph(graph, MachineFormat::Svg))
    }

    /// A line for each of the first `most` states, with the likeliest ways on.
    pub fn table(&self, most: usize) -> String {
        const WAYS_LISTED: usize = 6;
        let machine = &self.parts.machine;
        let line = |state: usize| {
            let (visits, ends) = (machine.visits(state), machine.row(state)[machine.end()]);
            let arcs = machine.arcs_from(state).map(|(event, to, count)| {
                (count, format!("{} → s{to}", automata::as_word(&self.events().names()[event])))
            });
            let mut ways: Vec<_> = arcs.chain((ends > 0).then(|| (ends, "the end".to_owned()))).collect();
            ways.sort_by_key(|&(count, _)| std::cmp::Reverse(count));
            let listed = ways
                .iter()
                .take(WAYS_LISTED)
                .map(|(count, way)| format!("{} {way}", automata::rough_percent(f64::from(*count) / visits as f64)));
            let rest = (ways.len() > WAYS_LISTED).then(|| format!("and {} more", ways.len() - WAYS_LISTED));
            format!("{:<6}{visits:>8}  {}\n", format!("s{state}"), listed.chain(rest).collect::<Vec<_>>().join(", "))
        };
        let rest = (self.state_count() > most).then(|| format!("and {} more states\n", self.state_count() - most));
        let lines = (0..self.state_count().min(most)).map(line).chain(rest);
        std::iter::once("state   visits  next\n".to_owned()).chain(lines).collect()
    }

    fn with_graph<T>(&self, is_folded: bool, write: impl FnOnce(Graph) -> T) -> T {
        let counts = &self.parts.machine;
        let (states, mut is_drawn) =
            if is_folded { self.busiest_part() } else { ((0..counts.states()).collect(), Vec::new()) };
        is_drawn.resize(counts.counts.len(), true);
        let mut numbers = vec![None; counts.states()];
        states.iter().enumerate().for_each(|(number, &state)| numbers[state] = Some(StateId::new(number)));
        let arc = |state: usize, event: usize| {
            Some(state * counts.width + event).filter(|&arc| is_drawn[arc] && counts.counts[arc] > 0)
        };
        let arcs: Vec<u64> = states
            .iter()
            .flat_map(|&state| {
                (0..counts.end()).map(move |event| arc(state, event).map_or(0, |arc| counts.counts[arc].into()))
            })
            .collect();
        let transitions = Transitions::from_fn(states.len(), counts.end(), |from, event| {
            numbers[counts.targets[arc(states[from.index()], event.index())?] as usize]
        });
        let ends: Vec<u64> = states.iter().map(|&state| counts.row(state)[counts.end()].into()).collect();
        let outputs = ends.iter().map(|&ends| if ends > 0 { ACCEPT } else { REJECT }).collect();
        let machine = Machine::new(Signature::dfa(self.events().clone()), transitions, outputs)
            .and_then(|machine| machine.with_names(states.iter().map(|state| format!("s{state}")).collect()))
            .expect("a model's arcs lead to its states, and its size is within the limits");
        let (caption, heaviest) = (self.caption(states.len(), &arcs), arcs.iter().copied().max().unwrap_or(0));
        let traffic = Traffic {
            arcs,
            ends,
            visits: states.iter().map(|&state| counts.visits(state)).collect(),
            heaviest,
            caption,
        };
        write(Graph { machine: &machine, traffic: Some(&traffic) })
    }

    /// The states and the arcs to draw. Each arc is the busiest that leaves the states so far, so all can be reached.
    fn busiest_part(&self) -> (Vec<usize>, Vec<bool>) {
        let machine = &self.parts.machine;
        let leaving = |state: usize| {
            machine
                .arcs_from(state)
                .map(move |(event, to, count)| (count, std::cmp::Reverse(state * machine.width + event), to))
        };
        let (mut states, mut is_drawn, mut waiting) =
            (vec![0], vec![false; machine.counts.len()], BinaryHeap::from_iter(leaving(0)));
        let (events, traces) = (self.event_counts().iter().sum::<u64>() as f64, self.trace_count() as f64);
        let mut carried = 0.0;
        for drawn in 0..ARCS_DRAWN[1] {
            let is_wanted = |count: u32| {
                drawn < ARCS_DRAWN[0] || carried < TRAFFIC_DRAWN * events || f64::from(count) >= FEW_TRACES * traces
            };
            let Some((count, arc, to)) = waiting.pop().filter(|&(count, ..)| is_wanted(count)) else { break };
            (is_drawn[arc.0], carried) = (true, carried + f64::from(count));
            if !states.contains(&to) {
                states.push(to);
                waiting.extend(leaving(to));
            }
        }
        (states, is_drawn)
    }

    fn caption(&self, states: usize, arcs: &[u64]) -> Option<String> {
        let (drawn, all) = (arcs.iter().filter(|&&count| count > 0).count(), self.arc_count());
        let carried =
            automata::rough_percent(arcs.iter().sum::<u64>() as f64 / self.event_counts().iter().sum::<u64>() as f64);
        (drawn < all).then(|| {
            format!(
                "The busiest {drawn} of {all} arcs, and {states} of {} states. They carry {carried} of the events.",
                self.state_count()
            )
        })
    }
}
