//! A file that can be looked at before it is read, even if it is a pipe.

use std::fs::File;
use std::io::{self, BufReader, Cursor, Read};
use std::path::{Path, PathBuf};

use base::{Encoding, Fault, FileError, Text, TextStream};
use flate2::read::MultiGzDecoder;

use crate::limits;

const GZIP_MARK: [u8; 2] = [0x1f, 0x8b];
const HEAD_BYTES: u64 = 1 << 17;

/// An open file or stream, unpacked if it is gzipped.
pub struct Source {
    name: String,
    encoding: Encoding,
    head: Vec<u8>,
    rest: Box<dyn Read>,
    /// The path of a plain file, which can be opened again.
    path: Option<PathBuf>,
}

impl Source {
    /// Opens a file, or standard input if `path` is `-`.
    pub fn open(path: &Path, encoding: Encoding) -> Result<Self, FileError> {
        if path == Path::new("-") {
            return Self::new("standard input", io::stdin(), encoding);
        }
        let file = File::open(path).map_err(|error| FileError::io(path, "read", &error))?;
        Self::of(&path.display().to_string(), Box::new(file), encoding, path.is_file().then(|| path.to_owned()))
    }

    /// Opens any stream. Errors cite it as `name`.
    pub fn new(name: &str, stream: impl Read + 'static, encoding: Encoding) -> Result<Self, FileError> {
        Self::of(name, Box::new(stream), encoding, None)
    }

    fn of(
        name: &str,
        mut rest: Box<dyn Read>,
        encoding: Encoding,
        mut path: Option<PathBuf>,
    ) -> Result<Self, FileError> {
        let read_head = |stream: &mut Box<dyn Read>| {
            let mut head = Vec::new();
            stream
                .take(HEAD_BYTES)
                .read_to_end(&mut head)
                .map_err(|error| unpacking(FileError::io(Path::new(name), "read", &error)))?;
            Ok::<_, FileError>(head)
        };
        let mut head = read_head(&mut rest)?;
        if head.starts_with(&GZIP_MARK) {
            (rest, path) = (Box::new(MultiGzDecoder::new(BufReader::new(Cursor::new(head).chain(rest)))), None);
            head = read_head(&mut rest)?;
        }
        Ok(Self { name: name.to_owned(), encoding, head, rest, path })
    }

    /// The name that errors cite.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// The whole text, for a file that is no log after all.
    pub fn into_text(self) -> Result<Text, FileError> {
        match &self.path {
            Some(path) => Text::read(path, self.encoding),
            None => {
                Text::from_reader(&self.name, Cursor::new(self.head).chain(self.rest), self.encoding).map_err(unpacking)
            }
        }
    }

    /// The first lines, up to any that cannot be decoded.
    pub(super) fn head(&self) -> Text {
        let pieces = TextStream::new(&self.name, Cursor::new(self.head.clone()), self.encoding, limits::LINE_BYTES);
        let mut content: String = pieces.map_while(Result::ok).map(|piece| piece.content().to_owned()).collect();
        if let Some(last) = content.rfind('\n').filter(|_| self.head.len() as u64 == HEAD_BYTES) {
            content.truncate(last + 1);
        }
        Text::new(&self.name, content)
    }

    pub(super) fn pieces(self) -> impl Iterator<Item = Result<Text, FileError>> {
        let stream =
            TextStream::new(&self.name, Cursor::new(self.head).chain(self.rest), self.encoding, limits::LINE_BYTES);
        stream.map(|piece| piece.map_err(unpacking))
    }
}

/// Gives a fault that only unpacking has its own remedy.
fn unpacking(mut error: FileError) -> FileError {
    use io::ErrorKind::{InvalidData, InvalidInput, UnexpectedEof};
    if matches!(error.fault, Fault::Io(InvalidData | InvalidInput | UnexpectedEof)) {
        error.remedy = "the gzip file is cut off or damaged, so copy it again".to_owned();
    }
    error
}
