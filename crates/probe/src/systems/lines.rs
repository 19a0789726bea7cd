//! The line protocol: an input is one line, and so is its output.

use std::io::{BufRead, BufReader, Read, Write};
use std::sync::mpsc::{self, Receiver, RecvTimeoutError};
use std::time::{Duration, Instant};

use base::Budget;

use super::program::Program;
use super::service::Service;
use super::{SILENCE, is_no_answer};
use crate::{System, SystemError};

/// How long a system that has just started may take over its greeting, or its first reset.
const START_LIMIT: Duration = Duration::from_secs(10);
/// The first answer after a start may take this much longer than others, until starts have been timed.
const FIRST_START_ALLOWANCE: Duration = Duration::from_secs(2);
/// The rest of a longer line is dropped.
const LINE_BYTES: u64 = 1 << 16;
/// A system that writes without end is made to wait.
const LINES_HELD: usize = 256;
/// How often a wait looks at the clock.
const WAIT_SLICE: Duration = Duration::from_millis(50);
/// A system that begins with this many silences gets a warning.
const SILENCES_BEFORE_WARNING: u64 = 5;

/// How to talk to a program or a service.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct LineSettings {
    /// A line that resets the system, which answers it with one line. Without one, a reset starts it again.
    pub reset: Option<String>,
    /// How long to wait for an answer before the output is [`SILENCE`].
    pub timeout: Duration,
    /// The lines that the system writes when it starts, before any input.
    pub greeting: usize,
}

impl Default for LineSettings {
    fn default() -> Self {
        Self { reset: None, timeout: Duration::from_secs(1), greeting: 0 }
    }
}

/// One life of a program, or one connection. Dropping it ends that.
pub(super) trait Life: Write + Send {
    /// The output that says how it ended, once it has stopped writing.
    fn ending(&mut self) -> String;
}

pub(super) type Started = (Box<dyn Life>, Box<dyn Read + Send>);

#[derive(Clone, Debug)]
enum Origin {
    Program(Program),
    Service(Service),
}

struct Link {
    life: Box<dyn Life>,
    lines: Receiver<(String, bool)>,
    /// Whether it is not yet known to be ready.
    is_starting: bool,
    /// Whether an answer may still be on its way.
    owes_answer: bool,
}

/// A program over its standard input and output, or a TCP service. Nothing is started before the first reset.
pub struct LineSystem {
    origin: Origin,
    settings: LineSettings,
    clock: Budget,
    link: Option<Link>,
    /// How the last link ended.
    ending: String,
    usual_reset_answer: Option<String>,
    slowest_start: Option<Duration>,
    /// None once there has been an answer.
    opening_silences: Option<u64>,
    stray_lines: u64,
    cut_lines: u64,
}

impl LineSystem {
    /// A program. `command` is split into words as a shell would split it, but is never given to one.
    pub fn command(command: &str, settings: &LineSettings) -> Result<Self, SystemError> {
        Self::new(Origin::Program(Program::new(command)?), settings)
    }

    /// The service at `HOST:PORT`.
    pub fn connect(address: &str, settings: &LineSettings) -> Result<Self, SystemError> {
        Self::new(Origin::Service(Service::new(address)?), settings)
    }

    /// Stops waiting for an answer once `clock` is spent. It must be the [run's clock](crate::Probe::clock).
    pub fn until(self, clock: Budget) -> Self {
        Self { clock, ..self }
    }

    fn new(origin: Origin, settings: &LineSettings) -> Result<Self, SystemError> {
        settings.reset.as_deref().map(check_line).transpose()?;
        Ok(Self {
            origin,
            settings: settings.clone(),
            clock: Budget::unlimited(),
            link: None,
            ending: super::CLOSED.to_owned(),
            usual_reset_answer: None,
            slowest_start: None,
            opening_silences: Some(0),
            stray_lines: 0,
            cut_lines: 0,
        })
    }

    fn start(&mut self) -> Result<(), SystemError> {
        // The earlier one goes first, since it may hold a port or a lock.
        self.link = None;
        let (life, output) = match &self.origin {
            Origin::Program(program) => program.start()?,
            Origin::Service(service) => service.connect()?,
        };
        let (sender, lines) = mpsc::sync_channel(LINES_HELD);
        in_background(move || for_each_line(output, |line, is_cut| sender.send((line, is_cut)).is_ok()))?;
        let is_starting = matches!(self.origin, Origin::Program(_));
        self.link = Some(Link { life, lines, is_starting, owes_answer: false });
        for _ in 0..self.settings.greeting {
            let greeting = self.receive(START_LIMIT.max(self.settings.timeout));
            if is_no_answer(&greeting) {
                let cause = format!("{} gave {greeting} in place of its greeting", self.name());
                return Err(SystemError::new(
                    cause,
                    "check `greeting=`, which counts the lines that it writes unasked",
                ));
            }
        }
        Ok(())
    }

    fn name(&self) -> String {
        match &self.origin {
            Origin::Program(program) => program.to_string(),
            Origin::Service(service) => service.to_string(),
        }
    }

    fn send(&mut self, line: &str) -> Result<(), SystemError> {
        let Some(link) = &mut self.link else { return Ok(()) };
        let stray = link.lines.try_iter().take(LINES_HELD).count();
        // Such a system may not be reading at all, and a write to it would block for good.
        if stray == LINES_HELD {
            let cause = format!("{} wrote {LINES_HELD} lines unasked", self.name());
            return Err(SystemError::new(
                cause,
                "make it write one line for each input, and all else to standard error",
            ));
        }
        self.stray_lines += stray as u64;
        // A system that is gone shows that by the end of its output.
        let _ = link.life.write_all(format!("{line}\n").as_bytes());
        Ok(())
    }

