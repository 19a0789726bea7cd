//! A model as a labelled graph, and so as a file of any form.

use std::path::Path;

use automata::{
    ACCEPT, ExportError, Graph, Machine, MachineFormat, REJECT, Signature, StateId, Traffic, Transitions, View,
};
use base::{Fault, FileError, Warning};

use crate::Model;

impl Model {
    /// Fails if a stochastic machine cannot take the form that the extension of `path` stands for.
    pub fn check_form(path: &Path) -> Result<MachineFormat, FileError> {
        match MachineFormat::from_path(path)? {
            form if form == MachineFormat::Regex || form.is_code() => {
                let cause = "a stochastic machine cannot be written as a regular expression or as code";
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
    /// Only JSON keeps all of it. DOT and AT&T text hold the whole machine, and a picture what `view` says: by default,
    /// the busier arcs.
    pub fn save(&self, path: &Path, view: &View) -> Result<Vec<Warning>, FileError> {
        match Self::check_form(path)? {
            MachineFormat::Json => base::files::write(path, self.to_json()).map(|()| Vec::new()),
            _ => self.with_graph(view, |graph| automata::save_graph(graph, path)),
        }
    }

    /// The picture, as SVG.
    pub fn picture(&self, view: &View) -> Result<String, ExportError> {
        self.with_graph(view, |graph| automata::write_graph(graph, MachineFormat::Svg))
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

    /// Hands `write` the machine as a graph.
    #[doc(hidden)]
    pub fn with_graph<T>(&self, view: &View, write: impl FnOnce(Graph) -> T) -> T {
        let (counts, states) = (&self.parts.machine, 0..self.state_count());
        let transitions = Transitions::from_fn(states.len(), counts.end(), |from, event| {
            let arc = from.index() * counts.width + event.index();
            (counts.counts[arc] > 0).then(|| StateId::new(counts.targets[arc] as usize))
        });
        let arcs: Vec<u64> =
            states.clone().flat_map(|it| &counts.row(it)[..counts.end()]).map(|&it| it.into()).collect();
        let ends: Vec<u64> = states.clone().map(|state| counts.row(state)[counts.end()].into()).collect();
        let outputs = ends.iter().map(|&ends| if ends > 0 { ACCEPT } else { REJECT }).collect();
        let machine = Machine::new(Signature::dfa(self.events().clone()), transitions, outputs)
            .expect("a model's arcs lead to its states, and its size is within the limits");
        let heaviest = arcs.iter().copied().max().unwrap_or(0);
        let traffic = Traffic { arcs, ends, visits: states.map(|state| counts.visits(state)).collect(), heaviest };
        write(Graph { traffic: Some(&traffic), view, ..Graph::from(&machine) })
    }
}
