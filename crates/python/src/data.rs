//! What jobs learn from, made from Python's lists or read from files.

use std::collections::HashMap;
use std::io::Cursor;
use std::path::PathBuf;
use std::str::FromStr;

use fsmith::automata::{self, Kind, SampleBuilder, SampleOptions, Spacing, doubt_of_words, spelled_names};
use fsmith::base::{Encoding, SettingError, Split, Text};
use fsmith::{g2p, jobs, logs, morphism};
use pyo3::prelude::*;
use pyo3::types::{PyDict, PyInt, PyList, PyString};

use crate::error::{Failure, Result};
use crate::model::Model;
use crate::outcome::texts;

/// The strings between two looks for a signal.
const STRINGS_BETWEEN_LOOKS: usize = 1 << 14;

/// A value, and the warnings that came with it.
type Read<T> = Result<(T, Vec<String>)>;

/// How to read, by the names of the command's flags.
#[derive(FromPyObject)]
pub struct Options(HashMap<String, String>);

impl Options {
    fn text(&self, key: &str) -> Option<String> {
        self.0.get(key).cloned()
    }

    pub fn parsed<T: FromStr<Err = SettingError>>(&self, key: &str) -> Result<Option<T>> {
        Ok(self.0.get(key).map(|name| name.parse()).transpose()?)
    }

    pub fn encoding(&self) -> Result<Encoding> {
        Ok(self.parsed("encoding")?.unwrap_or_default())
    }

    fn of_sample(&self) -> Result<SampleOptions> {
        let mut options = SampleOptions::default();
        (options.format, options.symbols) = (self.parsed("format")?, self.parsed("symbols")?);
        (options.kind, options.id_column) = (self.parsed("kind")?, self.text("id_column"));
        (options.string_column, options.label_column) = (self.text("string_column"), self.text("label_column"));
        (options.input_column, options.output_column) = (self.text("input_column"), self.text("output_column"));
        Ok(options)
    }

    fn of_log(&self) -> Result<logs::ReadOptions> {
        let mut options = logs::ReadOptions::default();
        (options.format, options.symbols) = (self.parsed("format")?, self.parsed("symbols")?);
        (options.id_column, options.event_column) = (self.text("id_column"), self.text("event_column"));
        (options.order_column, options.pattern) = (self.text("order_column"), self.text("pattern"));
        options.lifecycle = self.text("lifecycle").is_some_and(|flag| flag == "True");
        Ok(options)
    }
}

/// Whether each of `labels` means yes, if they are all words for yes and no.
#[pyfunction]
pub fn yes_or_no(labels: Vec<String>) -> Option<Vec<bool>> {
    automata::as_yes_or_no(&labels)
}

