//! A whole run of learning: a hypothesis, tests until one fails, and a better hypothesis.

use automata::{Kind, Machine, Sample, Signature};
use base::{Symbol, seeded};
use serde::Serialize;

use crate::asking::Oracle;
use crate::error::Halt;
use crate::graph::{NONE, Node, is_pumped};
use crate::learner::{Bounds, Learner};
use crate::mend::Mender;
use crate::systems::is_no_answer;
use crate::table::{START, Table};
use crate::testing::{Bandit, Tester};
use crate::{Ending, Probe, ProbeError, Run, Settings, SystemError, passive};

const DEFAULT_BOUNDS: Bounds = Bounds { states: 2000, depth: 100 };
/// The strings that are tried on each hypothesis because another machine differs on them.
const TESTS_FROM_AN_ADVISER: usize = 4;
/// Unless a level is named, the suite for one further state is run if it costs at most this many times the patience, and
/// no more than the second figure.
const SUITE_FOR_PATIENCE: u64 = 4;
const MOST_UNASKED_SUITE: u64 = 500_000;

/// What [`Probe::learn`] gives.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Learned {
    /// The best machine so far. Arcs that no answer bears out are marked as guesses.
    #[serde(skip)]
    pub machine: Machine,
    /// Its size.
    pub states: usize,
    /// Whether it gives every answer of the system, and was being tested when the run ended.
    pub is_settled: bool,
    /// What had been spent when it last changed. The rest of the cost is testing that found nothing.
    pub cost_at_last_change: u64,
    /// The string that leads to the deepest state found, if the system seems [not finite](Ending::NotFinite), or if the
    /// run ended early and that string is a sign of it.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub deepest_string: Option<String>,
    /// The cost, and what the testing is worth.
    #[serde(flatten)]
    pub run: Run,
}

impl Probe<'_> {
    /// Learns a machine with the kind and the inputs of `signature`.
    ///
    /// A system that fails midway still gives the best machine so far, with the [error](Run::error).
    pub fn learn(self, signature: &Signature) -> Result<Learned, ProbeError> {
        let (settings, hint, traces) = (self.settings.clone(), self.hint, self.traces);
        let kinds = [("hint", hint.map(Machine::kind)), ("traces", traces.map(|log| log.signature().kind()))];
        if let Some((name, Some(kind))) = kinds.into_iter().find(|it| it.1.is_some_and(|kind| kind != signature.kind()))
        {
            let own = signature.kind();
            return Err(ProbeError::Unsuitable(format!(
                "`{name}=` is for a {kind}, and a {own} is to be learned; check `kind=`"
            )));
        }
        let (oracle, mut course, halt) = self.drive(signature, |oracle| {
            let mut course = Course::new(oracle, &settings);
            let outcome = course.begin(oracle, hint, traces).and_then(|()| course.pursue(oracle));
            (course, outcome)
        })?;
        check_answered(&oracle)?;
        let (table, is_settled) = course.best(&oracle, halt.as_ref().map_or(Ending::Finished, Halt::ending));
        let machine = finished(&oracle, &table)?;
        let deepest = oracle.tree.word(course.learner.deepest(&oracle.tree));
        let is_endless = halt.as_ref().is_some_and(|halt| halt.ending() == Ending::NotFinite || is_pumped(&deepest));
        let deepest_string = is_endless.then(|| signature.spell(&deepest));
        let cost_at_last_change = if is_settled { course.changed_at } else { oracle.spent() };
        let mut run = Run::of(oracle, halt, course.checked.filter(|_| is_settled));
        run.warnings.extend(course.warnings);
        Ok(Learned { states: machine.state_count(), machine, is_settled, cost_at_last_change, deepest_string, run })
    }
}

/// Where a run stands.
struct Course<'a> {
    settings: &'a Settings,
    /// The hint, for as long as changing its arcs explains the answers.
    mender: Option<Mender>,
    learner: Learner,
    /// Machines that may know of states which the hypothesis lacks.
    advisers: Vec<Table>,
    bandit: Bandit,
    hypothesis: Option<Table>,
    /// The cost when the hypothesis last changed, and the rounds of testing so far.
    changed_at: u64,
    rounds: u64,
    /// The level of the complete suite that the hypothesis has passed.
    checked: Option<usize>,
    warnings: Vec<String>,
}

