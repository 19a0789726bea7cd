//! XES (IEEE 1849), as ProM and pm4py write it. Only the attributes that a trace or an event has directly count.

use std::io::{self, BufRead, Read};

use base::{Alphabet, FileError, Text};
use quick_xml::events::{BytesStart, Event};
use quick_xml::{Reader, XmlVersion};

use super::interleaved::Interleaved;
use super::{Reading, Skipped, with_lifecycle};
use crate::Log;

const NAME: &str = "concept:name";
const LIFECYCLE: &str = "lifecycle:transition";

pub fn recognises(head: &Text) -> bool {
    let content = head.content().trim_start();
    ["<?xml", "<log>", "<log ", "<log\n", "<!--", "<!DOCTYPE"].iter().any(|start| content.starts_with(start))
}

/// Decoded text as the XML reader takes it, with the number of the line that it has reached.
struct Lines<I> {
    pieces: I,
    piece: String,
    offset: usize,
    line: usize,
    failure: Option<FileError>,
}

impl<I: Iterator<Item = Result<Text, FileError>>> BufRead for Lines<I> {
    fn fill_buf(&mut self) -> io::Result<&[u8]> {
        while self.offset == self.piece.len() {
            match self.pieces.next() {
                Some(Ok(piece)) => (self.piece, self.offset) = (piece.content().to_owned(), 0),
                Some(Err(error)) => return Err(io::Error::other(self.failure.insert(error).to_string())),
                None => break,
            }
        }
        Ok(&self.piece.as_bytes()[self.offset..])
    }

    fn consume(&mut self, count: usize) {
        self.line += self.piece.as_bytes()[self.offset..][..count].iter().filter(|&&byte| byte == b'\n').count();
        self.offset += count;
    }
}

impl<I: Iterator<Item = Result<Text, FileError>>> Read for Lines<I> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let count = self.fill_buf()?.read(buffer)?;
        self.consume(count);
        Ok(count)
    }
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Element {
    Log,
    Trace,
    Event,
    Other,
}

/// The attributes of the event that is open.
#[derive(Default)]
struct OpenEvent {
    line: usize,
    name: String,
    lifecycle: Option<String>,
    order: String,
}

#[derive(Default)]
struct Parser {
    open: Vec<Element>,
    gathered: Interleaved,
    alphabet: Alphabet,
    ids: Vec<Box<str>>,
    event: OpenEvent,
    nameless: Skipped,
    outside_traces: Skipped,
    first_lifecycle: Option<String>,
    /// The line of the first transition that differs from that one.
    other_lifecycle: Option<usize>,
}

pub fn read(reading: &mut Reading, pieces: impl Iterator<Item = Result<Text, FileError>>) -> Result<Log, FileError> {
    let mut xml = Reader::from_reader(Lines { pieces, piece: String::new(), offset: 0, line: 1, failure: None });
    xml.config_mut().expand_empty_elements = true;
    let mut parser = Parser { gathered: Interleaved::new(reading.recipe.order_column.is_some()), ..Parser::default() };
    let mut buffer = Vec::new();
    loop {
        buffer.clear();
        let (event, line) = (xml.read_event_into(&mut buffer), xml.get_ref().line);
        match event {
            Ok(Event::Start(element)) => parser.start(reading, line, &element)?,
            Ok(Event::End(_)) => parser.end(reading)?,
            Ok(Event::Eof) if parser.open.is_empty() => return parser.finish(reading),
            Ok(Event::Eof) => return Err(malformed(reading, line, "the file ends before its log does")),
            Ok(_) => {}
            Err(error) => return Err(xml.get_mut().failure.take().unwrap_or_else(|| malformed(reading, line, error))),
        }
    }
}

fn malformed(reading: &Reading, line: usize, cause: impl std::fmt::Display) -> FileError {
    reading.head.error(line, format!("this is not sound XML: {cause}"), "mend it, or export the log again")
}

