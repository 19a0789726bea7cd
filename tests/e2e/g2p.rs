//! `g2p`: from a dictionary to pronunciations, and bad input.

use crate::harness::{Folder, outside_data, repository};

fn with_lexicon() -> Folder {
    let folder = Folder::new();
    for name in ["lexicon.tsv", "test.tsv"] {
        folder.copy(repository(&format!("examples/g2p/{name}")), name);
    }
    folder
}

#[test]
fn each_kind_learns_the_example_and_gives_every_word_its_line() {
    let folder = with_lexicon();
    for kind in ["best", "rules"] {
        folder.run(&format!("g2p train lexicon.tsv -o model --kind {kind}")).succeeds();
        assert!(folder.run("g2p eval model test.tsv --json").succeeds().json()["per"].as_f64().unwrap() < 10.0);
        let run = folder.pipe("bat\nBAT\n日本\nba t\n", "g2p predict model").succeeds().says(&["\"BAT\"", "\"日本\""]);
        assert_eq!(run.stdout, "bat\tB AE T\nBAT\tB AE T\n日本\t\nba t\tB AE T\n");
    }
}

#[test]
fn threads_and_a_checkpoint_do_not_change_a_byte() {
    let folder = with_lexicon();
    folder.run("g2p train lexicon.tsv -o straight --epochs 4 --threads 1").succeeds();
    for _ in 0..2 {
        folder.run("g2p train lexicon.tsv -o saved --epochs 4 --threads 2 --checkpoint run").succeeds();
        assert_eq!(folder.bytes("saved"), folder.bytes("straight"));
    }
    folder.run("g2p train test.tsv -o saved --epochs 4 --checkpoint run").fails(&["run"]);
}

#[test]
fn high_effort_adds_recurrent_networks_and_resumes() {
    let folder = with_lexicon();
    folder.write("small.toml", "[rescoring]\nnetworks = 2\nunits = 64\n");
    let train = "g2p train lexicon.tsv --effort high --epochs 8 --config small.toml --checkpoint run";
    let summary = folder.run(&format!("{train} -o first --json")).succeeds().json();
    assert!(summary["rescoring"]["epochs"] == 8 && summary["rescoring"]["held_out_wer"].is_f64(), "{summary}");
    assert!(folder.run("g2p eval first test.tsv --json").succeeds().json()["per"].as_f64().unwrap() < 10.0);
    folder.run(&format!("{train} -o again -v")).succeeds().says(&["recurrent networks after epoch 8 of 8"]);
    assert_eq!(folder.bytes("again"), folder.bytes("first"));
    folder.run("g2p train lexicon.tsv -o model --effort high --kind rules").fails(&["effort", "rules"]);
    folder.write("huge.toml", "effort = 'high'\n[rescoring]\nunits = 2048\n");
    folder.run("g2p train lexicon.tsv -o model --config huge.toml").fails(&["weights", "rescoring.units"]);
}

#[test]
fn a_mass_running_text_and_the_least_certain_words() {
    let folder = with_lexicon();
    folder.write("known.tsv", "the\tDH AH\n").run("g2p train lexicon.tsv -o model --epochs 4").succeeds();
    let predict = |words: &str, flags: &str| folder.pipe(words, &format!("g2p predict model {flags}"));
    let shares = |lines: String| {
        Vec::from_iter(lines.lines().map(|line| line.split('\t').nth(1).unwrap().parse::<f64>().unwrap()))
    };
    let list = shares(predict("cease\n", "--mass 0.999 --probabilities").succeeds().stdout);
    assert!(list.len() > 1 && (0.998..1.0001).contains(&list.iter().sum::<f64>()), "{list:?}");
    assert!(list.iter().any(|&share| share < 0.01), "{list:?}");
    predict("cease\n", "--mass 90").fails(&["mass", "0.9"]);

    let (text, flags) = ("The bat, the cat!\n\n(Cease)\n", "--text --lexicon known.tsv");
    let run = predict(text, flags).succeeds();
    assert!(run.stdout.starts_with("DH AH\tB AE T\tDH AH\tK AE T\n\n") && run.stderr.is_empty(), "{run:?}");
    assert_eq!(predict(text, &format!("{flags} --json")).succeeds().json()["lines"][2]["words"][0]["word"], "Cease");
    let doubtful = shares(predict(&text.repeat(2), &format!("{flags} --least-certain 9")).succeeds().stdout);
    assert!(doubtful.len() == 3 && doubtful.is_sorted(), "{doubtful:?}");
}

#[test]
fn outputs_may_be_characters() {
    let folder = Folder::new();
    folder
        .write("pairs.tsv", folder.copy(repository("examples/cyrillic.tsv"), "spaced").read("spaced").replace(' ', ""));
    folder.run("g2p train pairs.tsv -o model --kind rules").succeeds().says(&["--output-symbols chars"]);
    assert_eq!(folder.run("g2p train pairs.tsv -o model --kind rules --output-symbols chars").succeeds().stderr, "");
    assert_eq!(folder.pipe("ток\n", "g2p predict model").succeeds().stdout, "ток\tt o k\n");
    assert_eq!(folder.run("g2p eval model pairs.tsv --json").succeeds().json()["wer"], 0.0);
}

