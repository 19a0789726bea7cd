//! Reading a log in any of its forms, gzipped or not, as a stream.

mod columns;
mod dates;
mod interleaved;
mod json_lines;
mod order;
mod raw;
mod rows;
mod sample;
mod source;
mod templates;
#[cfg(test)]
mod tests;
mod xes;

use automata::SampleFormat;
use base::{FileError, Split, Text, Warning};
use serde::{Deserialize, Serialize};

use self::columns::Layout;
pub use self::source::Source;
use crate::{Log, Model};

/// How to read a log. Whatever is None is told from the file, or taken from the model that is to score it.
///
/// A column is given by its name. In JSON lines that is a key, with dots for nesting; in XES, an attribute's key; and
/// under a pattern, a group.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct ReadOptions {
    /// The column that says which trace a row belongs to.
    pub id_column: Option<String>,
    /// The column of events.
    pub event_column: Option<String>,
    /// The column of numbers or dates by which each trace is sorted.
    pub order_column: Option<String>,
    /// A regular expression for raw lines, with a group `id`, and maybe `event` or `message`.
    pub pattern: Option<String>,
    /// Whether an event's name takes its lifecycle transition too, as in `Repair+start`.
    pub lifecycle: bool,
    /// How a trace that is one line or one cell is split into events.
    pub symbols: Option<Split>,
    /// The file's form, if it is a sample's or plain lines.
    pub format: Option<SampleFormat>,
    /// Whether a blank one among plain lines is an empty trace, and not skipped.
    pub keeps_blank_lines: bool,
}

impl ReadOptions {
    /// Whether any option is set that only a log has a use for.
    pub fn is_for_logs(&self) -> bool {
        self.event_column.is_some() || self.order_column.is_some() || self.pattern.is_some() || self.lifecycle
    }
}

/// How a log was read, which its model remembers.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Recipe {
    #[serde(skip_serializing_if = "Option::is_none")]
    pub id_column: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub event_column: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub order_column: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub pattern: Option<String>,
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub lifecycle: bool,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub symbols: Option<Split>,
}

enum Form {
    Xes,
    Raw(String),
    JsonLines,
    Table(Layout),
    Sample,
    Lines,
}

/// A file on its way to being a log.
struct Reading<'a> {
    options: &'a ReadOptions,
    model: Option<&'a Model>,
    /// The model's recipe, under the options.
    recipe: Recipe,
    /// The first lines. Errors are made through it too.
    head: Text,
    warnings: Vec<Warning>,
}

impl Source {
    /// Whether the file shows by itself that it is a log with no labels. Plain lines do not.
    pub fn is_unlabelled(&self, options: &ReadOptions) -> bool {
        match Reading::new(self, options, None).form() {
            Ok(Form::Xes | Form::Raw(_) | Form::JsonLines) => true,
            Ok(Form::Table(layout)) => !layout.is_labelled,
            Ok(Form::Sample | Form::Lines) | Err(_) => options.is_for_logs(),
        }
    }

    /// Reads the log, to learn from or for `model` to score. The warnings cover all that was skipped or guessed.
    ///
    /// ```
    /// let file = "case,activity\n7,open\n8,open\n7,close\n";
    /// let source = logs::Source::new("log.csv", file.as_bytes(), Default::default())?;
    /// let (log, _warnings) = source.read(&Default::default(), None)?;
    /// assert_eq!((log.id(0), log.spell(0)), ("7".into(), "open close".into()));
    /// # Ok::<(), base::FileError>(())
    /// ```
    pub fn read(self, options: &ReadOptions, model: Option<&Model>) -> Result<(Log, Vec<Warning>), FileError> {
        let mut reading = Reading::new(&self, options, model);
        let form = match reading.form() {
            Ok(form) => form,
            // Bytes that are not text are the likelier cause.
            Err(error) => return Err(self.pieces().take(2).find_map(Result::err).unwrap_or(error)),
        };
        let mut log = match form {
            Form::Xes => xes::read(&mut reading, self.pieces()),
            Form::Raw(pattern) => raw::read(&mut reading, &pattern, self.pieces()),
            Form::JsonLines => json_lines::read(&mut reading, self.pieces()),
            Form::Table(layout) => rows::read_table(&mut reading, &layout, self.pieces()),
            Form::Sample => sample::read(&mut reading, &self.into_text()?),
            Form::Lines => rows::read_lines(&mut reading, self.pieces()),
        }?;
        log.recipe = reading.recipe;
        Ok((log, reading.warnings))
    }
}

