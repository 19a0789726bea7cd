//! Tables with a row for each step: traces, and FlexFringe's events. Rows of different ids may be interleaved.

use base::table::Damage;
use base::{FileError, LimitError, Split, Symbol, limits};
use rustc_hash::FxHashMap;

use super::Reading;
use super::layout::{ID_JOINT, Layout};
use super::roles::Shape;

struct Step {
    /// The number of its trace, in order of first appearance.
    trace: u32,
    line: u32,
    input: Option<Symbol>,
    output: Option<Symbol>,
}

pub fn read(reading: &mut Reading, layout: &Layout) -> Result<Split, FileError> {
    let text = reading.text;
    let mut steps = collect(reading, layout)?;
    steps.sort_unstable_by_key(|step| (step.trace, step.line));
    for trace in steps.chunk_by(|first, second| first.trace == second.trace) {
        for step in trace {
            let line = step.line as usize;
            match step.input {
                Some(input) => reading.builder.push_input(input).map_err(|error| text.limit_error(line, error))?,
                // The only way to write the empty string.
                None if layout.shape == Shape::Events && trace.len() == 1 => {}
                None => return Err(text.error(line, "this row has no input", "fill it in, or remove the row")),
            }
            if let Some(output) = step.output.filter(|_| layout.shape == Shape::Traces) {
                reading.builder.push_output(output, line);
            }
        }
        let line = trace[0].line as usize;
        if layout.shape == Shape::Events && reading.wants_labels {
            label_string(reading, trace)?;
        }
        reading.builder.end_example().map_err(|error| text.limit_error(line, error))?;
    }
    if steps.len() >= 20 && steps.last().is_some_and(|last| last.trace as usize + 1 == steps.len()) {
        let message = "no two rows have the same id, so each is a trace of one step; check that `id_column=` is right";
        reading.warn(layout.table.first_line, message);
    }
    Ok(Split::Words)
}

fn collect(reading: &mut Reading, layout: &Layout) -> Result<Vec<Step>, FileError> {
    let text = reading.text;
    let mut traces: FxHashMap<Box<str>, u32> = FxHashMap::default();
    let mut steps = Vec::new();
    let (mut id_damage, mut input_damage) = (Damage::default(), Damage::default());
    let spanning = layout.each_row(text, |row, [id, input, output]| {
        let (line, known) = (row.line, (traces.len(), reading.builder.input_count()));
        if id.is_empty() {
            return Err(text.error(line, "this row has no id", "give every row the id of its trace"));
        }
        let has_output = reading.wants_labels && (layout.shape == Shape::Traces || !matches!(output, "" | "?"));
        let mut step = || -> Result<Step, LimitError> {
            limits::SAMPLE_SYMBOLS.check(steps.len() + 1)?;
            let trace = match traces.get(id) {
                Some(&trace) => trace,
                None => {
                    limits::SAMPLE_STRINGS.check(traces.len() + 1)?;
                    traces.insert(id.into(), traces.len() as u32);
                    traces.len() as u32 - 1
                }
            };
            let input = (!input.is_empty()).then(|| reading.builder.input_symbol(input)).transpose()?;
            let output = has_output.then(|| reading.builder.output_symbol(output)).transpose()?;
            Ok(Step { trace, line: line as u32, input, output })
        };
        let step = step().map_err(|error| text.limit_error(line, error))?;
        steps.push(step);
        if traces.len() > known.0 {
            id.split(ID_JOINT).for_each(|part| id_damage.note(line, part));
        }
        if reading.builder.input_count() > known.1 {
            input_damage.note(line, input);
        }
        Ok(())
    })?;
    reading.warnings.extend([id_damage, input_damage].iter().filter_map(|damage| damage.warning(text)));
    super::oddities::of_spanning_row(reading, spanning);
    Ok(steps)
}

/// A string's label may stand in any or all of its rows.
fn label_string(reading: &mut Reading, events: &[Step]) -> Result<(), FileError> {
    let mut labels = events.iter().filter_map(|event| Some((event.output?, event.line as usize)));
    let Some((label, first_line)) = labels.next() else { return Ok(()) };
    if let Some((_, line)) = labels.find(|&(other, _)| other != label) {
        let cause = format!("this row has the id of line {first_line}, but another label");
        let remedy =
            "give a string one label or, if each step has its own output, name that column with `output_column=`";
        return Err(reading.text.error(line, cause, remedy));
    }
    reading.builder.push_output(label, first_line);
    Ok(())
}
