//! From a graph to a machine: which node is the start, what kind it is, and what its labels say.

use base::{FileError, Text, Warning};
use rustc_hash::FxHashSet;

use super::VERBATIM;
use super::syntax::{Edge, Graph, Node, Value};
use crate::files::machine::draft::{Draft, DraftState};
use crate::{Kind, Machine};

/// One of the arcs that an edge stands for.
struct Arc<'a> {
    edge: &'a Edge<'a>,
    input: String,
    output: Option<String>,
}

pub fn read(text: &Text, kind: Option<Kind>) -> Result<(Machine, Vec<Warning>), FileError> {
    let graph = Graph::parse(text)?;
    let stated_kind = VERBATIM.iter().find(|(_, name)| *name == graph.name).map(|(kind, _)| *kind);
    let is_verbatim = stated_kind.is_some();
    let mut warnings = Vec::new();
    let is_pointer = pointers(&graph, is_verbatim);
    let (entries, edges): (Vec<&Edge>, Vec<&Edge>) = graph.edges.iter().partition(|edge| is_pointer[edge.ends[0]]);
    let states: Vec<&Node> =
        graph.nodes.iter().zip(&is_pointer).filter(|(_, pointer)| !**pointer).map(|(node, _)| node).collect();
    let start = find_start(text, &entries, &states, &mut warnings)?;
    let kind = stated_kind.or(kind).unwrap_or_else(|| find_kind(&states, &edges));

    let mut arcs = Vec::new();
    for edge in edges {
        add_arcs(text, edge, kind, is_verbatim, &mut arcs)?;
    }
    if !is_verbatim {
        arcs = split_lists(text, arcs, &mut warnings);
    }
    let count_states =
        |count: &mut usize, &pointer: &bool| Some(std::mem::replace(count, *count + usize::from(!pointer)));
    let positions: Vec<usize> = is_pointer.iter().scan(0, count_states).collect();
    let mut draft = Draft::new(text);
    for Arc { edge, input, output } in arcs {
        draft.arc(edge.line, edge.ends.map(|node| positions[node]), &input, output.as_deref(), edge.look.is_dashed)?;
    }
    let states = states.iter().map(|node| state(text, node, kind, is_verbatim)).collect::<Result<_, _>>()?;
    Ok((draft.finish(kind, states, start.map_or(0, |node| positions[node]))?, warnings))
}

/// For each node, whether it is there only to point at the start.
fn pointers(graph: &Graph, is_verbatim: bool) -> Vec<bool> {
    let mut marks = vec![(false, false, false); graph.nodes.len()];
    for edge in &graph.edges {
        let is_labelled = is_verbatim || edge.look.label.is_some_and(|label| !label.raw.trim().is_empty());
        let (_, has_labelled, has_bare) = &mut marks[edge.ends[0]];
        *(if is_labelled { has_labelled } else { has_bare }) = true;
        marks[edge.ends[1]].0 = true;
    }
    let is_pointer = |(node, (is_entered, has_labelled, has_bare)): (&Node, (bool, bool, bool))| {
        !is_entered && (node.id.starts_with("__start") || (!has_labelled && (has_bare || node.look.is_blank)))
    };
    graph.nodes.iter().zip(marks).map(is_pointer).collect()
}

fn find_start(
    text: &Text,
    entries: &[&Edge],
    states: &[&Node],
    warnings: &mut Vec<Warning>,
) -> Result<Option<usize>, FileError> {
    let first = states.first().ok_or_else(|| text.file_error("the graph has no states", "give it at least one"))?;
    let Some(entry) = entries.first() else {
        let message = format!("no edge marks the start, so it is {}; to choose, add __start0 -> STATE", first.id);
        warnings.push(text.warning(first.line, message));
        return Ok(None);
    };
    match entries.iter().find(|other| other.ends[1] != entry.ends[1]) {
        Some(other) => Err(text.error(
            other.line,
            format!("line {} already marks another start", entry.line),
            "keep one, and give every other edge a label",
        )),
        None => Ok(Some(entry.ends[1])),
    }
}

