//! The flags that shape a picture.

use crate::harness::{Folder, repository};

fn count(folder: &Folder, name: &str, class: &str) -> usize {
    folder.read(name).matches(&format!("<g class=\"{class}")).count()
}

#[test]
fn a_part_or_all_of_a_machine_is_drawn() {
    let folder = Folder::new();
    folder.copy(repository("examples/door-a.dot"), "door.dot");
    for (flags, expected) in [("", [5, 3]), ("--full", [5, 0]), ("--focus warned", [4, 0]), ("--depth 1", [3, 0])] {
        folder.run(&format!("convert door.dot -o m.svg -o m.mmd {flags}")).succeeds();
        assert_eq!(["state", "rule"].map(|class| count(&folder, "m.svg", class)), expected, "{flags}");
        assert_eq!(folder.read("m.mmd").matches("((").count(), expected[0]);
    }
    folder.run("convert door.dot -o m.svg --focus ajar").fails(&["\"ajar\"", "--focus", "locked"]);
    folder.run("convert door.dot -o m.svg --min-count 2").fails(&["--min-count", "fsmith learn"]);
    folder.run("convert door.dot -o m.json --full").fails(&["FILE.svg"]);
}

#[test]
fn a_least_count_leaves_out_rare_arcs_of_any_kind_of_machine() {
    let folder = Folder::new();
    let rows = |output: &str| {
        format!("{}20,rare{output}\n", String::from_iter((0..20).map(|id| format!("{id},usual{output}\n"))))
    };
    folder
        .write("log.csv", format!("id,event\n{}", rows("")))
        .write("traces.csv", format!("id,input,output\n{}", rows(",ok")));
    for sample in ["log.csv", "traces.csv"] {
        folder.run(&format!("learn {sample} --rounds 1 -o all.svg")).succeeds();
        folder.run(&format!("learn {sample} --rounds 1 -o some.svg --min-count 2")).succeeds();
        let [all, some] = ["all.svg", "some.svg"].map(|name| folder.read(name));
        assert!(all.contains("rare") && !some.contains("rare") && some.contains("usual") && some.contains("Left out"));
    }
}

#[test]
fn a_machine_too_large_to_draw_has_parts_that_are_not() {
    let folder = Folder::new();
    folder.run("generate --random 1500 --count 1 -o s.csv --save-target m.json").succeeds();
    folder.run("convert m.json -o m.svg").fails(&["--focus"]);
    folder.run("convert m.json -o m.svg --focus s700 --depth 2 --report m.html").succeeds();
    assert!(
        (2..20).contains(&count(&folder, "m.svg", "state")) && (20..=500).contains(&count(&folder, "m.html", "state"))
    );
}

#[test]
fn the_page_ties_each_cluster_to_the_state_that_it_became() {
    let folder = Folder::new();
    folder.run("generate --tomita 1 --count 40 --balanced -o s.csv").succeeds();
    let learned = folder.run("learn s.csv --method r2bf --rounds 1 --no-estimate --report r.html --json").succeeds();
    let page = folder.read("r.html");
    let clusters = page.split("data-title=\"State\"><button data-state=\"").skip(1);
    let states = std::collections::BTreeSet::from_iter(clusters.map(|rest| rest.split('"').next()));
    assert!(states.len() > 1 && learned.json()["states"] == states.len());
}
