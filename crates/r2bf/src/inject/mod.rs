//! A machine as a network, by sections 4.1 and 4.2 of the paper: a unit detects each arc, and each neuron is the OR of
//! the arcs after which it is high. Time and size are linear in the arcs, times the neurons under full feedback.

mod codes;
mod labelled;
#[cfg(test)]
pub(crate) mod tests;

use automata::{Kind, Machine};
use base::limits::Limit;
use base::{LimitError, SettingError};
use serde::{Deserialize, Serialize};

use crate::network::{NETWORK_NUMBERS, code_length};
use crate::theory::{OrWeights, Threshold};
use crate::{InputCentre, Network, NetworkError, Output, Source, Unit, Wiring};
use codes::Codes;
pub(crate) use labelled::Labelled;

const ONE_HOT_NUMBERS: Limit =
    Limit::new(NETWORK_NUMBERS.most(), "weights and centres in a network", "inject a smaller machine");
const FULL_NUMBERS: Limit = Limit::new(
    NETWORK_NUMBERS.most(),
    "weights and centres in a full-feedback network",
    "use the r2bf1 wiring, whose units read one neuron each",
);

/// How a machine becomes a network.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct InjectSettings {
    /// One-hot states in R²BF1, or binary codes with full feedback.
    pub wiring: Wiring,
    /// The logical threshold ρ. By default it is chosen from the largest fan-in.
    pub rho: Option<f64>,
}

/// An injected network, and the numbers chosen for it.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Injection {
    /// The network. It passes [`Threshold::admit`].
    pub network: Network,
    /// ρ.
    pub threshold: Threshold,
    /// σ: the middle of Theorem 2's range.
    pub width: f64,
    /// The weights of every neuron.
    pub weights: OrWeights,
    /// The most inputs of a sigmoid neuron.
    pub neuron_fan_in: usize,
    /// The inputs of a unit.
    pub unit_fan_in: usize,
}

