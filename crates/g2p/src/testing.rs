//! A made-up language for tests. `c` is soft before `e` and `i`, `x` has two phones, `sh` has one, and a last `e` is
//! silent and lengthens an `a` two letters before it.

use std::sync::LazyLock;

use rand::RngExt;

use crate::{Alignment, Effort, Kind, Lexicon, Model, Settings};

fn pronounce(word: &str) -> String {
    let letters = word.as_bytes();
    let sound = |(at, letter): (usize, char)| match (letter, &letters[at + 1..]) {
        ('c', [b'e' | b'i', ..]) => "S".to_owned(),
        ('c', _) => "K".to_owned(),
        ('x', _) => "K S".to_owned(),
        ('s', [b'h', ..]) => "SH".to_owned(),
        ('h', _) if word[..at].ends_with('s') => String::new(),
        ('e', []) => String::new(),
        ('a', [_, b'e']) => "EY".to_owned(),
        _ => letter.to_uppercase().to_string(),
    };
    word.char_indices().map(sound).collect::<Vec<_>>().join(" ")
}

pub fn toy_lexicon(words: usize, seed: u64) -> Lexicon {
    let mut rng = base::seeded(seed, &[]);
    let word = |_| {
        let syllables = rng.random_range(2..=3);
        let mut syllable = |_| {
            let onset = ["c", "x", "sh", "s", "h", "t", "n"][rng.random_range(0..7)];
            onset.to_owned() + ["a", "e", "i", "o"][rng.random_range(0..4)]
        };
        let word: String = (0..syllables).map(&mut syllable).collect();
        (word.clone(), pronounce(&word))
    };
    Lexicon::new("toy", (0..words).map(word)).unwrap()
}

pub fn toy_alignment(words: usize) -> Alignment {
    Alignment::learn(&toy_lexicon(words, 0), &Settings::default()).unwrap()
}

pub fn quick_settings() -> Settings {
    let mut settings = Settings::default();
    settings.network.layers = [64, 64];
    settings.network.epochs = Some(8);
    settings
}

pub fn high_settings() -> Settings {
    let mut settings = Settings { effort: Effort::High, ..quick_settings() };
    let rescoring = &mut settings.rescoring;
    (rescoring.networks, rescoring.units, rescoring.epochs) = (Some(3), Some(64), Some(4));
    (rescoring.batch, rescoring.backend) = (Some(64), Some(neural::Backend::Flex));
    settings
}

pub fn rule_settings() -> Settings {
    Settings { kind: Kind::Rules, ..Settings::default() }
}

/// Settings for each kind of model that this build can train.
pub fn each_kind() -> impl Iterator<Item = Settings> {
    [quick_settings(), high_settings()].into_iter().filter(|_| cfg!(feature = "training")).chain([rule_settings()])
}

pub fn toy_model() -> &'static Model {
    static MODEL: LazyLock<Model> =
        LazyLock::new(|| Model::train(&toy_lexicon(500, 0), &each_kind().next().unwrap()).unwrap());
    &MODEL
}
