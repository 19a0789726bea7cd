//! A file's text, with the name that errors cite.

use std::fmt::Display;
use std::io::{self, Read};
use std::path::Path;
use std::str::FromStr;

use crate::{Fault, FileError, LimitError, SettingError, Warning, files};

/// How bytes become text when no byte-order mark says. The default is UTF-8.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Encoding(&'static encoding_rs::Encoding);

impl Encoding {
    /// Its name in the WHATWG Encoding Standard.
    pub fn name(self) -> &'static str {
        self.0.name()
    }
}

impl Default for Encoding {
    fn default() -> Self {
        Self(encoding_rs::UTF_8)
    }
}

impl FromStr for Encoding {
    type Err = SettingError;

    fn from_str(label: &str) -> Result<Self, SettingError> {
        // Python spells it latin-1; the standard has only latin1.
        let known = encoding_rs::Encoding::for_label(label.to_lowercase().replace("latin-", "latin").as_bytes());
        SettingError::require(known.is_some(), "encoding", label, "a name such as utf-8, latin1 or utf-16le")?;
        Ok(known.map_or_else(Self::default, Self))
    }
}

/// Decoded text whose lines all end in `\n`.
#[derive(Clone, Debug)]
pub struct Text {
    name: String,
    content: String,
}

impl Text {
    /// Text that is already in memory. Errors will cite it as `name`.
    pub fn new(name: impl Display, content: impl Into<String>) -> Self {
        let mut content: String = content.into();
        if content.contains('\r') {
            content = content.replace("\r\n", "\n").replace('\r', "\n");
        }
        Self { name: name.to_string(), content }
    }

    /// Reads a whole file, or standard input if `path` is `-`.
    pub fn read(path: impl AsRef<Path>, encoding: Encoding) -> Result<Self, FileError> {
        let path = path.as_ref();
        if path == Path::new("-") {
            return Self::from_reader("standard input", io::stdin(), encoding);
        }
        Self::decode(path.display(), &files::read(path)?, encoding)
    }

    /// Reads a stream to its end.
    pub fn from_reader(name: &str, reader: impl Read, encoding: Encoding) -> Result<Self, FileError> {
        Self::decode(name, &files::read_stream(Path::new(name), reader)?, encoding)
    }

    /// Decodes bytes, refusing any that `encoding` does not allow.
    pub fn decode(name: impl Display, bytes: &[u8], encoding: Encoding) -> Result<Self, FileError> {
        let (content, used, damaged) = encoding.0.decode(bytes);
        let text = Self::new(name, content);
        match text.content.find(|character| character == '\0' || (damaged && character == char::REPLACEMENT_CHARACTER))
        {
            None => Ok(text),
            Some(offset) => Err(text.error(
                text.line_at(offset),
                format!("this is not {} text", used.name()),
                "save the file as UTF-8, or name its encoding, as in `encoding=latin1`",
            )),
        }
    }

    /// The name that errors cite.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// The whole text.
    pub fn content(&self) -> &str {
        &self.content
    }

    /// Each line with its number, counted from 1.
    pub fn lines(&self) -> impl Iterator<Item = (usize, &str)> + Clone {
        (1..).zip(self.content.lines())
    }

    /// The lines that hold more than white space, untrimmed.
    pub fn filled_lines(&self) -> impl Iterator<Item = (usize, &str)> + Clone {
        self.lines().filter(|(_, line)| !line.trim().is_empty())
    }

    /// The number of the line that holds the byte at `offset`. Takes time in proportion to `offset`.
    pub fn line_at(&self, offset: usize) -> usize {
        1 + self.content.bytes().take(offset).filter(|&byte| byte == b'\n').count()
    }

    /// The error for a malformed line.
    pub fn error(&self, line: usize, cause: impl Display, remedy: impl Display) -> FileError {
        self.file_error(cause, remedy).at_line(line)
    }

    /// The error for malformed content that no one line is to blame for.
    pub fn file_error(&self, cause: impl Display, remedy: impl Display) -> FileError {
        FileError::new(Fault::Malformed, &self.name, cause, remedy)
    }

    /// The error for a line that passes a limit.
    pub fn limit_error(&self, line: usize, error: LimitError) -> FileError {
        error.in_file(&self.name).at_line(line)
    }

    /// A warning about one line.
    pub fn warning(&self, line: usize, message: impl Display) -> Warning {
        Warning::new(&self.name, Some(line), message)
    }
}