#[test]
fn each_kind_is_exported_in_the_forms_that_it_has() {
    let folder = Folder::new();
    for kind in ["best", "rules"] {
        folder.copy(repository(&format!("tests/formats/g2p-{kind}-v1.safetensors")), kind);
    }
    folder.run("g2p export best -o best.arpa -o best.att").succeeds().says(&["--ngrams-only"]);
    assert!(
        folder.read("best.arpa").ends_with("\\end\\\n")
            && folder.read("best.isyms").starts_with("<eps>\t0\n<tie>\t1\n")
    );
    assert_eq!(folder.run("g2p export rules -o rules.att --json").succeeds().json()["files"][2], "rules.osyms");
    folder.run("g2p export rules -o rules.arpa").fails(&["rules", ".att"]);
    folder.run("g2p export best -o best.fst").fails(&["best.fst", ".arpa or .att"]);
}

#[test]
fn known_words_are_looked_up_and_answers_are_ranked() {
    let folder = with_lexicon();
    folder.write("known.tsv", "bat\tX Y\n").run("g2p train lexicon.tsv -o model --epochs 4").succeeds();
    assert_eq!(folder.pipe("bat\n", "g2p predict model --lexicon known.tsv").succeeds().stdout, "bat\tX Y\n");
    let answers = folder.pipe("cease\n", "g2p predict model --nbest 3 --probabilities").succeeds().stdout;
    let chances: Vec<f64> = answers.lines().map(|line| line.split('\t').nth(1).unwrap().parse().unwrap()).collect();
    assert!(chances.len() == 3 && chances.is_sorted_by(|a, b| a >= b) && chances.iter().sum::<f64>() < 1.001);
}

#[test]
fn bad_input_is_named() {
    let folder = with_lexicon();
    folder.write("bare.tsv", "a\tA\nb\t\n").run("g2p align bare.tsv").fails(&["bare.tsv:2", "no phones"]);
    folder.write("old.txt", b"D\xc9J\xc0  D EY ZH AA\n").run("g2p align old.txt").fails(&["old.txt:1", "--encoding"]);
    folder.run("g2p align old.txt --encoding latin1").succeeds();
    assert!(
        folder.write("w.tsv", "w\tD AH B AH L Y UW\n").run("g2p align w.tsv").stdout.contains("w:D AH B AH L Y UW")
    );
    folder.run("g2p train lexicon.tsv -o model --kind rules").succeeds();
    folder.write("cut", &folder.bytes("model")[..300]).run("g2p rules cut").fails(&["cut", "cut off"]);
}

#[test]
fn stored_models_of_every_version_still_predict() {
    let models = ["best-v1", "best-v2", "high-v3", "rules-v1", "rules-v2"].map(|model| (model, "ceca\tS E K A\n"));
    for (model, answer) in models.into_iter().chain([("hangul-v4", "ceca\t세 카\n")]) {
        let folder = Folder::new();
        folder.copy(repository(&format!("tests/formats/g2p-{model}.safetensors")), "model");
        assert_eq!(folder.pipe("ceca\n", "g2p predict model").succeeds().stdout, answer, "{model}");
    }
}

#[test]
fn a_stored_checkpoint_of_every_version_resumes() {
    let high = ("high-v2", "g2p-high.toml", "resuming the recurrent networks after epoch 2 of 2");
    let [first, second] = ["v1", "v2"].map(|version| (version, "g2p-config-v1.toml", "resuming after epoch 2 of 2"));
    for (version, config, message) in [first, second, high] {
        let folder = Folder::new();
        std::fs::create_dir(folder.path("saved")).unwrap();
        let stored = repository(&format!("tests/formats/g2p-checkpoint-{version}.safetensors"));
        folder.copy(stored, "saved/checkpoint.safetensors");
        folder.copy(repository("tests/formats/g2p-lexicon.tsv"), "lexicon.tsv");
        folder.copy(repository(&format!("tests/formats/{config}")), "c.toml");
        let train = "g2p train lexicon.tsv -o model --config c.toml --checkpoint saved -v";
        folder.run(train).succeeds().says(&[message]);
    }
}

#[test]
fn korean_needs_no_flag() {
    let Some(data) = outside_data("sigmorphon2021") else { return };
    let folder = Folder::new();
    folder.copy(data.join("kor_train.tsv"), "train.tsv").copy(data.join("kor_dev.tsv"), "dev.tsv");
    folder.run("g2p train train.tsv -o model --kind rules").succeeds();
    assert!(folder.run("g2p eval model dev.tsv --json").succeeds().json()["wer"].as_f64().unwrap() < 40.0);
}

#[test]
fn a_changed_digit_in_a_models_header_is_noticed() {
    let folder = with_lexicon();
    folder.run("g2p train lexicon.tsv -o model --kind rules").succeeds();
    let mut bytes = folder.bytes("model");
    let rules = bytes.windows(5).rposition(|window| window == b"rules").unwrap();
    let digit = bytes[rules..].iter_mut().find(|byte| byte.is_ascii_digit()).unwrap();
    *digit = if *digit == b'1' { b'2' } else { b'1' };
    folder.write("model", bytes).pipe("bat\n", "g2p predict model").fails(&["model", "checksum"]);
}
