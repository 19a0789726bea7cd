//! Reading samples, machines and networks, and passing on their warnings.

use std::path::Path;

use anyhow::{Result, bail};
use automata::{Machine, Predictor, Sample, SampleOptions};
use base::{Fault, FileError, Text, files};
use r2bf::Network;

use super::Console;

/// What a MACHINE argument may hold.
pub enum Model {
    Machine(Machine),
    Network(Network),
}

impl Model {
    pub fn predictor(&self) -> &(dyn Predictor + Sync) {
        match self {
            Self::Machine(machine) => machine,
            Self::Network(network) => network,
        }
    }
}

pub fn sample(console: &Console, path: &Path, options: &SampleOptions) -> Result<Sample> {
    let (sample, warnings) = automata::read_sample(&console.read(path)?, options)?;
    console.warn_all(&warnings);
    Ok(sample)
}

/// A machine or a network, told apart by content.
pub fn model(console: &Console, path: &Path) -> Result<Model> {
    let text = if path == Path::new("-") {
        console.read(path)?
    } else {
        let bytes = files::read(path)?;
        if Network::recognises(&bytes) {
            return Ok(Model::Network(Network::from_bytes(path.display(), &bytes)?));
        }
        Text::decode(path.display(), &bytes, console.encoding())?
    };
    let (machine, warnings) = automata::read_machine(&text)?;
    console.warn_all(&warnings);
    Ok(Model::Machine(machine))
}

pub fn machine(console: &Console, path: &Path) -> Result<Machine> {
    let Model::Machine(machine) = model(console, path)? else {
        let (cause, remedy) = ("this is a network, not a machine", "make a machine of it with `fsmith net extract`");
        bail!(FileError::new(Fault::Mismatch, path.display(), cause, remedy));
    };
    Ok(machine)
}

pub fn network(console: &Console, path: &Path) -> Result<Network> {
    let Model::Network(network) = model(console, path)? else {
        let (cause, remedy) = ("this is a machine, not a network", "make a network of it with `fsmith net inject`");
        bail!(FileError::new(Fault::Mismatch, path.display(), cause, remedy));
    };
    Ok(network)
}
