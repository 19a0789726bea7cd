//! Runs repeat on any number of threads, survive being killed, and leave earlier files whole.

use std::fs::File;
use std::io::{BufRead, BufReader};
use std::process::{Child, Command, Stdio};

use crate::harness::{Folder, Run, repository};
use crate::learn::{with_multiples, with_tomita};

/// Starts a run, and returns once it has logged `words`.
fn started(folder: &Folder, arguments: &str, words: &str) -> Child {
    let mut child = folder.command(arguments).arg("-v").stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
    let mut log = BufReader::new(child.stderr.take().unwrap()).lines();
    assert!(log.any(|line| line.unwrap().contains(words)));
    child
}

pub fn interrupted(child: Child) -> Run {
    assert!(Command::new("bash").arg("-c").arg(format!("kill -INT {}", child.id())).status().unwrap().success());
    Run::from(child.wait_with_output().unwrap())
}

#[test]
fn threads_and_a_kill_do_not_change_a_byte() {
    for (folder, method, outputs) in [
        (with_tomita(7), "r2bf --rounds 4 --save-net net", &["m.json", "net"][..]),
        (with_multiples(), "auto --rounds 8", &["m.json"]),
    ] {
        let learn = format!("learn sample.csv --seed 5 --no-estimate --json -o m.json --method {method}");
        let result = |flags: &str| {
            let summary = folder.run(&format!("{learn} {flags}")).succeeds().stdout;
            (summary, outputs.iter().map(|name| folder.bytes(name)).collect::<Vec<_>>())
        };
        let straight = result("--threads 1");
        assert_eq!(result("--threads 2"), straight);
        let mut child = started(&folder, &format!("{learn} --checkpoint saved"), "round 2:");
        child.kill().and_then(|()| child.wait()).unwrap();
        assert_eq!(result("--checkpoint saved"), straight);
    }
}

#[test]
fn ctrl_c_writes_the_best_machine() {
    let folder = with_tomita(7);
    let child = started(&folder, "learn sample.csv --method r2bf --rounds 100000 -o m.json --json", "round 1:");
    assert_eq!(interrupted(child).succeeds().json()["stop"], "interrupted");
    folder.run("eval m.json sample.csv").succeeds();
}

#[test]
fn ctrl_c_keeps_a_finished_g2p_model() {
    let folder = Folder::new();
    folder.copy(repository("examples/g2p/lexicon.tsv"), "lexicon.tsv");
    folder.run("g2p train lexicon.tsv -o my.model --kind rules").succeeds();
    let finished = folder.bytes("my.model");
    interrupted(started(&folder, "g2p train lexicon.tsv -o my.model --epochs 1000", "epoch"));
    assert_eq!(folder.bytes("my.model"), finished);
    folder.pipe("bat\n", "g2p predict my.partial.model").succeeds();
}

#[test]
fn a_checkpoint_of_another_run_is_refused_and_left_alone() {
    let folder = with_multiples();
    folder.run("learn sample.csv --rounds 1 --checkpoint saved").succeeds();
    let before = folder.bytes("saved/checkpoint.safetensors");
    folder.run("learn sample.csv --seed 1 --checkpoint saved").fails(&["saved", "seed"]);
    folder.write("other.csv", folder.read("sample.csv") + "111111111,no\n");
    folder.run("learn other.csv --checkpoint saved").fails(&["saved", "sample"]);
    assert_eq!(folder.bytes("saved/checkpoint.safetensors"), before);
}

#[test]
fn a_stored_checkpoint_of_every_version_resumes() {
    for version in 1..=2 {
        let folder = with_tomita(4);
        std::fs::create_dir(folder.path("saved")).unwrap();
        let stored = repository(&format!("tests/formats/search-v{version}.safetensors"));
        folder.copy(stored, "saved/checkpoint.safetensors");
        let run = folder.run("learn sample.csv --method r2bf --rounds 1 --checkpoint saved --save-net net --json -v");
        assert!(!run.stderr.contains("round 1:"), "the stored round was done again");
        assert_eq!(run.succeeds().json()["train_accuracy"], 1.0);
        folder.run("eval net sample.csv").succeeds();
    }
}

#[test]
#[cfg(target_os = "linux")]
fn a_full_disk_and_a_closed_pipe_give_no_panic() {
    let folder = with_tomita(4);
    let full = File::create("/dev/full").unwrap();
    let output = folder.command("learn sample.csv -o m.json").stdout(full).output().unwrap();
    Run::from(output).fails(&["standard output", "free some space"]);
    let (reader, writer) = std::io::pipe().unwrap();
    drop(reader);
    let output = folder.command("predict m.json all.csv").stdout(writer).output().unwrap();
    assert_eq!(Run::from(output).succeeds().stderr, "");
}
