//! A reader of pictures, which knows only what a person could see: the text, and which states an arrow joins.

use std::collections::{BTreeMap, BTreeSet};

use base::{Alphabet, Symbol, Text, seeded};
use rand::RngExt;
use rand::seq::IndexedRandom;
use unicode_width::UnicodeWidthStr;

use super::*;
use crate::generate::{all_words, labelled, random_machine};
use crate::{ACCEPT, Kind, Signature, StateId, Transitions};

/// What each state does on each input: the state that it leads to, and the output. All are names.
type Arcs = BTreeMap<(String, String), (String, Option<String>)>;

fn between<'a>(text: &'a str, start: &str, end: &str) -> Option<&'a str> {
    text.split_once(start)?.1.split(end).next()
}

/// The lines of the groups of one class.
fn groups<'a>(svg: &'a str, class: &str) -> impl Iterator<Item = &'a str> {
    svg.split("<g class=\"").filter(move |group| group.split([' ', '"']).next() == Some(class))
}

/// The text of `markup`, in runs of one ink.
fn runs(markup: &str) -> Vec<(&str, String)> {
    let mut runs: Vec<(&str, String)> = Vec::new();
    for span in markup.split("<tspan class=\"").skip(1) {
        let (ink, text) = span.split('<').next().unwrap().split_once("\">").unwrap();
        let text = html_escape::decode_html_entities(text);
        match runs.last_mut().filter(|run| run.0 == ink) {
            Some(run) => run.1 += &text,
            None => runs.push((ink, text.into_owned())),
        }
    }
    runs
}

/// The next character of a quotation or a class, and whether it was written plainly. None at `close`.
fn character(rest: &mut &str, close: char) -> Option<(char, bool)> {
    let mut characters = rest.chars();
    let found = match characters.next().unwrap() {
        '\\' => Some(match characters.next().unwrap() {
            'u' => {
                let code: String = characters.by_ref().skip(1).take_while(|&it| it != '}').collect();
                (char::from_u32(u32::from_str_radix(&code, 16).unwrap()).unwrap(), false)
            }
            'n' => ('\n', false),
            't' => ('\t', false),
            other => (other, false),
        }),
        '␣' => Some((' ', false)),
        other => (other != close).then_some((other, true)),
    };
    *rest = characters.as_str();
    found
}

fn names(mut text: &str) -> Vec<String> {
    let mut names = Vec::new();
    while !text.is_empty() {
        if let Some(rest) = text.strip_prefix('"') {
            text = rest;
            names.push(std::iter::from_fn(|| character(&mut text, '"')).map(|it| it.0).collect());
        } else if let Some(rest) = text.strip_prefix('[') {
            text = rest;
            let mut previous = ' ';
            while let Some(found) = character(&mut text, ']') {
                let range = match found {
                    ('-', true) => (previous..).nth(1).unwrap()..=character(&mut text, ']').unwrap().0,
                    (only, _) => only..=only,
                };
                previous = *range.end();
                names.extend(range.map(String::from));
            }
        } else {
            let (name, rest) = text.split_at(text.find(", ").unwrap_or(text.len()));
            names.push(name.to_owned());
            text = rest;
        }
        text = text.strip_prefix(", ").unwrap_or(text);
    }
    names
}

/// The names in a cell of the legend. None if it holds the picture's own word.
fn cell_names(cell: &str) -> Option<Vec<String>> {
    runs(cell).first().filter(|run| run.0 != "remark").map(|run| names(&run.1))
}

fn cells(row: &str) -> Vec<&str> {
    row.split("<g>").skip(1).map(|cell| cell.split("</g>").next().unwrap()).collect()
}

fn state_names(svg: &str) -> BTreeMap<&str, String> {
    groups(svg, "state")
        .map(|it| (between(it, "data-state=\"", "\"").unwrap(), names(&runs(it)[0].1).remove(0)))
        .collect()
}

/// Spells out a short input, or a short output if `ink` says so.
fn whole(svg: &str, ink: &str, name: String) -> String {
    let mut entries = groups(svg, "short").filter(|row| runs(row)[0].0 == ink).map(cells);
    entries.find(|it| cell_names(it[0]).unwrap()[0] == name).map_or(name, |it| cell_names(it[1]).unwrap().remove(0))
}

