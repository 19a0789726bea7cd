//! A file that holds a machine or a network.

use std::fmt::Display;
use std::path::Path;

use automata::{Kind, Machine, Predictor};
use base::{Encoding, Fault, FileError, Text, Warning, files};
use r2bf::Network;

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
        Self::read_by(path, encoding, |text| automata::read_machine_as(text, kind))
    }

    /// The same, where `kind` is only what the context suggests. A file that cannot be of that kind is read as it is.
    pub fn read_likely(path: &Path, encoding: Encoding, kind: Option<Kind>) -> Result<(Self, Vec<Warning>), FileError> {
        Self::read_by(path, encoding, |text| {
            automata::read_machine_as(text, kind).or_else(|_| automata::read_machine(text))
        })
    }

    fn read_by(
        path: &Path,
        encoding: Encoding,
        parse: impl Fn(&Text) -> Result<(Machine, Vec<Warning>), FileError>,
    ) -> Result<(Self, Vec<Warning>), FileError> {
        let text = if path == Path::new("-") {
            Text::read(path, encoding)?
        } else {
            let bytes = files::read(path)?;
            if Network::recognises(&bytes) {
                return Ok((Self::Network(Network::from_bytes(path.display(), &bytes)?), Vec::new()));
            }
            Text::decode(path.display(), &bytes, encoding)?
        };
        parse(&text).map(|(machine, warnings)| (Self::Machine(machine), warnings))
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
