//! Reading whole files, and writing them so that a failure leaves the earlier file whole.

use std::fs::{self, File};
use std::io::{self, Read, Write};
use std::path::{Path, PathBuf};

use tempfile::NamedTempFile;

use crate::{FileError, limits};

/// All the bytes of a file.
pub fn read(path: &Path) -> Result<Vec<u8>, FileError> {
    let failed = |error| FileError::io(path, "read", &error);
    let file = File::open(path).map_err(failed)?;
    check_size(path, usize::try_from(file.metadata().map_err(failed)?.len()).unwrap_or(usize::MAX))?;
    read_stream(path, file)
}

pub(crate) fn read_stream(name: &Path, reader: impl Read) -> Result<Vec<u8>, FileError> {
    let mut bytes = Vec::new();
    let mut bounded = reader.take(limits::FILE_BYTES.most() as u64 + 1);
    bounded.read_to_end(&mut bytes).map_err(|error| FileError::io(name, "read", &error))?;
    check_size(name, bytes.len())?;
    Ok(bytes)
}

fn check_size(path: &Path, size: usize) -> Result<(), FileError> {
    limits::FILE_BYTES.check(size).map_err(|error| error.in_file(path.display()))
}

/// Writes `bytes` under a temporary name, then renames that over `path`.
pub fn write(path: &Path, bytes: impl AsRef<[u8]>) -> Result<(), FileError> {
    let attempt = || match stage(path)? {
        None => fs::write(path, bytes),
        Some((mut staged, target)) => {
            staged.as_file_mut().write_all(bytes.as_ref())?;
            staged.as_file().sync_all()?;
            staged.persist(target).map(drop).map_err(|failure| failure.error)
        }
    };
    attempt().map_err(|error| FileError::io(path, "write", &error))
}

/// Finds out, before long work, whether [`write()`] can replace `path`. Changes nothing.
pub fn check_writable(path: &Path) -> Result<(), FileError> {
    stage(path).map(drop).map_err(|error| FileError::io(path, "write", &error))
}

/// Makes a folder and its parents, unless they exist.
pub fn create_folder(path: &Path) -> Result<(), FileError> {
    fs::create_dir_all(path).map_err(|error| FileError::io(path, "create", &error))
}

/// A temporary file and the name it is to take. None for a device or a pipe, which a rename would destroy.
fn stage(path: &Path) -> io::Result<Option<(NamedTempFile, PathBuf)>> {
    let earlier = fs::metadata(path).ok();
    match &earlier {
        Some(earlier) if earlier.is_dir() => return Err(io::ErrorKind::IsADirectory.into()),
        Some(earlier) if !earlier.is_file() => return Ok(None),
        Some(earlier) if earlier.permissions().readonly() => return Err(io::ErrorKind::PermissionDenied.into()),
        None if path.as_os_str().as_encoded_bytes().ends_with(b"/") => return Err(io::ErrorKind::IsADirectory.into()),
        _ => {}
    }
    // A link keeps pointing at the file that is replaced.
    let target = if earlier.is_some() { fs::canonicalize(path)? } else { std::path::absolute(path)? };
    let folder = target.parent().unwrap_or(Path::new("."));
    // Opened as any new file is, since the default for temporary files hides them from other users.
    let staged = tempfile::Builder::new().prefix(".fsmith-").make_in(folder, |name| File::create_new(name))?;
    if let Some(earlier) = earlier {
        staged.as_file().set_permissions(earlier.permissions())?;
    }
    Ok(Some((staged, target)))
}
