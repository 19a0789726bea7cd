use base::Text;

use crate::{Kind, MachineFormat, machine_table, read_machine_as, write_machine};

fn table(dot: &str, kind: Option<Kind>) -> String {
    machine_table(&read_machine_as(&Text::new("m", dot), kind).unwrap_or_else(|error| panic!("{error} in {dot}")).0)
}

fn refusal(dot: &str) -> String {
    read_machine_as(&Text::new("m", dot), None).unwrap_err().to_string()
}

#[test]
fn every_form_of_graphvizs_grammar_gives_one_machine() {
    let plain = "digraph { i [shape=point]; i -> p; p [shape=doublecircle]; p -> q [label=ab]; q -> q [label=ab] }";
    for body in [
        r#"p [peripheries=2, shape=circle]; p -> q [label="a" + "b"]; q -> q [label=ab]"#,
        r#"p [shape=circle] [peripheries="2"]; {p q} -> q [label=ab]"#,
        "p [shape=doublecircle]; p, q -> q [label=\"a\\\nb\"]",
        "p [shape=doublecircle]\n# 12 \"made.dot\"\nsubgraph s { p; q } -> q [color=red; label=ab,]",
        r#"node [shape=doublecircle]; p [shape=doublecircle]; q [shape=circle]; p:e -> q:port:w -> q [label=ab]"#,
        r#"p [shape=doublecircle]; subgraph cluster { edge [label=ab]; p -> q }; q -> q [label=<a&#98;>]"#,
        r#"p [shape=doublecircle]; q -> p [label=ab, dir=back]; q -> q [label=ab]; p -> q [style=invis]"#,
        r#"graph [size="7.5,10"]; ratio=-.5; p [shape=doublecircle]; p -> q [xlabel=ab]; q -> q [label=ab]"#,
    ] {
        assert_eq!(
            table(&format!("digraph {{ i [shape=point]; i -> p; {body} }}"), None),
            table(plain, None),
            "{body}"
        );
    }
}

#[test]
fn a_default_applies_only_to_later_nodes_of_its_subgraph() {
    let dot = "digraph { __start0 -> a; { node [shape=doublecircle]; b }; c; edge [label=x]; a -> b -> c -> a }";
    assert!(
        table(dot, None).starts_with("  state  accepts  x\n> a      no       b\n  b      yes      c\n  c      no ")
    );
}

#[test]
fn a_named_kind_settles_a_slash() {
    let dot = "digraph { __start0 -> s; s [shape=doublecircle]; s -> s [label=\"GET /home\"] }";
    assert!(table(dot, None).starts_with("  state  accepts  \"GET /home\"\n"));
    assert!(table(dot, Some(Kind::Mealy)).starts_with("  state  GET\n> s      s/home\n"));
}

#[test]
fn other_kinds_of_drawing_are_named_and_refused() {
    let flexfringe = "// produced with flexfringe // \ndigraph DFA {\n\t-1 [label=\"root\" shape=box];\n\t\tI -> -1;\n\
                      \t-1 [ label=\"-1 #8\nfin: 1:2 , \" ];\n\t\t-1 -> 1 [label=\"a \" , penwidth=2];\n}\n";
    assert!(refusal(flexfringe).contains("FlexFringe's drawing"));
    for labels in [["go:0.8", "go:0.2"], ["0.75", "0.25"], ["a/x:0.5", "a/y:0.5"], ["a (60%)", "b (40%)"]] {
        let dot =
            format!("digraph {{ __start0 -> s; s -> s [label={:?}]; s -> t [label={:?}] }}", labels[0], labels[1]);
        assert!(refusal(&dot).contains("its arcs have probabilities"), "{dot}");
    }
    assert!(refusal("digraph { a -> b [label=x] }\ndigraph { }").starts_with("m:2: a second graph"));
}

/// LearnLib splits a label at each slash, with Java's `split`, which drops empty last parts. It needs exactly two.
#[test]
fn learnlib_finds_two_parts_in_each_label() {
    let mealy = "0 0 a <eps>\n0 0 b x/y\n0 0 c/d z\n0\n";
    let moore = "0 0 a <eps>\n0 1 <eps> x/y\n1\n";
    for (att, marker, count) in [(mealy, "s0 -> s0", 3), (moore, "s0 [", 1)] {
        let (machine, _) = read_machine_as(&Text::new("m", att), None).unwrap();
        let dot = write_machine(&machine, MachineFormat::Dot).unwrap();
        let labels: Vec<&str> = dot
            .lines()
            .filter(|line| line.starts_with(marker))
            .map(|line| line.rsplit("label=\"").next().unwrap().split('"').next().unwrap())
            .collect();
        assert_eq!(labels.len(), count);
        assert!(labels.iter().all(|label| label.trim_end_matches('/').split('/').count() == 2), "{dot}");
    }
}
