//! From the model of valid strings to a DFA that accepts those like them.

use base::SettingError;
use logs::Model;

use crate::jobs::{Converted, convert};

/// Refuses a threshold outside its range.
pub fn check_threshold(threshold: f64) -> Result<(), SettingError> {
    SettingError::require(threshold >= 0.0, "threshold", threshold, "a number of bits, such as 10")
}

/// The minimised DFA of the traces in which no step costs more than `threshold` bits.
pub fn validator(model: &Model, threshold: f64) -> Result<Converted, SettingError> {
    check_threshold(threshold)?;
    Ok(convert(extract::minimise(&model.validator(threshold)), false))
}