impl<'a> Reading<'a> {
    fn new(source: &Source, options: &'a ReadOptions, model: Option<&'a Model>) -> Self {
        let (kept, given) = (model.map(|model| model.parts.recipe.clone()).unwrap_or_default(), options.clone());
        let recipe = Recipe {
            id_column: given.id_column.or(kept.id_column),
            event_column: given.event_column.or(kept.event_column),
            order_column: given.order_column.or(kept.order_column),
            pattern: given.pattern.or(kept.pattern),
            lifecycle: given.lifecycle || kept.lifecycle,
            symbols: given.symbols.or(kept.symbols),
        };
        Self { options, model, recipe, head: source.head(), warnings: Vec::new() }
    }

    fn form(&self) -> Result<Form, FileError> {
        if let Some(pattern) = &self.options.pattern {
            return Ok(Form::Raw(pattern.clone()));
        }
        match self.options.format {
            Some(SampleFormat::Lines) => return Ok(Form::Lines),
            Some(SampleFormat::Abbadingo | SampleFormat::Stamina) => return Ok(Form::Sample),
            _ => {}
        }
        let layout = columns::by_header(self);
        // What `generate` writes, and events typed by hand, still serve a model of raw lines.
        let holds_traces = layout.as_ref().map_or_else(|| self.has_known_lines(), |layout| layout.has_whole_traces());
        match (&self.recipe.pattern, layout) {
            (Some(pattern), _) if !holds_traces => Ok(Form::Raw(pattern.clone())),
            _ if xes::recognises(&self.head) => Ok(Form::Xes),
            _ if json_lines::recognises(&self.head)? => Ok(Form::JsonLines),
            (_, Some(layout)) => Ok(Form::Table(layout)),
            _ if self.has_known_lines() && !self.options.is_for_logs() => Ok(Form::Lines),
            _ if sample::recognises(self) => Ok(Form::Sample),
            _ => columns::refusal(self).map_or(Ok(Form::Lines), Err),
        }
    }

    /// Whether most of the first lines are made of the model's own events.
    fn has_known_lines(&self) -> bool {
        let (Some(model), split) = (self.model, self.recipe.symbols.unwrap_or(Split::Words)) else { return false };
        let is_known =
            |line: &str| automata::spelled_names(split, line).all(|name| model.events().get(&name).is_some());
        let lines = self.head.filled_lines();
        2 * lines.clone().filter(|(_, line)| is_known(line)).count() >= lines.count()
    }

    /// Says how many lines, or other `things`, were left out.
    fn warn_of(&mut self, skipped: Skipped, things: &str, why: &str) {
        let Some(line) = skipped.first_line else { return };
        let message = match skipped.count {
            1 => format!("1 {things} {why}, and is left out"),
            count => format!("{count} {things}s {why}, and are left out; this is the first"),
        };
        self.warnings.push(self.head.warning(line, message));
    }
}

/// Lines that were left out for one reason.
#[derive(Clone, Copy, Default)]
struct Skipped {
    count: usize,
    first_line: Option<usize>,
}

impl Skipped {
    fn note(&mut self, line: usize) {
        self.count += 1;
        self.first_line.get_or_insert(line);
    }
}

/// An event's name, with its lifecycle transition if it has one, as ProM writes them.
fn with_lifecycle(name: &str, transition: Option<&str>) -> String {
    transition
        .filter(|it| !it.is_empty())
        .map_or_else(|| name.to_owned(), |transition| format!("{name}+{}", transition.to_lowercase()))
}
