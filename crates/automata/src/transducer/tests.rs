//! Transducers against running them on every short string.

use base::Text;
use proptest::prelude::*;

use super::*;
use crate::generate::all_words;
use crate::generate::tests::cases;

fn built(states: Vec<TransducerState>) -> Transducer {
    let side = |names: [&str; 2]| (Alphabet::new(names).unwrap(), Split::Chars);
    Transducer::new(side(["a", "b"]), side(["x", "y"]), states).unwrap()
}

/// Mostly one output symbol, so that two of them often agree for a while.
fn transducers() -> impl Strategy<Value = Transducer> {
    let output = || prop::collection::vec(prop::bool::weighted(0.1).prop_map(|y| Symbol::new(y.into())), 0..3);
    let arc = (0..3_usize, output(), any::<bool>());
    let arc = arc.prop_map(|(to, writes, is_guess)| TransducerArc { to: StateId::new(to), writes, is_guess });
    let state = (prop::collection::vec(arc, 2), output()).prop_map(|(arcs, ending)| TransducerState { arcs, ending });
    prop::collection::vec(state, 3).prop_map(built)
}

/// The same function, with each last `x` of an arc held back in a second copy of the states.
fn delayed(transducer: &Transducer) -> Vec<TransducerState> {
    let copy = |held: &'static [Symbol]| {
        transducer.states.iter().map(move |state| {
            let arcs = state.arcs.iter().map(|arc| {
                let mut writes = [held, &arc.writes].concat();
                let is_held = writes.pop_if(|last| last.index() == 0).is_some();
                TransducerArc { to: StateId::new(arc.to.index() + 3 * usize::from(is_held)), writes, is_guess: false }
            });
            TransducerState { arcs: arcs.collect(), ending: [held, &state.ending].concat() }
        })
    };
    copy(&[]).chain(copy(const { &[Symbol::new(0)] })).collect()
}

fn inputs() -> impl Iterator<Item = Vec<&'static str>> {
    all_words(2, 0..=7).map(|word| word.iter().map(|symbol| ["a", "b"][symbol.index()]).collect())
}

/// Follows AT&T text, in which an arc that reads nothing is taken only if no other can be.
fn run_att(text: &str, input: &[&str]) -> String {
    let rows: Vec<Vec<&str>> = text.lines().map(|row| row.split('\t').collect()).collect();
    let (mut state, mut rest, mut output) = (rows[0][0], input, String::new());
    while !(rest.is_empty() && rows.contains(&vec![state])) {
        let reading = |name: &str| rows.iter().find(|row| row.len() == 4 && row[0] == state && row[2] == name);
        let arc = rest.first().and_then(|name| reading(name)).or_else(|| reading("<eps>")).unwrap();
        (state, rest) = (arc[1], &rest[usize::from(arc[2] != "<eps>")..]);
        output += &arc[3].replace("<eps>", "");
    }
    output
}

proptest! {
    #![proptest_config(cases(200))]

    #[test]
    fn the_difference_is_a_shortest_one(first in transducers(), arc in 0..12_usize, to in 0..6_usize) {
        let mut states = delayed(&first);
        prop_assert_eq!(first.shortest_difference(&built(states.clone())).map(|word| word.len()), None);
        states[arc / 2].arcs[arc % 2].to = StateId::new(to);
        let second = built(states);
        let differs = |word: &Vec<&str>| first.translate(word) != second.translate(word);
        let found = first.shortest_difference(&second);
        prop_assert!(found.iter().all(differs));
        prop_assert_eq!(found.map(|word| word.len()).filter(|&length| length <= 7), inputs().find(differs).map(|word| word.len()));
    }

    #[test]
    fn json_and_att_text_keep_the_function(transducer in transducers()) {
        prop_assert_eq!(&Transducer::from_json(&Text::new("t.json", transducer.to_json()))?, &transducer);
        let text = crate::write_graph(transducer.graph(), MachineFormat::Att)?;
        for input in inputs().take(31) {
            prop_assert_eq!(run_att(&text, &input), transducer.translate(&input).unwrap().concat());
        }
    }
}

#[test]
fn a_damaged_file_is_refused_with_its_cause() {
    let arc = TransducerArc { to: StateId::new(0), writes: vec![Symbol::new(1)], is_guess: false };
    let json = built(vec![TransducerState { arcs: vec![arc; 2], ending: Vec::new() }]).to_json();
    let cause = |from, to| Transducer::from_json(&Text::new("t.json", json.replace(from, to))).unwrap_err().cause;
    assert_eq!(cause("[0,0]", "[0,1]"), "state 1 is used, but there are only 1 states");
    assert!(cause("[0,0]", "[0,4294967295]").contains("is used"));
    assert!(cause("[0,0]", "[0]").starts_with("state 0 needs 2 entries"));
    assert_eq!(cause("[[\"y\"]", "[[\"z\"]"), "state 0 has \"z\", which `outputs` lacks");
}