    fn receive(&mut self, limit: Duration) -> String {
        let Some(link) = &mut self.link else { return self.ending.clone() };
        let since = Instant::now();
        let received = loop {
            match link.lines.recv_timeout(limit.saturating_sub(since.elapsed()).min(WAIT_SLICE)) {
                Err(RecvTimeoutError::Timeout) if since.elapsed() < limit && !self.clock.is_spent() => {}
                received => break received,
            }
        };
        link.is_starting = false;
        match received {
            Ok((line, is_cut)) => {
                self.cut_lines += u64::from(is_cut);
                if is_no_answer(&line) { format!("\\{line}") } else { line }
            }
            Err(RecvTimeoutError::Timeout) => {
                link.owes_answer = true;
                SILENCE.to_owned()
            }
            Err(RecvTimeoutError::Disconnected) => {
                self.ending = link.life.ending();
                self.link = None;
                self.ending.clone()
            }
        }
    }

    /// Whether the running system took the reset.
    fn reset_by(&mut self, line: &str) -> Result<bool, SystemError> {
        let Some(link) = &mut self.link else { return Ok(false) };
        let may_be_late = std::mem::take(&mut link.owes_answer);
        let limit = if may_be_late { FIRST_START_ALLOWANCE } else { START_LIMIT }.max(self.settings.timeout);
        self.send(line)?;
        let mut answer = self.receive(limit);
        let has_answered = !is_no_answer(&answer);
        // What came may be the late answer to an input, with that to the reset behind it.
        for _ in 0..LINES_HELD {
            if !may_be_late || is_no_answer(&answer) || Some(&answer) == self.usual_reset_answer.as_ref() {
                break;
            }
            answer = self.receive(self.settings.timeout);
            self.stray_lines += u64::from(!is_no_answer(&answer));
        }
        Ok(has_answered && self.link.is_some())
    }
}

impl System for LineSystem {
    fn reset(&mut self) -> Result<(), SystemError> {
        let Some(line) = self.settings.reset.clone() else { return self.start() };
        if self.reset_by(&line)? {
            return Ok(());
        }
        self.start()?;
        self.send(&line)?;
        let answer = self.receive(START_LIMIT.max(self.settings.timeout));
        if is_no_answer(&answer) {
            let cause = format!("{} gave {answer} in place of an answer to the reset {line:?}", self.name());
            let remedy = "make it write one line and flush it, or leave out `reset=`; `verbose=true` shows its errors";
            return Err(SystemError::new(cause, remedy));
        }
        self.usual_reset_answer = Some(answer);
        Ok(())
    }

    fn step(&mut self, input: &str) -> Result<String, SystemError> {
        check_line(input)?;
        let is_starting = self.link.as_ref().is_some_and(|link| link.is_starting);
        let allowance = self.slowest_start.map_or(FIRST_START_ALLOWANCE, |slowest| slowest * 2);
        let sent = Instant::now();
        self.send(input)?;
        let output =
            self.receive(self.settings.timeout.saturating_add(if is_starting { allowance } else { Duration::ZERO }));
        if is_starting && output != SILENCE {
            self.slowest_start = self.slowest_start.max(Some(sent.elapsed().min(START_LIMIT)));
        }
        self.opening_silences = self.opening_silences.filter(|_| output == SILENCE).map(|count| count + 1);
        if self.opening_silences == Some(SILENCES_BEFORE_WARNING) {
            tracing::warn!("{} has not answered yet; check that it flushes its output after each line", self.name());
        }
        Ok(output)
    }

    fn warning(&self) -> Option<String> {
        let stray = (self.stray_lines > 0).then(|| {
            format!(
                "lines that came late or unasked were dropped ({}); the system must answer an input with one line, so \
                 check `timeout=` and `greeting=`",
                self.stray_lines
            )
        });
        let cut = (self.cut_lines > 0).then(|| format!("answers were cut to {LINE_BYTES} bytes ({})", self.cut_lines));
        stray.into_iter().chain(cut).reduce(|first, second| format!("{first}; and {second}"))
    }
}

fn check_line(line: &str) -> Result<(), SystemError> {
    if line.contains('\n') {
        return Err(SystemError::new(format!("{line:?} is more than one line"), "take the line break out of it"));
    }
    Ok(())
}

pub(super) fn in_background(work: impl FnOnce() + Send + 'static) -> Result<(), SystemError> {
    let started = std::thread::Builder::new().spawn(work);
    started
        .map(drop)
        .map_err(|error| SystemError::new(format!("cannot start a thread: {error}"), "use fewer `workers=`"))
}

/// Hands `take` each line without its ending, and whether it was cut, until the stream ends or `take` says false.
pub(super) fn for_each_line(stream: impl Read, mut take: impl FnMut(String, bool) -> bool) {
    let (mut reader, mut bytes) = (BufReader::new(stream), Vec::new());
    while reader.by_ref().take(LINE_BYTES).read_until(b'\n', &mut bytes).is_ok_and(|read| read > 0) {
        let is_cut = bytes.len() as u64 == LINE_BYTES && !bytes.ends_with(b"\n");
        let line = bytes.strip_suffix(b"\n").unwrap_or(&bytes);
        let pieces = line.strip_suffix(b"\r").unwrap_or(line).utf8_chunks();
        // Bytes that are not text are written out, so that different answers stay different.
        let text = pieces.map(|piece| format!("{}{}", piece.valid(), piece.invalid().escape_ascii())).collect();
        if !take(text, is_cut) || (is_cut && reader.skip_until(b'\n').is_err()) {
            return;
        }
        bytes.clear();
    }
}
