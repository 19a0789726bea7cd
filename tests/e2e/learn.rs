//! `learn` and `suggest`: results, trust, hints and bad input.

use serde_json::json;

use crate::harness::{Folder, outside_data, repository};

const FLIPPED_LINES: [usize; 6] = [55, 82, 116, 161, 173, 176];

pub fn with_multiples() -> Folder {
    let folder = Folder::new();
    folder.copy(repository("examples/multiples-of-3.csv"), "sample.csv");
    folder
}

pub fn with_tomita(language: usize) -> Folder {
    let folder = Folder::new();
    folder.run(&format!("generate --tomita {language} --training-set -o sample.csv")).succeeds();
    folder.run(&format!("generate --tomita {language} --all --max-length 12 -o all.csv")).succeeds();
    folder
}

#[test]
fn wrong_labels_are_found_and_not_fitted() {
    let summary = with_multiples().run("learn sample.csv --json").succeeds().json();
    assert_eq!((&summary["states"], &summary["suspects"]), (&json!(3), &json!(FLIPPED_LINES)));
    assert_eq!((&summary["train_accuracy"], &summary["proved_minimal"]), (&json!(0.97), &json!(false)));
    assert_eq!(summary["verdict"], "supported");
    assert!(summary["estimate"]["accuracy"].as_f64().unwrap() > 0.85);
}

#[test]
fn each_cpu_backend_learns_tomita_4_exactly() {
    let folder = with_tomita(4);
    for backend in ["flex", "ndarray"] {
        let learn = format!("learn sample.csv --method r2bf --rounds 6 --backend {backend} -o m.json --save-net net");
        folder.run(&learn).succeeds();
        assert_eq!(folder.run("eval m.json all.csv --json").json()["accuracy"], 1.0);
        assert_eq!(folder.run("eval net sample.csv --json").json()["accuracy"], 1.0);
    }
}

#[test]
fn labelling_what_is_suggested_settles_each_tomita_language() {
    for language in 1..=7 {
        let folder = with_tomita(language);
        let all = folder.read("all.csv");
        for asked in 0.. {
            let Some(string) = folder.run("suggest sample.csv").succeeds().stdout.lines().next().map(str::to_owned)
            else {
                break;
            };
            assert!(asked < 3, "language {language} needs a fourth label");
            let row = all.lines().find(|row| row.replace('"', "").starts_with(&format!("{string},"))).unwrap();
            folder.write("sample.csv", folder.read("sample.csv") + row + "\n");
        }
        assert_eq!(folder.run("learn sample.csv -o m.json --json").json()["proved_minimal"], true);
        assert_eq!(folder.run("eval m.json all.csv --json").json()["accuracy"], 1.0, "language {language}");
    }
}

#[test]
fn random_labels_give_one_state_and_say_so() {
    let folder = Folder::new();
    folder.run("generate --tomita 5 --count 400 --noise 0.5 -o sample.csv").succeeds();
    let summary = folder.run("learn sample.csv --rounds 6 --json").succeeds().json();
    assert_eq!((&summary["states"], &summary["verdict"]), (&json!(1), &json!("no_pattern")));
}

#[test]
fn a_thin_or_one_sided_sample_is_named_as_such() {
    let folder = with_tomita(4);
    assert!(folder.run("learn sample.csv").succeeds().stdout.contains("too thin"));
    folder.write("yes.csv", "string,label\nab,1\nb,1\n");
    assert!(folder.run("learn yes.csv").succeeds().stdout.contains("rejected are missing"));
}

#[test]
fn a_cap_on_states_holds_and_is_mentioned() {
    let run = with_tomita(4).run("learn sample.csv --max-states 2").succeeds();
    assert!(run.stdout.contains("no machine of at most 2 states"), "{run:#?}");
}

#[test]
fn a_string_with_two_labels_is_noise_except_to_exact() {
    let folder = Folder::new();
    folder.write("s.csv", "string,label\nab,1\nb,0\nab,0\na,1\n");
    folder.run("learn s.csv --rounds 2").succeeds().says(&["warning: s.csv:4", "lines 2 and 4"]);
    folder.run("learn s.csv --method exact").fails(&["s.csv:4", "lines 2 and 4", "--method auto"]);
}

