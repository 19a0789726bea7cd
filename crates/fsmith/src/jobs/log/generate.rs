//! Drawing traces from a model.

use std::fmt::{self, Display};

use automata::SampleFormat;
use base::SettingError;
use logs::{Log, Model};
use serde::Serialize;

use super::ModelSize;
use crate::jobs::{GenerateSettings, JobError, Selection};
use crate::words::counted;

/// What [`generate`] gives. It displays as "200 traces from a stochastic machine with 4 states".
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Drawn {
    /// The traces.
    #[serde(skip)]
    pub log: Log,
    /// The size of the model.
    #[serde(flatten)]
    pub size: ModelSize,
    /// How many traces there are.
    pub examples: usize,
    /// The seed.
    pub seed: u64,
}

/// Draws traces as often as the counts on the arcs say. Of the settings, only the count and the seed may be changed.
pub fn generate(model: &Model, settings: &GenerateSettings) -> Result<Drawn, JobError> {
    let changed = [
        ("all=true", settings.selection == Selection::All),
        ("balanced=true", settings.selection == Selection::Balanced),
        ("min_length=", settings.min_length.is_some()),
        ("max_length=", settings.max_length.is_some()),
        ("noise=", settings.noise != 0.0),
        ("exclude=", settings.exclude.is_some()),
    ];
    if let Some((name, _)) = changed.iter().find(|setting| setting.1) {
        let message = format!("a stochastic machine gives traces as often as its log had them; leave out `{name}`");
        return Err(JobError::Unsuitable(message));
    }
    let log = model.sample(settings.count, settings.seed)?;
    Ok(Drawn { size: model.into(), examples: log.len(), seed: settings.seed, log })
}

impl Drawn {
    /// The traces as a table with the one column `trace`, or as plain lines.
    pub fn text(&self, format: SampleFormat) -> Result<String, SettingError> {
        let is_table = matches!(format, SampleFormat::Csv | SampleFormat::Tsv);
        SettingError::require(
            is_table || format == SampleFormat::Lines,
            "format",
            format!("{format:?}").to_lowercase(),
            "csv, tsv or lines",
        )?;
        let mut text = if is_table { "trace\n".to_owned() } else { String::new() };
        for trace in (0..self.log.len()).map(|position| self.log.spell(position)) {
            match trace.is_empty() {
                _ if !is_table => text.extend([&trace, "\n"]),
                true => text.push_str("\"\"\n"),
                false => base::table::push_row(&mut text, ',', &[&trace]),
            }
        }
        Ok(text)
    }
}

impl Display for Drawn {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} from {}", counted(self.examples, "trace"), self.size)
    }
}
