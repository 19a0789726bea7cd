use std::time::Duration;

use automata::generate::{labelled, random_machine, random_words};
use automata::{Kind, Learner, Machine, Noise, PrefixTree, Sample, Signature, Standing, Task, tomita};
use base::{Alphabet, Budget, seeded};
use extract::minimise;
use neural::{Backend, ModelFile, Weights};

use crate::{NetworkLearner, NetworkSearch, Settings, Trainer, Training, Wiring};

fn tomita_tree(number: usize) -> PrefixTree {
    PrefixTree::new(&tomita::training_set(number).unwrap())
}

fn noisy_tree(target: &Machine, examples: usize, noise: f64) -> PrefixTree {
    let words = random_words(target.signature().inputs().len(), 0..=10, seeded(1, &[])).take(examples);
    PrefixTree::new(&labelled(target, words, noise, &mut seeded(2, &[])).unwrap())
}

fn brief(epochs: usize, starts: usize) -> Settings {
    Settings { epochs: Some(epochs), starts: Some(starts), ..Settings::default() }
}

fn best_of_round(settings: &Settings, backend: Backend, task: &Task) -> Machine {
    let learner = NetworkLearner::new(settings, backend).unwrap();
    let found = learner.round(task, &Standing::default(), &Budget::unlimited()).unwrap().found;
    found.into_iter().map(|(machine, _)| machine).min_by_key(|machine| task.scorer.score(machine)).unwrap()
}

#[test]
fn both_cpu_backends_learn_tomita_4() {
    let tree = tomita_tree(4);
    for backend in [Backend::Flex, Backend::Ndarray] {
        let machine = best_of_round(&Settings::default(), backend, &Task::new(&tree, Noise::Auto));
        assert_eq!(machine, minimise(&tomita::language(4).unwrap()), "{backend}");
    }
}

#[test]
fn every_kind_is_learned_through_wrong_labels() {
    for (kind, examples) in [(Kind::Dfa, 1500), (Kind::Moore, 1000), (Kind::Mealy, 300)] {
        let alphabet = Alphabet::new(["a", "b", "c"]).unwrap();
        let signature = Signature::new(kind, alphabet.clone(), alphabet);
        let target = minimise(&random_machine(&signature, 4, &mut seeded(3, &[])).unwrap());
        assert!(target.state_count() >= 3);
        let tree = noisy_tree(&target, examples, 0.05);
        let settings = Settings { starts: Some(2), ..Settings::default() };
        assert_eq!(best_of_round(&settings, Backend::Flex, &Task::new(&tree, Noise::Auto)), target, "{kind}");
    }
}

#[test]
fn every_variant_lowers_its_cost() {
    let (tree, paper) = (tomita_tree(1), Settings { neurons: Some(3), ..brief(120, 1) });
    for settings in [
        Settings { wiring: Wiring::Full, ..paper.clone() },
        Settings { free_centres: true, free_widths: true, ..paper.clone() },
        Settings { fused: false, ..paper.clone() },
        Settings { gate: crate::Gate::Whole, ..paper.clone() },
    ] {
        let trained = Trainer::new(&settings, Backend::Flex, &tree).unwrap().train(0, &Budget::unlimited());
        let cost = &trained[0].curves.cost;
        assert!(cost[cost.len() - 1] < cost[0] / 4.0, "{settings:?}: {cost:?}");
    }
}

#[test]
fn incremental_training_begins_with_the_short_examples_and_ends_with_all() {
    let tree = noisy_tree(&tomita::language(5).unwrap(), 200, 0.0);
    let costs = |incremental| {
        let settings = Settings { training: Training::Paper, incremental, learning_rate: Some(1e-6), ..brief(8, 1) };
        let trainer = Trainer::new(&settings, Backend::Flex, &tree).unwrap();
        trainer.train(0, &Budget::unlimited()).remove(0).curves.cost
    };
    let (growing, whole) = (costs(true), costs(false));
    assert!(growing[0] < whole[0] / 2.0 && (growing[7] / whole[7] - 1.0).abs() < 1e-3, "{growing:?} {whole:?}");
}

