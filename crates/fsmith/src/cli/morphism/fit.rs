//! `fsmith morphism fit`.

use anyhow::Result;
use morphism::{Fit, FitSettings, Levenshtein, Loss, Method, ZeroOne};
use serde_json::json;

use super::{SearchFlags, output};
use crate::cli::summary::counted;
use crate::cli::{Console, Status};

#[derive(Clone, Copy, clap::ValueEnum)]
enum LossName {
    /// 1 for each wrong pair
    ZeroOne,
    /// Levenshtein distance
    #[value(alias = "levenshtein")]
    Edit,
}

/// Find the morphism with the least total loss
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  fsmith morphism fit pairs.tsv --loss edit -o rules.json
  fsmith morphism fit pairs.tsv --budget 3

Exit status with --budget: 0 some morphism is within it, 1 none is, 3 undecided.")]
pub struct Args {
    #[command(flatten)]
    search: SearchFlags,
    /// What a wrong output costs
    #[arg(long, value_enum, default_value = "zero-one")]
    loss: LossName,
    /// exact for branch and bound, or local for local search alone
    #[arg(long, default_value = "exact")]
    method: Method,
    /// Only decide whether the total loss can be at most K
    #[arg(long, value_name = "K")]
    budget: Option<u64>,
    /// The seed of local search
    #[arg(long, value_name = "N", default_value_t = 0)]
    seed: u64,
}

impl Args {
    pub fn run(self, console: &Console) -> Result<Status> {
        let SearchFlags { source, class, window, time, output: files } = &self.search;
        let pairs = self.search.pairs(console)?;
        let loss: &dyn Loss = match self.loss {
            LossName::ZeroOne => &ZeroOne,
            LossName::Edit => &Levenshtein,
        };
        let mut settings = FitSettings::default();
        (settings.class, settings.window, settings.method) = (*class, *window, self.method);
        (settings.budget, settings.seed) = (self.budget, self.seed);
        let spinner = console.progress(None);
        let fit =
            morphism::fit(&pairs, loss, &settings, &console.budget(Some(*time))).map_err(|it| source.blame(it))?;
        drop(spinner);

        let written = output::save(&fit.morphism, files);
        let wrong_lines: Vec<usize> = morphism::mistakes(&fit.morphism, &pairs).map(|pair| pair.line).collect();
        let within = self.budget.map(|most| fit.within(most));
        if console.json() {
            console.print_json(&json!({
                "total_loss": fit.total_loss,
                "lower_bound": fit.lower_bound,
                "optimal": fit.is_optimal(),
                "within_budget": within,
                "risk": fit.total_loss as f64 / pairs.len() as f64,
                "pairs": pairs.len(),
                "pairs_right": pairs.len() - wrong_lines.len(),
                "wrong_lines": wrong_lines,
                "morphism": output::json(&fit.morphism),
            }))?;
        } else {
            let rules = if files.is_empty() { output::table(&fit.morphism) } else { String::new() };
            let (right, all) = (pairs.len() - wrong_lines.len(), counted(pairs.len(), "pair"));
            console.print(format_args!("{rules}Total loss {}, with {right} of {all} right.", fit.total_loss))?;
            if !wrong_lines.is_empty() {
                console.print(format_args!("Wrong lines: {}.", crate::cli::summary::listed(&wrong_lines)))?;
            }
            console.print(self.claim(&fit))?;
        }
        written?;
        Ok(match within {
            None | Some(Some(true)) => Status::Done,
            Some(Some(false)) => Status::No,
            Some(None) => Status::Undecided,
        })
    }

    fn claim(&self, fit: &Fit) -> String {
        let remedy = if self.method == Method::Local { "--method exact" } else { "More --time" };
        let bound = fit.lower_bound;
        match self.budget.map(|most| (most, fit.within(most))) {
            Some((most, Some(true))) => format!("Yes: that is within the budget of {most}."),
            Some((most, Some(false))) => format!("No: no morphism of the class is within the budget of {most}."),
            Some((_, None)) => format!("Undecided: no loss can be below {bound}. {remedy} may decide it."),
            None if fit.is_optimal() => "Proved optimal: no morphism of the class has a lower loss.".to_owned(),
            None => format!("Not proved optimal: no loss can be below {bound}. {remedy} may close the gap."),
        }
    }
}