fn find_kind(states: &[&Node], edges: &[&Edge]) -> Kind {
    let has_output = |label: Value| match label.is_html {
        true => html_lines(label.raw).len() > 1 || html_lines(label.raw)[0].contains('/'),
        false => split_at(label.raw, '/').is_some_and(|(input, _)| !input.trim().is_empty()),
    };
    let with_output = edges.iter().filter(|edge| edge.look.label.is_some_and(has_output)).count();
    let accepts = states.iter().any(|node| node.look.is_double);
    let with_class = states.iter().filter(|node| name_and_class(&label_of(node)).is_some()).count();
    if with_output > 0 && with_output == edges.len() {
        Kind::Mealy
    } else if !accepts && 2 * with_class >= states.len() {
        Kind::Moore
    } else if !accepts && with_output > 0 && 2 * with_output >= edges.len() {
        Kind::Mealy
    } else {
        Kind::Dfa
    }
}

fn add_arcs<'a>(
    text: &Text,
    edge: &'a Edge,
    kind: Kind,
    is_verbatim: bool,
    arcs: &mut Vec<Arc<'a>>,
) -> Result<(), FileError> {
    let unlabelled = || text.error(edge.line, "this edge has no input", "label it, as in [label=\"a\"]");
    let no_output = || text.error(edge.line, "this edge has no output, and others have one", "label it input/output");
    let label = edge.look.label.ok_or_else(unlabelled)?;
    let mut add = |input: &str, output: Option<&str>| {
        let tidy = |name: &str| if is_verbatim { name } else { name.trim() }.to_owned();
        if !is_verbatim && input.trim().is_empty() {
            return Err(unlabelled());
        }
        arcs.push(Arc { edge, input: tidy(input), output: output.map(tidy) });
        Ok(())
    };
    if label.is_html {
        let lines = html_lines(label.raw);
        let (inputs, output) = match &lines[..] {
            [inputs] if kind != Kind::Mealy => (inputs.as_str(), None),
            [line] => line.split_once('/').map(|(inputs, output)| (inputs, Some(output))).ok_or_else(no_output)?,
            [inputs, output] if kind == Kind::Mealy => (inputs.as_str(), Some(output.as_str())),
            _ => return Err(text.error(edge.line, "this HTML label has too many lines", "write inputs<br/>output")),
        };
        return inputs.split(" | ").try_for_each(|input| add(input, output));
    }
    // People stack the labels of parallel arcs.
    let mut rest = Some(label.raw);
    while let Some(stack) = rest {
        let parts = if is_verbatim { None } else { split_line(stack) };
        let line = parts.map_or(stack, |(line, _)| line);
        rest = parts.map(|(_, rest)| rest).filter(|rest| !rest.trim().is_empty());
        match kind {
            Kind::Mealy => {
                let (input, output) = split_at(line, '/').ok_or_else(no_output)?;
                add(&unescaped(input), Some(&unescaped(output)))?;
            }
            _ => add(&unescaped(line), None)?,
        }
    }
    Ok(())
}

/// People also write `a,b` for two arcs, but a comma may be part of a symbol. It is taken as a list only where some
/// member labels another edge alone, and no state would then have two arcs on one input.
fn split_lists<'a>(text: &Text, arcs: Vec<Arc<'a>>, warnings: &mut Vec<Warning>) -> Vec<Arc<'a>> {
    let Some(listing) = arcs.iter().find(|arc| members(&arc.input).len() > 1) else { return arcs };
    let whole: FxHashSet<&str> = arcs.iter().map(|arc| arc.input.as_str()).collect();
    let is_known =
        arcs.iter().any(|arc| members(&arc.input).iter().any(|member| *member != arc.input && whole.contains(member)));
    let mut seen = FxHashSet::default();
    let is_deterministic =
        arcs.iter().all(|arc| members(&arc.input).into_iter().all(|member| seen.insert((arc.edge.ends[0], member))));
    if !(is_known && is_deterministic) {
        let message = format!("{:?} is read as one symbol; for several, write an edge for each", listing.input);
        warnings.push(text.warning(listing.edge.line, message));
        return arcs;
    }
    let message = format!(
        "{:?} is read as several symbols; if it is one, call the graph verbatim_dfa, verbatim_moore or verbatim_mealy",
        listing.input
    );
    warnings.push(text.warning(listing.edge.line, message));
    let parts = |arc: &Arc<'a>| {
        members(&arc.input)
            .into_iter()
            .map(|member| Arc { edge: arc.edge, input: member.to_owned(), output: arc.output.clone() })
            .collect::<Vec<_>>()
    };
    arcs.iter().flat_map(parts).collect()
}

