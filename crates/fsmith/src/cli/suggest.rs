//! `fsmith suggest`.

use anyhow::Result;

use crate::cli::command::{Command, Status};
use crate::cli::console::Console;
use crate::cli::search::SearchFlags;
use crate::files::Plan;
use crate::jobs;

/// Print the strings most worth labelling next: those on which the best rival machines disagree
#[derive(clap::Args)]
#[command(after_help = "Example:\n  fsmith suggest sample.csv --count 3")]
pub struct Args {
    /// The most strings to print
    #[arg(short = 'n', long, value_name = "N", default_value_t = 10, value_parser = clap::value_parser!(u16).range(1..))]
    count: u16,
    #[command(flatten)]
    search: SearchFlags,
}

impl Command for Args {
    fn files(&self) -> Plan {
        self.search.files()
    }

    fn run(&self, console: &Console) -> Result<Status> {
        let (settings, sample) = (self.search.settings(console)?, self.search.sample(console)?);
        let suggestions = self.search.run(console, &sample, &settings, |job| jobs::suggest(job, self.count.into()))?;
        console.warn_all(&suggestions.learned.warnings(&self.search.sample_name()));
        console.stream(&suggestions)?;
        suggestions.note().into_iter().for_each(|note| console.note(note));
        Ok(Status::Done)
    }
}
