//! All that a picture says, before any of it has a place.

use std::collections::BTreeSet;

use base::limits::Limit;
use base::{LimitError, Split};
use rustc_hash::{FxHashMap, FxHashSet};
use unicode_width::UnicodeWidthStr;

use super::access::{Access, Arc, MainPath};
use super::bundle::{Bundle, bundles_in};
use super::fold::{Folded, Habits, Sharing};
use super::legend::Legend;
use super::notation::legible;
use super::part::Part;
use super::shorten::Names;
use super::text::{Block, Ink};
use crate::graph::Said;
use crate::{Kind, StateId};

const REMEDY: &str = "draw a part with `focus=` and `depth=`, or write .dot for Graphviz's sfdp";
const STATES: Limit = Limit::new(500, "states in a picture", REMEDY);
const ARROWS: Limit = Limit::new(3000, "arrows and rules in a picture", REMEDY);

const LABEL_COLUMNS: usize = 26;
const STATE_COLUMNS: usize = 32;
const TOOLTIP_COLUMNS: usize = 200;
/// If any access string is longer, all go into the legend and not into their states.
const ACCESS_COLUMNS: usize = 14;
/// With fewer states, or a shorter path, nothing needs to stand out.
const FEWEST_STATES_FOR_MAIN_PATH: usize = 4;
const SHORTEST_MAIN_PATH: usize = 2;

/// How much is folded and shortened.
#[derive(Clone, Copy, Debug)]
pub struct Brevity {
    /// None folds nothing.
    pub sharing: Option<Sharing>,
    /// The most columns of an input and of an output on an arrow.
    pub columns: [usize; 2],
}

pub struct Node {
    pub state: StateId,
    pub label: Block,
    pub tooltip: String,
}

pub struct Link {
    pub bundle: Bundle,
    /// The places of its source and target among the nodes.
    pub ends: [usize; 2],
    pub is_main: bool,
    pub label: Block,
    pub tooltip: String,
}

pub struct Scene {
    pub nodes: Vec<Node>,
    pub links: Vec<Link>,
    /// The place of the part's root among the nodes.
    pub root: usize,
    pub has_start_arrow: bool,
    pub legend: Legend,
}

/// What the scenes of one part share, however brief they are.
pub struct Subject<'a> {
    part: &'a Part<'a>,
    access: Access,
    main: MainPath,
    /// Arcs that tie each state to the root, and those of the main path.
    backbone: FxHashSet<Arc>,
    /// The chances of a stochastic machine differ from state to state, so it has none.
    habits: Option<Habits<'a>>,
    /// In a tree, the one way to each state is plain to see, and none is the main one.
    is_tree: bool,
}

impl<'a> Subject<'a> {
    pub fn new(part: &'a Part<'a>) -> Result<Self, LimitError> {
        STATES.check(part.states.len())?;
        let graph = part.graph;
        let access = Access::new(graph, graph.machine.start(), |_, _| true);
        let mut main = MainPath::of(graph, &access);
        main.arcs.retain(|&(from, input)| part.states.binary_search(&from).is_ok() && part.shows(from, input));
        let is_reached = |state| access.depth(state).is_some();
        let arcs = graph.machine.transitions().arcs().count();
        let is_tree = arcs + 1 == graph.machine.state_count() && graph.machine.transitions().states().all(is_reached);
        let is_tree = is_tree && part.root == graph.machine.start() && !graph.has_counts();
        if is_tree || main.arcs.len() < SHORTEST_MAIN_PATH || part.states.len() < FEWEST_STATES_FOR_MAIN_PATH {
            main.arcs.clear();
        }
        let tree = Access::new(graph, part.root, |from, input| part.shows(from, input));
        let backbone = part.states.iter().filter_map(|&state| tree.last_arc(state)).chain(main.arcs.clone()).collect();
        let habits = (graph.traffic.is_none() && !graph.view.full).then(|| Habits::of(part));
        Ok(Self { part, access, main, backbone, habits, is_tree })
    }

    pub fn scene(&self, brevity: Brevity) -> Result<Scene, LimitError> {
        let (part, graph) = (self.part, self.part.graph);
        let Folded { bundles, rules, sinks } = match self.habits.as_ref().zip(brevity.sharing) {
            Some((habits, sharing)) => habits.fold(&self.backbone, sharing),
            None => Folded { bundles: bundles_in(part).take(ARROWS.most() + 1).collect(), ..Folded::default() },
        };
        ARROWS.check(bundles.len() + rules.len())?;
        let names = self.names(&bundles, brevity.columns);
        let place = |state| part.states.partition_point(|&other| other < state);
        let links: Vec<Link> =
            bundles.into_iter().map(|it| self.link([it.from, it.to].map(place), it, &names)).collect();

        let ways: Vec<_> = part.states.iter().map(|&state| self.access_string(state, &names[0])).collect();
        let are_short = ways.iter().flatten().all(|way| way.width() <= ACCESS_COLUMNS);
        let lists_ways = !are_short && !self.is_tree;
        let state_names = self.state_names(!rules.is_empty() || lists_ways);
        let has_start_arrow = part.root == graph.machine.start() && graph.view.focus.is_none();
        let node = |((&state, name), way): ((&StateId, &String), &Option<String>)| {
            let remarks = [
                (sinks.contains(&state), "sink"),
                (state == graph.machine.start() && !has_start_arrow, "start"),
                (way.is_none(), "unreachable"),
            ];
            let mut node = self.node(state, name, way.as_deref().filter(|_| are_short));
            remarks.iter().filter(|remark| remark.0).for_each(|remark| node.label.add(Ink::Note, remark.1));
            node
        };
        let nodes = part.states.iter().zip(&state_names).zip(&ways).map(node).collect();

        let mut legend = Legend::default();
        self.add_remarks(&mut legend, &links, !rules.is_empty(), are_short);
        legend.add_rules(&rules, &names, |state| &state_names[place(state)]);
        legend.add_glossary(&names);
        if lists_ways {
            legend.add_access(state_names.iter().zip(&ways).filter_map(|(name, way)| Some((name, way.as_ref()?))));
        }
        Ok(Scene { nodes, links, root: place(part.root), has_start_arrow, legend })
    }

