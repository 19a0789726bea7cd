//! What a process has only one of, though the command may run in it many times: the log, and Ctrl-C.

use std::io;
use std::sync::{Mutex, OnceLock};

use base::Budget;
use tracing::level_filters::LevelFilter;
use tracing_subscriber::prelude::*;
use tracing_subscriber::{Registry, fmt, reload};

/// The status of a process that a signal has ended.
const KILLED: i32 = 130;

/// What the next Ctrl-C cancels.
static INTERRUPTIBLE: Mutex<Option<Budget>> = Mutex::new(None);

/// Logs to standard error, unless the host program has a log of its own.
pub fn set_verbosity(verbosity: u8) {
    static FILTER: OnceLock<reload::Handle<LevelFilter, Registry>> = OnceLock::new();
    let filter = FILTER.get_or_init(|| {
        let (filter, handle) = reload::Layer::new(LevelFilter::WARN);
        let lines = fmt::layer().with_writer(io::stderr).with_target(false).log_internal_errors(false);
        let _ = tracing_subscriber::registry().with(filter).with(lines.with_timer(fmt::time::uptime())).try_init();
        handle
    });
    let levels = [LevelFilter::WARN, LevelFilter::INFO, LevelFilter::DEBUG];
    let _ = filter.reload(levels.get(usize::from(verbosity)).copied().unwrap_or(LevelFilter::TRACE));
}

/// Lets the next Ctrl-C cancel `budget`. One with nothing to cancel ends the process.
pub fn cancel_on_interrupt(budget: &Budget) -> Result<(), &'static ctrlc::Error> {
    static HANDLER: OnceLock<Result<(), ctrlc::Error>> = OnceLock::new();
    swap_interruptible(Some(budget.clone()));
    let on_signal = || swap_interruptible(None).map_or_else(|| std::process::exit(KILLED), |budget| budget.cancel());
    HANDLER.get_or_init(|| ctrlc::set_handler(on_signal)).as_ref().copied()
}

/// Gives back what Ctrl-C would have cancelled.
pub fn swap_interruptible(budget: Option<Budget>) -> Option<Budget> {
    INTERRUPTIBLE.lock().ok().and_then(|mut held| std::mem::replace(&mut *held, budget))
}