#[test]
fn threads_slices_and_storing_change_nothing() {
    let tree = noisy_tree(&tomita::language(3).unwrap(), 300, 0.1);
    let task = Task::new(&tree, Noise::Auto);
    let free = Settings { free_widths: true, neurons: Some(3), ..brief(2, 2) };
    for (settings, backend) in [(brief(6, 5), Backend::Flex), (brief(6, 5), Backend::Ndarray), (free, Backend::Flex)] {
        let learner = NetworkLearner::new(&settings, backend).unwrap();
        let run = |threads, slice| {
            let mut search = NetworkSearch::new(&learner, &task).unwrap();
            let mut slices = 0;
            while search.rounds() < 2 {
                let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap();
                pool.install(|| search.advance(slice, &Budget::unlimited())).unwrap();
                search = NetworkSearch::new(&learner, &task).unwrap().resumed("saved", &search.to_bytes()).unwrap();
                slices += 1;
            }
            (search.to_bytes(), slices)
        };
        let (straight, sliced) = (run(2, Duration::from_secs(3600)), run(1, Duration::from_micros(500)));
        assert!(straight.0 == sliced.0 && sliced.1 > straight.1);
    }
}

#[test]
fn a_start_that_turns_nan_is_dropped_and_spoils_no_other() {
    let tree = tomita_tree(4);
    for fused in [true, false] {
        let trainer = Trainer::new(&Settings { fused, ..brief(3, 8) }, Backend::Flex, &tree).unwrap();
        let (mut arrays, fresh) = (Weights::default(), || trainer.cohorts(0).unwrap());
        let positions = fresh().store(&mut arrays);
        let format = base::stored::Format::new("test", 1);
        let bytes = arrays.encode(format, &serde_json::json!({}));
        let file = ModelFile::decode::<serde_json::Value>(format, "test", &bytes).unwrap().1;
        let (shape, mut weights) = file.array::<f32>("0.0.weights").unwrap();
        weights[0] = f32::NAN;
        arrays.insert("0.0.weights", &shape, &weights);
        let bytes = arrays.encode(format, &serde_json::json!({}));
        let file = ModelFile::decode::<serde_json::Value>(format, "test", &bytes).unwrap().1;
        let mut spoiled = fresh().restored(positions, &file).unwrap();
        trainer.advance(&mut spoiled, &Budget::unlimited());
        assert_eq!(spoiled.trained(&tree), trainer.train(0, &Budget::unlimited())[1..]);
    }
}

#[test]
fn a_string_of_100_000_symbols_trains() {
    let tree = PrefixTree::new(&Sample::from_labelled([("01".repeat(50_000), true), ("0".into(), false)]).unwrap());
    let trained = Trainer::new(&brief(3, 1), Backend::Flex, &tree).unwrap().train(0, &Budget::unlimited());
    assert!(trained[0].curves.cost[2] < trained[0].curves.cost[0]);
}

#[test]
fn a_spent_budget_still_gives_a_machine() {
    let (tree, learner) = (tomita_tree(4), NetworkLearner::new(&Settings::default(), Backend::Flex).unwrap());
    let round = learner.round(&Task::new(&tree, Noise::Auto), &Standing::default(), &Budget::of(Duration::ZERO));
    assert!(round.unwrap().found[0].1.curves.cost.is_empty());
}

#[test]
fn settings_out_of_range_and_networks_too_large_are_refused() {
    let tree = tomita_tree(4);
    for (json, part) in [
        (r#"{"neurons": 0}"#, "r2bf.neurons"),
        (r#"{"starts": 0}"#, "r2bf.starts"),
        (r#"{"width": 0}"#, "r2bf.width"),
        (r#"{"flip_rate": 0.5}"#, "r2bf.flip_rate"),
        (r#"{"penalty": -1}"#, "r2bf.penalty"),
        (r#"{"training": "noisy", "incremental": true}"#, "r2bf.incremental"),
        (r#"{"wiring": "full", "neurons": 17}"#, "r2bf.neurons"),
        (r#"{"neurons": 4000}"#, "fewer neurons"),
    ] {
        let error = Trainer::new(&serde_json::from_str(json).unwrap(), Backend::Flex, &tree).unwrap_err();
        assert!(error.to_string().contains(part), "{json}: {error}");
    }
    assert_eq!(Settings { rho: f64::NAN, ..Settings::default() }.check().unwrap_err().key, "r2bf.rho");
}
