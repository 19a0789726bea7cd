//! What DOT's statements mean, as Graphviz has it: the scope of defaults, edges between groups, and strict graphs.

use std::borrow::Cow;
use std::collections::hash_map::Entry;
use std::ops::Range;

use base::LimitError;
use base::limits::Limit;
use rustc_hash::FxHashMap;

use super::look::Look;
use super::token::Value;

const GROUP_EDGES: Limit = Limit::new(1_000_000, "edges between groups of nodes", "write each edge by itself");

pub struct Node<'a> {
    pub line: usize,
    pub id: Cow<'a, str>,
    pub look: Look<'a>,
}

#[derive(Clone, Copy)]
pub struct Edge<'a> {
    pub line: usize,
    /// Positions in the list of nodes.
    pub ends: [usize; 2],
    pub look: Look<'a>,
}

/// Nodes in the order of their first mention, and edges in the order of the file.
#[derive(Default)]
pub struct Graph<'a> {
    pub name: Cow<'a, str>,
    pub nodes: Vec<Node<'a>>,
    pub edges: Vec<Edge<'a>>,
}

/// The looks that `node [...]` and `edge [...]` set for what follows.
#[derive(Clone, Copy, Default)]
pub struct Defaults<'a> {
    pub node: Look<'a>,
    pub edge: Look<'a>,
}

impl Defaults<'_> {
    fn over(self, earlier: Self) -> Self {
        Self { node: self.node.over(earlier.node), edge: self.edge.over(earlier.edge) }
    }
}

/// A subgraph keeps its defaults and its nodes when it is opened again by name.
#[derive(Default)]
struct Subgraph<'a> {
    defaults: Defaults<'a>,
    /// Its parts of [`Builder::mentions`].
    mentions: Vec<Range<usize>>,
}

/// What stands at one end of an edge.
pub enum Operand {
    Nodes(Vec<usize>),
    Subgraph(usize),
}

/// An open brace.
#[derive(Default)]
pub struct Scope<'a> {
    subgraph: usize,
    first_mention: usize,
    pub defaults: Defaults<'a>,
    /// The operands of the statement that is being read, and its first line.
    pub chain: Vec<Operand>,
    pub line: usize,
}

#[derive(Default)]
pub struct Builder<'a> {
    pub graph: Graph<'a>,
    is_strict: bool,
    node_positions: FxHashMap<Cow<'a, str>, usize>,
    /// The edges that a later statement can name again, by their ends and key.
    edge_positions: FxHashMap<([usize; 2], Cow<'a, str>), usize>,
    /// The first is the graph itself.
    subgraphs: Vec<Subgraph<'a>>,
    /// By parent and name.
    subgraph_positions: FxHashMap<(usize, Cow<'a, str>), usize>,
    /// A node's position, for each time that it is named.
    mentions: Vec<usize>,
    group_edges: usize,
    /// The lines of the first edge that lost its label, and of the statement that took it.
    pub relabelled: Option<[usize; 2]>,
}

impl<'a> Builder<'a> {
    pub fn new(name: Cow<'a, str>, is_strict: bool) -> Self {
        let graph = Graph { name, ..Graph::default() };
        Self { graph, is_strict, subgraphs: vec![Subgraph::default()], ..Self::default() }
    }

    pub fn set_defaults(&mut self, scope: &mut Scope<'a>, new: Defaults<'a>) {
        let own = &mut self.subgraphs[scope.subgraph].defaults;
        (*own, scope.defaults) = (new.over(*own), new.over(scope.defaults));
    }

    /// The position of the node `id`, which is added if it is new.
    pub fn node(&mut self, line: usize, id: Cow<'a, str>, look: Look<'a>) -> usize {
        let position = *self.node_positions.entry(id).or_insert_with_key(|id| {
            self.graph.nodes.push(Node { line, id: id.clone(), look });
            self.graph.nodes.len() - 1
        });
        self.mentions.push(position);
        position
    }

    pub fn open(&mut self, parent: &Scope<'a>, name: Option<Value<'a>>) -> Scope<'a> {
        let new = self.subgraphs.len();
        let subgraph =
            name.map_or(new, |name| *self.subgraph_positions.entry((parent.subgraph, name.raw())).or_insert(new));
        self.subgraphs.extend((subgraph == new).then(Subgraph::default));
        let defaults = self.subgraphs[subgraph].defaults.over(parent.defaults);
        Scope { subgraph, first_mention: self.mentions.len(), defaults, ..Scope::default() }
    }

    pub fn close(&mut self, scope: &Scope) -> Operand {
        let mentions = Some(scope.first_mention..self.mentions.len()).filter(|range| !range.is_empty());
        self.subgraphs[scope.subgraph].mentions.extend(mentions);
        Operand::Subgraph(scope.subgraph)
    }

    fn count_group_edges(&mut self, count: usize) -> Result<(), LimitError> {
        self.group_edges = self.group_edges.saturating_add(if count > 1 { count } else { 0 });
        GROUP_EDGES.check(self.group_edges)
    }

    fn members(&mut self, operand: Operand) -> Result<Vec<usize>, LimitError> {
        match operand {
            Operand::Nodes(nodes) => Ok(nodes),
            Operand::Subgraph(subgraph) => {
                let ranges = self.subgraphs[subgraph].mentions.iter();
                let mut nodes: Vec<usize> = ranges.flat_map(|range| &self.mentions[range.clone()]).copied().collect();
                let mentions = nodes.len();
                nodes.sort_unstable();
                nodes.dedup();
                // Repeats make no edges, but they take time at each use of the subgraph.
                self.count_group_edges(mentions - nodes.len())?;
                Ok(nodes)
            }
        }
    }

    /// Ends the statement that `scope` holds, whose attributes are `look`.
    pub fn finish(&mut self, scope: &mut Scope<'a>, look: Look<'a>) -> Result<(), LimitError> {
        let chain = std::mem::take(&mut scope.chain);
        if let [only] = &chain[..] {
            if let Operand::Nodes(nodes) = only {
                nodes.iter().for_each(|&node| self.graph.nodes[node].look = look.over(self.graph.nodes[node].look));
            }
            return Ok(());
        }
        let mut tails = Vec::new();
        for operand in chain {
            let heads = self.members(operand)?;
            self.count_group_edges(tails.len().saturating_mul(heads.len()))?;
            for &tail in &tails {
                heads.iter().for_each(|&head| self.edge(scope, [tail, head], look));
            }
            tails = heads;
        }
        Ok(())
    }

    fn edge(&mut self, scope: &Scope<'a>, ends: [usize; 2], look: Look<'a>) {
        let key = if self.is_strict { Some(Cow::default()) } else { look.key.map(Value::raw) };
        match key.map(|key| self.edge_positions.entry((ends, key))) {
            Some(Entry::Occupied(entry)) => {
                let earlier = &mut self.graph.edges[*entry.get()];
                if look.label.zip(earlier.look.caption()).is_some_and(|(new, old)| new.raw() != old.raw()) {
                    self.relabelled.get_or_insert([earlier.line, scope.line]);
                }
                earlier.look = look.over(earlier.look);
                return;
            }
            Some(Entry::Vacant(entry)) => {
                entry.insert(self.graph.edges.len());
            }
            None => {}
        }
        self.graph.edges.push(Edge { line: scope.line, ends, look: look.over(scope.defaults.edge) });
    }
}
