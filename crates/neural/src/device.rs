//! The Burn device of each backend.

use burn::tensor::Device;

use crate::{Backend, BackendError};

impl Backend {
    /// Its device, without autodiff. Call this before long work, to learn early that there is none.
    pub fn device(self) -> Result<Device, BackendError> {
        match self {
            Self::Flex => Ok(Device::flex()),
            #[expect(deprecated, reason = "Burn 0.23 drops this backend, and fsmith offers it")]
            Self::Ndarray => Ok(Device::ndarray()),
            Self::Wgpu => wgpu_device(),
        }
    }

    /// The backend of this computer's GPU, if it has one that this build can use. A software driver does not count.
    #[doc(hidden)]
    pub fn of_gpu() -> Option<Self> {
        #[cfg(feature = "wgpu")]
        return wgpu_device().ok()?.identity()?.physical.map(|_| Self::Wgpu);
        #[cfg(not(feature = "wgpu"))]
        None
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

#[cfg(all(test, not(feature = "wgpu")))]
mod tests {
    use super::*;

    #[test]
    fn a_backend_that_was_not_built_says_how_to_build_it() {
        assert!(Backend::Wgpu.device().unwrap_err().to_string().contains("--features wgpu"));
    }
}
