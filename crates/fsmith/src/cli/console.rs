//! What every command has: the global flags, the terminal, and a budget that Ctrl-C ends.

use std::fmt::Display;
use std::io::{self, BufWriter, StdoutLock, Write};
use std::path::Path;
use std::sync::Once;
use std::time::{Duration, Instant};

use anyhow::{Result, bail};
use base::{Budget, Encoding, FileError, Text};
use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};
use serde::Serialize;
use tracing::Level;

use super::flags::Global;

/// Warnings of one batch that are printed before the rest are only counted.
const WARNINGS_SHOWN: usize = 20;

pub struct Console {
    flags: Global,
    started: Instant,
    interrupt: Budget,
}

impl Console {
    /// Sets up logs and threads. Call it once.
    pub(super) fn start(flags: Global) -> Result<Self> {
        let level = [Level::WARN, Level::INFO, Level::DEBUG].get(usize::from(flags.verbose)).unwrap_or(&Level::TRACE);
        let logs = tracing_subscriber::fmt().with_writer(io::stderr).with_max_level(*level).with_target(false);
        logs.with_timer(tracing_subscriber::fmt::time::uptime()).log_internal_errors(false).init();
        if let Some(threads) = flags.threads {
            rayon::ThreadPoolBuilder::new().num_threads(usize::from(threads)).build_global()?;
        }
        Ok(Self { flags, started: Instant::now(), interrupt: Budget::unlimited() })
    }

    /// Whether the result is to be one JSON object.
    pub fn json(&self) -> bool {
        self.flags.json
    }

    pub fn encoding(&self) -> Encoding {
        self.flags.encoding.unwrap_or_default()
    }

    /// `--threads`, if it was given. Rayon's global pool has that many already.
    pub fn threads(&self) -> Option<usize> {
        self.flags.threads.map(usize::from)
    }

    /// The text of a file, or of standard input if `path` is `-`.
    pub fn read(&self, path: impl AsRef<Path>) -> Result<Text, FileError> {
        Text::read(path, self.encoding())
    }

    /// A budget that ends `time` after the command began, or on Ctrl-C. A second Ctrl-C ends the process.
    pub fn budget(&self, time: Option<Duration>) -> Budget {
        static HANDLER: Once = Once::new();
        HANDLER.call_once(|| {
            let interrupt = self.interrupt.clone();
            let on_signal = move || if interrupt.is_cancelled() { std::process::exit(130) } else { interrupt.cancel() };
            if let Err(error) = ctrlc::set_handler(on_signal) {
                self.warn(format_args!("Ctrl-C will lose the result so far: {error}"));
            }
        });
        self.interrupt.capped(time.map_or(Duration::MAX, |time| time.saturating_sub(self.started.elapsed())))
    }

    /// Prints a result, and ends its last line. A closed pipe leaves the exit status as it would have been.
    pub fn print(&self, result: impl Display) -> Result<()> {
        let (result, mut out) = (result.to_string(), io::stdout().lock());
        let end = if result.is_empty() || result.ends_with('\n') { "" } else { "\n" };
        match write!(out, "{result}{end}").and_then(|()| out.flush()) {
            Err(error) if error.kind() != io::ErrorKind::BrokenPipe => {
                bail!(FileError::io(Path::new("standard output"), "write", &error))
            }
            _ => Ok(()),
        }
    }

    pub fn print_json(&self, result: &impl Serialize) -> Result<()> {
        self.print(serde_json::to_string(result)?)
    }

    /// Standard output, for a result of many lines. Flush it. Passing its errors up ends a closed pipe quietly.
    pub fn lines(&self) -> BufWriter<StdoutLock<'static>> {
        BufWriter::with_capacity(1 << 16, io::stdout().lock())
    }

    /// Says on standard error what was done, unless `--quiet`.
    pub fn note(&self, message: impl Display) {
        if !self.flags.quiet {
            say(message);
        }
    }

    pub fn warn(&self, warning: impl Display) {
        say(format_args!("warning: {warning}"));
    }

    /// Prints the first few warnings, or all of them under `-v`.
    pub fn warn_all(&self, warnings: &[impl Display]) {
        let shown = if self.flags.verbose > 0 { warnings.len() } else { warnings.len().min(WARNINGS_SHOWN) };
        warnings[..shown].iter().for_each(|warning| self.warn(warning));
        if shown < warnings.len() {
            self.warn(format_args!("and {} more, which -v shows", warnings.len() - shown));
        }
    }

    /// A bar of `steps`, or a spinner. It is drawn only on a terminal, and clears itself when dropped.
    pub fn progress(&self, steps: Option<u64>) -> ProgressBar {
        if self.flags.quiet || self.flags.verbose > 0 {
            return ProgressBar::hidden();
        }
        let (bar, template) = match steps {
            Some(steps) => (ProgressBar::new(steps), "{elapsed:>4} [{bar:24}] {wide_msg}"),
            None => (ProgressBar::new_spinner(), "{elapsed:>4} {spinner} {wide_msg}"),
        };
        let style = ProgressStyle::with_template(template).expect("the templates are valid").progress_chars("=> ");
        let bar = bar.with_style(style).with_finish(ProgressFinish::AndClear);
        if !bar.is_hidden() {
            bar.enable_steady_tick(Duration::from_millis(200));
        }
        bar
    }
}

/// Unlike `eprintln`, this survives a closed standard error, about which nobody can be told.
pub(super) fn say(message: impl Display) {
    let as_flag = |key: &str, value: &str| {
        Some(format!("--{} {}", key.replace('_', "-"), value.trim_end_matches("true")).trim_end().to_owned())
    };
    let _ = writeln!(io::stderr(), "{}", base::spell_settings(&message.to_string(), as_flag));
}
