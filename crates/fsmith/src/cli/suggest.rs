//! `fsmith suggest`.

use anyhow::Result;
use serde_json::json;

use super::search::SearchFlags;
use super::{Console, Status};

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

impl Args {
    pub fn run(self, console: &Console) -> Result<Status> {
        let mut settings = self.search.settings(console)?;
        settings.estimate = false;
        let learned = self.search.learn(console, &self.search.sample(console)?, &settings, self.count.into())?;
        let strings: Vec<_> = learned.suggestions.iter().map(|word| learned.machine.signature().spell(word)).collect();
        if console.json() {
            console.print_json(&json!({ "strings": strings, "states": learned.score.states }))?;
        } else {
            console.print(strings.iter().map(|string| format!("{string}\n")).collect::<String>())?;
        }
        if strings.is_empty() {
            console.note(
                "Found no rival as good as the best machine. A larger one may still fit; longer strings would show it.",
            );
        } else if strings.iter().any(String::is_empty) {
            console.note("The empty line stands for the empty string.");
        }
        Ok(Status::Done)
    }
}
