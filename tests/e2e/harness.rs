//! A scratch folder to run the binary in, and what came of a run.

use std::fs;
use std::io::{Seek, Write};
use std::path::{Path, PathBuf};
use std::process::{Command, Output};

use serde_json::Value;
use tempfile::TempDir;

/// A path from the repository's root.
pub fn repository(path: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("..").join(path)
}

/// A path in the folder of outside data. Without that folder, says that the test is skipped.
pub fn outside_data(path: &str) -> Option<PathBuf> {
    let folder = std::env::var_os("FSMITH_DATA").filter(|folder| !folder.is_empty());
    if folder.is_none() {
        say_skipped(&format!("FSMITH_DATA is not set, and a test needs $FSMITH_DATA/{path}"));
    }
    Some(std::path::absolute(folder?).unwrap().join(path))
}

pub fn say_skipped(reason: &str) {
    // Written directly, since the test runner hides what `eprintln` prints.
    std::io::stderr().write_all(format!("skipped: {reason}\n").as_bytes()).unwrap();
}

pub fn binary() -> PathBuf {
    let tests = std::env::current_exe().unwrap();
    let binary = tests.ancestors().nth(2).unwrap().join(format!("fsmith{}", std::env::consts::EXE_SUFFIX));
    assert!(binary.exists(), "{} is not built; run `cargo test --release` at the root", binary.display());
    binary
}

pub struct Folder(TempDir);

impl Folder {
    pub fn new() -> Self {
        Self(TempDir::new().unwrap())
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    pub fn write(&self, name: &str, content: impl AsRef<[u8]>) -> &Self {
        fs::write(self.path(name), content).unwrap();
        self
    }

    /// Copies a file into the folder, as `name`.
    pub fn copy(&self, from: impl AsRef<Path>, name: &str) -> &Self {
        self.write(name, fs::read(from).unwrap())
    }

    pub fn bytes(&self, name: &str) -> Vec<u8> {
        fs::read(self.path(name)).unwrap()
    }

    pub fn read(&self, name: &str) -> String {
        String::from_utf8(self.bytes(name)).unwrap()
    }

    /// The binary with `arguments`, which are split at white space, ready to run here.
    pub fn command(&self, arguments: &str) -> Command {
        let mut command = Command::new(binary());
        command.current_dir(self.0.path()).args(arguments.split_whitespace());
        command
    }

    pub fn run(&self, arguments: &str) -> Run {
        self.pipe("", arguments)
    }

    /// Runs with `input` on standard input.
    pub fn pipe(&self, input: &str, arguments: &str) -> Run {
        let mut file = tempfile::tempfile().unwrap();
        file.write_all(input.as_bytes()).and_then(|()| file.rewind()).unwrap();
        Run::from(self.command(arguments).stdin(file).output().unwrap())
    }
}

#[derive(Debug)]
pub struct Run {
    pub status: Option<i32>,
    pub stdout: String,
    pub stderr: String,
}

impl From<Output> for Run {
    fn from(output: Output) -> Self {
        let [stdout, stderr] = [output.stdout, output.stderr].map(|bytes| String::from_utf8(bytes).unwrap());
        Self { status: output.status.code(), stdout, stderr }
    }
}

impl Run {
    #[track_caller]
    pub fn exits(self, status: i32) -> Self {
        assert_eq!(self.status, Some(status), "{self:#?}");
        self
    }

    #[track_caller]
    pub fn succeeds(self) -> Self {
        self.exits(0)
    }

    /// Standard error holds each of `parts`.
    #[track_caller]
    pub fn says(self, parts: &[&str]) -> Self {
        for part in parts {
            assert!(self.stderr.contains(part), "no {part:?} in {self:#?}");
        }
        self
    }

    /// Exit status 2, with each of `parts` in the message.
    #[track_caller]
    pub fn fails(self, parts: &[&str]) -> Self {
        self.exits(2).says(parts)
    }

    #[track_caller]
    pub fn json(&self) -> Value {
        serde_json::from_str(&self.stdout).unwrap_or_else(|error| panic!("{error} in {self:#?}"))
    }
}
