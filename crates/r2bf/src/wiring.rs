//! The two forms of feedback, which training and injection share.

use std::str::FromStr;

use base::SettingError;
use serde::{Deserialize, Serialize};
use strum::{Display, IntoStaticStr, VariantArray};

/// How the state layer feeds back into the radial basis layer.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, Display, IntoStaticStr, VariantArray)]
#[serde(rename_all = "lowercase")]
#[strum(serialize_all = "lowercase")]
#[non_exhaustive]
pub enum Wiring {
    /// Each unit reads one neuron. There is a unit for each symbol and neuron.
    #[default]
    R2bf1,
    /// Each unit reads all neurons. There is a unit for each symbol and vertex of the hypercube.
    Full,
}

impl FromStr for Wiring {
    type Err = SettingError;

    fn from_str(name: &str) -> Result<Self, SettingError> {
        base::choose("wiring", name)
    }
}
