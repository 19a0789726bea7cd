//! A file that holds a machine or a network.

use std::fmt::Display;
use std::path::Path;

use automata::{Kind, Machine, Predictor};
use base::{Encoding, Fault, FileError, Warning};
use r2bf::Network;

use super::AnyModel;

/// Anything that labels strings.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub enum Model {
    /// A DFA, a Moore machine or a Mealy machine.
    Machine(Machine),
    /// An R²BF network.
    Network(Network),
}

impl Model {
    /// Reads either, told apart by content. `-` is standard input. `kind` settles what kind of machine a DOT or AT&T
    /// file holds.
    pub fn read(path: &Path, encoding: Encoding, kind: Option<Kind>) -> Result<(Self, Vec<Warning>), FileError> {
        let (model, warnings) = AnyModel::read(path, encoding, kind)?;
        Ok((model.into_labelling(path.display())?, warnings))
    }

    /// The same, where `kind` is only what the context suggests. A file that cannot be of that kind is read as it is.
    pub fn read_likely(path: &Path, encoding: Encoding, kind: Option<Kind>) -> Result<(Self, Vec<Warning>), FileError> {
        let (model, warnings) = AnyModel::read_likely(path, encoding, kind)?;
        Ok((model.into_labelling(path.display())?, warnings))
    }

    /// What [`predict`](crate::jobs::predict) and [`evaluate`](crate::jobs::evaluate) take.
    pub fn predictor(&self) -> &dyn Predictor {
        match self {
            Self::Machine(machine) => machine,
            Self::Network(network) => network,
        }
    }

    /// The machine, or an error that cites the file as `name`.
    pub fn into_machine(self, name: impl Display) -> Result<Machine, FileError> {
        let Self::Machine(machine) = self else {
            let (cause, remedy) =
                ("this is a network, not a machine", "make a machine of it with `fsmith net extract`");
            return Err(FileError::new(Fault::Mismatch, name, cause, remedy));
        };
        Ok(machine)
    }

    /// The network, or an error that cites the file as `name`.
    pub fn into_network(self, name: impl Display) -> Result<Network, FileError> {
        let Self::Network(network) = self else {
            let (cause, remedy) = ("this is a machine, not a network", "make a network of it with `fsmith net inject`");
            return Err(FileError::new(Fault::Mismatch, name, cause, remedy));
        };
        Ok(network)
    }
}
