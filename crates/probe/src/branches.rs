//! The children of each node of a tree. Most nodes have one at most, so only the others get a row.

use std::ops::Range;

use base::Symbol;

use crate::graph::{NONE, Node};

/// In place of the input of an only child: the node has a row.
const HAS_ROW: u32 = u32::MAX;

#[derive(Clone, Copy)]
struct Link {
    input: u32,
    /// The only child, or the number of the row.
    to: Node,
}

#[derive(Clone)]
pub struct Branches {
    inputs: usize,
    links: Vec<Link>,
    rows: Vec<Node>,
}

impl Branches {
    pub fn new(inputs: usize) -> Self {
        Self { inputs, links: Vec::new(), rows: Vec::new() }
    }

    pub fn add_node(&mut self) {
        self.links.push(Link { input: 0, to: NONE });
    }

    /// The cells of all rows.
    pub fn cells(&self) -> usize {
        self.rows.len()
    }

    #[inline]
    pub fn child(&self, node: Node, input: Symbol) -> Option<Node> {
        let link = self.links[node as usize];
        let child = match link.input {
            HAS_ROW => self.rows[link.to as usize * self.inputs + input.index()],
            only if only as usize == input.index() => link.to,
            _ => NONE,
        };
        (child != NONE).then_some(child)
    }

    /// The inputs on which the node may have a child.
    #[inline]
    pub fn span(&self, node: Node) -> Range<usize> {
        match self.links[node as usize] {
            Link { to: NONE, .. } => 0..0,
            Link { input: HAS_ROW, .. } => 0..self.inputs,
            Link { input, .. } => input as usize..input as usize + 1,
        }
    }

    pub fn attach(&mut self, node: Node, input: Symbol, child: Node) {
        let link = &mut self.links[node as usize];
        if link.to == NONE {
            *link = Link { input: input.index() as u32, to: child };
            return;
        }
        if link.input != HAS_ROW {
            let row = self.rows.len();
            self.rows.resize(row + self.inputs, NONE);
            self.rows[row + link.input as usize] = link.to;
            *link = Link { input: HAS_ROW, to: (row / self.inputs) as u32 };
        }
        self.rows[link.to as usize * self.inputs + input.index()] = child;
    }
}
