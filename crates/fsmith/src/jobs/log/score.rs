//! Ranking the traces of a log by how strange they are.

use std::borrow::Cow;
use std::fmt::{self, Display};

use base::SettingError;
use base::table::push_row;
use logs::{Log, Model, TraceScore};
use rustc_hash::FxHashMap;
use serde::ser::SerializeMap;
use serde::{Serialize, Serializer};

use crate::jobs::listing::Listing;
use crate::words::{counted, rounded};

/// How to score. Start from the default, and change what you need.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct ScoreSettings {
    /// The share of usual traces that may be called anomalous.
    pub false_alarms: f64,
    /// Keeps only so many traces, the strangest first.
    pub top: Option<usize>,
}

impl Default for ScoreSettings {
    fn default() -> Self {
        Self { false_alarms: 0.001, top: None }
    }
}

/// What [`score`] gives. It displays as CSV.
pub struct Scores<'a> {
    pub(crate) model: &'a Model,
    pub(crate) log: &'a Log,
    pub(crate) all: Vec<TraceScore>,
    /// The positions of the traces that are listed.
    listed: Vec<usize>,
    reasons: FxHashMap<usize, String>,
    false_alarms: f64,
    threshold: f64,
    anomalous: usize,
}

/// One row of the scores.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct ScoredTrace<'a> {
    /// The trace's id, or else its number.
    pub id: Cow<'a, str>,
    /// Its length.
    pub events: usize,
    /// −log₂ of its probability, its end included.
    pub bits: f64,
    /// Higher is stranger.
    pub surprise: f64,
    /// Whether the surprise is above the threshold.
    pub anomalous: bool,
    /// Its least likely step, counted from 1. The step after the last event is the end.
    pub step: usize,
    /// Why it is strange. It is empty unless the trace is anomalous, or only the strangest were asked for.
    pub reason: &'a str,
}

/// Scores each trace of `log`. The threshold comes from the model's training log alone.
pub fn score<'a>(model: &'a Model, log: &'a Log, settings: &ScoreSettings) -> Result<Scores<'a>, SettingError> {
    SettingError::require(settings.top != Some(0), "top", 0, "at least 1")?;
    let (threshold, all) = (model.threshold(settings.false_alarms)?, model.score(log));
    let flagged: Vec<usize> = (0..all.len()).filter(|&position| all[position].surprise > threshold).collect();
    let (anomalous, strangest) = (flagged.len(), settings.top.map(|count| strangest(&all, count)));
    let explained = strangest.as_ref().unwrap_or(&flagged);
    let reasons = explained.iter().copied().zip(model.reasons(log, explained)).collect();
    let listed = strangest.unwrap_or_else(|| (0..all.len()).collect());
    Ok(Scores { model, log, all, listed, reasons, false_alarms: settings.false_alarms, threshold, anomalous })
}

fn strangest(all: &[TraceScore], count: usize) -> Vec<usize> {
    let mut positions: Vec<usize> = (0..all.len()).collect();
    positions.sort_by(|&a, &b| all[b].surprise.total_cmp(&all[a].surprise));
    positions.truncate(count);
    positions
}

impl Scores<'_> {
    /// The rows, in the order of the log, or the strangest first if only they were asked for.
    pub fn iter(&self) -> impl ExactSizeIterator<Item = ScoredTrace<'_>> {
        self.listed.iter().map(|&position| {
            let TraceScore { bits, surprise, step, .. } = self.all[position];
            let (id, events) = (self.log.id(position), self.log.trace(position).len());
            let reason = self.reasons.get(&position).map_or("", String::as_str);
            ScoredTrace { id, events, bits, surprise, anomalous: surprise > self.threshold, step, reason }
        })
    }

    /// How many traces of the whole log are anomalous.
    pub fn anomalous(&self) -> usize {
        self.anomalous
    }

    /// The surprise above which a trace is anomalous.
    pub fn threshold(&self) -> f64 {
        self.threshold
    }

    /// The outcome in one sentence.
    pub fn verdict(&self) -> String {
        format!(
            "{} of {} anomalous, with a surprise above {}. If all were usual, about {} would be.",
            self.anomalous,
            counted(self.all.len(), "trace"),
            rounded(self.threshold),
            rounded((10.0 * self.false_alarms * self.all.len() as f64).round() / 10.0),
        )
    }
}

impl Serialize for Scores<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let mut map = serializer.serialize_map(None)?;
        map.serialize_entry("traces", &self.all.len())?;
        map.serialize_entry("anomalous", &self.anomalous)?;
        map.serialize_entry("false_alarms", &self.false_alarms)?;
        map.serialize_entry("threshold", &self.threshold)?;
        map.serialize_entry("scores", &Listing(|| self.iter()))?;
        map.end()
    }
}

impl Display for Scores<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut row = String::new();
        writeln!(f, "id,events,bits,surprise,anomalous,step,reason")?;
        self.iter().try_for_each(|ScoredTrace { id, events, bits, surprise, anomalous, step, reason }| {
            // Rounded up, so that the printed probabilities too sum to at most 1.
            let (bits, surprise) = (format!("{:.6}", (bits * 1e6).ceil() / 1e6), format!("{surprise:.4}"));
            let anomalous = if anomalous { "1" } else { "0" };
            row.clear();
            push_row(
                &mut row,
                ',',
                &[&id, &events.to_string(), &bits, &surprise, anomalous, &step.to_string(), reason],
            );
            f.write_str(&row)
        })
    }
}
