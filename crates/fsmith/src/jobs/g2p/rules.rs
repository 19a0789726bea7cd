//! A model's rules, and the rule behind each phone of a word.

use std::fmt::{self, Display};

use g2p::{Explanation, Model, Rule, Rules};
use morphism::Width;
use serde::Serialize;

use super::predict::unseen_letters;
use crate::jobs::JobError;

/// What [`rules`] gives. It displays as a table.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct RuleList<'a> {
    /// The letters that a rule may see.
    pub window: Width,
    /// Of the rules for a letter, the first that matches applies.
    pub rules: Vec<Rule<'a>>,
}

/// What [`explain`] gives. It displays as a table for each word.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Explanations<'a> {
    /// The words, in order.
    pub words: Vec<Explained<'a>>,
}

/// One word, with the rule for each of its letters.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Explained<'a> {
    /// The word.
    pub word: String,
    /// Its phones.
    pub phones: Vec<&'a str>,
    /// The rules that gave them.
    #[serde(flatten)]
    pub why: Explanation<'a>,
}

/// All rules of `model`. The [module](super) has an example.
pub fn rules(model: &Model) -> Result<RuleList<'_>, JobError> {
    rules_of(model).map(|rules| RuleList { window: rules.window(), rules: rules.iter().collect() })
}

/// The rules that `model` applies to each of `words`. The [module](super) has an example.
pub fn explain(
    model: &Model,
    words: impl IntoIterator<Item = impl Into<String>>,
) -> Result<Explanations<'_>, JobError> {
    let rules = rules_of(model)?;
    let explained = words.into_iter().map(Into::into).map(|word: String| {
        let why = rules.explain(&word);
        Explained { phones: why.rules.iter().flat_map(|rule| &rule.phones).copied().collect(), word, why }
    });
    Ok(Explanations { words: explained.collect() })
}

fn rules_of(model: &Model) -> Result<Rules<'_>, JobError> {
    model.rules().ok_or_else(|| JobError::unsuitable("this model has no rules; train one with `kind=rules`"))
}

impl Explanations<'_> {
    /// The letters that training never saw.
    pub fn warnings(&self) -> Vec<String> {
        self.words.iter().filter_map(|explained| unseen_letters(&explained.word, &explained.why.unseen)).collect()
    }
}

impl Display for RuleList<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write_table(f, &self.rules)
    }
}

impl Display for Explanations<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.words.iter().enumerate().try_for_each(|(number, Explained { word, phones, why })| {
            writeln!(f, "{}{word}\t{}", if number == 0 { "" } else { "\n" }, phones.join(" "))?;
            write_table(f, &why.rules)
        })
    }
}

fn write_table(f: &mut fmt::Formatter<'_>, rules: &[Rule]) -> fmt::Result {
    let width = rules.iter().map(|rule| rule.to_string().chars().count()).max().unwrap_or_default();
    writeln!(f, "number  {:width$}   right    uses  example", "rule")?;
    rules.iter().try_for_each(|rule| {
        let Rule { number, right, uses, example, .. } = rule;
        writeln!(f, "{number:6}  {rule:width$}  {right:6}  {uses:6}  {example}")
    })
}
