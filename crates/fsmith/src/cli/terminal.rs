//! The one way out for text: settings are spelled as flags, and control characters are written out.

use std::fmt::{self, Display};
use std::io::{self, BufWriter, Write};
use std::path::Path;

use anyhow::Result;
use base::{FileError, visible};
use serde::Serialize;

/// The long flags of all commands.
pub struct Spelling(Vec<String>);

impl Spelling {
    pub fn of(command: &clap::Command) -> Self {
        let own = command.get_arguments().filter_map(|argument| argument.get_long().map(str::to_owned));
        Self(own.chain(command.get_subcommands().flat_map(|inner| Self::of(inner).0)).collect())
    }

    fn flag(&self, key: &str) -> Option<String> {
        let name = key.replace('_', "-");
        self.0.contains(&name).then(|| format!("--{name}"))
    }

    pub fn spell(&self, message: impl Display) -> String {
        base::spell_settings(&message.to_string(), |key, value| match value {
            "" | "true" => self.flag(key),
            _ => Some(format!("{} {value}", self.flag(key)?)),
        })
    }

    /// A bad setting from a config file comes with that file's name. One that comes with none is from a flag.
    pub fn spell_error(&self, error: impl Display) -> String {
        let message = self.spell(error);
        let key = message.strip_prefix("the setting `").and_then(|rest| rest.split('`').next()?.rsplit('.').next());
        key.and_then(|key| self.flag(key)).map_or_else(|| message.clone(), |flag| format!("{flag}: {message}"))
    }
}

/// Unlike `eprintln`, this survives a closed standard error, about which nobody can be told.
pub fn say(message: &str) {
    let _ = writeln!(io::stderr(), "{}", visible(message));
}

/// Writes to standard output. False if the reader has closed it, as `head` does when it has all that it wants.
pub fn print(write: impl FnOnce(&mut dyn Write) -> io::Result<()>) -> Result<bool> {
    let mut out = BufWriter::with_capacity(1 << 16, io::stdout().lock());
    match write(&mut out).and_then(|()| out.flush()) {
        Ok(()) => Ok(true),
        Err(error) if error.kind() == io::ErrorKind::BrokenPipe => Ok(false),
        Err(error) => Err(FileError::io(Path::new("standard output"), "write", &error).into()),
    }
}

/// `text` with its control characters written out, piece by piece as it is made.
pub fn escaped(text: impl Display) -> impl Display {
    struct Escaping<'a, 'b>(&'a mut fmt::Formatter<'b>);
    impl fmt::Write for Escaping<'_, '_> {
        fn write_str(&mut self, piece: &str) -> fmt::Result {
            self.0.write_str(&visible(piece))
        }
    }
    fmt::from_fn(move |f| fmt::write(&mut Escaping(f), format_args!("{text}")))
}

/// Compact JSON, in which the control characters that JSON would let pass are escaped too.
pub fn write_json(out: &mut dyn Write, value: &impl Serialize) -> io::Result<()> {
    struct Escaping;
    impl serde_json::ser::Formatter for Escaping {
        fn write_string_fragment<W: Write + ?Sized>(&mut self, out: &mut W, fragment: &str) -> io::Result<()> {
            if visible(fragment) == fragment {
                return out.write_all(fragment.as_bytes());
            }
            fragment.encode_utf16().try_for_each(|unit| write!(out, "\\u{unit:04x}"))
        }
    }
    Ok(value.serialize(&mut serde_json::Serializer::with_formatter(out, Escaping))?)
}
