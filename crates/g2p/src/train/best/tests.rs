use base::Budget;
use neural::Backend;

use crate::testing::{high_settings, quick_settings, toy_lexicon};
use crate::*;

#[test]
fn the_network_learns_on_each_backend_and_path() {
    for (backend, fused) in [(Backend::Flex, false), (Backend::Ndarray, false), (Backend::Ndarray, true)] {
        let mut settings = Settings { backend, ..quick_settings() };
        // Unigrams know no context, so the network has to.
        (settings.network.fused, settings.best.order) = (fused, 1);
        let wer = Model::train(&toy_lexicon(500, 0), &settings).unwrap().evaluate(&toy_lexicon(300, 1)).wer;
        assert!(wer < 5.0, "{backend}, {fused}: {wer}");
    }
}

#[test]
fn a_run_that_was_stopped_gives_a_model_and_resumes_to_the_same_bytes() {
    let lexicon = toy_lexicon(200, 0);
    for (backend, stop_at) in [(Backend::Flex, 2), (Backend::Ndarray, 7)] {
        let settings = Settings { backend, ..quick_settings() };
        let (folder, budget) = (tempfile::tempdir().unwrap(), Budget::unlimited());
        let training = || Training::new(&lexicon, &settings).checkpoint(Some(folder.path()));
        let stop = |progress: Progress| {
            if progress.stage == Stage::Network && progress.done == stop_at {
                budget.cancel();
            }
        };
        let (early, summary) = training().budget(budget.clone()).on_progress(&stop).run().unwrap();
        assert_eq!((summary.finished, summary.epochs), (false, Some(stop_at)));
        assert_eq!(early.predict("tino").phones(), ["T", "I", "N", "O"]);

        let no_repeats = |progress: Progress| assert!(progress.stage != Stage::Network || progress.done >= stop_at);
        let (resumed, summary) = training().on_progress(&no_repeats).run().unwrap();
        assert!(summary.finished && resumed.to_bytes() == Model::train(&lexicon, &settings).unwrap().to_bytes());

        let mut harmless = settings.clone();
        (harmless.rules.max_rules, harmless.best.beam, harmless.best.order) = (7, 5, 3);
        Training::new(&lexicon, &harmless)
            .checkpoint(Some(folder.path()))
            .on_progress(&|progress| {
                assert_ne!(progress.stage, Stage::Network);
            })
            .run()
            .unwrap();

        let other = Training::new(&toy_lexicon(200, 1), &settings).checkpoint(Some(folder.path())).run();
        assert!(other.unwrap_err().to_string().contains("differs: lexicon"));
    }
}

#[test]
fn recurrent_networks_learn_what_the_others_cannot_see() {
    // A word's first letter tells whether its last `o` is long, and the window network sees no order so far off.
    let entry = |number: usize| {
        let middle: String = (0..5).map(|place| ["t", "n", "a", "i"][number >> (2 * place) & 3]).collect();
        let word = format!("{}{middle}o", ["ai", "ia"][number >> 10 & 1]);
        let phones = word.to_uppercase().chars().map(|phone| format!("{phone} ")).collect::<String>();
        (word.clone(), phones.replace('O', if word.starts_with('a') { "OW" } else { "O" }))
    };
    let [seen, unseen] = [0, 1].map(|first| Lexicon::new("far", (first..2048).step_by(7).map(entry)).unwrap());
    for fused in [true, false] {
        let mut settings = high_settings();
        (settings.network.fused, settings.network.window) = (fused, morphism::Width::new(1).unwrap());
        (settings.rescoring.networks, settings.rescoring.epochs, settings.best.order) = (Some(2), Some(8), 2);
        let model = Model::train(&seen, &settings).unwrap();
        let wer = Model::from_bytes("model", &model.to_bytes()).unwrap().evaluate(&unseen).wer;
        settings.effort = Effort::Normal;
        let usual_wer = Model::train(&seen, &settings).unwrap().evaluate(&unseen).wer;
        assert!(wer < 5.0 && usual_wer > 15.0, "{fused}: {wer} and {usual_wer}");
    }
}

