//! Rules as a transducer in which each word has one path.
//!
//! The rules become one decision diagram over the window. An arc reads a letter and writes its phones at once, on a
//! guess about the letters ahead. A state is what the letters so far leave of the diagram for each coming letter, and
//! what the guesses so far demand of the rest. States can grow exponentially in the window's width.

use base::att::{Chains, Row};
use base::limits::Limit;
use base::{LimitError, Symbol};
use rustc_hash::FxHashMap;

use super::diagram::{Diagrams, NO, Node, REMEDY, YES, is_constant};
use crate::inventory::{Graphone, Inventory};
use crate::rules::{RuleList, StoredRule};

const ARCS: Limit = Limit::new(10_000_000, "arcs in the transducer of exported rules", REMEDY);

struct Compiler<'a> {
    list: &'a RuleList,
    /// The diagram for each place in the window and list of rules that still match there.
    of_rules: FxHashMap<(usize, Vec<u32>), Node>,
    /// The diagram for each place up to the middle, given that of each letter there.
    of_letters: FxHashMap<(usize, Vec<Node>), Node>,
}

impl Compiler<'_> {
    /// The graphone that the first match among `rules` gives, as a function of the cells from `place` on.
    fn first_match(&mut self, all: &mut Diagrams, place: usize, mut rules: Vec<u32>) -> Result<Node, LimitError> {
        let (stored, reach) = (self.list.stored(), self.list.window().reach());
        let is_settled =
            |&rule: &u32| stored[rule as usize].conditions.iter().all(|&(own, _)| usize::from(own) < place);
        rules.truncate(rules.iter().position(is_settled).map_or(rules.len(), |last| last + 1));
        if let [only] = rules[..] {
            return Ok(stored[only as usize].graphone.into());
        }
        let key = (place, rules);
        if let Some(&known) = self.of_rules.get(&key) {
            return Ok(known);
        }
        let node = all.test(|all, cell| {
            let letter = (cell < all.padding).then_some(cell as u16);
            let allows = |rule: &StoredRule| {
                rule.conditions.iter().all(|&(own, wanted)| usize::from(own) != place || wanted == letter)
            };
            let matching = key.1.iter().copied().filter(|&rule| allows(&stored[rule as usize])).collect();
            let mut rest = self.first_match(all, place + 1, matching)?;
            // Past the end of the word there is only padding.
            while place > reach && letter.is_none() && !is_constant(rest) {
                rest = all.after(rest, cell);
            }
            Ok(rest)
        })?;
        self.of_rules.insert(key, node);
        Ok(node)
    }

    /// The function that is, from `place` on, the one of `by_letter` for the letter in the middle of the window.
    fn joined(&mut self, all: &mut Diagrams, place: usize, by_letter: Vec<Node>) -> Result<Node, LimitError> {
        let key = (place, by_letter);
        if let Some(&known) = self.of_letters.get(&key) {
            return Ok(known);
        }
        let node = all.test(|all, cell| match place < self.list.window().reach() {
            true => self.joined(all, place + 1, key.1.iter().map(|&own| all.after(own, cell)).collect()),
            false => Ok(key.1.get(cell).map_or(NO, |&own| all.after(own, cell))),
        })?;
        self.of_letters.insert(key, node);
        Ok(node)
    }
}

/// Numbers things in the order in which they come.
struct Numbered<T>(Vec<T>, FxHashMap<T, u32>);

impl<T: Clone + Eq + std::hash::Hash> Numbered<T> {
    fn from(first: T) -> Self {
        Self(vec![first.clone()], FxHashMap::from_iter([(first, 0)]))
    }

    fn number(&mut self, item: T) -> u32 {
        *self.1.entry(item).or_insert_with_key(|item| {
            self.0.push(item.clone());
            self.0.len() as u32 - 1
        })
    }
}

pub fn write(list: &RuleList, inventory: &Inventory) -> Result<String, LimitError> {
    let (letters, mut all) = (inventory.letters(), Diagrams::new(inventory.letters().len()));
    let mut compiler = Compiler { list, of_rules: FxHashMap::default(), of_letters: FxHashMap::default() };
    let of_letter =
        |letter: Symbol| compiler.first_match(&mut all, 0, list.of_letter(letter).map(|rule| rule as u32).collect());
    let by_letter = letters.symbols().map(of_letter).collect::<Result<_, _>>()?;
    let window = compiler.joined(&mut all, 0, by_letter)?;
    drop(compiler);

    // A past has a diagram for each coming letter whose window has begun, the farthest first.
    let padded = std::iter::successors(Some(window), |&node| Some(all.after(node, all.padding)));
    let mut pasts = Numbered::from(padded.take(list.window().reach() + 1).collect::<Vec<Node>>());
    let (mut states, mut cases, mut arcs) = (Numbered::from((0, YES)), FxHashMap::default(), Vec::new());
    let mut from = 0;
    while let Some(&(past, demand)) = states.0.get(from) {
        for letter in 0..letters.len() {
            let demand = all.after(demand, letter);
            if demand == NO {
                continue;
            }
            let mut next: Vec<Node> = [window]
                .into_iter()
                .chain(pasts.0[past as usize].iter().map(|&node| all.after(node, letter)))
                .collect();
            let (own, next) = (next.pop().unwrap_or(window), pasts.number(next));
            for [graphone, condition] in all.cases(own, &mut cases)? {
                let demand = all.both(demand, condition)?;
                if demand != NO {
                    arcs.push((from as u32, states.number((next, demand)), graphone as Graphone));
                }
            }
        }
        ARCS.check(arcs.len())?;
        from += 1;
    }
    let mut chains = Chains::after(states.0.len());
    for (from, to, graphone) in arcs {
        let phones = inventory.phone_names(inventory.sound(graphone));
        chains.arc(from as usize, to as usize, &[inventory.letter_name(graphone)], &phones, None);
    }
    let may_end = |&state: &usize| all.after(states.0[state].1, all.padding) == YES;
    (0..states.0.len()).filter(may_end).for_each(|state| chains.row(Row::Final(state)));
    Ok(chains.into_text())
}
