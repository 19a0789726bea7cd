//! Recurrent radial basis function networks that learn automata (Frasconi, Gori, Maggini and Soda, 1996).
//!
//! A [`Network`] is plain data. A [`Trainer`] makes networks from a sample with Burn, [`distil()`] extracts a machine
//! from one, and a [`NetworkLearner`] does both, a round at a time. [`inject()`] goes from a machine to a network, and
//! [`certify()`] proves that the two agree.
//!
//! [`Trainer`], [`NetworkLearner`] and all else that trains a network come with the default Cargo feature `training`.
//! Without it the crate needs no Burn.

mod certify;
mod distil;
mod inject;
mod network;
mod settings;
pub mod theory;
#[cfg(feature = "training")]
mod train;
mod trained;
mod wiring;

pub use certify::{Certificate, CertifySettings, Refutation, Verdict, certify};
pub use distil::{Distilled, distil};
pub use inject::{InjectError, InjectSettings, Injection, inject};
pub use network::{InputCentre, Network, NetworkError, Output, Source, Unit};
pub use settings::{Gate, Settings, Training, suits_normalised_state};
#[cfg(feature = "training")]
pub use train::{NetworkLearner, NetworkSearch, Recurrent, SecondOrder, Trainer};
pub use trained::{Curves, SetupError, Trained, Witness};
pub use wiring::Wiring;
