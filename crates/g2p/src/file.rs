//! A model's one file: safetensors, with the alphabets and any rules as JSON in its header.

use std::fmt::Display;
use std::path::Path;

use base::stored::Format;
use base::{FileError, files};
use morphism::Width;
use neural::{ModelFile, Weights};
use serde::{Deserialize, Serialize};

use crate::Model;
use crate::inventory::Inventory;
use crate::joint::{Joint, Mix};
use crate::model::Engine;
use crate::network::{Architecture, LAYERS, Matrix, Network};
use crate::ngram::{Ngrams, STORED_FIELDS};
use crate::rules::{RuleList, StoredRule};
use crate::settings::{MAX_BEAM, is_layer};
use crate::spelling::Spelling;

const FORMAT: Format = Format::new("fsmith-g2p", 2);
const NGRAMS: &str = "ngrams";

#[derive(Serialize, Deserialize)]
struct Header {
    spelling: Spelling,
    inventory: Inventory,
    model: Body,
}

#[derive(Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
enum Body {
    Rules { window: Width, rules: Vec<StoredRule> },
    Best { window: Width, layers: [usize; 2], mix: Mix, beam: usize },
}

impl Model {
    /// Reads a model's file.
    pub fn read(path: impl AsRef<Path>) -> Result<Self, FileError> {
        Self::from_bytes(path.as_ref().display(), &files::read(path.as_ref())?)
    }

    /// Writes the model's file. A failure leaves any earlier file whole.
    pub fn write(&self, path: impl AsRef<Path>) -> Result<(), FileError> {
        files::write(path.as_ref(), self.to_bytes())
    }

    /// The contents of the model's file.
    pub fn to_bytes(&self) -> Vec<u8> {
        let mut arrays = Weights::default();
        let model = match &self.engine {
            Engine::Rules(list) => Body::Rules { window: list.window(), rules: list.stored().to_vec() },
            Engine::Joint(joint) => {
                let nodes = joint.ngrams.stored();
                arrays.insert(NGRAMS, &[nodes.len() / STORED_FIELDS, STORED_FIELDS], &nodes);
                for (name, matrix) in LAYERS.into_iter().zip(&joint.network.weights) {
                    arrays.insert(name, &matrix.shape(), matrix.values());
                }
                let network = &joint.network.architecture;
                Body::Best { window: network.window(), layers: network.layers, mix: joint.mix, beam: joint.beam }
            }
        };
        arrays.encode(FORMAT, &Header { spelling: self.spelling, inventory: self.inventory.clone(), model })
    }

    /// Reads the contents of a model's file, and refuses any that are cut off or damaged. Errors cite `name`.
    pub fn from_bytes(name: impl Display, bytes: &[u8]) -> Result<Self, FileError> {
        let (Header { spelling, inventory, model }, file) = ModelFile::decode(FORMAT, name, bytes)?;
        let engine = match model {
            Body::Rules { window, rules } => {
                Engine::Rules(RuleList::new(window, rules, &inventory).map_err(|cause| file.error(cause))?)
            }
            Body::Best { window, layers, mix, beam } => {
                if !(layers.into_iter().all(is_layer) && (1..=MAX_BEAM).contains(&beam)) {
                    return Err(file.error("the size of a layer or of the beam is out of range"));
                }
                let network = read_network(&file, Architecture::new(&inventory, window, layers))?;
                let (_, nodes) = file.array::<u16>(NGRAMS)?;
                let ngrams = Ngrams::new(nodes.as_chunks().0, inventory.len()).map_err(|cause| file.error(cause))?;
                Engine::Joint(Box::new(Joint { ngrams, network, mix, beam }))
            }
        };
        Ok(Self { spelling, inventory, engine })
    }
}

fn read_network(file: &ModelFile, architecture: Architecture) -> Result<Network, FileError> {
    let read = |layer: usize| {
        let shape = architecture.shapes()[layer];
        file.shaped(LAYERS[layer], &shape).map(|values| Matrix::new(shape, &values))
    };
    let weights = [read(0)?, read(1)?, read(2)?];
    Network::new(architecture, weights).map_err(|cause| file.error(cause))
}
