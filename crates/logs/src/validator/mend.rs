//! Splitting classes state by state: one symbol's arc is led elsewhere where that keeps rejected strings out.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use automata::{ACCEPT, Machine, REJECT, StateId, Transitions};
use base::Symbol;

use crate::counts::Variant;

/// The symbols that all trials together may visit.
const MOST_STEPS: usize = 100_000_000;
/// The arcs that are tried in one pass.
const ARCS_TRIED: usize = 24;
/// One rejected string may have a wrong label, so it moves an arc only if this many accepted ones agree.
const LEAST_AGREEING: usize = 4;
/// Accepted strings avoid two arcs in a row if none takes them, and chance would have made this many do so.
const AVOIDED_USES: usize = 5;

/// `string` has its end.
pub fn accepts(machine: &Machine, string: &[Symbol]) -> bool {
    machine.accepts(&string[..string.len() - 1])
}

fn arcs_of<'a>(arcs: &'a Transitions, string: &'a [Symbol]) -> impl Iterator<Item = (StateId, Symbol)> {
    string[..string.len() - 1]
        .iter()
        .scan(arcs.start(), |state, &symbol| Some((std::mem::replace(state, arcs.next(*state, symbol)?), symbol)))
}

/// `machine` after each change that mends more labels than it spoils, and the number of those.
pub fn mended(mut machine: Machine, accepted: &[Variant], rejected: &[Variant]) -> Option<(Machine, usize)> {
    let labelled = [(accepted, true), (rejected, false)]
        .map(|(strings, label)| strings.iter().map(move |string| (string.0, label)));
    let labelled: Vec<(&[Symbol], bool)> = labelled.into_iter().flatten().collect();
    let (mut changes, mut steps) = (0, 0);
    loop {
        let mut arcs = machine.transitions().clone();
        let mut best = None;
        for (from, symbol) in suspects(&machine, &labelled) {
            let users: Vec<_> =
                labelled.iter().filter(|string| arcs_of(&arcs, string.0).any(|arc| arc == (from, symbol))).collect();
            steps +=
                users.iter().map(|string| string.0.len()).sum::<usize>() * arcs.state_count() + 10 * labelled.len();
            if steps > MOST_STEPS {
                return Some((machine, changes));
            }
            let mistakes = |arcs: &Transitions| {
                let is_accepted = |string: &[Symbol]| {
                    arcs.state_after(&string[..string.len() - 1]).and_then(|end| machine.state_output(end))
                        == Some(ACCEPT)
                };
                users.iter().filter(|&&&(string, label)| is_accepted(string) != label).count()
            };
            let least_gain = if users.iter().filter(|string| string.1).count() >= LEAST_AGREEING { 1 } else { 2 };
            let before = mistakes(&arcs);
            for target in arcs.states() {
                arcs.set(from, symbol, Some(target));
                let gain = before.saturating_sub(mistakes(&arcs));
                best = best.max((gain >= least_gain).then_some((gain, Reverse((from, symbol, target)))));
            }
            arcs.set(from, symbol, machine.next(from, symbol));
        }
        let Some((_, Reverse((from, symbol, target)))) = best else {
            steps += 100 * labelled.len();
            let Some(split) = with_pair_forbidden(&machine, &labelled) else { return Some((machine, changes)) };
            (machine, changes) = (split, changes + 1);
            continue;
        };
        arcs.set(from, symbol, Some(target));
        (machine, changes) =
            (Machine::new(machine.signature().clone(), arcs, machine.outputs().to_vec()).ok()?, changes + 1);
    }
}

/// `machine` with a copy of one state, if rejected strings take two arcs in a row that accepted ones clearly avoid.
///
/// Its last state must reject everything.
fn with_pair_forbidden(machine: &Machine, labelled: &[(&[Symbol], bool)]) -> Option<Machine> {
    let (arcs, mut pairs) = (machine.transitions(), BTreeMap::<_, [usize; 2]>::new());
    let (mut firsts, mut seconds, mut visits) = (BTreeMap::new(), BTreeMap::new(), vec![0; arcs.state_count()]);
    for &(string, label) in labelled.iter().filter(|string| accepts(machine, string.0)) {
        for (arc, &next) in arcs_of(arcs, string).zip(&string[1..]) {
            let middle = arcs.next(arc.0, arc.1)?;
            pairs.entry((arc, middle, next)).or_default()[usize::from(label)] += 1;
            *firsts.entry(arc).or_insert(0) += usize::from(label);
            *seconds.entry((middle, next)).or_insert(0) += usize::from(label);
            visits[middle.index()] += usize::from(label);
        }
    }
    let avoided = pairs.into_iter().filter(|&((arc, middle, next), [_, accepted])| {
        accepted == 0 && firsts[&arc] * seconds[&(middle, next)] > AVOIDED_USES * visits[middle.index()]
    });
    let ((arc, middle, next), _) = avoided.max_by_key(|&(_, [rejected, _])| rejected)?;
    // The copy takes the number of the state that rejects everything, which stays last.
    let [copy, sink] = [0, 1].map(|after| StateId::new(arcs.state_count() - 1 + after));
    let renumbered = |state: StateId| if state == copy { sink } else { state };
    let target = |from: StateId, on: Symbol| match from {
        _ if (from, on) == arc => Some(copy),
        _ if from == sink || (from, on) == (copy, next) => Some(sink),
        _ => arcs.next(if from == copy { middle } else { from }, on).map(renumbered),
    };
    let mut outputs = machine.outputs().to_vec();
    outputs.insert(copy.index(), if next.index() == arcs.symbol_count() { REJECT } else { outputs[middle.index()] });
    let transitions = Transitions::from_fn(sink.index() + 1, arcs.symbol_count(), target);
    Machine::new(machine.signature().clone(), transitions, outputs).ok()
}

/// The arcs on which rejected strings are commonest, among those that the machine lets in.
fn suspects(machine: &Machine, labelled: &[(&[Symbol], bool)]) -> Vec<(StateId, Symbol)> {
    let arcs = machine.transitions();
    let mut uses = vec![[0_u64; 2]; arcs.state_count() * arcs.symbol_count()];
    for &(string, label) in labelled.iter().filter(|string| accepts(machine, string.0)) {
        arcs_of(arcs, string).for_each(|(from, symbol)| uses[arcs.arc_index(from, symbol)][usize::from(label)] += 1);
    }
    let blame = |&(from, symbol): &(StateId, Symbol)| {
        let [wrong, right] = uses[arcs.arc_index(from, symbol)];
        (wrong.pow(2) << 16) / (right + 1)
    };
    let mut suspects: Vec<_> =
        arcs.arcs().map(|(from, symbol, _)| (from, symbol)).filter(|arc| blame(arc) > 0).collect();
    suspects.sort_by_key(|arc| Reverse(blame(arc)));
    suspects.truncate(ARCS_TRIED);
    suspects
}
