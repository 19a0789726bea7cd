//! `fsmith morphism fit`.

use anyhow::Result;
use morphism::{FitSettings, Levenshtein, Loss, Method, ZeroOne};

use super::flags::SearchFlags;
use crate::cli::command::{Command, Status};
use crate::cli::console::Console;
use crate::files::Plan;
use crate::jobs;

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

impl Command for Args {
    fn files(&self) -> Plan {
        self.search.files()
    }

    fn run(&self, console: &Console) -> Result<Status> {
        let SearchFlags { source, class, longest, window, time, .. } = &self.search;
        let loss: &dyn Loss = match self.loss {
            LossName::ZeroOne => &ZeroOne,
            LossName::Edit => &Levenshtein,
        };
        let mut settings = FitSettings::default();
        (settings.class, settings.window, settings.method) = (*class, *window, self.method);
        (settings.longest, settings.budget, settings.seed) = (*longest, self.budget, self.seed);
        let (pairs, spinner) = (source.read(console, None)?, console.progress(None));
        let fitted = jobs::morphism::fit(&pairs, loss, &settings, &console.budget(Some(*time)))
            .map_err(|it| source.blame(it))?;
        drop(spinner);
        let saved = self.search.deliver(console, &fitted.morphism, fitted.evidence.as_ref(), fitted.is_unfinished)?;
        console.show(&fitted)?;
        console.saved(saved)?;
        Ok(fitted.answer().into())
    }
}
