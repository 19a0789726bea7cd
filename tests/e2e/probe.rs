//! `probe`, `test` and `diff --all`. The two real examples are run with their page of the manual.
#![cfg(unix)]

use std::process::{Child, Stdio};
use std::time::Duration;

use crate::harness::{Folder, Run, outside_data, repository};
use crate::resuming::interrupted;

/// Counts `up` modulo 3, and logs what it reads. While the file `hold` exists, it stops for good after 150 lines.
const COUNTER: &str = r#"sleep 600 &
echo $$ $! > pids
count=0 lines=0
while read line; do
    lines=$((lines + 1))
    [ $lines = 150 ] && [ -e hold ] && touch held && while [ -e hold ]; do sleep 0.02; done
    echo "$line" >> heard
    case $line in up) count=$(((count + 1) % 3));; RESET) count=0;; esac
    echo $((count == 2))
done"#;

fn with_doors() -> Folder {
    let folder = Folder::new();
    folder.copy(repository("examples/door-a.dot"), "a.dot").copy(repository("examples/door-b.dot"), "b.dot");
    folder
}

fn probing_counter(folder: &Folder) -> Child {
    folder.write("counter.sh", COUNTER).write("inputs.txt", "\u{feff}up\r\n\r\n look \r\n");
    let flags = "--inputs inputs.txt --reset RESET --timeout 10m --patience 300 --checkpoint saved -o m.json --json";
    let mut command = folder.command(&format!("probe {flags} --command"));
    command.arg("sh counter.sh").stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap()
}

fn wait_until(is_so: impl Fn() -> bool) {
    assert!((0..6000).any(|_| is_so() || {
        std::thread::sleep(Duration::from_millis(10));
        false
    }));
}

/// A process that has ended may stay a zombie, where nothing collects orphans.
fn are_children_gone(folder: &Folder) -> bool {
    let status = |id| std::fs::read_to_string(format!("/proc/{id}/stat"));
    folder.read("pids").split_whitespace().all(|id| status(id).map_or(true, |status| status.contains(") Z ")))
}

#[test]
fn after_a_kill_no_child_is_left_and_only_the_way_back_is_asked_again() {
    let unbroken = Folder::new();
    let whole = Run::from(probing_counter(&unbroken).wait_with_output().unwrap()).succeeds().json();
    assert_eq!((&whole["states"], &whole["flaky_answers"]), (&3.into(), &0.into()));
    let heard = unbroken.read("heard");
    assert_eq!(whole["resets"], heard.matches("RESET").count());
    assert_eq!(whole["inputs_sent"], heard.lines().count() - heard.matches("RESET").count());

    let folder = Folder::new();
    let mut child = probing_counter(folder.write("hold", ""));
    wait_until(|| folder.path("held").exists());
    child.kill().and_then(|()| child.wait()).unwrap();
    wait_until(|| are_children_gone(&folder));
    std::fs::remove_file(folder.path("hold")).unwrap();
    let before = folder.read("heard");
    Run::from(probing_counter(&folder).wait_with_output().unwrap()).succeeds();
    assert_eq!(folder.read("m.json"), unbroken.read("m.json"));
    let way_back = &before[before.rfind("RESET").unwrap()..];
    assert_eq!(folder.read("heard"), [&before, way_back, &heard[before.len()..]].concat());
}

#[test]
fn ctrl_c_writes_the_best_machine_and_leaves_no_child() {
    let folder = Folder::new();
    let child = probing_counter(folder.write("hold", ""));
    wait_until(|| folder.path("held").exists());
    assert_eq!(interrupted(child).succeeds().json()["ending"], "interrupted");
    wait_until(|| are_children_gone(&folder));
    folder.run("convert m.json").succeeds();
}

#[test]
fn a_stored_checkpoint_resumes() {
    let folder = with_doors();
    std::fs::create_dir(folder.path("saved")).unwrap();
    folder
        .copy(folder.path("a.dot"), "door.dot")
        .copy(repository("tests/formats/answers-v1.jsonl"), "saved/answers.jsonl");
    let learned = folder.run("probe --machine door.dot --checkpoint saved -o m.json --json").succeeds().json();
    assert_eq!(learned["resumed_cost"], 20);
    folder.run("diff m.json a.dot").succeeds();
}

