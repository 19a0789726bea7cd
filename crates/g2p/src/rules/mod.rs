//! The model of `--kind rules`: a scanner transducer (Jansche, section 2.1) whose windows are grouped into rules.
//!
//! Each letter has a list of rules, and the first that matches its window gives its phones. The list is the leaves of a
//! pruned decision tree, so what is printed is exactly what runs.

mod stored;
mod tree;
mod view;

use std::ops::Range;

use base::{Budget, Symbol};
use morphism::{Cell, Width};
use rayon::prelude::*;

pub(crate) use stored::StoredRule;
use stored::{Condition, holds};
use tree::{Table, Tree};
pub use view::{Explanation, Rule, Rules};

use crate::inventory::{Answer, Inventory};
use crate::{Alignment, RuleSettings};

/// The rules of all letters. Those of one letter are neighbours, and the last of them has no conditions.
#[derive(Clone, Debug)]
pub(crate) struct RuleList {
    window: Width,
    rules: Vec<StoredRule>,
    by_letter: Vec<Range<usize>>,
}

impl RuleList {
    pub fn new(window: Width, rules: Vec<StoredRule>, inventory: &Inventory) -> Result<Self, &'static str> {
        let is_sound = |rule: &StoredRule| {
            let fits = |&(place, letter): &Condition| {
                usize::from(place) < window.cells()
                    && letter.is_none_or(|it| usize::from(it) < inventory.letters().len())
            };
            usize::from(rule.graphone) < inventory.len() && rule.right <= rule.uses && rule.conditions.iter().all(fits)
        };
        if !rules.iter().all(is_sound) {
            return Err("a rule has a letter, a place or a count out of range");
        }
        let mut by_letter: Vec<Range<usize>> = Vec::new();
        for list in rules.chunk_by(|one, next| inventory.letter(one.graphone) == inventory.letter(next.graphone)) {
            let last = &list[list.len() - 1];
            if inventory.letter(last.graphone).index() != by_letter.len() || !last.conditions.is_empty() {
                return Err("a letter's rules are out of order");
            }
            let start = by_letter.last().map_or(0, |before| before.end);
            by_letter.push(start..start + list.len());
        }
        if by_letter.len() != inventory.letters().len() {
            return Err("a letter has no rule");
        }
        Ok(Self { window, rules, by_letter })
    }

    pub fn learn(alignment: &Alignment, settings: &RuleSettings, budget: &Budget) -> Self {
        let table = Table::new(alignment, settings.window);
        let trees: Vec<Tree> =
            table.by_letter().into_par_iter().map(|cases| Tree::grow(&table, cases, budget)).collect();
        let price = tree::price_for(&trees, settings.max_rules);
        let rules = trees.iter().flat_map(|tree| tree.rules(price, &table)).collect();
        Self::new(settings.window, rules, &alignment.inventory)
            .expect("each letter's tree ends in a rule for all cases")
    }

    pub fn len(&self) -> usize {
        self.rules.len()
    }

    pub fn window(&self) -> Width {
        self.window
    }

    pub fn stored(&self) -> &[StoredRule] {
        &self.rules
    }

    /// The numbers of a letter's rules.
    pub fn of_letter(&self, letter: Symbol) -> Range<usize> {
        self.by_letter[letter.index()].clone()
    }

    fn first_match(&self, letter: Symbol, window: &[Cell]) -> usize {
        let mut list = self.of_letter(letter);
        let matches = |&rule: &usize| self.rules[rule].conditions.iter().all(|&condition| holds(condition, window));
        list.find(matches).expect("a letter's last rule has no conditions")
    }

    /// The rule for each letter. If those would leave the word silent, the first letter that has a rule with phones
    /// takes its most used one, since a dictionary has no empty entries.
    fn apply(&self, word: &[Symbol], inventory: &Inventory) -> Vec<usize> {
        let padded = self.window.pad(word);
        let windows = word.iter().zip(padded.windows(self.window.cells()));
        let mut chosen: Vec<usize> = windows.map(|(&letter, window)| self.first_match(letter, window)).collect();
        let sounds = |rule: &usize| !inventory.sound(self.rules[*rule].graphone).is_empty();
        if !chosen.iter().any(sounds) {
            let most_used =
                |letter: &Symbol| self.of_letter(*letter).filter(sounds).max_by_key(|&rule| self.rules[rule].right);
            if let Some((position, rule)) = (0..).zip(word).find_map(|(at, letter)| Some((at, most_used(letter)?))) {
                chosen[position] = rule;
            }
        }
        chosen
    }

    /// The word's phones. Their probability is the product of each rule's smoothed share of right uses.
    pub fn answer(&self, word: &[Symbol], inventory: &Inventory) -> Answer {
        let rules: Vec<&StoredRule> = self.apply(word, inventory).into_iter().map(|rule| &self.rules[rule]).collect();
        Answer {
            phones: rules.iter().flat_map(|rule| inventory.sound(rule.graphone)).copied().collect(),
            probability: rules
                .iter()
                .map(|rule| (f64::from(rule.right) + 1.0) / (f64::from(rule.uses) + 2.0))
                .product(),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing::toy_alignment;

    #[test]
    fn each_rule_counts_the_letters_that_it_is_the_first_to_match() {
        let alignment = toy_alignment(400);
        for max_rules in [1, 16, 1000] {
            let settings = RuleSettings { max_rules, ..RuleSettings::default() };
            let list = RuleList::learn(&alignment, &settings, &Budget::unlimited());
            assert!(list.len() <= max_rules.max(alignment.inventory.letters().len()));
            let mut counts = vec![(0, 0); list.len()];
            for word in alignment.words.rows() {
                let letters = alignment.inventory.spelling(word);
                for (position, window) in list.window.pad(&letters).windows(list.window.cells()).enumerate() {
                    let rule = list.first_match(letters[position], window);
                    counts[rule].0 += 1;
                    counts[rule].1 += u32::from(list.rules[rule].graphone == word[position]);
                }
            }
            assert_eq!(counts, list.rules.iter().map(|rule| (rule.uses, rule.right)).collect::<Vec<_>>());
            assert_eq!(counts.iter().all(|(uses, right)| uses == right), max_rules == 1000);
        }
    }

    #[test]
    fn lists_that_could_not_run_are_refused() {
        let alignment = toy_alignment(100);
        let list = RuleList::learn(&alignment, &RuleSettings::default(), &Budget::unlimited());
        let damages: [fn(&mut Vec<StoredRule>); 6] = [
            |rules| rules[0].graphone = 60_000,
            |rules| rules[0].conditions.push((200, None)),
            |rules| rules[0].conditions.push((0, Some(500))),
            |rules| rules.last_mut().unwrap().conditions.push((0, None)),
            |rules| rules.reverse(),
            Vec::clear,
        ];
        for damage in damages {
            let mut rules = list.rules.clone();
            damage(&mut rules);
            assert!(RuleList::new(list.window, rules, &alignment.inventory).is_err());
        }
    }
}
