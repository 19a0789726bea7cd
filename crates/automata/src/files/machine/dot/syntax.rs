//! DOT's grammar, down to nodes and edges with the few attributes that matter to a machine.

use base::limits::Limit;
use base::{FileError, Text};
use logos::{Lexer, Logos};
use rustc_hash::FxHashMap;

const DEPTH: Limit = Limit::new(1000, "braces open at once", "flatten the subgraphs");

/// A name or an attribute's value, as it stands between its quotes or angle brackets.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Value<'a> {
    pub raw: &'a str,
    pub is_html: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Logos)]
#[logos(skip r"[ \t\n\u{a0}\u{feff}]+")]
enum Token<'a> {
    #[regex(r"[\w]+|-?[0-9]*\.[0-9]+|-[0-9]+")]
    Word(&'a str),
    #[token("\"", quoted)]
    #[token("<", html)]
    Quoted(Value<'a>),
    #[token("->")]
    Arrow,
    #[regex(r"[\[\]{}=;,:]", |lexer| lexer.slice().as_bytes()[0])]
    Mark(u8),
    #[token("//", |lexer| comment(lexer, "\n"))]
    #[token("#", |lexer| comment(lexer, "\n"))]
    #[token("```", |lexer| comment(lexer, "\n"))]
    #[token("/*", |lexer| comment(lexer, "*/"))]
    Comment,
}

fn comment<'a>(lexer: &mut Lexer<'a, Token<'a>>, end: &str) {
    lexer.bump(lexer.remainder().find(end).map_or(lexer.remainder().len(), |at| at + end.len()));
}

fn quoted<'a>(lexer: &mut Lexer<'a, Token<'a>>) -> Option<Value<'a>> {
    let mut is_escaped = false;
    enclosed(lexer, false, |byte| {
        let closes = byte == b'"' && !is_escaped;
        is_escaped = byte == b'\\' && !is_escaped;
        closes
    })
}

fn html<'a>(lexer: &mut Lexer<'a, Token<'a>>) -> Option<Value<'a>> {
    let mut depth = 1;
    enclosed(lexer, true, |byte| {
        depth += i64::from(byte == b'<') - i64::from(byte == b'>');
        depth == 0
    })
}

fn enclosed<'a>(lexer: &mut Lexer<'a, Token<'a>>, is_html: bool, closes: impl FnMut(u8) -> bool) -> Option<Value<'a>> {
    let rest = lexer.remainder();
    let length = rest.bytes().position(closes)?;
    lexer.bump(length + 1);
    Some(Value { raw: &rest[..length], is_html })
}

/// Whether the first word, after any comments, opens a graph.
pub fn is_dot(text: &Text) -> bool {
    let first = Token::lexer(text.content()).find(|token| *token != Ok(Token::Comment));
    matches!(first, Some(Ok(Token::Word(word))) if ["digraph", "strict", "graph"].contains(&word.to_lowercase().as_str()))
}

/// What a node or an edge looks like.
#[derive(Clone, Copy, Default)]
pub struct Look<'a> {
    pub label: Option<Value<'a>>,
    pub is_double: bool,
    /// It draws nothing, or only a dot.
    pub is_blank: bool,
    pub is_dashed: bool,
}

impl<'a> Look<'a> {
    fn set(&mut self, key: &str, value: Value<'a>) {
        let is = |names: &[&str]| names.iter().any(|name| name.eq_ignore_ascii_case(value.raw));
        match key.to_lowercase().as_str() {
            "label" => self.label = Some(value),
            "shape" => {
                (self.is_double, self.is_blank) =
                    (is(&["doublecircle", "doubleoctagon"]), is(&["none", "point", "plain", "plaintext"]))
            }
            "peripheries" => self.is_double = is(&["2"]),
            "style" => {
                self.is_dashed = value.raw.contains("dashed");
                self.is_blank |= value.raw.contains("invis");
            }
            _ => {}
        }
    }
}

pub struct Node<'a> {
    pub line: usize,
    pub id: &'a str,
    pub look: Look<'a>,
}

pub struct Edge<'a> {
    pub line: usize,
    /// Positions in the list of nodes.
    pub ends: [usize; 2],
    pub look: Look<'a>,
}

/// Nodes in the order of their first mention, and edges in the order of the file.
#[derive(Default)]
pub struct Graph<'a> {
    pub name: &'a str,
    pub nodes: Vec<Node<'a>>,
    pub edges: Vec<Edge<'a>>,
}

impl<'a> Graph<'a> {
    pub fn parse(text: &'a Text) -> Result<Self, FileError> {
        let lexer = Token::lexer(text.content());
        let mut parser = Parser {
            text,
            lexer,
            token: None,
            line: 1,
            counted: 0,
            graph: Self::default(),
            positions: FxHashMap::default(),
        };
        parser.advance()?;
        parser.graph()?;
        Ok(parser.graph)
    }
}

/// The looks that `node [...]` and `edge [...]` set for what follows.
#[derive(Clone, Copy, Default)]
struct Defaults<'a> {
    node: Look<'a>,
    edge: Look<'a>,
}

struct Parser<'a> {
    text: &'a Text,
    lexer: Lexer<'a, Token<'a>>,
    token: Option<Token<'a>>,
    /// The line of `token`, and how many bytes come before it.
    line: usize,
    counted: usize,
    graph: Graph<'a>,
    positions: FxHashMap<&'a str, usize>,
}

