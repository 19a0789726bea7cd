//! A job's result, as Python receives it.

use std::fmt::Display;

use pyo3::prelude::*;
use serde::Serialize;

use crate::error::{Result, spelled};
use crate::model::Model;

/// What the command would print with `--json` and without it, its warnings, and what it would write.
#[derive(IntoPyObject)]
#[pyo3(transparent)]
pub struct Outcome((String, String, Vec<String>, Option<Model>));

impl Outcome {
    pub fn of(result: &(impl Serialize + Display)) -> Result<Self> {
        Self::described(result, result)
    }

    pub fn described(result: &impl Serialize, words: impl Display) -> Result<Self> {
        Ok(Self((serde_json::to_string(result)?, spelled(words), Vec::new(), None)))
    }

    pub fn warning(mut self, warnings: impl IntoIterator<Item = impl Display>) -> Self {
        self.0.2.extend(texts(warnings));
        self
    }

    pub fn with(mut self, model: impl Into<Model>) -> Self {
        self.0.3 = Some(model.into());
        self
    }
}

pub fn texts(warnings: impl IntoIterator<Item = impl Display>) -> Vec<String> {
    warnings.into_iter().map(spelled).collect()
}
