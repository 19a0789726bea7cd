//! `fsmith g2p predict`.

use std::path::PathBuf;

use anyhow::Result;
use base::Warning;
use g2p::{Kind, Model, Predictor, WordList};

use super::flags::read_lexicon;
use crate::cli::command::{Command, Status};
use crate::cli::console::Console;
use crate::cli::terminal;
use crate::files::Plan;
use crate::jobs::{self, g2p::Pronunciations};

const JSON_START: &str = r#"{"words":["#;

const EXAMPLES: &str = "\
Examples:
  echo blorp | fsmith g2p predict english.g2p
  fsmith g2p predict english.g2p words.txt --lexicon lexicon.tsv --placeholder spn > lexicon.txt
  fsmith g2p predict english.g2p words.txt --nbest 3 --probabilities > lexiconp.txt";

/// Print each word, a tab, and its phones
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    /// A model from `fsmith g2p train`
    model: PathBuf,
    /// One word on each line; - is standard input
    #[arg(default_value = "-")]
    words: PathBuf,
    /// Print up to this many answers for each word, the likeliest first
    #[arg(long, value_name = "N", default_value_t = 1)]
    nbest: usize,
    /// Put each answer's probability between the word and its phones
    #[arg(long)]
    probabilities: bool,
    /// Take the words that this dictionary has from it
    #[arg(long)]
    lexicon: Option<PathBuf>,
    /// The phone to print for a word that gets none, such as spn
    #[arg(long, value_name = "PHONE")]
    placeholder: Option<String>,
}

impl Command for Args {
    fn files(&self) -> Plan {
        Plan::default().reads([&self.model, &self.words]).reads(&self.lexicon)
    }

    fn run(&self, console: &Console) -> Result<Status> {
        let model = Model::read(&self.model)?;
        let mut predictor = Predictor::new(&model).nbest(self.nbest)?;
        if let Some(path) = &self.lexicon {
            predictor = predictor.lexicon(&read_lexicon(console, path)?);
        }
        if self.nbest > 1 && model.kind() == Kind::Rules {
            console.warn("rules give one answer for each word; train with --kind best for more");
        }
        let list = WordList::open(&self.words, console.encoding())?;
        let (name, mut is_open) = (list.name().to_owned(), false);
        // A batch at a time, so that a list of any length fits, and a pipe gets its answers as it asks.
        for batch in list {
            let (lines, words): (Vec<usize>, Vec<String>) = batch?.into_iter().unzip();
            let found = jobs::g2p::predict(&predictor, words, self.placeholder.as_deref())?;
            for (line, word) in lines.into_iter().zip(&found.words) {
                word.warnings().for_each(|message| console.warn(Warning::new(&name, Some(line), message)));
            }
            if !self.print(&found, console, &mut is_open)? {
                return Ok(Status::Done);
            }
        }
        if console.json() {
            terminal::print(|out| writeln!(out, "{}]}}", if is_open { "" } else { JSON_START }))?;
        }
        Ok(Status::Done)
    }
}

impl Args {
    /// The batches make one JSON list, which `is_open` once it has a word. False if the reader wants no more.
    fn print(&self, found: &Pronunciations, console: &Console, is_open: &mut bool) -> Result<bool> {
        if !console.json() {
            return terminal::print(|out| write!(out, "{}", terminal::escaped(found.lines(self.probabilities))));
        }
        terminal::print(|out| {
            found.words.iter().try_for_each(|word| {
                write!(out, "{}", if std::mem::replace(is_open, true) { "," } else { JSON_START })?;
                terminal::write_json(out, word)
            })
        })
    }
}