/// Why a machine cannot be injected.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[non_exhaustive]
pub enum InjectError {
    /// ρ is no threshold at all.
    #[error(transparent)]
    Setting(#[from] SettingError),
    /// ρ breaks (14).
    #[error(
        "rho = {rho} is too large: a neuron has {fan_in} inputs, so it computes their OR only if rho is below \
         1/{}; use rho = {suitable}, or leave it unset", fan_in + 1
    )]
    NoWeights {
        /// The ρ asked for.
        rho: f64,
        /// The most inputs of a neuron.
        fan_in: usize,
        /// A ρ that works.
        suitable: f64,
    },
    /// ρ leaves (15) with no solution.
    #[error(
        "rho = {rho} is too large: no width makes a unit with {fan_in} inputs detect one vertex; \
         use rho = {suitable}, or leave it unset"
    )]
    NoWidth {
        /// The ρ asked for.
        rho: f64,
        /// The inputs of a unit.
        fan_in: usize,
        /// A ρ that works.
        suitable: f64,
    },
    /// A Moore or Mealy machine lacks an arc.
    #[error(
        "state {state:?} has no arc on {symbol:?}, after which a {kind} gives no output, but a network always gives \
         one; add the missing arcs"
    )]
    MissingArc {
        /// The machine's kind.
        kind: Kind,
        /// The state's name.
        state: String,
        /// The symbol's name.
        symbol: String,
    },
    /// The network would be too large.
    #[error(transparent)]
    Limit(#[from] LimitError),
    /// The parts make no network, as when the machine has no outputs.
    #[error(transparent)]
    Network(#[from] NetworkError),
}

/// Builds a network that gives the output of `machine` for every string.
///
/// ```
/// use automata::{Predictor, tomita};
/// use base::Symbol;
///
/// let machine = tomita::language(5).unwrap();
/// let network = r2bf::inject(&machine, &Default::default())?.network;
/// let word = vec![Symbol::new(1); 10_001];
/// assert_eq!(network.output(&word), machine.output(&word));
/// # Ok::<(), r2bf::InjectError>(())
/// ```
pub fn inject(machine: &Machine, settings: &InjectSettings) -> Result<Injection, InjectError> {
    let asked = settings.rho.map(Threshold::new).transpose()?;
    check_arcs(machine)?;
    let (signature, is_full) = (machine.signature(), settings.wiring == Wiring::Full);
    let limit = if is_full { FULL_NUMBERS } else { ONE_HOT_NUMBERS };
    limit.check(Labelled::most_arcs(machine))?;
    let labelled = Labelled::of(machine);
    let codes = if is_full { Codes::binary(signature, &labelled) } else { Codes::one_hot(signature, &labelled) };
    // An arc to the code of all zeros raises no neuron, and so needs no unit.
    let arcs = || labelled.transitions.arcs().filter(|&(_, _, to)| !codes.high(to).is_empty());

    let read = if is_full { codes.neurons } else { 1 };
    let mut fan_ins = vec![0; codes.neurons];
    arcs().flat_map(|(_, _, to)| codes.high(to)).for_each(|&neuron| fan_ins[neuron] += 1);
    let layers = (codes.outputs.len() + 2) * codes.neurons;
    limit.check(layers + arcs().count() * (read + 2) + fan_ins.iter().sum::<usize>())?;
    let neuron_fan_in = fan_ins.into_iter().chain(codes.outputs.iter().map(Vec::len)).fold(1, usize::max);
    let unit_fan_in = code_length(signature.inputs().len()) + read;
    let (threshold, weights, width) = choose(asked, neuron_fan_in, unit_fan_in)?;

    let units = arcs().map(|(from, symbol, to)| {
        let (source, centre) = match is_full {
            true => (Source::All, codes.spread(codes.high(from), 1.0)),
            false => (Source::Neuron(from.index()), vec![1.0]),
        };
        let links = codes.high(to).iter().map(|&neuron| (neuron, weights.weight)).collect();
        Unit::new(InputCentre::Symbol(symbol), source, centre, width, links)
    });
    let outputs = codes.outputs.iter().map(|neurons| Output::new(weights.bias, codes.spread(neurons, weights.weight)));
    let (initial, biases) =
        (codes.spread(codes.high(labelled.transitions.start()), 1.0), vec![weights.bias; codes.neurons]);
    let network = Network::new(signature.clone(), initial, biases, units.collect(), outputs.collect())?;
    Ok(Injection { network, threshold, width, weights, neuron_fan_in, unit_fan_in })
}

fn check_arcs(machine: &Machine) -> Result<(), InjectError> {
    let (kind, transitions) = (machine.kind(), machine.transitions());
    if kind == Kind::Dfa {
        return Ok(());
    }
    for state in transitions.reachable() {
        if let Some(symbol) = transitions.symbols().find(|&symbol| machine.next(state, symbol).is_none()) {
            let symbol = machine.signature().inputs().name(symbol).to_owned();
            return Err(InjectError::MissingArc { kind, state: machine.state_name(state), symbol });
        }
    }
    Ok(())
}

/// ρ, the weights (9), and a width within (15).
fn choose(
    asked: Option<Threshold>,
    neuron_fan_in: usize,
    unit_fan_in: usize,
) -> Result<(Threshold, OrWeights, f64), InjectError> {
    let suitable = Threshold::suiting(neuron_fan_in, unit_fan_in);
    let threshold = asked.unwrap_or(suitable);
    let (rho, suitable, widths) = (threshold.get(), suitable.get(), threshold.widths(unit_fan_in));
    let weights =
        threshold.or_weights(neuron_fan_in).ok_or(InjectError::NoWeights { rho, fan_in: neuron_fan_in, suitable })?;
    if widths.is_empty() {
        return Err(InjectError::NoWidth { rho, fan_in: unit_fan_in, suitable });
    }
    Ok((threshold, weights, widths.start().midpoint(*widths.end())))
}
