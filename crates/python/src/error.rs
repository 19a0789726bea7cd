//! The library's errors as ordinary Python exceptions, in Python's terms.

use std::fmt::Display;

use fsmith::automata::{CompareError, ExportError, RegexError};
use fsmith::base::{AlphabetError, Fault, FileError, LimitError, SettingError, spell_settings};
use fsmith::jobs::JobError;
use fsmith::{LearnError, g2p, morphism, probe};
use pyo3::exceptions::{PyTypeError, PyValueError};
use pyo3::prelude::*;

/// The commands that messages name, each with what does its work in Python.
const COMMANDS: [(&str, &str); 11] = [
    ("fsmith suggest", "fsmith.suggest"),
    ("fsmith predict", "predict"),
    ("fsmith learn", "fsmith.learn"),
    ("fsmith net extract", "fsmith.net.extract"),
    ("fsmith net inject", "fsmith.net.inject"),
    ("fsmith morphism fit", "fsmith.morphism.fit"),
    ("fsmith g2p train", "fsmith.g2p.train"),
    ("fsmith g2p eval", "evaluate"),
    ("kind=stochastic", "fsmith.learn_log"),
    ("kind=transducer", "fsmith.transducer.learn"),
    ("json=true", "the result"),
];

pub type Result<T> = std::result::Result<T, Failure>;

pub struct Failure(PyErr);

impl Failure {
    pub fn value(message: impl Display) -> Self {
        Self(PyValueError::new_err(spelled(message)))
    }

    pub fn of_type(message: impl Display) -> Self {
        Self(PyTypeError::new_err(spelled(message)))
    }
}

/// `message` with its settings as keyword arguments, and its commands as functions.
pub fn spelled(message: impl Display) -> String {
    let respell = |message: String, (command, own): &(&str, &str)| message.replace(&format!("`{command}`"), own);
    spell_settings(&COMMANDS.iter().fold(message.to_string(), respell), |key, value| {
        let key = if key == "class" { "class_" } else { key };
        Some(match value {
            "true" => format!("{key}=True"),
            _ if value.is_empty() || value.parse::<f64>().is_ok() => format!("{key}={value}"),
            _ => format!("{key}={value:?}"),
        })
    })
}

impl From<Failure> for PyErr {
    fn from(failure: Failure) -> Self {
        failure.0
    }
}

impl From<PyErr> for Failure {
    fn from(error: PyErr) -> Self {
        Self(error)
    }
}

impl From<FileError> for Failure {
    fn from(error: FileError) -> Self {
        match error.fault {
            Fault::Io(kind) => Self(std::io::Error::new(kind, spelled(error)).into()),
            _ => Self::value(error),
        }
    }
}

/// Each becomes a `ValueError`, but for the variants that hold a file's error.
macro_rules! value_errors {
    ($($error:ty $(: $of_file:pat => $file:ident)?),* $(,)?) => {$(
        impl From<$error> for Failure {
            fn from(error: $error) -> Self {
                $(if let $of_file = error {
                    return $file.into();
                })?
                Self::value(error)
            }
        }
    )*};
}

value_errors!(
    AlphabetError,
    CompareError,
    ExportError,
    LimitError,
    RegexError,
    SettingError,
    g2p::ExportError,
    morphism::SolveError,
    serde_json::Error,
    probe::ProbeError: probe::ProbeError::File(file) => file,
    g2p::TrainError: g2p::TrainError::File(file) => file,
    LearnError: LearnError::Checkpoint(file) => file,
    JobError: JobError::File(file) | JobError::Probe(probe::ProbeError::File(file)) => file,
);
