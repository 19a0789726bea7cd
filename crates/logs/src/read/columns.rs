//! Which column of a log's table holds what.

use base::FileError;
use base::table::{Dialect, Head, Table, plain_name};

use super::Reading;

const SEPARATORS: &[u8] = b"\t,;|";
/// Stands for no separator, since text does not hold it.
const UNIT_SEPARATOR: u8 = 0x1f;

/// The job of a column, and what headers call it. A name that is more particular comes first, since `id` may number the rows.
#[derive(Clone, Copy)]
pub struct Role {
    pub job: &'static str,
    names: &'static [&'static str],
    /// FlexFringe joins all columns that have this prefix, as in `id:host`.
    prefix: &'static str,
}

pub const ID: Role = Role {
    job: "id",
    names: &["case:concept:name", "case", "caseid", "session", "sessionid", "traceid", "id", "ffid", "trace"],
    prefix: "id:",
};
pub const EVENT: Role = Role {
    job: "event",
    names: &["concept:name", "activity", "event", "eventname", "symb", "ffsymb"],
    prefix: "symb:",
};
pub const ORDER: Role = Role { job: "order", names: &[], prefix: "" };
pub const LIFECYCLE: Role = Role { job: "lifecycle", names: &["lifecycle:transition", "lifecycle"], prefix: "" };
const TRACE: Role = Role { job: "trace", names: &["trace", "traces"], prefix: "" };
const STRING: Role = Role { job: "string", names: &["string", "strings", "sequence"], prefix: "" };
const LABEL: Role = Role { job: "label", names: &["label", "labels", "accepted", "output"], prefix: "" };
/// These are labels only beside FlexFringe's own name for the events.
const TYPE: Role = Role { job: "type", names: &["type", "ffttype"], prefix: "type:" };

impl Role {
    /// The columns that have this job. A name that the user has `given` must be there, and one `kept` by a model may be.
    pub fn find(self, header: &[String], given: &Option<String>, kept: &Option<String>) -> Option<Vec<usize>> {
        let plain: Vec<String> = header.iter().map(|cell| plain_name(cell)).collect();
        let named = |name: &str| {
            let exact = header.iter().position(|cell| cell == name);
            exact.or_else(|| plain.iter().position(|cell| *cell == plain_name(name))).map(|column| vec![column])
        };
        if let Some(name) = given {
            return named(name);
        }
        let joined = || {
            let columns = (0..header.len()).filter(|&column| plain[column].starts_with(self.prefix));
            Some(columns.collect::<Vec<_>>()).filter(|columns| !self.prefix.is_empty() && !columns.is_empty())
        };
        kept.as_deref().and_then(named).or_else(joined).or_else(|| self.names.iter().find_map(|name| named(name)))
    }

    pub fn usual(self, header: &[String]) -> Option<Vec<usize>> {
        self.find(header, &None, &None)
    }
}

/// A table, and the jobs of its columns.
pub struct Layout {
    pub table: Table,
    pub shape: Shape,
    /// Whether it is a sample's table too.
    pub is_labelled: bool,
}

pub enum Shape {
    Events(EventColumns),
    /// A column of traces, which are words if `is_spaced`, and maybe one of ids.
    Traces {
        trace: usize,
        id: Option<Vec<usize>>,
        is_spaced: bool,
    },
}

/// The columns, or the keys, of a row that is one event.
pub struct EventColumns {
    pub id: Vec<usize>,
    pub event: Vec<usize>,
    pub order: Option<usize>,
    pub lifecycle: Option<usize>,
}

impl Layout {
    pub fn has_whole_traces(&self) -> bool {
        matches!(self.shape, Shape::Traces { .. })
    }
}

impl EventColumns {
    pub fn find(reading: &Reading, header: &[String]) -> Option<Self> {
        let (options, recipe) = (reading.options, &reading.recipe);
        let event = EVENT.find(header, &options.event_column, &recipe.event_column)?;
        let id = ID.find(header, &options.id_column, &recipe.id_column)?;
        let order = ORDER.find(header, &options.order_column, &recipe.order_column).map(|columns| columns[0]);
        let lifecycle = LIFECYCLE.usual(header).map(|columns| columns[0]);
        let is_complete =
            (order.is_some() || options.order_column.is_none()) && (lifecycle.is_some() || !options.lifecycle);
        is_complete.then_some(Self { id, event, order, lifecycle })
    }

