//! Holding a system to a machine.

use std::collections::BTreeMap;

use automata::{Kind, Machine, Sample, Signature, StateId};
use base::{Symbol, limits, seeded};
use serde::Serialize;

use crate::answers::sample_of;
use crate::asking::Oracle;
use crate::error::Halt;
use crate::graph::{Graph, Node};
use crate::shorten::{first_detour, shorten};
use crate::table::{Arc, Routes, START, Table};
use crate::testing::{Bandit, Suite, Tester};
use crate::tree::{ROOT, Tree};
use crate::{Ending, Probe, ProbeError, Run, Settings};

/// The level of the suite, unless the settings name one.
const DEFAULT_EXTRA_STATES: usize = 1;
/// Testing ends with this many distinct failures, or once this many failing tests have been shortened.
const MOST_FAILURES: usize = 10;
const MOST_SHORTENED: usize = 40;

/// What [`Probe::test`] gives.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Tested {
    /// Whether no test failed. None if the checkpoint alone answered, or if the run ended early, unless the budget
    /// alone was to say how much to test and sufficed for every arc.
    pub conforms: Option<bool>,
    /// The failing traces, shortest first.
    pub failures: Vec<Failure>,
    /// The states of the machine, once it is minimised.
    pub states: usize,
    /// The cost, and what the testing is worth.
    #[serde(flatten)]
    pub run: Run,
}

/// A string on whose last output the system differs from the machine.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Failure {
    /// The string, as a user would type it.
    pub string: String,
    /// Its inputs.
    pub symbols: Vec<String>,
    /// The outputs of all inputs but the last, on which the two agree. Empty unless the machine is a Mealy machine.
    pub agreed: Vec<String>,
    /// The machine's last output.
    pub expected: String,
    /// The system's.
    pub observed: String,
    /// Whether the string takes an arc that the machine marks as a guess.
    pub guessed: bool,
}

impl Probe<'_> {
    /// Looks for strings on which the system differs from `machine`. Nothing is tested past a missing arc, but in a DFA.
    ///
    /// It runs a tour of all arcs and then the complete suite. Unless the settings name the suite's level, that is 1, and
    /// random tests come before it. The first stage in which a test fails is the last.
    pub fn test(self, machine: &Machine) -> Result<Tested, ProbeError> {
        let (settings, signature) = (self.settings.clone(), machine.signature());
        let table = minimal_table(machine)?;
        let (oracle, findings, halt) = self.drive(signature, |oracle| {
            let mut findings = Findings::default();
            let outcome = findings.gather(oracle, &table, &settings);
            (findings, outcome)
        })?;
        let mut failed: Vec<Node> = findings.failed.into_values().collect();
        failed.sort_by_cached_key(|&node| (oracle.tree.lineage(node).count(), oracle.tree.word(node)));
        let failures: Vec<_> = failed.into_iter().map(|node| Failure::at(&oracle, machine, &table, node)).collect();
        let checked = findings.checked.filter(|_| failures.is_empty() && table.is_complete());
        let mut run = Run::of(oracle, halt, checked);
        let is_budget_enough =
            run.ending == Ending::Budget && settings.extra_states.is_none() && findings.checked.is_some();
        let is_enough = (run.ending == Ending::Finished || is_budget_enough) && !run.is_only_recalled();
        let conforms = if failures.is_empty() { is_enough.then_some(true) } else { Some(false) };
        if !table.is_complete() {
            run.warnings.push("the machine lacks some arcs, so what follows them was not tested".to_owned());
        }
        Ok(Tested { conforms, failures, states: table.states(), run })
    }
}

/// The complete suite for a system of up to `extra_states` more states than `machine`, with the expected outputs.
/// The default is that of [`Probe::test`].
pub fn suite(machine: &Machine, extra_states: Option<usize>) -> Result<Sample, ProbeError> {
    Settings { extra_states, ..Settings::default() }.check()?;
    let (table, signature) = (minimal_table(machine)?, machine.signature());
    let (suite, mut tree, mut symbols) = (Suite::new(&table), Tree::new(table.inputs, table.labels.is_some()), 0);
    table.label(START).into_iter().for_each(|label| tree.vote(ROOT, label));
    for word in (0..=extra_states.unwrap_or(DEFAULT_EXTRA_STATES)).flat_map(|level| suite.level(level)) {
        symbols += word.len();
        if symbols > limits::SAMPLE_SYMBOLS.most() {
            let cause = format!("the suite has over {} inputs", limits::SAMPLE_SYMBOLS.most());
            return Err(ProbeError::Unsuitable(format!("{cause}; lower `extra_states=`")));
        }
        let steps = table.question(&word).steps.into_iter();
        steps.fold(ROOT, |node, (input, output)| tree.record(node, input, output.unwrap_or_default()));
    }
    sample_of(&tree, signature).map_err(|error| ProbeError::Unsuitable(error.to_string()))
}