fn rebuilt(svg: &str, inputs: &[String]) -> Arcs {
    let (states, mut arcs) = (state_names(svg), Arcs::new());
    let inputs_of = |names: Vec<String>| Vec::from_iter(names.into_iter().map(|name| whole(svg, "name", name)));
    for arrow in groups(svg, "arc") {
        let [from, to] = ["data-from=\"", "data-to=\""].map(|key| &states[between(arrow, key, "\"").unwrap()]);
        let runs = runs(arrow);
        for (place, run) in runs.iter().enumerate().filter(|(_, run)| run.0 == "name") {
            let output = runs.get(place + 1).filter(|run| run.0 == "output");
            let output = output.map(|run| whole(svg, "output", names(&run.1.trim_start()[2..]).remove(0)));
            let is_copy = runs.get(place + 1).is_some_and(|run| run.1.trim() == "(copied)");
            for input in inputs_of(names(&run.1)) {
                let output = is_copy.then(|| input.clone()).or(output.clone());
                assert!(arcs.insert((from.clone(), input), (to.clone(), output.clone())).is_none());
            }
        }
    }
    let mut settled: BTreeSet<_> = arcs.keys().cloned().collect();
    for row in groups(svg, "rule").map(cells) {
        let output = cell_names(row[3]).map(|mut name| whole(svg, "output", name.remove(0)));
        for from in cell_names(row[0]).unwrap_or_else(|| states.values().cloned().collect()) {
            let to = cell_names(row[2])
                .map(|mut it| it.remove(0))
                .or_else(|| row[2].contains("stays").then(|| from.clone()));
            for arc in cell_names(row[1]).map_or(inputs.to_vec(), inputs_of).into_iter().map(|it| (from.clone(), it)) {
                if settled.insert(arc.clone()) {
                    let output = row[3].contains(">copied<").then(|| arc.1.clone()).or(output.clone());
                    arcs.extend(to.clone().map(|to| (arc, (to, output.clone()))));
                }
            }
        }
    }
    arcs
}

fn arcs_of(machine: &Machine) -> Arcs {
    let (graph, signature) = (Graph::from(machine), machine.signature());
    let entry = |(from, input, to)| {
        let output = graph.own_output(from, input).map(|output| signature.outputs().name(output).to_owned());
        ((machine.state_name(from), signature.inputs().name(input).to_owned()), (machine.state_name(to), output))
    };
    machine.transitions().arcs().map(entry).collect()
}

fn number(markup: &str, attribute: &str) -> f64 {
    between(markup, &format!(" {attribute}=\""), "\"").unwrap().parse().unwrap()
}

fn assert_no_text_overlaps(svg: &str) {
    let bounds = |text: &str| {
        let width = runs(text).iter().map(|run| &*run.1).collect::<String>().trim_end().width() as f64 * 7.2;
        let left = number(text, "x") - if text.contains("\"middle\"") { width / 2.0 } else { 0.0 };
        [left, left + width, number(text, "y") - 11.0, number(text, "y") + 4.0]
    };
    let boxes: Vec<_> = svg.split("<text").skip(1).map(bounds).collect();
    let frame: Vec<f64> = between(svg, "viewBox=\"", "\"").unwrap().split(' ').map(|it| it.parse().unwrap()).collect();
    for (done, one) in boxes.iter().enumerate() {
        assert!(
            one[0] >= frame[0] && one[1] <= frame[0] + frame[2] && one[2] >= frame[1] && one[3] <= frame[1] + frame[3]
        );
        let overlaps =
            |other: &&[f64; 4]| one[0] < other[1] && other[0] < one[1] && one[2] < other[3] && other[2] < one[3];
        assert_eq!(boxes[..done].iter().find(overlaps), None, "{one:?}");
    }
}

/// Holds a whole picture to its machine.
fn assert_determines(svg: &str, machine: &Machine) {
    assert_eq!(rebuilt(svg, machine.signature().inputs().names()), arcs_of(machine), "{svg}");
    assert_eq!(groups(svg, "state").count(), machine.state_count());
    for (state, shape) in machine.transitions().states().zip(groups(svg, "state")) {
        let (output, runs) = (machine.state_output(state), runs(shape));
        assert_eq!(shape.matches("<rect").count() == 2, machine.kind() == Kind::Dfa && output == Some(ACCEPT));
        let class = output.filter(|_| machine.kind() == Kind::Moore).map(|it| machine.signature().outputs().name(it));
        assert_eq!(runs.iter().find(|run| run.0 == "output").map(|run| names(&run.1).remove(0)).as_deref(), class);
        assert_eq!(shape.contains("reached by ε"), state == machine.start());
    }
    assert!(!svg.contains("NaN"));
    assert_no_text_overlaps(svg);
}

