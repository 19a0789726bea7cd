//! From a log with no labels to a ranked list.

use std::process::Command;

use crate::harness::{Folder, Run, outside_data, repository};

/// A folder with the shop's two logs, and the model of the first.
fn shop() -> Folder {
    let folder = Folder::new();
    folder.copy(repository("examples/shop-monday.log"), "monday.log");
    folder.copy(repository("examples/shop-tuesday.log"), "tuesday.log");
    let learn = r"learn monday.log --pattern cart=(?<id>\w+)(?<message>.*) --rounds 2 -o m.json -o m.dot -o m.att";
    folder.run(learn).succeeds().says(&["monday.log:1: 1 line matched no id"]);
    folder
}

fn column(run: &Run, number: usize) -> Vec<&str> {
    run.stdout.lines().skip(1).map(|row| row.split(',').nth(number).unwrap()).collect()
}

fn outside_tool(folder: &Folder, command: &str) -> Option<Run> {
    let mut words = command.split(' ');
    let Ok(output) = Command::new(words.next()?).args(words).current_dir(folder.path("")).output() else {
        eprintln!("skipped: cannot run {command}");
        return None;
    };
    Some(Run::from(output).succeeds())
}

#[test]
fn scores_come_in_order_or_strangest_first() {
    let folder = shop();
    let all = folder.run("score m.json tuesday.log").succeeds();
    assert!(all.stdout.starts_with("id,events,bits,surprise,anomalous,step,reason\n"));
    let (ids, flags) = (column(&all, 0), column(&all, 4));
    assert!(ids.is_sorted() && ids.len() == 60);
    let flagged: Vec<&str> = ids.iter().zip(flags).filter(|(_, flag)| *flag == "1").map(|(id, _)| *id).collect();
    assert_eq!(flagged, ["t17", "t33", "t48"]);
    let top = folder.run("score m.json tuesday.log --top 3 --check").exits(1);
    assert!(column(&top, 3).iter().rev().map(|it| it.parse::<f64>().unwrap()).is_sorted());
    assert!(column(&top, 0).iter().all(|id| flagged.contains(id)));
    folder.run("score m.json monday.log --check").succeeds();
    folder.run("score m.json tuesday.log --false-alarms 2").fails(&["--false-alarms"]);
    folder.run("score m.dot tuesday.log").exits(2);
}

#[test]
fn what_a_model_generates_it_can_read_and_learn_again() {
    let folder = shop();
    folder.run("generate m.json --count 2000 -o drawn.csv").succeeds();
    let fit = folder.run("eval m.json drawn.csv --json").succeeds().json();
    let scores = folder.run("score m.json drawn.csv").succeeds();
    let total = |number| column(&scores, number).iter().map(|it| it.parse::<f64>().unwrap()).sum::<f64>();
    assert!((fit["bits_per_event"].as_f64().unwrap() - total(2) / (total(1) + 2000.0)).abs() < 1e-5);
    assert!(fit["next_event_accuracy"].as_f64().unwrap() > 0.6);
    folder.run("learn drawn.csv --rounds 2 -o again.json").succeeds();
    folder.run("diff m.json again.json").succeeds();
    folder.run("generate m.json --noise 0.1").fails(&["leave out --noise"]);
}

#[test]
fn predict_gives_the_likeliest_next_events() {
    let folder = Folder::new();
    folder.write("lines.txt", "a b\na b\na b\na c\n".repeat(100));
    folder.run("learn lines.txt --kind stochastic -o m.json").succeeds();
    let run = folder.pipe("a\na b\n", "predict m.json --nbest 2").succeeds();
    let rows: Vec<Vec<&str>> = run.stdout.lines().map(|row| row.split('\t').collect()).collect();
    assert_eq!([&rows[0][..2], &rows[1][..2], &rows[2][..2]], [["a", "b"], ["a", "c"], ["a b", "<end>"]]);
    assert!((rows[0][2].parse::<f64>().unwrap() - 0.75).abs() < 0.01);
    folder.write("other.txt", "a b\na c\na c\na c\n".repeat(100));
    folder.run("learn other.txt --kind stochastic -o other.json").succeeds();
    assert!(folder.run("diff m.json other.json").exits(1).stdout.contains("After a, "));
}