    /// Why [`find`](Self::find) failed. `what` is "column" or "key".
    pub fn missing(reading: &Reading, header: &[String], what: &str, line: usize) -> FileError {
        let (options, recipe) = (reading.options, &reading.recipe);
        let roles = [
            (ID, &options.id_column, &recipe.id_column),
            (EVENT, &options.event_column, &recipe.event_column),
            (ORDER, &options.order_column, &None),
        ];
        let is_missing = |&(role, given, kept): &(Role, &Option<String>, &Option<String>)| {
            (given.is_some() || !role.names.is_empty()) && role.find(header, given, kept).is_none()
        };
        let (names, settings): (Vec<_>, Vec<_>) = roles
            .into_iter()
            .filter(is_missing)
            .map(|(role, given, kept)| {
                (
                    format!("{:?}", given.as_deref().or(kept.as_deref()).unwrap_or(role.job)),
                    format!("`{}_column=`", role.job),
                )
            })
            .unzip();
        let found = header.iter().take(30).map(|name| format!("{name:?}")).collect::<Vec<_>>().join(", ");
        let (names, remedy) = match settings.is_empty() {
            true => ("\"lifecycle:transition\"".to_owned(), "leave out `lifecycle=true`".to_owned()),
            false => (names.join(" or "), format!("say which to use with {}", settings.join(" and "))),
        };
        reading.head.error(line, format!("there is no {what} {names}: the {what}s found are {found}"), remedy)
    }
}

/// The layout that a header gives, if some row names the columns that are needed.
pub fn by_header(reading: &Reading) -> Option<Layout> {
    Head::of(&reading.head, SEPARATORS).find_header(|probe, index| {
        let (header, options) = (&probe.rows[index].cells, reading.options);
        let shape = EventColumns::find(reading, header).map(Shape::Events).or_else(|| {
            let (spaced, id) = (TRACE.usual(header), ID.find(header, &options.id_column, &reading.recipe.id_column));
            let trace = spaced.clone().or_else(|| STRING.usual(header).filter(|_| header.len() == 1 && index == 0))?[0];
            // A lone name may be a trace among others, unless only a title stands above it.
            let is_header = header.len() > 1
                || index == 0
                || index == probe.first_row()
                || is_below_title(reading, probe.rows[index].line);
            let suits_options = !options.is_for_logs() && (id.is_some() || options.id_column.is_none());
            (is_header && suits_options).then(|| Shape::Traces {
                trace,
                id: id.filter(|id| *id != [trace]),
                is_spaced: spaced.is_some(),
            })
        })?;
        let mut table = probe.headed_by(index);
        if header.len() == 1 {
            // No separator shows, and an empty trace is written in quotes.
            table.dialect = Dialect { separator: UNIT_SEPARATOR, quoting: true };
        }
        let is_flexfringe = header.iter().any(|name| plain_name(name).trim_start_matches("ff").starts_with("symb"));
        let has_classes =
            matches!(shape, Shape::Traces { .. }) && header.iter().any(|name| plain_name(name) == "class");
        let is_labelled =
            LABEL.usual(header).is_some() || (is_flexfringe && TYPE.usual(header).is_some()) || has_classes;
        Some(Layout { table, shape, is_labelled })
    })
}

/// Whether the few lines above `line` share next to no word with those below it, and none is a labelled row.
fn is_below_title(reading: &Reading, line: usize) -> bool {
    let (above, below): (Vec<_>, Vec<_>) =
        reading.head.filled_lines().take(200).partition(|&(number, _)| number < line);
    let is_new = |word: &str| below.iter().all(|(_, row)| row.split([' ', '"']).all(|other| other != word));
    above.len() <= 3 && above.iter().all(|(_, row)| row.split_whitespace().filter(|word| word.len() > 2).any(is_new))
}

/// The error for a file that has no log's header, unless it may be plain lines.
pub fn refusal(reading: &Reading) -> Option<FileError> {
    let (head, options) = (Head::of(&reading.head, SEPARATORS), reading.options);
    let probe = head.best(|probe| {
        let width = probe.rows.get(probe.first_row())?.cells.len();
        Some(probe.share(|row| row.cells.len() == width) + width as f64 / 1e3)
            .filter(|&share| width > 1 && share > 0.8 && probe.rows.len() > 1)
    });
    if let Some(header) = probe.map(|probe| &probe.rows[probe.first_row()]) {
        let mut error = EventColumns::missing(reading, &header.cells, "column", header.line);
        error.remedy += "; for raw lines give `pattern=`, and for a trace in each line `format=lines`";
        return Some(error);
    }
    (options.is_for_logs() || options.id_column.is_some()).then(|| {
        let cause = "columns were named, but this is not a table with an event in each row";
        reading.head.error(
            head.lines.first().map_or(1, |first| first.0),
            cause,
            "leave them out; for raw lines give `pattern=`",
        )
    })
}
