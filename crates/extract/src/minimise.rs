//! Hopcroft's (1971) minimisation, in O(kn log n) time for k symbols and n states.
//!
//! States are partitioned by their outputs, then blocks are split until no arc tells two states of a block apart.
//! The smaller half of a split always becomes the new block, and every block serves once as a splitter.
//!
//! On a large machine, that loop mostly waits for memory. So states are first told apart by a hash of their outputs a
//! few steps ahead, which takes a few straight passes. Equivalent states have equal hashes, so no answer changes.

use std::hash::{BuildHasher, Hash};

use automata::{Kind, Machine, REJECT, StateId, Transitions};
use base::{Budget, Meter, Spent, Symbol};
use rustc_hash::{FxBuildHasher, FxHashMap};

use crate::partition::Partition;

/// From this many states on, they are hashed this many steps ahead.
const LARGE_MACHINE: usize = 1000;
const LOOKAHEAD: usize = 6;

/// The smallest machine that gives the same outputs, with its states numbered breadth first.
///
/// Equivalent machines of one signature give equal results, but for the marks on guessed arcs. A DFA comes out with no
/// missing arc, so it may gain a state that rejects everything. An arc stays a guess if all arcs merged into it were.
pub fn minimise(machine: &Machine) -> Machine {
    minimise_within(machine, &mut Budget::unlimited().meter()).expect("nothing can cancel this budget")
}

/// [`minimise`], unless the budget of `meter` is spent first.
pub fn minimise_within(machine: &Machine, meter: &mut Meter) -> Result<Machine, Spent> {
    minimise_looking_ahead(machine, if machine.state_count() < LARGE_MACHINE { 0 } else { LOOKAHEAD }, meter)
}

fn minimise_looking_ahead(machine: &Machine, steps: usize, meter: &mut Meter) -> Result<Machine, Spent> {
    let complete = Completed::new(machine);
    let mut partition = Partition::by_class(&complete.classes_ahead(steps, meter)?);
    meter.count(complete.arcs())?;
    refine(&mut partition, &complete, meter)?;
    meter.count(4 * complete.arcs())?;
    Ok(quotient(&complete, &partition))
}

/// A machine with one more state, the sink, to which all missing arcs lead.
struct Completed<'a> {
    machine: &'a Machine,
    symbols: usize,
    sink: usize,
}

impl<'a> Completed<'a> {
    fn new(machine: &'a Machine) -> Self {
        Self { machine, symbols: machine.transitions().symbol_count(), sink: machine.state_count() }
    }

    fn arcs(&self) -> usize {
        (self.sink + 1) * self.symbols
    }

    #[inline]
    fn next(&self, state: usize, symbol: usize) -> usize {
        let to = (state != self.sink).then(|| self.machine.next(StateId::new(state), Symbol::new(symbol))).flatten();
        to.map_or(self.sink, StateId::index)
    }

