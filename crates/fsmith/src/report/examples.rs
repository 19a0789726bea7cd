//! A few short examples for each arc and each state, to show beside the picture.

use std::collections::BTreeMap;

use automata::{Kind, Machine, Sample, StateId};
use base::{Alphabet, Symbol};
use serde_json::{Value, json};

use super::listing::{Column, Group, Listing, Row, Words};

const EXAMPLES_EACH: usize = 3;
/// No more symbols than this go to examples, and no string that is longer than the second number.
const MOST_SYMBOLS: [usize; 2] = [500_000, 2000];

/// The arc index and the target of each step of `word`, as far as the machine can follow it.
pub fn path<'a>(
    machine: &'a Machine,
    known: &'a [Option<Symbol>],
    word: &'a [Symbol],
) -> impl Iterator<Item = (usize, StateId)> {
    word.iter().scan(machine.start(), |state, symbol| {
        let input = known[symbol.index()]?;
        let arc = machine.transitions().arc_index(*state, input);
        *state = machine.next(*state, input)?;
        Some((arc, *state))
    })
}

/// `columns` are for each example's line and its output.
pub fn listing(machine: &Machine, sample: &Sample, columns: [Column; 2], words: &mut Words) -> Listing {
    let is_mealy = machine.kind() == Kind::Mealy;
    let examples = sample.examples().filter(|example| example.is_labelled()).map(|example| {
        let seen = move |step: usize| example.observations().nth(if is_mealy { step - 1 } else { 0 });
        (example.input(), move |step| json!(seen(step).map(|(_, label, line)| [line, label.index()])))
    });
    let groups = groups(machine, sample.signature().inputs(), examples, words);
    Listing {
        heading: "Examples",
        strings: "String",
        is_cut: is_mealy,
        columns: columns.into(),
        groups,
        ..Listing::default()
    }
}

/// Each example is a string of `inputs`, and gives the cells of its row for any of its steps.
pub fn groups<'a, Cells: Fn(usize) -> Value>(
    machine: &Machine,
    inputs: &Alphabet,
    examples: impl Iterator<Item = (&'a [Symbol], Cells)>,
    words: &mut Words,
) -> Vec<Group> {
    let known = inputs.translation_to(machine.signature().inputs());
    let mut examples: Vec<_> = examples.filter(|(input, _)| input.len() <= MOST_SYMBOLS[1]).collect();
    examples.sort_by_key(|(input, _)| input.len());
    // States come after the arcs.
    let (arcs, mut room) = (machine.state_count() * machine.transitions().symbol_count(), MOST_SYMBOLS[0]);
    let mut counts = vec![0_u8; arcs + machine.state_count()];
    let mut rows: BTreeMap<usize, Vec<Row>> = BTreeMap::new();
    for (input, cells) in examples {
        let steps = || path(machine, &known, input);
        let end = || (arcs + steps().last().map_or(machine.start(), |step| step.1).index(), 0);
        let mut word = None;
        for (place, step) in steps().map(|step| step.0).zip(1..).chain((machine.kind() != Kind::Mealy).then(end)) {
            if usize::from(counts[place]) == EXAMPLES_EACH || (word.is_none() && room < input.len()) {
                continue;
            }
            if word.is_none() {
                (word, room) = (words.add_symbols(inputs, input), room - input.len());
            }
            let own = rows.entry(place).or_default();
            if word.is_some() && own.last().is_none_or(|row| row.0 != word) {
                own.push(Row(word, step, cells(step)));
                counts[place] += 1;
            }
        }
    }
    let group = |(place, rows): (usize, Vec<Row>)| Group {
        arc: (place < arcs).then_some(place),
        state: place.checked_sub(arcs),
        ..Group::of(rows.len(), rows.into_iter())
    };
    rows.into_iter().map(group).collect()
}
