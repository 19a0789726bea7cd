//! Recurrent radial basis function networks that learn automata.

mod network;

pub use network::{InputCentre, Network, NetworkError, Output, Source, Unit};
