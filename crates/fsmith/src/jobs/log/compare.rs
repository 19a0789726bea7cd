//! Where the models of two logs behave most differently.

use automata::{as_word, rough_percent};
use logs::{Model, Shift};
use serde::Serialize;

use crate::words::first_few;

/// The shifts and the rules that the words list. The JSON has them all.
const SHOWN: usize = 10;

/// What [`compare`] gives. Each pair has the first model's part, and then the second's.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct LogComparison<'a> {
    /// Whether no difference is larger than chance would make it.
    pub equivalent: bool,
    /// The places at which they expect different things, the largest difference first.
    pub differences: Vec<Shift>,
    /// The events that only one model has met. A rare one may be missing by chance.
    pub own_events: [Vec<&'a str>; 2],
    /// The counting rules that only one model has. A rule may be missing by chance, or follow from others.
    pub own_rules: [Vec<String>; 2],
}

/// Tests, wherever the same traces lead both machines, whether the same events come next equally often.
pub fn compare<'a>(first: &'a Model, second: &'a Model) -> LogComparison<'a> {
    let (differences, pairs) = (logs::shifts(first, second), [(first, second), (second, first)]);
    let own_rules = pairs.map(|(own, other)| {
        let (rules, others) = (own.rules().into_iter().map(|record| record.rule), other.rules());
        rules.filter(|rule| others.iter().all(|other| other.rule != *rule)).collect()
    });
    let own_events = pairs.map(|(own, other)| super::events_lacking(own.events(), other).collect());
    LogComparison { equivalent: differences.is_empty(), differences, own_events, own_rules }
}

impl LogComparison<'_> {
    /// The result in words, which call the two by `names`.
    pub fn describe(&self, names: [&str; 2]) -> String {
        let mut lines = vec![match self.equivalent {
            true => "They behave alike: no difference is larger than chance would make it.".to_owned(),
            false => "They differ. The largest differences come first:".to_owned(),
        }];
        lines.extend(self.differences.iter().take(SHOWN).map(|shift| format!("  {}", sentence(shift, names))));
        if self.differences.len() > SHOWN {
            lines.push(format!("  and {} more, which `json=true` lists", self.differences.len() - SHOWN));
        }
        for (name, events) in names.iter().zip(&self.own_events).filter(|(_, events)| !events.is_empty()) {
            lines.push(format!("Only {name} has met {}.", first_few(events)));
        }
        for (name, rules) in names.iter().zip(&self.own_rules).filter(|(_, rules)| !rules.is_empty()) {
            lines.push(format!("Only {name} lists the rules that a trace has:"));
            lines.extend(rules.iter().take(SHOWN).map(|rule| format!("  {rule}")));
            lines.extend((rules.len() > SHOWN).then(|| format!("  and {} more", rules.len() - SHOWN)));
        }
        lines.join("\n")
    }
}

fn sentence(shift: &Shift, names: [&str; 2]) -> String {
    let place = match &shift.after[..] {
        [] => "At the start".to_owned(),
        events => format!("After {}", events.iter().map(|name| as_word(name)).collect::<Vec<_>>().join(" ")),
    };
    let what = shift.event.as_ref().map_or("the trace ends".to_owned(), |name| format!("{name:?} comes"));
    let [first, second] = shift.probabilities.map(rough_percent);
    format!("{place}, {what} {first} of the time in {}, and {second} in {}.", names[0], names[1])
}
