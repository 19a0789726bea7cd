//! Starting a program so that neither it nor its children can outlive this process.

use std::fmt::{self, Display};
use std::io::{self, Write};
use std::process::{Child, ChildStdin, Command, ExitStatus, Stdio};
use std::time::{Duration, Instant};

use super::lines::{Life, Started, for_each_line, in_background};
use super::{CLOSED, EXIT};
use crate::SystemError;

/// How long a program may take to end, once it has closed its output.
const EXIT_LIMIT: Duration = Duration::from_secs(2);

#[derive(Clone, Debug)]
pub struct Program {
    name: String,
    arguments: Vec<String>,
}

impl Program {
    pub fn new(command: &str) -> Result<Self, SystemError> {
        let unclosed = || SystemError::new(format!("the command {command:?} ends within quotes"), "close them");
        let mut words = shlex::split(command).ok_or_else(unclosed)?.into_iter();
        let name = words.next().ok_or_else(|| SystemError::new("the command is empty", "name a program"))?;
        Ok(Self { name, arguments: words.collect() })
    }

    pub fn start(&self) -> Result<Started, SystemError> {
        let mut command = Command::new(&self.name);
        command.args(&self.arguments).stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
        let guard = Guard::over(&mut command);
        let mut child = command.spawn().map_err(|error| {
            let remedy = "check its path and that it may be run; the command is not given to a shell";
            SystemError::new(format!("cannot start {self}: {error}"), remedy)
        })?;
        let streams = (child.stdin.take(), child.stdout.take(), child.stderr.take());
        let (Some(input), Some(output), Some(errors)) = streams else { unreachable!("all three are piped") };
        let running = Running { child, input, guard };
        in_background(move || {
            for_each_line(errors, |line, _| {
                tracing::info!("the program says: {}", base::visible(&line));
                true
            });
        })?;
        Ok((Box::new(running), Box::new(output)))
    }
}

impl Display for Program {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "the program {:?}", self.name)
    }
}

/// A process that leads the program's group, and kills the group when its own input ends.
///
/// The kernel ends that input however this process dies, so this holds even after SIGKILL. In a group of its own, the
/// program also misses the terminal's Ctrl-C, which would look like a crash.
struct Guard(Child);

impl Guard {
    #[cfg(unix)]
    fn over(program: &mut Command) -> Option<Self> {
        use std::os::unix::process::CommandExt;
        let mut guard = Command::new("/bin/sh");
        guard.args(["-c", "trap '' HUP INT TERM; read line; kill -s KILL 0"]).process_group(0);
        let started = guard.stdin(Stdio::piped()).stdout(Stdio::null()).stderr(Stdio::null()).spawn();
        let guard = Self(started.inspect_err(|error| tracing::info!("no guard over the program: {error}")).ok()?);
        program.process_group(i32::try_from(guard.0.id()).ok()?);
        Some(guard)
    }

    #[cfg(not(unix))]
    fn over(_program: &mut Command) -> Option<Self> {
        None
    }
}

impl Drop for Guard {
    fn drop(&mut self) {
        // Waiting closes its input first.
        let _ = self.0.wait();
    }
}

struct Running {
    child: Child,
    input: ChildStdin,
    guard: Option<Guard>,
}

impl Write for Running {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.input.write(bytes)
    }

    fn flush(&mut self) -> io::Result<()> {
        self.input.flush()
    }
}

impl Life for Running {
    fn ending(&mut self) -> String {
        let (since, mut pause) = (Instant::now(), Duration::from_micros(50));
        while since.elapsed() < EXIT_LIMIT {
            if let Ok(Some(status)) = self.child.try_wait() {
                return described(status);
            }
            std::thread::sleep(pause);
            pause *= 2;
        }
        CLOSED.to_owned()
    }
}

fn described(status: ExitStatus) -> String {
    #[cfg(unix)]
    if let Some(signal) = std::os::unix::process::ExitStatusExt::signal(&status) {
        return format!("{}{signal}>", super::SIGNAL);
    }
    status.code().map_or_else(|| CLOSED.to_owned(), |code| format!("{EXIT}{code}>"))
}

impl Drop for Running {
    fn drop(&mut self) {
        let _ = self.child.kill();
        self.guard = None;
        let _ = self.child.wait();
    }
}
