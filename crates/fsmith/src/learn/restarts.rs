//! Many short traces, cut from a few long ones.
//!
//! Merging needs prefixes that branch, and one trace has none. But in most machines a few steps settle the state, whatever
//! came before. So the pieces that follow each occurrence of such steps all start in one state, as if it were reset.

use automata::{Example, Kind, Machine, PrefixTree, Sample, StateId};
use base::Symbol;
use rustc_hash::FxHashMap;

/// Traces are long from this many steps on average.
const LONG_TRACE: usize = 200;
/// The steps in which marks are sought.
const STEPS_SEARCHED: usize = 200_000;
const LONGEST_MARK: usize = 6;
/// The commonest marks of each length are tried.
const MARKS_TRIED: usize = 40;
const LEAST_PIECES: usize = 10;
/// The steps of a piece, and those by which a mark is judged.
const PIECE_STEPS: usize = 24;
const JUDGED_STEPS: usize = 3;
/// The first steps of a trace, which tell where the machine starts.
const OPENING_STEPS: usize = 64;

/// A run of steps, as its inputs and outputs.
type Steps<'a> = (&'a [Symbol], &'a [Symbol]);

fn steps(trace: Example<'_>, first: usize, most: usize) -> Steps<'_> {
    let range = first..trace.input().len().min(first + most);
    (&trace.input()[range.clone()], &trace.outputs()[range])
}

/// The pieces of `sample` that follow the mark which best settles the state. None unless it has long traces.
pub(super) fn pieces(sample: &Sample) -> Option<Sample> {
    let traces: Vec<Example> = sample.examples().filter(|trace| trace.is_labelled()).collect();
    if sample.signature().kind() != Kind::Mealy || super::part::size(sample) < LONG_TRACE * traces.len() {
        return None;
    }
    let places =
        traces.iter().flat_map(|&trace| (0..trace.input().len()).map(move |at| (trace, at))).take(STEPS_SEARCHED);
    let cut = |starts: &[(Example, usize)], length: usize| {
        let mut pieces = Sample::new(sample.signature().clone());
        starts
            .iter()
            .map(|&(trace, at)| steps(trace, at, length))
            .try_for_each(|piece| pieces.push(piece.0, piece.1))
            .ok()?;
        Some(pieces)
    };
    let mut judged = Vec::new();
    for length in 1..=LONGEST_MARK {
        let mut marks = FxHashMap::<Steps, Vec<(Example, usize)>>::default();
        for (trace, at) in places.clone().filter(|&(_, at)| at >= length) {
            marks.entry(steps(trace, at - length, length)).or_default().push((trace, at));
        }
        let mut marks: Vec<_> = marks.into_iter().filter(|(_, starts)| starts.len() >= LEAST_PIECES).collect();
        marks.sort_unstable_by_key(|(mark, starts)| (std::cmp::Reverse(starts.len()), *mark));
        for (_, starts) in marks.into_iter().take(MARKS_TRIED) {
            judged.push((doubt(&PrefixTree::new(&cut(&starts, JUDGED_STEPS)?), starts.len()), starts));
        }
    }
    cut(&judged.into_iter().min_by(|a, b| a.0.total_cmp(&b.0))?.1, PIECE_STEPS)
}

/// The share of outputs that differ from those of other pieces after the same inputs, and more where pieces are few.
fn doubt(tree: &PrefixTree, pieces: usize) -> f64 {
    let (mut repeats, mut strays) = (0.0, 0.0);
    for labels in (0..tree.node_count()).map(|node| tree.labels(node)) {
        let (all, most) = labels.iter().fold((0, 0), |(all, most), seen| (all + seen.count, most.max(seen.count)));
        (repeats, strays) = (repeats + f64::from(all.saturating_sub(1)), strays + f64::from(all - most));
    }
    (strays + 1.0) / (repeats + 2.0) + (pieces as f64).sqrt().recip()
}

/// `machine`, starting in the state that best fits the openings of the traces.
pub(super) fn started_for(machine: &Machine, sample: &Sample) -> Option<Machine> {
    let mistakes = |start: &StateId| {
        let of_trace = |trace: Example| {
            let ((inputs, outputs), mut state) = (steps(trace, 0, OPENING_STEPS), *start);
            let is_wrong = |&(&input, &output): &(&Symbol, &Symbol)| {
                let given = machine.arc_output(state, input);
                state = machine.next(state, input).unwrap_or(state);
                given != Some(output)
            };
            inputs.iter().zip(outputs).filter(is_wrong).count()
        };
        sample.examples().filter(|trace| trace.is_labelled()).map(of_trace).sum::<usize>()
    };
    let transitions = machine.transitions().clone().starting_at(machine.transitions().states().min_by_key(mistakes)?);
    Machine::new(machine.signature().clone(), transitions, machine.outputs().to_vec()).ok()
}
