//! The weights and widths with which neurons and units compute Boolean functions: the paper's Theorems 1 to 3.

use std::fmt::{self, Display};

use base::SettingError;
use r2bf::Network;
use r2bf::theory::Threshold;
use serde::Serialize;

/// What [`bounds`] gives. A weight or a width is None where none exists.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Bounds {
    /// The logical threshold.
    pub rho: f64,
    /// The inputs of a neuron or a unit.
    pub fan_in: usize,
    /// The threshold must be below this.
    pub rho_limit: f64,
    /// The weight with which a neuron computes the OR of its inputs.
    pub weight: Option<f64>,
    /// Its bias.
    pub bias: Option<f64>,
    /// The least width with which a unit detects one vertex.
    pub min_width: Option<f64>,
    /// The greatest.
    pub max_width: Option<f64>,
    /// The most inputs that a neuron may have at this threshold.
    pub max_neuron_fan_in: usize,
    /// The most that a unit may have.
    pub max_unit_fan_in: usize,
    /// Whether the network's weights are admissible, if one was given.
    pub admissible: Option<bool>,
    #[serde(skip)]
    fault: Option<String>,
}

/// The bounds at the threshold `rho`, and whether `network` keeps to them.
///
/// ```
/// assert!(fsmith::jobs::net::bounds(0.1, 2, None)?.hold());
/// assert!(!fsmith::jobs::net::bounds(0.4, 2, None)?.hold());
/// # Ok::<(), fsmith::base::SettingError>(())
/// ```
pub fn bounds(rho: f64, fan_in: usize, network: Option<&Network>) -> Result<Bounds, SettingError> {
    SettingError::require(fan_in >= 1, "fan_in", fan_in, "at least 1")?;
    let threshold = Threshold::new(rho)?;
    let (weights, admission) = (threshold.or_weights(fan_in), network.map(|network| threshold.admit(network)));
    let widths = Some(threshold.widths(fan_in)).filter(|widths| !widths.is_empty());
    let (min_width, max_width) = widths.map(|widths| widths.into_inner()).unzip();
    Ok(Bounds {
        rho,
        fan_in,
        rho_limit: Threshold::limit(fan_in),
        weight: weights.map(|or| or.weight),
        bias: weights.map(|or| or.bias),
        min_width,
        max_width,
        max_neuron_fan_in: threshold.most_neuron_inputs(),
        max_unit_fan_in: threshold.most_unit_inputs(),
        admissible: admission.as_ref().map(Result::is_ok),
        fault: admission.and_then(Result::err).map(|fault| fault.to_string()),
    })
}

impl Bounds {
    /// Whether weights and widths exist, and the network, if there is one, is admissible.
    pub fn hold(&self) -> bool {
        self.weight.is_some() && self.min_width.is_some() && self.admissible != Some(false)
    }
}

impl Display for Bounds {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let remedy = format!("try `rho={}`", Threshold::suiting(self.fan_in, self.fan_in).get());
        let weights = match self.weight.zip(self.bias) {
            Some((weight, bias)) => format!("weight {weight:.4}, bias {bias:.4}"),
            None => format!("no weights exist, as rho is past that limit; {remedy}"),
        };
        let widths = match self.min_width.zip(self.max_width) {
            Some((least, greatest)) => format!("width from {least:.4} to {greatest:.4}"),
            None => format!("no width exists, as the least would pass the greatest; {remedy}"),
        };
        let Self { max_neuron_fan_in, max_unit_fan_in, .. } = self;
        writeln!(f, "Fan-in limit (14):        rho must be below 1/{}", self.fan_in.saturating_add(1))?;
        writeln!(f, "OR neuron (Theorem 1):    {weights}")?;
        writeln!(f, "Minterm unit (Theorem 2): {widths}")?;
        writeln!(f, "Largest fan-in:           {max_neuron_fan_in} for a neuron, {max_unit_fan_in} for a unit")?;
        match (self.admissible, &self.fault) {
            (None, _) => Ok(()),
            (_, None) => writeln!(f, "Network (Theorem 3):      admissible"),
            (_, Some(fault)) => writeln!(f, "Network (Theorem 3):      not admissible: {fault}"),
        }
    }
}
