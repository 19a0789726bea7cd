//! From a sample to a machine: the search, then all that tells how far to trust its result.

mod advice;
mod cautious;
mod checkpoint;
mod conflicts;
mod error;
mod estimate;
mod frequencies;
mod hint;
mod job;
mod learned;
mod learners;
mod noise_rate;
pub(crate) mod part;
mod restarts;
mod schedule;
mod search;
mod settings;
mod side_run;
mod summary;
mod verdict;
mod warm_up;

pub(crate) use checkpoint::BEST_MACHINE;
pub use conflicts::Conflict;
pub use error::LearnError;
pub use estimate::Estimate;
pub use hint::HintChange;
pub use job::{Job, learn};
pub use learned::{Learned, Progress, Stop};
pub use learners::Origin;
pub use settings::{Method, Settings};
pub use summary::Summary;
pub use verdict::Verdict;
