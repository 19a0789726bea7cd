//! The network file: the signature as JSON, and every number in `f64` arrays, so that nothing is rounded.
//!
//! Units have lists of different lengths. `unit_centres` holds for each unit its input point, if it has one, and
//! then its state centre. `link_neurons` and `link_weights` hold each unit's `unit_links` links in turn.

use std::fmt::Display;
use std::path::Path;

use automata::Signature;
use base::stored::Format;
use base::{FileError, Symbol, files, limits};
use neural::{ModelFile, Weights};
use serde::{Deserialize, Serialize};

use super::{InputCentre, NETWORK_NUMBERS, Network, Output, Source, Unit, code_length};

const FORMAT: Format = Format::new("fsmith-network", 2);
/// In `unit_symbols`, an input point follows. In `unit_sources`, the unit reads all neurons.
const OTHER: u32 = u32::MAX;

#[derive(Serialize, Deserialize)]
struct Metadata {
    #[serde(flatten)]
    signature: Signature,
}

impl Network {
    /// Whether `bytes` begin as a network's file does, and so are not a machine in one of the text formats.
    pub fn recognises(bytes: &[u8]) -> bool {
        ModelFile::recognises(bytes)
    }

    /// Reads a network's file.
    pub fn load(path: impl AsRef<Path>) -> Result<Self, FileError> {
        Self::from_bytes(path.as_ref().display(), &files::read(path.as_ref())?)
    }

    /// Writes the network's file. A failure leaves any earlier file whole.
    pub fn save(&self, path: impl AsRef<Path>) -> Result<(), FileError> {
        files::write(path.as_ref(), self.to_bytes())
    }

    /// The contents of the network's file.
    pub fn to_bytes(&self) -> Vec<u8> {
        let (mut symbols, mut sources, mut centres) = (Vec::new(), Vec::new(), Vec::<f64>::new());
        for unit in &self.units {
            match &unit.input {
                InputCentre::Symbol(symbol) => symbols.push(symbol.index() as u32),
                InputCentre::Point(point) => {
                    symbols.push(OTHER);
                    centres.extend(point);
                }
            }
            sources.push(if let Source::Neuron(neuron) = unit.source { neuron as u32 } else { OTHER });
            centres.extend(&unit.centre);
        }
        let links = self.units.iter().flat_map(|unit| &unit.links);
        let (link_neurons, link_weights): (Vec<u32>, Vec<f64>) = links.map(|&(to, weight)| (to as u32, weight)).unzip();
        let (widths, counts): (Vec<f64>, Vec<u32>) =
            self.units.iter().map(|it| (it.width, it.links.len() as u32)).unzip();
        let output_biases: Vec<f64> = self.outputs.iter().map(|output| output.bias).collect();
        let output_weights: Vec<f64> = self.outputs.iter().flat_map(|output| &output.weights).copied().collect();

        let mut weights = Weights::default();
        for (name, values) in [
            ("initial_state", &self.initial),
            ("biases", &self.biases),
            ("unit_centres", &centres),
            ("unit_widths", &widths),
            ("link_weights", &link_weights),
            ("output_biases", &output_biases),
        ] {
            weights.insert(name, &[values.len()], values);
        }
        for (name, values) in [
            ("unit_symbols", &symbols),
            ("unit_sources", &sources),
            ("unit_links", &counts),
            ("link_neurons", &link_neurons),
        ] {
            weights.insert(name, &[values.len()], values);
        }
        weights.insert("output_weights", &[self.outputs.len(), self.neurons()], &output_weights);
        weights.encode(FORMAT, &Metadata { signature: self.signature.clone() })
    }

    /// Reads the contents of a network's file, which errors cite as `name`.
    pub fn from_bytes(name: impl Display, bytes: &[u8]) -> Result<Self, FileError> {
        let (Metadata { signature }, file) = ModelFile::decode(FORMAT, name, bytes)?;
        let (initial, biases) = (file.array::<f64>("initial_state")?.1, file.array("biases")?.1);
        let units = read_units(&file, code_length(signature.inputs().len()), initial.len())?;
        let output_biases = file.array::<f64>("output_biases")?.1;
        let weights = file.shaped::<f64>("output_weights", &[output_biases.len(), initial.len()])?;
        let rows = output_biases.into_iter().zip(weights.chunks(initial.len().max(1)));
        let outputs = rows.map(|(bias, weights)| Output::new(bias, weights.to_vec())).collect();
        Self::new(signature, initial, biases, units, outputs).map_err(|error| file.error(error))
    }
}

fn read_units(file: &ModelFile, code_length: usize, neurons: usize) -> Result<Vec<Unit>, FileError> {
    let widths = file.array::<f64>("unit_widths")?.1;
    NETWORK_NUMBERS.check(widths.len() * 3).map_err(|error| file.error(error))?;
    let column = |name| file.shaped::<u32>(name, &[widths.len()]);
    let (symbols, sources, counts) = (column("unit_symbols")?, column("unit_sources")?, column("unit_links")?);
    let (centres, link_neurons) = (file.array::<f64>("unit_centres")?.1, file.array::<u32>("link_neurons")?.1);
    let link_weights = file.shaped::<f64>("link_weights", &[link_neurons.len()])?;
    let mut centres = centres.into_iter();
    let mut links = link_neurons.into_iter().map(|neuron| neuron as usize).zip(link_weights);
    let mut units = Vec::with_capacity(widths.len());
    for (number, &width) in widths.iter().enumerate() {
        let input = match symbols[number] {
            OTHER => InputCentre::Point(centres.by_ref().take(code_length).collect()),
            symbol if (symbol as usize) < limits::ALPHABET.most() => InputCentre::Symbol(Symbol::new(symbol as usize)),
            _ => return Err(file.error(format!("unit {number} is centred on an unknown symbol"))),
        };
        let (source, read) = match sources[number] {
            OTHER => (Source::All, neurons),
            neuron => (Source::Neuron(neuron as usize), 1),
        };
        let own_links: Vec<_> = links.by_ref().take(counts[number] as usize).collect();
        if own_links.len() < counts[number] as usize {
            return Err(file.error(format!("unit {number} lacks some of its links")));
        }
        units.push(Unit::new(input, source, centres.by_ref().take(read).collect(), width, own_links));
    }
    if centres.len() + links.len() > 0 {
        return Err(file.error("it has centres or links that belong to no unit"));
    }
    Ok(units)
}
