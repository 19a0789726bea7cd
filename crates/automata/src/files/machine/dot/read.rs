//! From a graph to a machine: which nodes are states, which is the start, and what the labels say.

use base::{FileError, Text, Warning};

use super::arcs::Arc;
use super::graph::{Edge, Graph, Node};
use super::label::{Label, unescaped};
use super::look::Look;
use super::token::Value;
use super::{PLAIN_NAME, TRANSDUCER_NAME, VERBATIM, foreign, kind, opening, syntax};
use crate::files::machine::draft::{Draft, DraftState};
use crate::{Kind, Machine};

/// How far a file's labels can be taken at their word.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Dialect {
    /// The graph's name gives the kind, and no label is trimmed or split into a list.
    Verbatim(Kind),
    /// We wrote it, though a person may have edited it since.
    Own,
    /// Another program or a person wrote it.
    Foreign,
}

/// A node that is a state, with the text of its label.
pub struct State<'a> {
    pub node: &'a Node<'a>,
    pub label: String,
}

/// An edge between states, in the direction in which it is drawn.
pub struct Arrow<'a> {
    pub line: usize,
    /// Positions in the list of states.
    pub ends: [usize; 2],
    pub label: Label<'a>,
    is_dashed: bool,
}

pub struct Reader<'a> {
    pub text: &'a Text,
    pub dialect: Dialect,
    pub warnings: Vec<Warning>,
}

pub fn read(text: &Text, asked: Option<Kind>) -> Result<(Machine, Vec<Warning>), FileError> {
    let (graph, warnings) = syntax::parse(text)?;
    if graph.name == TRANSDUCER_NAME {
        return Err(
            text.file_error("this is the drawing of a transducer, and cannot be read back", "give its .json file")
        );
    }
    let dialect = match VERBATIM.iter().find(|(_, name)| *name == graph.name) {
        Some(&(kind, _)) => Dialect::Verbatim(kind),
        None if text.content().starts_with(&opening(PLAIN_NAME)) => Dialect::Own,
        None => Dialect::Foreign,
    };
    let mut reader = Reader { text, dialect, warnings };
    if dialect == Dialect::Foreign {
        foreign::refuse_flexfringe(text, &graph)?;
    }
    let (states, start, arrows) = reader.drawing(&graph)?;
    if dialect == Dialect::Foreign {
        if asked.is_none() {
            foreign::refuse_transducer(text, &graph, &arrows)?;
        }
        foreign::refuse_probabilities(text, &arrows, asked.is_some())?;
    }
    let (kind, doubt) = reader.kind(&states, &arrows, asked);

    let mut draft = Draft::new(text);
    for Arc { arrow, input, output } in reader.arcs(&arrows, kind)? {
        draft.arc(arrow.line, arrow.ends, &input, output.as_deref(), arrow.is_dashed)?;
    }
    let machine = draft.finish(kind, reader.states(&states, kind)?, start)?;
    reader.warnings.extend(doubt.map(|doubt| Warning::new(text.name(), None, doubt)));
    Ok((machine, reader.warnings))
}

