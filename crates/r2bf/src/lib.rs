//! Recurrent radial basis function networks that learn automata (Frasconi, Gori, Maggini and Soda, 1996).
//!
//! A [`Network`] is plain data. A [`Trainer`] makes networks from a sample with Burn, [`distil`] extracts a machine
//! from one, and a [`NetworkLearner`] does both, a round at a time. [`inject`] goes from a machine to a network, and
//! [`certify`] proves that the two agree.
//!
//! ```
//! use automata::{Learner, Noise, PrefixTree, Sample, Standing, Task};
//! use base::Budget;
//! use neural::Backend;
//! use r2bf::{NetworkLearner, Settings};
//!
//! let rows = [("", true), ("1", true), ("111", true), ("0", false), ("10", false), ("011", false)];
//! let tree = PrefixTree::new(&Sample::from_labelled(rows)?);
//! let learner = NetworkLearner::new(&Settings::default(), Backend::Flex)?;
//! let round = learner.round(&Task::new(&tree, Noise::Auto), &Standing::default(), &Budget::unlimited())?;
//!
//! let (machine, witness) = &round.found[0];
//! assert_eq!(machine.state_count(), 2);
//! assert!(witness.curves.cost.last() < witness.curves.cost.first());
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod certify;
mod distil;
mod fused;
mod inject;
mod learner;
mod model;
mod network;
mod search;
mod second_order;
mod settings;
pub mod theory;
mod train;

pub use certify::{Certificate, CertifySettings, Refutation, Verdict, certify};
pub use distil::{Distilled, distil};
pub use inject::{InjectError, InjectSettings, Injection, inject};
pub use learner::{NetworkLearner, Witness};
pub use model::{Gate, Recurrent, Wiring};
pub use network::{InputCentre, Network, NetworkError, Output, Source, Unit};
pub use search::NetworkSearch;
pub use second_order::SecondOrder;
pub use settings::{Settings, Training};
pub use train::{Curves, SetupError, Trained, Trainer};
