//! Pages about machines. Each is one file, with its style, script and pictures inside it.
//!
//! A job fills a [`page::Page`] with machines and listings of strings. The script shows any of them in the same way.

mod differences;
mod examples;
mod learned;
mod listing;
mod log;
mod machine;
mod network;
mod page;
mod probed;
mod suspects;
mod transducer;

pub use self::differences::{differences_report, log_comparison_report, transducer_comparison_report};
pub use self::learned::{machine_report, report};
pub use self::log::log_report;
pub use self::machine::picture;
pub use self::probed::probe_report;
pub use self::transducer::{learned_transducer_report, transducer_report};
