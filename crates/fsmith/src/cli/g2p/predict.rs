//! `fsmith g2p predict`.

use std::fmt::{self, Display};
use std::path::PathBuf;

use anyhow::{Result, ensure};
use base::Warning;
use g2p::{Kind, Model, Predictor, WordList};
use serde::Serialize;

use super::flags::{ModelFlags, PhoneFlags};
use crate::cli::command::{Command, Status};
use crate::cli::console::Console;
use crate::cli::terminal;
use crate::files::Plan;
use crate::jobs;
use crate::jobs::g2p::{Pronounced, Pronunciations};

const EXAMPLES: &str = "\
Examples:
  echo blorp | fsmith g2p predict english.g2p
  fsmith g2p predict english.g2p words.txt --lexicon lexicon.tsv --placeholder spn > lexicon.txt
  fsmith g2p predict english.g2p words.txt --mass 0.9 --probabilities > lexiconp.txt
  fsmith g2p predict english.g2p book.txt --text --lexicon lexicon.tsv --least-certain 50";

/// Print each word, a tab, and its phones
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    #[command(flatten)]
    model: ModelFlags,
    /// One word on each line; - is standard input
    #[arg(default_value = "-")]
    words: PathBuf,
    /// Print up to this many answers for each word, the likeliest first [default: 1, or 100 with --mass]
    #[arg(long, value_name = "N", conflicts_with = "ngrams_only")]
    nbest: Option<usize>,
    /// Print answers until their probabilities sum to this, such as 0.9
    #[arg(long, value_name = "P", conflicts_with = "ngrams_only", allow_negative_numbers = true)]
    mass: Option<f64>,
    /// Take running text, and print a line of phones for each of its lines, with tabs between the words
    #[arg(long)]
    text: bool,
    /// Print only the N words whose answer is least certain, with probabilities, for a person to review
    #[arg(long, value_name = "N")]
    least_certain: Option<usize>,
    /// Put each answer's probability between the word and its phones; without --mass, at least 0.01, as MFA needs
    #[arg(long)]
    probabilities: bool,
    /// Take the words that this dictionary has from it
    #[arg(long)]
    lexicon: Option<PathBuf>,
    /// The phone to print for a word that gets none, such as spn
    #[arg(long, value_name = "PHONE")]
    placeholder: Option<String>,
    #[command(flatten)]
    phones: PhoneFlags,
}

impl Command for Args {
    fn files(&self) -> Plan {
        Plan::default().reads([&self.model.path, &self.words]).reads(&self.lexicon)
    }

    fn run(&self, console: &Console) -> Result<Status> {
        let model = Model::read(&self.model.path)?;
        let (predictor, placeholder) = (self.predictor(&model, console)?, self.placeholder.as_deref());
        let list = WordList::open(&self.words, console.encoding())?;
        let (name, mut doubtful) = (list.name().to_owned(), Pronunciations::default());
        let warn = |line: usize, word: &Pronounced| {
            word.warnings().for_each(|message| console.warn(Warning::new(&name, Some(line), message)));
        };
        let mut output = Output { console, key: if self.text { "lines" } else { "words" }, is_open: false };
        // A batch at a time, so that a list of any length fits, and a pipe gets its answers as it asks.
        for batch in if self.text { list.whole_lines() } else { list } {
            let (numbers, rows): (Vec<usize>, Vec<String>) = batch?.into_iter().unzip();
            let (wants_more, words) = if self.text {
                let lines = jobs::g2p::predict_text(&predictor, &rows, placeholder)?;
                numbers
                    .into_iter()
                    .zip(&lines)
                    .for_each(|(number, line)| line.words.iter().for_each(|word| warn(number, word)));
                let text = fmt::from_fn(|f| lines.iter().try_for_each(|line| line.fmt(f)));
                (
                    self.least_certain.is_some() || output.print(&lines, text)?,
                    lines.into_iter().flat_map(|line| line.words).collect(),
                )
            } else {
                let found = jobs::g2p::predict(&predictor, rows, placeholder)?;
                numbers.into_iter().zip(&found.words).for_each(|(number, word)| warn(number, word));
                let wants_more = match (self.least_certain, self.mass) {
                    (Some(_), _) => true,
                    (_, Some(_)) if self.probabilities => {
                        output.print(&found.words, found.lines_with_exact_probabilities())?
                    }
                    _ => output.print(&found.words, found.lines(self.probabilities))?,
                };
                (wants_more, found.words)
            };
            match self.least_certain {
                Some(count) => doubtful.keep_least_certain(words, count),
                None if !wants_more => return Ok(Status::Done),
                None => {}
            }
        }
        if self.least_certain.is_some() {
            output.key = "words";
            output.print(&doubtful.words, doubtful.lines(true))?;
        }
        output.close().map(|()| Status::Done)
    }
}

impl Args {
    fn predictor<'a>(&self, model: &'a Model, console: &Console) -> Result<Predictor<'a>> {
        let nbest = jobs::g2p::most_answers(self.nbest, self.mass);
        ensure!(
            !self.text || console.json() || self.least_certain.is_some() || (nbest == 1 && !self.probabilities),
            "--text prints one answer for each word, and no probability; add --json for more"
        );
        let mut predictor = self.model.predictor(model)?.nbest(nbest)?;
        predictor = self.mass.into_iter().try_fold(predictor, Predictor::mass)?;
        if let Some(path) = &self.lexicon {
            predictor = predictor.lexicon(&self.phones.read_lexicon(console, path, Some(model))?);
        }
        if nbest > 1 && model.kind() == Kind::Rules {
            console.warn("rules give one answer for each word; train with --kind best for more");
        }
        Ok(if self.text { predictor.for_text() } else { predictor })
    }
}

/// The batches make one JSON list under `key`, which `is_open` once it has an item.
struct Output<'a> {
    console: &'a Console,
    key: &'static str,
    is_open: bool,
}

impl Output<'_> {
    /// False if the reader wants no more.
    fn print(&mut self, items: &[impl Serialize], text: impl Display) -> Result<bool> {
        if !self.console.json() {
            return terminal::print(|out| write!(out, "{}", terminal::escaped(text)));
        }
        terminal::print(|out| {
            items.iter().try_for_each(|item| {
                write!(out, "{}", self.opening().as_deref().unwrap_or(","))?;
                terminal::write_json(out, item)
            })
        })
    }

    fn opening(&mut self) -> Option<String> {
        (!std::mem::replace(&mut self.is_open, true)).then(|| format!(r#"{{"{}":["#, self.key))
    }

    fn close(mut self) -> Result<()> {
        if self.console.json() {
            terminal::print(|out| writeln!(out, "{}]}}", self.opening().unwrap_or_default()))?;
        }
        Ok(())
    }
}
