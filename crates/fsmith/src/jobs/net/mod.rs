//! Training, building and proving R²BF networks, and [distilling](distil()) any recurrent network.
//!
//! Only [`train()`] needs the Cargo feature `neural`.

mod bounds;
mod certify;
mod distil;
mod extract;
mod inject;
mod record;
mod train;

pub use bounds::{Bounds, bounds};
pub use certify::{Certification, Finding, certify};
pub use distil::{Band, Disagreement, DistilSettings, Distilled, Proposer, StatePoint, distil, distil_recording};
pub use extract::{Extracted, extract};
pub use inject::{Injected, inject};
pub use train::{TrainProgress, TrainedNetwork, train};
