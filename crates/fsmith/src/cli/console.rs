//! What every command has: the global flags, its inputs and outputs, and a budget that Ctrl-C ends.

use std::fmt::Display;
use std::io::{self, IsTerminal};
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use anyhow::Result;
use automata::{Kind, Machine, Sample, SampleOptions};
use base::{Budget, Encoding, FileError, Text, Warning};
use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};
use logs::{Log, ReadOptions, Source};
use r2bf::Network;
use serde::Serialize;

use super::process;
use super::terminal::{self, Spelling};
use crate::files::{self, AnyModel, Model, Saved};
use crate::jobs;

/// Warnings of one batch that are printed before the rest are only counted.
const WARNINGS_SHOWN: usize = 20;

#[derive(clap::Args)]
#[command(next_help_heading = "Options of every command")]
pub struct Global {
    /// Print the result as one JSON object
    #[arg(long, global = true)]
    json: bool,
    /// Log the work as it goes; twice for more
    #[arg(short, long, global = true, action = clap::ArgAction::Count)]
    verbose: u8,
    /// Print only results, warnings and errors
    #[arg(short, long, global = true)]
    quiet: bool,
    /// Threads to use [default: one for each core]
    #[arg(long, global = true, value_name = "N", value_parser = clap::value_parser!(u16).range(1..=1024))]
    threads: Option<u16>,
    /// The encoding of text files that have no byte-order mark, such as latin1 [default: utf-8]
    #[arg(long, global = true, value_name = "NAME")]
    encoding: Option<Encoding>,
}

pub struct Console {
    flags: Global,
    spelling: Spelling,
    started: Instant,
    interrupt: Budget,
}

impl Console {
    pub fn new(flags: Global, spelling: Spelling) -> Self {
        process::set_verbosity(flags.verbose);
        Self { flags, spelling, started: Instant::now(), interrupt: Budget::unlimited() }
    }

    /// Whether the result is to be one JSON object.
    pub fn json(&self) -> bool {
        self.flags.json
    }

    pub fn encoding(&self) -> Encoding {
        self.flags.encoding.unwrap_or_default()
    }

    /// `--threads`, if it was given. The command runs on a pool of that many already.
    pub fn threads(&self) -> Option<usize> {
        self.flags.threads.map(usize::from)
    }

    /// A budget that ends `time` after the command began, or on Ctrl-C. A second Ctrl-C ends the process.
    pub fn budget(&self, time: Option<Duration>) -> Budget {
        if let Err(error) = process::cancel_on_interrupt(&self.interrupt) {
            self.warn(format_args!("Ctrl-C will lose the result so far: {error}"));
        }
        self.interrupt.capped(time.map_or(Duration::MAX, |time| time.saturating_sub(self.started.elapsed())))
    }
}

/// Inputs. A path of `-` is standard input.
impl Console {
    pub fn read(&self, path: impl AsRef<Path>) -> Result<Text, FileError> {
        Text::read(path, self.encoding())
    }

    /// What a reader gave, once its warnings are shown.
    pub fn warned<T>(&self, (value, warnings): (T, Vec<Warning>)) -> T {
        self.warn_all(&warnings);
        value
    }

    pub fn sample(&self, path: &Path, options: &SampleOptions) -> Result<Sample> {
        Ok(self.warned(automata::read_sample(&self.read(path)?, options)?))
    }

    pub fn model(&self, path: &Path, kind: Option<Kind>) -> Result<Model> {
        Ok(self.warned(Model::read(path, self.encoding(), kind)?))
    }

    pub fn any_model(&self, path: &Path, kind: Option<Kind>) -> Result<AnyModel> {
        Ok(self.warned(AnyModel::read(path, self.encoding(), kind)?))
    }

    pub fn likely_any_model(&self, path: &Path, kind: Option<Kind>) -> Result<AnyModel> {
        Ok(self.warned(AnyModel::read_likely(path, self.encoding(), kind)?))
    }

    pub fn stochastic(&self, path: &Path) -> Result<logs::Model> {
        Ok(self.any_model(path, None)?.into_stochastic(path.display())?)
    }

