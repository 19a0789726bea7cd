//! DOT's grammar (<https://graphviz.org/doc/info/lang.html>), down to lists of nodes and edges.
//!
//! One pass, in time linear in the text and the edges. Open subgraphs are kept in a list, not on the call stack.

use base::limits::Limit;
use base::{FileError, Text, Warning};

use super::graph::{Builder, Defaults, Graph, Operand, Scope};
use super::look::Look;
use super::token::{Token, Tokens, Value};

const DEPTH: Limit = Limit::new(1000, "braces open at once", "flatten the subgraphs");

pub fn parse(text: &Text) -> Result<(Graph<'_>, Vec<Warning>), FileError> {
    let mut tokens = Tokens::new(text)?;
    let is_strict = tokens.keyword("strict")?;
    if !tokens.keyword("digraph")? {
        return Err(tokens.unexpected("`digraph`"));
    }
    let builder = Builder::new(tokens.optional_value()?.unwrap_or_default().raw(), is_strict);
    tokens.expect(b'{')?;
    let mut parser = Parser { tokens, builder };
    parser.statements()?;
    let warning = parser.builder.relabelled.map(|[earlier, later]| {
        let message = format!(
            "this is the edge of line {earlier} again, so its label replaces that one; \
             for two arcs, remove `strict` or the `key`"
        );
        text.warning(later, message)
    });
    Ok((parser.builder.graph, Vec::from_iter(warning)))
}

struct Parser<'a> {
    tokens: Tokens<'a>,
    builder: Builder<'a>,
}

impl<'a> Parser<'a> {
    fn statements(&mut self) -> Result<(), FileError> {
        let (mut scope, mut outer) = (Scope::default(), Vec::new());
        loop {
            if scope.chain.is_empty() {
                scope.line = self.tokens.line;
                if self.tokens.mark(b"}")? {
                    let Some(parent) = outer.pop() else { break };
                    let operand = self.builder.close(&std::mem::replace(&mut scope, parent));
                    self.extend_chain(&mut scope, operand)?;
                    continue;
                } else if self.tokens.mark(b";,")? || self.defaults(&mut scope)? {
                    continue;
                }
            }
            if let Some(inner) = self.subgraph(&scope)? {
                outer.push(std::mem::replace(&mut scope, inner));
                DEPTH.check(outer.len()).map_err(|error| self.tokens.text.limit_error(self.tokens.line, error))?;
            } else if let Some(nodes) = self.nodes(&scope)? {
                self.extend_chain(&mut scope, nodes)?;
            }
        }
        self.tokens.mark(b";")?;
        match self.tokens.next {
            None => Ok(()),
            Some(token) if token.opens_graph() => {
                Err(self.tokens.error("a second graph starts here", "keep each machine in a file of its own"))
            }
            Some(_) => Err(self.tokens.unexpected("the end of the file")),
        }
    }

    /// Reads `node [...]`, `edge [...]` or `graph [...]`, if one is next.
    fn defaults(&mut self, scope: &mut Scope<'a>) -> Result<bool, FileError> {
        if self.tokens.keyword("node")? {
            let node = self.attributes()?;
            self.builder.set_defaults(scope, Defaults { node, ..Defaults::default() });
        } else if self.tokens.keyword("edge")? {
            let edge = self.attributes()?;
            self.builder.set_defaults(scope, Defaults { edge, ..Defaults::default() });
        } else if self.tokens.keyword("graph")? {
            self.attributes()?;
        } else {
            return Ok(false);
        }
        Ok(true)
    }

    /// Opens a subgraph, if one is next.
    fn subgraph(&mut self, parent: &Scope<'a>) -> Result<Option<Scope<'a>>, FileError> {
        if !self.tokens.keyword("subgraph")? {
            return Ok(self.tokens.mark(b"{")?.then(|| self.builder.open(parent, None)));
        }
        let name = self.tokens.optional_value()?;
        self.tokens.expect(b'{')?;
        Ok(Some(self.builder.open(parent, name)))
    }

    /// Reads nodes with commas between them. None if it finds an attribute of the graph, as in `rankdir=LR`.
    fn nodes(&mut self, scope: &Scope<'a>) -> Result<Option<Operand>, FileError> {
        let (mut line, mut nodes) = (self.tokens.line, Vec::new());
        let mut next =
            Some(self.tokens.value(if scope.chain.is_empty() { "a statement or `}`" } else { "a state" })?);
        if scope.chain.is_empty() && self.tokens.mark(b"=")? {
            return self.tokens.value("a value").map(|_| None);
        }
        while let Some(id) = next.map(Value::raw) {
            if id == "→" {
                return Err(self.tokens.text.error(line, "DOT takes → for the name of a state", "write arcs as ->"));
            }
            while self.tokens.mark(b":")? {
                self.tokens.value("a port")?;
            }
            nodes.push(self.builder.node(line, id, scope.defaults.node));
            let has_comma = self.tokens.mark(b",")?;
            line = self.tokens.line;
            next = if has_comma { self.tokens.optional_value()? } else { None };
        }
        Ok(Some(Operand::Nodes(nodes)))
    }

    /// Adds `operand` to the statement, and ends that unless an arrow follows.
    fn extend_chain(&mut self, scope: &mut Scope<'a>, operand: Operand) -> Result<(), FileError> {
        scope.chain.push(operand);
        if self.tokens.take_if(|token| token == Token::Arrow)? {
            return Ok(());
        }
        let look = self.attributes()?;
        self.builder.finish(scope, look).map_err(|error| self.tokens.text.limit_error(scope.line, error))
    }

    fn attributes(&mut self) -> Result<Look<'a>, FileError> {
        let mut look = Look::default();
        while self.tokens.mark(b"[")? {
            while !self.tokens.mark(b"]")? {
                let key = self.tokens.value("an attribute or `]`")?;
                self.tokens.expect(b'=')?;
                look.set(&key.raw(), self.tokens.value("a value")?);
                self.tokens.mark(b";,")?;
            }
        }
        Ok(look)
    }
}
