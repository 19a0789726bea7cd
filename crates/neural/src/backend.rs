//! Which of Burn's backends does the arithmetic, chosen at run time.

use std::str::FromStr;

use base::SettingError;
use serde::{Deserialize, Serialize};
use strum::{Display, IntoStaticStr, VariantArray};

/// A Burn backend. Every build knows all the names, so that it can say how to get one that it lacks.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, Display, IntoStaticStr, VariantArray)]
#[serde(rename_all = "lowercase")]
#[strum(serialize_all = "lowercase")]
#[non_exhaustive]
pub enum Backend {
    /// Burn's own CPU backend.
    #[default]
    Flex,
    /// The CPU backend on the `ndarray` crate.
    Ndarray,
    /// Vulkan, Metal or DirectX. Needs the Cargo feature `wgpu`.
    Wgpu,
}

/// Why a backend cannot be used.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum BackendError {
    /// Its Cargo feature was off.
    #[error(
        "this fsmith was built without the {0} backend; build it with `cargo build --release --features {0}`, \
         or use `backend=flex`"
    )]
    NotBuilt(Backend),
    /// It was built, but finds nothing to run on.
    #[error("the {backend} backend cannot start: {cause}; install a graphics driver, or use `backend=flex`")]
    NoDevice {
        /// The backend asked for.
        backend: Backend,
        /// What it reported.
        cause: String,
    },
    /// The build has no Burn, and so no backend at all.
    #[error(
        "this fsmith was built without Burn, so it cannot train a network; build it with the Cargo feature `neural`, \
         as `cargo install --locked --path crates/fsmith` does by default"
    )]
    NoTraining,
}

impl Backend {
    /// Its name in settings and on the command line.
    pub fn name(self) -> &'static str {
        self.into()
    }

    /// Whether its tensors lie in main memory, where a hand-written operation can reach them.
    pub fn is_cpu(self) -> bool {
        matches!(self, Self::Flex | Self::Ndarray)
    }
}

impl FromStr for Backend {
    type Err = SettingError;

    fn from_str(name: &str) -> Result<Self, SettingError> {
        base::choose("backend", name)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn names_round_trip_and_unknown_ones_are_refused() {
        for backend in [Backend::Flex, Backend::Ndarray, Backend::Wgpu] {
            assert_eq!(backend.name().parse(), Ok(backend));
            assert_eq!(serde_json::to_value(backend).unwrap(), backend.name());
        }
        assert!("cuda".parse::<Backend>().unwrap_err().to_string().contains("flex, ndarray or wgpu"));
    }
}
