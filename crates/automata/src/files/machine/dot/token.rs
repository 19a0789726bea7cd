//! The words of DOT, as <https://graphviz.org/doc/info/lang.html> gives them.

use std::borrow::Cow;

use base::{FileError, Text};
use logos::{Lexer, Logos};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
enum Form {
    #[default]
    Plain,
    Html,
    /// Quoted strings with `+` between them. Only this form's source holds its quotes.
    Sum,
}

/// A name or an attribute's value.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Value<'a> {
    source: &'a str,
    form: Form,
}

impl<'a> Value<'a> {
    pub fn is_html(self) -> bool {
        self.form == Form::Html
    }

    /// What stands between the quotes or angle brackets, with its escapes, but with its pieces and lines joined.
    pub fn raw(self) -> Cow<'a, str> {
        match self.form {
            Form::Sum => {
                let piece = |token| if let Ok(Token::Quoted(value)) = token { Some(Self::raw(value)) } else { None };
                Cow::Owned(Token::lexer(self.source).filter_map(piece).collect())
            }
            Form::Plain if self.source.contains("\\\n") => {
                pieces(self.source).filter(|&piece| piece != "\\\n").collect()
            }
            _ => self.source.into(),
        }
    }
}

/// Each character of a quoted string, together with the backslash before it, if it has one.
pub fn pieces(mut raw: &str) -> impl Iterator<Item = &str> {
    std::iter::from_fn(move || {
        let length = raw.chars().take(1 + usize::from(raw.starts_with('\\'))).map(char::len_utf8).sum();
        let (piece, rest) = raw.split_at(length);
        raw = rest;
        (length > 0).then_some(piece)
    })
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Logos)]
#[logos(skip r"[ \t\n\u{a0}\u{feff}]+")]
pub enum Token<'a> {
    /// Graphviz takes curly quotes for letters, but whoever typed them meant quotes.
    #[regex(r"[0-9A-Za-z_[^\x00-\x7f\u{a0}\u{feff}“”„‘’]]+|-?[0-9]+\.[0-9]*|-?\.[0-9]+|-[0-9]+")]
    Word(&'a str),
    #[token("\"", quoted)]
    #[token("<", html)]
    Quoted(Value<'a>),
    #[token("->")]
    Arrow,
    #[regex(r"[\[\]{}=;,:+]", |lexer| lexer.slice().as_bytes()[0])]
    Mark(u8),
    #[token("//", |lexer| comment(lexer, "\n"))]
    #[token("#", |lexer| comment(lexer, "\n"))]
    #[token("```", |lexer| comment(lexer, "\n"))]
    #[token("/*", |lexer| comment(lexer, "*/"))]
    Comment,
}

impl Token<'_> {
    pub fn opens_graph(self) -> bool {
        let is_keyword = |word: &str| ["digraph", "strict", "graph"].iter().any(|key| key.eq_ignore_ascii_case(word));
        matches!(self, Self::Word(word) if is_keyword(word))
    }
}

fn comment<'a>(lexer: &mut Lexer<'a, Token<'a>>, end: &str) {
    lexer.bump(lexer.remainder().find(end).map_or(lexer.remainder().len(), |at| at + end.len()));
}

fn quoted<'a>(lexer: &mut Lexer<'a, Token<'a>>) -> Option<Value<'a>> {
    let mut is_escaped = false;
    enclosed(lexer, Form::Plain, |byte| {
        let closes = byte == b'"' && !is_escaped;
        is_escaped = byte == b'\\' && !is_escaped;
        closes
    })
}

fn html<'a>(lexer: &mut Lexer<'a, Token<'a>>) -> Option<Value<'a>> {
    let mut depth = 1;
    enclosed(lexer, Form::Html, |byte| {
        depth += i64::from(byte == b'<') - i64::from(byte == b'>');
        depth == 0
    })
}

fn enclosed<'a>(lexer: &mut Lexer<'a, Token<'a>>, form: Form, closes: impl FnMut(u8) -> bool) -> Option<Value<'a>> {
    let rest = lexer.remainder();
    let length = rest.bytes().position(closes)?;
    lexer.bump(length + 1);
    Some(Value { source: &rest[..length], form })
}

