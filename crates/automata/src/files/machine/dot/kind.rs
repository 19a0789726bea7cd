//! Which kind of machine a graph shows. Where its labels could be taken two ways, a warning says which was chosen.

use rustc_hash::FxHashSet;

use super::read::{Arrow, State};
use crate::Kind;

/// The likeliest kind, and the doubt that is left.
pub fn guess(states: &[State], arrows: &[Arrow]) -> (Kind, Option<&'static str>) {
    let has_output =
        |arrow: &&Arrow| arrow.label.has_output() || (arrow.label.is_html && arrow.label.lines().len() > 1);
    let with_output = arrows.iter().filter(has_output).count();
    let all_have_outputs = with_output > 0 && with_output == arrows.len();
    if states.iter().any(|state| state.node.look.is_double()) {
        let doubt = "a state has a double circle, so this is read as a DFA whose inputs hold slashes; \
                     if they are input/output, use `kind=mealy`";
        (Kind::Dfa, all_have_outputs.then_some(doubt))
    } else if all_have_outputs && states.iter().all(|state| state.label.contains('|')) {
        let doubt = "the states have classes, so this is read as a Moore machine whose inputs hold slashes; \
                     if they are input/output, use `kind=mealy`";
        (Kind::Moore, Some(doubt))
    } else if all_have_outputs {
        let doubt = "the edges have outputs, so this is read as a Mealy machine; \
                     if the states are labelled name / class, use `kind=moore`";
        (Kind::Mealy, have_names_and_classes(states).then_some(doubt))
    } else if have_names_and_classes(states) {
        (Kind::Moore, None)
    } else if with_output > 0 && 2 * with_output >= arrows.len() {
        (Kind::Mealy, None)
    } else {
        (Kind::Dfa, Some(REJECTS_ALL))
    }
}

pub const REJECTS_ALL: &str = "no state has a double circle, so this is read as a DFA that rejects every string; \
                               if the states' labels are classes, use `kind=moore`";
pub const LABELS_ARE_CLASSES: &str = "no state has a double circle and some share a label, so this is read as a Moore \
                                      machine whose labels are classes; if they are names, use `kind=dfa`";

/// Whether the labels cannot be the states' names, since two are the same.
pub fn labels_repeat(states: &[State]) -> bool {
    let labels: FxHashSet<&str> = states.iter().map(|state| state.label.trim()).collect();
    (2..states.len()).contains(&labels.len()) && !labels.contains("")
}

/// Whether at least half of the labels have both parts. The others are then mistakes.
pub fn have_names_and_classes(states: &[State]) -> bool {
    2 * states.iter().filter(|state| name_and_class(state).is_some()).count() >= states.len()
}

/// AALpy writes `name|class`, perhaps in a record's braces, and LearnLib `name / class`.
pub fn name_and_class<'a>(state: &'a State) -> Option<[&'a str; 2]> {
    let label = state.label.trim();
    let label = label.strip_prefix('{').and_then(|rest| rest.strip_suffix('}')).unwrap_or(label);
    let parts = <[_; 2]>::from(label.split_once('|').or_else(|| label.split_once('/'))?).map(str::trim);
    // A record's field may start with the name of a port, as in `<f0> red`.
    let after_port = |field: &'a str| {
        let (_, text) = field.strip_prefix('<')?.split_once('>')?;
        Some(text.trim()).filter(|text| state.node.look.is_record() && !text.is_empty())
    };
    Some(parts.map(|field| after_port(field).unwrap_or(field)))
}
