//! `fsmith g2p eval`.

use std::path::PathBuf;

use anyhow::Result;
use base::Warning;
use g2p::{Confusion, Evaluation, Model};

use super::{read_lexicon, unseen_letters};
use crate::cli::{Console, Status};

/// How many of the phones that a model lacks are named.
const PHONES_NAMED: usize = 8;

/// Measure a model's word and phone error rates on a dictionary
#[derive(clap::Args)]
#[command(after_help = "Example:\n  fsmith g2p eval english.g2p test.tsv")]
pub struct Args {
    /// A model from `fsmith g2p train`
    model: PathBuf,
    /// Words that it was not trained on; any listed pronunciation counts as right
    lexicon: PathBuf,
    /// How many of the commonest confusions to list
    #[arg(long, value_name = "N", default_value_t = 10)]
    confusions: usize,
}

impl Args {
    pub fn run(self, console: &Console) -> Result<Status> {
        let model = Model::read(&self.model)?;
        let lexicon = read_lexicon(console, &self.lexicon)?;
        let mut evaluation = model.evaluate(&lexicon);
        evaluation.confusions.truncate(self.confusions);

        let warning = |message: String| Warning::new(lexicon.name(), None, message);
        let unseen = evaluation.unseen_letters.iter().map(|(word, unseen)| warning(unseen_letters(word, unseen)));
        console.warn_all(&unseen.collect::<Vec<_>>());
        if !evaluation.unseen_phones.is_empty() {
            let named: Vec<&str> = evaluation.unseen_phones.iter().take(PHONES_NAMED).map(String::as_str).collect();
            let more = if named.len() < evaluation.unseen_phones.len() { " and more" } else { "" };
            console
                .warn(warning(format!("the model cannot give phones not seen in training: {}{more}", named.join(" "))));
        }
        if console.json() { console.print_json(&evaluation) } else { console.print(describe(&evaluation)) }?;
        Ok(Status::Done)
    }
}

fn describe(Evaluation { words, wrong, wer, per, confusions, .. }: &Evaluation) -> String {
    let mut lines = vec![format!("WER {wer:.2}% ({wrong} of {words} words wrong)"), format!("PER {per:.2}%")];
    if !confusions.is_empty() {
        lines.push("\ncount  expected  predicted  example".to_owned());
    }
    for Confusion { expected, predicted, count, example, .. } in confusions {
        let [expected, predicted] = [expected, predicted].map(|phone| phone.as_deref().unwrap_or("∅"));
        lines.push(format!("{count:5}  {expected:8}  {predicted:9}  {example}"));
    }
    lines.join("\n")
}
