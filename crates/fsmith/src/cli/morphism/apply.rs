//! `fsmith morphism apply`.

use std::io::Write;
use std::path::PathBuf;

use anyhow::{Result, bail, ensure};
use base::Split;
use morphism::Morphism;
use serde_json::json;

use crate::cli::summary::counted;
use crate::cli::{Console, Status};

/// Print each string, a tab, and its output
#[derive(clap::Args)]
#[command(after_help = "Example:\n  fsmith morphism apply rules.json words.txt")]
pub struct Args {
    /// A morphism from `check` or `fit`
    file: PathBuf,
    /// One string on each line, up to the first tab; - is standard input
    #[arg(default_value = "-")]
    strings: PathBuf,
}

impl Args {
    pub fn run(self, console: &Console) -> Result<Status> {
        ensure!([&self.file, &self.strings] != ["-", "-"], "only one file can be standard input; name the other");
        let (morphism, text) = (Morphism::from_json(&console.read(&self.file)?)?, console.read(&self.strings)?);
        let is_space_a_symbol = morphism.inputs().get(" ").is_some();
        let (mut out, mut records, mut uncovered) = (console.lines(), Vec::new(), Vec::new());
        for (number, line) in text.lines() {
            let input = line.split('\t').next().unwrap_or(line);
            let is_spaced = !is_space_a_symbol && Split::detect([input]) == Split::Words;
            let split = if is_spaced { Split::Words } else { morphism.split() };
            match morphism.translate_names(split.tokens(if is_space_a_symbol { input } else { input.trim() })) {
                Ok(output) if console.json() => records.push(json!({ "input": input, "output": output })),
                Ok(output) => writeln!(out, "{input}\t{}", output.join(" "))?,
                Err(no_rule) => uncovered.push(text.warning(number, no_rule)),
            }
        }
        if console.json() {
            writeln!(out, "{}", json!({ "outputs": records }))?;
        }
        out.flush()?;
        let Some((first, rest)) = uncovered.split_first() else { return Ok(Status::Done) };
        console.warn_all(rest);
        bail!("{first}; add a pair that has it, and learn again ({} left out)", counted(uncovered.len(), "line"))
    }
}
