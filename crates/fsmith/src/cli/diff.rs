//! `fsmith diff`.

use std::path::PathBuf;
use std::time::Duration;

use anyhow::{Result, anyhow};
use automata::{CompareError, Kind, MachineError, Predictor, Signature, generate, shortest_difference};
use base::{Budget, Symbol};
use r2bf::{CertifySettings, Verdict};
use serde_json::json;

use super::input::Model;
use super::predict::{Answer, Prediction, shown};
use super::{Console, Status, flags, input};

const AFTER_HELP: &str = "\
Example:
  fsmith diff learned.json reference.dot

Exit status: 0 equivalent, 1 different, 3 undecided, which only a network can be.";

/// Find the shortest string that tells two machines apart
#[derive(clap::Args)]
#[command(after_help = AFTER_HELP)]
pub struct Args {
    /// A machine (JSON, DOT or AT&T text) or a network
    first: PathBuf,
    /// Another of the same kind
    second: PathBuf,
    /// With a network, give up after this long
    #[arg(long, default_value = "10s", value_parser = flags::duration)]
    time: Duration,
}

enum Outcome {
    Equivalent,
    /// `word` is in the symbols of `signature`.
    Different {
        signature: Signature,
        word: Vec<Symbol>,
        is_shortest: bool,
    },
    /// They agree on all strings shorter than this.
    Undecided(usize),
}

impl Args {
    pub fn run(self, console: &Console) -> Result<Status> {
        let models = [input::model(console, &self.first)?, input::model(console, &self.second)?];
        let files = [&self.first, &self.second].map(|path| path.display().to_string());
        let predictors = models.each_ref().map(|model| model.predictor() as &dyn Predictor);
        let outcome = compare(&models, || console.budget(Some(self.time)))
            .map_err(|error| anyhow!("{} and {}: {error}", files[0], files[1]))?;
        warn_of_own_inputs(console, &files, predictors);
        let (status, text, object) = match outcome {
            Outcome::Equivalent => {
                (Status::Done, "Equivalent: they agree on every string.".to_owned(), json!({ "equivalent": true }))
            }
            Outcome::Undecided(length) => (
                Status::Undecided,
                format!("Undecided: they agree on all strings shorter than {length}. Give more --time."),
                json!({ "equivalent": null, "agree_below_length": length }),
            ),
            Outcome::Different { signature, word, is_shortest } => {
                let [first, second] = predictions(predictors, &signature)(&word);
                let symbols: Vec<&str> = word.iter().map(|&symbol| signature.inputs().name(symbol)).collect();
                let text = in_words(&files, [&first, &second], &symbols, signature.kind(), is_shortest);
                let object = json!({
                    "equivalent": false,
                    "string": first.string,
                    "symbols": symbols,
                    "shortest": is_shortest,
                    "first": first.answer,
                    "second": second.answer,
                });
                (Status::No, text, object)
            }
        };
        if console.json() { console.print_json(&object) } else { console.print(text) }?;
        Ok(status)
    }
}

fn compare(models: &[Model; 2], budget: impl Fn() -> Budget) -> Result<Outcome, CompareError> {
    let predictors = models.each_ref().map(|model| model.predictor() as &dyn Predictor);
    let [first, second] = predictors.map(Predictor::signature);
    let (network, machine) = match models {
        _ if first.kind() != second.kind() => return Err(CompareError::Kinds(first.kind(), second.kind())),
        [Model::Machine(first), Model::Machine(second)] => {
            let different = |found: automata::Difference| Outcome::Different {
                signature: found.signature,
                word: found.word,
                is_shortest: true,
            };
            return Ok(shortest_difference(first, second)?.map_or(Outcome::Equivalent, different));
        }
        [Model::Network(first), Model::Network(second)] if first == second => return Ok(Outcome::Equivalent),
        [Model::Network(network), Model::Machine(machine)] | [Model::Machine(machine), Model::Network(network)] => {
            (network, Some(machine))
        }
        [Model::Network(network), Model::Network(_)] => (network, None),
    };
    let budget = budget();
    let half = budget.capped(budget.remaining().unwrap_or_default() / 2);
    let verdict =
        machine.map(|machine| r2bf::certify(network, machine, &CertifySettings::default(), &half)).transpose()?;
    Ok(match verdict {
        Some(Verdict::Certified(_)) => Outcome::Equivalent,
        Some(Verdict::Refuted(found)) => match try_all_strings(predictors, &found.signature, found.word.len(), &budget)
        {
            Outcome::Undecided(length) => Outcome::Different {
                is_shortest: length >= found.word.len(),
                signature: found.signature,
                word: found.word,
            },
            shorter => shorter,
        },
        _ => try_all_strings(
            predictors,
            &first.union(second).map_err(MachineError::from)?,
            base::limits::STRING_SYMBOLS.most(),
            &budget,
        ),
    })
}

