//! A folder that holds the latest state of one job, so that a killed run can go on.
//!
//! The whole state is one file, replaced by a rename: whenever the process dies, the folder holds either the earlier
//! state or the later one. Each save writes everything again. The file's header says which [`Job`] it belongs to.

use std::fs::{self, File, TryLockError};
use std::io::Write;
use std::path::{Path, PathBuf};

use base::stored::Format;
use base::{Fault, FileError, files, visible};
use serde::Serialize;

use crate::job::Identity;
use crate::{Blobs, Job, ModelFile, Weights};

const FORMAT: Format = Format::new("fsmith-checkpoint", 2);
const STATE: &str = "checkpoint.safetensors";
/// One fixed name, so that killed runs do not pile up half-written files.
const STAGED: &str = "checkpoint.partial";

/// An open checkpoint folder. While it lives, no other run can open the folder.
#[derive(Debug)]
pub struct Checkpoint {
    folder: PathBuf,
    identity: Identity,
    _lock: Option<File>,
}

impl Checkpoint {
    /// Opens or makes the folder of `job`, and returns the state saved last, if there is one. The checkpoint of another
    /// job is refused, with what differs, and left as it is.
    pub fn of<S: Serialize + Default>(folder: &Path, job: &Job<S>) -> Result<(Self, Option<Blobs>), FileError> {
        let checkpoint = Self::locked(folder, job.identity())?;
        let saved = checkpoint.load(|stored, state| job.differences(stored, state))?;
        Ok((checkpoint, saved))
    }

    /// As [`of`](Self::of), for a job that is only named strings, as in `[("sample", digest), ("settings", digest)]`.
    pub fn open(folder: &Path, job: &[(&str, &str)]) -> Result<(Self, Option<Blobs>), FileError> {
        let checkpoint = Self::locked(folder, Identity::without_settings(job))?;
        let saved = checkpoint.load(|stored, _| checkpoint.identity.differences(stored))?;
        Ok((checkpoint, saved))
    }

    fn locked(folder: &Path, identity: Identity) -> Result<Self, FileError> {
        if folder.exists() && !folder.is_dir() {
            let cause = "this is a file, and a checkpoint is a folder";
            return Err(FileError::new(Fault::Mismatch, folder.display(), cause, "name a folder, old or new"));
        }
        files::create_folder(folder)?;
        Ok(Self { folder: folder.to_owned(), identity, _lock: lock(folder)? })
    }

    /// Replaces the saved state with `blobs`.
    pub fn save(&self, blobs: &Blobs) -> Result<(), FileError> {
        let mut weights = Weights::default();
        for (name, bytes) in blobs {
            weights.insert(name, &[bytes.len()], bytes);
        }
        let staged = self.folder.join(STAGED);
        let replace = || {
            let mut file = File::create(&staged)?;
            file.write_all(&weights.encode(FORMAT, &self.identity))?;
            file.sync_all()?;
            fs::rename(&staged, self.path())
        };
        replace().map_err(|error| FileError::io(&self.path(), "write", &error))
    }

    /// The file that holds the state, for errors to cite.
    pub fn path(&self) -> PathBuf {
        self.folder.join(STATE)
    }

    /// The saved state, if there is one and it has no `differences` from this job. Checks that the next can be saved.
    fn load(&self, differences: impl Fn(&Identity, &Blobs) -> Vec<String>) -> Result<Option<Blobs>, FileError> {
        let saved = self.path().exists().then(|| self.read()).transpose()?;
        let differing = saved.as_ref().map(|(stored, state)| differences(stored, state)).unwrap_or_default();
        if !differing.is_empty() {
            let differing = differing.join(", ");
            let cause = format!("this checkpoint was made for another run (what differs: {})", visible(&differing));
            let remedy = "repeat that run's input and settings, or name another folder";
            return Err(FileError::new(Fault::Mismatch, self.folder.display(), cause, remedy));
        }
        files::check_writable(&self.path())?;
        Ok(saved.map(|(_, state)| state))
    }

    fn read(&self) -> Result<(Identity, Blobs), FileError> {
        let bytes = files::read(&self.path())?;
        let (identity, file) = ModelFile::decode(FORMAT, self.path().display(), &bytes)?;
        let state = file.names().into_iter().map(|name| Ok((name.to_owned(), file.array(name)?.1)));
        Ok((identity, state.collect::<Result<_, FileError>>()?))
    }
}

/// Locks the folder itself, which changes nothing in it. None where the system cannot lock folders.
fn lock(folder: &Path) -> Result<Option<File>, FileError> {
    let Ok(handle) = File::open(folder) else { return Ok(None) };
    match handle.try_lock() {
        Ok(()) => Ok(Some(handle)),
        Err(TryLockError::Error(_)) => Ok(None),
        Err(TryLockError::WouldBlock) => Err(FileError::new(
            Fault::Mismatch,
            folder.display(),
            "another run is using this checkpoint",
            "wait for it to end, or name another folder",
        )),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const JOB: [(&str, &str); 2] = [("sample", "a"), ("settings", "b")];

    fn saved_folder() -> (tempfile::TempDir, Blobs) {
        let folder = tempfile::tempdir().unwrap();
        let blobs = Blobs::from([("round".to_owned(), vec![3]), ("empty".to_owned(), vec![])]);
        let (checkpoint, saved) = Checkpoint::open(folder.path(), &JOB).unwrap();
        assert_eq!(saved, None);
        checkpoint.save(&blobs).unwrap();
        (folder, blobs)
    }

    #[test]
    fn a_save_that_was_killed_leaves_the_earlier_state() {
        let (folder, blobs) = saved_folder();
        fs::write(folder.path().join(STAGED), b"half").unwrap();
        assert_eq!(Checkpoint::open(folder.path(), &JOB).unwrap().1, Some(blobs));
    }

    #[test]
    fn another_job_is_refused_and_changes_nothing() {
        let (folder, _) = saved_folder();
        let before = fs::read(folder.path().join(STATE)).unwrap();
        let error = Checkpoint::open(folder.path(), &[("sample", "a"), ("settings", "c")]).unwrap_err();
        assert!(error.cause.contains("differs: settings)"), "{error}");
        assert_eq!(fs::read(folder.path().join(STATE)).unwrap(), before);
        assert_eq!(fs::read_dir(folder.path()).unwrap().count(), 1);
    }

    #[test]
    #[cfg(unix)]
    fn two_runs_cannot_share_a_folder() {
        let (folder, _) = saved_folder();
        let _first = Checkpoint::open(folder.path(), &JOB).unwrap();
        assert!(Checkpoint::open(folder.path(), &JOB).unwrap_err().cause.contains("another run is using"));
    }
}
