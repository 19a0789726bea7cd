//! The network while it trains: a Burn module, the batches that it reads, and the index that it lowers.

mod batch;
mod layout;
mod module;
mod objective;
mod packing;
mod unrolled;

pub(crate) use batch::{Batch, End, Group, example_ends};
pub(crate) use layout::Layout;
pub(crate) use module::{R2bf, R2bfConfig};
pub(crate) use neural::optimiser::numbers;
pub(crate) use objective::{Cost, Objective, Terms};
pub(crate) use packing::{pack, unpack};
pub use unrolled::Recurrent;
pub(crate) use unrolled::unrolled_index;

#[cfg(test)]
mod tests;
