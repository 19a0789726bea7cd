//! The study `clause-ratio`: one random 3-SAT formula, solved through the paper's reduction and directly.

use std::time::Instant;

use anyhow::{Result, ensure};
use base::{SettingError, seeded};
use morphism::{CheckSettings, Formula, Gadgets, Reduction, Verdict};
use rand::RngExt;
use serde::Deserialize;
use serde_json::json;

use crate::experiment::study::{Run, Study};

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct ClauseRatio {
    variables: usize,
    /// Clauses for each variable.
    ratio: f64,
}

impl Study for ClauseRatio {
    const TIMED: bool = true;

    fn check(&self) -> Result<(), SettingError> {
        SettingError::require((3..=500).contains(&self.variables), "variables", self.variables, "3 to 500")?;
        SettingError::require((0.5..=15.0).contains(&self.ratio), "ratio", self.ratio, "from 0.5 to 15")
    }

    fn columns(&self) -> Vec<&'static str> {
        vec!["route", "satisfiable", "seconds"]
    }

    fn run(&self, run: &mut Run) -> Result<()> {
        let rng = &mut seeded(run.seed, &[]);
        let clause = |_| {
            let variables = rand::seq::index::sample(rng, self.variables, 3).into_iter();
            variables.map(|variable| (variable as i32 + 1) * if rng.random() { 1 } else { -1 }).collect()
        };
        let formula = Formula::new((0..(self.ratio * self.variables as f64).round() as usize).map(clause).collect())?;
        let reduction = Reduction::new(&formula, Gadgets::Paper)?;

        let started = Instant::now();
        let verdict = morphism::check(reduction.pairs(), &CheckSettings::default(), run.budget)?;
        let reduced = started.elapsed();
        let satisfiable = formula.is_satisfiable(run.budget);
        let direct = started.elapsed() - reduced;

        let agrees = match verdict {
            Verdict::Consistent(found) => formula.is_satisfied_by(&reduction.assignment(&found)),
            _ => satisfiable == Some(false),
        };
        ensure!(agrees, "the reduction changed the answer");
        for (route, time) in [("check on the pairs", reduced), ("solver on the formula", direct)] {
            run.row(json!({ "route": route, "satisfiable": satisfiable, "seconds": time.as_secs_f64() }));
        }
        Ok(())
    }
}
