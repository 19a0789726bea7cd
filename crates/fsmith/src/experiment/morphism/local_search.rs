//! The study `local-search`: how far local search ends from the proved optimum, on pairs from a random fine morphism
//! of which some have a random output.

use anyhow::{Result, ensure};
use base::{SettingError, Split, seeded};
use morphism::{FitSettings, Levenshtein, Loss, Method, Pairs, ZeroOne};
use rand::RngExt;
use serde::Deserialize;
use serde_json::json;

use crate::experiment::study::{Run, Study};

const LENGTHS: std::ops::RangeInclusive<usize> = 2..=6;

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct LocalSearch {
    letters: usize,
    outputs: usize,
    pairs: usize,
    /// The share of pairs whose output is random.
    corrupted: f64,
}

impl Study for LocalSearch {
    fn check(&self) -> Result<(), SettingError> {
        for (key, count) in [("letters", self.letters), ("outputs", self.outputs), ("pairs", self.pairs)] {
            SettingError::require((1..=10_000).contains(&count), key, count, "1 to 10000")?;
        }
        SettingError::require((0.0..=1.0).contains(&self.corrupted), "corrupted", self.corrupted, "from 0 to 1")
    }

    fn columns(&self) -> Vec<&'static str> {
        vec!["loss", "local", "optimum", "excess", "found_optimum"]
    }

    fn run(&self, run: &mut Run) -> Result<()> {
        let rng = &mut seeded(run.seed, &[]);
        let random_image = |rng: &mut base::SeededRng| match rng.random_range(0..=self.outputs) {
            0 => String::new(),
            symbol => format!("o{symbol} "),
        };
        let images: Vec<String> = (0..self.letters).map(|_| random_image(rng)).collect();
        let pair = |_| {
            let input: Vec<usize> = (0..rng.random_range(LENGTHS)).map(|_| rng.random_range(0..self.letters)).collect();
            let is_corrupted = rng.random_bool(self.corrupted);
            let image = |&letter: &usize| if is_corrupted { random_image(rng) } else { images[letter].clone() };
            let output: String = input.iter().map(image).collect();
            (input.iter().map(|letter| format!("i{letter} ")).collect::<String>(), output)
        };
        let pairs = Pairs::new(Split::Words, (0..self.pairs).map(pair))?;

        for (name, loss) in [("zero-one", &ZeroOne as &dyn Loss), ("edit", &Levenshtein)] {
            let [local, exact] = [Method::Local, Method::Exact].map(|method| {
                let mut settings = FitSettings::default();
                (settings.method, settings.seed) = (method, run.seed);
                morphism::fit(&pairs, loss, &settings, run.budget)
            });
            let (local, exact) = (local?.total_loss, exact?);
            ensure!(exact.is_optimal(), "the optimum was not proved");
            run.row(json!({
                "loss": name,
                "local": local,
                "optimum": exact.total_loss,
                "excess": local - exact.total_loss,
                "found_optimum": local == exact.total_loss,
            }));
        }
        Ok(())
    }
}