impl<'a> Parser<'a> {
    fn advance(&mut self) -> Result<(), FileError> {
        let token = self.lexer.find(|token| *token != Ok(Token::Comment));
        if token.is_some() {
            let start = self.lexer.span().start;
            self.line +=
                self.text.content().as_bytes()[self.counted..start].iter().filter(|&&byte| byte == b'\n').count();
            self.counted = start;
        }
        self.token = token.transpose().map_err(|()| match self.lexer.slice() {
            "\"" | "<" => self.text.error(
                self.line,
                "a label is opened here and never closed",
                "close it, and check that the file is whole",
            ),
            stray => self.text.error(
                self.line,
                format!("DOT does not allow {stray:?} here"),
                "put the label in straight double quotes, and write arcs as ->",
            ),
        })?;
        Ok(())
    }

    fn unexpected(&self, wanted: &str) -> FileError {
        match self.token {
            Some(_) => {
                let found: String = self.lexer.slice().chars().take(40).collect();
                self.text.error(
                    self.line,
                    format!("found {found:?} where DOT needs {wanted}"),
                    "write an arc as s0 -> s1 [label=\"a\"];",
                )
            }
            None => self.text.error(
                self.line,
                format!("the file ends where DOT needs {wanted}"),
                "it may be cut off, so restore it",
            ),
        }
    }

    fn take_if(&mut self, wanted: impl Fn(Token) -> bool) -> Result<bool, FileError> {
        let is_next = self.token.is_some_and(wanted);
        if is_next {
            self.advance()?;
        }
        Ok(is_next)
    }

    fn mark(&mut self, marks: &[u8]) -> Result<bool, FileError> {
        self.take_if(|token| matches!(token, Token::Mark(mark) if marks.contains(&mark)))
    }

    fn keyword(&mut self, keyword: &str) -> Result<bool, FileError> {
        self.take_if(|token| matches!(token, Token::Word(word) if word.eq_ignore_ascii_case(keyword)))
    }

    fn optional_value(&mut self) -> Result<Option<Value<'a>>, FileError> {
        let value = match self.token {
            Some(Token::Word(raw)) => Value { raw, is_html: false },
            Some(Token::Quoted(value)) => value,
            _ => return Ok(None),
        };
        self.advance()?;
        Ok(Some(value))
    }

    fn value(&mut self, wanted: &str) -> Result<Value<'a>, FileError> {
        self.optional_value()?.ok_or_else(|| self.unexpected(wanted))
    }

    fn graph(&mut self) -> Result<(), FileError> {
        self.keyword("strict")?;
        if !self.keyword("digraph")? {
            return Err(self.unexpected("`digraph`"));
        }
        self.graph.name = self.optional_value()?.unwrap_or_default().raw;
        if !self.mark(b"{")? {
            return Err(self.unexpected("`{`"));
        }
        let mut scopes = vec![Defaults::default()];
        while let Some(defaults) = scopes.last_mut() {
            if self.mark(b"{")? {
                let inherited = *defaults;
                DEPTH.check(scopes.len()).map_err(|error| self.text.limit_error(self.line, error))?;
                scopes.push(inherited);
            } else if self.mark(b"}")? {
                scopes.pop();
            } else if !self.mark(b";,")? {
                self.statement(defaults)?;
            }
        }
        self.mark(b";")?;
        if self.token.is_some() { Err(self.unexpected("the end of the file")) } else { Ok(()) }
    }

    fn statement(&mut self, defaults: &mut Defaults<'a>) -> Result<(), FileError> {
        if self.keyword("subgraph")? {
            return self.optional_value().map(drop);
        }
        for (keyword, look) in
            [("node", &mut defaults.node), ("edge", &mut defaults.edge), ("graph", &mut Look::default())]
        {
            if self.keyword(keyword)? {
                return self.attributes(look);
            }
        }
        let line = self.line;
        let id = self.value("a statement or `}`")?;
        if self.mark(b"=")? {
            return self.value("a value").map(drop);
        }
        let mut nodes = vec![self.node(line, id, defaults)?];
        let is_edge = self.token == Some(Token::Arrow);
        while if is_edge { self.take_if(|token| token == Token::Arrow)? } else { self.mark(b",")? } {
            let id = self.value("the name of one state")?;
            nodes.push(self.node(line, id, defaults)?);
        }
        if is_edge {
            let mut look = defaults.edge;
            self.attributes(&mut look)?;
            self.graph.edges.extend(nodes.array_windows().map(|&ends| Edge { line, ends, look }));
            return Ok(());
        }
        self.each_attribute(|parser, key, value| {
            nodes.iter().for_each(|&node| parser.graph.nodes[node].look.set(key, value))
        })
    }

    /// The position of the node `id`, which is added if it is new. Skips a port after it.
    fn node(&mut self, line: usize, id: Value<'a>, defaults: &Defaults<'a>) -> Result<usize, FileError> {
        while self.mark(b":")? {
            self.value("a port")?;
        }
        Ok(*self.positions.entry(id.raw).or_insert_with(|| {
            self.graph.nodes.push(Node { line, id: id.raw, look: defaults.node });
            self.graph.nodes.len() - 1
        }))
    }

    fn attributes(&mut self, look: &mut Look<'a>) -> Result<(), FileError> {
        self.each_attribute(|_, key, value| look.set(key, value))
    }

    fn each_attribute(&mut self, mut visit: impl FnMut(&mut Self, &str, Value<'a>)) -> Result<(), FileError> {
        while self.mark(b"[")? {
            while !self.mark(b"]")? {
                let key = self.value("an attribute or `]`")?;
                if !self.mark(b"=")? {
                    return Err(self.unexpected("`=`"));
                }
                let value = self.value("a value")?;
                visit(self, key.raw, value);
                self.mark(b";,")?;
            }
        }
        Ok(())
    }
}
