//! `fsmith morphism verify`.

use std::path::PathBuf;

use anyhow::Result;
use base::Split;
use morphism::Morphism;
use serde_json::json;

use super::PairsFlags;
use crate::cli::summary::counted;
use crate::cli::{Console, Status};

/// Check that a morphism gives every pair, and name the first that it does not
#[derive(clap::Args)]
#[command(after_help = "\
Example:
  fsmith morphism verify rules.json pairs.tsv

Exit status: 0 it gives every pair, 1 it does not.")]
pub struct Args {
    /// A morphism from `check` or `fit`
    file: PathBuf,
    #[command(flatten)]
    source: PairsFlags,
}

impl Args {
    pub fn run(self, console: &Console) -> Result<Status> {
        let morphism = Morphism::from_json(&console.read(&self.file)?)?;
        let is_forced = morphism.split() == Split::Words || morphism.inputs().get(" ").is_some();
        let pairs = self.source.read(console, is_forced.then_some(morphism.split()))?;
        let Err(mismatch) = morphism::verify(&morphism, &pairs) else {
            let text = format!("Verified: the morphism gives all {}.", counted(pairs.len(), "pair"));
            if console.json() { console.print_json(&json!({ "consistent": true })) } else { console.print(text) }?;
            return Ok(Status::Done);
        };
        let wrong = morphism::mistakes(&morphism, &pairs).count();
        if console.json() {
            let object =
                json!({ "consistent": false, "line": mismatch.line, "cause": mismatch.to_string(), "wrong": wrong });
            console.print_json(&object)?;
        } else {
            let (file, line, all) = (self.source.pairs.display(), mismatch.line, counted(pairs.len(), "pair"));
            console.print(format_args!("{file}:{line}: {mismatch}\nIt gets {wrong} of {all} wrong."))?;
        }
        Ok(Status::No)
    }
}
