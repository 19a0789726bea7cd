//! Adaptive distinguishing sequences: which input to send next, to learn which of some candidates the system is in.
//!
//! An input is worth the weight of the candidates that its answer is expected to rule out, as in L# (Vaandrager,
//! Garhewal, Rot and Wißmann, 2022). Later inputs are discounted, since each one costs.

use base::Symbol;

use crate::graph::{Graph, Node, Word, separator};

/// What ruling out a candidate is worth, for each step that it is put off.
const DISCOUNT: f64 = 0.6;
/// The edges that a look ahead may read, and its greatest depth.
const LOOKAHEAD_EDGES: usize = 8000;
const LOOKAHEAD_DEPTH: usize = 3;
/// Of more candidates than this, an even sample chooses the input.
const SAMPLE: usize = 64;

#[derive(Clone, Copy, Debug)]
pub struct Candidate {
    /// The state that it stands for.
    pub state: Node,
    /// Where the inputs so far have led it.
    pub at: Node,
    /// How likely it is.
    pub weight: f64,
}

/// One run of a sequence. Its choices depend on the candidates and the answers alone.
#[derive(Clone)]
pub struct Sequence {
    /// The candidates that agree with the answers so far, and whose next edges may be known.
    live: Vec<Candidate>,
    /// The rest of a string that tells two of them apart, last input first.
    planned: Word,
    ruled_out: Vec<Node>,
}

impl Sequence {
    pub fn new(candidates: Vec<Candidate>) -> Self {
        Self { live: candidates, planned: Word::new(), ruled_out: Vec::new() }
    }

    pub fn live(&self) -> &[Candidate] {
        &self.live
    }

    /// None when nothing tells any two of the live candidates apart.
    pub fn next_input(&mut self, graph: &impl Graph) -> Option<Symbol> {
        if self.live.iter().all(|candidate| candidate.at == self.live[0].at) {
            return None;
        }
        if self.planned.is_empty() {
            self.planned = self.plan(graph)?;
            self.planned.reverse();
        }
        self.planned.pop()
    }

    fn plan(&self, graph: &impl Graph) -> Option<Word> {
        let stride = self.live.len().div_ceil(SAMPLE);
        let sample: Vec<(Node, f64)> = self.live.iter().step_by(stride).map(|it| (it.at, it.weight)).collect();
        let edges = |depth: usize| graph.input_count().saturating_pow(depth as u32).saturating_mul(self.live.len());
        let deepest = (2..=LOOKAHEAD_DEPTH).take_while(|&depth| edges(depth) <= LOOKAHEAD_EDGES).last().unwrap_or(1);
        if let Some(word) = best_word(graph, &sample, deepest, &mut Vec::new()).1 {
            return Some(word);
        }
        let mut by_weight = self.live.clone();
        by_weight.sort_by(|first, second| second.weight.total_cmp(&first.weight));
        (1..by_weight.len())
            .find_map(|next| separator(graph, by_weight[next - 1].at, by_weight[next..].iter().map(|it| it.at)))
    }

    /// Takes the system's answer. Candidates whose edge is unknown are lost from sight, but not ruled out.
    pub fn observe(&mut self, graph: &impl Graph, input: Symbol, output: Symbol) {
        self.live.retain_mut(|candidate| {
            let Some((own, next)) = graph.step(candidate.at, input) else { return false };
            self.ruled_out.extend((own != output).then_some(candidate.state));
            candidate.at = next;
            own == output
        });
    }

    /// Takes from `states` those that the answers have ruled out.
    pub fn rule_out(mut self, states: &mut Vec<Node>) {
        self.ruled_out.sort_unstable();
        states.retain(|state| self.ruled_out.binary_search(state).is_err());
    }

    /// The inputs that it sends if the system is at `truth`, as far as the edges from there are known.
    pub fn word_at(&mut self, graph: &impl Graph, mut truth: Node) -> Word {
        let mut word = Word::new();
        while let Some(input) = self.next_input(graph) {
            word.push(input);
            let Some((output, next)) = graph.step(truth, input) else { break };
            self.observe(graph, input, output);
            truth = next;
        }
        word
    }
}

/// The worth of the best sequence, and its inputs up to the first that rules a candidate out.
fn best_word(
    graph: &impl Graph,
    live: &[(Node, f64)],
    depth: usize,
    edges: &mut Vec<(Symbol, Node, f64)>,
) -> (f64, Option<Word>) {
    let (mut best, mut deeper, mut group) = ((0.0, None), Vec::new(), Vec::new());
    let all: f64 = live.iter().map(|it| it.1).sum();
    let mut remaining = (depth > 1).then(Vec::new);
    for input in graph.inputs() {
        edges.clear();
        edges.extend(live.iter().filter_map(|&(at, weight)| graph.step(at, input).map(|it| (it.0, it.1, weight))));
        if edges.len() < 2 {
            continue;
        }
        edges.sort_unstable_by_key(|edge| (edge.0, edge.1));
        let known: f64 = edges.iter().map(|edge| edge.2).sum();
        let (mut worth, splits) = (0.0, edges[0].0 != edges[edges.len() - 1].0);
        for same in edges.chunk_by(|first, second| first.0 == second.0) {
            let weight: f64 = same.iter().map(|edge| edge.2).sum();
            worth += if splits { weight / all * (known - weight) } else { 0.0 };
            if let Some(rest) = remaining.as_mut().filter(|_| same[0].1 != same[same.len() - 1].1) {
                group.clear();
                group.extend(same.iter().map(|edge| (edge.1, edge.2)));
                let (later, word) = best_word(graph, &group, depth - 1, &mut deeper);
                worth += DISCOUNT * weight / all * later;
                *rest = word.unwrap_or_default();
            }
        }
        if worth > best.0 {
            let rest = remaining.iter().flatten().filter(|_| !splits);
            best = (worth, Some([input].into_iter().chain(rest.copied()).collect()));
        }
    }
    best
}
