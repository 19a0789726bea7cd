//! Times epochs of training, for `experiments/network/speed.py`.
//!
//! `epoch SAMPLE BACKEND SETTINGS` trains one round with settings given as JSON, on as many threads as
//! `RAYON_NUM_THREADS` says. `epoch peak` measures one core's rate of multiply-adds. Each prints one JSON object.

use std::error::Error;
use std::hint::black_box;
use std::time::Instant;

use automata::{PrefixTree, SampleOptions, read_sample};
use base::{Budget, Encoding, Text};
use fearless_simd::prelude::*;
use fearless_simd::{Level, dispatch};
use r2bf::Trainer;
use serde_json::{Value, json};

fn main() -> Result<(), Box<dyn Error>> {
    let arguments: Vec<String> = std::env::args().skip(1).collect();
    let result = match arguments.as_slice() {
        [word] if word == "peak" => json!({ "multiply_adds_per_second": dispatch!(Level::new(), simd => peak(simd)) }),
        [sample, backend, settings] => train(sample, backend, settings)?,
        _ => return Err("usage: epoch SAMPLE BACKEND SETTINGS, or epoch peak".into()),
    };
    println!("{result}");
    Ok(())
}

fn train(sample: &str, backend: &str, settings: &str) -> Result<Value, Box<dyn Error>> {
    let (sample, _) = read_sample(&Text::read(sample, Encoding::default())?, &SampleOptions::default())?;
    let tree = PrefixTree::new(&sample);
    let trainer = Trainer::new(&serde_json::from_str(settings)?, backend.parse()?, &tree)?;
    let began = Instant::now();
    let trained = trainer.train(0, &Budget::unlimited());
    Ok(json!({
        "seconds": began.elapsed().as_secs_f64(),
        "epochs": trained.iter().map(|start| start.curves.cost.len()).sum::<usize>(),
        "symbols": sample.examples().map(|example| example.input().len()).sum::<usize>(),
        "prefixes": tree.node_count() - 1,
    }))
}

/// Independent chains, enough to hide the latency of each multiply-add, in the widest native vectors.
#[inline(always)]
fn peak<S: Simd>(simd: S) -> f64 {
    const CHAINS: usize = 12;
    const TURNS: usize = 50_000_000;
    let factor = S::f32s::splat(simd, black_box(0.5));
    let mut sums = black_box([factor; CHAINS]);
    let began = Instant::now();
    for _ in 0..TURNS {
        for sum in &mut sums {
            *sum = sum.mul_add(factor, factor);
        }
    }
    black_box(sums);
    (CHAINS * TURNS * S::f32s::LEN) as f64 / began.elapsed().as_secs_f64()
}