#[test]
fn high_effort_stops_in_any_stage_and_resumes_to_the_same_bytes() {
    let (lexicon, settings, folder) = (toy_lexicon(200, 0), high_settings(), tempfile::tempdir().unwrap());
    let training = || Training::new(&lexicon, &settings).checkpoint(Some(folder.path()));
    let stops = [(Stage::Network, 7), (Stage::Rescoring, 0), (Stage::Rescoring, 2), (Stage::Rescoring, 3)];
    for (stop, epochs) in stops.into_iter().zip([None, None, Some(2), Some(3)]) {
        let budget = Budget::unlimited();
        let watch = |progress: Progress| {
            if (progress.stage, progress.done) == stop {
                budget.cancel();
            }
        };
        let (early, summary) = training().budget(budget.clone()).on_progress(&watch).run().unwrap();
        assert_eq!((summary.finished, summary.rescoring.map(|it| it.epochs)), (false, epochs));
        assert_eq!(early.predict("tino").phones(), ["T", "I", "N", "O"]);
    }
    let no_repeats = |progress: Progress| assert!(progress.stage != Stage::Rescoring || progress.done == 3);
    let (resumed, summary) = training().on_progress(&no_repeats).run().unwrap();
    assert!(summary.finished && resumed.to_bytes() == Model::train(&lexicon, &settings).unwrap().to_bytes());
    assert_eq!(resumed.predict(&"tino".repeat(50)).phones().len(), 200);
}

#[test]
fn many_readings_shorten_training_unless_the_epochs_are_given_or_a_run_began_with_them_all() {
    let lexicon = Lexicon::new("wide", (0..150).map(|number| ("a", format!("S{number}")))).unwrap();
    let (mut given, usual) = (Settings::default(), Settings::default());
    given.network.epochs = Some(50);
    let alignment = Alignment::learn(&lexicon, &usual).unwrap();
    let [hasty, whole] = [&usual, &given].map(|settings| super::Trainer::new(&alignment, settings).unwrap());
    let shape = |trainer: &super::Trainer| (trainer.epochs(), trainer.network().unwrap().architecture.layers);
    assert_eq!([shape(&hasty), shape(&whole)], [(25, [256, 128]), (50, [384, 192])]);
    assert_eq!(shape(&hasty.restored(whole.state(), 1).unwrap()), shape(&whole));
}

#[test]
fn a_run_that_began_with_whole_syllables_goes_on_with_them() {
    let (lexicon, settings) = (Lexicon::new("names", [("ga", "가"), ("no", "노")]).unwrap(), quick_settings());
    let folder = tempfile::tempdir().unwrap();
    let training = Training::new(&lexicon, &settings).checkpoint(Some(folder.path()));
    let (alignment, store) = super::prepare(&training, false).unwrap();
    let mut store = store.unwrap();
    store.set_window_network(Default::default(), &super::Trainer::new(&alignment, &settings).unwrap().state());
    store.save().unwrap();
    drop(store);
    assert_eq!(training.run().unwrap().1.phones, 2);
    for (whole_syllables, phones) in [(false, 4), (true, 2)] {
        let settings = Settings { whole_syllables, ..quick_settings() };
        assert_eq!(Training::new(&lexicon, &settings).run().unwrap().1.phones, phones);
    }
}

#[test]
fn all_pronunciations_of_a_word_are_held_out_together() {
    let entries = (0..200).flat_map(|word| ["A B", "B A"].map(|phones| (format!("{word:b}"), phones)));
    let settings = Settings::default();
    let alignment = Alignment::learn(&Lexicon::new("twice", entries).unwrap(), &settings).unwrap();
    let (held_out, kept) = super::hold_out(&alignment, &settings);
    assert_eq!((held_out.len(), kept.len()), (20, 360));
    let spelling = |row: usize| alignment.inventory.spelling(alignment.words.row(row));
    assert!(held_out.iter().all(|rows| kept.iter().all(|&row| spelling(row) != spelling(rows.start))));
}
