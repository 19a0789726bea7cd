//! A machine of any kind as the page's script takes it, and its picture.

use automata::{Graph, Kind, MachineFormat, Transducer, View};
use base::{Split, Symbol};
use serde::Serialize;

use super::page::no_picture;

/// Of a machine that is too large to draw, the states within one of these distances of the start are drawn.
const DEPTHS: [usize; 4] = [6, 4, 2, 1];

/// Tables that have an entry for each arc are in the order of arc indices.
#[derive(Serialize)]
pub struct MachineData {
    name: String,
    kind: &'static str,
    /// How `predict` splits a line: into `words`, into `chars`, or `either` way, by whether it has a space inside.
    split: &'static str,
    inputs: Vec<String>,
    pub outputs: Vec<String>,
    start: usize,
    states: Vec<String>,
    next: Vec<Option<usize>>,
    /// A place in `outputs` for each state or, in a Mealy machine, for each arc.
    said: Vec<usize>,
    guessed: Vec<usize>,
    uses: Option<Vec<u64>>,
    /// For each entry of `said`, the observations that agree and those that do not.
    votes: Option<[Vec<usize>; 2]>,
    /// For each state, the traces of a log that ended there.
    ends: Option<Vec<u64>>,
    /// A transducer's text for each output, each state's ending, and what stands between pieces of its output.
    pieces: Option<(Vec<String>, Vec<String>, &'static str)>,
}

impl MachineData {
    pub fn of(name: &str, graph: Graph) -> Self {
        let (machine, transitions) = (graph.machine, graph.machine.transitions());
        let inputs = machine.signature().inputs().names();
        let arcs = || transitions.states().flat_map(|from| transitions.symbols().map(move |input| (from, input)));
        let guessed = arcs().enumerate().filter(|&(_, (from, input))| machine.is_guess(from, input));
        Self {
            name: name.to_owned(),
            kind: match machine.kind() {
                _ if graph.traffic.is_some() => "stochastic",
                _ if graph.transducer.is_some() => "transducer",
                Kind::Dfa => "dfa",
                Kind::Moore => "moore",
                Kind::Mealy => "mealy",
            },
            split: match Split::suiting(inputs) {
                _ if graph.transducer.is_some() && machine.signature().split() == Split::Words => "words",
                _ if graph.transducer.is_some() => "chars",
                Split::Words => "words",
                Split::Chars if inputs.iter().any(|name| name.trim().is_empty()) => "chars",
                Split::Chars => "either",
            },
            inputs: inputs.to_vec(),
            outputs: machine.signature().outputs().names().to_vec(),
            start: machine.start().index(),
            states: transitions.states().map(|state| machine.state_name(state)).collect(),
            next: arcs().map(|(from, input)| Some(machine.next(from, input)?.index())).collect(),
            said: machine.outputs().iter().copied().map(Symbol::index).collect(),
            guessed: guessed.map(|(arc, _)| arc).collect(),
            uses: arcs().map(|(from, input)| graph.uses(from, input)).collect(),
            votes: graph
                .evidence
                .filter(|_| graph.transducer.is_none())
                .map(|evidence| [evidence.agreeing.clone(), evidence.disagreeing.clone()]),
            ends: graph.traffic.map(|traffic| traffic.ends.clone()),
            pieces: graph
                .transducer
                .map(Transducer::pieces)
                .map(|it| (it.0.into_iter().map(str::to_owned).collect(), it.1, it.2)),
        }
    }
}

/// SVG, or a paragraph that says why there is none.
pub fn picture(graph: Graph) -> String {
    let near_start = |depth| {
        let mut view = View::default();
        view.depth = Some(depth);
        automata::write_graph(Graph { view: &view, ..graph }, MachineFormat::Svg).ok()
    };
    automata::write_graph(graph, MachineFormat::Svg).unwrap_or_else(|_| {
        DEPTHS.into_iter().find_map(near_start).unwrap_or_else(|| no_picture("the machine is too large"))
    })
}
