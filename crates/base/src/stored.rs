//! Versioned JSON: the envelope of everything that fsmith stores.

use std::fmt::Display;
use std::io::{self, Write};

use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use crate::{Fault, FileError, Text};

const REMEDY: &str = "the file may be cut off or edited by mistake, so restore it or make it again";

/// One kind of stored file, at the newest version that this release knows.
#[derive(Clone, Copy, Debug)]
pub struct Format {
    name: &'static str,
    version: u32,
}

#[derive(Serialize)]
struct Envelope<'a, T> {
    format: &'a str,
    version: u32,
    #[serde(flatten)]
    body: &'a T,
}

#[derive(Deserialize)]
struct Header {
    format: Option<String>,
    version: Option<u64>,
}

impl Format {
    /// A format called `name`, as in `fsmith-machine`.
    pub const fn new(name: &'static str, version: u32) -> Self {
        Self { name, version }
    }

    /// `body`, which must serialise as a map, behind the keys `format` and `version`.
    pub fn wrap<T: Serialize>(self, body: &T) -> impl Serialize {
        Envelope { format: self.name, version: self.version, body }
    }

    /// The indented JSON of [`wrap`](Self::wrap).
    ///
    /// # Panics
    /// If `T` cannot be JSON at all, as a map with keys that are not strings cannot.
    pub fn to_json<T: Serialize>(self, body: &T) -> String {
        serde_json::to_string_pretty(&self.wrap(body)).expect("stored types are maps with string keys") + "\n"
    }

    /// The same with a line for each key, and for each item of a list under it, which suits long lists of small items.
    #[doc(hidden)]
    pub fn to_json_by_lines<T: Serialize>(self, body: &T) -> String {
        let mut writer = serde_json::Serializer::with_formatter(Vec::new(), ByLines::default());
        self.wrap(body).serialize(&mut writer).expect("stored types are maps with string keys");
        String::from_utf8_lossy(&writer.into_inner()).into_owned() + "\n"
    }

    /// Whether `text` says that it has this format. One that is cut off still does, and so gets this format's error.
    #[doc(hidden)]
    pub fn is_claimed_by(self, text: &Text) -> bool {
        let names_it = |header: Header| header.format.as_deref() == Some(self.name);
        text.content().split('"').skip(1).step_by(2).take(2).eq(["format", self.name])
            || (text.content().contains(self.name) && serde_json::from_str(text.content()).is_ok_and(names_it))
    }

    /// Checks the format and version, then reads the rest. `T` must let the keys `format` and `version` pass.
    pub fn from_json<T: DeserializeOwned>(self, text: &Text) -> Result<T, FileError> {
        if text.content().trim_start().starts_with(|first| first != '{') {
            let cause = format!("this is not an {} file, which is JSON", self.name);
            return Err(FileError::new(Fault::Mismatch, text.name(), cause, "give one that was saved as .json"));
        }
        let header: Header = parse(text)?;
        self.check(text.name(), header.format.as_deref().unwrap_or_default(), header.version.unwrap_or_default())?;
        parse(text)
    }

    /// Refuses a `file` whose header gives another format, or a version that this release does not know.
    pub fn check(self, file: impl Display, name: &str, version: u64) -> Result<(), FileError> {
        if name != self.name {
            let found = if name.is_empty() { "it names no format".to_owned() } else { format!("it is {name:?}") };
            let cause = format!("this is not an {} file: {found}", self.name);
            return Err(FileError::new(Fault::Mismatch, file, cause, "check the path and the order of the arguments"));
        }
        if version > u64::from(self.version) {
            let cause =
                format!("this is version {version} of {name}, and this release reads up to version {}", self.version);
            return Err(FileError::new(Fault::NewerVersion, file, cause, "upgrade fsmith"));
        }
        if version == 0 {
            return Err(FileError::new(Fault::Malformed, file, "it has no valid `version`", REMEDY));
        }
        Ok(())
    }
}

fn parse<T: DeserializeOwned>(text: &Text) -> Result<T, FileError> {
    serde_json::from_str(text.content()).map_err(|error| match error.line() {
        0 => text.file_error(error, REMEDY),
        line => text.error(line, error, REMEDY),
    })
}

#[derive(Default)]
struct ByLines {
    depth: usize,
}

impl serde_json::ser::Formatter for ByLines {
    fn begin_object<W: Write + ?Sized>(&mut self, out: &mut W) -> io::Result<()> {
        self.depth += 1;
        out.write_all(b"{")
    }

    fn end_object<W: Write + ?Sized>(&mut self, out: &mut W) -> io::Result<()> {
        self.depth -= 1;
        out.write_all(if self.depth == 0 { b"\n}" } else { b"}" })
    }

    fn begin_object_key<W: Write + ?Sized>(&mut self, out: &mut W, is_first: bool) -> io::Result<()> {
        write!(out, "{}{}", if is_first { "" } else { "," }, if self.depth == 1 { "\n  " } else { "" })
    }

    fn begin_object_value<W: Write + ?Sized>(&mut self, out: &mut W) -> io::Result<()> {
        out.write_all(if self.depth == 1 { b": " } else { b":" })
    }

    fn begin_array<W: Write + ?Sized>(&mut self, out: &mut W) -> io::Result<()> {
        self.depth += 1;
        out.write_all(b"[")
    }

    fn end_array<W: Write + ?Sized>(&mut self, out: &mut W) -> io::Result<()> {
        self.depth -= 1;
        out.write_all(if self.depth == 1 { b"\n  ]" } else { b"]" })
    }

    fn begin_array_value<W: Write + ?Sized>(&mut self, out: &mut W, is_first: bool) -> io::Result<()> {
        write!(out, "{}{}", if is_first { "" } else { "," }, if self.depth == 2 { "\n    " } else { "" })
    }
}
