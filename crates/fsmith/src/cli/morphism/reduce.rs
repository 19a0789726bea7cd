//! `fsmith morphism reduce`.

use std::path::PathBuf;

use anyhow::{Result, ensure};
use base::files;
use morphism::{Formula, Gadgets, Reduction};
use serde_json::json;

use crate::cli::{Console, Status, flags};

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

impl Args {
    pub fn run(self, console: &Console) -> Result<Status> {
        ensure!(self.output.is_some() || !console.json(), "--json describes the pairs, which then need a file; add -o");
        self.output.iter().try_for_each(|path| flags::check_not_an_input(path, [&self.formula]))?;
        let text = console.read(&self.formula)?;
        let (formula, warnings) = Formula::parse(&text)?;
        console.warn_all(&warnings);
        let gadgets = if self.unary { Gadgets::Unary } else { Gadgets::Paper };
        let reduction = Reduction::new(&formula, gadgets).map_err(|error| error.in_file(text.name()))?;
        let pairs = reduction.pairs();
        match &self.output {
            Some(path) => files::write(path, pairs.to_tsv())?,
            None => console.print(pairs.to_tsv())?,
        }
        let (count, size, inputs) = (pairs.len(), pairs.size(), pairs.inputs().len());
        if console.json() {
            let (variables, clauses) = (formula.variables().len(), formula.clauses().len());
            console.print_json(
                &json!({ "variables": variables, "clauses": clauses, "pairs": count, "size": size, "input_symbols": inputs }),
            )?;
        } else {
            console.note(format_args!("Wrote {count} pairs, of {size} symbols in all, over {inputs} input symbols."));
        }
        Ok(Status::Done)
    }
}
