//! A file that holds any kind of machine, or a network.

use std::fmt::Display;
use std::path::Path;

use automata::{Kind, Machine, Transducer};
use base::{Encoding, Fault, FileError, Text, Warning, files};
use r2bf::Network;

use super::Model;

/// Whatever `learn` writes.
#[derive(Clone, Debug)]
#[non_exhaustive]
#[expect(clippy::large_enum_variant, reason = "a job has one or two, and a box would only burden its caller")]
pub enum AnyModel {
    /// A machine or a network that labels strings.
    Labelling(Model),
    /// The model of a log.
    Stochastic(logs::Model),
    /// A transducer that writes strings.
    Transducer(Transducer),
}

impl AnyModel {
    /// Reads any, told apart by content. The arguments are those of [`Model::read`].
    pub fn read(path: &Path, encoding: Encoding, kind: Option<Kind>) -> Result<(Self, Vec<Warning>), FileError> {
        Self::read_by(path, encoding, |text| automata::read_machine_as(text, kind))
    }

    /// The same, where `kind` is only what the context suggests.
    pub fn read_likely(path: &Path, encoding: Encoding, kind: Option<Kind>) -> Result<(Self, Vec<Warning>), FileError> {
        Self::read_by(path, encoding, |text| {
            automata::read_machine_as(text, kind).or_else(|_| automata::read_machine(text))
        })
    }

    /// The same as [`read`](Self::read), for the text of a file.
    #[doc(hidden)]
    pub fn parse(text: &Text, kind: Option<Kind>) -> Result<(Self, Vec<Warning>), FileError> {
        Self::parse_by(text, |text| automata::read_machine_as(text, kind))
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
                let network = Network::from_bytes(path.display(), &bytes)?;
                return Ok((Self::Labelling(Model::Network(network)), Vec::new()));
            }
            Text::decode(path.display(), &bytes, encoding)?
        };
        Self::parse_by(&text, parse)
    }

    fn parse_by(
        text: &Text,
        parse: impl Fn(&Text) -> Result<(Machine, Vec<Warning>), FileError>,
    ) -> Result<(Self, Vec<Warning>), FileError> {
        if logs::Model::recognises(text) {
            return Ok((Self::Stochastic(logs::Model::from_json(text)?), Vec::new()));
        }
        if Transducer::recognises(text) {
            return Ok((Self::Transducer(Transducer::from_json(text)?), Vec::new()));
        }
        parse(text).map(|(machine, warnings)| (Self::Labelling(Model::Machine(machine)), warnings))
    }

    /// What labels strings, or an error that cites the file as `name`.
    pub fn into_labelling(self, name: impl Display) -> Result<Model, FileError> {
        let Self::Labelling(model) = self else {
            let kind = if matches!(self, Self::Transducer(_)) { "a transducer" } else { "the model of a log" };
            let cause = format!("this is {kind}, and gives no labels");
            Err(FileError::new(Fault::Mismatch, name, cause, "give a DFA, a Moore machine or a Mealy machine"))?
        };
        Ok(model)
    }

    /// The transducer, or an error that cites the file as `name`.
    pub fn into_transducer(self, name: impl Display) -> Result<Transducer, FileError> {
        let Self::Transducer(transducer) = self else {
            let remedy = "give the .json file that `fsmith learn` wrote with `kind=transducer`";
            Err(FileError::new(Fault::Mismatch, name, "this is not a transducer", remedy))?
        };
        Ok(transducer)
    }

    /// The model of a log, or an error that cites the file as `name`.
    pub fn into_stochastic(self, name: impl Display) -> Result<logs::Model, FileError> {
        let Self::Stochastic(model) = self else {
            let remedy = "give the .json file that `fsmith learn` wrote for a log with no labels";
            Err(FileError::new(Fault::Mismatch, name, "this is not the model of a log", remedy))?
        };
        Ok(model)
    }
}
