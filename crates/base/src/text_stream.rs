//! Text that is read as it arrives.

use std::fs::File;
use std::io::{self, ErrorKind, Read};
use std::path::Path;

use encoding_rs::{Decoder, DecoderResult};

use crate::limits::Limit;
use crate::text::STANDARD_INPUT;
use crate::{Encoding, FileError, Text};

/// Enough lines to keep many threads busy, and few enough that what is made of them fits in memory.
const PIECE_BYTES: usize = 1 << 15;
const BYTE_ORDER_MARK_BYTES: usize = 3;

/// A stream, as pieces of whole lines. Each piece numbers its lines as the whole stream does, and may be empty.
pub struct TextStream {
    name: String,
    source: Box<dyn Read>,
    encoding: Encoding,
    decoder: Decoder,
    line_bytes: Limit,
    first_bytes: Vec<u8>,
    /// Decoded text whose line has not yet ended.
    pending: String,
    next_line: usize,
    after_return: bool,
    ended: bool,
}

impl TextStream {
    /// Opens a file, or standard input if `path` is `-`.
    pub fn open(path: &Path, encoding: Encoding, line_bytes: Limit) -> Result<Self, FileError> {
        if path == Path::new("-") {
            return Ok(Self::new(STANDARD_INPUT, io::stdin(), encoding, line_bytes));
        }
        let file = File::open(path).map_err(|error| FileError::io(path, "read", &error))?;
        Ok(Self::new(&path.display().to_string(), file, encoding, line_bytes))
    }

    /// Reads any stream, whose lines must keep to `line_bytes`. Errors cite it as `name`.
    pub fn new(name: &str, source: impl Read + 'static, encoding: Encoding, line_bytes: Limit) -> Self {
        Self {
            name: name.to_owned(),
            source: Box::new(source),
            encoding,
            decoder: encoding.standard.new_decoder(),
            line_bytes,
            first_bytes: Vec::new(),
            pending: String::new(),
            next_line: 1,
            after_return: false,
            ended: false,
        }
    }

    /// The name that errors cite.
    pub fn name(&self) -> &str {
        &self.name
    }

    fn read_piece(&mut self) -> Result<Text, FileError> {
        let mut bytes = vec![0; PIECE_BYTES];
        let count = loop {
            match self.source.read(&mut bytes) {
                Err(error) if error.kind() == ErrorKind::Interrupted => {}
                read => break read.map_err(|error| FileError::io(Path::new(&self.name), "read", &error))?,
            }
        };
        self.ended = count == 0;
        self.first_bytes.extend(bytes[..count].iter().take(BYTE_ORDER_MARK_BYTES - self.first_bytes.len()));
        self.pending.reserve(self.decoder.max_utf8_buffer_length_without_replacement(count).unwrap_or_default());
        let (result, _) =
            self.decoder.decode_to_string_without_replacement(&bytes[..count], &mut self.pending, self.ended);
        // A CRLF may be cut in two.
        if !self.pending.is_empty() && std::mem::take(&mut self.after_return) && self.pending.starts_with('\n') {
            self.pending.remove(0);
        }
        let nul = self.pending.find('\0');
        if nul.is_some() || result != DecoderResult::InputEmpty {
            let sound = self.take(nul.unwrap_or(self.pending.len()));
            let error = self.encoding.refusal(&self.name, &self.first_bytes, nul.is_some());
            return Err(error.at_line(sound.line_at(usize::MAX)));
        }
        self.line_bytes
            .check(self.pending.find(['\n', '\r']).unwrap_or(self.pending.len()))
            .map_err(|error| error.in_file(&self.name).at_line(self.next_line))?;
        self.after_return |= self.pending.ends_with('\r');
        let whole_lines = self.pending.rfind(['\n', '\r']).map_or(0, |at| at + 1);
        Ok(self.take(if self.ended { self.pending.len() } else { whole_lines }))
    }

    fn take(&mut self, length: usize) -> Text {
        let piece = Text::new(&self.name, self.pending.drain(..length).as_str()).starting_on(self.next_line);
        self.next_line += piece.lines().count();
        piece
    }
}

impl Iterator for TextStream {
    type Item = Result<Text, FileError>;

    fn next(&mut self) -> Option<Self::Item> {
        let piece = (!self.ended).then(|| self.read_piece())?;
        self.ended |= piece.is_err();
        Some(piece)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn advice_fits_the_file_and_the_encoding_that_was_tried() {
        let (default, named) = (Encoding::default(), |name: &str| name.parse::<Encoding>().unwrap());
        let cases: [(&str, &'static [u8], Encoding, &str, &str); 7] = [
            ("f", b"a\n\xe9\n", default, "f:2: this is not UTF-8", "the file as UTF-8, or name its encoding"),
            (STANDARD_INPUT, b"\xe9", default, "standard input:1: this is not UTF-8", "send it as UTF-8"),
            ("f", b"\xe9", default.set_by("lexicon_encoding"), "f:1", "`lexicon_encoding=latin1`"),
            ("f", b"a\0\n\0", named("latin1"), "f:1: this is not windows-1252", "`encoding=utf-16le`"),
            ("f", b"\0a\0\n", default, "f:1: this is not UTF-8", "`encoding=utf-16be`"),
            ("f", b"a\n\xe3\x81\x81\n", named("shift_jis"), "f:2: this is not Shift_JIS", "`encoding=utf-8`"),
            ("f", b"\xef\xbb\xbfa\n\xe9", named("latin1"), "f:2: this is not UTF-8", "byte-order mark overrides"),
        ];
        for (name, bytes, encoding, start, remedy) in cases {
            let error = Text::decode(name, bytes, encoding).unwrap_err();
            assert!(error.to_string().starts_with(start) && error.remedy.contains(remedy), "{error}");
            let mut stream = TextStream::new(name, bytes, encoding, crate::limits::FILE_BYTES);
            assert_eq!(stream.find_map(Result::err), Some(error));
        }
    }
}
