//! What a kind of experiment must provide.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use anyhow::Result;
use base::{Budget, SettingError};
use serde::de::DeserializeOwned;
use serde_json::{Map, Value};

/// Named numbers, strings and truth values.
pub type Row = Map<String, Value>;

/// The parameters of one run, and the work that they stand for. Deny unknown fields.
pub trait Study: DeserializeOwned + Sync + 'static {
    /// Whether rows hold timings, so that runs must not share the machine.
    const TIMED: bool = false;

    /// Refuses a parameter outside its range, before any run starts.
    fn check(&self) -> Result<(), SettingError> {
        Ok(())
    }

    /// The columns that its rows may have, besides the parameters.
    fn columns(&self) -> Vec<&'static str>;

    /// The files that it reads, as the config names them.
    fn inputs(&self) -> Vec<PathBuf> {
        Vec::new()
    }

    /// Does one run, on one thread. But for timings, its rows depend only on the parameters and the seed.
    fn run(&self, run: &mut Run) -> Result<()>;
}

/// One run: what it is given, and what it has measured.
pub struct Run<'a> {
    pub seed: u64,
    /// Ends on Ctrl-C. Such a run is not recorded.
    pub budget: &'a Budget,
    pub(super) config_folder: &'a Path,
    pub(super) rows: Vec<Row>,
    pub(super) files: BTreeMap<String, String>,
}

impl Run<'_> {
    /// Adds a row, given as a JSON object. The parameters and the seed are added to it.
    pub fn row(&mut self, row: Value) {
        self.rows.push(if let Value::Object(row) = row { row } else { Row::from_iter([("value".to_owned(), row)]) });
    }

    /// Keeps a file, such as a picture, as `files/RUN-name` in the output folder.
    pub fn file(&mut self, name: &str, content: String) {
        self.files.insert(name.to_owned(), content);
    }

    /// A path from the config, which is relative to the config's folder.
    pub fn path(&self, path: &Path) -> PathBuf {
        self.config_folder.join(path)
    }
}

type Work = dyn Fn(&mut Run) -> Result<()> + Send + Sync;

/// A study with its parameters, checked.
pub struct Prepared {
    pub timed: bool,
    pub columns: Vec<&'static str>,
    pub inputs: Vec<PathBuf>,
    pub work: Box<Work>,
}

pub fn prepare<S: Study + Send>(parameters: toml::Table) -> Result<Prepared> {
    let study: S = parameters.try_into().map_err(|error| anyhow::anyhow!("{}", error.message().trim_end()))?;
    study.check()?;
    Ok(Prepared {
        timed: S::TIMED,
        columns: study.columns(),
        inputs: study.inputs(),
        work: Box::new(move |run| study.run(run)),
    })
}
