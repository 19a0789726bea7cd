//! The labels that the machine disputes, grouped by the arc that they end on.
//!
//! Noise falls on all arcs alike. Suspects that crowd on one arc, and agree with each other, show that the arc stands for
//! two things. The test is the likelihood ratio of two rates, there and elsewhere, corrected for the number of arcs.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use automata::{Kind, Machine, Mistake, Sample, StateId};
use base::Symbol;
use rustc_hash::FxHashMap;
use serde_json::json;

use super::examples::path;
use super::listing::{Column, Group, Listing, Row, Words};
use crate::Learned;
use crate::words::counted;

/// At most about this share of samples whose noise is even get a warning.
const FALSE_WARNINGS: f64 = 0.05;
const FEWEST_AGREEING: usize = 3;
const MOST_ROWS: usize = 200_000;

/// The suspects that end on one arc.
struct Crowd<'a> {
    /// The arc and its target. None for the empty string.
    arc: Option<(usize, StateId)>,
    mistakes: Vec<&'a Mistake>,
    /// All labels that end there.
    observations: usize,
    /// The commonest of the disputed labels, and its count.
    label: Symbol,
    agreeing: usize,
    is_systematic: bool,
}

fn crowds<'a>(machine: &Machine, sample: &Sample, mistakes: &'a [Mistake]) -> Vec<Crowd<'a>> {
    let known = sample.signature().inputs().translation_to(machine.signature().inputs());
    let mut by_example: FxHashMap<usize, Vec<&Mistake>> = FxHashMap::default();
    mistakes.iter().for_each(|mistake| by_example.entry(mistake.example).or_default().push(mistake));
    let mut by_arc: BTreeMap<_, (usize, Vec<&Mistake>)> = BTreeMap::new();
    for (number, example) in sample.examples().enumerate() {
        let steps: Vec<_> = path(machine, &known, example.input()).collect();
        let last_arc = |length: usize| steps.get(length.checked_sub(1)?).copied();
        example.observations().for_each(|(length, ..)| by_arc.entry(last_arc(length)).or_default().0 += 1);
        for mistake in by_example.remove(&number).unwrap_or_default() {
            by_arc.entry(last_arc(mistake.length)).or_default().1.push(mistake);
        }
    }
    let crowd = |(arc, (observations, mut mistakes)): (_, (usize, Vec<&'a Mistake>))| {
        let mut counts: BTreeMap<Symbol, usize> = BTreeMap::new();
        mistakes.iter().for_each(|mistake| *counts.entry(mistake.given).or_default() += 1);
        let (label, agreeing) = counts.into_iter().max_by_key(|&(_, count)| count).unwrap_or_default();
        mistakes.sort_by_key(|mistake| mistake.line);
        Crowd { arc, mistakes, observations, label, agreeing, is_systematic: false }
    };
    let mut crowds: Vec<Crowd> = by_arc.into_iter().map(crowd).collect();
    // What the first pass finds is no noise, and the second leaves it out of the comparison.
    (0..2).for_each(|_| mark_systematic(&mut crowds, sample.signature().outputs().len()));
    crowds.retain(|crowd| !crowd.mistakes.is_empty());
    crowds.sort_by_key(|crowd| Reverse((crowd.is_systematic, crowd.mistakes.len())));
    crowds
}

fn mark_systematic(crowds: &mut [Crowd], labels: usize) {
    let threshold = (crowds.len() as f64 / FALSE_WARNINGS).ln();
    let (mut observations, mut mistakes, mut by_label) = (0, 0, vec![0; labels]);
    for crowd in crowds.iter().filter(|crowd| !crowd.is_systematic) {
        (observations, mistakes) = (observations + crowd.observations, mistakes + crowd.mistakes.len());
        crowd.mistakes.iter().for_each(|mistake| by_label[mistake.given.index()] += 1);
    }
    for crowd in crowds.iter_mut().filter(|crowd| !crowd.is_systematic && crowd.agreeing >= FEWEST_AGREEING) {
        // Noise may favour one label, as a timeout does, or spread over all.
        let spread = (mistakes - crowd.mistakes.len()) as f64 / (labels.max(2) - 1) as f64;
        let elsewhere = [
            spread.max((by_label[crowd.label.index()] - crowd.agreeing) as f64),
            (observations - crowd.observations) as f64,
        ];
        let here = [crowd.agreeing as f64, crowd.observations as f64];
        let gain =
            likelihood(here) + likelihood(elsewhere) - likelihood([0, 1].map(|part| here[part] + elsewhere[part]));
        crowd.is_systematic = gain > threshold && here[0] * elsewhere[1] > elsewhere[0] * here[1];
    }
}

/// The logarithm of the likelihood of so many hits in so many trials, at their own rate.
fn likelihood([hits, trials]: [f64; 2]) -> f64 {
    [hits, trials - hits].into_iter().filter(|&count| count > 0.0).map(|count| count * (count / trials).ln()).sum()
}

