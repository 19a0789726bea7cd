//! A list that is serialised as it is worked out.

use serde::{Serialize, Serializer};

/// Serialises the items of the iterator that the function makes.
pub(super) struct Listing<F>(pub F);

impl<F: Fn() -> I, I: Iterator<Item: Serialize>> Serialize for Listing<F> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_seq(self.0())
    }
}
