//! `fsmith morphism check`.

use anyhow::Result;
use morphism::CheckSettings;

use super::flags::SearchFlags;
use crate::cli::command::{Command, Status};
use crate::cli::console::Console;
use crate::files::Plan;
use crate::jobs;

/// Find a morphism that gives every pair, or prove that there is none
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  fsmith morphism check pairs.tsv --class any --output-symbols chars
  fsmith morphism check pairs.tsv --window 3 -o rules.json

Exit status: 0 there is one, 1 there is none, 3 time ran out.")]
pub struct Args {
    #[command(flatten)]
    search: SearchFlags,
}

impl Command for Args {
    fn files(&self) -> Plan {
        self.search.files()
    }

    fn run(&self, console: &Console) -> Result<Status> {
        let SearchFlags { source, class, longest, window, time, .. } = &self.search;
        let mut settings = CheckSettings::default();
        (settings.class, settings.longest, settings.window) = (*class, *longest, *window);
        let (pairs, spinner) = (source.read(console, None)?, console.progress(None));
        let checked =
            jobs::morphism::check(&pairs, &settings, &console.budget(Some(*time))).map_err(|it| source.blame(it))?;
        drop(spinner);
        let deliver = |rules| self.search.deliver(console, rules, checked.evidence.as_ref(), false);
        let saved = checked.morphism.as_ref().map(deliver).transpose()?;
        console.show_as(&checked, || checked.describe(&source.name()))?;
        saved.into_iter().try_for_each(|saved| console.saved(saved))?;
        Ok(checked.consistent.into())
    }
}
