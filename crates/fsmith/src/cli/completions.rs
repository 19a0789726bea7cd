//! `fsmith completions`.

use anyhow::Result;
use clap_complete::Shell;

use crate::cli::command::Status;
use crate::cli::console::Console;

/// Print a script that completes fsmith's commands in a shell
#[derive(clap::Args)]
#[command(after_help = "Example:\n  fsmith completions bash > ~/.local/share/bash-completion/completions/fsmith")]
pub struct Args {
    /// The shell
    shell: Shell,
}

impl Args {
    pub fn run(&self, console: &Console, mut commands: clap::Command) -> Result<Status> {
        let mut script = Vec::new();
        clap_complete::generate(self.shell, &mut commands, "fsmith", &mut script);
        console.write_or_print(None, &String::from_utf8(script)?)?;
        Ok(Status::Done)
    }
}