    /// A log, read as that of `model` was.
    pub fn log(&self, path: &Path, options: &ReadOptions, model: &logs::Model) -> Result<Log> {
        let source = Source::open(path, self.encoding())?;
        let name = source.name().to_owned();
        let log = self.warned(source.read(options, Some(model))?);
        self.warn_all(&jobs::log::warnings(model, &log, &name));
        Ok(log)
    }

    pub fn likely_model(&self, path: &Path, kind: Option<Kind>) -> Result<Model> {
        Ok(self.warned(Model::read_likely(path, self.encoding(), kind)?))
    }

    pub fn machine(&self, path: &Path, kind: Option<Kind>) -> Result<Machine> {
        Ok(self.model(path, kind)?.into_machine(path.display())?)
    }

    pub fn likely_machine(&self, path: &Path, kind: Kind) -> Result<Machine> {
        Ok(self.likely_model(path, Some(kind))?.into_machine(path.display())?)
    }

    pub fn network(&self, path: &Path) -> Result<Network> {
        Ok(self.model(path, None)?.into_network(path.display())?)
    }
}

/// Results. A closed pipe leaves the exit status as it would have been.
impl Console {
    /// Prints a result that is a few sentences.
    pub fn show(&self, result: &(impl Serialize + Display)) -> Result<()> {
        self.show_as(result, || result)
    }

    pub fn show_as<T: Display>(&self, result: &impl Serialize, words: impl FnOnce() -> T) -> Result<()> {
        if self.json() {
            return terminal::print(|out| terminal::write_json(out, result).and_then(|()| writeln!(out))).map(drop);
        }
        let words = self.spelling.spell(words());
        self.preface(format_args!("{words}{}", if words.is_empty() || words.ends_with('\n') { "" } else { "\n" }))
    }

    /// Prints a result that is whole lines of users' text, however many.
    pub fn stream(&self, result: &(impl Serialize + Display)) -> Result<()> {
        if self.json() { self.show(result) } else { self.preface(result) }
    }

    /// Prints lines that the JSON leaves out, or has in another form.
    pub fn preface(&self, lines: impl Display) -> Result<()> {
        if self.json() { Ok(()) } else { terminal::print(|out| write!(out, "{}", terminal::escaped(lines))).map(drop) }
    }

    /// Reports a result whose substance went to files.
    pub fn wrote(&self, result: &(impl Serialize + Display)) -> Result<()> {
        if self.json() {
            return self.show(result);
        }
        self.note(format_args!("Wrote {result}."));
        Ok(())
    }

    /// Without a path, the content goes to standard output, and is left exactly as it is unless that is a terminal.
    pub fn write_or_print(&self, path: Option<&Path>, content: &str) -> Result<()> {
        match path {
            Some(path) => Ok(base::files::write(path, content)?),
            None if io::stdout().is_terminal() => self.preface(content),
            None => terminal::print(|out| out.write_all(content.as_bytes())).map(drop),
        }
    }

    pub fn saved(&self, saved: Saved) -> Result<(), FileError> {
        self.warn_all(&saved.warnings);
        saved.result
    }

    /// Where to write a result, so that an unfinished one replaces no earlier file.
    pub fn sparing(&self, path: &Path, is_unfinished: bool) -> PathBuf {
        let (path, warning) = files::sparing(path, is_unfinished);
        self.warn_all(warning.as_slice());
        path
    }

    pub fn sparing_all(&self, paths: &[PathBuf], is_unfinished: bool) -> Vec<PathBuf> {
        paths.iter().map(|path| self.sparing(path, is_unfinished)).collect()
    }
}

/// Messages, which go to standard error.
impl Console {
    /// Says what was done, unless `--quiet`.
    pub fn note(&self, message: impl Display) {
        if !self.flags.quiet {
            terminal::say(&self.spelling.spell(message));
        }
    }

    pub fn warn(&self, warning: impl Display) {
        terminal::say(&format!("warning: {}", self.spelling.spell(warning)));
    }

    pub fn fail(&self, error: impl Display) {
        terminal::say(&format!("error: {}", self.spelling.spell_error(error)));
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
