//! The system's answers, as a user gets them: as a sample, and where they disagreed.

use std::cmp::Reverse;
use std::collections::BTreeMap;
use std::fmt::{self, Debug};
use std::sync::Arc;

use automata::{Sample, SampleError, Signature};
use base::Symbol;
use serde::Serialize;

use crate::graph::Node;
use crate::tree::{ROOT, Tree};

/// Every string that was asked, with the answer that won its vote.
#[derive(Clone)]
pub struct Answers {
    tree: Arc<Tree>,
    signature: Signature,
}

impl Answers {
    pub(crate) fn new(tree: Tree, signature: Signature) -> Self {
        Self { tree: Arc::new(tree), signature }
    }

    /// The traces that are no prefix of another, or all the labelled strings.
    pub fn to_sample(&self) -> Result<Sample, SampleError> {
        sample_of(&self.tree, &self.signature)
    }
}

impl Debug for Answers {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} answers", self.tree.len() - 1)
    }
}

pub(crate) fn sample_of(tree: &Tree, signature: &Signature) -> Result<Sample, SampleError> {
    let mut sample = Sample::new(signature.clone());
    for node in (0..tree.len() as Node).filter(|&node| tree.votes(node) > 0) {
        if tree.has_labels() {
            sample.push(&tree.word(node), &[tree.output(node)])?;
        } else if tree.is_leaf(node) {
            sample.push(&tree.word(node), &tree.outputs(node))?;
        }
    }
    Ok(sample)
}

/// A trace whose last input has had different answers.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Flaky {
    /// That input. None for the empty string.
    pub input: Option<String>,
    /// The trace's inputs, as a user would type them.
    pub string: String,
    /// The answers, commonest first.
    pub answers: Vec<Vote>,
}

/// How often one answer was given.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Vote {
    /// The answer.
    pub output: String,
    /// How often.
    pub count: u32,
}

impl Flaky {
    pub(crate) fn at(tree: &Tree, signature: &Signature, node: Node) -> Self {
        let vote =
            |&(output, count): &(Symbol, u32)| Vote { output: signature.outputs().name(output).to_owned(), count };
        let mut answers: Vec<_> =
            [(tree.output(node), tree.votes(node))].iter().chain(tree.dissent(node)).map(vote).collect();
        answers.sort_by_key(|vote| Reverse(vote.count));
        let input = (node != ROOT).then(|| signature.inputs().name(tree.input(node)).to_owned());
        Self { input, string: signature.spell(&tree.word(node)), answers }
    }
}

/// For each flaky input, the shortest trace that shows it. The shortest of those comes first.
pub(crate) fn flaky_inputs(tree: &Tree, signature: &Signature) -> Vec<Flaky> {
    let mut shortest = BTreeMap::new();
    for node in tree.disputed() {
        let own = (tree.lineage(node).count(), node);
        let best = shortest.entry((node != ROOT).then(|| tree.input(node))).or_insert(own);
        *best = own.min(*best);
    }
    let mut nodes: Vec<_> = shortest.into_values().collect();
    nodes.sort_unstable();
    nodes.into_iter().map(|(_, node)| Flaky::at(tree, signature, node)).collect()
}