    fn outputs(&self, state: usize) -> &'a [Symbol] {
        let width = if self.machine.kind() == Kind::Mealy { self.symbols } else { 1 };
        if state == self.sink { &[REJECT] } else { &self.machine.outputs()[state * width..][..width] }
    }

    /// Only a DFA's sink has an output. In the other kinds it is a class of its own.
    fn output_classes(&self) -> Vec<u32> {
        let class = |state| {
            let has_output = state != self.sink || self.machine.kind() == Kind::Dfa;
            has_output.then(|| self.outputs(state))
        };
        numbered((0..=self.sink).map(class), 0)
    }

    /// The output classes, split by a hash of those that lie up to `steps` ahead.
    fn classes_ahead(&self, steps: usize, meter: &mut Meter) -> Result<Vec<u32>, Spent> {
        meter.count(self.arcs())?;
        let classes = self.output_classes();
        let mut hashes = classes.clone();
        for _ in 0..steps {
            meter.count(self.arcs())?;
            let ahead = |state| (0..self.symbols).map(move |symbol| self.next(state, symbol));
            let mix = |hash: u32, to: usize| FxBuildHasher.hash_one((hash, hashes[to])) as u32;
            hashes = (0..=self.sink).map(|state| ahead(state).fold(classes[state], mix)).collect();
        }
        Ok(numbered(classes.into_iter().zip(hashes), self.sink + 1))
    }

    /// Those of `states` that have an arc into each state on each symbol, and where each such list starts.
    fn reversed(&self, states: &[usize]) -> (Vec<u32>, Vec<u32>) {
        let arcs = || states.iter().flat_map(|&from| (0..self.symbols).map(move |symbol| (from, symbol)));
        let list = |from, symbol| self.next(from, symbol) * self.symbols + symbol;
        let mut bounds = vec![0u32; (self.sink + 1) * self.symbols + 1];
        arcs().for_each(|(from, symbol)| bounds[list(from, symbol)] += 1);
        for position in 1..bounds.len() {
            bounds[position] += bounds[position - 1];
        }
        let mut sources = vec![0; states.len() * self.symbols];
        for (from, symbol) in arcs() {
            let bound = &mut bounds[list(from, symbol)];
            *bound -= 1;
            sources[*bound as usize] = from as u32;
        }
        (sources, bounds)
    }
}

/// A number for each key, counted in order of first appearance. About `distinct` of them are expected.
fn numbered<K: Hash + Eq>(keys: impl Iterator<Item = K>, distinct: usize) -> Vec<u32> {
    let mut numbers = FxHashMap::with_capacity_and_hasher(distinct, FxBuildHasher);
    let number = |key| {
        let next_number = numbers.len() as u32;
        *numbers.entry(key).or_insert(next_number)
    };
    keys.map(number).collect()
}

fn refine(partition: &mut Partition, machine: &Completed, meter: &mut Meter) -> Result<(), Spent> {
    let has_company = |&state: &usize| partition.members(partition.block_of(state)).len() > 1;
    let (sources, bounds) = machine.reversed(&(0..=machine.sink).filter(has_company).collect::<Vec<_>>());
    let mut predecessors = Vec::new();
    // Block 0 is the largest at first, and what it would split follows from the other blocks.
    let mut splitter = 1;
    while splitter < partition.block_count() {
        for symbol in 0..machine.symbols {
            // Gathered first, since marking moves the splitter's own members.
            for &state in partition.members(splitter) {
                let list = state as usize * machine.symbols + symbol;
                predecessors.extend_from_slice(&sources[bounds[list] as usize..bounds[list + 1] as usize]);
            }
            meter.count(partition.members(splitter).len() + predecessors.len())?;
            partition.split_off(&predecessors);
            predecessors.clear();
        }
        splitter += 1;
    }
    Ok(())
}

fn quotient(complete: &Completed, partition: &Partition) -> Machine {
    let machine = complete.machine;
    let dropped = (machine.kind() != Kind::Dfa).then(|| partition.block_of(complete.sink));
    let mut numbers = vec![None; partition.block_count()];
    numbers[partition.block_of(machine.start().index())] = Some(StateId::new(0));
    let mut is_met: Vec<_> =
        (0..).zip(&numbers).map(|(block, number)| number.is_some() || Some(block) == dropped).collect();
    let mut representatives = vec![machine.start().index()];
    let mut targets = Vec::new();
    let mut visited = 0;
    while visited < representatives.len() {
        // A whole level is looked up first, so that its reads from memory overlap.
        let level = representatives[visited..].iter();
        let ends: Vec<_> =
            level.flat_map(|&state| (0..complete.symbols).map(move |on| complete.next(state, on))).collect();
        let blocks: Vec<_> = ends.iter().map(|&to| partition.block_of(to)).collect();
        visited = representatives.len();
        for (&to, &block) in ends.iter().zip(&blocks) {
            if !std::mem::replace(&mut is_met[block], true) {
                numbers[block] = Some(StateId::new(representatives.len()));
                representatives.push(to);
            }
        }
        targets.extend(blocks.iter().map(|&block| numbers[block]));
    }
    let mut targets = targets.into_iter();
    let transitions = Transitions::from_fn(representatives.len(), complete.symbols, |_, _| targets.next().flatten());
    let outputs = representatives.iter().flat_map(|&state| complete.outputs(state)).copied().collect();
    let small = Machine::new(machine.signature().clone(), transitions, outputs);
    // Only a machine at the very limit of size, which the sink would take past it, is refused.
    let Ok(small) = small else { return machine.clone() };
    if !machine.transitions().arcs().any(|(from, symbol, _)| machine.is_guess(from, symbol)) {
        return small;
    }
    small.with_guesses(|state, symbol| {
        let merged = partition.members(partition.block_of(representatives[state.index()]));
        let mut real =
            merged.iter().map(|&member| member as usize).filter(|&member| member != complete.sink).peekable();
        real.peek().is_some() && real.all(|member| machine.is_guess(StateId::new(member), symbol))
    })
}

