//! A list of words, read as it arrives.

use std::fs::File;
use std::io::{self, ErrorKind, Read};
use std::path::Path;

use base::limits::{self, Limit};
use base::{Encoding, FileError, Text};
use encoding_rs::{Decoder, DecoderResult, UTF_8};

/// Enough words to keep many threads busy, and few enough that long n-best lists fit in memory.
const BATCH_BYTES: usize = 1 << 15;
const LINE_BYTES: Limit = Limit::new(limits::STRING_SYMBOLS.most(), "bytes in a word's line", "put one word on a line");

/// The words of a stream, one on each line, in batches of those that have arrived. Each comes with its line's number.
///
/// Blank lines and the white space around a word are left out. So is all from a tab on, which lets a tab-separated
/// lexicon serve as its own word list.
pub struct WordList {
    name: String,
    source: Box<dyn Read>,
    decoder: Decoder,
    /// Decoded text whose line has not yet ended.
    pending: String,
    lines: usize,
    after_return: bool,
    ended: bool,
}

impl WordList {
    /// Opens a file, or standard input if `path` is `-`.
    pub fn open(path: impl AsRef<Path>, encoding: Encoding) -> Result<Self, FileError> {
        let path = path.as_ref();
        if path == Path::new("-") {
            return Ok(Self::new("standard input", io::stdin(), encoding));
        }
        let file = File::open(path).map_err(|error| FileError::io(path, "read", &error))?;
        Ok(Self::new(&path.display().to_string(), file, encoding))
    }

    /// Reads any stream. Errors cite it as `name`.
    pub fn new(name: &str, source: impl Read + 'static, encoding: Encoding) -> Self {
        let decoder = encoding_rs::Encoding::for_label(encoding.name().as_bytes()).unwrap_or(UTF_8).new_decoder();
        let (name, source, pending) = (name.to_owned(), Box::new(source), String::new());
        Self { name, source, decoder, pending, lines: 0, after_return: false, ended: false }
    }

    /// The name that errors cite.
    pub fn name(&self) -> &str {
        &self.name
    }

    fn read_batch(&mut self) -> Result<Vec<(usize, String)>, FileError> {
        let mut bytes = vec![0; BATCH_BYTES];
        let count = match self.source.read(&mut bytes) {
            Err(error) if error.kind() == ErrorKind::Interrupted => return Ok(Vec::new()),
            read => read.map_err(|error| FileError::io(Path::new(&self.name), "read", &error))?,
        };
        self.ended = count == 0;
        self.pending.reserve(self.decoder.max_utf8_buffer_length_without_replacement(count).unwrap_or_default());
        let (result, _) =
            self.decoder.decode_to_string_without_replacement(&bytes[..count], &mut self.pending, self.ended);
        if result != DecoderResult::InputEmpty {
            // `Text` refuses this character as it does a bad byte, and names the remedy.
            self.pending.push('\0');
        }
        // A CRLF may be cut in two.
        if !self.pending.is_empty() && std::mem::take(&mut self.after_return) && self.pending.starts_with('\n') {
            self.pending.remove(0);
        }
        LINE_BYTES
            .check(self.pending.find(['\n', '\r']).unwrap_or(self.pending.len()))
            .map_err(|error| error.in_file(&self.name).at_line(self.lines + 1))?;
        let take_all = self.ended || self.pending.contains('\0');
        let whole = if take_all { self.pending.len() } else { self.pending.rfind(['\n', '\r']).map_or(0, |at| at + 1) };
        self.after_return |= self.pending.ends_with('\r');
        let text = Text::decode(&self.name, self.pending.drain(..whole).as_str().as_bytes(), Encoding::default());
        let before = self.lines;
        let text = text.map_err(|error| error.clone().at_line(before + error.line.unwrap_or(1)))?;
        self.lines += text.lines().count();
        let word = |line: &str| line.trim().split('\t').next().unwrap_or_default().trim_end().to_owned();
        Ok(text.filled_lines().map(|(line, content)| (before + line, word(content))).collect())
    }
}

impl Iterator for WordList {
    type Item = Result<Vec<(usize, String)>, FileError>;

    fn next(&mut self) -> Option<Self::Item> {
        let batch = (!self.ended).then(|| self.read_batch())?;
        self.ended |= batch.is_err();
        Some(batch)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Gives at most so many bytes at a time, as a pipe may.
    struct Trickle(io::Cursor<Vec<u8>>, usize);

    impl Read for Trickle {
        fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
            self.0.read(&mut buffer[..self.1])
        }
    }

    fn read(bytes: &[u8], step: usize, encoding: &str) -> Result<Vec<(usize, String)>, FileError> {
        let list = WordList::new("words", Trickle(io::Cursor::new(bytes.to_vec()), step), encoding.parse().unwrap());
        Ok(list.collect::<Result<Vec<_>, _>>()?.concat())
    }

    #[test]
    fn the_words_do_not_depend_on_the_encoding_or_on_how_they_arrive() {
        let text = "café\r\n\r\n  new york \rb\tB IY\n\nlast";
        let expected =
            [(1, "café"), (3, "new york"), (4, "b"), (6, "last")].map(|(line, word)| (line, word.to_owned()));
        let utf16: Vec<u8> = format!("\u{feff}{text}").encode_utf16().flat_map(u16::to_le_bytes).collect();
        let latin1: Vec<u8> = text.chars().map(|character| character as u8).collect();
        for step in [1, 2, 3, 7, 100] {
            assert_eq!(read(text.as_bytes(), step, "utf-8").unwrap(), expected);
            assert_eq!(read(&utf16, step, "utf-8").unwrap(), expected);
            assert_eq!(read(&latin1, step, "latin1").unwrap(), expected);
            let error = read(b"a\r\nb\r\ncaf\xe9\n", step, "utf-8").unwrap_err();
            assert!(error.line == Some(3) && error.remedy.contains("`encoding="), "{error}");
        }
    }

    #[test]
    fn a_line_without_end_is_refused() {
        let mut list = WordList::new("words", io::repeat(b'a'), Encoding::default());
        assert_eq!(list.find_map(Result::err).unwrap().fault, base::Fault::Limit);
        assert!(list.next().is_none());
    }
}
