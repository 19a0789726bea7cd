//! `fsmith completions`.

use anyhow::Result;
use clap::CommandFactory;
use clap_complete::Shell;

use super::{Arguments, Console, Status};

/// Print a script that completes fsmith's commands in a shell
#[derive(clap::Args)]
#[command(after_help = "Example:\n  fsmith completions bash > ~/.local/share/bash-completion/completions/fsmith")]
pub struct Args {
    /// The shell
    shell: Shell,
}

impl Args {
    pub fn run(self, console: &Console) -> Result<Status> {
        let mut script = Vec::new();
        clap_complete::generate(self.shell, &mut Arguments::command(), "fsmith", &mut script);
        console.print(String::from_utf8(script)?)?;
        Ok(Status::Done)
    }
}
