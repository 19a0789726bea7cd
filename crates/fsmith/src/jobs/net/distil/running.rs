//! Distilling a network that can be asked about any string.

use automata::{Kind, Machine, Signature, generate, shortest_difference};
use base::{Alphabet, Budget, SettingError};
use extract::{Batched, Clusters, Observed, Vectors};

use super::fidelity::{self, Band, LABEL_QUOTA};
use super::field::{Candidate, Field, MOST_VECTORS, Proposer};
use super::outcome::Findings;
use super::strings::{Drawer, Word, tree_of};
use super::{DistilSettings, Distilled};
use crate::jobs::JobError;
use crate::words::counted;

/// The share of the time that is not kept for measuring the result, and the share of that for one batch of strings.
const SEARCH_TIME: f64 = 0.75;
const BATCH_TIME: f64 = 0.25;
/// How many times longer than the strings that choose a machine are those that test it.
const LONG: usize = 4;
const MOST_ROUNDS: usize = 4;
/// The machines with no known fault that are tested in a round, and the others that each is told apart from.
const RIVALS_TESTED: usize = 4;
const DISAGREEMENTS_LEARNED: usize = 200;
/// The distances within which exploring takes two states for one, as shares of the spread of all states.
const RADII: [f64; 3] = [0.4, 0.1, 0.001];
const MOST_EXPLORED: usize = 1000;
/// The most states squared times symbols in an exploration.
const EXPLORING_WORK: usize = 20_000_000;
/// All strings of the lengths that have no more than this many are tried for the shortest disagreements.
const ALL_STRINGS: usize = 1 << 14;

/// The small machine that `network` behaves as, over the symbols `inputs`. `progress` is told of each stage.
///
/// ```
/// use fsmith::base::{Alphabet, Budget, Symbol};
/// use fsmith::extract::{Batched, NetworkError};
///
/// /// One number, whose sign flips on each `1`.
/// struct Parity(Alphabet);
///
/// impl Batched for Parity {
///     fn initial_state(&self) -> Vec<f64> {
///         vec![1.0]
///     }
///     fn step(&mut self, states: &[f64], symbol: Symbol) -> Result<Vec<f64>, NetworkError> {
///         Ok(states.iter().map(|x| (3.0 * x).tanh() * [1.0, -1.0][symbol.index()]).collect())
///     }
///     fn outputs(&mut self, states: &[f64]) -> Result<Vec<Symbol>, NetworkError> {
///         Ok(states.iter().map(|&x| Symbol::new(usize::from(x > 0.0))).collect())
///     }
///     fn labels(&self) -> &Alphabet {
///         &self.0
///     }
/// }
///
/// let (mut network, inputs) = (Parity(Alphabet::binary()), Alphabet::binary());
/// let found = fsmith::jobs::net::distil(&mut network, &inputs, &Default::default(), &Budget::unlimited(), &|_| {})?;
/// assert_eq!((found.states, found.fidelity), (2, Some(1.0)));
/// # Ok::<(), fsmith::jobs::JobError>(())
/// ```
pub fn distil(
    network: &mut dyn Batched,
    inputs: &Alphabet,
    settings: &DistilSettings,
    budget: &Budget,
    progress: &dyn Fn(&str),
) -> Result<Distilled, JobError> {
    settings.check()?;
    let shortest = settings.min_length;
    SettingError::require(shortest <= settings.max_length, "min_length", shortest, "at most `max_length=`")?;
    SettingError::require(!inputs.is_empty(), "alphabet", "empty", "a list of at least one symbol")?;
    let budget = budget.capped(settings.time);
    let search = budget.share(SEARCH_TIME);
    let drawer = Drawer::new(inputs.len(), settings.seed);
    let mut run = Run { network, inputs, settings, drawer, progress, seen: Vec::new(), tested: Vec::new() };

    progress("running the network");
    let words = [(); 2].map(|()| run.drawer.uniform(0..=settings.max_length, settings.strings));
    let tree = tree_of(inputs, &words[0])?;
    let mut vectors = Vectors::wanted(&tree, MOST_VECTORS);
    let studied = Observed::run(run.network, tree, Some(&mut vectors), &search.share(BATCH_TIME))?;
    let (empty_label, studied) = (studied.labels[0], fidelity::from_length(studied, shortest));
    let judge = run.observe(&words[1], &search.share(BATCH_TIME))?;
    let mut clusters = Clusters::new(&studied.tree, vectors)
        .ok_or_else(|| JobError::unsuitable("the run ended before the network's first step; give it more `time=`"))?;

    progress("clustering its states");
    let (mut field, spread) = (Field::new(run.signature(), judge, settings, &search)?, clusters.spread());
    field.empty_label = empty_label;
    let clustering = field.cluster(&mut clusters, &studied)?;
    run.explore(&mut field, spread, &search.share(BATCH_TIME))?;
    let (chosen, rounds) = run.refine(&mut field, &studied, words, &search)?;
    let cut_short = search.is_spent();

    progress("measuring the fidelity");
    let machine = field.current(&chosen.machine)?;
    let by_length = run.measure(&machine, &budget)?;
    let exhaustive_length = run.try_all_strings(&budget)?;
    field.signature = run.signature();
    let findings = Findings {
        machine: field.current(&machine)?,
        proposer: chosen.proposer,
        seen: run.seen.iter().chain([&studied, &field.judge.observed]).collect(),
        points: super::plot::points(&clusters, &clustering, &studied, &machine),
        clusters: clustering.count,
        by_length,
        exhaustive_length,
        rounds,
        cut_short,
    };
    Ok(findings.conclude(settings)?)
}