impl<'a> Course<'a> {
    fn new(oracle: &Oracle, settings: &'a Settings) -> Self {
        let bounds = settings.max_states.map_or(DEFAULT_BOUNDS, |states| Bounds { states, depth: usize::MAX });
        Self {
            settings,
            mender: None,
            learner: Learner::new(&oracle.tree, bounds),
            advisers: Vec::new(),
            bandit: Bandit::default(),
            hypothesis: None,
            changed_at: 0,
            rounds: 0,
            checked: None,
            warnings: Vec::new(),
        }
    }

    fn begin(&mut self, oracle: &mut Oracle, hint: Option<&Machine>, traces: Option<&Sample>) -> Result<(), Halt> {
        if let Some(hint) = hint {
            let inputs = oracle.signature().inputs().clone();
            if inputs.names().iter().all(|name| hint.signature().inputs().get(name).is_none()) {
                self.warnings.push("the hint has none of these inputs, so it is of no help".to_owned());
            }
            let table = Table::of(&extract::minimise(hint), &inputs, &mut oracle.outputs)?;
            if table.is_complete() {
                self.mender = Some(Mender::new(table));
            } else {
                self.advisers.push(table);
            }
        }
        if let Some(traces) = traces {
            let unused = oracle.absorb(traces)?;
            let remedy = match oracle.tree.has_labels() {
                true => "have another input, or a prefix without a label",
                false => "come at or after an input that is not among `inputs=`",
            };
            self.warnings
                .extend((unused > 0).then(|| format!("answers in `traces=` that {remedy} were left out ({unused})")));
            self.advisers.extend(passive::best_of(oracle, Vec::new(), self.settings.seed, oracle.clock()));
        }
        oracle.begin()
    }

    fn pursue(&mut self, oracle: &mut Oracle) -> Result<(), Halt> {
        let mut has_passed = false;
        loop {
            let table = self.next_hypothesis(oracle)?;
            // Votes that were cast during the tests may have replaced an answer, so even a pass is checked once more.
            if self.hypothesis.as_ref() != Some(&table) {
                tracing::info!("a hypothesis of {} states, at a cost of {}", table.states(), oracle.cost());
                (self.hypothesis, self.changed_at, self.checked) = (Some(table.clone()), oracle.cost(), None);
            } else if has_passed {
                return Ok(());
            }
            oracle.states = table.states();
            has_passed = self.test(oracle, &table)?;
        }
    }

    /// A minimal table that gives every answer so far.
    fn next_hypothesis(&mut self, oracle: &mut Oracle) -> Result<Table, Halt> {
        if let Some(mender) = &mut self.mender {
            if mender.mend(oracle)? {
                return Ok(mender.table.minimised(oracle.signature())?);
            }
            tracing::info!("changing the hint's arcs does not explain the answers, so its states are looked for anew");
            self.advisers.extend(self.mender.take().map(|mender| mender.table));
        }
        Ok(self.learner.hypothesis(oracle)?.minimised(oracle.signature())?)
    }

    /// Whether `table` passes all stages of testing, from the likeliest to find something to the least.
    fn test(&mut self, oracle: &mut Oracle, table: &Table) -> Result<bool, Halt> {
        self.rounds += 1;
        let (rng, mut stop) = (&mut seeded(self.settings.seed, &[self.rounds]), |_: &mut Oracle, _| Ok(false));
        let mut tester = Tester::new(table, &mut stop);
        for adviser in &self.advisers {
            if !tester.consult(oracle, adviser, TESTS_FROM_AN_ADVISER)? {
                return Ok(false);
            }
        }
        if !tester.climb(oracle)? {
            return Ok(false);
        }
        // Where the learner has asked about every arc from the start, a tour has nothing left to show.
        if !self.learner.is_direct() && !tester.tour(oracle, rng)? {
            return Ok(false);
        }
        let patience = self.settings.patience_with(table);
        let until = oracle.cost().saturating_add(patience);
        if !tester.walk(oracle, &mut self.bandit, until, rng)? {
            return Ok(false);
        }
        let allowance = patience.saturating_mul(SUITE_FOR_PATIENCE).min(MOST_UNASKED_SUITE);
        let is_cheap = || tester.suite.is_level_one_within(allowance);
        for level in
            self.settings.extra_states.or_else(|| is_cheap().then_some(1)).into_iter().flat_map(|most| 0..=most)
        {
            if !tester.level(oracle, level)? {
                return Ok(false);
            }
            self.checked = Some(level);
        }
        Ok(true)
    }

