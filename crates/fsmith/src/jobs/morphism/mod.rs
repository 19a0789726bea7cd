//! Finding the letter-by-letter rule behind pairs of strings, or proving that there is none.

mod apply;
mod check;
mod evidence;
mod fit;
mod reduce;
mod rules;
mod verify;

pub use apply::{Applied, Output, apply};
pub use check::{Checked, Contradiction, check};
pub use evidence::Evidence;
pub use fit::{Fitted, fit};
pub use reduce::{Reduced, reduce};
pub use rules::{Exported, Rules, export};
pub use verify::{Failure, Verified, known_split, verify};
