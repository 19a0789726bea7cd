//! A few short examples for each arc and each state, to show beside the picture.

use std::collections::BTreeMap;

use automata::{Kind, Machine, Sample, StateId};
use base::Symbol;
use serde_json::json;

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
    let (inputs, is_mealy) = (sample.signature().inputs(), machine.kind() == Kind::Mealy);
    let known = inputs.translation_to(machine.signature().inputs());
    let mut examples: Vec<_> =
        sample.examples().filter(|it| it.is_labelled() && it.input().len() <= MOST_SYMBOLS[1]).collect();
    examples.sort_by_key(|example| example.input().len());
    // States come after the arcs.
    let (arcs, mut room) = (machine.state_count() * machine.transitions().symbol_count(), MOST_SYMBOLS[0]);
    let mut counts = vec![0_u8; arcs + machine.state_count()];
    let mut rows: BTreeMap<usize, Vec<Row>> = BTreeMap::new();
    for example in examples {
        let steps = || path(machine, &known, example.input());
        let end = (!is_mealy).then(|| (arcs + steps().last().map_or(machine.start(), |step| step.1).index(), 0));
        let mut word = None;
        for (place, step) in steps().map(|step| step.0).zip(1..).chain(end) {
            if usize::from(counts[place]) == EXAMPLES_EACH || (word.is_none() && room < example.input().len()) {
                continue;
            }
            if word.is_none() {
                (word, room) = (words.add_symbols(inputs, example.input()), room - example.input().len());
            }
            let own = rows.entry(place).or_default();
            let seen = example.observations().nth(if is_mealy { step - 1 } else { 0 });
            if let Some((_, label, line)) = seen.filter(|_| own.last().is_none_or(|row| row.0 != word)) {
                own.push(Row(word, step, json!([line, label.index()])));
                counts[place] += 1;
            }
        }
    }
    let group = |(place, rows): (usize, Vec<Row>)| Group {
        arc: (place < arcs).then_some(place),
        state: place.checked_sub(arcs),
        ..Group::of(rows.len(), rows.into_iter())
    };
    Listing {
        heading: "Examples",
        strings: "String",
        is_cut: is_mealy,
        columns: columns.into(),
        groups: rows.into_iter().map(group).collect(),
        ..Listing::default()
    }
}
