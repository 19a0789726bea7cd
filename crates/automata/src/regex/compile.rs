//! From a regular expression to a DFA. `regex-automata` makes one over bytes, which is then walked by characters.
//!
//! That is Thompson's construction (1968) and then the subset construction, whose states can be exponential in the
//! pattern's length, so each stage has a limit on its memory. The walk is linear in states times symbols.

use std::collections::BTreeSet;

use base::{Alphabet, Split, limits};
use regex_automata::dfa::{Automaton, StartKind, dense};
use regex_automata::nfa::thompson;
use regex_automata::util::start;
use regex_automata::{Anchored, MatchKind};
use regex_syntax::hir::{Class, Hir, HirKind};
use rustc_hash::FxHashMap;

use crate::{ACCEPT, Machine, MachineError, REJECT, Signature, StateId, Transitions, spelling};

/// The memory that each stage of compiling may take.
const MOST_BYTES: usize = 32 << 20;
/// A class of more characters, as Unicode makes `\d` and `\w`, adds only its ASCII ones to the alphabet.
const LARGEST_CLASS: usize = 256;

/// Why a pattern gives no DFA.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum RegexError {
    /// The pattern does not parse, or needs what a DFA lacks.
    #[error("{0}")]
    Syntax(String),
    /// The DFA would not fit.
    #[error("the pattern's DFA is past the limit of {} MiB; use smaller counts in {{}}", MOST_BYTES >> 20)]
    TooLarge,
    /// The alphabet is too large.
    #[error(transparent)]
    Machine(#[from] MachineError),
}

/// A complete DFA, not always minimal, for the strings that `pattern` matches whole. The syntax is the regex crate's.
///
/// With no `alphabet`, the symbols are the characters that the pattern names. `.` and negated classes name none.
/// Symbols of several characters are matched as they are spelled, with a space between each two.
///
/// ```
/// let machine = automata::from_regex("(10)*", None)?;
/// assert_eq!(automata::shortest_difference(&machine, &automata::tomita::language(2).unwrap())?, None);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub fn from_regex(pattern: &str, alphabet: Option<&Alphabet>) -> Result<Machine, RegexError> {
    let tree = regex_syntax::parse(pattern).map_err(|error| RegexError::Syntax(error.to_string()))?;
    if tree.properties().look_set().contains_word_unicode() {
        return Err(RegexError::Syntax(r"a DFA cannot find Unicode word boundaries; write (?-u:\b)".to_owned()));
    }
    let inputs = alphabet.cloned().map_or_else(|| named_alphabet(&tree), Ok)?;
    let bytewise = byte_dfa(&tree).ok_or(RegexError::TooLarge)?;
    let start = bytewise
        .start_state(&start::Config::new().anchored(Anchored::Yes))
        .map_err(|error| RegexError::Syntax(error.to_string()))?;
    let split = Split::suiting(inputs.names());
    let spellings: Vec<_> = inputs.names().iter().map(|name| spelling::join(split, [name.as_str()])).collect();
    // The start is never entered again, since no space comes before the first word.
    let (mut states, mut numbers, mut targets) = (vec![start], FxHashMap::default(), Vec::new());
    let mut visited = 0;
    while let Some(&state) = states.get(visited) {
        let state = if split == Split::Words && visited > 0 { bytewise.next_state(state, b' ') } else { state };
        limits::MACHINE_ARCS.check(states.len() * inputs.len()).map_err(MachineError::from)?;
        for name in &spellings {
            let target = name.bytes().fold(state, |state, byte| bytewise.next_state(state, byte));
            targets.push(StateId::new(*numbers.entry(target).or_insert_with(|| {
                states.push(target);
                states.len() - 1
            })));
        }
        visited += 1;
    }
    let mut targets = targets.into_iter();
    let transitions = Transitions::from_fn(states.len(), inputs.len(), |_, _| targets.next());
    let label = |&state| if bytewise.is_match_state(bytewise.next_eoi_state(state)) { ACCEPT } else { REJECT };
    Ok(Machine::new(Signature::dfa(inputs), transitions, states.iter().map(label).collect())?)
}

fn byte_dfa(tree: &Hir) -> Option<dense::DFA<Vec<u32>>> {
    let config = thompson::Config::new().nfa_size_limit(Some(MOST_BYTES)).which_captures(thompson::WhichCaptures::None);
    // Ending in `\z` keeps a state from remembering that a prefix matched.
    let whole = Hir::concat(vec![tree.clone(), Hir::look(regex_syntax::hir::Look::End)]);
    let nfa = thompson::Compiler::new().configure(config).build_from_hir(&whole).ok()?;
    let config = dense::Config::new()
        .match_kind(MatchKind::All)
        .start_kind(StartKind::Anchored)
        .accelerate(false)
        .dfa_size_limit(Some(MOST_BYTES))
        .determinize_size_limit(Some(MOST_BYTES));
    dense::Builder::new().configure(config).build_from_nfa(&nfa).ok()
}

fn named_alphabet(tree: &Hir) -> Result<Alphabet, MachineError> {
    let (mut characters, mut pending) = (BTreeSet::new(), vec![tree]);
    while let Some(node) = pending.pop() {
        pending.extend(node.kind().subs());
        let class = match node.kind() {
            HirKind::Literal(literal) => {
                characters.extend(String::from_utf8_lossy(&literal.0).chars());
                None
            }
            HirKind::Class(Class::Unicode(class)) => Some(class.clone()),
            HirKind::Class(Class::Bytes(class)) => class.to_unicode_class(),
            _ => None,
        };
        if let Some(class) = class.filter(|class| class.iter().all(|range| range.end() != char::MAX)) {
            let last =
                if class.iter().map(|range| range.len()).sum::<usize>() > LARGEST_CLASS { '\x7f' } else { char::MAX };
            characters.extend(class.iter().flat_map(|range| range.start()..=range.end().min(last)));
        }
    }
    let mut alphabet = Alphabet::default();
    for character in characters {
        alphabet.intern(&character.to_string())?;
    }
    Ok(alphabet.sorted())
}
