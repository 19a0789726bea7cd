//! Comparing two machines, two networks, or one of each.
//!
//! Two machines are always decided. A network is first held to the machine by a certificate, and failing that, as two
//! networks are, by trying every string in order of length until time runs out.

use automata::{CompareError, Kind, MachineError, Predictor, Signature, generate, shortest_difference};
use base::{Budget, Symbol};
use r2bf::{CertifySettings, Verdict};
use serde::Serialize;

use super::differences::{shortest_with_evidence, takes_guess};
use super::predict::{Answer, Prediction, shown};
use crate::files::Model;

/// The share of the time that a certificate may take.
const CERTIFYING_TIME: f64 = 0.5;

pub(super) const EQUIVALENT: &str = "Equivalent: they agree on every string.";

/// What [`compare`] gives.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Comparison<'a> {
    /// Whether they agree on every string. None if time ran out first.
    pub equivalent: Option<bool>,
    /// Where they differ, if they do.
    #[serde(flatten)]
    pub difference: Option<Difference<'a>>,
    /// A shorter string that tells them apart, which was passed over since it takes a guessed arc.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub shorter_guess: Option<String>,
    /// If time ran out, they agree on all strings shorter than this.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub agree_below_length: Option<usize>,
    #[serde(skip)]
    signatures: [&'a Signature; 2],
}

/// A string that tells two machines apart.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Difference<'a> {
    /// The string, as a user would type it.
    pub string: String,
    /// Its symbols.
    pub symbols: Vec<String>,
    /// Whether no shorter one tells them apart.
    pub shortest: bool,
    /// Whether it takes an arc that either marks as a guess.
    pub guessed: bool,
    /// What the first gives.
    pub first: Answer<'a>,
    /// What the second gives.
    pub second: Answer<'a>,
}

