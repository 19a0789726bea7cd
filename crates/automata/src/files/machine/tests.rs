use base::{Alphabet, Symbol, seeded};
use proptest::prelude::*;
use rand::RngExt;

use super::*;
use crate::generate::tests::{kinds, machines};
use crate::{Signature, StateId, shortest_difference, tomita};

fn read(content: &str) -> Result<(Machine, Vec<Warning>), FileError> {
    read_machine(&Text::new("m", content))
}

fn table(content: &str) -> String {
    machine_table(&read(content).unwrap().0)
}

fn awkward_name() -> impl Strategy<Value = String> {
    let pieces = ["a", "n", "0", " ", "\"", "\\", "/", "|", ",", "\n", "\r", "{", "}", "<eps>", "<U+41>", "é", "];"];
    prop_oneof![
        "[a-c]",
        prop::collection::vec(prop::sample::select(pieces.to_vec()), 0..4).prop_map(|pieces| pieces.concat())
    ]
}

fn awkward_machines() -> impl Strategy<Value = Machine> {
    let alphabet =
        || prop::collection::btree_set(awkward_name(), 1..4).prop_map(|names| Alphabet::new(names).unwrap().sorted());
    let bare = (kinds(), alphabet(), alphabet())
        .prop_flat_map(|(kind, inputs, outputs)| machines(Signature::new(kind, inputs, outputs)));
    (bare, prop::collection::vec(awkward_name(), 4), any::<u64>()).prop_map(|(machine, mut names, seed)| {
        names.truncate(machine.state_count());
        let mut rng = seeded(seed, &[]);
        machine.with_names(names).unwrap().with_guesses(|_, _| rng.random_bool(0.2))
    })
}

proptest! {
    #![proptest_config(crate::generate::tests::cases(2000))]

    #[test]
    fn json_keeps_everything(machine in awkward_machines()) {
        prop_assert_eq!(&read(&write_machine(&machine, MachineFormat::Json).unwrap()).unwrap().0, &machine);
        prop_assert_eq!(serde_json::from_value::<Machine>(serde_json::json!(machine)).unwrap(), machine);
    }

    #[test]
    fn dot_keeps_arcs_states_and_guesses(machine in awkward_machines()) {
        let (back, warnings) = read(&write_machine(&machine, MachineFormat::Dot).unwrap()).unwrap();
        let back = back.translated(machine.signature()).unwrap();
        let names = machine.transitions().states().map(|state| machine.state_name(state)).collect::<Vec<_>>();
        let names_fit = machine.kind() != Kind::Moore || !names.concat().contains('|');
        prop_assert_eq!((if names_fit { back } else { back.with_names(names).unwrap() }, warnings), (machine, Vec::new()));
    }

    #[test]
    fn att_keeps_behaviour(machine in awkward_machines()) {
        let (back, warnings) = read(&write_machine(&machine, MachineFormat::Att).unwrap()).unwrap();
        prop_assert_eq!((back.state_count(), warnings), (machine.state_count(), Vec::new()));
        prop_assert_eq!(shortest_difference(&back, &machine).unwrap(), None);
    }
}

#[test]
fn dot_is_read_as_people_type_it() {
    let expected = "  state  accepts  a     b\n> even   yes      odd   even\n  odd    no       even  even\n(> start)\n";
    for dot in [
        r#"digraph { even [shape=doublecircle]; __start0 -> even; even -> odd [label=a]; even -> even [label=b]
           odd -> even [label="a"] odd -> even [label = "b" color=red] odd -> even [label=b] }"#,
        r#"// A comment.
           strict DiGraph "x y" { rankdir=LR; { node [shape=doublecircle]; "even" } /* two
           lines */ init [shape=point]; init -> even; edge [label="a"]; even -> odd; even:n -> even [label="b"];
           odd -> even [label="a, b"]; };"#,
        r#"digraph { node [label="\N"]; even [peripheries=2]; "" -> even; even -> odd -> even [label=<a>];
           even -> even [label=" b "]; odd -> even [label="a\nb"] }"#,
    ] {
        assert_eq!(table(dot), expected, "{dot}");
    }
}

