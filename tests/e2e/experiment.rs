//! `experiment`: shards, restarts and failed runs.

use crate::harness::{Folder, repository};

const SWEEP: &str = r#"
study = "learn"
seeds = 3

[fixed]
data = { source = "random", states = 4, symbols = 2, max_length = 12 }
settings = { method = "merge", rounds = 1 }

[grid]
data.strings = [10, 300]

[[table]]
name = "accuracy"
by = ["data.strings"]
columns = [["count", "solved"], ["min", "test_accuracy"]]

[[plot]]
name = "accuracy"
title = "</svg>"
x = "data.strings"
y = "test_accuracy"
log_x = true
"#;

#[test]
fn two_shards_give_the_rows_of_one_run_and_a_restart_does_nothing() {
    let folder = Folder::new();
    folder.write("sweep.toml", SWEEP).run("experiment sweep.toml --out whole").succeeds().says(&["Did 6"]);
    folder.run("experiment sweep.toml --out parts --shard 2/2").succeeds().says(&["3 of 6"]);
    folder.run("experiment sweep.toml --out parts --shard 1/2").succeeds().says(&["6 of 6"]);
    assert_eq!(folder.read("parts/rows.csv"), folder.read("whole/rows.csv"));
    assert!(folder.run("experiment sweep.toml --out parts").says(&["Did 0"]).stdout.contains("| 300 | 3 | 1 |"));
    assert_eq!(folder.read("parts/accuracy.svg").matches("</svg>").count(), 1);
}

#[test]
fn a_failed_run_is_recorded_and_the_rest_go_on() {
    let folder = crate::learn::with_tomita(1);
    let sweep = "study = 'learn'\nfixed.data = { source = 'files', test = 'all.csv' }\n\
                 grid.data.train = ['=absent.csv', 'sample.csv']";
    let tally = folder.write("sweep.toml", sweep).run("experiment sweep.toml --out out --json").succeeds().json();
    assert_eq!((tally["finished"].as_u64(), tally["failed"].as_array().unwrap().len()), (Some(1), 1));
    assert!(folder.read("out/rows.csv").contains("'=absent.csv: cannot read it"));
    folder.write("sweep.toml", sweep.replace("sample.csv", "gone.csv"));
    folder.run("experiment sweep.toml --out none").fails(&["every run failed"]);
}

#[test]
fn an_unknown_parameter_stops_the_sweep_before_it_starts() {
    let folder = Folder::new();
    folder.write("sweep.toml", SWEEP.replace("rounds", "ronds"));
    folder.run("experiment sweep.toml --out out").fails(&["sweep.toml:7", "ronds"]);
    assert!(!folder.path("out").exists());
}

#[test]
fn a_run_of_version_1_is_reused() {
    let folder = Folder::new();
    std::fs::create_dir_all(folder.path("out/runs")).unwrap();
    folder.copy(repository("tests/formats/run-v1.json"), "out/runs/d273332f69923541-0.json");
    folder.write("sweep.toml", SWEEP).run("experiment sweep.toml --out out").says(&["Did 5", "6 of 6"]);
}

#[test]
fn every_shipped_sweep_passes_its_checks() {
    for config in std::fs::read_dir(repository("configs/experiments")).unwrap() {
        let arguments = "experiment sweep.toml --out out --shard 9999999/10000000";
        Folder::new().copy(config.unwrap().path(), "sweep.toml").run(arguments).succeeds().says(&["Did 0"]);
    }
}

#[test]
fn a_mistyped_column_is_found_before_any_run() {
    let folder = Folder::new();
    for (right, wrong) in [("\"solved\"", "\"solvd\""), ("y = \"test_accuracy\"", "y = \"acuracy\"")] {
        folder.write("sweep.toml", SWEEP.replace(right, wrong));
        folder.run("experiment sweep.toml --out out").fails(&["sweep.toml:", wrong.split('"').nth(1).unwrap()]);
        assert!(!folder.path("out").exists());
    }
}

#[test]
fn a_damaged_run_is_done_again() {
    let folder = Folder::new();
    folder.write("sweep.toml", SWEEP).run("experiment sweep.toml --out out").succeeds();
    let (rows, run) = (folder.read("out/rows.csv"), "out/runs/d273332f69923541-0.json");
    for damaged in [&folder.bytes(run)[..40], b"", b"\xff\0\0", b"{}"] {
        folder.write(run, damaged).run("experiment sweep.toml --out out").succeeds().says(&[run, "Did 1"]);
        assert_eq!(folder.read("out/rows.csv"), rows);
    }
}
