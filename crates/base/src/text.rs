//! A file's text, with the name that errors cite.

use std::fmt::Display;
use std::io::{self, Read};
use std::path::Path;
use std::str::FromStr;

use crate::{Fault, FileError, LimitError, SettingError, Warning, files};

pub(crate) const STANDARD_INPUT: &str = "standard input";

/// How bytes become text when no byte-order mark says. The default is UTF-8.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Encoding {
    pub(crate) standard: &'static encoding_rs::Encoding,
    setting: &'static str,
}

impl Encoding {
    /// Its name in the WHATWG Encoding Standard.
    pub fn name(self) -> &'static str {
        self.standard.name()
    }

    /// The same encoding, for a file that has a setting of its own. Advice then names `setting`, and not `encoding`.
    pub fn set_by(self, setting: &'static str) -> Self {
        Self { setting, ..self }
    }

    /// The error for a file that starts with the bytes `start`, and has a NUL or else a byte that is not allowed.
    pub(crate) fn refusal(self, name: &str, start: &[u8], is_nul: bool) -> FileError {
        let marked = encoding_rs::Encoding::for_bom(start).map(|(marked, _)| marked);
        let (used, setting) = (marked.unwrap_or(self.standard), self.setting);
        let convert = if name == STANDARD_INPUT { "send it as UTF-8" } else { "save the file as UTF-8" };
        let remedy = if marked.is_some() {
            format!("its byte-order mark overrides `{setting}=`, so mend this line, or {convert}")
        } else if is_nul && used.is_ascii_compatible() {
            let order = if start.first() == Some(&0) { "be" } else { "le" };
            format!("it holds a zero byte, so check that it is text; if it is UTF-16, pass `{setting}=utf-16{order}`")
        } else if used == encoding_rs::UTF_8 {
            format!("{convert}, or name its encoding, as in `{setting}=latin1`")
        } else {
            format!("name the encoding that it has, as in `{setting}=utf-8`")
        };
        FileError::new(Fault::Malformed, name, format!("this is not {} text", used.name()), remedy)
    }
}

impl Default for Encoding {
    fn default() -> Self {
        Self { standard: encoding_rs::UTF_8, setting: "encoding" }
    }
}

impl FromStr for Encoding {
    type Err = SettingError;

    fn from_str(label: &str) -> Result<Self, SettingError> {
        // Python spells it latin-1; the standard has only latin1.
        let known = encoding_rs::Encoding::for_label(label.to_lowercase().replace("latin-", "latin").as_bytes());
        SettingError::require(known.is_some(), "encoding", label, "a name such as utf-8, latin1 or utf-16le")?;
        Ok(known.map_or_else(Self::default, |standard| Self { standard, ..Self::default() }))
    }
}

/// Decoded text whose lines all end in `\n`.
#[derive(Clone, Debug)]
pub struct Text {
    name: String,
    content: String,
    first_line: usize,
}

impl Text {
    /// Text that is already in memory. Errors will cite it as `name`.
    pub fn new(name: impl Display, content: impl Into<String>) -> Self {
        let mut content: String = content.into();
        if content.contains('\r') {
            content = content.replace("\r\n", "\n").replace('\r', "\n");
        }
        Self { name: name.to_string(), content, first_line: 1 }
    }

    /// The same text, as a piece of a stream that starts on `first_line`.
    pub(crate) fn starting_on(self, first_line: usize) -> Self {
        Self { first_line, ..self }
    }

    pub(crate) fn first_line(&self) -> usize {
        self.first_line
    }

    /// Reads a whole file, or standard input if `path` is `-`.
    pub fn read(path: impl AsRef<Path>, encoding: Encoding) -> Result<Self, FileError> {
        let path = path.as_ref();
        if path == Path::new("-") {
            return Self::from_reader(STANDARD_INPUT, io::stdin(), encoding);
        }
        Self::decode(path.display(), &files::read(path)?, encoding)
    }

    /// Reads a stream to its end.
    pub fn from_reader(name: &str, reader: impl Read, encoding: Encoding) -> Result<Self, FileError> {
        Self::decode(name, &files::read_stream(Path::new(name), reader)?, encoding)
    }

    /// Decodes bytes, refusing any that `encoding` does not allow.
    pub fn decode(name: impl Display, bytes: &[u8], encoding: Encoding) -> Result<Self, FileError> {
        let (content, _, damaged) = encoding.standard.decode(bytes);
        let text = Self::new(name, content);
        match text.content.find(|character| character == '\0' || (damaged && character == char::REPLACEMENT_CHARACTER))
        {
            None => Ok(text),
            Some(offset) => {
                let is_nul = text.content.contains('\0');
                Err(encoding.refusal(&text.name, bytes, is_nul).at_line(text.line_at(offset)))
            }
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
        (self.first_line..).zip(self.content.lines())
    }

    /// The lines that hold more than white space, untrimmed.
    pub fn filled_lines(&self) -> impl Iterator<Item = (usize, &str)> + Clone {
        self.lines().filter(|(_, line)| !line.trim().is_empty())
    }

    /// The number of the line that holds the byte at `offset`. Takes time in proportion to `offset`.
    pub fn line_at(&self, offset: usize) -> usize {
        self.first_line + self.content.bytes().take(offset).filter(|&byte| byte == b'\n').count()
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
