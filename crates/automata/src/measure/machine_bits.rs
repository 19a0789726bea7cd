//! The bits that describe the arcs and outputs of a machine which a sample uses.
//!
//! The codes are Dirichlet-multinomial (Krichevsky and Trofimov, 1981), and the time is linear in the arcs.

use rustc_hash::FxHashMap;

use crate::{Evidence, Kind, Machine, match_states};

/// What it costs to say that one arc or output of a hint is wrong: about one in sixteen is.
const OVERRULING_BITS: f64 = 4.0;

const LEAST_SINK_ARCS: usize = 3;

/// An adaptive code: a choice gets cheaper each time that it is made in the same context.
#[derive(Default)]
struct AdaptiveCode {
    counts: FxHashMap<(usize, usize), f64>,
    totals: FxHashMap<usize, f64>,
}

impl AdaptiveCode {
    /// The probability of `choice`, out of `options` that each start with the weight `prior`. Counts it.
    fn encode(&mut self, context: usize, choice: usize, options: usize, prior: f64) -> f64 {
        let (same, all) = (self.counts.entry((context, choice)).or_default(), self.totals.entry(context).or_default());
        let probability = (*same + prior) / (*all + prior * options as f64);
        *same += 1.0;
        *all += 1.0;
        probability
    }
}

/// Lists the used arcs breadth first. A state is a sink, or else each arc is a loop, leads to a new state, or names an
/// earlier one.
///
/// Targets take the cheapest of three codes: uniform, which suits random machines; adaptive, which suits a sink; and
/// adaptive for each symbol, which suits symbols that reset.
pub fn arc_bits(machine: &Machine, evidence: &Evidence) -> f64 {
    let transitions = machine.transitions();
    let (mut roles, mut overall, mut by_symbol) =
        (AdaptiveCode::default(), AdaptiveCode::default(), AdaptiveCode::default());
    let (mut sinks, mut role_bits, mut target_bits) = (AdaptiveCode::default(), 0.0, [0.0; 3]);
    let mut known = vec![false; machine.state_count()];
    known[machine.start().index()] = true;
    let mut order = vec![machine.start()];
    let mut visited = 0;
    while let Some(&from) = order.get(visited) {
        visited += 1;
        let used = || transitions.symbols().filter(|&on| evidence.arc_uses[transitions.arc_index(from, on)] > 0);
        // With fewer arcs, saying so would cost as much as listing them.
        if used().count() >= LEAST_SINK_ARCS {
            let is_sink = used().all(|on| transitions.next(from, on) == Some(from));
            role_bits -= sinks.encode(0, usize::from(is_sink), 2, 1.0).log2();
            if is_sink {
                continue;
            }
        }
        for symbol in used() {
            let to = transitions.next(from, symbol);
            let new = to.filter(|to| !std::mem::replace(&mut known[to.index()], true));
            let role = if new.is_some() { 0 } else { 1 + usize::from(to == Some(from)) };
            role_bits -= roles.encode(0, role, 3, 1.0).log2();
            order.extend(new);
            if role == 1 {
                let (target, options) = (to.map_or(usize::MAX, |to| to.index()), order.len().max(2) - 1);
                target_bits[0] += (options as f64).log2();
                target_bits[1] -= overall.encode(0, target, options, 0.5).log2().min(0.0);
                target_bits[2] -= by_symbol.encode(symbol.index(), target, options, 0.25).log2().min(0.0);
            }
        }
    }
    role_bits + target_bits.into_iter().fold(f64::INFINITY, f64::min)
}

/// Lists the outputs that the sample bears on. A Mealy machine's outputs depend much on the input, so each is a context.
pub fn output_bits(machine: &Machine, evidence: &Evidence) -> f64 {
    let options = machine.signature().outputs().len();
    let (contexts, prior) = match machine.kind() {
        Kind::Mealy => (machine.transitions().symbol_count(), 2.0 / options as f64),
        _ => (1, 1.0),
    };
    let mut code = AdaptiveCode::default();
    let observed =
        (0..machine.outputs().len()).filter(|&slot| evidence.agreeing[slot] + evidence.disagreeing[slot] > 0);
    observed.map(|slot| -code.encode(slot % contexts, machine.outputs()[slot].index(), options, prior).log2()).sum()
}

/// Lists what the machine overrules of `hint`, and what it adds. None if the two are too large to match.
pub fn hinted_bits(hint: &Machine, machine: &Machine, evidence: &Evidence) -> Option<f64> {
    let (matched, arcs) = (match_states(hint, machine)?, machine.transitions());
    let mut is_new = vec![true; machine.state_count()];
    let (mut is_arc_given, mut is_output_given) =
        (vec![false; evidence.arc_uses.len()], vec![false; machine.outputs().len()]);
    let mut overruled = 0;
    // What the sample never uses can be as the hint says, whatever the machine has there.
    let is_observed = |slot: usize| evidence.agreeing[slot] + evidence.disagreeing[slot] > 0;
    for (state, &own) in hint.transitions().states().zip(&matched) {
        is_new[own.index()] = false;
        if hint.kind() != Kind::Mealy {
            let agrees = hint.state_output(state) == machine.state_output(own);
            is_output_given[own.index()] |= agrees;
            overruled += usize::from(!agrees);
        }
    }
    for (from, symbol, to) in hint.transitions().arcs() {
        let (own, arc) = (matched[from.index()], arcs.arc_index(matched[from.index()], symbol));
        let agrees = machine.next(own, symbol) == Some(matched[to.index()]);
        is_arc_given[arc] |= agrees;
        overruled += usize::from(!agrees && evidence.arc_uses[arc] > 0);
        if hint.kind() == Kind::Mealy {
            let agrees = hint.arc_output(from, symbol) == machine.arc_output(own, symbol);
            is_output_given[arc] |= agrees;
            overruled += usize::from(!agrees && is_observed(arc));
        }
    }
    let own_arcs = is_arc_given.iter().zip(&evidence.arc_uses).filter(|&(&given, &uses)| !given && uses > 0).count();
    let own_outputs = (0..is_output_given.len()).filter(|&slot| !is_output_given[slot] && is_observed(slot)).count();
    let new_states = is_new.iter().filter(|&&new| new).count();
    let choice_bits = |options: usize| (options as f64).log2();
    Some(
        overruled as f64 * OVERRULING_BITS
            + own_arcs as f64 * choice_bits(hint.state_count() + new_states)
            + own_outputs as f64 * choice_bits(machine.signature().outputs().len()),
    )
}