#[cfg(test)]
mod tests {
    use std::collections::HashSet;

    use automata::generate::{all_words, random_machine};
    use automata::{Predictor, Signature, shortest_difference};
    use base::{Alphabet, seeded};
    use proptest::prelude::*;
    use rand::RngExt;

    use super::*;

    fn machines() -> impl Strategy<Value = Machine> {
        let kinds = prop::sample::select(vec![Kind::Dfa, Kind::Moore, Kind::Mealy]);
        (kinds, 1..7usize, any::<u64>(), any::<bool>()).prop_map(|(kind, states, seed, partial)| {
            let (rng, signature) =
                (&mut seeded(seed, &[]), Signature::new(kind, Alphabet::binary(), Alphabet::binary()));
            let slots = random_machine(&signature, states, rng).unwrap().outputs().len();
            let outputs = (0..slots).map(|_| Symbol::new(usize::from(rng.random_bool(0.2)))).collect();
            let next = |_, _| (!partial || rng.random_bool(0.8)).then(|| StateId::new(rng.random_range(0..states)));
            Machine::new(signature, Transitions::from_fn(states, 2, next), outputs).unwrap()
        })
    }

    /// Counts the distinct futures of all short prefixes.
    fn naive_size(machine: &Machine) -> usize {
        let (longest, shortest) = (machine.state_count(), usize::from(machine.kind() == Kind::Mealy));
        let future = |prefix: Vec<Symbol>| -> Vec<_> {
            all_words(2, shortest..=longest).map(|suffix| machine.output(&[&prefix[..], &suffix].concat())).collect()
        };
        let counts = |word: &Vec<_>| machine.kind() == Kind::Dfa || machine.transitions().state_after(word).is_some();
        all_words(2, 0..=longest).filter(counts).map(future).collect::<HashSet<_>>().len()
    }

    proptest! {
        #[test]
        fn minimising_is_exact(machine in machines()) {
            let small = minimise(&machine);
            prop_assert_eq!(shortest_difference(&machine, &small).unwrap(), None);
            prop_assert_eq!(small.state_count(), naive_size(&machine));
        }

        #[test]
        fn looking_ahead_changes_nothing(machine in machines(), steps in 1..4usize) {
            prop_assert_eq!(minimise_looking_ahead(&machine, steps, &mut Budget::unlimited().meter())?, minimise(&machine));
        }

        #[test]
        fn numbering_is_canonical(machine in machines()) {
            let (states, width) = (machine.state_count(), machine.outputs().len() / machine.state_count());
            let mirror = |state: StateId| StateId::new(states - 1 - state.index());
            let table = Transitions::from_fn(states, 2, |state, symbol| machine.next(mirror(state), symbol).map(mirror));
            let outputs = machine.outputs().rchunks(width).flatten().copied().collect();
            let mirrored = Machine::new(machine.signature().clone(), table.starting_at(mirror(machine.start())), outputs);
            prop_assert_eq!(minimise(&mirrored.unwrap()), minimise(&machine));
        }
    }
}