    /// The best table that needs no further question, and whether it is a hypothesis that no answer has refuted.
    fn best(&mut self, oracle: &Oracle, ending: Ending) -> (Table, bool) {
        let stands = |table: &Table| match ending {
            Ending::Finished => true,
            // Its states may be no more than runs of luck.
            Ending::NotDeterministic => false,
            _ => !is_refuted(oracle, table),
        };
        if let Some(table) = self.hypothesis.take_if(|table| stands(table)) {
            return (table, true);
        }
        let guess = match &self.mender {
            Some(mender) => mender.table.clone(),
            None => self.learner.best_guess(&oracle.tree),
        };
        // Where little has been asked, the score would prefer a smaller machine to the hint, for no good reason.
        if self.mender.is_some() {
            return (guess, false);
        }
        let tables = [guess.clone()].into_iter().chain(self.hypothesis.take()).collect();
        (passive::best_of(oracle, tables, self.settings.seed, oracle.clock()).unwrap_or(guess), false)
    }
}

/// Whether some answer that is not in doubt differs from the table's.
fn is_refuted(oracle: &Oracle, table: &Table) -> bool {
    let (tree, states) = (&oracle.tree, table.states_of(&oracle.tree));
    let is_first_wrong =
        |node: Node| states[node as usize] == NONE && (node == 0 || states[tree.parent(node) as usize] != NONE);
    (0..tree.len() as Node).any(|node| is_first_wrong(node) && oracle.is_confirmed(node))
}

fn check_answered(oracle: &Oracle) -> Result<(), ProbeError> {
    let tree = &oracle.tree;
    let names = || {
        (0..tree.len() as Node).filter(|&node| tree.votes(node) > 0).map(|node| oracle.outputs.name(tree.output(node)))
    };
    let Some(first) = names().next() else {
        return Err(ProbeError::Unsuitable(
            "the run ended before the first answer; give it more `time=` or `budget=`, and check that any `greeting=` \
             is no more than the lines that the system writes"
                .to_owned(),
        ));
    };
    if !tree.has_labels() && is_no_answer(first) && names().all(|name| name == first) {
        let remedy =
            "check that it runs, and writes and flushes a line for each input; `verbose=true` shows its errors";
        return Err(SystemError::new(format!("the system gave {first} for every input"), remedy).into());
    }
    Ok(())
}

/// The machine with just the outputs that it gives, sorted, and with its guesses marked.
fn finished(oracle: &Oracle, table: &Table) -> Result<Machine, ProbeError> {
    let (tree, signature) = (&oracle.tree, oracle.signature());
    let (mut is_used, mut states) = (vec![false; table.targets.len()], vec![START]);
    for node in 1..tree.len() as Node {
        let arc = table.arc(states[tree.parent(node) as usize], tree.input(node));
        is_used[arc] = true;
        states.push(table.targets[arc]);
    }
    let mut outputs = base::Alphabet::default();
    let own: &[Symbol] = table.labels.as_ref().unwrap_or(&table.outputs);
    own.iter().try_for_each(|&output| outputs.intern(signature.outputs().name(output)).map(drop))?;
    let tidy =
        Signature::new(signature.kind(), signature.inputs().clone(), outputs.sorted()).written_as(signature.split());
    let machine =
        table.to_machine(signature)?.with_guesses(|state, input| !is_used[table.arc(state.index() as Node, input)]);
    Ok(extract::minimise(&if tidy.kind() == Kind::Dfa { machine } else { machine.translated(&tidy)? }))
}
