//! What fsmith's Burn models share: the choice of backend, the model file, checkpoints and a vector `exp`.
//!
//! Only `Backend::device` and the optimiser need Burn, which comes with the default Cargo feature `training`.
//!
//! ```
//! use base::stored::Format;
//! use neural::{ModelFile, Weights};
//! use std::collections::BTreeMap;
//!
//! const FORMAT: Format = Format::new("fsmith-example", 1);
//! let mut weights = Weights::default();
//! weights.insert("bias", &[2], &[0.5_f32, -1.0]);
//! let bytes = weights.encode(FORMAT, &BTreeMap::from([("version_of_data", 3)]));
//!
//! let (_, file): (serde_json::Value, _) = ModelFile::decode(FORMAT, "example.net", &bytes)?;
//! assert_eq!(file.shaped::<f32>("bias", &[2])?, [0.5, -1.0]);
//! # Ok::<(), base::FileError>(())
//! ```

mod backend;
mod checkpoint;
#[cfg(feature = "training")]
mod device;
mod job;
mod model_file;
#[cfg(feature = "training")]
#[doc(hidden)]
pub mod optimiser;
pub mod simd;

pub use backend::{Backend, BackendError};
pub use checkpoint::Checkpoint;
pub use job::{Blobs, Job};
pub use model_file::{Element, ModelFile, Weights};
