//! Runs a sweep, a file for each finished run, and makes its tables and plots from those files.
//!
//! Since runs share nothing but the folder, shards need no coordination, and a restart skips what is there.

mod hints;
mod learning;
mod morphism;
mod paper;
mod plot;
mod study;
mod sweep;
mod table;

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::path::{Path, PathBuf};
use std::sync::Mutex;

use anyhow::{Result, anyhow};
use base::stored::Format;
use base::{Budget, Encoding, Text, files};
use serde::{Deserialize, Serialize};

pub use plot::Plot;
use study::{Row, Run};
use sweep::{Point, Sweep};
use table::Cells;

const FORMAT: Format = Format::new("fsmith-run", 1);

/// What is stored of one run.
#[derive(Serialize, Deserialize)]
struct Record {
    study: String,
    parameters: Row,
    seed: u64,
    rows: Vec<Row>,
    error: Option<String>,
}

/// A run that is planned: a point of the sweep, and a seed.
pub type Planned<'a> = (&'a Point, u64);

pub struct Experiment {
    sweep: Sweep,
    points: Vec<Point>,
    config: PathBuf,
    folder: PathBuf,
}

/// The state of the output folder.
#[derive(Default, Serialize)]
pub struct Tally {
    pub runs: usize,
    pub finished: usize,
    /// The name and the error of each run that failed.
    pub failed: Vec<String>,
    /// The tables, in Markdown.
    #[serde(skip)]
    pub tables: String,
}

impl Experiment {
    /// Checks the whole config, then makes the output folder.
    pub fn open(config: &Path, text: &Text, folder: &Path) -> Result<Self> {
        let sweep = Sweep::read(text)?;
        let points = sweep.points(text)?;
        files::create_folder(&folder.join("runs"))?;
        files::check_writable(&folder.join("rows.csv"))?;
        Ok(Self { sweep, points, config: config.to_owned(), folder: folder.to_owned() })
    }

    fn planned(&self) -> impl Iterator<Item = Planned<'_>> {
        self.points.iter().flat_map(|point| (0..self.sweep.seeds).map(move |seed| (point, seed)))
    }

    fn record_path(&self, (point, seed): Planned) -> PathBuf {
        self.folder.join("runs").join(point.run_name(seed) + ".json")
    }

    fn record(&self, run: Planned) -> Result<Option<Record>> {
        let path = self.record_path(run);
        Ok(path.exists().then(|| FORMAT.from_json(&Text::read(&path, Encoding::default())?)).transpose()?)
    }

    /// The runs of one shard that are missing or have failed. Run number r belongs to shard r modulo `shards`.
    pub fn pending(&self, shard: usize, shards: usize) -> Result<Vec<Planned<'_>>> {
        let mut pending = Vec::new();
        for run in self.planned().skip(shard % shards).step_by(shards) {
            pending.extend(self.record(run)?.is_none_or(|record| record.error.is_some()).then_some(run));
        }
        Ok(pending)
    }

    /// Does `runs`, several at a time, each on one thread.
    pub fn perform(&self, runs: &[Planned], budget: &Budget, on_finish: impl Fn() + Sync) -> Result<()> {
        let queue = Mutex::new(runs.iter());
        let next = || queue.lock().ok()?.next().filter(|_| !budget.is_spent());
        let work = || -> Result<()> {
            let pool = rayon::ThreadPoolBuilder::new().num_threads(1).build()?;
            std::iter::from_fn(next)
                .try_for_each(|&run| pool.install(|| self.perform_one(run, budget)).map(|()| on_finish()))
        };
        let timed = self.points.iter().any(|point| point.study.timed);
        std::thread::scope(|scope| {
            let count = if timed { 1 } else { rayon::current_num_threads() };
            let workers: Vec<_> = (0..count).map(|_| scope.spawn(work)).collect();
            workers.into_iter().try_for_each(|worker| worker.join().map_err(|_| anyhow!("a worker panicked"))?)
        })
    }

    fn perform_one(&self, (point, seed): Planned, budget: &Budget) -> Result<()> {
        let config_folder = self.config.parent().unwrap_or(Path::new("."));
        let mut run = Run { seed, budget, config_folder, rows: Vec::new(), files: Default::default() };
        let outcome = catch_unwind(AssertUnwindSafe(|| (point.study.work)(&mut run)));
        if budget.is_spent() {
            return Ok(());
        }
        for (name, content) in &run.files {
            files::create_folder(&self.folder.join("files"))?;
            files::write(&self.folder.join("files").join(format!("{}-{name}", point.run_name(seed))), content)?;
        }
        let error = outcome.unwrap_or_else(|_| Err(anyhow!("it panicked"))).err().map(|error| error.to_string());
        let (study, parameters) = (self.sweep.study.clone(), point.parameters.clone());
        let record = Record { study, parameters, seed, rows: run.rows, error };
        Ok(files::write(&self.record_path((point, seed)), serde_json::to_vec(&FORMAT.wrap(&record))?)?)
    }

    /// Writes `rows.csv`, the tables and the plots, from the runs of all shards that are in the folder.
    pub fn summarise(&self) -> Result<Tally> {
        let (mut tally, mut rows) = (Tally::default(), Vec::new());
        for (point, seed) in self.planned() {
            tally.runs += 1;
            let Some(record) = self.record((point, seed))? else { continue };
            let mut shared = record.parameters;
            shared.extend([("seed".to_owned(), seed.into()), ("run".to_owned(), point.run_name(seed).into())]);
            if let Some(error) = record.error {
                tally.failed.push(format!("run {}: {error}", point.run_name(seed)));
                shared.insert("error".to_owned(), error.into());
                rows.push(shared);
            } else {
                tally.finished += 1;
                rows.extend(record.rows.into_iter().map(|row| shared.clone().into_iter().chain(row).collect()));
            }
        }
        if !rows.is_empty() {
            files::write(&self.folder.join("rows.csv"), Cells::of_rows(&rows).csv()?)?;
        }
        // Until every run is in, a column may be missing through no fault of the config.
        match self.draw(&rows) {
            Ok(tables) => tally.tables = tables,
            Err(error) if tally.finished < tally.runs => tracing::info!("tables and plots must wait: {error}"),
            Err(error) => return Err(error),
        }
        Ok(tally)
    }

    fn draw(&self, rows: &[Row]) -> Result<String> {
        let in_config = |error| anyhow!("{}: {error}", self.config.display());
        let mut tables = Vec::new();
        for summary in &self.sweep.tables {
            let cells = summary.of(rows).map_err(in_config)?;
            files::write(&self.folder.join(format!("{}.csv", summary.name)), cells.csv()?)?;
            files::write(&self.folder.join(format!("{}.md", summary.name)), cells.markdown())?;
            tables.push(cells.markdown());
        }
        for plot in &self.sweep.plots {
            files::write(&self.folder.join(format!("{}.svg", plot.name)), plot.svg(rows).map_err(in_config)?)?;
        }
        Ok(tables.join("\n"))
    }
}
