//! `predict`, `eval`, `convert`, `diff` and `generate`, for each kind of machine.

use serde_json::json;

use crate::harness::{Folder, outside_data, repository};

/// A folder with the stored machines as `dfa.json`, `moore.json` and `mealy.json`.
fn stored() -> Folder {
    let folder = Folder::new();
    for kind in ["dfa", "moore", "mealy"] {
        folder.copy(repository(&format!("tests/formats/machine-{kind}-v1.json")), &format!("{kind}.json"));
    }
    folder
}

#[test]
fn stored_machines_of_version_1_still_predict() {
    let folder = stored();
    assert_eq!(folder.pipe("ab\n\nb\naab\n", "predict dfa.json").succeeds().stdout, "ab\t1\n\t0\nb\t0\naab\t1\n");
    assert_eq!(
        folder.pipe("tick\n\ntick tick\n", "predict moore.json -").succeeds().stdout,
        "tick\tgreen\n\tred\ntick tick\tamber\n"
    );
    assert_eq!(
        folder.pipe("push coin push\n", "predict mealy.json").succeeds().stdout,
        "push coin push\tlocked \"\" \"go on\"\n"
    );
    let predictions = folder.pipe("coin kick push\n", "predict mealy.json --json").succeeds().json();
    assert_eq!(predictions, json!({ "predictions": [{ "string": "coin kick push", "outputs": ["", null, null] }] }));
}

#[test]
fn an_unknown_symbol_rejects_and_warns_once() {
    let run = stored().pipe("ab\naxb\nay\nab\n", "predict dfa.json").succeeds().says(&["2 strings", "\"x\", \"y\""]);
    assert_eq!((run.stdout.as_str(), run.stderr.lines().count()), ("ab\t1\naxb\t0\nay\t0\nab\t1\n", 1));
}

#[test]
fn eval_matches_symbols_by_name_and_counts_steps() {
    let folder = stored();
    folder
        .write("strings.txt", "- b\n+ a b\n+ b b\n? a\n")
        .write("log.csv", "id,input,output\n1,coin,\n2,push,locked\n1,push,stop\n1,push,locked\n");
    let record = folder.run("eval dfa.json strings.txt --json").succeeds().says(&["1 string with no label"]).json();
    assert_eq!((&record["accuracy"], &record["wrong_lines"]), (&json!(2.0 / 3.0), &json!([3])));
    let record = folder.run("eval mealy.json log.csv --json").succeeds().json();
    assert_eq!(
        (&record["accuracy"], &record["step_accuracy"], &record["wrong_lines"]),
        (&json!(0.5), &json!(0.75), &json!([4]))
    );
    folder.run("eval dfa.json log.csv").fails(&["log.csv", "traces", "DFA"]);
    folder.run("eval mealy.json strings.txt").fails(&["strings.txt", "id,input,output"]);
    folder.run("eval log.csv mealy.json").fails(&["log.csv:1", "order of the arguments"]);
}

#[test]
fn every_kind_survives_every_form() {
    let folder = stored();
    for kind in ["dfa", "moore", "mealy"] {
        folder.run(&format!("convert {kind}.json -o m.dot -o m.att -o m.svg -o m.mmd")).succeeds();
        folder.run("convert m.dot -o back.json").succeeds();
        assert_eq!(folder.read("back.json"), folder.read(&format!("{kind}.json")));
        folder.run(&format!("diff m.att {kind}.json")).succeeds();
        folder.run(&format!("generate {kind}.json --count 15 -o sample.csv")).succeeds();
        assert_eq!(folder.run("eval m.att sample.csv --json").succeeds().json()["accuracy"], 1.0);
    }
    assert_eq!(folder.read("m.osyms"), "<eps>\t0\n<empty>\t1\ngo<U+0020>on\t2\nlocked\t3\n");
    assert!(folder.read("m.dot").contains("s1 -> s1 [exact_label=\"coin/\", label=\"coin/ \", style=\"dashed\"];"));
}

#[test]
fn convert_minimises_only_when_asked() {
    let folder = Folder::new();
    folder.write("m.att", "0 1 a\n1 0 a\n2 2 a\n0\n1\n");
    assert_eq!(folder.run("convert m.att -o m.json -o m.regex --json").succeeds().json()["states"], 3);
    assert_eq!(folder.read("m.regex"), "^a*$\n");
    assert_eq!(folder.run("convert m.json --minimize -o least.json --json").succeeds().json()["states"], 1);
}

#[test]
fn a_refused_output_leaves_earlier_files_whole() {
    let folder = stored();
    folder.write("m.dot", "earlier").write("m.svg", "earlier");
    folder.run("convert mealy.json -o m.dot -o m.regex").fails(&["m.regex", "Mealy"]);
    folder.run("convert dfa.json -o m.dot -o m.png").fails(&["m.png", ".svg"]);
    folder.run("convert dfa.json -o m.dot -o missing/m.json").fails(&["missing/m.json"]);
    folder.run("generate --random 1000 -o sample.csv --save-target large.json").succeeds();
    folder.run("convert large.json -o m.svg").fails(&["m.svg", "states in a picture"]);
    assert_eq!([folder.read("m.dot"), folder.read("m.svg")], ["earlier", "earlier"]);
}

