//! Writing a result to several files, where one that fails costs neither the others nor the result.

use std::path::{Path, PathBuf};

use automata::{Evidence, Graph, Kind, Machine, MachineFormat, Transducer, View};
use base::{Fault, FileError, Warning};
use morphism::Morphism;

use crate::words::counted;

/// How writing went.
#[derive(Clone, Debug)]
#[must_use = "a file may not have been written"]
#[non_exhaustive]
pub struct Saved {
    /// The first failure, if there was one. Its remedy says where the result went instead.
    pub result: Result<(), FileError>,
    /// Any further failures, and what a user should know about the files that were written.
    pub warnings: Vec<Warning>,
}

/// Refuses a path whose form no machine of this kind can take.
pub fn check_forms(kind: Kind, paths: &[PathBuf]) -> Result<(), FileError> {
    paths
        .iter()
        .try_for_each(|path| MachineFormat::from_path(path)?.check_kind(kind).map_err(|error| error.in_file(path)))
}

/// Writes `machine` to each path, in the form that its extension names.
///
/// If one fails, and none that was written can be read back, the machine is saved as JSON beside the one that failed.
pub fn save_machine(machine: &Machine, paths: &[PathBuf]) -> Saved {
    save_viewed(machine, None, &View::default(), paths)
}

/// As [`save_machine`], with pictures that show what `view` says, and whose arrows are as thick as their `evidence`.
pub fn save_viewed(machine: &Machine, evidence: Option<&Evidence>, view: &View, paths: &[PathBuf]) -> Saved {
    let graph = Graph { evidence, view, ..machine.into() };
    let form = |path: &Path| MachineFormat::from_path(path).ok();
    let save = |path: &Path| match form(path) {
        // An expression shows no states, and is shorter for having come from fewer.
        Some(MachineFormat::Regex) => automata::save_machine_noting(&extract::minimise(machine), path),
        _ => automata::save_graph(graph, path).map_err(|error| offering_to_minimise(error, machine)),
    };
    save_all(paths, save, |path| {
        matches!(form(path), Some(MachineFormat::Json | MachineFormat::Dot | MachineFormat::Att))
    })
}

/// Writes `morphism` to each path: as a transducer if the name ends in `.att`, or else as JSON.
pub fn save_morphism(morphism: &Morphism, paths: &[PathBuf]) -> Saved {
    let is_json = |path: &Path| !matches!(MachineFormat::from_path(path), Ok(MachineFormat::Att));
    save_all(paths, |path| morphism.save(path).map(|()| Vec::new()), is_json)
}

/// Writes the model of a log to each path, in the form that its extension names. Only JSON can be read back.
pub fn save_stochastic(model: &logs::Model, view: &View, paths: &[PathBuf]) -> Saved {
    save_all(paths, |path| model.save(path, view), is_named_json)
}

/// The same for a transducer.
pub fn save_transducer(transducer: &Transducer, evidence: Option<&Evidence>, view: &View, paths: &[PathBuf]) -> Saved {
    save_all(paths, |path| transducer.save(path, evidence, view), is_named_json)
}

fn is_named_json(path: &Path) -> bool {
    matches!(MachineFormat::from_path(path), Ok(MachineFormat::Json))
}

fn save_all(
    paths: &[PathBuf],
    save: impl Fn(&Path) -> Result<Vec<Warning>, FileError>,
    reads_back: impl Fn(&Path) -> bool,
) -> Saved {
    let (mut warnings, mut first_failure, mut is_kept) = (Vec::new(), None, false);
    for path in paths {
        match save(path) {
            Ok(own) => {
                warnings.extend(own);
                is_kept |= reads_back(path);
            }
            Err(error) if first_failure.is_none() => first_failure = Some((path, error)),
            Err(error) => {
                warnings.push(Warning::new(error.file, error.line, format!("{}; {}", error.cause, error.remedy)))
            }
        }
    }
    let Some((path, mut error)) = first_failure else { return Saved { result: Ok(()), warnings } };
    if !is_kept {
        let rescue = unused_name(path, "", "json");
        error.remedy += &match save(&rescue) {
            Ok(_) => format!(". The result is saved as {} instead", rescue.display()),
            Err(failure) => format!(". Nor could the result be saved beside it: {}", failure.cause),
        };
    }
    Saved { result: Err(error), warnings }
}

/// Only a machine that minimising would shrink gets that advice.
fn offering_to_minimise(mut error: FileError, machine: &Machine) -> FileError {
    if error.fault == Fault::Limit {
        error.remedy.extend(minimising_advice(machine));
    }
    error
}

/// The end of a remedy for a machine that is too large, unless it is minimal.
pub(crate) fn minimising_advice(machine: &Machine) -> Option<String> {
    let states = extract::minimise(machine).state_count();
    (states < machine.state_count())
        .then(|| format!(", or minimise the machine, which leaves {}", counted(states, "state")))
}

/// Where a result goes that may be `unfinished`: to `path`, unless it would then replace an earlier file.
pub fn sparing(path: &Path, unfinished: bool) -> (PathBuf, Option<Warning>) {
    if !unfinished || !path.is_file() {
        return (path.to_owned(), None);
    }
    let beside = unused_name(path, ".partial", &path.extension().unwrap_or_default().to_string_lossy());
    let message = format!("kept as it was, since this run was stopped early; its result is in {}", beside.display());
    (beside, Some(Warning::new(path.display(), None, message)))
}

/// The stem of `path`, then `mark`, a number if that name is taken, and `extension`.
fn unused_name(path: &Path, mark: &str, extension: &str) -> PathBuf {
    let numbered = |number: usize| {
        let mut name = path.file_stem().unwrap_or_default().to_owned();
        name.push(mark);
        name.push(if number == 1 { String::new() } else { format!(".{number}") });
        name.push(if extension.is_empty() { String::new() } else { format!(".{extension}") });
        path.with_file_name(name)
    };
    let is_free = |name: &PathBuf| {
        let files = if extension == "att" { base::att::files(name).to_vec() } else { vec![name.clone()] };
        files.iter().all(|file| file.symlink_metadata().is_err())
    };
    (1..).map(numbered).find(is_free).unwrap_or_default()
}
