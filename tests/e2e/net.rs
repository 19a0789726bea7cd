//! `net`: training, injection, extraction and certificates.

use crate::harness::{Folder, outside_data, repository};
use crate::learn::with_tomita;

#[test]
fn a_trained_network_gives_a_machine_that_it_is_certified_as() {
    let folder = with_tomita(4);
    folder.run("net train sample.csv -o net --rounds 4 --backend ndarray").succeeds();
    folder.run("net extract net sample.csv -o m.json").succeeds();
    assert_eq!(folder.run("eval m.json all.csv --json").json()["accuracy"], 1.0);
    assert_eq!(folder.run("net certify net m.json --json").succeeds().json()["certified"], true);
}

#[test]
fn recorded_states_give_the_machine_and_a_plot() {
    let folder = with_tomita(4);
    folder.copy(repository("examples/gru-states.npz"), "states.npz");
    let found = folder.run("net extract states.npz -o m.json --plot states.svg --json").succeeds().json();
    assert!(found["states"] == 4 && found["fidelity"].as_f64().unwrap() > 0.95, "{found}");
    assert_eq!(folder.run("eval m.json all.csv --json").json()["accuracy"], 1.0);
    assert!(folder.read("states.svg").contains("<circle"));

    folder.run("net extract states.npz sample.csv").fails(&["states.npz", "leave out the sample"]);
    folder.run("net extract states.npz --max-clusters 0").fails(&["max-clusters"]);
    folder.run("net extract states.npz --plot states.npz").fails(&["states.npz"]);
    folder.write("cut.npz", &folder.bytes("states.npz")[..5000]);
    folder.run("net extract cut.npz").fails(&["cut.npz", "numpy.savez"]);
}

#[test]
fn training_resumes_to_the_same_bytes() {
    let folder = with_tomita(1);
    folder.run("net train sample.csv -o straight --rounds 2 --threads 1").succeeds();
    folder.run("net train sample.csv -o resumed --rounds 1 --checkpoint saved").succeeds();
    folder.run("net train sample.csv -o resumed --rounds 2 --checkpoint saved").succeeds().says(&["resuming after 1"]);
    assert_eq!(folder.bytes("resumed"), folder.bytes("straight"));
    folder.run("net train sample.csv -o resumed --neurons 3 --checkpoint saved").fails(&["saved", "settings"]);
}

#[test]
fn a_stored_network_and_checkpoint_of_every_version_still_open() {
    for version in 1..=2 {
        let folder = with_tomita(1);
        let stored = |name| repository(&format!("tests/formats/{name}-v{version}.safetensors"));
        folder.copy(stored("network"), "net");
        assert_eq!(folder.pipe("111\n101\n", "predict net").succeeds().stdout, "111\t1\n101\t0\n");
        std::fs::create_dir(folder.path("saved")).unwrap();
        folder.copy(stored("training"), "saved/checkpoint.safetensors");
        let train = "net train sample.csv -o again --rounds 1 --epochs 200 --checkpoint saved";
        folder.run(train).succeeds().says(&["resuming"]);
        assert_eq!(folder.pipe("111\n101\n", "predict again").succeeds().stdout, "111\t1\n101\t0\n");
    }
}

#[test]
fn what_cannot_be_done_is_refused_with_a_remedy() {
    let folder = with_tomita(4);
    folder.run("generate --tomita 4 -o s.csv --save-target m.json").succeeds();
    folder.run("net inject m.json -o net --rho 0.45").fails(&["rho"]);
    folder.write("two.att", "0 1 a\n0 0 a\n1\n").run("net inject two.att -o net").fails(&["two.att:2"]);
    folder.run("net inject m.json -o net").succeeds();
    folder.write("cut", &folder.bytes("net")[..200]).run("predict cut all.csv").fails(&["cut", "cut off"]);
    assert!(folder.run("net bounds --rho 0.3 --fan-in 5").exits(1).stdout.contains("no width exists"));
}

#[test]
fn every_mlregtest_machine_is_injected_certified_and_extracted() {
    let Some(data) = outside_data("mlregtest") else { return };
    let folder = Folder::new();
    let files = data.read_dir().unwrap().map(|entry| entry.unwrap().path());
    for path in files.filter(|path| path.extension().is_some_and(|extension| extension == "att")) {
        folder.copy(&path, "m.att").run("net inject m.att -o net").succeeds();
        folder.run("net certify net m.att").succeeds();
        folder.run("generate m.att --balanced --count 300 -o sample.csv").succeeds();
        folder.run("net extract net sample.csv -o back.json").succeeds();
        folder.run("diff back.json m.att").succeeds();

        let machine = folder.read("m.att");
        let accepting = machine.lines().find(|line| line.split_whitespace().count() == 1).unwrap();
        let changed: Vec<&str> = machine.lines().filter(|line| *line != accepting).collect();
        folder.write("changed.att", changed.join("\n")).run("net certify net changed.att").exits(1);
    }
}
