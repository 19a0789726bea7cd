//! Files as other programs and people write them. Each in `tests/cases` stands for a kind that is easy to misread.

use std::process::Command;

use serde_json::json;

use crate::harness::{Folder, repository};

fn with_cases() -> Folder {
    let folder = Folder::new();
    for entry in repository("tests/cases").read_dir().unwrap().map(Result::unwrap) {
        folder.copy(entry.path(), entry.file_name().to_str().unwrap());
    }
    folder
}

#[test]
fn a_lexicons_probabilities_and_noises_are_not_spelling() {
    let folder = with_cases();
    assert!(folder.run("g2p align kaldi-probability-then-tab.txt").succeeds().stdout.starts_with("bat\tb:B\ta:AE\t"));
    let training = folder.run("g2p train noise-entries.txt --kind rules -o m.model").succeeds();
    assert_eq!(training.stderr.matches("warning").count(), 1);
    assert_eq!(folder.pipe("son\n", "g2p predict m.model").succeeds().stdout, "son\tN\n");
    let listed = "g2p predict m.model --lexicon likeliest-last.txt";
    assert_eq!(folder.pipe("tin\n", listed).succeeds().stdout, "tin\tT IH N\n");
}

#[test]
fn a_drawing_is_read_as_the_machine_that_it_shows() {
    let folder = with_cases();
    assert_eq!(folder.pipe("\nx\nxx\n", "predict peripheries-first.dot").succeeds().stdout, "\t1\nx\t0\nxx\t1\n");
    let slashed = folder.run("convert slash-in-dfa.dot --json").succeeds().json();
    assert_eq!((&slashed["kind"], &slashed["inputs"]), (&json!("dfa"), &json!(["GET /home", "POST /logout"])));
    assert_eq!(folder.run("convert slash-in-dfa.dot --kind mealy --json").succeeds().json()["kind"], "mealy");
    assert_eq!(folder.pipe("tick\n", "predict moore-output-labels.dot").succeeds().stdout, "tick\tgreen\n");
    folder.run("convert decision-process.dot").fails(&["decision-process.dot:4", "probabilities"]);
}

#[test]
fn att_text_means_what_foma_hfst_and_openfst_mean() {
    let folder = with_cases();
    for machine in ["space-symbol.att", "named-space.att"] {
        assert_eq!(folder.pipe("a b\nab\n", &format!("predict {machine}")).succeeds().stdout, "a b\t1\nab\t0\n");
    }
    let weighted = folder.run("convert weighted-acceptor.att --json").succeeds().says(&["weights are dropped"]);
    assert_eq!(weighted.json()["kind"], "dfa");
}

#[test]
fn flexfringes_samples_keep_their_ids_and_lose_their_data() {
    let folder = with_cases();
    for (sample, examples, inputs, warning) in [
        ("two-id-columns.csv", 4, json!(["GET__a", "GET__b", "PUT__a", "PUT__b"]), ""),
        ("attributes.dat", 3, json!(["0", "1"]), "attributes and data are dropped"),
        ("symbols-with-data.dat", 3, json!(["a", "b"]), "attributes and data are dropped"),
    ] {
        let learning = folder.run(&format!("learn {sample} -o m.json --json")).succeeds().says(&[warning]);
        assert_eq!(learning.json()["examples"], examples);
        assert_eq!(folder.run("convert m.json --json").json()["inputs"], inputs);
    }
}

#[test]
fn what_a_spreadsheet_or_trimming_changed_is_named() {
    let folder = with_cases();
    folder.run("learn spreadsheet-number.csv").succeeds().says(&["spreadsheet-number.csv:4", "spreadsheet turned"]);
    folder.run("learn edge-spaces.csv --rounds 1").succeeds().says(&["edge-spaces.csv:5", "spaces", "--symbols chars"]);
    assert_eq!(folder.run("learn edge-spaces.csv --symbols chars --json").succeeds().json()["mistakes"], 0);
    assert!(folder.run("morphism check pairs-header.tsv").succeeds().stdout.contains("all 3 pairs"));
}

#[test]
fn no_more_is_claimed_than_the_sample_shows() {
    let folder = with_cases();
    let one_sided = folder.run("learn accepted-only.csv --json").succeeds().json();
    assert_eq!((&one_sided["proved_minimal"], &one_sided["estimate"]), (&json!(false), &json!(null)));
    let fit = folder.run("morphism fit long-image.tsv --output-symbols chars --class up-to-two").succeeds().stdout;
    assert!(fit.contains("щ → ε") && fit.contains("Longer images"), "{fit}");
}

#[test]
fn a_last_clause_needs_no_zero() {
    let folder = with_cases();
    folder.write("closed.cnf", folder.read("last-clause-open.cnf").trim_end().to_owned() + " 0\n");
    let [open, closed] = ["last-clause-open", "closed"].map(|name| folder.run(&format!("morphism reduce {name}.cnf")));
    assert_eq!(open.succeeds().stdout, closed.succeeds().stdout);
}

#[test]
#[cfg(unix)]
fn grep_agrees_with_predict_in_any_locale() {
    let folder = with_cases();
    folder.run("learn accented.csv -o m.json -o m.regex").succeeds();
    let symbols = ["", "à", "â", "ä", "b", "\t"];
    let strings: Vec<String> =
        symbols.iter().flat_map(|first| symbols.map(|second| format!("{first}{second}"))).collect();
    folder.write("strings.txt", strings.join("\n") + "\n");
    let predicted = folder.run("predict m.json strings.txt --format lines --symbols chars").succeeds().stdout;
    let accepted = strings.iter().zip(predicted.lines()).filter(|(_, line)| line.ends_with("\t1"));
    let accepted: String = accepted.map(|(string, _)| format!("{string}\n")).collect();
    assert!(accepted.contains("\t\n") && accepted.contains("ä\n"));
    for locale in ["C", "C.UTF-8"] {
        let mut grep = Command::new("grep");
        grep.env("LC_ALL", locale).arg("-aEf").args(["m.regex", "strings.txt"].map(|name| folder.path(name)));
        assert_eq!(String::from_utf8(grep.output().unwrap().stdout).unwrap(), accepted, "{locale}");
    }
}

#[test]
fn a_generated_sample_reads_back_whatever_its_symbols() {
    let folder = Folder::new();
    for (pattern, name) in
        [r"[a\t]*a", r#"[a,"]*a"#, r"[a\x20;]*a", r"[a\n#]*a"].iter().flat_map(|it| [(it, "r.tsv"), (it, "r.csv")])
    {
        folder.run(&format!("generate --regex {pattern} --count 200 -o {name} --save-target t.json")).succeeds();
        let scored = folder.run(&format!("eval t.json {name} --json")).succeeds().json();
        assert_eq!((&scored["accuracy"], &scored["examples"]), (&json!(1.0), &json!(200)), "{pattern} {name}");
    }
}
