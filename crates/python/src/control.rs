//! What Python holds of a job while it runs.

use std::fmt::Display;
use std::sync::Mutex;

use fsmith::base::{Budget, SettingError};
use pyo3::prelude::*;

use crate::error::{Failure, Result};

/// That of a main thread, on which the command runs.
const STACK_BYTES: usize = 8 << 20;

/// A way to cancel a job, and to ask how far it has come.
#[pyclass(frozen, module = "fsmith._native")]
pub struct Control {
    pub budget: Budget,
    threads: usize,
    message: Mutex<String>,
}

#[pymethods]
impl Control {
    /// The job ends `time` from now at the latest.
    #[new]
    fn new(time: Option<&str>, threads: Option<i64>) -> Result<Self> {
        let count = threads.unwrap_or(1);
        SettingError::require((1..=1024).contains(&count), "threads", count, "1 to 1024")?;
        let cap = time.and_then(|time| humantime::parse_duration(time).ok()).filter(|cap| !cap.is_zero());
        let expected = "a number of seconds above zero, or text such as \"5m\"";
        SettingError::require(cap.is_some() == time.is_some(), "time", time.unwrap_or_default(), expected)?;
        let (budget, threads) = (cap.map_or_else(Budget::unlimited, Budget::of), threads.unwrap_or(0) as usize);
        Ok(Self { budget, threads, message: Mutex::default() })
    }

    fn cancel(&self) {
        self.budget.cancel();
    }

    fn message(&self) -> String {
        self.message.lock().map(|message| message.clone()).unwrap_or_default()
    }
}

impl Control {
    pub fn report(&self, progress: impl Display) {
        if let Ok(mut message) = self.message.lock() {
            *message = progress.to_string();
        }
    }

    /// Does `work` without the GIL, on threads of its own. A global pool would be left without threads by a fork.
    pub fn run<T: Send>(&self, py: Python<'_>, work: impl FnOnce() -> Result<T> + Send) -> Result<T> {
        let (mut work, mut result) = (Some(work), None);
        self.run_once(py, &mut || result = work.take().map(|work| work()))?;
        result.expect("the work was done")
    }

    /// This is not generic, which keeps the build short.
    fn run_once(&self, py: Python<'_>, work: &mut (dyn FnMut() + Send)) -> Result<()> {
        let pool = rayon::ThreadPoolBuilder::new().num_threads(self.threads).stack_size(STACK_BYTES).build();
        let pool = pool.map_err(|error| Failure::value(format_args!("cannot start the threads: {error}")))?;
        py.detach(|| pool.install(work));
        Ok(())
    }
}
