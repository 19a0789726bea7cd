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
use crate::joint::{Joint, Mix, Rescoring};
use crate::model::Engine;
use crate::network::{Architecture, LAYERS, Matrix, Network};
use crate::ngram::{Ngrams, STORED_FIELDS};
use crate::recurrent::{Ensemble, Layout};
use crate::rules::{RuleList, StoredRule};
use crate::settings::{MAX_BEAM, MAX_NETWORKS, MAX_RECURRENT_LAYERS, is_layer};
use crate::spelling::Spelling;

const FORMAT: Format = Format::new("fsmith-g2p", 4);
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
    Best { window: Width, layers: [usize; 2], mix: Mix, beam: usize, rescoring: Option<StoredRescoring> },
}

/// Since version 3.
#[derive(Serialize, Deserialize)]
struct StoredRescoring {
    networks: usize,
    layers: usize,
    units: usize,
    mix: Mix<3>,
}

impl Model {
    /// Whether `bytes` claim to be a model's file.
    #[doc(hidden)]
    pub fn recognises(bytes: &[u8]) -> bool {
        ModelFile::claims(FORMAT, bytes)
    }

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
                insert_weights(&mut arrays, "", &joint.network.weights);
                let rescoring =
                    joint.rescoring.as_ref().map(|Rescoring { ensemble: Ensemble { layout, members }, mix }| {
                        for (number, member) in members.iter().enumerate() {
                            insert_weights(&mut arrays, &recurrent(number), &member.weights);
                        }
                        StoredRescoring {
                            networks: members.len(),
                            layers: layout.layers,
                            units: layout.units,
                            mix: *mix,
                        }
                    });
                let network = &joint.network.architecture;
                Body::Best {
                    window: network.window(),
                    layers: network.layers,
                    mix: joint.mix,
                    beam: joint.beam,
                    rescoring,
                }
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
            Body::Best { window, layers, mix, beam, rescoring } => {
                if !(layers.into_iter().all(is_layer) && (1..=MAX_BEAM).contains(&beam)) {
                    return Err(file.error("the size of a layer or of the beam is out of range"));
                }
                let architecture = Architecture::new(&inventory, window, layers);
                let weights = read_weights(&file, "", architecture.shapes())?;
                let network = Network::new(architecture, weights).map_err(|cause| file.error(cause))?;
                let rescoring = rescoring.map(|stored| read_rescoring(&file, &stored, &inventory)).transpose()?;
                let (_, nodes) = file.view::<u16>(NGRAMS)?;
                let ngrams = Ngrams::new(nodes.as_chunks().0, inventory.len()).map_err(|cause| file.error(cause))?;
                Engine::Joint(Box::new(Joint { ngrams, network, mix, beam, rescoring }))
            }
        };
        Ok(Self { spelling, inventory, engine })
    }
}

/// What the names of a recurrent network's arrays start with.
fn recurrent(number: usize) -> String {
    format!("recurrent.{number}.")
}

fn insert_weights(arrays: &mut Weights, prefix: &str, weights: &[Matrix; 3]) {
    for (name, matrix) in LAYERS.into_iter().zip(weights) {
        arrays.insert(&format!("{prefix}{name}"), &matrix.shape(), matrix.values());
    }
}

fn read_weights(file: &ModelFile, prefix: &str, shapes: [[usize; 2]; 3]) -> Result<[Matrix; 3], FileError> {
    let read = |layer: usize| {
        file.shaped(&format!("{prefix}{}", LAYERS[layer]), &shapes[layer])
            .map(|values| Matrix::new(shapes[layer], &values))
    };
    Ok([read(0)?, read(1)?, read(2)?])
}

fn read_rescoring(file: &ModelFile, stored: &StoredRescoring, inventory: &Inventory) -> Result<Rescoring, FileError> {
    let &StoredRescoring { networks, layers, units, mix } = stored;
    if !(is_layer(units) && (1..=MAX_RECURRENT_LAYERS).contains(&layers) && (1..=MAX_NETWORKS).contains(&networks)) {
        return Err(file.error("the size or the number of the recurrent networks is out of range"));
    }
    let layout = Layout::new(inventory, units, layers);
    let weights = (0..networks).map(|number| read_weights(file, &recurrent(number), layout.shapes()));
    let weights = weights.collect::<Result<_, _>>()?;
    Ok(Rescoring { ensemble: Ensemble::new(layout, weights).map_err(|cause| file.error(cause))?, mix })
}