impl Reader<'_> {
    pub fn is_verbatim(&self) -> bool {
        matches!(self.dialect, Dialect::Verbatim(_))
    }

    /// The states, the position of the start among them, and the arrows between them.
    fn drawing<'a>(&mut self, graph: &'a Graph) -> Result<(Vec<State<'a>>, usize, Vec<Arrow<'a>>), FileError> {
        // People add invisible edges to steer the layout.
        let is_shown = |edge: &&Edge| {
            !edge.look.is_invisible() || edge.look.caption().is_some() || may_point(&graph.nodes[edge.ends[0]])
        };
        let edges = || {
            let as_drawn = |edge: &'a Edge| edge.look.arrows(edge.ends).map(move |ends| Edge { ends, ..*edge });
            graph.edges.iter().filter(is_shown).flat_map(as_drawn)
        };
        let (mut states, mut positions) = (Vec::new(), Vec::new());
        for (node, is_pointer) in graph.nodes.iter().zip(pointers(&graph.nodes, edges(), self.is_verbatim())) {
            positions.push((!is_pointer).then_some(states.len()));
            if !is_pointer {
                let label = self.label(node.line, &node.look, node.look.label)?;
                let label = label.map_or_else(|| unescaped(&node.id), |label| label.on_node(&node.id).text());
                states.push(State { node, label });
            }
        }
        let (mut entries, mut arrows) = (Vec::new(), Vec::new());
        for Edge { line, ends, look } in edges() {
            match ends.map(|node| positions[node]) {
                [Some(from), Some(to)] => {
                    let caption = if self.is_verbatim() { look.label } else { look.caption() };
                    let label = self.label(line, &look, caption)?.ok_or_else(|| self.no_input(line))?;
                    arrows.push(Arrow { line, ends: [from, to], label, is_dashed: look.is_dashed() });
                }
                [_, to] => entries.extend(to.map(|to| (line, to))),
            }
        }
        let start = self.start(&states, &entries)?;
        Ok((states, start, arrows))
    }

    /// The label that counts: `drawn`, unless `look` has an exact one.
    fn label<'a>(
        &self,
        line: usize,
        look: &Look<'a>,
        drawn: Option<Value<'a>>,
    ) -> Result<Option<Label<'a>>, FileError> {
        let Some(exact) = look.exact_label.filter(|exact| !exact.raw().is_empty()) else {
            return Ok(drawn.map(|value| Label::new(value, self.dialect == Dialect::Foreign)));
        };
        let exact = Label::new(exact, false);
        if drawn.is_some_and(|value| !Label::new(value, true).agrees_with(&exact)) {
            return Err(self.text.error(line, "`label` and `exact_label` differ", "make the same change in both"));
        }
        Ok(Some(exact))
    }

    pub fn no_input(&self, line: usize) -> FileError {
        self.text.error(line, "this edge has no input", "label it, as in [label=\"a\"]")
    }

    /// `entries` has the line and the target of each edge from a pointer.
    fn start(&mut self, states: &[State], entries: &[(usize, usize)]) -> Result<usize, FileError> {
        let text = self.text;
        let first = states.first().ok_or_else(|| text.file_error("the graph has no states", "give it at least one"))?;
        let Some(&(line, start)) = entries.first() else {
            let id = base::visible(&first.node.id);
            let message = format!("no edge marks the start, so it is {id}; to choose, add __start0 -> STATE");
            self.warnings.push(text.warning(first.node.line, message));
            return Ok(0);
        };
        match entries.iter().find(|&&(_, other)| other != start) {
            Some(&(later, _)) => Err(text.error(
                later,
                format!("line {line} already marks another start"),
                "keep one, and give every other edge a label",
            )),
            None => Ok(start),
        }
    }

    /// The kind to read, and what to warn of if that succeeds.
    fn kind(&self, states: &[State], arrows: &[Arrow], asked: Option<Kind>) -> (Kind, Option<&'static str>) {
        let accepts = states.iter().any(|state| state.node.look.is_double());
        match (self.dialect, kind::guess(states, arrows), asked) {
            (Dialect::Verbatim(kind), ..) | (Dialect::Own, (kind @ (Kind::Moore | Kind::Mealy), _), _) => (kind, None),
            (_, (Kind::Mealy | Kind::Moore, _), Some(Kind::Dfa)) => (Kind::Dfa, Some(kind::REJECTS_ALL)),
            (_, _, Some(kind)) => {
                let note = "only a DFA has accepting states, so the double circles are ignored";
                (kind, (accepts && kind != Kind::Dfa).then_some(note))
            }
            (Dialect::Own, (kind, doubt), None) => (kind, doubt.filter(|_| accepts)),
            (_, (Kind::Dfa, _), None) if !accepts && kind::labels_repeat(states) => {
                (Kind::Moore, Some(kind::LABELS_ARE_CLASSES))
            }
            (_, guess, None) => guess,
        }
    }

    fn states(&self, states: &[State], kind: Kind) -> Result<Vec<DraftState>, FileError> {
        let has_both = kind::have_names_and_classes(states);
        let are_ids = states.iter().all(|state| state.label == state.node.id);
        let draft = |state: &State| {
            let State { node, label } = state;
            let label = if self.is_verbatim() { label } else { label.trim() };
            let (name, output) = match kind {
                Kind::Dfa => (label, Some(if node.look.is_double() { "1" } else { "0" })),
                Kind::Mealy => (label, None),
                Kind::Moore => {
                    let parts = match label.split_once('|').filter(|_| self.is_verbatim()) {
                        Some(parts) => Some(parts.into()),
                        None if has_both => kind::name_and_class(state),
                        None if are_ids || label.is_empty() => None,
                        None => Some(<[_; 2]>::from(label.split_once('\n').unwrap_or(("", label))).map(str::trim)),
                    };
                    let [name, class] = parts.ok_or_else(|| {
                        let remedy = "label it name|class or, if this is no Moore machine, name its kind with `kind=`";
                        self.text.error(node.line, format!("the state {:?} has no class", node.id), remedy)
                    })?;
                    (name, Some(class))
                }
            };
            let name = if name.is_empty() && !self.is_verbatim() { &node.id } else { name };
            Ok(DraftState { name: name.to_owned(), output: output.map(str::to_owned) })
        };
        states.iter().map(draft).collect()
    }
}

fn may_point(node: &Node) -> bool {
    node.id.starts_with("__start") || node.look.is_bare()
}

/// For each node, whether it is no state: it is there to point at the start, or is a caption.
fn pointers<'a>(nodes: &[Node], edges: impl Iterator<Item = Edge<'a>>, is_verbatim: bool) -> Vec<bool> {
    #[derive(Clone, Default)]
    struct Degree {
        entering: usize,
        labelled: usize,
        unlabelled: usize,
        to_blank: usize,
    }
    let mut degrees = vec![Degree::default(); nodes.len()];
    for Edge { ends: [from, to], look, .. } in edges {
        let degree = &mut degrees[from];
        *(if is_verbatim || look.caption().is_some() { &mut degree.labelled } else { &mut degree.unlabelled }) += 1;
        degree.to_blank += usize::from(nodes[to].look.is_blank());
        degrees[to].entering += 1;
    }
    let is_pointer = |(node, degree): (&Node, Degree)| {
        let points = match degree.labelled {
            0 => degree.unlabelled > 0 || node.look.is_bare(),
            // An arrow from nowhere that says "start".
            1 => node.look.is_blank() && degree.to_blank == 0,
            _ => false,
        };
        degree.entering == 0 && (points || node.id.starts_with("__start"))
    };
    nodes.iter().zip(degrees).map(is_pointer).collect()
}
