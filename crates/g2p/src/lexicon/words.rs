//! A list of words, read as it arrives.

use std::io::Read;
use std::path::Path;

use base::limits::{self, Limit};
use base::{Encoding, FileError, Text, TextStream};
use rustc_hash::FxHashSet;

const LINE_BYTES: Limit = Limit::new(limits::STRING_SYMBOLS.most(), "bytes in a word's line", "put one word on a line");

/// The words of a stream, one on each line, in batches of those that have arrived. Each comes with its line's number.
///
/// Blank lines and the white space around a word are left out. So is all from a tab on, which lets a tab-separated
/// lexicon serve as its own word list. A word whose pronunciations fill several lines in a row then comes once.
pub struct WordList {
    stream: TextStream,
    /// The line before, trimmed.
    previous: String,
    /// The words so far, if each is to come once.
    seen: Option<FxHashSet<String>>,
    gives_lines: bool,
}

impl WordList {
    /// Opens a file, or standard input if `path` is `-`.
    pub fn open(path: impl AsRef<Path>, encoding: Encoding) -> Result<Self, FileError> {
        TextStream::open(path.as_ref(), encoding, LINE_BYTES).map(Self::of)
    }

    /// Reads any stream. Errors cite it as `name`.
    pub fn new(name: &str, source: impl Read + 'static, encoding: Encoding) -> Self {
        Self::of(TextStream::new(name, source, encoding, LINE_BYTES))
    }

    fn of(stream: TextStream) -> Self {
        Self { stream, previous: String::new(), seen: None, gives_lines: false }
    }

    /// Gives each word only the first time that it comes, as a dictionary needs: Kaldi refuses a repeated line.
    pub fn distinct(self) -> Self {
        Self { seen: Some(FxHashSet::default()), ..self }
    }

    /// Gives each whole line in place of its word, blank ones too, as running text needs.
    pub fn whole_lines(self) -> Self {
        Self { gives_lines: true, ..self }
    }

    /// The name that errors cite.
    pub fn name(&self) -> &str {
        self.stream.name()
    }

    fn words_in(&mut self, piece: &Text) -> Vec<(usize, String)> {
        if self.gives_lines {
            return piece.lines().map(|(number, line)| (number, line.to_owned())).collect();
        }
        let mut words = Vec::new();
        for (number, line) in piece.filled_lines().map(|(number, line)| (number, line.trim())) {
            let word = word_of(line);
            let is_variant = line.contains('\t') && word == word_of(&self.previous) && line != self.previous;
            line.clone_into(&mut self.previous);
            if !is_variant && self.seen.as_mut().is_none_or(|seen| seen.insert(word.to_owned())) {
                words.push((number, word.to_owned()));
            }
        }
        words
    }
}

fn word_of(line: &str) -> &str {
    line.split('\t').next().unwrap_or_default().trim_end()
}

impl Iterator for WordList {
    type Item = Result<Vec<(usize, String)>, FileError>;

    fn next(&mut self) -> Option<Self::Item> {
        Some(self.stream.next()?.map(|piece| self.words_in(&piece)))
    }
}

#[cfg(test)]
mod tests {
    use std::io;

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
    fn a_word_comes_again_only_where_it_is_asked_for_again() {
        let open = || WordList::new("words", &b"a\tA\na\tE\nb\nb\na\n"[..], Encoding::default());
        let lines = |list: WordList| list.flat_map(Result::unwrap).map(|(line, _)| line).collect::<Vec<_>>();
        assert_eq!((lines(open()), lines(open().distinct())), (vec![1, 3, 4, 5], vec![1, 3]));
    }

    #[test]
    fn a_line_without_end_is_refused() {
        let mut list = WordList::new("words", io::repeat(b'a'), Encoding::default());
        assert_eq!(list.find_map(Result::err).unwrap().fault, base::Fault::Limit);
        assert!(list.next().is_none());
    }
}