/// Finds a shortest string on which the two differ. Only a comparison with a network looks at the budget.
///
/// Of two machines, a string that takes no guessed arc is preferred, even if it is longer.
///
/// ```
/// use fsmith::{automata::tomita, base::Budget, files::Model, jobs::compare};
///
/// let [no_000, ones] = [4, 1].map(|number| Model::Machine(tomita::language(number).unwrap()));
/// assert_eq!(compare(&no_000, &ones, &Budget::unlimited())?.difference.unwrap().string, "0");
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub fn compare<'a>(first: &'a Model, second: &'a Model, budget: &Budget) -> Result<Comparison<'a>, CompareError> {
    let predictors = [first, second].map(Model::predictor);
    let signatures = predictors.map(Predictor::signature);
    let blank =
        Comparison { equivalent: None, difference: None, shorter_guess: None, agree_below_length: None, signatures };
    let (signature, shortest, is_shortest) = match search([first, second], budget)? {
        Outcome::Equivalent => return Ok(Comparison { equivalent: Some(true), ..blank }),
        Outcome::Undecided(length) => return Ok(Comparison { agree_below_length: Some(length), ..blank }),
        Outcome::Different { signature, word, is_shortest } => (signature, word, is_shortest),
    };
    let (is_guess, with_evidence) = match [first, second] {
        [Model::Machine(first), Model::Machine(second)] if takes_guess([first, second], &signature, &shortest) => {
            (true, shortest_with_evidence([first, second])?)
        }
        [Model::Machine(machine), Model::Network(_)] | [Model::Network(_), Model::Machine(machine)] => {
            (takes_guess([machine; 2], &signature, &shortest), None)
        }
        _ => (false, None),
    };
    let word = with_evidence.as_ref().unwrap_or(&shortest);
    let shorter_guess = (word.len() > shortest.len()).then(|| signature.spell(&shortest));
    let (is_shortest, guessed) = (is_shortest && shorter_guess.is_none(), is_guess && with_evidence.is_none());
    let difference = Some(Difference::at(predictors, &signature, word, is_shortest, guessed));
    Ok(Comparison { equivalent: Some(false), difference, shorter_guess, ..blank })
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

fn search(models: [&Model; 2], budget: &Budget) -> Result<Outcome, CompareError> {
    let predictors = models.map(Model::predictor);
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
    let half = budget.share(CERTIFYING_TIME);
    let verdict =
        machine.map(|machine| r2bf::certify(network, machine, &CertifySettings::default(), &half)).transpose()?;
    Ok(match verdict {
        Some(Verdict::Certified(_)) => Outcome::Equivalent,
        Some(Verdict::Refuted(found)) => {
            match try_all_strings(predictors, &found.signature, found.word.len(), budget) {
                Outcome::Undecided(length) => Outcome::Different {
                    is_shortest: length >= found.word.len(),
                    signature: found.signature,
                    word: found.word,
                },
                shorter => shorter,
            }
        }
        _ => try_all_strings(
            predictors,
            &first.union(second).map_err(MachineError::from)?,
            base::limits::STRING_SYMBOLS.most(),
            budget,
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

/// A warning for each of the two that lacks inputs of the other.
pub(super) fn lacking_inputs(signatures: [&Signature; 2], names: [&str; 2]) -> Vec<String> {
    let of_own_inputs = |(own, other): (usize, usize)| {
        let inputs = signatures.map(Signature::inputs);
        let mut lacking = inputs[own].names().iter().filter(|name| inputs[other].get(name).is_none());
        let (name, more) = (lacking.next()?, lacking.count());
        let more = if more > 0 { format!(" (and {more} more)") } else { String::new() };
        Some(format!("{} lacks the input {name:?}{more} of {}; that counts as a missing arc", names[other], names[own]))
    };
    [(0, 1), (1, 0)].into_iter().filter_map(of_own_inputs).collect()
}

impl Comparison<'_> {
    /// The inputs that only one of the two has. They are cited by `names`.
    pub fn warnings(&self, names: [&str; 2]) -> Vec<String> {
        lacking_inputs(self.signatures, names)
    }

    /// The result in words, which call the two by `names`.
    pub fn describe(&self, names: [&str; 2]) -> String {
        let Some(difference @ Difference { string, symbols, .. }) = &self.difference else {
            let undecided =
                |length| format!("Undecided: they agree on all strings shorter than {length}. Give more `time=`.");
            return self.agree_below_length.map_or_else(|| EQUIVALENT.to_owned(), undecided);
        };
        let mut lines = vec![match (symbols.len(), difference.shortest) {
            (0, _) => "They differ on the empty string.".to_owned(),
            (_, true) => format!("They differ. A shortest string that tells them apart:\n{string}"),
            _ if self.shorter_guess.is_some() => {
                format!("They differ. A shortest string that tells them apart and takes no guessed arc:\n{string}")
            }
            _ => format!("They differ on this string, and time ran out in the search for a shorter one:\n{string}"),
        }];
        if let Answer::Outputs(outputs) = &difference.first {
            let shared = symbols.iter().zip(outputs).take(symbols.len().saturating_sub(1));
            lines.extend(
                shared.map(|(input, &output)| format!("  on {} both give {}", shown(Some(input)), shown(output))),
            );
        }
        lines.extend(difference.answers(names, self.signatures[0].kind()));
        if difference.guessed {
            lines.push("This rests on a guessed arc, which no example bears out.".to_owned());
        }
        lines.extend(self.shorter_guess.iter().map(|string| format!("A shorter one rests on a guess: {string}")));
        lines.join("\n")
    }
}

impl<'a> Difference<'a> {
    /// `word` is in the symbols of `signature`.
    pub(super) fn at(
        predictors: [&'a dyn Predictor; 2],
        signature: &Signature,
        word: &[Symbol],
        shortest: bool,
        guessed: bool,
    ) -> Self {
        let [first, second] = predictions(predictors, signature)(word);
        let symbols = word.iter().map(|&symbol| signature.inputs().name(symbol).to_owned()).collect();
        Self { string: first.string, symbols, shortest, guessed, first: first.answer, second: second.answer }
    }

    /// A line for each of the two, with what it gives at the end.
    pub(super) fn answers(&self, names: [&str; 2], kind: Kind) -> [String; 2] {
        let gives = |output: Option<&str>| {
            output.map_or_else(|| "has no arc".to_owned(), |_| format!("gives {}", shown(output)))
        };
        let last = shown(self.symbols.last().map(String::as_str));
        [(names[0], &self.first), (names[1], &self.second)].map(|(name, answer)| match answer {
            Answer::Label(Some("1")) if kind == Kind::Dfa => format!("  {name} accepts it"),
            Answer::Label(_) if kind == Kind::Dfa => format!("  {name} rejects it"),
            Answer::Label(label) => format!("  {name} {}", gives(*label)),
            Answer::Outputs(outputs) => format!("  on {last} {name} {}", gives(outputs.last().copied().flatten())),
        })
    }
}