#[test]
fn flags_for_labels_are_refused_and_labelled_files_keep_their_meaning() {
    let folder = Folder::new();
    folder.write("log.csv", "id,event\n1,a\n1,b\n").write("labelled.csv", "id,symb,label\n1,a,1\n2,b,0\n");
    folder.run("learn log.csv --noise 0.1").fails(&["--noise", "no labels"]);
    folder.run("learn log.csv --checkpoint run").fails(&["--checkpoint", "no labels"]);
    folder.run("learn log.csv -o m.regex").fails(&["regular expression"]);
    assert_eq!(folder.run("learn log.csv --json").succeeds().json()["kind"], "stochastic");
    assert_eq!(folder.run("learn labelled.csv --json").succeeds().json()["kind"], "dfa");
    folder.copy(repository("tests/cases/accepted-only.csv"), "accepted.csv");
    assert!(folder.run("learn accepted.csv").succeeds().stdout.contains("--kind stochastic"));
    folder.run("learn accepted.csv --kind stochastic").succeeds();
}

#[test]
fn graphviz_and_openfst_take_the_exports() {
    let folder = shop();
    if let Some(drawn) = outside_tool(&folder, "dot -Tsvg m.dot") {
        assert!(drawn.stdout.contains("card declined") && drawn.stderr.is_empty());
    }
    if outside_tool(&folder, "fstcompile --arc_type=log64 --isymbols=m.isyms --osymbols=m.osyms m.att m.fst").is_some()
    {
        // In the log semiring, the distance from the start is minus the log of the sum over all traces.
        let distances = outside_tool(&folder, "fstshortestdistance --reverse --delta=1e-9 m.fst").unwrap().stdout;
        let from_start: f64 = distances.split_whitespace().nth(1).unwrap().parse().unwrap();
        assert!(from_start.abs() < 1e-4, "{distances}");
    }
}

#[test]
fn log_text_stays_text() {
    let folder = Folder::new();
    let rows = |id: usize| format!("={id}+1,<script>x</script>\n={id}+1,\"a\"\"];b\"\n");
    folder.write("log.csv", format!("id,event\n{}", (0..40).map(rows).collect::<String>()));
    folder.write("odd.csv", "id,event\n@SUM(1),<img src=x>\n");
    folder.run("learn log.csv -o m.json -o m.svg -o m.dot --report learned.html").succeeds();
    let scores = folder.run("score m.json odd.csv --report odd.html").succeeds().says(&["never met"]);
    assert_eq!(column(&scores, 0), ["'@SUM(1)"]);
    for name in ["m.svg", "learned.html", "odd.html"] {
        let page = folder.read(name);
        assert!(page.contains("&lt;script&gt;x") && !page.contains("<script>x") && !page.contains("<img"), "{name}");
    }
    outside_tool(&folder, "dot -Tsvg m.dot");
}

#[test]
fn the_first_stored_format_still_scores_its_log() {
    let folder = Folder::new();
    folder.copy(repository("tests/formats/stochastic-v1.json"), "m.json");
    folder.copy(repository("examples/shop-tuesday.log"), "tuesday.log");
    assert_eq!(folder.run("score m.json tuesday.log --json").succeeds().json()["anomalous"], 3);
    folder.run("convert m.json -o copy.json").succeeds();
    folder.run("diff m.json copy.json").succeeds();
    folder.write("cut.json", &folder.read("m.json")[..400]).run("templates cut.json").fails(&["cut.json"]);
}

#[test]
fn anomalies_of_hdfs_are_found() {
    let Some(data) = outside_data("hdfs") else { return };
    let folder = Folder::new();
    folder.copy(data.join("train.csv"), "train.csv").run("learn train.csv --rounds 3 -o m.json").succeeds();
    let [recall, false_alarms] = ["abnormal.csv", "normal.csv"].map(|name| {
        let scores = folder.copy(data.join(name), name).run(&format!("score m.json {name} --json")).succeeds().json();
        scores["anomalous"].as_f64().unwrap() / scores["traces"].as_f64().unwrap()
    });
    assert!(2.0 * recall / (1.0 + recall + 32.9 * false_alarms) > 0.95, "{recall} and {false_alarms}");
}
