//! Whatever a job learns: how it is kept, written and drawn.

use std::path::PathBuf;

use fsmith::automata::{self, Evidence, Graph, Machine, MachineFormat, Transducer, View};
use fsmith::base::Text;
use fsmith::files::{self, AnyModel, Plan};
use fsmith::morphism::Morphism;
use fsmith::r2bf::Network;
use fsmith::{g2p, jobs, logs};
use pyo3::prelude::*;
use serde_json::json;

use crate::data::Options;
use crate::error::{Failure, Result};
use crate::outcome::texts;

/// The states of a log's machine that its table lists.
const STATES_LISTED: usize = 40;

#[expect(clippy::large_enum_variant, reason = "each lives on Python's heap")]
pub enum Held {
    Labelling(files::Model),
    Stochastic(logs::Model),
    Transducer(Transducer),
    Morphism(Morphism),
    G2p(g2p::Model),
}

/// A machine of any kind, a network, a morphism or a letter-to-sound model.
#[pyclass(frozen, module = "fsmith._native")]
pub struct Model {
    pub held: Held,
    /// How often the sample took each arc, for pictures.
    pub evidence: Option<Evidence>,
}

impl From<Held> for Model {
    fn from(held: Held) -> Self {
        Self { held, evidence: None }
    }
}

impl From<Machine> for Model {
    fn from(machine: Machine) -> Self {
        Held::Labelling(files::Model::Machine(machine)).into()
    }
}

impl From<Network> for Model {
    fn from(network: Network) -> Self {
        Held::Labelling(files::Model::Network(network)).into()
    }
}

/// Methods that give one kind of content, or a `TypeError`.
macro_rules! accessors {
    ($($name:ident: $pattern:pat => $value:ident: $content:ty, $wanted:literal;)*) => {$(
        pub fn $name(&self) -> Result<&$content> {
            let $pattern = &self.held else { return Err(self.is_not($wanted)) };
            Ok($value)
        }
    )*};
}

impl Model {
    accessors! {
        labelling: Held::Labelling(it) => it: files::Model, "a Machine or a Network";
        machine: Held::Labelling(files::Model::Machine(it)) => it: Machine, "a Machine";
        network: Held::Labelling(files::Model::Network(it)) => it: Network, "a Network";
        stochastic: Held::Stochastic(it) => it: logs::Model, "a StochasticMachine";
        transducer: Held::Transducer(it) => it: Transducer, "a Transducer";
        g2p: Held::G2p(it) => it: g2p::Model, "a letter-to-sound model";
    }

    pub fn is_not(&self, wanted: &str) -> Failure {
        Failure::of_type(format_args!("this takes {wanted}, and was given one of the kind '{}'", self.family()))
    }

    fn with_graph<T>(&self, view: &View, write: impl FnOnce(Graph) -> T) -> Result<T> {
        let graph = match &self.held {
            Held::Stochastic(model) => return Ok(model.with_graph(view, write)),
            Held::Transducer(transducer) => transducer.graph(),
            _ => self.machine()?.into(),
        };
        Ok(write(Graph { evidence: self.evidence.as_ref(), view, ..graph }))
    }
}

/// The focus, the depth, the least count, and whether nothing is folded.
#[derive(FromPyObject)]
struct Shown(Option<String>, Option<usize>, Option<u64>, bool);

impl From<Shown> for View {
    fn from(Shown(focus, depth, min_count, full): Shown) -> Self {
        let mut view = Self::default();
        (view.focus, view.depth, view.min_count, view.full) = (focus, depth, min_count, full);
        view
    }
}

