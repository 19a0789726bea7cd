//! Building a network that behaves as a machine.

use std::fmt::{self, Display};

use automata::Machine;
use r2bf::{InjectError, InjectSettings, Injection, Network};
use serde::Serialize;

use crate::files::minimising_advice;
use crate::jobs::JobError;

/// What [`inject`] gives.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Injected {
    /// The network.
    #[serde(skip)]
    pub network: Network,
    /// Its state neurons.
    pub neurons: usize,
    /// Its radial units.
    pub units: usize,
    /// The most inputs of a neuron.
    pub fan_in: usize,
    /// The logical threshold.
    pub rho: f64,
    /// The width of each unit.
    pub width: f64,
    /// The weight from a unit to a neuron.
    pub weight: f64,
    /// The bias of each neuron.
    pub bias: f64,
}

/// The network of `machine`.
///
/// ```
/// let injected = fsmith::jobs::net::inject(&fsmith::automata::tomita::language(4).unwrap(), &Default::default())?;
/// assert_eq!(injected.neurons, 4);
/// # Ok::<(), fsmith::jobs::JobError>(())
/// ```
pub fn inject(machine: &Machine, settings: &InjectSettings) -> Result<Injected, JobError> {
    let with_advice = |error| match (&error, minimising_advice(machine)) {
        (InjectError::Limit(_), Some(advice)) => JobError::Unsuitable(format!("{error}{advice}")),
        _ => JobError::Inject(error),
    };
    let Injection { network, threshold, width, weights, neuron_fan_in: fan_in, .. } =
        r2bf::inject(machine, settings).map_err(with_advice)?;
    let (neurons, units, rho) = (network.neurons(), network.units().len(), threshold.get());
    Ok(Injected { network, neurons, units, fan_in, rho, width, weight: weights.weight, bias: weights.bias })
}

impl Display for Injected {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { neurons, units, fan_in, rho, width, weight, bias, .. } = self;
        writeln!(f, "Neurons: {neurons}. Units: {units}. Largest fan-in: {fan_in}.")?;
        writeln!(f, "rho {rho}, width {width:.4}, weight {weight:.4}, bias {bias:.4}")
    }
}