/// Hands `visit` the name of each symbol of `string`, which is text or a sequence. `values` gets those that are not text.
fn each_name(
    (position, string): (usize, &Bound<'_, PyAny>),
    split: Split,
    values: &Bound<'_, PyDict>,
    visit: &mut dyn FnMut(&str) -> Result<()>,
) -> Result<()> {
    if position % STRINGS_BETWEEN_LOOKS == 0 {
        string.py().check_signals()?;
    }
    if let Ok(text) = string.cast::<PyString>() {
        let text = text.to_str()?;
        return match split {
            Split::Chars => text.char_indices().try_for_each(|(at, letter)| visit(&text[at..at + letter.len_utf8()])),
            Split::Words => spelled_names(split, text).try_for_each(|name| visit(&name)),
        };
    }
    let refusal = |_| {
        let advice = if string.is_instance_of::<PyInt>() { ", and read a CSV of digits as text" } else { "" };
        Failure::of_type(format_args!("position {position} holds {string:?}; give a str, or a list of symbols{advice}"))
    };
    for symbol in string.try_iter().map_err(refusal)? {
        let symbol = symbol?;
        let name = symbol.str()?;
        if !symbol.is_instance_of::<PyString>() {
            values.set_item(&name, symbol)?;
        }
        visit(name.to_str()?)?;
    }
    Ok(())
}

/// How to split the strings that are text, and any warning about that.
fn find_split(strings: &Bound<'_, PyList>, expects_characters: bool) -> Result<(Split, Option<String>)> {
    let (mut first_spaced, mut spacing) = (None, Spacing::default());
    for (position, string) in strings.iter().enumerate() {
        let Ok(text) = string.cast::<PyString>() else { continue };
        first_spaced = first_spaced.or(spacing.note(text.to_str()?).then_some(position));
    }
    let (split, doubt) = spacing.split(expects_characters);
    Ok((split, first_spaced.zip(doubt).map(|(position, doubt)| format!("position {position}: {doubt}"))))
}

/// Strings or traces, which may have labels.
#[pyclass(frozen, module = "fsmith._native")]
pub struct Sample(pub automata::Sample);

#[pymethods]
impl Sample {
    /// `outputs` has the numbers among `names` of all labels in turn: one for each string, or for each step of a trace.
    /// A negative number stands for no label. Without `names`, nothing has one. `model` is what the strings are for.
    #[staticmethod]
    fn of(
        strings: &Bound<'_, PyList>,
        outputs: Vec<i32>,
        names: Vec<String>,
        options: Options,
        model: Option<&Model>,
        values: &Bound<'_, PyDict>,
    ) -> Read<Self> {
        let signature = model.map(Model::labelling).transpose()?.map(|model| model.predictor().signature());
        let options = signature.into_iter().fold(options.of_sample()?, SampleOptions::suiting);
        let kind = options.kind.unwrap_or(Kind::Dfa);
        let (split, slip) =
            options.symbols.map_or_else(|| find_split(strings, model.is_some()), |it| Ok((it, None)))?;
        let mut builder = SampleBuilder::default();
        let labels =
            names.iter().map(|name| builder.output_symbol(name)).collect::<std::result::Result<Vec<_>, _>>()?;
        let mut outputs = outputs.into_iter();
        for (position, string) in strings.iter().enumerate() {
            let mut length = 0;
            each_name((position, &string), split, values, &mut |name| {
                length += 1;
                Ok(builder.input(name)?)
            })?;
            // A trace's outputs end with a negative number.
            let own = outputs.by_ref().take(if kind == Kind::Mealy { usize::MAX } else { 1 });
            let own = own.map_while(|number| labels.get(usize::try_from(number).ok()?));
            let count = own.map(|&label| builder.push_output(label, position + 1)).count();
            if kind == Kind::Mealy && !labels.is_empty() && count != length {
                let cause = format!("the trace at position {position} has {length} inputs and {count} outputs");
                return Err(Failure::value(cause + "; give an output for each input"));
            }
            builder.end_example()?;
        }
        let is_guessed = options.symbols.is_none() && split == Split::Words;
        let doubt = doubt_of_words(builder.input_count(), strings.len()).filter(|_| is_guessed);
        Ok((Self(builder.finish(kind, split)), texts(slip.into_iter().chain(doubt))))
    }

    /// Unless it is `labelled`, any labels are ignored, and it is read for `model`.
    #[staticmethod]
    fn read(py: Python<'_>, path: PathBuf, options: Options, model: Option<&Model>, labelled: bool) -> Read<Self> {
        let signature = model.map(Model::labelling).transpose()?.map(|model| model.predictor().signature());
        py.detach(|| {
            let (text, options) = (Text::read(path, options.encoding()?)?, options.of_sample()?);
            let (sample, warnings) = match signature {
                Some(signature) if !labelled => automata::read_strings(&text, &options, signature)?,
                _ => automata::read_sample(&text, &signature.into_iter().fold(options, SampleOptions::suiting))?,
            };
            Ok((Self(sample), texts(warnings)))
        })
    }
}

/// Traces of events.
#[pyclass(frozen, module = "fsmith._native")]
pub struct Log(pub logs::Log);

impl Log {
    fn from_source(source: logs::Source, options: &Options, model: Option<&Model>) -> Read<Self> {
        let (log, warnings) = source.read(&options.of_log()?, model.map(Model::stochastic).transpose()?)?;
        Ok((Self(log), texts(warnings)))
    }
}

#[pymethods]
impl Log {
    #[staticmethod]
    fn of(traces: &Bound<'_, PyList>, options: Options, values: &Bound<'_, PyDict>) -> Result<Self> {
        let split = options.parsed("symbols")?.unwrap_or(Split::Words);
        let mut failure = None;
        let names = traces.iter().enumerate().map_while(|(position, trace)| {
            let mut names = Vec::new();
            let mut add = |name: &str| {
                names.push(name.to_owned());
                Ok(())
            };
            failure = each_name((position, &trace), split, values, &mut add).err();
            failure.is_none().then_some(names)
        });
        let log = logs::Log::from_traces(names);
        failure.map_or_else(|| Ok(Self(log?)), Err)
    }

    #[staticmethod]
    fn read(py: Python<'_>, path: PathBuf, options: Options, model: Option<&Model>) -> Read<Self> {
        py.detach(|| Self::from_source(logs::Source::open(&path, options.encoding()?)?, &options, model))
    }

    /// From the CSV of a frame.
    #[staticmethod]
    fn parse(py: Python<'_>, table: String, options: Options, model: Option<&Model>) -> Read<Self> {
        let open = || logs::Source::new("frame", Cursor::new(table), Encoding::default());
        py.detach(|| Self::from_source(open()?, &options, model))
    }
}

/// Inputs, each with its output.
#[pyclass(frozen, module = "fsmith._native")]
pub struct Pairs(pub morphism::Pairs);

impl Pairs {
    fn from_text(text: &Text, options: &Options, is_for_transducer: bool) -> Read<Self> {
        let mut format = morphism::PairsFormat::default();
        (format.inputs, format.outputs) = (options.parsed("symbols")?, options.parsed("output_symbols")?);
        let pairs = match is_for_transducer {
            true => jobs::transducer::read_pairs(text, format.inputs, format.outputs)?,
            false => morphism::Pairs::parse(text, format)?,
        };
        let warnings = texts(pairs.warnings());
        Ok((Self(pairs), warnings))
    }
}

#[pymethods]
impl Pairs {
    #[staticmethod]
    fn read(py: Python<'_>, path: PathBuf, options: Options, is_for_transducer: bool) -> Read<Self> {
        py.detach(|| Self::from_text(&Text::read(path, options.encoding()?)?, &options, is_for_transducer))
    }

    /// From lines of `input TAB output`, under a header.
    #[staticmethod]
    fn parse(py: Python<'_>, table: String, options: Options, is_for_transducer: bool) -> Read<Self> {
        py.detach(|| Self::from_text(&Text::new("pairs", table), &options, is_for_transducer))
    }
}

/// Words with their phones.
#[pyclass(frozen, module = "fsmith._native")]
pub struct Lexicon(pub g2p::Lexicon);

impl Lexicon {
    fn divided(lexicon: g2p::Lexicon, options: &Options, model: Option<&Model>) -> Read<Self> {
        let lexicon =
            jobs::g2p::with_phones(lexicon, options.parsed("output_symbols")?, model.map(Model::g2p).transpose()?)?;
        let warnings = texts(lexicon.warnings());
        Ok((Self(lexicon), warnings))
    }
}

#[pymethods]
impl Lexicon {
    #[staticmethod]
    fn of(py: Python<'_>, entries: Vec<(String, String)>, options: Options, model: Option<&Model>) -> Read<Self> {
        py.detach(|| Self::divided(g2p::Lexicon::new("entries", entries)?, &options, model))
    }

    #[staticmethod]
    fn read(py: Python<'_>, path: PathBuf, options: Options, model: Option<&Model>) -> Read<Self> {
        py.detach(|| Self::divided(g2p::Lexicon::read(path, options.encoding()?)?, &options, model))
    }
}
