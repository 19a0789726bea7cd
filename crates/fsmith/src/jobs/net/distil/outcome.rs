//! What distilling a network gives, and what to say of it.

use std::fmt::{self, Display};

use automata::{ACCEPT, Kind, Machine, MachineError, Predictor, REJECT, Signature, as_word, as_yes_or_no};
use base::Symbol;
use extract::Observed;
use serde::Serialize;

use super::{Band, Disagreement, DistilSettings, Proposer, StatePoint, fidelity};
use crate::words::{counted, percent, spelled};

const DISAGREEMENTS_KEPT: usize = 20;
const DISAGREEMENTS_SHOWN: usize = 5;
/// Below this fidelity, a machine does not describe the network.
const FAITHFUL: f64 = 0.95;

/// What [`distil`](super::distil) and [`distil_recording`](super::distil_recording) give.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Distilled {
    /// The machine, minimised. It is a DFA if the labels are yes and no, and otherwise a Moore machine.
    #[serde(skip)]
    pub machine: Machine,
    /// Its kind.
    pub kind: Kind,
    /// Its states.
    pub states: usize,
    /// Where it came from.
    pub method: Proposer,
    /// The number of clusters that gave the best machine of all clusterings.
    pub clusters: usize,
    /// The mean of the [bands' fidelities](Band::fidelity). None if there was no time, or no string, to measure it.
    pub fidelity: Option<f64>,
    /// The mean of their [plain fidelities](Band::plain_fidelity).
    pub plain_fidelity: Option<f64>,
    /// The fidelity by length.
    pub by_length: Vec<Band>,
    /// The shortest disagreements found, the shortest first.
    pub disagreements: Vec<Disagreement>,
    /// Every string up to this length was tried.
    pub exhaustive_length: Option<usize>,
    /// What a user should know and do. It is empty if all is well.
    pub advice: Vec<String>,
    /// The rounds of learning from disagreements.
    pub rounds: usize,
    /// Whether time ran out, or the run was interrupted, before the search was done.
    pub cut_short: bool,
    /// The seed.
    pub seed: u64,
    /// Some of the network's states, in the plane along which they vary most.
    #[serde(skip)]
    pub points: Vec<StatePoint>,
}

pub(super) struct Findings<'a> {
    /// A Moore machine with all the network's labels.
    pub machine: Machine,
    pub proposer: Proposer,
    pub seen: Vec<&'a Observed>,
    pub points: Vec<StatePoint>,
    pub clusters: usize,
    pub by_length: Vec<Band>,
    pub exhaustive_length: Option<usize>,
    pub rounds: usize,
    pub cut_short: bool,
}

impl Findings<'_> {
    pub fn conclude(self, settings: &DistilSettings) -> Result<Distilled, MachineError> {
        let (own, labels) = (&self.machine, self.machine.signature().outputs());
        let inputs = own.signature().inputs().clone();
        let (signature, renamed): (_, Vec<Symbol>) = match as_yes_or_no(labels.names()) {
            Some(meanings) => {
                (Signature::dfa(inputs), meanings.into_iter().map(|yes| if yes { ACCEPT } else { REJECT }).collect())
            }
            None => {
                let renamed = labels.translation_to(&labels.sorted()).into_iter().flatten().collect();
                (Signature::new(Kind::Moore, inputs, labels.sorted()), renamed)
            }
        };
        let name = |label: Symbol| signature.outputs().name(renamed[label.index()]).to_owned();
        let disagreement = |(word, label): (Vec<Symbol>, Symbol)| Disagreement {
            string: signature.spell(&word),
            symbols: word.iter().map(|&symbol| signature.inputs().name(symbol).to_owned()).collect(),
            network: name(label),
            machine: own.output(&word).map(name).unwrap_or_default(),
        };
        let found = fidelity::shortest(self.seen.iter().copied(), own, DISAGREEMENTS_KEPT);
        let disagreements = found.into_iter().map(disagreement).collect();
        let outputs = own.outputs().iter().map(|label| renamed[label.index()]).collect();
        let machine = Machine::new(signature, own.transitions().clone(), outputs)?;
        let mean = |figure: fn(&Band) -> f64| {
            let bands = &self.by_length;
            (!bands.is_empty()).then(|| bands.iter().map(figure).sum::<f64>() / bands.len() as f64)
        };
        Ok(Distilled {
            kind: machine.kind(),
            states: machine.state_count(),
            machine,
            method: self.proposer,
            clusters: self.clusters,
            fidelity: mean(|band| band.fidelity),
            plain_fidelity: mean(|band| band.plain_fidelity),
            advice: self.advice(),
            by_length: self.by_length,
            disagreements,
            exhaustive_length: self.exhaustive_length,
            rounds: self.rounds,
            cut_short: self.cut_short,
            seed: settings.seed,
            points: self.points,
        })
    }

    fn advice(&self) -> Vec<String> {
        let of_fidelity = match self.by_length.iter().position(|band| band.fidelity < FAITHFUL) {
            _ if self.machine.signature().outputs().len() == 1 => {
                Some("The network gave every string the same label. Check how its output is read.".to_owned())
            }
            None => None,
            Some(0) => Some(
                "No small machine was found that describes this network. A lower `simplicity=` gives a closer one."
                    .to_owned(),
            ),
            Some(band) => Some(format!(
                "The machine does not describe the network from length {} on. The network may count, which no finite \
                 machine does, or drift on strings longer than those it was trained on.",
                self.by_length[band].min_length
            )),
        };
        let of_time = self.cut_short.then_some("The run was stopped early, so more `time=` may give a better machine.");
        of_fidelity.into_iter().chain(of_time.map(str::to_owned)).collect()
    }
}

impl Display for Distilled {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (states, clusters) = (counted(self.states, "state"), counted(self.clusters, "cluster"));
        writeln!(f, "{} with {states}, found by {}. The best clustering has {clusters}.", self.kind, self.method)?;
        match self.fidelity {
            Some(fidelity) => {
                writeln!(f, "Fidelity on fresh strings: {}.\n  lengths  fidelity   plain", percent(fidelity))?
            }
            None => writeln!(f, "No fidelity: there was no time, or no string left, to measure it.")?,
        }
        for Band { min_length, max_length, fidelity, plain_fidelity } in &self.by_length {
            let lengths = format!("{min_length}-{max_length}");
            writeln!(f, "{lengths:>9}{:>10}{:>8}", percent(*fidelity), percent(*plain_fidelity))?;
        }
        match (self.disagreements.is_empty(), self.exhaustive_length) {
            (true, Some(length)) => {
                writeln!(f, "They agree on all strings up to length {length}, and all others tried.")?
            }
            (true, None) => writeln!(f, "They agree on all strings tried.")?,
            (false, _) => writeln!(f, "The shortest disagreements found:")?,
        }
        for Disagreement { string, network, machine, .. } in self.disagreements.iter().take(DISAGREEMENTS_SHOWN) {
            let string = spelled(string);
            writeln!(f, "  {string}  network {}, machine {}", as_word(network), as_word(machine))?;
        }
        self.advice.iter().try_for_each(|line| writeln!(f, "{line}"))
    }
}
