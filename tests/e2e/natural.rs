//! Samples as people have them: text formats, long traces, and very many strings.

use base::seeded;
use rand::RngExt;

use crate::harness::{Folder, outside_data};

const CODE: &str = "^[A-Z]{2}-[0-9]{3,4}$\n";

/// Valid codes, and codes with one character dropped, doubled or changed. One in `wrong_every` has the wrong label.
fn codes(wrong_every: usize) -> String {
    let rng = &mut seeded(0, &[]);
    let row = |number: usize| {
        let digits = rng.random_range(3..=4);
        let mut code = vec![rng.random_range('A'..='Z'), rng.random_range('A'..='Z'), '-'];
        code.extend((0..digits).map(|_| rng.random_range('0'..='9')));
        let at = rng.random_range(0..code.len());
        match number % 6 {
            0 => _ = code.remove(at),
            1 => code.insert(at, code[at]),
            2 => code[at] = code[rng.random_range(0..code.len())],
            _ => {}
        }
        let shape: String = code
            .iter()
            .map(|&it| {
                if it.is_alphabetic() {
                    'A'
                } else if it == '-' {
                    it
                } else {
                    '0'
                }
            })
            .collect();
        let is_valid = ["AA-000", "AA-0000"].contains(&shape.as_str());
        format!("\"{}\",{}\n", String::from_iter(code), u8::from(is_valid != (number % wrong_every == 7)))
    };
    "string,label\n".to_owned() + &(0..1200).map(row).collect::<String>()
}

#[test]
fn a_format_is_learned_with_its_classes_even_through_wrong_labels() {
    let folder = Folder::new();
    for wrong_every in [1, 53] {
        folder.write("codes.csv", codes(wrong_every));
        let learned = folder.run("learn codes.csv --rounds 1 -o m.regex --json").succeeds().json();
        assert_eq!((folder.read("m.regex").as_str(), &learned["method"]), (CODE, &"likelihood".into()));
        assert_eq!(learned["mistakes"], if wrong_every == 1 { 0 } else { 23 });
    }
}

#[test]
fn valid_strings_alone_give_a_validator() {
    let folder = Folder::new();
    let valid: String =
        codes(1).lines().filter_map(|row| row.strip_suffix(",1")).map(|code| code.replace('"', "") + "\n").collect();
    folder.write("valid.txt", valid + "A-1\n");
    folder.run("learn valid.txt --kind stochastic -o m.regex").fails(&["--threshold"]);
    folder.run("learn valid.txt --kind stochastic -o m.json").succeeds();
    folder.run("convert m.json --threshold 8 -o m.regex").succeeds();
    assert_eq!(folder.read("m.regex"), CODE);
    folder.run("learn valid.txt --kind stochastic --threshold 20 -o all.json").succeeds();
    assert_eq!(folder.pipe("A-1\n1-A\n", "predict all.json").succeeds().stdout, "A-1\t1\n1-A\t0\n");
}

#[test]
fn a_cautious_machine_guesses_nothing() {
    let folder = Folder::new();
    folder.write("few.csv", "string,label\nab,1\nabab,1\na,0\naba,0\n");
    let verdict = |flags: &str| {
        folder.run(&format!("learn few.csv -o m.json {flags}")).succeeds();
        folder.pipe("ababab\nbb\nb\n", "predict m.json").succeeds().stdout
    };
    assert_ne!(verdict(""), verdict("--cautious"));
    assert_eq!(verdict("--cautious"), "ababab\t1\nbb\t0\nb\t0\n");
}

#[test]
fn one_long_trace_gives_its_machine() {
    let folder = Folder::new();
    let long = "--kind mealy --alphabet abcd -n 1 --min-length 30000 --max-length 30000";
    folder
        .run(&format!("generate --random 20 --seed 1 --noise 0.02 {long} -o t.csv --save-target target.json"))
        .succeeds();
    folder.run("learn t.csv --rounds 1 -o m.json").succeeds();
    folder.run("diff m.json target.json").succeeds();
}

#[test]
fn a_large_noisy_sample_ends_by_itself_and_names_a_rare_long_string() {
    let folder = Folder::new();
    folder.run("generate --random 10 --count 30000 --noise 0.05 -o s.csv --save-target target.json").succeeds();
    let long = "01".repeat(500);
    let label = folder.pipe(&long, "predict target.json").succeeds().stdout.ends_with("0\n");
    folder.write("s.csv", format!("{}{long},{}\n", folder.read("s.csv"), u8::from(label)));
    let learned = folder.run("learn s.csv --time 10m -o m.json --json").succeeds().json();
    assert_eq!(learned["stop"], "settled");
    assert!(learned["suspects"].as_array().unwrap().contains(&30_002.into()));
    folder.run("diff m.json target.json").succeeds();
}

#[test]
fn what_is_never_seen_teaches_a_stamina_problem() {
    let Some(path) = outside_data("stamina/46_training.txt.dat") else { return };
    let text = std::fs::read_to_string(path).unwrap();
    let mut rows: Vec<(&str, &str)> = text.lines().skip(1).filter_map(|row| row.split_once(' ')).collect();
    rows.sort_unstable();
    rows.dedup();
    let part = |is_test: bool| {
        let own = rows.iter().enumerate().filter(|(number, _)| (number % 5 == 0) == is_test);
        own.map(|(_, (label, rest))| format!("{},{label}\n", rest.split_once(' ').map_or("", |it| it.1)))
            .collect::<String>()
    };
    let folder = Folder::new();
    folder.write("train.csv", part(false)).write("test.csv", part(true));
    folder.run("learn train.csv --rounds 1 --no-estimate -o m.json").succeeds();
    assert!(folder.run("eval m.json test.csv --json").succeeds().json()["accuracy"].as_f64().unwrap() > 0.98);
}

#[test]
fn members_of_a_class_that_never_come_at_a_place_are_rejected_there() {
    let folder = Folder::new();
    let times = (0..450).map(|number| number * 499 % 1440).map(|at| format!("{:02}:{:02}\n", at / 60, at % 60));
    folder.write("times.txt", times.collect::<String>());
    folder.run("learn times.txt --kind stochastic --threshold 8 -o times.regex").succeeds();
    assert_eq!(folder.read("times.regex").trim(), "^([01][0-9]|2[0-3]):[0-5][0-9]$");
}

#[test]
fn a_format_with_a_space_is_pointed_to_characters() {
    let folder = Folder::new();
    let codes = || (0..200).map(|number| format!("{} AB", 1000 + 37 * number));
    folder.write("valid.txt", codes().map(|code| code + "\n").collect::<String>());
    folder.write(
        "labelled.csv",
        codes().zip(["yes", "no"].iter().cycle()).map(|(code, label)| format!("{code},{label}\n")).collect::<String>(),
    );
    for file in ["valid.txt --kind stochastic", "labelled.csv"] {
        folder.run(&format!("learn {file} --rounds 1")).succeeds().says(&["--symbols chars"]);
    }
}
