//! `morphism`: answers, exit statuses and bad input.

use serde_json::json;

use crate::harness::{Folder, outside_data, repository};

fn with_pairs(pairs: &str) -> Folder {
    let folder = Folder::new();
    folder.write("pairs.tsv", pairs);
    folder
}

#[test]
fn what_check_finds_verifies_and_applies() {
    let folder = with_pairs("ab\tX\nca\tY X\nb\t\n");
    let answer = folder.run("morphism check pairs.tsv -o m.json -o m.att --json").succeeds().json();
    assert_eq!(answer["morphism"], json!({ "a": ["X"], "b": [], "c": ["Y"] }));
    assert_eq!((&answer["consistent"], &answer["support"]), (&json!(true), &json!({ "a": 2, "b": 2, "c": 1 })));
    folder.run("morphism verify m.json pairs.tsv").succeeds();
    assert_eq!(folder.pipe("cabc\n", "morphism apply m.json").succeeds().stdout, "cabc\tY X Y\n");
    assert_eq!(folder.read("m.osyms"), "<eps>\t0\nX\t1\nY\t2\n");
    let run = folder.pipe("a\naz\nc\n", "morphism apply m.json").fails(&["standard input:2", "\"z\""]);
    assert_eq!(run.stdout, "a\tX\nc\tY\n");
    folder.write("other.tsv", "a\tX\ncc\tY\n");
    assert!(folder.run("morphism verify m.json other.tsv").exits(1).stdout.starts_with("other.tsv:2"));
}

#[test]
fn a_no_names_its_lines_and_a_wider_window_can_mend_it() {
    let folder = with_pairs("ca\tK A\na\tA\nce\tS E\n");
    assert_eq!(folder.run("morphism check pairs.tsv --json").exits(1).json()["lines"], json!([1, 3]));
    folder.run("morphism check pairs.tsv --window 3").succeeds();
    folder.run("morphism check pairs.tsv --window 2").fails(&["odd"]);
}

#[test]
fn an_output_too_long_is_a_no_for_check_and_a_loss_for_fit() {
    let folder = with_pairs("a\tA\nx\tK S\n");
    let words = folder.run("morphism check pairs.tsv").exits(1).stdout;
    assert!(words.contains("too long") && words.contains("pairs.tsv:2"), "{words}");
    let fit = folder.run("morphism fit pairs.tsv --loss edit --json").succeeds().json();
    assert_eq!((&fit["total_loss"], &fit["optimal"], &fit["pairs"]), (&json!(1), &json!(true), &json!(2)));
    folder.run("morphism check pairs.tsv --class up-to-two").succeeds();
}

#[test]
fn long_images_need_the_class_any_and_a_no_says_so() {
    let folder = with_pairs("ab\tXYZX\nbb\tXX\ncd\tYY\n");
    let run = |arguments: &str| folder.run(&format!("morphism {arguments} pairs.tsv --output-symbols chars --json"));
    for narrow in ["check --class up-to-two", "check --longest 2"] {
        assert_eq!(run(narrow).exits(1).json()["wider_class"], "any");
    }
    let found = run("check --class any -o m.json").succeeds().json();
    assert_eq!((&found["class"], &found["open_rules"]), (&json!("any"), &json!(["c", "d"])));
    assert_eq!(folder.pipe("ba\n", "morphism apply m.json").succeeds().stdout, "ba\tX X Y Z\n");
    assert_eq!(run("fit --longest 2").succeeds().json()["total_loss"], 1);
    run("check --class fine --longest 3").fails(&["any", "--longest"]);
}

#[test]
fn verify_splits_outputs_as_the_morphism_needs() {
    let folder = Folder::new();
    folder.write("pairs.tsv", "щи\tshchi\nи\ti\n");
    folder.run("morphism check pairs.tsv --class any --output-symbols chars -o rules.json").succeeds();
    folder.run("morphism verify rules.json pairs.tsv").succeeds();
    folder.run("morphism verify rules.json pairs.tsv --output-symbols words").exits(1);
}

#[test]
fn a_budget_is_answered_by_exit_status() {
    let folder = with_pairs("ab\tX Y\nab\tY X\nab\tX X\n");
    folder.run("morphism fit pairs.tsv --budget 2").succeeds();
    folder.run("morphism fit pairs.tsv --budget 1").exits(1);
    folder.run("morphism fit pairs.tsv --budget 1 --method local").exits(3);
}

#[test]
fn malformed_input_gives_its_line() {
    let folder = with_pairs("a\tX\nb\n");
    folder.run("morphism check pairs.tsv").fails(&["pairs.tsv:2", "tab"]);
    folder.write("f.cnf", "p cnf 2 1\n1 x 0\n").run("morphism reduce f.cnf -o pairs.tsv").fails(&["f.cnf:2"]);
    assert_eq!(folder.read("pairs.tsv"), "a\tX\nb\n");
}

#[test]
fn a_stored_morphism_of_version_1_still_applies() {
    let folder = Folder::new();
    folder.copy(repository("tests/formats/morphism-v1.json"), "m.json");
    assert_eq!(folder.pipe("ca\nce\n", "morphism apply m.json").succeeds().stdout, "ca\tK A\nce\tS E\n");
}

#[test]
fn satlib_keeps_its_answers_through_both_reductions() {
    let Some(data) = outside_data("satlib") else { return };
    let folder = Folder::new();
    for name in ["uf20-01", "uf50-01", "uuf50-01", "uf75-02", "uuf75-02", "uf100-01"] {
        for (flag, truth) in [("", "T"), ("--unary", "1")] {
            folder.copy(data.join(format!("{name}.cnf")), "f.cnf");
            folder.run(&format!("morphism reduce f.cnf -o pairs.tsv {flag}")).succeeds();
            let is_unsatisfiable = name.starts_with("uu");
            let answer = folder.run("morphism check pairs.tsv --json").exits(is_unsatisfiable.into()).json();
            let is_true =
                |literal: &str| answer["morphism"][format!("x{literal}").replace("x-", "~x")] == json!([truth]);
            let formula = folder.read("f.cnf");
            let mut clauses = formula.lines().filter(|line| !line.starts_with(['c', 'p']) && line.ends_with(" 0"));
            assert!(is_unsatisfiable || clauses.all(|clause| clause.split_whitespace().any(is_true)), "{name}");
        }
    }
}
