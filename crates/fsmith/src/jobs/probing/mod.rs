//! Learning a running system, and holding one to a machine.

mod account;
mod inputs;
mod learn;
mod test;

pub use self::inputs::read_inputs;
pub use self::learn::{Probed, probe};
pub use self::test::{Conformance, test};
