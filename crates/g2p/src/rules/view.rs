//! Rules as a linguist writes them: `c → S / _ e`.

use std::fmt;

use base::{Split, Symbol};
use morphism::{Morphism, MorphismError, Width};
use serde::Serialize;
use unicode_normalization::char::is_combining_mark;

use super::RuleList;
use crate::inventory::Inventory;
use crate::spelling::{Spelling, UnseenLetter};

/// One rule. It prints as `letter → phones / before _ after`, where `#` is beyond the word, `.` is any letter or none,
/// and `∅` is no phone. A letter that looks like one of those signs is quoted.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Rule<'a> {
    /// Its place in the list, counted from 1.
    pub number: usize,
    /// The letter that it reads.
    pub letter: &'a str,
    /// The phones that it gives, perhaps none.
    pub phones: Vec<&'a str>,
    /// Each offset from the letter that it tests, from left to right, with the letter that must be there. No letter
    /// means that the offset must be beyond the word.
    pub context: Vec<(isize, Option<&'a str>)>,
    /// The letters of the training words for which it was the first match.
    pub uses: usize,
    /// Those of them that it got right.
    pub right: usize,
    /// A training word where it was right.
    pub example: &'a str,
}

impl fmt::Display for Rule<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let phones = if self.phones.is_empty() { "∅".to_owned() } else { self.phones.join(" ") };
        let mut parts = vec![shown(self.letter), "→".to_owned(), phones];
        if let (Some(&(first, _)), Some(&(last, _))) = (self.context.first(), self.context.last()) {
            let place = |offset: isize| match self.context.iter().find(|(tested, _)| *tested == offset) {
                Some((_, letter)) => letter.map_or("#".to_owned(), shown),
                None => if offset == 0 { "_" } else { "." }.to_owned(),
            };
            parts.push("/".to_owned());
            parts.extend((first.min(0)..=last.max(0)).map(place));
        }
        f.pad(&parts.join(" "))
    }
}

fn shown(letter: &str) -> String {
    match letter.chars().next() {
        Some(mark) if is_combining_mark(mark) => format!("◌{mark}"),
        Some(sign) if sign.is_whitespace() || sign.is_control() || "#._/→∅\"".contains(sign) => {
            format!("{letter:?}")
        }
        _ => letter.to_owned(),
    }
}

/// Why the rules say a word as they do.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Explanation<'a> {
    /// The rule for each letter that was read, in order.
    pub rules: Vec<Rule<'a>>,
    /// The word's letters that training never saw.
    pub unseen: Vec<UnseenLetter>,
}

/// The rules of a model. Of the rules for a letter, the first that matches gives its phones.
#[derive(Clone, Copy, Debug)]
pub struct Rules<'a> {
    spelling: Spelling,
    inventory: &'a Inventory,
    list: &'a RuleList,
}

impl<'a> Rules<'a> {
    pub(crate) fn new(spelling: Spelling, inventory: &'a Inventory, list: &'a RuleList) -> Self {
        Self { spelling, inventory, list }
    }

    /// How many letters a rule may look at.
    pub fn window(self) -> Width {
        self.list.window
    }

    /// All rules, in order. The commonest letter's come first.
    pub fn iter(self) -> impl ExactSizeIterator<Item = Rule<'a>> {
        (0..self.list.len()).map(move |index| self.rule(index))
    }

    /// The rule that gives each letter of `word` its phones.
    pub fn explain(self, word: &str) -> Explanation<'a> {
        let (letters, unseen) = self.spelling.read(word, self.inventory.letters());
        let chosen = self.list.apply(&letters, self.inventory);
        Explanation { rules: chosen.into_iter().map(|index| self.rule(index)).collect(), unseen }
    }

    /// The scanner transducer written out in full for the windows of `words`, one rule for each window. Its inputs
    /// are decomposed (NFD).
    pub fn morphism<W: AsRef<str>>(self, words: impl IntoIterator<Item = W>) -> Result<Morphism, MorphismError> {
        let (inventory, width) = (self.inventory, self.list.window);
        let mut morphism = Morphism::new(inventory.letters().clone(), inventory.phones().clone(), Split::Chars, width)?;
        for word in words {
            let (letters, _) = self.spelling.read(word.as_ref(), inventory.letters());
            for (&letter, window) in letters.iter().zip(width.pad(&letters).windows(width.cells())) {
                if morphism.image(window).is_none() {
                    let rule = &self.list.rules[self.list.first_match(letter, window)];
                    morphism.insert(window, inventory.sound(rule.graphone))?;
                }
            }
        }
        Ok(morphism)
    }

    fn rule(self, index: usize) -> Rule<'a> {
        let (inventory, rule) = (self.inventory, &self.list.rules[index]);
        let name = |letter: u16| inventory.letters().name(Symbol::new(letter.into()));
        let offset = |place: u8| isize::from(place) - self.list.window.reach() as isize;
        let mut context: Vec<_> =
            rule.conditions.iter().map(|&(place, letter)| (offset(place), letter.map(name))).collect();
        context.sort_unstable();
        Rule {
            number: index + 1,
            letter: inventory.letter_name(rule.graphone),
            phones: inventory.phone_names(inventory.sound(rule.graphone)),
            context,
            uses: rule.uses as usize,
            right: rule.right as usize,
            example: &rule.example,
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn letters_that_look_like_signs_are_quoted() {
        let context = vec![(-2, None), (1, Some("#")), (2, Some(" ")), (3, Some("\u{301}"))];
        let rule = Rule { number: 1, letter: "_", phones: vec![], context, uses: 1, right: 1, example: "" };
        assert_eq!(rule.to_string(), "\"_\" → ∅ / # . _ \"#\" \" \" ◌\u{301}");
    }
}