fn assert_fits_a_screen(svg: &str) {
    let drawn_width: f64 = between(svg, "viewBox=\"", "\"").unwrap().split(' ').nth(2).unwrap().parse().unwrap();
    let [width, height, font] = ["width", "height", "font-size"].map(|name| number(svg, name));
    assert!(width <= 1920.0 && height <= 1600.0 && font * width / drawn_width >= 9.0, "{width} by {height}");
}

fn drawn(machine: &Machine, view: &View) -> String {
    picture(machine, None, view).unwrap()
}

/// A machine with habits, as real ones have: arcs that go to a sink, stay, are missing, or do what their input mostly does.
fn habitual(seed: u64, states: usize, inputs: &[&str]) -> Machine {
    let outputs = [
        "ok",
        "",
        "a, b",
        "<no>",
        "Alert Fatal (Unexpected message) & Closed|ONE",
        "Alert Fatal (Unexpected message) & Closed|TWO  x",
    ];
    let (rng, kind) = (&mut seeded(seed, &[]), [Kind::Dfa, Kind::Moore, Kind::Mealy][seed as usize % 3]);
    let signature = Signature::new(kind, Alphabet::new(inputs).unwrap(), Alphabet::new(outputs).unwrap());
    let (sink, ways): (_, Vec<u8>) = (StateId::new(states - 1), (0..3).map(|_| rng.random_range(0..5)).collect());
    let transitions = Transitions::from_fn(states, inputs.len(), |from, input| match ways.choose(rng) {
        _ if from == sink => Some(sink),
        _ if rng.random_bool(0.2) => Some(StateId::new(rng.random_range(0..states))),
        Some(0) => Some(sink),
        Some(1) => Some(from),
        Some(2) => None,
        _ => Some(StateId::new(input.index() / 3 % states)),
    });
    let mut outputs = random_machine(&signature, states, rng).unwrap().outputs().to_vec();
    outputs.iter_mut().filter(|_| kind == Kind::Mealy && rng.random_bool(0.7)).for_each(|it| *it = Symbol::new(0));
    let share = [0.0, 0.3][seed as usize % 2];
    Machine::new(signature, transitions, outputs).unwrap().with_guesses(|_, _| rng.random_bool(share))
}

const CHARACTERS: [&str; 16] = ["0", "1", "2", "3", "4", "a", "b", "c", "d", ".", "-", " ", "]", "␣", "\"", "\t"];
const WORDS: [&str; 9] = [
    "open",
    "a",
    "b",
    "c",
    "[abc]",
    "x, y",
    " ",
    "ConnectWithWill",
    "ConnectWithWillAndRetainItUntilTheBrokerHasSeenEveryoneLeave",
];

#[test]
fn a_picture_with_its_legend_determines_the_machine() {
    let (mut rules, mut short_forms) = (0, 0);
    for seed in 0..120 {
        let inputs = [&CHARACTERS[..], &WORDS, &WORDS[..2], &CHARACTERS[..2]][seed as usize / 6 % 4];
        let machine = habitual(seed, 1 + seed as usize % 11, inputs);
        let svg = drawn(&machine, &View { full: seed % 7 == 0, ..View::default() });
        assert_determines(&svg, &machine);
        assert!(seed % 7 != 0 || !svg.contains("class=\"rule\""));
        rules += groups(&svg, "rule").count();
        short_forms += groups(&svg, "short").count();
    }
    assert!(rules > 100 && short_forms > 10);
}

#[test]
fn a_transducer_says_once_that_it_copies() {
    use crate::{Transducer, TransducerArc, TransducerState};
    let letters = || (Alphabet::new(CHARACTERS).unwrap(), base::Split::Chars);
    for seed in 0..20 {
        let (rng, count) = (&mut seeded(seed, &[]), 1 + seed as usize % 4);
        let mut state = |own: usize| {
            let mut arc = |input: usize| {
                let to = StateId::new(if rng.random_bool(0.8) { own } else { rng.random_range(0..count) });
                let copies = if rng.random_bool(0.9) { 1 } else { rng.random_range(0..3) };
                TransducerArc { to, writes: vec![Symbol::new(input); copies], is_guess: false }
            };
            TransducerState { arcs: (0..CHARACTERS.len()).map(&mut arc).collect(), ending: Vec::new() }
        };
        let transducer = Transducer::new(letters(), letters(), (0..count).map(&mut state).collect()).unwrap();
        let svg = to_svg(transducer.graph()).unwrap();
        assert_determines(&svg, transducer.graph().machine);
        assert!(svg.contains("copied"));
    }
}

