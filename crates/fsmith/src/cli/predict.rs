//! `fsmith predict`.

use std::io::Write;
use std::path::PathBuf;

use anyhow::{Result, ensure};
use automata::{Kind, Predictor, Signature, run_with_unknowns};
use base::{Split, Symbol, Warning};
use serde::Serialize;

use super::flags::SampleFlags;
use super::summary::counted;
use super::{Console, Status, input};

/// Unknown symbols that a warning names.
const SYMBOLS_SHOWN: usize = 10;

const EXAMPLES: &str = "\
Examples:
  echo 0110 | fsmith predict machine.json
  fsmith predict machine.json strings.txt

Prints a line for each string: the string, a tab, and 1 or 0, a class, or the output of each step.";

/// Label strings with a machine or a network
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    /// The machine (JSON, DOT or AT&T text) or the network
    machine: PathBuf,
    /// One string a line, or any sample file; - is standard input
    #[arg(default_value = "-")]
    strings: PathBuf,
    #[command(flatten)]
    reading: SampleFlags,
}

impl Args {
    pub fn run(self, console: &Console) -> Result<Status> {
        ensure!([&self.machine, &self.strings] != ["-", "-"], "only one file can be standard input; name the other");
        let model = input::model(console, &self.machine)?;
        let (predictor, text) = (model.predictor(), console.read(&self.strings)?);
        let (strings, warnings) = automata::read_strings(&text, &self.reading.options(), predictor.signature())?;
        console.warn_all(&warnings);
        let written_in = strings.signature();
        let known = written_in.inputs().translation_to(predictor.signature().inputs());
        let strangers =
            strings.examples().filter(|string| string.input().iter().any(|symbol| known[symbol.index()].is_none()));
        if let Some(warning) = unknown_symbols(text.name(), written_in, predictor.signature(), strangers.count()) {
            console.warn(warning);
        }

        let mut out = console.lines();
        out.write_all(if console.json() { b"{\"predictions\":[" } else { b"" })?;
        for (number, string) in strings.examples().enumerate() {
            let prediction = Prediction::of(predictor, written_in, &known, string.input());
            match console.json() {
                true => write!(out, "{}{}", if number == 0 { "" } else { "," }, serde_json::to_string(&prediction)?)?,
                false => writeln!(out, "{}\t{}", prediction.string, prediction.answer)?,
            }
        }
        out.write_all(if console.json() { b"]}\n" } else { b"" })?;
        out.flush()?;
        Ok(Status::Done)
    }
}

/// What a predictor says of one string. An output is None past a missing arc or an unknown symbol.
#[derive(Serialize)]
pub struct Prediction<'a> {
    pub string: String,
    #[serde(flatten)]
    pub answer: Answer<'a>,
}

#[derive(Serialize, PartialEq, Eq)]
#[serde(rename_all = "lowercase")]
pub enum Answer<'a> {
    Label(Option<&'a str>),
    Outputs(Vec<Option<&'a str>>),
}

impl<'a> Prediction<'a> {
    /// `word` is in the symbols of `written_in`, and `known` translates those to the predictor's.
    pub fn of(predictor: &'a dyn Predictor, written_in: &Signature, known: &[Option<Symbol>], word: &[Symbol]) -> Self {
        let outputs = run_with_unknowns(predictor, word.iter().map(|symbol| known[symbol.index()]));
        let name = |output: &Option<Symbol>| output.map(|output| predictor.signature().outputs().name(output));
        let answer = match predictor.signature().kind() {
            Kind::Mealy => Answer::Outputs(outputs[1..].iter().map(name).collect()),
            _ => Answer::Label(name(&outputs[word.len()])),
        };
        Self { string: written_in.spell(word), answer }
    }
}

impl std::fmt::Display for Answer<'_> {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        match self {
            Self::Label(Some(label)) if !label.contains(char::is_control) => f.write_str(label),
            Self::Label(label) => f.write_str(&shown(*label)),
            Self::Outputs(outputs) => {
                f.write_str(&outputs.iter().map(|&output| shown(output)).collect::<Vec<_>>().join(" "))
            }
        }
    }
}

/// An output as one word. `?` is none.
pub fn shown(output: Option<&str>) -> String {
    output.map_or_else(|| "?".to_owned(), |name| automata::as_word(name).into_owned())
}

/// The one warning about the symbols of a file that a predictor lacks, which `strings` of its strings hold.
pub fn unknown_symbols(file: &str, written_in: &Signature, predictor: &Signature, strings: usize) -> Option<Warning> {
    let unknown = written_in.inputs().names().iter().filter(|name| predictor.inputs().get(name).is_none());
    let mut names: Vec<String> = unknown
        .take(SYMBOLS_SHOWN + 1)
        .map(|name| format!("{:?}", name.chars().take(40).collect::<String>()))
        .collect();
    if let Some(last) = names.get_mut(SYMBOLS_SHOWN) {
        *last = "...".to_owned();
    }
    let effect =
        if predictor.kind() == Kind::Dfa { "such a string is rejected" } else { "there is no output from there on" };
    let mut message = format!("unknown symbols in {}: {}; {effect}", counted(strings, "string"), names.join(", "));
    if predictor.split() == Split::Words && predictor.inputs().names().iter().any(|name| name.contains(' ')) {
        message += " (a symbol that holds a space goes in double quotes)";
    }
    (strings > 0).then(|| Warning::new(file, None, message))
}