fn minimal_table(machine: &Machine) -> Result<Table, ProbeError> {
    let signature: &Signature = machine.signature();
    if signature.inputs().is_empty() {
        return Err(ProbeError::Unsuitable(
            "the machine has no inputs, so there is nothing to send; give another".to_owned(),
        ));
    }
    Ok(Table::of(&extract::minimise(machine), signature.inputs(), &mut signature.outputs().clone())?)
}

#[derive(Default)]
struct Findings {
    /// The shortest failure for each arc that seems to be to blame. None stands for the empty string.
    failed: BTreeMap<Option<Arc>, Node>,
    checked: Option<usize>,
}

impl Findings {
    fn gather(&mut self, oracle: &mut Oracle, table: &Table, settings: &Settings) -> Result<(), Halt> {
        oracle.states = table.states();
        oracle.begin()?;
        while table.label(START) != oracle.tree.label(ROOT) && self.failed.is_empty() {
            self.failed.extend(oracle.stands_twice(ROOT)?.then_some((None, ROOT)));
        }
        let (access, rng) = (Routes::within(table, START), &mut seeded(settings.seed, &[]));
        let (failed, mut shortened) = (&mut self.failed, 0);
        let has_failed = std::cell::Cell::new(!failed.is_empty());
        let mut note = |oracle: &mut Oracle, mut node: Node| {
            let blamed = |oracle: &Oracle, node| {
                let word = oracle.tree.word(node);
                let detour = first_detour(table, &access, &word);
                Some(table.arc(table.after(START, &word[..detour]), word[detour]))
            };
            if failed.values().any(|&known| known == node) {
                return Ok(true);
            }
            // A difference is reported only if it shows twice, whatever the budget leaves of it.
            if !oracle.stands_twice(node)? {
                return Ok(true);
            }
            let (first, outcome) = (node, shorten(oracle, table, &access, &mut node));
            let stands = outcome.and_then(|()| oracle.stands_twice(node));
            node = if matches!(stands, Ok(false)) { first } else { node };
            let depth = |node| oracle.tree.lineage(node).count();
            let known = failed.entry(blamed(oracle, node)).or_insert(node);
            *known = if depth(node) < depth(*known) { node } else { *known };
            shortened += 1;
            has_failed.set(true);
            stands.map(|_| failed.len() < MOST_FAILURES && shortened < MOST_SHORTENED)
        };
        let mut tester = Tester::new(table, &mut note);
        if !tester.tour(oracle, rng)? {
            return Ok(());
        }
        for level in 0..=settings.extra_states.unwrap_or(DEFAULT_EXTRA_STATES) {
            if !tester.level(oracle, level)? || has_failed.get() {
                break;
            }
            self.checked = Some(level);
            if level == 0 && (settings.extra_states.is_none() || settings.patience.is_some()) {
                let until = oracle.cost().saturating_add(settings.patience_with(table));
                if !tester.walk(oracle, &mut Bandit::default(), until, rng)? || has_failed.get() {
                    break;
                }
            }
        }
        Ok(())
    }
}

impl Failure {
    fn at(oracle: &Oracle, machine: &Machine, table: &Table, node: Node) -> Self {
        let (tree, signature, word) = (&oracle.tree, machine.signature(), oracle.tree.word(node));
        let name = |output: Symbol| oracle.outputs.name(output).to_owned();
        let expected = table.question(&word).steps.last().map_or(table.label(START), |step| step.1);
        let agreed = if machine.kind() == Kind::Mealy { tree.outputs(tree.parent(node)) } else { Vec::new() };
        let mut state: Option<StateId> = Some(machine.start());
        let guessed = word.iter().any(|&input| {
            let from = state;
            state = from.and_then(|from| machine.next(from, input));
            from.is_some_and(|from| machine.is_guess(from, input))
        });
        Self {
            string: signature.spell(&word),
            symbols: word.iter().map(|&input| signature.inputs().name(input).to_owned()).collect(),
            agreed: agreed.into_iter().map(name).collect(),
            expected: expected.map(name).unwrap_or_default(),
            observed: name(tree.output(node)),
            guessed,
        }
    }
}
