//! The flags that the morphism commands share.

use std::path::PathBuf;
use std::time::Duration;

use anyhow::{Result, anyhow};
use base::Split;
use clap::builder::ArgPredicate;
use morphism::{Class, Morphism, Pairs, PairsFormat, Width};

use crate::cli::console::Console;
use crate::cli::flags;
use crate::files::{self, Plan, Saved};
use crate::jobs::morphism::{Evidence, Rules, known_split};

#[derive(clap::Args)]
#[command(about = None, long_about = None)]
pub struct PairsFlags {
    /// Lines of input TAB output, or a pronunciation dictionary; - is standard input
    pairs: PathBuf,
    /// What an input symbol is: chars or words [default: words if any input has a space]
    #[arg(long, value_name = "SPLIT")]
    symbols: Option<Split>,
    /// What an output symbol is: chars or words [default: words]
    #[arg(long, value_name = "SPLIT")]
    output_symbols: Option<Split>,
}

impl PairsFlags {
    /// Where the flags do not say, the strings are divided to suit `morphism`.
    pub fn read(&self, console: &Console, morphism: Option<&Morphism>) -> Result<Pairs> {
        let mut format = PairsFormat::default();
        (format.inputs, format.outputs) = (self.symbols.or(morphism.and_then(known_split)), self.output_symbols);
        let writes_characters = |morphism: &Morphism| Split::suiting(morphism.outputs().names()) == Split::Chars;
        format.detects_outputs = self.output_symbols.is_none() && morphism.is_some_and(writes_characters);
        let pairs = Pairs::parse(&console.read(&self.pairs)?, format)?;
        console.warn_all(pairs.warnings());
        Ok(pairs)
    }

    pub fn files(&self) -> Plan {
        Plan::default().reads([&self.pairs])
    }

    pub fn name(&self) -> String {
        self.pairs.display().to_string()
    }

    pub fn blame(&self, cause: impl std::fmt::Display) -> anyhow::Error {
        anyhow!("{}: {cause}", self.name())
    }
}

/// What `check` and `fit` share.
#[derive(clap::Args)]
#[command(about = None, long_about = None)]
pub struct SearchFlags {
    #[command(flatten)]
    pub source: PairsFlags,
    /// How long an image may be: very-fine (one symbol), fine (one or none), up-to-two or any
    #[arg(long, default_value = "fine", default_value_if("longest", ArgPredicate::IsPresent, "any"))]
    pub class: Class,
    /// The most symbols in an image of the class any, which this flag implies
    #[arg(long, value_name = "N")]
    pub longest: Option<usize>,
    /// How many input symbols a rule sees: an odd number
    #[arg(long, value_name = "N", default_value = "1")]
    pub window: Width,
    /// The cap on wall-clock time
    #[arg(long, default_value = "60s", value_parser = flags::duration)]
    pub time: Duration,
    /// Write the morphism as JSON, or as a transducer if FILE ends in .att; may be repeated
    #[arg(short, long, value_name = "FILE")]
    output: Vec<PathBuf>,
}

impl SearchFlags {
    pub fn files(&self) -> Plan {
        self.source.files().writes_morphism(&self.output)
    }

    /// Writes the morphism, or prints its rules with their support if there is nowhere to write it.
    pub fn deliver(
        &self,
        console: &Console,
        rules: &Rules,
        evidence: Option<&Evidence>,
        is_unfinished: bool,
    ) -> Result<Saved> {
        if self.output.is_empty() {
            match evidence {
                Some(evidence) => console.preface(&evidence.table)?,
                None => console.preface(rules)?,
            }
        }
        Ok(files::save_morphism(&rules.0, &console.sparing_all(&self.output, is_unfinished)))
    }
}
