//! A file of every question and answer, which grows by a line as each answer comes.
//!
//! A run is a function of its settings and its answers. So a run resumes by starting again, and taking its answers from
//! this file for as long as they last.

use std::fs::{File, TryLockError};
use std::io::Write;
use std::path::{Path, PathBuf};

use automata::{Kind, Signature};
use base::stored::Format;
use base::{Alphabet, Encoding, Fault, FileError, Text, files};
use serde::{Deserialize, Serialize};

const FORMAT: Format = Format::new("fsmith-answers", 1);
const OTHER_FOLDER: &str = "name another folder, to start again";

/// The file that a checkpoint's folder holds.
pub const CHECKPOINT_FILE: &str = "answers.jsonl";

/// The first line.
#[derive(PartialEq, Serialize, Deserialize)]
struct Header {
    system: String,
    kind: Kind,
    inputs: Alphabet,
}

/// Each further line. The number is that of the worker.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(untagged)]
pub(crate) enum Entry {
    Answer(usize, String, String),
    /// What it cost to bring the system back to where a stopped run had left it.
    Return(usize, u64),
    Reset([usize; 1]),
}

/// An open checkpoint. While it lives, no other run can open the folder.
#[derive(Debug)]
pub(crate) struct Checkpoint {
    path: PathBuf,
    file: File,
}

impl Checkpoint {
    /// Opens or makes the folder, and gives what it holds. That of another `system` is refused, and left as it is.
    pub fn open(folder: &Path, system: &str, signature: &Signature) -> Result<(Self, Vec<Entry>), FileError> {
        let refusal = |cause: &str, remedy| FileError::new(Fault::Mismatch, folder.display(), cause, remedy);
        if folder.exists() && !folder.is_dir() {
            return Err(refusal("this is a file, and a checkpoint is a folder", "name a folder, old or new"));
        }
        files::create_folder(folder)?;
        let path = folder.join(CHECKPOINT_FILE);
        let failed = |error| FileError::io(&path, "write", &error);
        let file = File::options().append(true).create(true).open(&path).map_err(failed)?;
        if let Err(TryLockError::WouldBlock) = file.try_lock() {
            return Err(refusal("another run is using this checkpoint", "wait for it to end, or name another folder"));
        }
        let bytes = files::read(&path)?;
        // A run that was killed may have written half a line.
        let whole = bytes.iter().rposition(|&byte| byte == b'\n').map_or(0, |last| last + 1);
        let own = Header { system: system.to_owned(), kind: signature.kind(), inputs: signature.inputs().clone() };
        let stored = (whole > 0).then(|| parse(&Text::decode(path.display(), &bytes[..whole], Encoding::default())?));
        let stored = stored.transpose()?;
        if let Some((header, _)) = stored.as_ref().filter(|(header, _)| *header != own) {
            let cause = match header {
                _ if header.system != own.system => format!("another system, {}", header.system),
                _ if header.kind != own.kind => format!("a {}", header.kind),
                _ => "other inputs".to_owned(),
            };
            let cause = format!("this checkpoint was made for {cause}");
            return Err(refusal(&cause, "repeat that run's system and inputs, or name another folder"));
        }
        file.set_len(whole as u64).map_err(failed)?;
        let checkpoint = Self { path, file };
        if stored.is_none() {
            checkpoint.append(&FORMAT.wrap(&own))?;
        }
        Ok((checkpoint, stored.map(|(_, entries)| entries).unwrap_or_default()))
    }

    /// One write for each line keeps the lines of several workers apart.
    pub fn append(&self, entry: &impl Serialize) -> Result<(), FileError> {
        let written = serde_json::to_string(entry).map_err(Into::into);
        let written = written.and_then(|line| (&self.file).write_all((line + "\n").as_bytes()));
        written.map_err(|error| FileError::io(&self.path, "write", &error))
    }
}

fn parse(text: &Text) -> Result<(Header, Vec<Entry>), FileError> {
    let mut lines = text.filled_lines();
    let header = FORMAT.from_json(&Text::new(text.name(), lines.next().map_or("", |(_, line)| line)))?;
    let entry = |(number, line)| {
        serde_json::from_str(line)
            .map_err(|_| text.error(number, "this is neither an answer nor a reset", OTHER_FOLDER))
    };
    Ok((header, lines.map(entry).collect::<Result<_, _>>()?))
}