/// `labels` are the words for the sample's outputs, and those for the machine's.
pub fn listing(learned: &Learned, sample: &Sample, labels: [&[String]; 2], words: &mut Words) -> Listing {
    let is_mealy = learned.machine.kind() == Kind::Mealy;
    let crowds = crowds(&learned.machine, sample, &learned.evaluation.mistakes);
    let mut groups: Vec<Group> = crowds.iter().map(|crowd| empty_group(crowd, is_mealy, labels[0])).collect();
    // If there is no room for all, each group still gets its first few.
    let mut turns: Vec<(usize, usize)> = crowds
        .iter()
        .enumerate()
        .flat_map(|(group, crowd)| (0..crowd.mistakes.len()).map(move |rank| (rank, group)))
        .collect();
    turns.sort_unstable();
    let mut stored: FxHashMap<usize, Option<usize>> = FxHashMap::default();
    for (rank, group) in turns.into_iter().take(MOST_ROWS) {
        let &Mistake { line, example, length, given, predicted, .. } = crowds[group].mistakes[rank];
        let add = || words.add_symbols(sample.signature().inputs(), sample.example(example).input());
        let cells = json!([line, given.index(), predicted.map(Symbol::index)]);
        groups[group].rows.extend(stored.entry(example).or_insert_with(add).map(|word| Row(Some(word), length, cells)));
    }
    let note = match crowds.iter().filter(|crowd| crowd.is_systematic).count() {
        _ if crowds.is_empty() => "None: the machine agrees with every line of the sample.".to_owned(),
        0 => "The machine disputes these. They are grouped by their last arc, and no arc stands out, as with noise."
            .to_owned(),
        arcs => format!(
            "The machine disputes these. They are grouped by their last arc. On {}, they point to a missing state.",
            counted(arcs, "arc")
        ),
    };
    Listing {
        id: "suspects",
        heading: "Suspect lines",
        note,
        strings: if is_mealy { "Inputs up to this step" } else { "String" },
        is_cut: true,
        columns: vec![
            "Line".into(),
            Column::of_names("Sample says", labels[0]),
            Column::of_names("Machine says", labels[1]),
        ],
        groups,
    }
}

fn empty_group(crowd: &Crowd, is_mealy: bool, labels: &[String]) -> Group {
    let (count, things) = (crowd.mistakes.len(), if is_mealy { "step" } else { "string" });
    let mut note = format!("{count} of {} disputed.", counted(crowd.observations, things));
    if crowd.is_systematic {
        note += &format!(
            " {} agree on {}, far more than noise gives elsewhere. That points to a missing state, and not to noise.",
            crowd.agreeing,
            automata::as_word(&labels[crowd.label.index()])
        );
    }
    let state = crowd.arc.filter(|_| !is_mealy).map(|arc| arc.1.index());
    Group { arc: crowd.arc.map(|arc| arc.0), state, note, is_warning: crowd.is_systematic, count, rows: Vec::new() }
}

#[cfg(test)]
mod tests {
    use automata::generate::{labelled, random_machine, random_words};
    use automata::{Evaluation, Signature};
    use base::{Alphabet, seeded};

    use super::*;

    fn warned_arcs(machine: &Machine, sample: &Sample) -> Vec<Option<usize>> {
        let mistakes = Evaluation::of(machine, sample).mistakes;
        crowds(machine, sample, &mistakes).iter().filter(|it| it.is_systematic).map(|it| Some(it.arc?.0)).collect()
    }

    #[test]
    fn even_noise_seldom_gets_a_warning() {
        let is_warned = |&seed: &u64| {
            let kind = [Kind::Dfa, Kind::Moore, Kind::Mealy][seed as usize % 3];
            let signature = Signature::new(kind, Alphabet::binary(), Alphabet::new(["x", "y", "z"]).unwrap());
            let machine = random_machine(&signature, 8, &mut seeded(seed, &[])).unwrap();
            let words = random_words(2, 1..=12, seeded(seed, &[1])).take(500);
            !warned_arcs(&machine, &labelled(&machine, words, 0.05, &mut seeded(seed, &[2])).unwrap()).is_empty()
        };
        assert!((0..90).filter(is_warned).count() <= 4);
    }

    #[test]
    fn eight_that_agree_on_one_arc_get_it_among_noise() {
        let signature = Signature::new(Kind::Mealy, Alphabet::binary(), Alphabet::new(["w", "x", "y", "z"]).unwrap());
        let machine = random_machine(&signature, 12, &mut seeded(0, &[])).unwrap();
        let words = random_words(2, 8..=8, seeded(1, &[])).take(200);
        let mut sample = labelled(&machine, words, 0.005, &mut seeded(2, &[])).unwrap();
        assert_eq!(warned_arcs(&machine, &sample), []);
        let (input, arc) = (Symbol::new(0), machine.transitions().arc_index(machine.start(), Symbol::new(0)));
        let other = Symbol::new((machine.outputs()[arc].index() + 1) % 4);
        (0..8).for_each(|_| sample.push(&[input], &[other]).unwrap());
        assert_eq!(warned_arcs(&machine, &sample), [Some(arc)]);
    }
}