#[test]
fn saved_traces_and_a_saved_suite_are_samples() {
    let folder = with_doors();
    folder.run("probe --machine a.dot --save-traces answers.csv").succeeds();
    folder.run("test a.dot --save-suite suite.csv").succeeds();
    for sample in ["answers.csv", "suite.csv"] {
        let accuracy = |machine| folder.run(&format!("eval {machine} {sample} --json")).json()["accuracy"].as_f64();
        assert!(accuracy("a.dot") == Some(1.0) && accuracy("b.dot") < Some(1.0));
    }
    let again = folder.run("probe --machine a.dot --traces answers.csv --patience 0 --json").succeeds().json();
    assert!(again["states"] == 5 && again["inputs_sent"].as_u64() < Some(20), "{again}");
}

#[test]
fn test_answers_by_its_exit_status() {
    let folder = with_doors();
    let passed = folder.run("test a.dot --machine a.dot --extra-states 2 --json").succeeds().json();
    assert_eq!((&passed["conforms"], &passed["extra_states_checked"]), (&true.into(), &2.into()));
    let failed = folder.run("test a.dot --machine b.dot --json").exits(1).json();
    assert_eq!(
        (&failed["conforms"], &failed["failures"][0]["string"]),
        (&false.into(), &"wrong wrong push wrong".into())
    );
    assert!(
        folder.run("test a.dot --machine a.dot --extra-states 2 --budget 40 --json").exits(3).json()["conforms"]
            .is_null()
    );
}

#[test]
fn a_system_that_was_hardly_asked_is_not_said_to_conform() {
    let folder = with_doors();
    assert!(folder.run("test a.dot --machine b.dot --budget 10").exits(3).stdout.contains("Undecided"));
    folder.run("test a.dot --machine a.dot --budget 1000").succeeds();
    folder.run("test a.dot --machine a.dot --checkpoint run").succeeds();
    folder.run("test a.dot --machine a.dot --checkpoint run").exits(3).says(&["came from the checkpoint"]);
}

#[test]
fn mistakes_are_named_and_lose_no_file() {
    let folder = with_doors();
    folder.write("empty.txt", "\n\n").write("inputs.txt", "a\n").write("m.json", "earlier");
    folder.run("probe --command cat").fails(&["--inputs"]);
    folder.run("probe --command cat --inputs empty.txt").fails(&["empty.txt", "no inputs"]);
    folder.run("probe --command ./absent --inputs inputs.txt -o m.json").fails(&["cannot start", "./absent"]);
    folder.run("probe --connect nowhere --inputs inputs.txt -o m.json").fails(&["HOST:PORT"]);
    folder.run("probe --command cat --kind dfa --inputs inputs.txt -o m.json").fails(&["--kind moore"]);
    folder.run("probe --machine a.dot --budget 1").fails(&["--budget"]);
    folder.run("probe --machine a.dot -o a.dot").fails(&["reads that file"]);
    folder.run("test a.dot").fails(&["--command"]);
    assert_eq!(folder.read("m.json"), "earlier");
}

#[test]
fn diff_marks_guesses_and_draws_users_text_as_text() {
    let folder = Folder::new();
    let dot = |a: &str, b: &str| {
        let arcs = format!("p -> p [label=\"a/{a}\", style=dashed]; p -> q [label=\"b/0\"]; q -> q [label=\"b/{b}\"]");
        format!("digraph {{ __start0 -> p; {arcs} }}")
    };
    folder.write("old.dot", dot("0", "1")).write("new.dot", dot("1", "<b>"));
    let all = folder.run("diff old.dot new.dot --all --json -o d.svg").exits(1).json();
    let listed = all["differences"].as_array().unwrap().iter().map(|it| (it["string"].as_str(), it["guessed"] == true));
    assert_eq!(listed.collect::<Vec<_>>(), [(Some("bb"), false), (Some("a"), true)]);
    assert!(folder.read("d.svg").contains("1. 1 ≠ &lt;b&gt;") && folder.read("d.svg").contains("arc guess"));
    let plain = folder.run("diff old.dot new.dot --json").exits(1).json();
    assert_eq!((&plain["string"], &plain["shorter_guess"]), (&"bb".into(), &"a".into()));
    assert_eq!(folder.run("diff old.dot old.dot --all --json").succeeds().json()["differences"], serde_json::json!([]));
}

#[test]
fn published_models_are_learned_exactly() {
    let Some(models) = outside_data("dot") else { return };
    let folder = Folder::new();
    for model in models.read_dir().unwrap() {
        folder.copy(model.unwrap().path(), "system.dot").run("probe --machine system.dot -o m.json").succeeds();
        folder.run("diff m.json system.dot").succeeds();
    }
}
