//! A model as versioned JSON, with a line for each state, rule and context.

use base::stored::Format;
use base::{Alphabet, FileError, Text};
use serde::{Deserialize, Serialize};

use crate::calibration::Calibration;
use crate::contexts::{Context, DEEPEST};
use crate::counts::{Counts, NOWHERE};
use crate::model::Parts;
use crate::partition::Partition;
use crate::read::Recipe;
use crate::rules::Rule;
use crate::smoothing::Smoothing;
use crate::{Model, limits};

const NAME: &str = "fsmith-stochastic";
const FORMAT: Format = Format::new(NAME, 1);

#[derive(Serialize, Deserialize)]
struct Stored {
    reading: Recipe,
    events: Alphabet,
    /// The events that each state treats alike. Classes of one are left out.
    classes: Vec<Vec<usize>>,
    states: Vec<State>,
    rules: Vec<Rule>,
    smoothing: Smoothing,
    calibration: Calibration,
    contexts: Vec<Context>,
}

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct State {
    ends: u32,
    /// Each is an event, a target and a count.
    arcs: Vec<(usize, usize, u32)>,
}

impl Model {
    /// Whether `text` is JSON that calls itself a stochastic model.
    pub fn recognises(text: &Text) -> bool {
        FORMAT.is_claimed_by(text)
    }

    /// The text of the model's file.
    pub fn to_json(&self) -> String {
        let Parts { recipe, events, machine, classes, contexts, smoothing, rules, calibration } = self.parts.clone();
        let state = |state| State { ends: machine.row(state)[machine.end()], arcs: machine.arcs_from(state).collect() };
        let states = (0..machine.states()).map(state).collect();
        let classes = classes.members().into_iter().filter(|members| members.len() > 1).collect();
        FORMAT.to_json_by_lines(&Stored {
            reading: recipe,
            events,
            classes,
            states,
            rules,
            smoothing,
            calibration,
            contexts,
        })
    }

    /// Reads what [`to_json`](Self::to_json) wrote, and checks that its parts fit together.
    pub fn from_json(text: &Text) -> Result<Self, FileError> {
        let Stored { reading, events, classes, states, rules, smoothing, calibration, contexts } =
            FORMAT.from_json(text)?;
        let damaged = |cause: &str| {
            text.file_error(cause, "the file may have been edited by mistake, so restore it or learn it again")
        };
        let require = |holds: bool, cause: &str| if holds { Ok(()) } else { Err(damaged(cause)) };
        let width = events.len() + 1;
        let sizes =
            limits::EVENT_KINDS.check(events.len()).and(limits::CELLS.check(states.len().saturating_mul(width)));
        sizes.map_err(|error| error.in_file(text.name()))?;
        let machine = machine(&states, width).map_err(damaged)?;
        let classes = partition(&classes, &machine)
            .ok_or_else(|| damaged("a class names an event that is not listed, or its arcs part ways"))?;
        require(
            rules.iter().all(|rule| rule.is_sound(events.len())),
            "a rule is empty, or names an event that is not listed",
        )?;
        require(smoothing.is_sound(), "a weight of the smoothing is out of range")?;
        require(calibration.is_sound(), "the calibration is empty or out of order")?;
        require(are_sound(&contexts, width), "a context is empty, out of order or too long")?;
        Ok(Self::new(Parts { recipe: reading, events, machine, classes, contexts, smoothing, rules, calibration }))
    }
}

fn machine(states: &[State], width: usize) -> Result<Counts, &'static str> {
    let mut machine = Counts::blank(states.len(), width);
    for (number, state) in states.iter().enumerate() {
        machine.counts[number * width + width - 1] = state.ends;
        for &(event, target, count) in &state.arcs {
            if event >= width - 1 || target >= states.len() || count == 0 || machine.counts[number * width + event] > 0
            {
                return Err("an arc is listed twice, has no count, or names an event or a state that is not listed");
            }
            (machine.targets[number * width + event], machine.counts[number * width + event]) = (target as u32, count);
        }
    }
    let are_all_left = (0..states.len()).all(|state| machine.visits(state) > 0);
    if are_all_left && states.iter().any(|state| state.ends > 0) {
        Ok(machine)
    } else {
        Err("a state has no way on, or none ends a trace")
    }
}

fn partition(listed: &[Vec<usize>], machine: &Counts) -> Option<Partition> {
    let mut keys = Vec::from_iter(0..machine.end());
    for (number, members) in listed.iter().enumerate() {
        members.iter().try_for_each(|&event| keys.get_mut(event).map(|key| *key = machine.width + number))?;
    }
    let classes = Partition::by_keys(keys);
    let shared = classes.expanded(&classes.pooled(machine)).targets;
    machine.targets.iter().zip(shared).all(|(&own, shared)| own == NOWHERE || own == shared).then_some(classes)
}

fn are_sound(contexts: &[Context], width: usize) -> bool {
    let mut lengths = vec![0];
    contexts.iter().all(|Context { parent, event, next }| {
        let length = lengths.get(*parent as usize).map_or(usize::MAX, |length| length + 1);
        lengths.push(length);
        length <= DEEPEST
            && usize::from(*event) < width
            && next.is_sorted_by(|a, b| a.0 < b.0)
            && next.last().is_some_and(|last| usize::from(last.0) < width)
            && next.iter().all(|&(_, count)| count > 0)
    })
}
