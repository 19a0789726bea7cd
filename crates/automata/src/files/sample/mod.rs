//! Sample files. The first rows tell a file's form, and its labels tell the kind of machine.

mod abbadingo;
mod columns;
mod detect;
mod labels;
mod layout;
mod oddities;
mod options;
mod roles;
mod stamina;
mod steps;
mod strings;
#[cfg(test)]
mod tests;
mod write;

use base::table::{self, Padding};
use base::{Fault, FileError, Split, Text, Warning};

use self::detect::Form;
pub use self::labels::as_yes_or_no;
use self::layout::Layout;
pub use self::options::{SampleFormat, SampleOptions};
use self::roles::Shape;
pub use self::write::write_sample;
use crate::types::sample::SampleBuilder;
use crate::{Kind, Sample, Signature};

/// Reads labelled strings or traces. At least one must have a label.
///
/// The warnings cover all that was skipped or guessed. Strings that lack a label, or have two, are kept.
///
/// ```
/// use automata::{Kind, SampleOptions, read_sample};
/// use base::Text;
///
/// let text = Text::new("log.csv", "id,input,output\n1,coin,ok\n2,push,locked\n1,push,open\n");
/// let (sample, warnings) = read_sample(&text, &SampleOptions::default())?;
/// assert_eq!((sample.signature().kind(), sample.len(), warnings.len()), (Kind::Mealy, 2, 0));
/// # Ok::<(), base::FileError>(())
/// ```
pub fn read_sample(text: &Text, options: &SampleOptions) -> Result<(Sample, Vec<Warning>), FileError> {
    let mut reading = Reading::new(text, options, true);
    let form = detect::sample_form(&reading)?;
    let split = reading.read(&form)?;
    let kind = match form {
        Form::Table(Layout { shape: Shape::Traces, .. }) => Kind::Mealy,
        _ if options.kind == Some(Kind::Mealy) => {
            return Err(mismatch(text, "labelled strings", Kind::Mealy, "traces, with the header id,input,output"));
        }
        _ => labels::settle_kind(&mut reading)?,
    };
    if let Some(wanted) = options.kind.filter(|&wanted| wanted != kind) {
        return Err(mismatch(text, "traces", wanted, "strings with one label each"));
    }
    if reading.builder.output_census().is_empty() {
        return Err(text.file_error("it holds no labelled example", "give at least one; `predict` labels bare strings"));
    }
    oddities::of_outputs(&mut reading, kind);
    let Reading { builder, mut warnings, padding, .. } = reading;
    let sample = builder.finish(kind, split);
    warnings.extend(oddities::of_sample(text, &sample, &padding));
    Ok((sample, warnings))
}

/// Reads strings for a machine of this `signature` to label: one a line, or any sample file, whose labels are ignored.
///
/// The result has its own alphabet, which may hold symbols that `signature` lacks.
pub fn read_strings(
    text: &Text,
    options: &SampleOptions,
    signature: &Signature,
) -> Result<(Sample, Vec<Warning>), FileError> {
    let options = SampleOptions { kind: None, ..options.clone().suiting(signature) };
    let mut reading = Reading::new(text, &options, false);
    let form = detect::strings_form(&reading, signature)?;
    let split = reading.read(&form)?;
    Ok((reading.builder.finish(signature.kind(), split), reading.warnings))
}

fn mismatch(text: &Text, found: &str, wanted: Kind, needed: &str) -> FileError {
    FileError::new(
        Fault::Mismatch,
        text.name(),
        format!("it holds {found}, which do not suit a {wanted}"),
        format!("give {needed}"),
    )
}

/// A file on its way to being a sample.
struct Reading<'a> {
    text: &'a Text,
    options: &'a SampleOptions,
    wants_labels: bool,
    builder: SampleBuilder,
    padding: Padding,
    warnings: Vec<Warning>,
}

impl<'a> Reading<'a> {
    fn new(text: &'a Text, options: &'a SampleOptions, wants_labels: bool) -> Self {
        let (builder, padding, warnings) = Default::default();
        Self { text, options, wants_labels, builder, padding, warnings }
    }

    /// Fills the builder, and tells how the file writes its strings.
    fn read(&mut self, form: &Form) -> Result<Split, FileError> {
        self.warnings.extend(table::title_warning(self.text, form.first_line()));
        if let Form::Table(layout) = form {
            oddities::of_header(self, layout);
        }
        match form {
            Form::Abbadingo { first_line, has_header } => abbadingo::read(self, *first_line, *has_header),
            Form::Stamina { first_line } => stamina::read(self, *first_line),
            Form::Table(layout) if layout.shape == Shape::Strings => strings::read_table(self, layout),
            Form::Table(layout) => steps::read(self, layout),
            Form::Lines => strings::read_lines(self),
        }
    }

    fn warn(&mut self, line: usize, message: impl std::fmt::Display) {
        self.warnings.push(self.text.warning(line, message));
    }

    /// Ends the string that the builder has been given.
    fn end_string(&mut self, line: usize, label: Option<&str>) -> Result<(), FileError> {
        if let Some(label) = label.filter(|_| self.wants_labels) {
            self.builder.output(label, line).map_err(|error| self.text.limit_error(line, error))?;
        }
        self.builder.end_example().map_err(|error| self.text.limit_error(line, error))
    }
}