impl Parser {
    fn start(&mut self, reading: &Reading, line: usize, element: &BytesStart) -> Result<(), FileError> {
        let (parent, name) = (self.open.last().copied(), element.local_name());
        let role = match (parent, name.as_ref()) {
            (None, "log") => Element::Log,
            (None, other) => {
                let cause = format!("this is XML, but its root is {other:?} and not XES's \"log\"");
                return Err(reading.head.error(line, cause, "export the log as XES or CSV, or give `pattern=`"));
            }
            (Some(Element::Log), "trace") => {
                self.gathered.add_trace().map_err(|error| reading.head.limit_error(line, error))?;
                self.ids.push(Box::default());
                Element::Trace
            }
            (Some(Element::Trace), "event") => {
                self.event = OpenEvent { line, ..OpenEvent::default() };
                Element::Event
            }
            (Some(Element::Log), "event") => {
                self.outside_traces.note(line);
                Element::Other
            }
            (Some(owner @ (Element::Trace | Element::Event)), _) => {
                self.attribute(reading, owner, element).map_err(|error| malformed(reading, line, error))?;
                Element::Other
            }
            _ => Element::Other,
        };
        self.open.push(role);
        Ok(())
    }

    fn attribute(&mut self, reading: &Reading, owner: Element, element: &BytesStart) -> quick_xml::Result<()> {
        let text = |name| {
            element.try_get_attribute(name)?.map(|found| found.normalized_value(XmlVersion::Implicit1_0)).transpose()
        };
        let Some(key) = text("key")? else { return Ok(()) };
        let (recipe, value) = (&reading.recipe, || text("value").map(|value| value.unwrap_or_default().into_owned()));
        // A table made from XES puts `case:` before a trace's keys.
        let id_key = recipe.id_column.as_deref().map_or(NAME, |name| name.strip_prefix("case:").unwrap_or(name));
        if let Some(id) = self.ids.last_mut().filter(|_| owner == Element::Trace && key == id_key) {
            *id = value()?.into();
        }
        if owner == Element::Event {
            if key == recipe.event_column.as_deref().unwrap_or(NAME) {
                self.event.name = value()?;
            }
            if key == LIFECYCLE {
                self.event.lifecycle = Some(value()?.to_lowercase());
            }
            if Some(&*key) == recipe.order_column.as_deref() {
                self.event.order = value()?;
            }
        }
        Ok(())
    }

    fn end(&mut self, reading: &Reading) -> Result<(), FileError> {
        if self.open.pop() != Some(Element::Event) {
            return Ok(());
        }
        let OpenEvent { line, name, lifecycle, order } = std::mem::take(&mut self.event);
        if name.is_empty() {
            self.nameless.note(line);
            return Ok(());
        }
        if lifecycle.as_ref().is_some_and(|own| self.first_lifecycle.get_or_insert_with(|| own.clone()) != own) {
            self.other_lifecycle.get_or_insert(line);
        }
        let name = with_lifecycle(&name, lifecycle.as_deref().filter(|_| reading.recipe.lifecycle));
        let event = self.alphabet.intern(&name).map_err(|error| reading.head.limit_error(line, error))?;
        self.gathered.push(reading, line, self.ids.len() as u32 - 1, event.index() as u32, &order)
    }

    fn finish(self, reading: &mut Reading) -> Result<Log, FileError> {
        let lack = format!("had no attribute {:?}", reading.recipe.event_column.as_deref().unwrap_or(NAME));
        if let Some(line) = self.nameless.first_line.filter(|_| self.alphabet.is_empty()) {
            return Err(reading.head.error(
                line,
                format!("every event {lack}"),
                "name the attribute to use with `event_column=`",
            ));
        }
        if let Some(name) = reading.options.id_column.as_ref().filter(|_| self.ids.iter().all(|id| id.is_empty())) {
            return Err(reading
                .head
                .file_error(format!("no trace has the attribute {name:?}"), "leave out `id_column=`"));
        }
        reading.warn_of(self.nameless, "event", &lack);
        reading.warn_of(self.outside_traces, "event", "had no trace");
        if let Some(line) = self.other_lifecycle.filter(|_| !reading.recipe.lifecycle && reading.model.is_none()) {
            let message = "events have several lifecycle transitions, such as start and complete; `lifecycle=true` tells them apart";
            reading.warnings.push(reading.head.warning(line, message));
        }
        Ok(Log { ids: self.ids, ..self.gathered.finish(reading, self.alphabet)? })
    }
}