#[test]
fn a_wrong_hinted_arc_is_overruled_and_named() {
    let folder = with_multiples();
    let arcs = "r0 -> r0 [label=0]; r0 -> r1 [label=1]; r1 -> r2 [label=0]; r1 -> r0 [label=1]; r2 -> r0 [label=0]";
    folder.write(
        "hint.dot",
        format!("digraph {{ __start0 -> r0; r0 [shape=doublecircle]; {arcs}; r2 -> r2 [label=x] }}"),
    );
    let summary = folder.run("learn sample.csv --hint hint.dot -o m.json --json").succeeds().json();
    let expected = json!({"state": "r2", "symbol": "0", "hinted": "r0", "learned": "r1"});
    assert_eq!(summary["hint_changes"], json!([expected]));
    assert_eq!(folder.pipe("x\n", "predict m.json").succeeds().stderr, "", "the hint's symbol joins the alphabet");
}

#[test]
fn flags_override_the_config_which_overrides_the_defaults() {
    let folder = with_multiples();
    folder.write("c.toml", "method = \"merge\"\nrounds = 2\nseed = 7\n");
    let summary = folder.run("learn sample.csv --config c.toml --rounds 1 --json").succeeds().json();
    assert_eq!((&summary["rounds"], &summary["seed"]), (&json!(1), &json!(7)));
}

#[test]
fn a_bad_setting_is_named_with_its_line() {
    let folder = with_multiples();
    for (config, parts) in [
        ("seed = 1\nsede = 2\n", ["c.toml:2", "sede"]),
        ("\n[r2bf]\nlearning_rate = nan\n", ["c.toml:3", "learning_rate"]),
        ("noise = 0.7\n", ["c.toml:1", "noise"]),
        ("max_states = 0\n", ["c.toml:1", "at least 1"]),
    ] {
        folder.write("c.toml", config).run("learn sample.csv --config c.toml").fails(&parts);
    }
    folder.run("learn sample.csv --noise NaN").fails(&["noise"]);
    folder.run("learn sample.csv --time 0s").fails(&["above zero"]);
}

#[test]
fn a_bad_output_is_found_before_the_sample_is_read() {
    let folder = with_multiples();
    folder.write("old.json", "kept");
    folder.run("learn absent.csv -o old.json -o nowhere/m.json").fails(&["nowhere/m.json"]);
    folder.run("learn absent.csv -o old.json -o m.png").fails(&["m.png"]);
    folder.run("learn absent.csv -o old.json").fails(&["absent.csv"]);
    folder.run("learn sample.csv --report sample.csv").fails(&["reads that file"]);
    assert_eq!(folder.read("old.json"), "kept");
}

#[test]
fn a_protocol_is_learned_through_wrong_outputs() {
    let Some(model) = outside_data("dot/CC2650.dot") else { return };
    let folder = Folder::new();
    folder.copy(model, "target.dot").run("generate target.dot --count 2000 --noise 0.02 -o log.csv").succeeds();
    assert_eq!(folder.run("learn log.csv --rounds 3 -o m.json --json").succeeds().json()["kind"], "mealy");
    folder.run("diff m.json target.dot").succeeds();
}

#[test]
fn wrong_labels_do_not_count_against_a_perfect_machine() {
    let folder = Folder::new();
    folder.copy(crate::harness::repository("examples/door-a.dot"), "door.dot");
    folder.run("generate door.dot --count 300 --noise 0.02 -o log.csv").succeeds();
    let summary = folder.run("learn log.csv -o m.json --json").succeeds().json();
    folder.run("diff m.json door.dot").succeeds();
    let figure = |key: &str| summary["estimate"][key].as_f64().unwrap();
    assert!(
        figure("accuracy") > 0.95 && figure("agreement") < 0.9 && (figure("noise") - 0.02).abs() < 0.01,
        "{summary}"
    );
    assert_eq!(summary["estimate"]["interval"][1], 1.0);
}
