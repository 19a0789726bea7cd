//! The one check of a run's files, made before any work.

use std::collections::HashSet;
use std::path::{Component, Path, PathBuf};

use automata::MachineFormat;
use base::{Fault, FileError, files};

/// What a checkpoint folder may come to hold.
const CHECKPOINT_FILES: [&str; 3] = ["checkpoint.safetensors", "checkpoint.partial", crate::learn::BEST_MACHINE];

/// The files that a run will read and write.
#[derive(Clone, Debug, Default)]
#[must_use = "nothing is checked until `check` is called"]
pub struct Plan {
    inputs: Vec<PathBuf>,
    outputs: Vec<PathBuf>,
    /// Outputs that the run makes the folder for, or that are folders.
    later_outputs: Vec<PathBuf>,
    /// A name that stands for no form that its content can take.
    misnamed: Option<FileError>,
}

impl Plan {
    /// Adds inputs. `-` is standard input.
    pub fn reads(mut self, paths: impl IntoIterator<Item = impl AsRef<Path>>) -> Self {
        self.inputs.extend(paths.into_iter().map(|path| path.as_ref().to_owned()));
        self
    }

    /// Adds outputs.
    pub fn writes(mut self, paths: impl IntoIterator<Item = impl AsRef<Path>>) -> Self {
        self.outputs.extend(paths.into_iter().map(|path| path.as_ref().to_owned()));
        self
    }

    /// Adds the outputs of [`save_machine`](super::save_machine), with the symbol tables that go beside AT&T text.
    pub fn writes_machine(self, paths: &[PathBuf]) -> Self {
        paths.iter().fold(self, |plan, path| match MachineFormat::from_path(path) {
            Ok(MachineFormat::Att) => plan.writes(base::att::files(path)),
            Ok(_) => plan.writes([path]),
            Err(error) => plan.refusing(error),
        })
    }

    /// Adds the outputs of [`save_morphism`](super::save_morphism).
    pub fn writes_morphism(self, paths: &[PathBuf]) -> Self {
        paths.iter().fold(self, |plan, path| match MachineFormat::from_path(path) {
            Ok(MachineFormat::Att) => plan.writes(base::att::files(path)),
            Ok(MachineFormat::Json) | Err(_) => plan.writes([path]),
            Ok(_) => plan.refusing(refusal(path, "a morphism has no such form", "end the name in .json or .att")),
        })
    }

    /// Adds the outputs of [`g2p::export`](crate::jobs::g2p::export).
    pub fn writes_g2p_export(self, paths: &[PathBuf]) -> Self {
        paths.iter().fold(self, |plan, path| match crate::jobs::g2p::export_files(path) {
            Ok(files) => plan.writes(files),
            Err(error) => plan.refusing(error),
        })
    }

    /// Adds a sample, whose name must not be that of a machine.
    pub fn writes_sample(self, path: Option<&Path>) -> Self {
        match path.filter(|path| MachineFormat::from_path(path).is_ok()) {
            Some(path) => self.refusing(refusal(
                path,
                "`output=` takes the sample, as in sample.csv",
                "for the machine, use `save_target=`",
            )),
            None => self.writes(path),
        }
    }

    /// Adds a checkpoint folder.
    pub fn checkpoints(self, folder: Option<&Path>) -> Self {
        folder.into_iter().fold(self, |plan, folder| plan.fills(folder, CHECKPOINT_FILES))
    }

    /// Adds a folder that the run makes, and the files that it writes there.
    pub(crate) fn fills(mut self, folder: &Path, names: impl IntoIterator<Item = impl AsRef<Path>>) -> Self {
        self.later_outputs.extend(names.into_iter().map(|name| folder.join(name)).chain([folder.to_owned()]));
        self
    }

    fn refusing(self, error: FileError) -> Self {
        Self { misnamed: self.misnamed.or(Some(error)), ..self }
    }

    /// Refuses an output that is also an input or another output, or that cannot be written. Changes nothing.
    pub fn check(self) -> Result<(), FileError> {
        self.misnamed.map_or(Ok(()), Err)?;
        let is_piped = |path: &&PathBuf| path.as_os_str() == "-";
        if self.inputs.iter().filter(is_piped).count() > 1 {
            return Err(refusal(Path::new("-"), "only one file can be standard input", "name the other"));
        }
        // Standard input may be a file too.
        let input = |path: &PathBuf| identity(if is_piped(&path) { Path::new("/dev/stdin") } else { path });
        let (inputs, mut outputs): (HashSet<_>, _) = (self.inputs.iter().filter_map(input).collect(), HashSet::new());
        for path in self.outputs.iter().chain(&self.later_outputs) {
            let Some(target) = identity(path) else { continue };
            if inputs.contains(&target) {
                return Err(refusal(path, "this run reads that file", "write to another"));
            }
            if !outputs.insert(target) {
                return Err(refusal(
                    path,
                    "this run would write that file twice",
                    "give each output a name of its own",
                ));
            }
        }
        self.outputs.iter().try_for_each(|path| files::check_writable(path))
    }
}

fn refusal(path: &Path, cause: &str, remedy: &str) -> FileError {
    FileError::new(Fault::Mismatch, path.display(), cause, remedy)
}

/// One path for all the names of a file, whether it exists yet or not. None for a device or a pipe, which writing does
/// not destroy.
fn identity(path: &Path) -> Option<PathBuf> {
    if path.metadata().is_ok_and(|found| !found.is_file() && !found.is_dir()) {
        return None;
    }
    path.canonicalize().ok().or_else(|| {
        let absolute = std::path::absolute(path).ok()?;
        let folder = identity(absolute.parent()?)?;
        match absolute.components().next_back()? {
            Component::ParentDir => folder.parent().map(Path::to_owned),
            name => Some(folder.join(name)),
        }
    })
}

#[test]
#[cfg(unix)]
fn a_file_is_known_under_any_of_its_names() {
    let folder = tempfile::tempdir().unwrap();
    let at = |name: &str| folder.path().join(name);
    std::fs::write(at("m.isyms"), "").unwrap();
    std::os::unix::fs::symlink(at("m.isyms"), at("link")).unwrap();
    std::os::unix::fs::symlink(folder.path(), at("here")).unwrap();
    let cause = |plan: Plan| plan.check().map_err(|error| error.cause);
    let (reads, twice) =
        (Err("this run reads that file".to_owned()), Err("this run would write that file twice".to_owned()));
    let plan = Plan::default;
    assert_eq!(cause(plan().reads([at("link")]).writes_machine(&[at("m.att")])), reads);
    assert_eq!(cause(plan().reads([at("run/best.json")]).checkpoints(Some(&at("here/run")))), reads);
    assert_eq!(cause(plan().writes([at("new"), at("here/./new")])), twice);
    assert_eq!(cause(plan().writes([at("run")]).checkpoints(Some(&at("other/../run")))), twice);
    assert_eq!(cause(plan().writes_machine(&[at("n.att")]).writes([at("n.osyms")])), twice);
    assert_eq!(cause(plan().reads([at("link")]).writes(["/dev/null", "/dev/null"]).writes([at("new")])), Ok(()));
}