/// Whether the first word, after any comments, opens a graph.
pub fn is_dot(text: &Text) -> bool {
    let first = Token::lexer(text.content()).find(|token| *token != Ok(Token::Comment));
    matches!(first, Some(Ok(token)) if token.opens_graph())
}

/// The tokens of a file, less its comments.
pub struct Tokens<'a> {
    pub text: &'a Text,
    lexer: Lexer<'a, Token<'a>>,
    pub next: Option<Token<'a>>,
    /// The line of `next`, and how many bytes come before it.
    pub line: usize,
    start: usize,
}

impl<'a> Tokens<'a> {
    pub fn new(text: &'a Text) -> Result<Self, FileError> {
        let mut tokens = Self { text, lexer: Token::lexer(text.content()), next: None, line: 1, start: 0 };
        tokens.advance()?;
        Ok(tokens)
    }

    fn advance(&mut self) -> Result<(), FileError> {
        let token = self.lexer.find(|token| *token != Ok(Token::Comment));
        if token.is_some() {
            let passed = self.start..self.lexer.span().start;
            self.start = passed.end;
            self.line += self.text.content().as_bytes()[passed].iter().filter(|&&byte| byte == b'\n').count();
        }
        self.next = token.transpose().map_err(|()| match self.lexer.slice() {
            "\"" | "<" => {
                self.error("a label is opened here and never closed", "close it, and check that the file is whole")
            }
            stray => self.error(
                &format!("DOT does not allow {stray:?} here"),
                "put the label in straight double quotes, and write arcs as ->",
            ),
        })?;
        Ok(())
    }

    pub fn error(&self, cause: &str, remedy: &str) -> FileError {
        self.text.error(self.line, cause, remedy)
    }

    pub fn unexpected(&self, wanted: &str) -> FileError {
        if self.next.is_none() {
            return self.error(&format!("the file ends where DOT needs {wanted}"), "it may be cut off, so restore it");
        }
        let found: String = self.lexer.slice().chars().take(40).collect();
        self.error(&format!("found {found:?} where DOT needs {wanted}"), "write an arc as s0 -> s1 [label=\"a\"];")
    }

    pub fn take_if(&mut self, wanted: impl Fn(Token) -> bool) -> Result<bool, FileError> {
        let is_next = self.next.is_some_and(wanted);
        if is_next {
            self.advance()?;
        }
        Ok(is_next)
    }

    pub fn mark(&mut self, marks: &[u8]) -> Result<bool, FileError> {
        self.take_if(|token| matches!(token, Token::Mark(mark) if marks.contains(&mark)))
    }

    pub fn expect(&mut self, mark: u8) -> Result<(), FileError> {
        if self.mark(&[mark])? { Ok(()) } else { Err(self.unexpected(&format!("`{}`", char::from(mark)))) }
    }

    pub fn keyword(&mut self, keyword: &str) -> Result<bool, FileError> {
        self.take_if(|token| matches!(token, Token::Word(word) if word.eq_ignore_ascii_case(keyword)))
    }

    pub fn optional_value(&mut self) -> Result<Option<Value<'a>>, FileError> {
        let (mut value, is_quoted) = match self.next {
            Some(Token::Word(source)) => (Value { source, form: Form::Plain }, false),
            Some(Token::Quoted(value)) => (value, true),
            _ => return Ok(None),
        };
        let start = self.start;
        self.advance()?;
        while is_quoted && self.mark(b"+")? {
            let end = self.lexer.span().end;
            if !self.take_if(|token| matches!(token, Token::Quoted(_)))? {
                return Err(self.unexpected("a quoted string after `+`"));
            }
            value = Value { source: &self.text.content()[start..end], form: Form::Sum };
        }
        Ok(Some(value))
    }

    pub fn value(&mut self, wanted: &str) -> Result<Value<'a>, FileError> {
        self.optional_value()?.ok_or_else(|| self.unexpected(wanted))
    }
}
