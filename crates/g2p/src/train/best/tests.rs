use base::Budget;
use neural::Backend;

use crate::testing::{quick_settings, toy_lexicon};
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
fn all_pronunciations_of_a_word_are_held_out_together() {
    let entries = (0..200).flat_map(|word| ["A B", "B A"].map(|phones| (format!("{word:b}"), phones)));
    let settings = Settings::default();
    let alignment = Alignment::learn(&Lexicon::new("twice", entries).unwrap(), &settings).unwrap();
    let (held_out, kept) = super::hold_out(&alignment, &settings);
    assert_eq!((held_out.len(), kept.len()), (20, 360));
    let spelling = |row: usize| alignment.inventory.spelling(alignment.words.row(row));
    assert!(held_out.iter().all(|rows| kept.iter().all(|&row| spelling(row) != spelling(rows.start))));
}
