//! `fsmith morphism reduce`.

use std::path::PathBuf;

use anyhow::{Result, ensure};
use morphism::{Formula, Gadgets};

use crate::cli::command::{Command, Status};
use crate::cli::console::Console;
use crate::files::Plan;
use crate::jobs;

/// Turn a formula into pairs that a fine morphism gives just if the formula is satisfiable
#[derive(clap::Args)]
#[command(after_help = "Example:\n  fsmith morphism reduce formula.cnf -o pairs.tsv")]
pub struct Args {
    /// DIMACS CNF; - is standard input
    #[arg(value_name = "FORMULA.cnf")]
    formula: PathBuf,
    /// Write the pairs here, and not to standard output
    #[arg(short, long, value_name = "PAIRS")]
    output: Option<PathBuf>,
    /// Use one output symbol, not the paper's two
    #[arg(long)]
    unary: bool,
}

impl Command for Args {
    fn files(&self) -> Plan {
        Plan::default().reads([&self.formula]).writes(&self.output)
    }

    fn run(&self, console: &Console) -> Result<Status> {
        ensure!(self.output.is_some() || !console.json(), "--json describes the pairs, which then need a file; add -o");
        let (text, gadgets) = (console.read(&self.formula)?, if self.unary { Gadgets::Unary } else { Gadgets::Paper });
        let formula = console.warned(Formula::parse(&text)?);
        let reduced = jobs::morphism::reduce(&formula, gadgets).map_err(|error| error.in_file(text.name()))?;
        console.write_or_print(self.output.as_deref(), &reduced.reduction.pairs().to_tsv())?;
        console.wrote(&reduced)?;
        Ok(Status::Done)
    }
}
