//! DOT, as Graphviz, AALpy and LearnLib read it.

mod arcs;
mod foreign;
mod graph;
mod kind;
mod label;
mod look;
mod read;
mod syntax;
#[cfg(test)]
mod tests;
mod token;
mod write;

pub use self::read::read;
pub use self::token::is_dot;
pub use self::write::write;
use crate::Kind;

/// The names of graphs whose labels are to be taken as they stand, with no allowance for how people type them.
const VERBATIM: [(Kind, &str); 3] =
    [(Kind::Dfa, "verbatim_dfa"), (Kind::Moore, "verbatim_moore"), (Kind::Mealy, "verbatim_mealy")];
const NAME_IT_VERBATIM: &str = "call the graph verbatim_dfa, verbatim_moore or verbatim_mealy";
/// The name of a transducer's graph, which is only for drawing.
const TRANSDUCER_NAME: &str = "subsequential_transducer";
/// The name of any other graph that we write.
const PLAIN_NAME: &str = "machine";

/// The first lines of a file that we write.
fn opening(name: &str) -> String {
    format!("digraph {name} {{\nrankdir=\"LR\";\n")
}