fn members(input: &str) -> Vec<&str> {
    let members: Vec<&str> = input.split(',').map(str::trim).collect();
    if input.contains(['(', '[', '{']) || members.contains(&"") { vec![input] } else { members }
}

fn state(text: &Text, node: &Node, kind: Kind, is_verbatim: bool) -> Result<DraftState, FileError> {
    let label = label_of(node);
    let (name, output) = match kind {
        Kind::Dfa => (label.as_str(), Some(if node.look.is_double { "1" } else { "0" })),
        Kind::Mealy => (label.as_str(), None),
        Kind::Moore => {
            let parts = if is_verbatim { label.split_once('|') } else { name_and_class(&label) };
            let no_class = || {
                text.error(
                    node.line,
                    format!("the state {} has no class, and others have one", node.id),
                    "label it name|class",
                )
            };
            parts.map(|(name, class)| (name, Some(class))).ok_or_else(no_class)?
        }
    };
    let name = if name.is_empty() && !is_verbatim { node.id } else { name };
    Ok(DraftState { name: name.to_owned(), output: output.map(str::to_owned) })
}

fn label_of(node: &Node) -> String {
    match node.look.label {
        Some(label) if label.is_html => html_lines(label.raw).join(" "),
        // Graphviz writes `\N` for a node's own name.
        Some(label) if label.raw != "\\N" => unescaped(label.raw),
        _ => unescaped(node.id),
    }
}

/// AALpy writes `name|class`, perhaps in a record's braces, and LearnLib `name / class`.
fn name_and_class(label: &str) -> Option<(&str, &str)> {
    let label = label.trim().strip_prefix('{').and_then(|rest| rest.strip_suffix('}')).unwrap_or(label);
    let (name, class) = label.split_once('|').or_else(|| label.split_once('/'))?;
    Some((name.trim(), class.trim()))
}

/// Each character of a quoted label with its offset, and whether a backslash comes before it.
fn characters(raw: &str) -> impl Iterator<Item = (usize, char, bool)> {
    let mut rest = raw.char_indices();
    std::iter::from_fn(move || match rest.next()? {
        (at, '\\') => Some(rest.next().map_or((at, '\\', false), |(_, character)| (at, character, true))),
        (at, character) => Some((at, character, false)),
    })
}

fn split_at(raw: &str, separator: char) -> Option<(&str, &str)> {
    let (at, ..) = characters(raw).find(|&(_, character, is_escaped)| character == separator && !is_escaped)?;
    Some((&raw[..at], &raw[at + 1..]))
}

fn split_line(raw: &str) -> Option<(&str, &str)> {
    let (at, _, is_escaped) =
        characters(raw).find(|&(_, character, is_escaped)| character == if is_escaped { 'n' } else { '\n' })?;
    Some((&raw[..at], &raw[at + 1 + usize::from(is_escaped)..]))
}

fn unescaped(raw: &str) -> String {
    let mut plain = String::with_capacity(raw.len());
    for (_, character, is_escaped) in characters(raw) {
        match (is_escaped, character) {
            (false, _) | (true, '"' | '\\' | '/') => plain.push(character),
            (true, 'n') => plain.push('\n'),
            (true, 'r') => plain.push('\r'),
            // Graphviz breaks long lines this way.
            (true, '\n') => {}
            (true, _) => plain.extend(['\\', character]),
        }
    }
    plain
}

/// The text of an HTML label, split at its `<br/>` tags.
fn html_lines(raw: &str) -> Vec<String> {
    let mut lines = vec![String::new()];
    for (index, piece) in raw.split('<').enumerate() {
        let (tag, content) = piece.split_once('>').filter(|_| index > 0).unwrap_or(("", piece));
        if tag.to_lowercase().starts_with("br") {
            lines.push(String::new());
        }
        let entities = [("&lt;", "<"), ("&gt;", ">"), ("&quot;", "\""), ("&#39;", "'"), ("&amp;", "&")];
        let content =
            entities.iter().fold(content.to_owned(), |content, (entity, character)| content.replace(entity, character));
        if let Some(line) = lines.last_mut() {
            line.push_str(&content);
        }
    }
    lines
}
