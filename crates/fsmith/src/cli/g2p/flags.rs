//! The flags that the g2p commands share.

use std::path::{Path, PathBuf};

use anyhow::Result;
use base::Split;
use g2p::{Kind, Lexicon, Model, Predictor, Settings};

use crate::cli::console::Console;
use crate::files::Plan;
use crate::jobs;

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
    #[command(flatten)]
    phones: PhoneFlags,
}

impl LexiconFlags {
    pub fn files(&self) -> Plan {
        Plan::default().reads([&self.lexicon]).reads(&self.config)
    }

    pub fn read(&self, console: &Console) -> Result<Lexicon> {
        self.phones.read_lexicon(console, &self.lexicon, None)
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

/// How to read a dictionary's pronunciations.
#[derive(clap::Args)]
#[command(about = None, long_about = None)]
pub struct PhoneFlags {
    /// What a phone of the dictionary is: words or chars [default: words, unless only chars suit the model]
    #[arg(long, value_name = "SPLIT")]
    output_symbols: Option<Split>,
}

impl PhoneFlags {
    pub fn read_lexicon(&self, console: &Console, path: &Path, model: Option<&Model>) -> Result<Lexicon> {
        let lexicon = jobs::g2p::with_phones(Lexicon::read(path, console.encoding())?, self.output_symbols, model)?;
        console.warn_all(lexicon.warnings());
        Ok(lexicon)
    }
}

/// What `predict` and `eval` share.
#[derive(clap::Args)]
#[command(about = None, long_about = None)]
pub struct ModelFlags {
    /// A model from `fsmith g2p train`
    #[arg(value_name = "MODEL")]
    pub path: PathBuf,
    /// Answer as the model's export does: from its n-grams, with no network
    #[arg(long)]
    pub ngrams_only: bool,
}

impl ModelFlags {
    pub fn predictor<'a>(&self, model: &'a Model) -> Result<Predictor<'a>> {
        let predictor = Predictor::new(model);
        // Rules are exported whole.
        Ok(if self.ngrams_only && model.kind() != Kind::Rules { predictor.ngrams_only()? } else { predictor })
    }
}
