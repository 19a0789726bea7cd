//! Runs a sweep, a file for each finished run, and makes its tables and plots from those files.
//!
//! Since runs share nothing but the folder, shards need no coordination, and a restart skips what is there.

mod folder;
mod hints;
mod learning;
mod morphism;
mod paper;
mod plot;
mod studies;
mod study;
mod sweep;
mod table;

use std::fmt::{self, Display};
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::path::Path;
use std::str::FromStr;
use std::sync::Mutex;
use std::sync::atomic::{AtomicUsize, Ordering};

use anyhow::anyhow;
use base::{Budget, SettingError, Text, Warning};
use serde::Serialize;

use self::folder::{Folder, Planned};
use self::study::Run;
use self::sweep::Sweep;
use crate::files::Plan;
use crate::jobs::JobError;

/// One share of a sweep's runs, written as `2/8`. Run number r belongs to share r modulo their count.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Shard {
    number: usize,
    count: usize,
}

impl Shard {
    /// Every run.
    pub const ALL: Self = Self { number: 1, count: 1 };
}

impl FromStr for Shard {
    type Err = SettingError;

    fn from_str(text: &str) -> Result<Self, SettingError> {
        let numbers = text.split_once('/').and_then(|(number, count)| number.parse().ok().zip(count.parse().ok()));
        let (number, count) = numbers.unwrap_or((0, 0));
        SettingError::require(count >= 1 && number <= count, "shard", text, "I/N with I at most N, such as 2/8")?;
        Ok(Self { number, count })
    }
}

/// The state of an experiment's folder. It displays as the tables, in Markdown.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Tally {
    /// The runs of all shards.
    pub runs: usize,
    /// Those that are finished.
    pub finished: usize,
    /// The name and the error of each run that failed.
    pub failed: Vec<String>,
    /// The runs that this call did.
    #[serde(skip)]
    pub done_now: usize,
    /// The run files that were found damaged.
    #[serde(skip)]
    pub warnings: Vec<Warning>,
    #[serde(skip)]
    tables: String,
}

impl Display for Tally {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.tables)
    }
}

/// Checks the whole of `config`, does the runs of `shard` that `folder` lacks, and makes the tables and plots.
///
/// Paths in the config are relative to the file that it is named after. `on_progress` is told the runs done, and the
/// runs to do.
///
/// ```
/// use fsmith::base::{Budget, Text};
/// use fsmith::jobs::{Shard, experiment};
///
/// let config = Text::new("sweep.toml", "study = 'bounds'\nfixed.fan_in = 2\ngrid.rho = [0.1, 0.2]");
/// let folder = tempfile::tempdir()?;
/// assert_eq!(experiment(&config, folder.path(), Shard::ALL, &Budget::unlimited(), |_, _| ())?.finished, 2);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub fn experiment(
    config: &Text,
    folder: &Path,
    shard: Shard,
    budget: &Budget,
    on_progress: impl Fn(usize, usize) + Sync,
) -> Result<Tally, JobError> {
    let (sweep, config_path) = (Sweep::read(config)?, Path::new(config.name()));
    let (points, config_folder) = (sweep.points(config)?, config_path.parent().unwrap_or(Path::new(".")));
    let data = points.iter().flat_map(|point| &point.study.inputs).map(|path| config_folder.join(path));
    Plan::default().reads([config_path]).reads(data).fills(folder, sweep.outputs()).check()?;
    let folder = Folder::open(folder, &sweep)?;

    let planned: Vec<Planned> =
        points.iter().flat_map(|point| (0..sweep.seeds).map(move |seed| (point, seed))).collect();
    let (mut pending, mut warnings) = (Vec::new(), Vec::new());
    for &run in planned.iter().skip(shard.number % shard.count).step_by(shard.count) {
        pending.extend((!folder.has_finished(run, &mut warnings)?).then_some(run));
    }
    let done = AtomicUsize::new(0);
    on_progress(0, pending.len());
    in_parallel(&pending, budget, |(point, seed)| {
        let mut run = Run { seed, budget, config_folder, rows: Vec::new(), files: Default::default() };
        let outcome = catch_unwind(AssertUnwindSafe(|| (point.study.work)(&mut run)));
        if !budget.is_spent() {
            let error = outcome.unwrap_or_else(|_| Err(anyhow!("it panicked"))).err();
            folder.keep(point, run, error.map(|error| error.to_string()))?;
            on_progress(done.fetch_add(1, Ordering::Relaxed) + 1, pending.len());
        }
        Ok(())
    })?;

    let (rows, finished, failed) = folder.rows(&planned, &mut warnings)?;
    let tables = folder.summarise(&rows, finished > 0).map_err(JobError::unsuitable)?;
    Ok(Tally { runs: planned.len(), finished, failed, done_now: done.into_inner(), warnings, tables })
}

/// Does `runs`, several at a time unless they are timed, each on one thread.
fn in_parallel(
    runs: &[Planned],
    budget: &Budget,
    perform: impl Fn(Planned) -> Result<(), JobError> + Sync,
) -> Result<(), JobError> {
    let queue = Mutex::new(runs.iter());
    let next = || queue.lock().ok()?.next().filter(|_| !budget.is_spent());
    let work = || {
        let pool = rayon::ThreadPoolBuilder::new().num_threads(1).build().map_err(JobError::unsuitable)?;
        std::iter::from_fn(next).try_for_each(|&run| pool.install(|| perform(run)))
    };
    let count = if runs.iter().any(|(point, _)| point.study.timed) { 1 } else { rayon::current_num_threads() };
    std::thread::scope(|scope| {
        let workers: Vec<_> = (0..count).map(|_| scope.spawn(work)).collect();
        workers
            .into_iter()
            .try_for_each(|worker| worker.join().map_err(|_| JobError::unsuitable("a worker panicked"))?)
    })
}
