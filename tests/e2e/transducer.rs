//! Transducers: learning, using, comparing and writing them.

use std::process::Command;

use serde_json::json;

use crate::harness::{Folder, repository};

/// With `stored.json`, which turns a last d into t, and all its pairs of up to six symbols, of which line 40 is wrong.
fn with_pairs(between: &str) -> Folder {
    let pair = |number: u32| {
        let input = format!("{number:b}")[1..].replace('0', "a").replace('1', "d");
        let output = input.strip_suffix('d').filter(|_| number != 41).map_or(input.clone(), |stem| format!("{stem}t"));
        let [input, output] = [input, output].map(|it| it.chars().map(String::from).collect::<Vec<_>>().join(between));
        format!("{input}\t{output}\n")
    };
    let folder = Folder::new();
    folder.write("pairs.tsv", (2..128).map(pair).collect::<String>());
    folder.copy(repository("tests/formats/transducer-v1.json"), "stored.json");
    folder
}

#[test]
fn what_is_learned_is_the_function_and_is_written_as_its_pairs_are() {
    for between in ["", " "] {
        let folder = with_pairs(between);
        let learned = folder.run("learn pairs.tsv --kind transducer -o t.json --json").succeeds().json();
        assert_eq!((&learned["states"], &learned["suspects"]), (&json!(2), &json!([40])));
        folder.run("diff t.json stored.json").succeeds();
        assert_eq!(folder.run("eval t.json pairs.tsv --json").succeeds().json()["accuracy"], json!(125.0 / 126.0));
        let run = folder.pipe(&"d_a_d\n\nx\n".replace('_', between), "predict t.json").succeeds().says(&["\"x\""]);
        assert_eq!(run.stdout, "d_a_d\td_a_t\n\t\nx\t?\n".replace('_', between));
        assert_eq!(folder.run("predict t.json pairs.tsv").succeeds().stdout.lines().nth(1), Some("d\tt"));
    }
}

#[test]
fn a_space_among_characters_is_written_too() {
    let words = ["ad", "da", "a", "dad", "aa"];
    let line = |phrase: String| format!("{phrase}\t{}\n", phrase.replace("d ", "t "));
    let pairs = words.map(|first| words.map(|second| line(format!("{first} {second}"))).concat()).concat();
    let folder = Folder::new();
    folder.write("pairs.tsv", pairs);
    folder.run("learn pairs.tsv --kind transducer --symbols chars --output-symbols chars -o t.json").succeeds();
    assert_eq!(folder.pipe("dad ada\n", "predict t.json").succeeds().stdout, "dad ada\tdat ada\n");
    folder.run("morphism check pairs.tsv --symbols chars --output-symbols chars").says(&["writes no spaces"]);
}

#[test]
fn with_no_noise_the_odd_pair_is_a_difference() {
    let folder = with_pairs("");
    let learned = folder.run("learn pairs.tsv --kind transducer --noise 0 -o t.json --json").succeeds().json();
    assert_eq!(learned["suspects"], json!([]));
    let found = folder.run("diff t.json stored.json --json").exits(1).json();
    assert_eq!([&found["string"], &found["first"], &found["second"]], ["adaad", "adaad", "adaat"]);
}

#[test]
fn every_form_shows_the_endings_and_only_json_reads_back() {
    let folder = with_pairs("");
    folder.run("convert stored.json -o t.json -o t.svg -o t.dot -o t.mmd -o t.att").succeeds();
    assert_eq!(folder.read("t.json"), folder.read("stored.json"));
    assert!(["t.svg", "t.mmd"].iter().all(|name| folder.read(name).contains("end / t")));
    assert_eq!(folder.read("t.osyms"), "<eps>\t0\na\t1\nd\t2\nt\t3\n");
    folder.run("predict t.dot").fails(&["t.dot", ".json"]);
    folder.run("convert stored.json -o t.regex").fails(&["transducer"]);
    folder.copy(repository("examples/door-a.dot"), "door.dot");
    folder.run("diff stored.json door.dot").fails(&["door.dot", "transducer"]);
    folder.run("diff door.dot stored.json").fails(&["stored.json", "transducer"]);
    folder.run("learn pairs.tsv --kind transducer --checkpoint run").fails(&["--checkpoint"]);

    let steps = "fstcompile --isymbols=t.isyms --osymbols=t.osyms t.att | fstarcsort > t.fst
        printf '0 1 d\\n1 2 a\\n2 3 d\\n3\\n' | fstcompile --acceptor --isymbols=t.isyms | fstcompose - t.fst |
        fsttopsort | fstprint --osymbols=t.osyms | cut -sf4 | tr -d '\\n'";
    if Command::new("fstcompile").arg("--help").output().is_ok() {
        let printed = Command::new("sh").args(["-c", steps]).current_dir(folder.path("")).output().unwrap().stdout;
        assert_eq!(String::from_utf8_lossy(&printed).replace("<eps>", ""), "dat");
    }
}