#[test]
fn dot_labels_tell_the_kind() {
    let html = "digraph { __start0 -> s [label=<a<br />x>]; s -> s [label=<a | b<br />x / y&amp;z>]; s -> s [label=\"c / p|q\"] }";
    assert!(
        table(html).starts_with("  state  a            b            c\n> s      s/\"x / y&z\"  s/\"x / y&z\"  s/p|q\n")
    );
    for label in ["s0|red", "{s0 | red}", "s0 / red"] {
        let moore = format!("digraph {{ s [label=\"{label}\", shape=record]; __start0 -> s; s -> s [label=a] }}");
        assert!(table(&moore).starts_with("  state  class  a\n> s0     red    s0\n"), "{label}");
    }
}

#[test]
fn a_comma_that_may_be_part_of_a_symbol_is_kept() {
    let (machine, warnings) =
        read("digraph { __start0 -> s; s -> s [label=\"a,b\"]; s -> s [label=\"f(x,y)\"] }").unwrap();
    assert_eq!(machine.signature().inputs().names(), ["a,b", "f(x,y)"]);
    assert!(warnings[0].message.contains("one symbol"));
}

#[test]
fn att_is_read_with_three_columns_or_four() {
    let expected = "  state  accepts  a   b\n  s2     yes      -   s7\n> s7     no       s2  -\n(> start; - no arc)\n";
    for att in [
        "7 2 a\n2 7 b\n2\n",
        "7\t2\ta\ta\n\n2\t7\tb\tb\n2\n",
        "7 2 a a 0.0\n2 7 b b 0.0\n2 0.0\n",
        "7 2 a 0.5\n2 7 b\n2\n",
    ] {
        assert_eq!(table(att), expected, "{att}");
    }
}

#[test]
fn faults_are_placed_and_explained() {
    let json = write_machine(&tomita::language(1).unwrap(), MachineFormat::Json).unwrap();
    for (content, expected) in [
        ("", "m: it is empty"),
        ("string,label\n01,1\n", "m:1: this is not JSON, DOT or AT&T text"),
        (
            "digraph {\na -> b [label=x]\na -> a [label=x] }",
            "m:3: state \"a\" already has another arc on \"x\", in line 2",
        ),
        ("digraph {\na -> b [label=\"x]\n}", "m:2: a label is opened here and never closed"),
        ("digraph {\na -> b [label=x];\n", "m:2: the file ends"),
        ("digraph {\na -> b [label=x];\nb -> a }", "m:3: this edge has no input"),
        ("digraph {\na -> b [label=\"x/1\"];\nb -> a [label=y] }", "m:3: this edge has no output"),
        ("digraph { }", "m: the graph has no states"),
        ("graph { a -- b }", "m:1: found \"graph\" where DOT needs `digraph`"),
        (&format!("digraph {}", "{".repeat(5000)), "m:1: past the limit"),
        ("0 1 a\n1 x b\n", "m:2: this is not a line of AT&T text"),
        ("0 1 a\n1 0 <eps>\n", "m:2: this arc has no input"),
        (&json[..json.len() - 9], "EOF while parsing"),
        (&json.replace("\"version\": 1", "\"version\": 2"), "upgrade fsmith"),
        (&json.replace("[1,0]", "[1,9]"), "in state 0, an arc leads to state 9"),
        (&json.replace("[1,1]", "[1]"), "in state 1, each list needs one entry"),
        (&json.replace("\"start\": 0", "\"start\": 4294967295"), "only 2 states"),
        (&json.replace("accepting", "acepting"), "m:8: unknown field `acepting`"),
    ] {
        let message = read(content).unwrap_err().to_string();
        assert!(message.contains(expected), "{message}");
    }
}

#[test]
fn a_huge_state_number_takes_no_room() {
    let (machine, _) = read("0 99999999999999 a\n99999999999999\n").unwrap();
    assert_eq!(machine.next(StateId::new(0), Symbol::new(0)), Some(StateId::new(1)));
}
