//! Writing a model in a form that speech tools load.

use std::fmt::{self, Display};
use std::path::{Path, PathBuf};

use base::{Fault, FileError, Warning};
use g2p::{Kind, Model};
use morphism::Att;
use serde::Serialize;

use crate::jobs::JobError;

/// What [`export`] gives. It displays as the files that were written.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct ExportedModel {
    /// The files.
    pub files: Vec<PathBuf>,
    /// Whether the model has a network, which they lack.
    pub lacks_network: bool,
    /// What their user should know.
    #[serde(skip)]
    pub warnings: Vec<Warning>,
}

/// The files that an export to `path` writes: ARPA if it ends in `.arpa`, and AT&T text with its symbol tables if in `.att`.
pub fn export_files(path: &Path) -> Result<Vec<PathBuf>, FileError> {
    match &*path.extension().unwrap_or_default().to_string_lossy().to_lowercase() {
        "arpa" => Ok(vec![path.to_owned()]),
        "att" => Ok(base::att::files(path).into()),
        _ => Err(FileError::new(
            Fault::Mismatch,
            path.display(),
            "a g2p model has no such form",
            "end the name in .arpa or .att",
        )),
    }
}

/// Writes `model` to each path, as [`export_files`] says.
pub fn export(model: &Model, paths: &[PathBuf]) -> Result<ExportedModel, JobError> {
    let mut exported =
        ExportedModel { files: Vec::new(), lacks_network: model.kind() == Kind::Best, warnings: Vec::new() };
    for path in paths {
        let files = export_files(path)?;
        let is_arpa = files.len() == 1;
        if is_arpa {
            base::files::write(path, model.to_arpa()?)?;
        } else {
            let Att { transducer, input_symbols, output_symbols, .. } = model.to_att()?;
            base::att::save(path, [transducer, input_symbols, output_symbols])?;
        }
        exported
            .warnings
            .extend(model.export_notes(is_arpa).into_iter().map(|note| Warning::new(path.display(), None, note)));
        exported.files.extend(files);
    }
    Ok(exported)
}

impl Display for ExportedModel {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.files.iter().map(|path| path.display().to_string()).collect::<Vec<_>>().join(", "))?;
        if self.lacks_network {
            f.write_str(". An export has no network; `fsmith g2p eval` with `ngrams_only=true` gives its error rate")?;
        }
        Ok(())
    }
}
