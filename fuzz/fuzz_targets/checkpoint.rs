//! Checkpoints of `learn`. The input is a whole checkpoint file, or else the JSON of the search inside one.
#![no_main]

use std::path::Path;
use std::sync::LazyLock;

use fsmith::automata::tomita;
use fsmith::{Job, Method, Settings};
use safetensors::tensor::TensorView;
use safetensors::{Dtype, SafeTensors};

const FILE: &str = "checkpoint.safetensors";

static FIRST_ROUND: LazyLock<Vec<u8>> = LazyLock::new(|| {
    let folder = tempfile::tempdir().unwrap();
    learn(folder.path(), 1);
    std::fs::read(folder.path().join(FILE)).unwrap()
});

fn learn(folder: &Path, rounds: u64) {
    let mut settings = Settings::default();
    (settings.method, settings.rounds, settings.estimate) = (Method::Merge, Some(rounds), false);
    let sample = tomita::training_set(4).unwrap();
    if let Ok(learned) = Job::new(&sample, &settings).checkpoint(folder).run() {
        learned.summary().to_string();
    }
}

/// The checkpoint of the first round, with another search in it.
fn holding(search: &[u8]) -> Vec<u8> {
    let (_, header) = SafeTensors::read_metadata(&FIRST_ROUND).unwrap();
    let view = TensorView::new(Dtype::U8, vec![search.len()], search).unwrap();
    safetensors::serialize([("search", view)], header.metadata().clone()).unwrap()
}

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let file = if bytes.starts_with(b"{\"") { holding(bytes) } else { bytes.to_vec() };
    let folder = tempfile::tempdir().unwrap();
    std::fs::write(folder.path().join(FILE), fsmith_fuzz::resealed(&file)).unwrap();
    learn(folder.path(), 2);
});