/// Tries the strings shorter than `below`, shortest first, until the budget is spent.
fn try_all_strings(predictors: [&dyn Predictor; 2], signature: &Signature, below: usize, budget: &Budget) -> Outcome {
    let predict = predictions(predictors, signature);
    for word in generate::all_words(signature.inputs().len(), 0..=below) {
        if word.len() == below || budget.is_spent() {
            return Outcome::Undecided(word.len());
        }
        let [first, second] = predict(&word);
        if first.answer != second.answer {
            return Outcome::Different { signature: signature.clone(), word, is_shortest: true };
        }
    }
    // With no symbols, the empty string was the only one.
    Outcome::Equivalent
}

fn predictions<'a>(
    predictors: [&'a dyn Predictor; 2],
    signature: &Signature,
) -> impl Fn(&[Symbol]) -> [Prediction<'a>; 2] {
    let known = predictors.map(|predictor| signature.inputs().translation_to(predictor.signature().inputs()));
    move |word| [0, 1].map(|side| Prediction::of(predictors[side], signature, &known[side], word))
}

fn warn_of_own_inputs(console: &Console, files: &[String; 2], predictors: [&dyn Predictor; 2]) {
    for (own, other) in [(0, 1), (1, 0)] {
        let inputs = |side: usize| predictors[side].signature().inputs();
        let mut lacking = inputs(own).names().iter().filter(|name| inputs(other).get(name).is_none());
        if let Some(name) = lacking.next() {
            let more = Some(lacking.count())
                .filter(|&more| more > 0)
                .map_or_else(String::new, |more| format!(" (and {more} more)"));
            console.warn(format_args!(
                "{} lacks the input {name:?}{more} of {}; that counts as a missing arc",
                files[other], files[own]
            ));
        }
    }
}

fn in_words(files: &[String; 2], sides: [&Prediction; 2], symbols: &[&str], kind: Kind, is_shortest: bool) -> String {
    let mut lines = vec![match (symbols.len(), is_shortest) {
        (0, _) => "They differ on the empty string.".to_owned(),
        (_, true) => format!("They differ. A shortest string that tells them apart:\n{}", sides[0].string),
        (_, false) => format!(
            "They differ on this string, and time ran out in the search for a shorter one:\n{}",
            sides[0].string
        ),
    }];
    if let Answer::Outputs(outputs) = &sides[0].answer {
        let shared = symbols.iter().zip(outputs).take(symbols.len().saturating_sub(1));
        lines
            .extend(shared.map(|(&input, &output)| format!("  on {} both give {}", shown(Some(input)), shown(output))));
    }
    for (file, side) in files.iter().zip(sides) {
        let gives = |output: Option<&str>| {
            output.map_or_else(|| "has no arc".to_owned(), |_| format!("gives {}", shown(output)))
        };
        lines.push(match &side.answer {
            Answer::Label(Some("1")) if kind == Kind::Dfa => format!("  {file} accepts it"),
            Answer::Label(_) if kind == Kind::Dfa => format!("  {file} rejects it"),
            Answer::Label(label) => format!("  {file} {}", gives(*label)),
            Answer::Outputs(outputs) => {
                format!("  on {} {file} {}", shown(symbols.last().copied()), gives(outputs.last().copied().flatten()))
            }
        });
    }
    lines.join("\n")
}
