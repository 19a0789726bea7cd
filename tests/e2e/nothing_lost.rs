//! No run destroys a file that it was not asked to replace, or throws its result away.

use crate::harness::{Folder, repository};

fn with_inputs() -> Folder {
    let folder = Folder::new();
    folder.run("generate --tomita 4 --count 60 -o s.csv --save-target m.json --save-target h.dot").succeeds();
    folder.copy(folder.path("s.csv"), "my.isyms").copy(repository("examples/cyrillic.tsv"), "pairs.tsv");
    folder.copy(repository("tests/formats/g2p-lexicon.tsv"), "lexicon.tsv");
    folder.copy(repository("tests/cases/last-clause-open.cnf"), "f.cnf");
    folder
}

#[test]
fn an_output_is_never_an_input() {
    let folder = with_inputs();
    for (command, input) in [
        ("net inject m.json -o m.json", "m.json"),
        ("net train s.csv -o ./s.csv", "s.csv"),
        ("learn s.csv --hint h.dot -o h.dot", "h.dot"),
        ("learn s.csv --report s.csv", "s.csv"),
        ("learn my.isyms -o my.att", "my.isyms"),
        ("convert m.json --minimize -o m.json", "m.json"),
        ("generate m.json --exclude s.csv -o s.csv", "s.csv"),
        ("morphism fit pairs.tsv -o pairs.tsv", "pairs.tsv"),
        ("morphism reduce f.cnf -o f.cnf", "f.cnf"),
        ("g2p train lexicon.tsv -o lexicon.tsv", "lexicon.tsv"),
    ] {
        let before = folder.bytes(input);
        folder.run(command).fails(&[input, "this run reads that file"]);
        assert_eq!(folder.bytes(input), before, "{command}");
    }
}

#[test]
fn two_outputs_are_never_one_file() {
    let folder = with_inputs();
    folder.write("x.json", "earlier").run("learn s.csv -o x.json --report x.json").fails(&["x.json", "twice"]);
    assert_eq!(folder.read("x.json"), "earlier");
}

/// A DFA that accepts one string, of `length` symbols that all differ.
fn chain(length: usize) -> String {
    (0..length).map(|state| format!("{state} {} x{state}\n", state + 1)).collect::<String>() + &format!("{length}\n")
}

#[test]
fn a_machine_too_large_to_draw_is_saved_as_json() {
    let folder = Folder::new();
    folder.run("generate --random 1500 --count 1 -o s.csv --save-target t.svg").says(&["t.json"]);
    assert!(!folder.path("t.svg").exists());
    assert_eq!(folder.run("eval t.json s.csv --json").succeeds().json()["accuracy"], 1.0);
}

#[test]
fn a_large_machine_is_printed_in_part_and_its_mermaid_gets_a_warning() {
    let folder = Folder::new();
    let printed = folder.write("m.att", chain(9000)).run("convert m.att").succeeds().stdout;
    assert!(printed.len() < 100_000 && printed.contains("9001"), "{printed}");
    folder.write("m.att", chain(2000)).run("convert m.att -o m.mmd").succeeds().says(&["m.mmd", "50000"]);
}
