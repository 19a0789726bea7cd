//! Every way in which two machines differ.

mod picture;
mod search;
#[cfg(test)]
mod tests;

use automata::{CompareError, Kind, Machine, MachineError, Signature};
use base::Symbol;
use rustc_hash::FxHashSet;
use serde::Serialize;

use self::search::{Arcs, search};
use super::compare::{Difference, lacking_inputs};
use crate::words::{counted, spelled};

/// The list ends with this many differences, or this many inputs in their strings.
const MOST_DIFFERENCES: usize = 10_000;
const MOST_INPUTS: usize = 2_000_000;

/// What [`differences`] gives.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Differences<'a> {
    /// Whether they agree on every string.
    pub equivalent: bool,
    /// Those that take no guessed arc come first, and then the shorter ones.
    pub differences: Vec<Difference<'a>>,
    /// False if there were too many to list.
    pub complete: bool,
    #[serde(skip)]
    words: Vec<Vec<Symbol>>,
    /// The two, in the same symbols.
    #[serde(skip)]
    machines: [Machine; 2],
    #[serde(skip)]
    signatures: [&'a Signature; 2],
}

/// Lists each difference once, with its shortest string, or its shortest that takes no guessed arc if there is one.
///
/// A difference is a pair of states that one string reaches: with different labels or, in Mealy machines, with an input
/// that they answer differently. States that behave alike count as one. What follows a difference is left out where it
/// puts the machines out of step.
///
/// ```
/// use fsmith::{automata::from_regex, jobs::differences};
///
/// let (first, second) = (from_regex("ab|ba|bb", None)?, from_regex("a|ab|ba", None)?);
/// let found = differences(&first, &second)?.differences;
/// assert_eq!([&found[0].string, &found[1].string], ["a", "bb"]);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub fn differences<'a>(first: &'a Machine, second: &'a Machine) -> Result<Differences<'a>, CompareError> {
    let shortest = automata::shortest_difference(first, second)?.map(|found| found.word);
    let machines = in_same_symbols([first, second])?;
    let (mut words, complete) = if shortest.is_some() { distinct(machines.each_ref()) } else { (Vec::new(), true) };
    if words.is_empty() {
        words.extend(shortest.clone());
    }
    let signature = machines[0].signature();
    words.sort_by_cached_key(|word| (takes_guess(machines.each_ref(), signature, word), word.len()));
    let difference = |word: &Vec<Symbol>| {
        let is_shortest = shortest.as_ref().is_some_and(|shortest| shortest.len() == word.len());
        let guessed = takes_guess(machines.each_ref(), signature, word);
        Difference::at([first, second], signature, word, is_shortest, guessed)
    };
    let (differences, signatures) = (words.iter().map(difference).collect(), [first, second].map(Machine::signature));
    Ok(Differences { equivalent: shortest.is_none(), differences, complete, words, machines, signatures })
}

/// A string for each difference, and whether those are all.
fn distinct(machines: [&Machine; 2]) -> (Vec<Vec<Symbol>>, bool) {
    let minimal = machines.map(extract::minimise);
    let (mut words, mut listed, mut inputs) = (Vec::new(), FxHashSet::default(), 0);
    let mut take = |word: Vec<Symbol>| {
        let (way, last) = word.split_at(word.len() - usize::from(machines[0].kind() == Kind::Mealy));
        if !listed.insert((minimal.each_ref().map(|it| it.transitions().state_after(way)), last.first().copied())) {
            return true;
        }
        inputs += word.len();
        let has_room = words.len() < MOST_DIFFERENCES && inputs <= MOST_INPUTS;
        words.extend(has_room.then_some(word));
        has_room
    };
    let complete = [Arcs::WithEvidence, Arcs::All].into_iter().all(|arcs| search(machines, arcs, &mut take));
    (words, complete)
}

/// A shortest string that tells the two apart and takes no guessed arc, in the symbols of both.
pub(super) fn shortest_with_evidence(machines: [&Machine; 2]) -> Result<Option<Vec<Symbol>>, MachineError> {
    let mut found = None;
    search(in_same_symbols(machines)?.each_ref(), Arcs::WithEvidence, |word| found.replace(word).is_some());
    Ok(found)
}

/// Whether `word`, which is in the symbols of `signature`, takes an arc that either machine marks as a guess.
pub(super) fn takes_guess(machines: [&Machine; 2], signature: &Signature, word: &[Symbol]) -> bool {
    machines.into_iter().any(|machine| {
        let mut state = machine.start();
        let mut arcs = word.iter().map_while(|&input| {
            let (from, input) = (state, machine.signature().inputs().get(signature.inputs().name(input))?);
            state = machine.next(from, input)?;
            Some((from, input))
        });
        arcs.any(|(from, input)| machine.is_guess(from, input))
    })
}

fn in_same_symbols([first, second]: [&Machine; 2]) -> Result<[Machine; 2], MachineError> {
    if first.signature() == second.signature() {
        return Ok([first.clone(), second.clone()]);
    }
    let both = first.signature().union(second.signature())?;
    Ok([first.translated(&both)?, second.translated(&both)?])
}

impl Differences<'_> {
    /// The inputs that only one of the two has, and whether the list was cut short. They are cited by `names`.
    pub fn warnings(&self, names: [&str; 2]) -> Vec<String> {
        let cut = (!self.complete).then(|| format!("only the first {} differences are listed", self.differences.len()));
        lacking_inputs(self.signatures, names).into_iter().chain(cut).collect()
    }

    /// The result in words, which call the two by `names`.
    pub fn describe(&self, names: [&str; 2]) -> String {
        if self.equivalent {
            return super::compare::EQUIVALENT.to_owned();
        }
        let at_least = if self.complete { "" } else { "at least " };
        let mut lines = vec![format!("They differ in {at_least}{}.", counted(self.differences.len(), "way"))];
        let first_guess = self.differences.iter().position(|difference| difference.guessed);
        for (done, difference) in self.differences.iter().enumerate() {
            if first_guess == Some(done) {
                let which = if done == 0 { "Each one" } else { "Each of the rest" };
                lines.push(format!("{which} rests on a guessed arc, which no example bears out."));
            }
            let string = spelled(&difference.string);
            lines.push(format!("{}. {string}{}", done + 1, if difference.guessed { "  (guessed)" } else { "" }));
            lines.extend(difference.answers(names, self.signatures[0].kind()));
        }
        lines.join("\n")
    }
}
