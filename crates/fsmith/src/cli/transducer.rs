//! What `learn`, `predict`, `eval`, `convert` and `diff` do with a transducer.

use std::path::{Path, PathBuf};

use anyhow::{Result, anyhow, ensure};
use automata::{Transducer, View};

use super::command::{Status, write_page};
use super::console::Console;
use super::flags::SampleFlags;
use crate::jobs::transducer::{self, TransducerSize};
use crate::{Settings, files};

fn check_forms(outputs: &[PathBuf]) -> Result<()> {
    Ok(outputs.iter().try_for_each(|path| Transducer::check_form(path).map(drop))?)
}

pub fn learn(
    console: &Console,
    path: &Path,
    reading: &SampleFlags,
    settings: &Settings,
    view: &View,
    outputs: &[PathBuf],
    report: Option<&Path>,
) -> Result<Status> {
    check_forms(outputs)?;
    let ([inputs, own_outputs], text) = (reading.splits_of_pairs()?, console.read(path)?);
    let pairs = transducer::read_pairs(&text, inputs, own_outputs)?;
    console.warn_all(pairs.warnings());
    let (budget, bar) = (console.budget(settings.time_cap()), console.progress(None));
    let learned = transducer::learn(&pairs, settings, &budget, &|stage| bar.set_message(stage.to_owned()))
        .map_err(|error| anyhow!(error.in_file(text.name())))?;
    drop(bar);
    let is_unfinished = learned.rounds == 0 && learned.cut_short;
    let paths = console.sparing_all(outputs, is_unfinished);
    let written = console.saved(files::save_transducer(&learned.transducer, Some(&learned.evidence), view, &paths));
    let report = report.map(|path| console.sparing(path, is_unfinished));
    let page = write_page(report.as_deref(), || transducer::report(&learned, &pairs, text.name()));
    if outputs.is_empty() {
        console.preface(format_args!("{}\n", learned.transducer.table()))?;
    }
    console.show(&learned)?;
    written?;
    page.map(|()| Status::Done)
}

pub fn predict(console: &Console, model: &Transducer, path: &Path, reading: &SampleFlags) -> Result<Status> {
    ensure!(
        reading.splits_of_pairs()?[0].is_none_or(|split| split == model.input_split()),
        "a transducer splits its inputs as those of its pairs were; leave out --symbols"
    );
    let text = console.read(path)?;
    let strings = console.warned(transducer::read_inputs(&text, model));
    let translations = transducer::predict(model, &strings);
    console.warn_all(&translations.warnings(text.name()));
    console.stream(&translations).map(|()| Status::Done)
}

pub fn evaluate(console: &Console, model: &Transducer, path: &Path, reading: &SampleFlags) -> Result<Status> {
    let ([inputs, outputs], text) = (reading.splits_of_pairs()?, console.read(path)?);
    let pairs =
        transducer::read_pairs(&text, inputs.or(Some(model.input_split())), outputs.or(Some(model.output_split())))?;
    let accuracy = transducer::evaluate(model, &pairs);
    console.warn_all(&[pairs.warnings(), &accuracy.warnings(text.name())].concat());
    console.show(&accuracy).map(|()| Status::Done)
}

pub fn convert(console: &Console, model: &Transducer, view: &View, outputs: &[PathBuf]) -> Result<Status> {
    check_forms(outputs)?;
    let size = TransducerSize::from(model);
    if outputs.is_empty() {
        return console.show_as(&size, || model.table()).map(|()| Status::Done);
    }
    console.saved(files::save_transducer(model, None, view, outputs))?;
    console.wrote(&size).map(|()| Status::Done)
}

pub fn compare(
    console: &Console,
    first: &Transducer,
    second: &Transducer,
    names: [&str; 2],
    report: Option<&Path>,
) -> Result<Status> {
    let comparison = transducer::compare(first, second);
    console.show_as(&comparison, || comparison.describe(names))?;
    write_page(report, || transducer::comparison_report(&comparison, [first, second], names))?;
    Ok(Some(comparison.equivalent).into())
}