    /// Only what stands on an arrow is shortened, since the legend has room.
    fn names(&self, bundles: &[Bundle], columns: [usize; 2]) -> [Names<'a>; 2] {
        let (graph, signature) = (self.part.graph, self.part.graph.machine.signature());
        let arcs = bundles.iter().flat_map(|bundle| bundle.inputs.iter().map(|&input| (bundle.from, input)));
        let inputs: BTreeSet<_> = arcs.clone().map(|arc| arc.1).collect();
        let outputs: BTreeSet<_> = arcs
            .filter(|&(from, input)| graph.said(from, input) != Some(Said::Copy))
            .filter_map(|(from, input)| graph.own_output(from, input))
            .collect();
        [
            Names::within(signature.inputs(), &inputs, columns[0], 'i'),
            Names::within(signature.outputs(), &outputs, columns[1], 'o'),
        ]
    }

    fn whole_names(&self) -> [Names<'a>; 2] {
        let signature = self.part.graph.machine.signature();
        [signature.inputs(), signature.outputs()].map(Names::whole)
    }

    /// Where the legend cites states, those with one name get their numbers too.
    fn state_names(&self, must_differ: bool) -> Vec<String> {
        let names: Vec<String> = self.part.states.iter().map(|&it| self.part.graph.machine.state_name(it)).collect();
        let mut counts: FxHashMap<&str, usize> = FxHashMap::default();
        names.iter().for_each(|name| *counts.entry(name).or_default() += 1);
        let are_numbered = must_differ && counts.len() < names.len();
        let shown = |(name, state): (&String, &StateId)| match are_numbered && counts[&**name] > 1 {
            true => legible(&format!("{name} #{}", state.index())),
            false => legible(name),
        };
        names.iter().zip(&self.part.states).map(shown).collect()
    }

    fn access_string(&self, state: StateId, names: &Names) -> Option<String> {
        let alphabet = self.part.graph.machine.signature().inputs();
        let word: Vec<_> = self.access.way_to(state)?.into_iter().map(|arc| arc.1).collect();
        Some(match Split::suiting(alphabet.names()) {
            _ if word.is_empty() => "ε".to_owned(),
            Split::Chars => legible(&word.iter().map(|&input| alphabet.name(input)).collect::<String>()),
            Split::Words => word.iter().map(|&input| names.of(input)).collect::<Vec<_>>().join(", "),
        })
    }

    fn node(&self, state: StateId, name: &str, way: Option<&str>) -> Node {
        let (graph, [inputs, outputs]) = (self.part.graph, self.whole_names());
        let mut label = Block::of(STATE_COLUMNS, Ink::Name, name);
        let class = graph.machine.state_output(state).filter(|_| graph.machine.kind() == Kind::Moore);
        let notes = class.map(|class| outputs.of(class)).into_iter().chain(graph.state_note(state));
        notes.for_each(|note| label.add(Ink::Output, &note));
        way.into_iter().for_each(|way| label.add(Ink::Access, way));
        let mut tooltip = Block::of(TOOLTIP_COLUMNS, Ink::Name, name);
        self.access_string(state, &inputs)
            .into_iter()
            .for_each(|way| tooltip.add(Ink::Access, &format!("reached by {way}")));
        Node { state, label, tooltip: tooltip.lines().collect::<Vec<_>>().join("\n") }
    }

    fn link(&self, ends: [usize; 2], bundle: Bundle, names: &[Names; 2]) -> Link {
        let graph = self.part.graph;
        let is_main = self.main.arcs.iter().any(|(from, input)| *from == bundle.from && bundle.inputs.contains(input));
        let evidence = match bundle.uses(graph) {
            _ if bundle.is_guess => Some("a guess: no example takes it".to_owned()),
            uses => uses.map(|uses| format!("times taken: {uses}")),
        };
        let whole = bundle.label(graph, &self.whole_names(), TOOLTIP_COLUMNS);
        let tooltip = whole.lines().chain(evidence).collect::<Vec<_>>().join("\n");
        let columns = if graph.view.full { STATE_COLUMNS } else { LABEL_COLUMNS };
        Link { label: bundle.label(graph, names, columns), bundle, ends, is_main, tooltip }
    }

    fn add_remarks(&self, legend: &mut Legend, links: &[Link], has_rules: bool, has_ways: bool) {
        let graph = self.part.graph;
        let main = format!("Main path: {}.", self.main.meaning);
        let remarks = [
            (has_rules && graph.view.min_count.is_some(), Ink::Note, "The rules do not speak for the arcs left out."),
            (links.iter().any(|link| link.is_main), Ink::Main, &main),
            (links.iter().any(|link| link.bundle.is_guess), Ink::Guess, "Dashed: a guess, which no example takes."),
            (has_ways, Ink::Note, "In each state: a shortest string to it."),
            (graph.has_counts() && links.len() > 1, Ink::Note, "Thicker: taken more often."),
        ];
        let captions = self.part.captions.iter().map(|caption| (Ink::Note, caption.as_str()));
        legend.add_remarks(captions.chain(remarks.iter().filter(|remark| remark.0).map(|remark| (remark.1, remark.2))));
    }
}
