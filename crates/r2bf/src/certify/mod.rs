//! Proof that a network and a machine give the same output for every string of any length.
//!
//! A certificate is a set of boxes of network states for each machine state. The initial state lies in a box of the
//! start state. Each symbol maps each box into the boxes of the next state, with the machine's output all over the
//! image. Only `interval`, `image`, `claim` and `Cover::holds` need be right for that to be a proof.
//!
//! The searches for a proof and for a counterexample take turns. Each halves its resolution when that was too coarse,
//! and raises its allowance of work when that ran out. A step costs a few times what the network's own does, for each
//! symbol. An injected network needs about two steps for each state.

mod claim;
mod cover;
mod image;
mod interval;
mod prove;
mod refute;
#[cfg(test)]
mod tests;

use automata::{CompareError, Machine, MachineError, Predictor, Signature, run_with_unknowns, shortest_difference};
use base::{Budget, Symbol};
use serde::{Deserialize, Serialize};

use crate::Network;
use claim::Claim;

/// The finest resolution tried.
const FINEST: f64 = 1.0 / 65_536.0;
/// The most sides that an attempt's boxes may have together: half a gigabyte.
const MOST_SIDES: usize = 1 << 25;
/// Steps for each place that an attempt always has.
const STEPS_PER_PLACE: usize = 8;

/// How hard [`certify`] tries.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct CertifySettings {
    /// The most boxes or states that one attempt may move through the network, beyond a few for each machine state.
    pub max_steps: usize,
}

impl Default for CertifySettings {
    fn default() -> Self {
        Self { max_steps: 4_000_000 }
    }
}

/// What [`certify`] found.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Verdict {
    /// They agree on every string.
    Certified(Certificate),
    /// They differ on this string.
    Refuted(Refutation),
    /// Neither was shown before the budget or the steps ran out.
    Unknown,
}

/// The size of a proof that has been checked.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Certificate {
    /// The boxes of all machine states together.
    pub boxes: usize,
}

/// A string on which a network and a machine differ. It is short, but need not be the shortest.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Refutation {
    /// The symbols of both. The other fields refer to these.
    pub signature: Signature,
    /// The string.
    pub word: Vec<Symbol>,
    /// The network's output after it.
    pub network: Option<Symbol>,
    /// The machine's output after it.
    pub machine: Option<Symbol>,
}

/// Proves or refutes that `network`, run by its [reference evaluator](Network#the-reference-evaluator), gives the
/// output of `machine` for every string. Symbols are matched by name.
///
/// ```
/// use base::Budget;
/// use r2bf::{CertifySettings, InjectSettings, Verdict, certify, inject};
///
/// let [no_000, thirds] = [4, 6].map(|number| automata::tomita::language(number).unwrap());
/// let network = inject(&no_000, &InjectSettings::default())?.network;
/// let verdict = |machine| certify(&network, machine, &CertifySettings::default(), &Budget::unlimited());
/// assert!(matches!(verdict(&no_000)?, Verdict::Certified(_)));
/// assert!(matches!(verdict(&thirds)?, Verdict::Refuted(_)));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub fn certify(
    network: &Network,
    machine: &Machine,
    settings: &CertifySettings,
    budget: &Budget,
) -> Result<Verdict, CompareError> {
    if network.signature().kind() != machine.kind() {
        return Err(CompareError::Kinds(network.signature().kind(), machine.kind()));
    }
    let claim = Claim::new(network, machine)?;
    // A symbol that the network lacks makes it answer as a machine does after a missing arc.
    if let Some(difference) = shortest_difference(machine, &claim.machine)? {
        return Ok(refutation(network, machine, &difference.signature, &difference.word)?);
    }
    let mut searches = [(); 2].map(|()| Search::new(&claim, settings, budget));
    while searches.iter().any(|search| !search.is_over) && !budget.is_spent() {
        if let Some(certificate) = searches[0].try_once(prove::prove) {
            return Ok(Verdict::Certified(certificate));
        }
        if let Some(word) = searches[1].try_once(refute::refute) {
            return Ok(refutation(network, machine, network.signature(), &word)?);
        }
    }
    Ok(Verdict::Unknown)
}

/// Runs both afresh on `word`, which is in the symbols of `written_in`.
fn refutation(
    network: &Network,
    machine: &Machine,
    written_in: &Signature,
    word: &[Symbol],
) -> Result<Verdict, MachineError> {
    let signature = machine.signature().union(network.signature())?;
    let translated = |to: &Signature| {
        let symbols = written_in.inputs().translation_to(to.inputs());
        word.iter().map(move |symbol| symbols[symbol.index()])
    };
    let output = |predictor: &dyn Predictor| {
        let own = run_with_unknowns(predictor, translated(predictor.signature())).pop()??;
        signature.outputs().get(predictor.signature().outputs().name(own))
    };
    let (network, machine, word) = (output(network), output(machine), translated(&signature).flatten().collect());
    assert_ne!(network, machine, "a counterexample must tell network and machine apart");
    Ok(Verdict::Refuted(Refutation { signature, word, network, machine }))
}

/// Why an attempt gave no answer.
enum Setback {
    TooCoarse,
    OutOfWork,
}

/// The bounds of one try at a proof or a counterexample.
struct Attempt<'a> {
    /// The width below which network states are not told apart.
    resolution: f64,
    most_boxes: usize,
    steps_left: usize,
    budget: &'a Budget,
}

impl Attempt<'_> {
    fn take_step(&mut self) -> Result<(), Setback> {
        self.steps_left = self.steps_left.checked_sub(1).ok_or(Setback::OutOfWork)?;
        if self.budget.is_spent() { Err(Setback::OutOfWork) } else { Ok(()) }
    }
}

/// A series of attempts, each finer or longer than the last.
struct Search<'a> {
    claim: &'a Claim<'a>,
    budget: &'a Budget,
    resolution: f64,
    steps: usize,
    max_steps: usize,
    is_over: bool,
}

impl<'a> Search<'a> {
    fn new(claim: &'a Claim, settings: &CertifySettings, budget: &'a Budget) -> Self {
        let max_steps = settings.max_steps;
        Self { claim, budget, resolution: 1.0, steps: max_steps.min(1024), max_steps, is_over: false }
    }

    fn try_once<T>(&mut self, method: fn(&Claim, &mut Attempt) -> Result<T, Setback>) -> Option<T> {
        if self.is_over {
            return None;
        }
        let steps_left = self.steps.saturating_add(STEPS_PER_PLACE * self.claim.places());
        // Eight more sides stand for what a box costs beside its own.
        let most_boxes = steps_left.min(MOST_SIDES / (self.claim.network.neurons() + 8));
        match method(
            self.claim,
            &mut Attempt { resolution: self.resolution, most_boxes, steps_left, budget: self.budget },
        ) {
            Ok(found) => return Some(found),
            Err(Setback::TooCoarse) => {
                self.resolution /= 2.0;
                self.is_over = self.resolution < FINEST;
            }
            Err(Setback::OutOfWork) => {
                self.is_over = self.steps >= self.max_steps;
                self.steps = self.steps.saturating_mul(4).min(self.max_steps);
            }
        }
        None
    }
}