#[test]
fn diff_gives_a_shortest_string() {
    let folder = stored();
    folder.run("generate --regex [ab]*ab|bbbb -o s.csv --save-target other.dot").succeeds();
    let found = folder.run("diff dfa.json other.dot --json").exits(1).json();
    assert_eq!(
        (&found["string"], &found["first"]["label"], &found["second"]["label"]),
        (&json!("bbbb"), &json!("0"), &json!("1"))
    );
    folder.write("jammed.json", folder.read("mealy.json").replace("[\"\",\"go on\"]", "[\"\",\"locked\"]"));
    let words = folder.run("diff mealy.json jammed.json").exits(1).stdout;
    assert!(words.contains("\ncoin push\n") && words.contains("on push jammed.json gives locked"), "{words}");
    folder.run("diff dfa.json mealy.json").fails(&["DFA", "Mealy machine"]);
}

#[test]
fn a_network_stands_in_for_a_machine() {
    let folder = stored();
    folder.run("net inject dfa.json -o dfa.net").succeeds();
    folder.run("generate --regex [ab]*ab|bbbb -o s.csv --save-target other.dot").succeeds();
    folder.run("net inject other.dot -o other.net").succeeds();
    assert_eq!(folder.pipe("ab\nba\n", "predict dfa.net").succeeds().stdout, "ab\t1\nba\t0\n");
    assert_eq!(folder.run("eval other.net s.csv --json").succeeds().json()["accuracy"], 1.0);
    folder.run("diff dfa.json dfa.net").succeeds();
    for other in ["other.dot", "other.net"] {
        assert_eq!(folder.run(&format!("diff dfa.net {other} --json")).exits(1).json()["string"], "bbbb");
    }
    folder.run("convert dfa.net -o m.dot").fails(&["net extract"]);
}

#[test]
fn generate_labels_as_the_language_says() {
    let folder = Folder::new();
    let all = folder.run("generate --tomita 4 --all --min-length 1 --max-length 12").succeeds().stdout;
    let rows: Vec<_> = all.lines().skip(1).map(|row| row.split_once(',').unwrap()).collect();
    assert_eq!(rows.len(), 8190);
    assert!(rows.iter().all(|(string, label)| string.contains("000") == (*label == "0")));
    let set = folder.run("generate --tomita 2 --training-set --format stamina").succeeds().stdout;
    assert_eq!((set.matches('+').count(), set.matches('-').count()), (5, 10));
    let balanced = folder.run("generate --regex abcabc[abc]* --balanced --count 100").succeeds().stdout;
    assert_eq!(balanced.lines().filter(|row| row.starts_with("abcabc") && row.ends_with(",1")).count(), 50);
}

#[test]
fn noise_changes_only_labels_and_a_seed_repeats() {
    let folder = Folder::new();
    let sample = |flags: &str| folder.run(&format!("generate --random 8 --count 2000 {flags}")).succeeds().stdout;
    let (clean, noisy) = (sample("--seed 3 --save-target m.json"), sample("--seed 3 --noise 0.1"));
    assert_eq!(clean, sample("--seed 3"));
    assert_ne!(clean, sample("--seed 4"));
    let rows = || clean.lines().zip(noisy.lines());
    assert!(rows().all(|(one, other)| one.split(',').next() == other.split(',').next()));
    assert!((150..250).contains(&rows().filter(|(one, other)| one != other).count()));

    let test =
        folder.write("train.csv", &clean).run("generate m.json --exclude train.csv --count 500").succeeds().stdout;
    assert_eq!(test.lines().skip(1).filter(|row| !clean.contains(&format!("\n{row}\n"))).count(), 500);
}

#[test]
fn generate_refuses_what_it_cannot_make() {
    let folder = stored();
    folder.run("generate --tomita 1 --noise NaN").fails(&["--noise", "0 to 1"]);
    folder.run("generate --tomita 1 --min-length 5 --max-length 2").fails(&["--max-length"]);
    folder.run("generate --tomita 1 --all --max-length 60").fails(&["limit", "symbols in a sample"]);
    folder.run("generate --regex (a").fails(&["--regex", "unclosed group"]);
    folder.run("generate --regex .*").fails(&["--alphabet"]);
    folder.run("generate mealy.json --format abbadingo").fails(&["traces"]);
    folder.run("generate dfa.json --save-target dfa.json").fails(&["reads that file"]);
    folder.run("generate dfa.json -o other.json").fails(&["--save-target"]);
    folder.run("generate --tomita 1 --max-length 2").succeeds().says(&["only 7 of the 1000"]);
}

#[test]
fn published_machines_load_and_convert() {
    let Some(data) = outside_data("") else { return };
    let folder = Folder::new();
    let files = ["dot", "mlregtest"]
        .iter()
        .flat_map(|name| data.join(name).read_dir().unwrap())
        .map(|entry| entry.unwrap().path());
    let machines: Vec<_> = files.filter(|path| path.extension().is_some_and(|extension| extension != "txt")).collect();
    assert!(machines.len() >= 12);
    for path in machines {
        assert_eq!(
            folder.copy(&path, "given").run("convert -q given -o m.dot -o m.att -o m.svg").succeeds().stderr,
            "",
            "{path:?}"
        );
        folder.run("diff given m.dot").succeeds();
        folder.run("diff given m.att").succeeds();
    }
    folder.copy(data.join("dot/JSSE_1.8.0_25_server_regular.dot"), "jsse.dot");
    let outputs = folder.pipe("ClientHelloRSA HeartbeatRequest\n", "predict jsse.dot --json").succeeds().json();
    assert_eq!(outputs["predictions"][0]["outputs"], json!(["ServerHello / Certificate / ServerHelloDone", "Empty"]));
}
