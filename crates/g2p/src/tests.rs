//! Tests of the crate as a whole, through what it exports.

use base::Fault;
use proptest::prelude::*;

use crate::testing::{each_kind, rule_settings, toy_lexicon, toy_model};
use crate::*;

fn both_kinds(entries: &[(&str, &str)]) -> Vec<Model> {
    let lexicon = Lexicon::new("test", entries.iter().copied()).unwrap();
    each_kind().map(|settings| Model::train(&lexicon, &settings).unwrap()).collect()
}

#[test]
#[cfg(not(feature = "training"))]
fn without_burn_a_network_is_refused_before_any_work() {
    let (lexicon, settings) = (toy_lexicon(10, 0), Settings::default());
    let error = Training::new(&lexicon, &settings).on_progress(&|step| panic!("{step:?}")).run().unwrap_err();
    assert!(error.to_string().contains("Cargo feature `neural`"), "{error}");
}

#[test]
fn both_kinds_learn_a_language_and_survive_their_file() {
    let unseen = toy_lexicon(300, 1);
    for model in [toy_model(), &Model::train(&toy_lexicon(500, 0), &rule_settings()).unwrap()] {
        let (bytes, evaluation) = (model.to_bytes(), model.evaluate(&unseen));
        assert!(evaluation.wer < 3.0, "{evaluation:?}");
        let read = Model::from_bytes("model", &bytes).unwrap();
        assert_eq!((read.evaluate(&unseen), read.to_bytes()), (evaluation, bytes.clone()));
        for length in (0..bytes.len()).step_by(bytes.len() / 50) {
            assert_eq!(Model::from_bytes("model", &bytes[..length]).unwrap_err().fault, Fault::Malformed);
        }
    }
}

#[test]
fn a_large_lexicon_whose_budget_is_spent_gives_a_model_of_a_part() {
    let budget = base::Budget::unlimited();
    budget.cancel();
    for settings in each_kind() {
        for (entries, used) in [(500, 500..501), (250_000, 5000..25_000)] {
            let lexicon = toy_lexicon(entries, 0);
            let (model, summary) = Training::new(&lexicon, &settings).budget(budget.clone()).run().unwrap();
            assert!(!summary.finished && used.contains(&summary.entries), "{summary:?}");
            assert_eq!(model.predict("tino").phones(), ["T", "I", "N", "O"]);
        }
    }
}

#[test]
fn the_model_depends_on_neither_the_threads_nor_the_order_of_entries() {
    let lexicon = toy_lexicon(200, 0);
    let reversed = lexicon.entries().iter().rev().map(|it| (it.word(), it.phones().collect::<Vec<_>>().join(" ")));
    let reversed = Lexicon::new("reversed", reversed).unwrap();
    for settings in each_kind() {
        let [one, other] = [(1, &lexicon), (3, &reversed)].map(|(threads, lexicon)| {
            let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap();
            pool.install(|| Model::train(lexicon, &settings).unwrap().to_bytes())
        });
        assert!(one == other);
    }
}

#[test]
fn unseen_letters_fall_back_or_are_skipped() {
    let model = toy_model();
    for (word, plain, read_as) in
        [("Tino", "tino", "t"), ("tïno", "tino", "i"), ("tinØ", "tino", "o"), ("ti中no", "tino", "")]
    {
        let prediction = model.predict(word);
        assert_eq!(prediction.phones(), model.predict(plain).phones());
        assert_eq!(prediction.unseen.iter().map(|unseen| &*unseen.read_as).collect::<Vec<_>>(), [read_as]);
    }
    assert!(model.predict("123").phones().is_empty());
    assert!(model.predict("").phones().is_empty());
}

#[test]
fn a_word_is_silent_only_if_its_letters_always_are() {
    for model in both_kinds(&[("ah", "A"), ("aah", "A A"), ("ha", "A"), ("a", "A"), ("aha", "A H A"), ("a'", "A")]) {
        assert_eq!(model.predict("'h").phones(), ["H"]);
        assert!(model.predict("'").phones().is_empty());
    }
}

#[test]
fn hangul_is_read_by_its_parts_and_phones_are_not_normalised() {
    for model in both_kinds(&[("가", "k á"), ("노", "n o"), ("나", "n á")]) {
        assert_eq!(model.predict("고").phones(), ["k", "o"]);
        assert_eq!(model.predict("\u{1102}\u{1161}").phones(), ["n", "á"]);
    }
}

