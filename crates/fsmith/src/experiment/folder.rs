//! An experiment's output folder: a file for each run, and the tables and plots made of them.

use std::path::{Path, PathBuf};

use base::stored::Format;
use base::{Encoding, Fault, FileError, Text, Warning, files};
use serde::{Deserialize, Serialize};

use super::study::{Row, Run};
use super::sweep::{Point, ROWS, Sweep};
use super::table::Cells;

const FORMAT: Format = Format::new("fsmith-run", 1);

/// A run that is planned: a point of the sweep, and a seed.
pub type Planned<'a> = (&'a Point, u64);

/// What is stored of one run.
#[derive(Serialize, Deserialize)]
struct Record {
    study: String,
    parameters: Row,
    seed: u64,
    rows: Vec<Row>,
    error: Option<String>,
}

pub struct Folder<'a> {
    path: &'a Path,
    sweep: &'a Sweep,
}

impl<'a> Folder<'a> {
    pub fn open(path: &'a Path, sweep: &'a Sweep) -> Result<Self, FileError> {
        files::create_folder(&path.join("runs"))?;
        sweep.outputs().try_for_each(|name| files::check_writable(&path.join(name)))?;
        Ok(Self { path, sweep })
    }

    fn record_path(&self, (point, seed): Planned) -> PathBuf {
        self.path.join("runs").join(point.run_name(seed) + ".json")
    }

    /// A damaged record counts as missing, so that its run is done again.
    fn record(&self, (point, seed): Planned, warnings: &mut Vec<Warning>) -> Result<Option<Record>, FileError> {
        let path = self.record_path((point, seed));
        let is_its_own =
            |it: &Record| (&it.study, &it.parameters, it.seed) == (&self.sweep.study, &point.parameters, seed);
        let cause = match Text::read(&path, Encoding::default()).and_then(|text| FORMAT.from_json(&text)) {
            Ok(record) if is_its_own(&record) => return Ok(Some(record)),
            Ok(_) => "it holds another run".to_owned(),
            Err(error) => match error.fault {
                Fault::Io(std::io::ErrorKind::NotFound) => return Ok(None),
                Fault::Io(_) | Fault::NewerVersion => return Err(error),
                _ => error.cause,
            },
        };
        let warning = Warning::new(path.display(), None, format!("damaged ({cause}), so its run is done again"));
        warnings.extend((!warnings.contains(&warning)).then_some(warning));
        Ok(None)
    }

    /// A run that failed has not finished.
    pub fn has_finished(&self, run: Planned, warnings: &mut Vec<Warning>) -> Result<bool, FileError> {
        Ok(self.record(run, warnings)?.is_some_and(|record| record.error.is_none()))
    }

    pub fn keep(&self, point: &Point, run: Run, error: Option<String>) -> Result<(), FileError> {
        for (name, content) in &run.files {
            files::create_folder(&self.path.join("files"))?;
            files::write(&self.path.join("files").join(format!("{}-{name}", point.run_name(run.seed))), content)?;
        }
        let (study, parameters) = (self.sweep.study.clone(), point.parameters.clone());
        let record = Record { study, parameters, seed: run.seed, rows: run.rows, error };
        files::write(&self.record_path((point, run.seed)), serde_json::json!(FORMAT.wrap(&record)).to_string())
    }

    /// The rows of all shards, the number of finished runs, and the error of each run that failed.
    pub fn rows(
        &self,
        planned: &[Planned],
        warnings: &mut Vec<Warning>,
    ) -> Result<(Vec<Row>, usize, Vec<String>), FileError> {
        let (mut rows, mut finished, mut failed) = (Vec::new(), 0, Vec::new());
        for &(point, seed) in planned {
            let Some(record) = self.record((point, seed), warnings)? else { continue };
            let mut shared = record.parameters;
            shared.extend([("seed".to_owned(), seed.into()), ("run".to_owned(), point.run_name(seed).into())]);
            if let Some(error) = record.error {
                failed.push(format!("run {}: {error}", point.run_name(seed)));
                shared.insert("error".to_owned(), error.into());
                rows.push(shared);
            } else {
                finished += 1;
                rows.extend(record.rows.into_iter().map(|row| shared.clone().into_iter().chain(row).collect()));
            }
        }
        Ok((rows, finished, failed))
    }

    /// Writes the rows and, if there are results, the tables and the plots. Gives the tables in Markdown.
    pub fn summarise(&self, rows: &[Row], has_results: bool) -> anyhow::Result<String> {
        if !rows.is_empty() {
            files::write(&self.path.join(ROWS), Cells::of_rows(rows).csv()?)?;
        }
        let mut tables = Vec::new();
        for summary in self.sweep.tables.iter().filter(|_| has_results) {
            let cells = summary.of(rows);
            files::write(&self.path.join(format!("{}.csv", summary.name)), cells.csv()?)?;
            files::write(&self.path.join(format!("{}.md", summary.name)), cells.markdown())?;
            tables.push(cells.markdown());
        }
        for plot in self.sweep.plots.iter().filter(|_| has_results) {
            files::write(&self.path.join(format!("{}.svg", plot.name)), plot.svg(rows)?)?;
        }
        Ok(tables.join("\n"))
    }
}