#[pymethods]
impl Model {
    fn family(&self) -> &'static str {
        match self.held {
            Held::Labelling(files::Model::Network(_)) => "network",
            Held::Labelling(_) => "machine",
            Held::Stochastic(_) => "stochastic",
            Held::Transducer(_) => "transducer",
            Held::Morphism(_) => "morphism",
            Held::G2p(_) => "g2p",
        }
    }

    /// Reads any, told apart by content.
    #[staticmethod]
    fn load(py: Python<'_>, path: PathBuf, options: Options) -> Result<(Self, Vec<String>)> {
        py.detach(|| {
            let (bytes, encoding) = (fsmith::base::files::read(&path)?, options.encoding()?);
            if g2p::Model::recognises(&bytes) {
                return Ok((Held::G2p(g2p::Model::from_bytes(path.display(), &bytes)?).into(), Vec::new()));
            }
            if Network::recognises(&bytes) {
                return Ok((Network::from_bytes(path.display(), &bytes)?.into(), Vec::new()));
            }
            let text = Text::decode(path.display(), &bytes, encoding)?;
            if Morphism::recognises(&text) {
                return Ok((Held::Morphism(Morphism::from_json(&text)?).into(), Vec::new()));
            }
            let (model, warnings) = AnyModel::parse(&text, options.parsed("kind")?)?;
            let held = match model {
                AnyModel::Stochastic(model) => Held::Stochastic(model),
                AnyModel::Transducer(transducer) => Held::Transducer(transducer),
                other => Held::Labelling(other.into_labelling(path.display())?),
            };
            Ok((held.into(), texts(warnings)))
        })
    }

    /// What [`from_bytes`](Self::from_bytes) reads. Unlike its file, a machine's keeps how its strings are written.
    fn to_bytes(&self) -> Result<Vec<u8>> {
        Ok(match &self.held {
            Held::Labelling(files::Model::Network(network)) => network.to_bytes(),
            Held::Labelling(_) => serde_json::to_string(self.machine()?)?.into(),
            Held::Stochastic(model) => model.to_json().into(),
            Held::Transducer(transducer) => transducer.to_json().into(),
            Held::Morphism(morphism) => morphism.to_json().into(),
            Held::G2p(model) => model.to_bytes(),
        })
    }

    #[staticmethod]
    fn from_bytes(family: &str, content: &[u8]) -> Result<Self> {
        let text = || Text::new(family, String::from_utf8_lossy(content));
        Ok(match family {
            "network" => Network::from_bytes(family, content)?.into(),
            "stochastic" => Held::Stochastic(logs::Model::from_json(&text())?).into(),
            "transducer" => Held::Transducer(Transducer::from_json(&text())?).into(),
            "morphism" => Held::Morphism(Morphism::from_json(&text())?).into(),
            "g2p" => Held::G2p(g2p::Model::from_bytes(family, content)?).into(),
            _ => serde_json::from_str::<Machine>(text().content())?.into(),
        })
    }

    /// Its size and its symbols, as JSON.
    fn facts(&self) -> String {
        let facts = match &self.held {
            Held::Labelling(model) => {
                let size = self.machine().map(Machine::state_count).or_else(|_| self.network().map(Network::neurons));
                let own = model.predictor().signature();
                json!({"size": size.ok(), "kind": own.kind(), "inputs": own.inputs(), "outputs": own.outputs()})
            }
            Held::Stochastic(model) => {
                json!({"size": model.state_count(), "inputs": model.events(), "rules": model.rules()})
            }
            Held::Transducer(own) => {
                let splits = json!({"symbols": own.input_split(), "output_symbols": own.output_split()});
                json!({"size": own.state_count(), "inputs": own.inputs(), "splits": splits})
            }
            Held::Morphism(own) => json!({"rules": Vec::from_iter(own.named_rules())}),
            Held::G2p(model) => json!({"kind": model.kind()}),
        };
        facts.to_string()
    }

    /// Its states and arcs as a machine's JSON, with how often each arc was taken if that is known.
    fn graph(&self) -> Result<(String, Vec<Option<u64>>)> {
        self.with_graph(&View::default(), |graph| {
            let uses = graph.machine.transitions().arcs().map(|(from, input, _)| graph.uses(from, input));
            Ok((serde_json::to_string(graph.machine)?, uses.collect()))
        })?
    }

    fn table(&self) -> Result<String> {
        Ok(match &self.held {
            Held::Stochastic(model) => model.table(STATES_LISTED),
            Held::Transducer(transducer) => transducer.table(),
            Held::Morphism(morphism) => jobs::morphism::Rules(morphism.clone()).to_string(),
            _ => automata::machine_table(self.machine()?),
        })
    }

    /// The text of a file with this extension.
    fn write(&self, py: Python<'_>, extension: &str, shown: Shown) -> Result<String> {
        let format = MachineFormat::from_path(&PathBuf::from("machine").with_extension(extension))?;
        py.detach(|| Ok(self.with_graph(&shown.into(), |graph| automata::write_graph(graph, format))??))
    }

    /// SVG, of the states near the start if all are too many; or else a paragraph of HTML.
    fn picture(&self, py: Python<'_>) -> Result<String> {
        py.detach(|| self.with_graph(&View::default(), jobs::picture))
    }

    /// Gives its warnings.
    fn save(&self, py: Python<'_>, path: PathBuf, shown: Shown) -> Result<Vec<String>> {
        let (paths, view, evidence) = ([path], View::from(shown), self.evidence.as_ref());
        py.detach(|| {
            // The caller still holds the result, so a failure needs no second file to rescue it.
            let warnings = match &self.held {
                Held::Labelling(files::Model::Network(network)) => network.save(&paths[0]).map(|()| Vec::new()),
                Held::Stochastic(model) => model.save(&paths[0], &view),
                Held::Transducer(transducer) => transducer.save(&paths[0], evidence, &view),
                Held::G2p(model) => model.write(&paths[0]).map(|()| Vec::new()),
                Held::Morphism(morphism) => {
                    Plan::default().writes_morphism(&paths).check()?;
                    morphism.save(&paths[0]).map(|()| Vec::new())
                }
                Held::Labelling(_) => self.with_graph(&view, |graph| automata::save_graph(graph, &paths[0]))?,
            };
            Ok(texts(warnings?))
        })
    }

    fn minimised(&self, py: Python<'_>) -> Result<Self> {
        py.detach(|| Ok(jobs::convert(self.machine()?.clone(), true).machine.into()))
    }
}
