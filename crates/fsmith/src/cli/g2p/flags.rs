//! The flags that the g2p commands share.

use std::path::{Path, PathBuf};

use anyhow::Result;
use g2p::{Lexicon, Settings};

use crate::cli::console::Console;
use crate::files::Plan;

/// What `train` and `align` share.
#[derive(clap::Args)]
#[command(about = None, long_about = None)]
pub struct LexiconFlags {
    /// A CMUdict, Kaldi, MFA or WikiPron dictionary; - is standard input
    pub lexicon: PathBuf,
    /// Settings that flags then override
    #[arg(long, value_name = "FILE.toml")]
    config: Option<PathBuf>,
    /// Read every word in lower case
    #[arg(long)]
    fold_case: bool,
    /// Remove ARPAbet's stress digits and the IPA's stress marks
    #[arg(long)]
    strip_stress: bool,
}

impl LexiconFlags {
    pub fn files(&self) -> Plan {
        Plan::default().reads([&self.lexicon]).reads(&self.config)
    }

    pub fn settings(&self, console: &Console) -> Result<Settings> {
        let mut settings = match &self.config {
            Some(path) => crate::read_config(&console.read(path)?, Settings::check)?,
            None => Settings::default(),
        };
        settings.fold_case |= self.fold_case;
        settings.strip_stress |= self.strip_stress;
        Ok(settings)
    }
}

pub fn read_lexicon(console: &Console, path: &Path) -> Result<Lexicon> {
    let lexicon = Lexicon::read(path, console.encoding())?;
    console.warn_all(lexicon.warnings());
    Ok(lexicon)
}
