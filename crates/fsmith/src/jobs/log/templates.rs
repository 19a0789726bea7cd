//! The events that a model knows. For raw lines, they are the templates.

use std::cmp::Reverse;
use std::fmt::{self, Display};

use logs::Model;
use serde::Serialize;

/// What [`templates`] gives. It displays as a line for each: the count, a tab, and the text.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Templates<'a> {
    /// The commonest first.
    pub templates: Vec<Template<'a>>,
}

/// One kind of event.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Template<'a> {
    /// Its name. In a raw line's template, `<*>` stands for what varies.
    pub template: &'a str,
    /// How often the training log had it.
    pub count: u64,
}

/// Lists the events of `model`.
pub fn templates(model: &Model) -> Templates<'_> {
    let counted = model.events().names().iter().zip(model.event_counts());
    let mut templates: Vec<_> = counted.map(|(template, count)| Template { template, count }).collect();
    templates.sort_by_key(|template| Reverse(template.count));
    Templates { templates }
}

impl Display for Templates<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.templates.iter().try_for_each(|&Template { template, count }| match template.contains(char::is_control) {
            true => writeln!(f, "{count}\t{}", automata::as_word(template)),
            false => writeln!(f, "{count}\t{template}"),
        })
    }
}
