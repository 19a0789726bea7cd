//! What the pairs say for each rule, as `check` and `fit` show it.

use std::collections::BTreeMap;

use base::Budget;
use morphism::{Morphism, Pairs, Scope};
use serde::Serialize;

use super::rules::written;
use crate::words::counted;

/// Rules that a sentence names. The JSON has them all.
const RULES_SHOWN: usize = 12;

/// How firmly the pairs that come out right hold each rule.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Evidence {
    /// For each window, the right pairs that use its rule.
    pub support: BTreeMap<String, u64>,
    /// The windows that another morphism of the class, with the same pairs right, gives another image.
    pub open_rules: Vec<String>,
    /// The windows for which a short search neither found such a morphism nor ruled one out.
    pub undecided_rules: Vec<String>,
    /// A line for each rule.
    #[serde(skip)]
    pub(crate) table: String,
}

impl Evidence {
    /// None if the pairs are many and the time is up.
    pub(super) fn of(found: &Morphism, pairs: &Pairs, scope: Scope, budget: &Budget) -> Option<Self> {
        let (support, open_rules, undecided_rules, table) = Default::default();
        let mut all = Self { support, open_rules, undecided_rules, table };
        for ((window, image), support) in found.named_rules().zip(morphism::support(found, pairs, scope, budget)?) {
            let note = match support.is_open {
                Some(false) => "",
                Some(true) => ", open",
                None => ", perhaps open",
            };
            all.table +=
                &format!("{}  ({}{note})\n", written(&window, &image), counted(support.pairs as usize, "pair"));
            match support.is_open {
                Some(false) => {}
                Some(true) => all.open_rules.push(window.clone()),
                None => all.undecided_rules.push(window.clone()),
            }
            all.support.insert(window, support.pairs);
        }
        Some(all)
    }

    /// Sentences on the rules that the pairs may not fix.
    pub(super) fn doubts(&self) -> Vec<String> {
        let (open, undecided) = (&self.open_rules, self.undecided_rules.len());
        let mut sentences = Vec::new();
        if !open.is_empty() {
            let shown: Vec<String> = open.iter().take(RULES_SHOWN).map(|window| format!("{window:?}")).collect();
            let more = match open.len() - shown.len() {
                0 => String::new(),
                more => format!(" and {more} more, which `json=true` lists"),
            };
            let count = counted(open.len(), "rule");
            sentences
                .push(format!("The pairs leave {count} open, where other images fit too: {}{more}.", shown.join(", ")));
        }
        if undecided > 0 {
            sentences
                .push(format!("A short search could not tell whether the pairs fix {}.", counted(undecided, "rule")));
        }
        sentences
    }
}