#[test]
fn machines_of_twenty_states_fit_a_screen() {
    for seed in 0..6 {
        let machine = habitual(seed, 20, &WORDS);
        let svg = drawn(&machine, View::USUAL);
        assert_determines(&svg, &machine);
        assert_fits_a_screen(&svg);
    }
}

#[test]
fn protocol_models_are_determined_and_fit_a_screen() {
    let Some(data) = std::env::var_os("FSMITH_DATA").filter(|folder| !folder.is_empty()) else {
        // Written directly, since the test runner hides what `eprintln` prints.
        return std::io::Write::write_all(&mut std::io::stderr(), b"skipped: FSMITH_DATA is not set\n").unwrap();
    };
    for entry in std::fs::read_dir(std::path::Path::new(&data).join("dot")).unwrap() {
        let text = Text::read(entry.unwrap().path(), Default::default()).unwrap();
        let machine = crate::read_machine(&text).unwrap().0;
        let svg = drawn(&machine, View::USUAL);
        assert_determines(&svg, &machine);
        if machine.state_count() <= 20 {
            assert_fits_a_screen(&svg);
        }
    }
}

#[test]
fn each_state_has_a_shortest_string_that_reaches_it() {
    for seed in 0..20 {
        let machine = random_machine(&Signature::dfa(Alphabet::binary()), 7, &mut seeded(seed, &[])).unwrap();
        for (state, shape) in machine.transitions().states().zip(groups(&drawn(&machine, View::USUAL), "state")) {
            let reaches = |word: &Vec<Symbol>| machine.transitions().state_after(word) == Some(state);
            let way = runs(shape).into_iter().find(|run| run.0 == "access").map(|run| run.1.replace('ε', ""));
            let word = way.map(|way| Vec::from_iter(way.bytes().map(|digit| Symbol::new(usize::from(digit - b'0')))));
            assert_eq!(word.as_ref().map(Vec::len), all_words(2, 0..=7).find(reaches).map(|it| it.len()));
            assert!(word.iter().all(reaches));
        }
    }
}

#[test]
fn a_focus_shows_the_arcs_into_a_state_and_those_near_it() {
    for seed in 0..30 {
        let (machine, depth) = (habitual(seed, 12, &WORDS[..4]), 1 + seed as usize % 2);
        let (all, mut open) = (arcs_of(&machine), BTreeSet::from(["s3".to_owned()]));
        open.extend(all.iter().filter(|(arc, _)| depth == 2 && arc.0 == "s3").map(|(_, effect)| effect.0.clone()));
        let svg = drawn(&machine, &View { focus: Some("s3".to_owned()), depth: Some(depth), ..View::default() });
        let found = rebuilt(&svg, machine.signature().inputs().names());
        let wanted = |arcs: Arcs| Arcs::from_iter(arcs.into_iter().filter(|(arc, _)| open.contains(&arc.0)));
        assert!(all.iter().filter(|(_, effect)| effect.0 == "s3").all(|(arc, effect)| found.get(arc) == Some(effect)));
        assert_eq!(wanted(found), wanted(all));
        assert_eq!(
            groups(&svg, "state").filter(|state| !state.split('"').next().unwrap().contains("cut")).count(),
            open.len()
        );
        assert_no_text_overlaps(&svg);
    }
}

#[test]
fn evidence_sets_the_widths_and_what_a_least_count_leaves() {
    let machine = crate::from_regex("ab|c", None).unwrap();
    let words =
        [vec![0, 1], vec![0, 1], vec![0, 1], vec![2]].map(|word| Vec::from_iter(word.into_iter().map(Symbol::new)));
    let evidence = Evidence::of_sample(&machine, &labelled(&machine, words, 0.0, &mut seeded(0, &[])).unwrap());
    let svg = picture(&machine, Some(&evidence), View::USUAL).unwrap();
    let width = |input: &str| number(groups(&svg, "arc").find(|it| runs(it)[0].1 == input).unwrap(), "stroke-width");
    assert!(width("a") == width("b") && width("b") > width("c"));

    let view = View { min_count: Some(2), ..View::default() };
    let svg = picture(&machine, Some(&evidence), &view).unwrap();
    assert_eq!(Vec::from_iter(groups(&svg, "arc").map(|it| runs(it)[0].1.clone())), ["a", "b"]);
    assert!(picture(&machine, None, &view).unwrap_err().to_string().contains("`min_count=`"));
}
