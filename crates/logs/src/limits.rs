//! The sizes past which a log is refused. `docs/limits.md` lists them.

use base::limits::Limit;

const PART: &str = "use a part of the log";
const BY_HAND: &str = "name the event with a group in the pattern, as in (?<event>\\w+)";

pub const EVENTS: Limit = Limit::new(100_000_000, "events in a log", PART);
pub const TRACES: Limit = Limit::new(20_000_000, "traces in a log", PART);
pub const EVENT_KINDS: Limit = Limit::new(
    10_000,
    "different events in a model",
    "check that the right column is read; free text needs `pattern=`, which blanks what varies",
);
pub const LINE_BYTES: Limit =
    Limit::new(16 << 20, "bytes in a line of a log", "break it up, with an event in each line");
pub const CELLS: Limit = Limit::new(4_000_000, "states times events in a stochastic machine", "learn it again");
pub const LINE_SHAPES: Limit = Limit::new(2_000_000, "lines that differ in more than their numbers", BY_HAND);
pub const LINE_GROUPS: Limit = Limit::new(2_000, "kinds of line that have the same length and first word", BY_HAND);

/// The most states that a search may give a machine of this `width`.
pub fn most_states(width: usize) -> usize {
    (CELLS.most() / width).min(2000)
}
