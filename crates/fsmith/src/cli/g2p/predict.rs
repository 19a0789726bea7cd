//! `fsmith g2p predict`.

use std::io::Write;
use std::path::PathBuf;

use anyhow::{Result, ensure};
use base::Warning;
use g2p::{Kind, Model, Prediction, Predictor, WordList};
use serde::Serialize;

use super::{read_lexicon, unseen_letters};
use crate::cli::{Console, Status};

/// Kaldi and MFA refuse a probability of zero.
const LEAST_PROBABILITY: f64 = 1e-6;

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

#[derive(Serialize)]
struct Record<'a> {
    word: &'a str,
    #[serde(flatten)]
    prediction: &'a Prediction,
}

impl Args {
    pub fn run(self, console: &Console) -> Result<Status> {
        let both_piped = self.words.as_os_str() == "-" && self.lexicon.as_ref() == Some(&self.words);
        ensure!(!both_piped, "the words and --lexicon cannot both come from standard input; name a file for one");
        let is_phone = |phone: &String| !phone.is_empty() && !phone.contains(char::is_whitespace);
        ensure!(self.placeholder.iter().all(is_phone), "--placeholder must be one phone, such as spn");
        let model = Model::read(&self.model)?;
        let mut predictor = Predictor::new(&model).nbest(self.nbest)?;
        if let Some(path) = &self.lexicon {
            predictor = predictor.lexicon(&read_lexicon(console, path)?);
        }
        if self.nbest > 1 && model.kind() == Kind::Rules {
            console.warn("rules give one answer for each word; train with --kind best for more");
        }

        let list = WordList::open(&self.words, console.encoding())?;
        let (name, mut out) = (list.name().to_owned(), console.lines());
        let mut comma = "";
        if console.json() {
            write!(out, "{{\"words\":[")?;
        }
        for batch in list {
            let (lines, words): (Vec<usize>, Vec<String>) = batch?.into_iter().unzip();
            for ((line, word), mut prediction) in lines.into_iter().zip(&words).zip(predictor.predict_all(&words)) {
                self.mend(word, &mut prediction, |message| console.warn(Warning::new(&name, Some(line), message)));
                if console.json() {
                    let record = serde_json::to_string(&Record { word, prediction: &prediction })?;
                    write!(out, "{}{record}", std::mem::replace(&mut comma, ","))?;
                } else {
                    self.print(word, &prediction, &mut out)?;
                }
            }
            out.flush()?;
        }
        if console.json() {
            writeln!(out, "]}}")?;
        }
        out.flush()?;
        Ok(Status::Done)
    }

    /// Warns of what is odd about a word, and gives it the placeholder if it has no phones.
    fn mend(&self, word: &str, prediction: &mut Prediction, warn: impl Fn(String)) {
        if !prediction.unseen.is_empty() {
            warn(unseen_letters(word, &prediction.unseen));
        }
        for silent in prediction.pronunciations.iter_mut().filter(|it| it.phones.is_empty()) {
            silent.phones.extend(self.placeholder.clone());
            if self.placeholder.is_none() {
                warn(format!("\"{word}\" gets no phones; for Kaldi or MFA, add --placeholder spn"));
            }
        }
    }

    fn print(&self, word: &str, prediction: &Prediction, out: &mut impl Write) -> Result<()> {
        for pronunciation in &prediction.pronunciations {
            write!(out, "{word}\t")?;
            if self.probabilities {
                write!(out, "{:.6}\t", pronunciation.probability.max(LEAST_PROBABILITY))?;
            }
            writeln!(out, "{}", pronunciation.phones.join(" "))?;
        }
        Ok(())
    }
}
