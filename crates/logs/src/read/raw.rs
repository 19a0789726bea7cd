//! Raw lines, from which a regular expression picks the id, and maybe the event.

use base::{Alphabet, Fault, FileError, Text};
use regex::Regex;
use rustc_hash::FxHashMap;

use super::interleaved::Interleaved;
use super::templates::{self, Matcher};
use super::{Reading, Skipped};
use crate::{Log, limits};

/// A pattern, with the numbers of its groups.
struct Pattern {
    regex: Regex,
    id: usize,
    event: Option<usize>,
    /// The part of the line whose template is the event.
    message: Option<usize>,
    order: Option<usize>,
}

impl Pattern {
    fn new(reading: &Reading, pattern: &str) -> Result<Self, FileError> {
        let refusal = |cause: String, remedy: &str| FileError::new(Fault::Mismatch, reading.head.name(), cause, remedy);
        let regex = Regex::new(pattern).map_err(|error| {
            let error = error.to_string();
            let cause =
                format!("`pattern=` is not a regular expression: {}", error.rsplit("error: ").next().unwrap_or(&error));
            refusal(cause, "mend it, and put it in single quotes for the shell")
        })?;
        let group = |name: &str| regex.capture_names().position(|own| own == Some(name));
        let needed = |name: &str| {
            group(name).ok_or_else(|| {
                refusal(
                    format!("`pattern=` has no group named {name}"),
                    &format!("mark that part of the line, as in (?<{name}>\\S+)"),
                )
            })
        };
        let (options, recipe) = (reading.options, &reading.recipe);
        let named = |given: &Option<String>, kept: &Option<String>, usual: &str| match given {
            Some(name) => needed(name).map(Some),
            None => Ok(kept.as_deref().and_then(group).or_else(|| group(usual))),
        };
        let id = named(&options.id_column, &recipe.id_column, "id")?.map_or_else(|| needed("id"), Ok)?;
        let event = named(&options.event_column, &recipe.event_column, "event")?;
        let order = recipe.order_column.as_deref().map(needed).transpose()?;
        Ok(Self { id, event, message: group("message"), order, regex })
    }
}

pub fn read(
    reading: &mut Reading,
    pattern: &str,
    pieces: impl Iterator<Item = Result<Text, FileError>>,
) -> Result<Log, FileError> {
    let pattern = Pattern::new(reading, pattern)?;
    let (mut gathered, mut places) = (Interleaved::new(pattern.order.is_some()), pattern.regex.capture_locations());
    let (mut shapes, mut shape) = (FxHashMap::<Box<str>, u32>::default(), String::new());
    let (mut without_id, mut without_event) = (Skipped::default(), Skipped::default());
    for piece in pieces {
        for (line, text) in piece?.filled_lines() {
            let is_matched = pattern.regex.captures_read(&mut places, text).is_some();
            let span = |group: usize| places.get(group).filter(|&(start, end)| is_matched && start < end);
            let part =
                |group: usize| span(group).map(|(start, end)| text[start..end].trim()).filter(|part| !part.is_empty());
            let Some(id) = part(pattern.id) else {
                without_id.note(line);
                continue;
            };
            shape.clear();
            match pattern.event {
                Some(group) => shape.extend(part(group)),
                None => {
                    let (start, end) = pattern.message.map_or(Some((0, text.len())), span).unwrap_or_default();
                    let (id_start, id_end) = span(pattern.id).unwrap_or_default();
                    templates::blank(
                        &text[start..end],
                        id,
                        id_start.saturating_sub(start)..id_end.saturating_sub(start),
                        &mut shape,
                    );
                }
            }
            if shape.is_empty() {
                without_event.note(line);
                continue;
            }
            let too_many = |error| reading.head.limit_error(line, error);
            let number = shapes.get(&*shape).copied().unwrap_or(shapes.len() as u32);
            if number as usize == shapes.len() {
                limits::LINE_SHAPES.check(shapes.len() + 1).map_err(too_many)?;
                shapes.insert(shape.as_str().into(), number);
            }
            let trace = gathered.trace_of(id).map_err(too_many)?;
            gathered.push(reading, line, trace, number, pattern.order.and_then(part).unwrap_or_default())?;
        }
    }
    if let Some(line) = without_id.first_line.filter(|_| shapes.is_empty() && without_event.count == 0) {
        let cause = format!("no line matched the pattern {}", pattern.regex.as_str());
        return Err(reading.head.error(line, cause, "give a `pattern=` that finds the id in this line"));
    }
    reading.warn_of(without_id, "line", "matched no id");
    reading.warn_of(without_event, "line", "matched an id but no event");
    let mut texts = vec![""; shapes.len()];
    shapes.iter().for_each(|(text, &number)| texts[number as usize] = text);
    let alphabet = name_events(reading, pattern.event.is_none(), &texts, &mut gathered)
        .map_err(|error| error.in_file(reading.head.name()))?;
    gathered.finish(reading, alphabet)
}

/// Turns the number of each line's text into that of its event. A line that fits no template is an event of its own.
fn name_events(
    reading: &Reading,
    wants_templates: bool,
    texts: &[&str],
    gathered: &mut Interleaved,
) -> Result<Alphabet, base::LimitError> {
    let known = match reading.model {
        _ if !wants_templates => Vec::new(),
        Some(model) => model.events().names().to_vec(),
        None => templates::mine(texts, gathered.with_neighbours())?,
    };
    let (matcher, mut alphabet) = (Matcher::new(&known), Alphabet::default());
    let events = texts.iter().map(|text| alphabet.intern(matcher.template_of(text).unwrap_or(text)));
    let events = events.collect::<Result<Vec<_>, _>>()?;
    gathered.events.iter_mut().for_each(|event| *event = events[*event as usize].index() as u32);
    Ok(alphabet)
}