struct Run<'a> {
    network: &'a mut dyn Batched,
    inputs: &'a Alphabet,
    settings: &'a DistilSettings,
    drawer: Drawer,
    progress: &'a dyn Fn(&str),
    /// What the tests have shown.
    seen: Vec<Observed>,
    tested: Vec<Machine>,
}

impl Run<'_> {
    fn signature(&self) -> Signature {
        Signature::new(Kind::Moore, self.inputs.clone(), self.network.labels().clone())
    }

    fn observe(&mut self, words: &[Word], budget: &Budget) -> Result<Observed, JobError> {
        let observed = Observed::run(self.network, tree_of(self.inputs, words)?, None, budget)?;
        Ok(fidelity::from_length(observed, self.settings.min_length))
    }

    fn explore(&mut self, field: &mut Field, spread: f64, budget: &Budget) -> Result<(), JobError> {
        let (symbols, most) = (self.inputs.len(), MOST_EXPLORED.min((EXPLORING_WORK / self.inputs.len()).isqrt()));
        for radius in RADII.map(|share| share * spread) {
            let Some((arcs, labels)) = extract::explore(self.network, symbols, radius, most, budget)? else { break };
            field.signature = self.signature();
            field.propose(&Machine::new(self.signature(), arcs, labels)?, Proposer::Exploration)?;
        }
        Ok(())
    }

    /// Tests the best machine, and learns again with the strings on which it failed, until it stays the best.
    ///
    /// `words` are those that were studied, and those of the judge. Gives the machine, and the rounds that it took.
    fn refine(
        &mut self,
        field: &mut Field,
        first: &Observed,
        [mut lessons, mut exams]: [Vec<Word>; 2],
        budget: &Budget,
    ) -> Result<(Candidate, usize), JobError> {
        let (longest, count) = (self.settings.max_length, self.settings.strings / 4);
        field.prune()?;
        if let Some(faultless) = self.faultless(field, first, budget)? {
            return Ok((faultless, 0));
        }
        field.learn_from_short(first)?;
        field.prune()?;
        for round in 1..=MOST_ROUNDS {
            let before = field.choice().machine;
            (self.progress)(&format!("round {round}; best so far: {}", counted(before.state_count(), "state")));
            self.test(&before, Vec::new(), budget)?;
            let mut failures: Vec<Word> = fidelity::failures(self.seen.iter(), &before, DISAGREEMENTS_LEARNED);
            failures = failures.into_iter().map(|word| self.drawer.continued(word)).collect();
            lessons.extend([failures, self.drawer.covering(&before, count)].concat());
            lessons.extend(self.drawer.guided(&before, 0..=longest, count));
            exams.extend(self.drawer.guided(&before, 0..=longest, count));
            let (studied, judge) = (self.observe(&lessons, budget)?, self.observe(&exams, budget)?);
            if budget.is_spent() {
                return Ok((field.choice(), round));
            }
            field.signature = self.signature();
            field.rejudge(judge);
            field.learn(&studied, usize::MAX)?;
            field.prune()?;
            if let Some(faultless) = self.faultless(field, &studied, budget)? {
                return Ok((faultless, round));
            }
            if field.choice().machine == before {
                return Ok((field.choice(), round));
            }
        }
        Ok((field.choice(), MOST_ROUNDS))
    }

    /// The smallest machine that no test tells from the network. It wins, however rare the strings that need its states.
    fn faultless(&mut self, field: &Field, studied: &Observed, budget: &Budget) -> Result<Option<Candidate>, JobError> {
        let most = self.settings.max_states.unwrap_or(usize::MAX);
        let mut rivals: Vec<&Candidate> =
            field.candidates.iter().filter(|it| it.error == 0.0 && it.machine.state_count() <= most).collect();
        rivals.sort_by_key(|rival| std::cmp::Reverse(rival.machine.state_count()));
        let stands = |seen: &[Observed], rival: &Candidate| {
            seen.iter().chain([studied]).all(|observed| !observed.disputed(&rival.machine).contains(&true))
        };
        for _ in 0..RIVALS_TESTED {
            rivals.retain(|rival| stands(&self.seen, rival));
            let Some(smallest) = rivals.pop() else { break };
            let (machine, mut words) = (field.current(&smallest.machine)?, Vec::new());
            for rival in &rivals {
                words.extend(shortest_difference(&machine, &field.current(&rival.machine)?)?.map(|found| found.word));
            }
            self.test(&smallest.machine, words, budget)?;
            if !budget.is_spent() && stands(&self.seen, smallest) {
                return Ok(Some(smallest.clone()));
            }
        }
        Ok(None)
    }

    /// Asks about `words`, and about strings that are likely to show a fault of `machine` or of the network.
    fn test(&mut self, machine: &Machine, mut words: Vec<Word>, budget: &Budget) -> Result<(), JobError> {
        if !self.tested.contains(machine) {
            let (long, count) = (LONG * self.settings.max_length, self.settings.strings / 16);
            words.extend(self.drawer.covering(machine, 8 * count));
            words.extend(self.drawer.uniform(long..=long, count));
            words.extend(self.drawer.guided(machine, 0..=long, 2 * count));
            words.extend(self.drawer.stretched(machine, long, count));
            self.tested.push(machine.clone());
        }
        let observed = self.observe(&words, budget)?;
        self.seen.push(observed);
        Ok(())
    }

    fn measure(&mut self, machine: &Machine, budget: &Budget) -> Result<Vec<Band>, JobError> {
        let long = LONG * self.settings.max_length;
        let words = self.drawer.uniform(long..=long, self.settings.strings / 2);
        let (random, mut bands) = (self.observe(&words, &budget.share(0.5))?, Vec::new());
        for lengths in fidelity::bands(self.settings.min_length, long) {
            let count = LABEL_QUOTA * machine.signature().outputs().len().min(4);
            let words = self.drawer.balanced(machine, lengths.clone(), count);
            let guided = self.observe(&words, budget)?;
            bands.extend(Band::of(machine, lengths, &random, Some((&guided, &words))));
            self.seen.push(guided);
        }
        self.seen.push(random);
        Ok(bands)
    }

    /// Gives the length up to which it did.
    fn try_all_strings(&mut self, budget: &Budget) -> Result<Option<usize>, JobError> {
        let (symbols, long) = (self.inputs.len(), LONG * self.settings.max_length);
        let is_within = |&length: &usize| symbols.saturating_pow(length as u32) <= ALL_STRINGS;
        let length = (0..=long).take_while(is_within).last().unwrap_or(0);
        let observed = self.observe(&Vec::from_iter(generate::all_words(symbols, length..=length)), budget)?;
        self.seen.push(observed);
        Ok((!budget.is_spent()).then_some(length))
    }
}
