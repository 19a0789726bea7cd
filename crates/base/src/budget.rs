//! When to stop: a deadline, and a flag that Ctrl-C raises.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::{Duration, Instant};

/// Tells a search when it must return its best result. Clones share one cancel flag.
///
/// A budget only ever cuts work short. What a search does must not depend on it, or runs would not repeat.
#[derive(Clone, Debug, Default)]
pub struct Budget {
    deadline: Option<Instant>,
    cancelled: Arc<AtomicBool>,
}

impl Budget {
    /// A budget that ends only when cancelled.
    pub fn unlimited() -> Self {
        Self::default()
    }

    /// A budget that ends `time` from now.
    pub fn of(time: Duration) -> Self {
        Self::unlimited().capped(time)
    }

    /// This budget, ending `time` from now at the latest.
    pub fn capped(&self, time: Duration) -> Self {
        let deadline = self.deadline.into_iter().chain(Instant::now().checked_add(time)).min();
        Self { deadline, cancelled: Arc::clone(&self.cancelled) }
    }

    /// This budget, ending when `share` of the time that is left has passed.
    pub fn share(&self, share: f64) -> Self {
        let time = self.remaining().and_then(|time| Duration::try_from_secs_f64(time.as_secs_f64() * share).ok());
        time.map_or(self.clone(), |time| self.capped(time))
    }

    /// Ends this budget and all that share its flag.
    pub fn cancel(&self) {
        self.cancelled.store(true, Ordering::Relaxed);
    }

    /// Whether [`cancel`](Self::cancel) was called.
    pub fn is_cancelled(&self) -> bool {
        self.cancelled.load(Ordering::Relaxed)
    }

    /// Whether it is time to stop. Reads the clock, so keep it out of the innermost loop.
    pub fn is_spent(&self) -> bool {
        self.is_cancelled() || self.deadline.is_some_and(|deadline| Instant::now() >= deadline)
    }

    /// The time to the deadline, if there is one.
    pub fn remaining(&self) -> Option<Duration> {
        self.deadline.map(|deadline| deadline.saturating_duration_since(Instant::now()))
    }
}
