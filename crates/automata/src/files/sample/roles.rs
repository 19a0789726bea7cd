//! The shapes of a sample's table, and the names of their columns.

use base::table::plain_name;

use super::{SampleFormat, SampleOptions};

/// The jobs that FlexFringe lets several columns share, under their older and newer names.
const JOINED_JOBS: [&str; 6] = ["id", "symb", "type", "ffid", "ffsymb", "ffttype"];

/// What a row stands for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Shape {
    /// A step of a trace, with its output.
    Traces,
    /// A whole string, with its label.
    Strings,
    /// A symbol of a string, with the string's label.
    Events,
}

/// The job of a column.
#[derive(Clone, Copy)]
pub struct Role {
    /// As in the setting `id_column`.
    pub job: &'static str,
    /// What headers call it, the usual name first.
    pub names: &'static [&'static str],
    pub chosen: fn(&SampleOptions) -> Option<&str>,
}

pub const ID: Role = Role { job: "id", names: &["id", "ffid"], chosen: |options| options.id_column.as_deref() };
const INPUT: Role = Role { job: "input", names: &["input"], chosen: |options| options.input_column.as_deref() };
const OUTPUT: Role = Role { job: "output", names: &["output"], chosen: |options| options.output_column.as_deref() };
const STRING: Role = Role {
    job: "string",
    names: &["string", "strings", "word", "sequence"],
    chosen: |options| options.string_column.as_deref(),
};
const LABEL: Role = Role {
    job: "label",
    names: &["label", "labels", "class", "accepted"],
    chosen: |options| options.label_column.as_deref(),
};

impl Role {
    /// The columns of `header` that have this job. There are several only where FlexFringe would join them.
    pub fn columns_in(self, header: &[String], options: &SampleOptions) -> Option<Vec<usize>> {
        let all = |holds: &dyn Fn(&str) -> bool| {
            Some((0..header.len()).filter(|&column| holds(&header[column])).collect::<Vec<_>>())
                .filter(|columns| !columns.is_empty())
        };
        let first = |holds: &dyn Fn(&str) -> bool| all(holds).map(|columns| vec![columns[0]]);
        let named = |name: &str| {
            let name = plain_name(name);
            let is_named = |cell: &str| plain_name(cell) == name;
            // FlexFringe gives a column its job by a prefix, as in `symb:event`.
            let has_prefix = |cell: &str| cell.split_once(':').is_some_and(|(job, _)| is_named(job));
            if JOINED_JOBS.contains(&&*name) && header.iter().any(|cell| has_prefix(cell)) {
                return all(&|cell| is_named(cell) || has_prefix(cell));
            }
            first(&is_named).or_else(|| first(&has_prefix))
        };
        match (self.chosen)(options) {
            Some(name) => first(&|cell| cell == name)
                .or_else(|| named(name))
                .or_else(|| first(&|cell| cell.split_once(':').is_some_and(|(_, own)| own == name))),
            None => self.names.iter().find_map(|name| named(name)),
        }
    }

    pub fn position(self, options: &SampleOptions) -> Option<usize> {
        (self.chosen)(options)?.parse::<usize>().ok()?.checked_sub(1)
    }
}

impl Shape {
    /// Its columns. The last holds the label or output.
    pub fn roles(self) -> &'static [Role] {
        match self {
            Self::Traces => &[ID, INPUT, OUTPUT],
            Self::Strings => &[STRING, LABEL],
            Self::Events => &[
                ID,
                Role { names: &["symb", "ffsymb", "input"], ..INPUT },
                Role { names: &["type", "ffttype", "label"], ..LABEL },
            ],
        }
    }

    pub fn allowed(options: &SampleOptions) -> &'static [Self] {
        let by_steps = options.id_column.is_some() || options.input_column.is_some();
        match options.format {
            Some(SampleFormat::Traces) => &[Self::Traces],
            Some(SampleFormat::Events) => &[Self::Events],
            _ if options.output_column.is_some() => &[Self::Traces],
            _ if options.string_column.is_some() => &[Self::Strings],
            _ if by_steps && options.label_column.is_some() => &[Self::Events],
            _ if by_steps => &[Self::Traces, Self::Events],
            _ if options.label_column.is_some() => &[Self::Strings, Self::Events],
            _ => &[Self::Traces, Self::Strings, Self::Events],
        }
    }
}