#[test]
#[cfg(feature = "training")]
fn hangul_outputs_are_learned_by_their_parts() {
    let train = |entries: &[(&str, &str)]| {
        let model = Model::train(&Lexicon::new("test", entries.iter().copied()).unwrap(), &Settings::default());
        Model::from_bytes("model", &model.unwrap().to_bytes()).unwrap()
    };
    let syllables = [("ga", "가"), ("no", "노"), ("na", "나"), ("nom", "놈"), ("gam", "감"), ("g", "그"), ("2", "2")];
    let pairs = syllables.map(|one| syllables.map(|other| ([one.0, other.0].concat(), [one.1, other.1].join(" "))));
    let model = train(&Vec::from_iter(pairs.as_flattened().iter().map(|(word, phones)| (&**word, &**phones))));
    assert_eq!(model.predict("gom2na").phones(), ["곰", "2", "나"]);
    let evaluation = model.evaluate(&Lexicon::new("test", [("gom", "곰"), ("gi", "기")]).unwrap());
    assert_eq!((evaluation.wrong, Vec::from_iter(evaluation.unseen_phones)), (1, vec!["기".to_owned()]));
    assert!(model.export_notes(true).iter().any(|note| note.contains("jamo")));
    for output in ["감 노", "감노", "\u{1100}\u{1161}\u{11b7} 노", "\u{1100}\u{1161}\u{11b7}노"] {
        let lexicon = Lexicon::new("test", [("gamno", output), ("nono", "노노")]).unwrap();
        assert_eq!(model.evaluate(&lexicon.in_characters().unwrap()).wrong, 0, "{output}");
    }
    // A lexicon that has jamo of its own gets them back.
    assert_eq!(train(&[("g", "ᄀ"), ("a", "ᅡ"), ("n", "나")]).predict("gan").phones(), ["ᄀ", "ᅡ", "나"]);
}

#[test]
fn case_folding_and_stress_removal_stay_with_the_model() {
    let lexicon = Lexicon::new("test", [("AB", "AH0 B"), ("BA", "ˈB AH1"), ("A", "ˌ AH2")]).unwrap();
    let model = Model::train(&lexicon, &Settings { fold_case: true, strip_stress: true, ..rule_settings() }).unwrap();
    let model = Model::from_bytes("model", &model.to_bytes()).unwrap();
    let prediction = model.predict("bAb");
    assert!(prediction.phones() == ["B", "AH", "B"] && prediction.unseen.is_empty());
    assert_eq!(model.evaluate(&lexicon).wer, 0.0);
}

#[test]
fn listed_words_are_looked_up_first() {
    let known = Lexicon::new("known", [("tino", "Z"), ("tino", "Y Y"), ("tino", "Z")]).unwrap();
    let predictor = Predictor::new(toy_model()).lexicon(&known).nbest(3).unwrap();
    let [listed, recased, new] = <[_; 3]>::try_from(predictor.predict_all(&["tino", "Tino", "tina"])).unwrap();
    let answers: Vec<_> = listed.pronunciations.iter().map(|it| (it.phones.join(" "), it.probability)).collect();
    assert_eq!(answers, [("Z".to_owned(), 0.5), ("Y Y".to_owned(), 0.5)]);
    assert_eq!(recased, listed);
    assert!(!new.listed && new.phones() == ["T", "I", "N", "A"]);
}

#[test]
fn rules_their_explanations_and_their_morphism_agree() {
    let model = Model::train(&toy_lexicon(300, 0), &rule_settings()).unwrap();
    let (rules, unseen) = (model.rules().unwrap(), toy_lexicon(100, 1));
    let morphism = rules.morphism(unseen.entries().iter().map(Entry::word)).unwrap();
    for word in unseen.entries().iter().map(Entry::word) {
        let explained: Vec<&str> = rules.explain(word).rules.into_iter().flat_map(|rule| rule.phones).collect();
        assert_eq!(model.predict(word).phones(), explained);
        assert_eq!(morphism.translate(word).unwrap(), explained);
    }
    assert!(rules.iter().any(|rule| rule.to_string() == "a → EY / _ . e #"));
}

#[test]
fn the_longest_entries_align() {
    let (long, many) = ("ab".repeat(500), "A B ".repeat(500));
    let lexicon = Lexicon::new("long", [(&*long, "A"), ("c", &*many), (&*long, &*many)]).unwrap();
    let alignment = Alignment::learn(&lexicon, &Settings::default()).unwrap();
    let phones = |links: Vec<Link>| links.iter().map(|link| link.phones.len()).sum::<usize>();
    assert_eq!(alignment.entries().map(phones).collect::<Vec<_>>(), [1, 1000, 1000]);
}

proptest! {
    #![proptest_config(ProptestConfig::with_cases(40))]

    #[test]
    fn every_entry_aligns_and_any_lexicon_gives_a_model(
        entries in prop::collection::vec(("[ab_|}]{1,5}", "[AB_|}]( [AB_|}]){0,7}"), 1..12),
        word in "[abcé}]{0,6}",
    ) {
        let lexicon = Lexicon::new("random", entries.clone()).unwrap();
        let alignment = Alignment::learn(&lexicon, &Settings::default()).unwrap();
        let rejoin = |links: Vec<Link>| -> (String, String) {
            let phones: Vec<&str> = links.iter().flat_map(|link| link.phones.clone()).collect();
            (links.iter().map(|link| link.letter).collect(), phones.join(" "))
        };
        prop_assert_eq!(alignment.entries().map(rejoin).collect::<Vec<_>>(), entries);
        for settings in each_kind() {
            let model = Model::from_bytes("model", &Model::train(&lexicon, &settings).unwrap().to_bytes()).unwrap();
            let list = Predictor::new(&model).nbest(4).unwrap().predict(&word);
            let plain = model.predict(&word);
            prop_assert_eq!(list.phones(), plain.phones());
            let chances: Vec<f64> = list.pronunciations.iter().map(|it| it.probability).collect();
            prop_assert!(chances.is_sorted_by(|one, next| one >= next) && chances.iter().sum::<f64>() < 1.0 + 1e-9);
        }
    }
}
