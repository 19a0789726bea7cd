//! One rule in a model's own numbers, as trees give it and files hold it.

use base::Symbol;
use morphism::Cell;
use serde::{Deserialize, Serialize};

use crate::inventory::Graphone;

/// A place in the window, and the letter that must be there. No letter stands for the padding beyond the word.
pub(crate) type Condition = (u8, Option<u16>);

pub(super) fn holds((place, letter): Condition, window: &[Cell]) -> bool {
    window[usize::from(place)] == letter.map(|letter| Symbol::new(letter.into()))
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct StoredRule {
    pub(crate) graphone: Graphone,
    pub(crate) conditions: Vec<Condition>,
    /// The training letters for which it is the first match, and those of them that it gets right.
    pub(super) uses: u32,
    pub(super) right: u32,
    pub(super) example: String,
}
