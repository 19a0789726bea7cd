//! Which of Burn's backends does the arithmetic, chosen at run time.

use std::fmt::{self, Display};
use std::str::FromStr;

use base::SettingError;
use burn::tensor::Device;
use serde::{Deserialize, Serialize};

/// A Burn backend. Every build knows all the names, so that it can say how to get one that it lacks.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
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
}

impl Backend {
    /// Its name in settings and on the command line.
    pub fn name(self) -> &'static str {
        match self {
            Self::Flex => "flex",
            Self::Ndarray => "ndarray",
            Self::Wgpu => "wgpu",
        }
    }

    /// Whether its tensors lie in main memory, where a hand-written operation can reach them.
    pub fn is_cpu(self) -> bool {
        matches!(self, Self::Flex | Self::Ndarray)
    }

    /// Its device, without autodiff. Call this before long work, to learn early that there is none.
    pub fn device(self) -> Result<Device, BackendError> {
        match self {
            Self::Flex => Ok(Device::flex()),
            #[expect(deprecated, reason = "Burn 0.23 drops this backend, and fsmith offers it")]
            Self::Ndarray => Ok(Device::ndarray()),
            Self::Wgpu => wgpu_device(),
        }
    }
}

#[cfg(feature = "wgpu")]
fn wgpu_device() -> Result<Device, BackendError> {
    use std::sync::OnceLock;
    // `Device::wgpu` starts lazily, and panics in the first operation if there is no adapter.
    static DEVICE: OnceLock<Result<Device, BackendError>> = OnceLock::new();
    let start = || Device::wgpu_options().init();
    let no_device = |cause: String| BackendError::NoDevice { backend: Backend::Wgpu, cause };
    DEVICE.get_or_init(|| start().map_err(|error| no_device(error.to_string()))).clone()
}

#[cfg(not(feature = "wgpu"))]
fn wgpu_device() -> Result<Device, BackendError> {
    Err(BackendError::NotBuilt(Backend::Wgpu))
}

impl Display for Backend {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.name())
    }
}

impl FromStr for Backend {
    type Err = SettingError;

    fn from_str(name: &str) -> Result<Self, SettingError> {
        let known = [Self::Flex, Self::Ndarray, Self::Wgpu].into_iter().find(|it| it.name().eq_ignore_ascii_case(name));
        SettingError::require(known.is_some(), "backend", name, "flex, ndarray or wgpu")?;
        Ok(known.unwrap_or_default())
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

    #[test]
    #[cfg(not(feature = "wgpu"))]
    fn a_backend_that_was_not_built_says_how_to_build_it() {
        assert!(Backend::Wgpu.device().unwrap_err().to_string().contains("--features wgpu"));
    }
}
