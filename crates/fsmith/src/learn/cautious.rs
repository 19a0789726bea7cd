//! A validator that rejects what no example supports, in place of guessing.

use automata::{ACCEPT, Evidence, Machine, MachineError, REJECT, Sample, StateId, Transitions};
use base::Symbol;
use rustc_hash::{FxHashMap, FxHashSet};

/// The part of a DFA that the accepted strings of `sample` use. Symbols that every state treats alike stand for each other.
pub(super) fn supported_part(machine: &Machine, sample: &Sample) -> Result<Machine, MachineError> {
    let accepted = sample.filtered(|example| example.outputs() == [ACCEPT] && machine.accepts(example.input()));
    let (evidence, arcs, classes) = (Evidence::of_sample(machine, &accepted), machine.transitions(), classes(machine));
    let is_used = |&(from, on, _): &(StateId, Symbol, StateId)| evidence.arc_uses[arcs.arc_index(from, on)] > 0;
    let used: FxHashSet<_> = arcs.arcs().filter(is_used).map(|(from, on, _)| (from, classes[on.index()])).collect();
    let sink = StateId::new(machine.state_count());
    let next =
        |from, on: Symbol| if used.contains(&(from, classes[on.index()])) { arcs.next(from, on) } else { Some(sink) };
    let transitions = Transitions::from_fn(sink.index() + 1, arcs.symbol_count(), next).starting_at(machine.start());
    let outputs = evidence.agreeing.iter().chain([&0]).map(|&ended| if ended > 0 { ACCEPT } else { REJECT }).collect();
    Ok(extract::minimise(&Machine::new(machine.signature().clone(), transitions, outputs)?))
}

/// For each symbol, the first that every state treats in the same way.
fn classes(machine: &Machine) -> Vec<Symbol> {
    let (arcs, mut firsts) = (machine.transitions(), FxHashMap::default());
    let column = |on| arcs.states().map(|from| arcs.next(from, on)).collect::<Vec<_>>();
    arcs.symbols().map(|on| *firsts.entry(column(on)).or_insert(on)).collect()
}

#[test]
fn only_what_accepted_strings_use_is_kept() {
    let sample = Sample::from_labelled([("a", true), ("ab", true), ("c", false)]).unwrap();
    let dfa = |pattern| extract::minimise(&automata::from_regex(pattern, Some(sample.signature().inputs())).unwrap());
    let kept = supported_part(&dfa("a(b|cc)?|b"), &sample).unwrap();
    assert_eq!(automata::shortest_difference(&kept, &dfa("ab?")), Ok(None));
}
