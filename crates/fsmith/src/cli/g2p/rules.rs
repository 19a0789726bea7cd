//! `fsmith g2p rules`.

use std::path::PathBuf;

use anyhow::{Result, anyhow};
use g2p::{Explanation, Model, Rule, Rules};
use serde_json::json;

use super::unseen_letters;
use crate::cli::{Console, Status};

const AFTER_HELP: &str = "\
A rule reads `letter → phones / before _ after`. # is beyond the word, . is any letter or none, and ∅ is no phone.
Of the rules for a letter, the first that matches applies.

Examples:
  fsmith g2p rules rules.g2p
  fsmith g2p rules rules.g2p --explain knight";

/// Print a model's rules, or the rule behind each phone of a word
#[derive(clap::Args)]
#[command(after_help = AFTER_HELP)]
pub struct Args {
    /// A model from `fsmith g2p train --kind rules`
    model: PathBuf,
    /// Print only the rule for each letter of these words
    #[arg(long, value_name = "WORD", num_args = 1..)]
    explain: Vec<String>,
}

impl Args {
    pub fn run(self, console: &Console) -> Result<Status> {
        let model = Model::read(&self.model)?;
        let no_rules = || anyhow!("{}: this model has no rules; train one with --kind rules", self.model.display());
        let rules = model.rules().ok_or_else(no_rules)?;
        if !self.explain.is_empty() {
            self.explain(rules, console)?;
        } else if console.json() {
            console.print_json(&json!({ "window": rules.window(), "rules": rules.iter().collect::<Vec<_>>() }))?;
        } else {
            console.print(table(&rules.iter().collect::<Vec<_>>()))?;
        }
        Ok(Status::Done)
    }

    fn explain(&self, rules: Rules, console: &Console) -> Result<()> {
        let (mut records, mut pages) = (Vec::new(), Vec::new());
        for word in &self.explain {
            let Explanation { rules, unseen, .. } = rules.explain(word);
            if !unseen.is_empty() {
                console.warn(unseen_letters(word, &unseen));
            }
            let phones: Vec<&str> = rules.iter().flat_map(|rule| &rule.phones).copied().collect();
            pages.push(format!("{word}\t{}\n{}", phones.join(" "), table(&rules)));
            records.push(json!({ "word": word, "phones": phones, "rules": rules, "unseen": unseen }));
        }
        if console.json() { console.print_json(&json!({ "words": records })) } else { console.print(pages.join("\n")) }
    }
}

fn table(rules: &[Rule]) -> String {
    let width = rules.iter().map(|rule| rule.to_string().chars().count()).max().unwrap_or_default();
    let row = |rule: &Rule| {
        let Rule { number, right, uses, example, .. } = rule;
        format!("{number:6}  {rule:width$}  {right:6}  {uses:6}  {example}\n")
    };
    format!("number  {:width$}   right    uses  example\n{}", "rule", rules.iter().map(row).collect::<String>())
}
