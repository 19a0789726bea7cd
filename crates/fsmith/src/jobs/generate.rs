//! Making labelled strings or traces from a target.

use std::collections::HashSet;
use std::fmt::{self, Display};

use automata::{ACCEPT, Kind, Machine, Sample, SampleOptions, Signature, generate, tomita};
use base::{Alphabet, SeededRng, SettingError, Split, Symbol, Text, limits, seeded};
use serde::Serialize;

use super::JobError;
use crate::words::counted;

const USUAL_LONGEST: usize = 20;
const USUAL_OUTPUTS: u16 = 3;
/// A sample is lopsided if under one string in this many has the rarer label.
const LOPSIDED: usize = 50;

/// What gives the labels.
#[derive(Clone, Debug)]
#[non_exhaustive]
#[expect(clippy::large_enum_variant, reason = "a job has one target, and a box would only burden its caller")]
pub enum Target {
    /// This machine.
    Machine(Machine),
    /// The DFA of the strings that this matches whole.
    Regex(String),
    /// Tomita's language of this number, from 1 to 7.
    Tomita(usize),
    /// A random machine of this kind and this many states. It may have fewer once minimised.
    Random(Kind, usize),
}

/// Which strings a sample gets.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Selection {
    /// Random ones. No string comes twice, but a trace may.
    #[default]
    Random,
    /// As many of each label as of any other, as far as there are enough.
    Balanced,
    /// Every one of the lengths asked for, shortest first.
    All,
    /// Tomita's own training set for the language.
    TrainingSet,
}

/// How to generate. Start from the default, and change what you need.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct GenerateSettings {
    /// The symbols of a regex or a random machine, as `abc` or `open close`. Without it, those of the regex, or `01`.
    pub alphabet: Option<String>,
    /// The classes or outputs of a random Moore or Mealy machine. Without it, three.
    pub outputs: Option<u16>,
    /// Which strings.
    pub selection: Selection,
    /// How many, unless all are wanted.
    pub count: usize,
    /// The shortest length. Without it 0, or 1 for traces.
    pub min_length: Option<usize>,
    /// The longest length. Without it, 20.
    pub max_length: Option<usize>,
    /// The chance that each label or output is replaced by another.
    pub noise: f64,
    /// A sample file whose strings are left out.
    pub exclude: Option<Text>,
    /// The seed of every random choice.
    pub seed: u64,
}

impl Default for GenerateSettings {
    fn default() -> Self {
        Self {
            alphabet: None,
            outputs: None,
            selection: Selection::Random,
            count: 1000,
            min_length: None,
            max_length: None,
            noise: 0.0,
            exclude: None,
            seed: 0,
        }
    }
}

/// What [`generate`](generate()) gives. It displays as "200 strings from a DFA with 4 states".
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Generated {
    /// The strings or traces.
    #[serde(skip)]
    pub sample: Sample,
    /// The machine that labelled them.
    #[serde(skip)]
    pub target: Machine,
    /// Its kind.
    pub kind: Kind,
    /// Its states.
    pub states: usize,
    /// How many strings or traces there are.
    pub examples: usize,
    /// The seed.
    pub seed: u64,
    /// Where the sample is not what a user may expect.
    #[serde(skip)]
    pub warnings: Vec<String>,
}

/// Draws strings, and has `target` label them.
///
/// ```
/// use fsmith::jobs::{GenerateSettings, Selection, Target, generate};
///
/// let mut settings = GenerateSettings::default();
/// (settings.count, settings.selection) = (100, Selection::Balanced);
/// let generated = generate(Target::Regex("(a|b)*abb".into()), &settings)?;
/// assert_eq!((generated.sample.len(), generated.target.state_count()), (100, 4));
/// # Ok::<(), fsmith::jobs::JobError>(())
/// ```
pub fn generate(target: Target, settings: &GenerateSettings) -> Result<Generated, JobError> {
    SettingError::require((0.0..=1.0).contains(&settings.noise), "noise", settings.noise, "a rate from 0 to 1")?;
    let own_set = if let Target::Tomita(number) = target { tomita::training_set(number) } else { None };
    let mut warnings = Vec::new();
    let target = settings.machine(target, &mut warnings)?;
    let (words, excluded) = (settings.words(&target, own_set)?, settings.excluded(target.signature(), &mut warnings)?);
    let count = if settings.selection == Selection::All { usize::MAX } else { settings.count };
    let words = words.filter(|word| !excluded.contains(word)).take(count);
    let sample = generate::labelled(&target, words, settings.noise, &mut settings.rng(Stream::Noise))?;
    // A trace that starts with a missing arc has no row to stand in.
    let sample = if target.kind() == Kind::Mealy { sample.filtered(|trace| trace.is_labelled()) } else { sample };
    warnings.extend(settings.shortfalls(&sample));
    let (kind, states, examples) = (target.kind(), target.state_count(), sample.len());
    Ok(Generated { sample, target, kind, states, examples, seed: settings.seed, warnings })
}

impl Display for Generated {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let examples = counted(self.examples, if self.kind == Kind::Mealy { "trace" } else { "string" });
        write!(f, "{examples} from a {} with {}", self.kind, counted(self.states, "state"))
    }
}

/// Each use of the seed has its own stream, so that noise changes neither the target nor the strings.
enum Stream {
    Target,
    Words,
    Noise,
}

type Words<'a> = Box<dyn Iterator<Item = Vec<Symbol>> + 'a>;

impl GenerateSettings {
    fn rng(&self, stream: Stream) -> SeededRng {
        seeded(self.seed, &[stream as u64])
    }

    fn machine(&self, target: Target, warnings: &mut Vec<String>) -> Result<Machine, JobError> {
        let parse =
            |symbols: &str| Alphabet::new(Split::detect([symbols]).tokens(symbols.trim())).map(|it| it.sorted());
        let alphabet = self.alphabet.as_deref().map(parse).transpose();
        let alphabet = alphabet.map_err(|error| JobError::unsuitable(format_args!("`alphabet=`: {error}")))?;
        let is_regex = matches!(target, Target::Regex(_));
        let machine = match target {
            Target::Machine(machine) => machine,
            Target::Regex(pattern) => {
                let compiled = automata::from_regex(&pattern, alphabet.as_ref());
                extract::minimise(&compiled.map_err(|error| JobError::unsuitable(format_args!("`regex=`: {error}")))?)
            }
            Target::Tomita(number) => tomita::language(number)
                .ok_or_else(|| JobError::unsuitable(format_args!("`tomita=` is {number}; make it 1 to 7")))?,
            Target::Random(kind, states) => {
                self.random_machine(kind, states, alphabet.unwrap_or_else(Alphabet::binary))?
            }
        };
        let signature = machine.signature();
        if signature.inputs().is_empty() {
            return Err(JobError::unsuitable(
                "the target has no input symbols; for a regex, list them with `alphabet=`",
            ));
        }
        if is_regex && !machine.outputs().contains(&ACCEPT) {
            warnings.push(
                "the pattern matches no string of these symbols; check `alphabet=`, and put spaces between words"
                    .into(),
            );
        }
        if signature.split() == Split::Chars && signature.inputs().get(" ").is_some() {
            warnings.push("a space is one of the symbols, so learn from this sample with `symbols=chars`".into());
        }
        Ok(machine)
    }

    fn random_machine(&self, kind: Kind, states: usize, inputs: Alphabet) -> Result<Machine, JobError> {
        SettingError::require(states >= 1, "random", states, "at least 1")?;
        // Letters, since classes called 0 and 1 would read back as a DFA's labels.
        let name =
            |number: u16| if number < 26 { char::from(b'A' + number as u8).to_string() } else { format!("A{number}") };
        let outputs =
            Alphabet::new((0..self.outputs.unwrap_or(USUAL_OUTPUTS)).map(name)).map_err(JobError::unsuitable)?;
        let signature = Signature::new(kind, inputs, outputs.sorted());
        Ok(extract::minimise(&generate::random_machine(&signature, states, &mut self.rng(Stream::Target))?))
    }

    fn words<'a>(&self, target: &'a Machine, own_set: Option<Sample>) -> Result<Words<'a>, JobError> {
        let (symbols, is_mealy) = (target.signature().inputs().len(), target.kind() == Kind::Mealy);
        let shortest = self.min_length.unwrap_or(0).max(usize::from(is_mealy));
        let longest = self.max_length.unwrap_or(shortest.max(USUAL_LONGEST));
        SettingError::require(shortest <= longest, "max_length", longest, format_args!("at least {shortest}"))?;
        limits::STRING_SYMBOLS.check(longest)?;
        let (lengths, rng) = (shortest..=longest, self.rng(Stream::Words));
        if self.selection == Selection::All {
            let symbols_of = |length: usize| length.saturating_mul(symbols.saturating_pow(length.min(64) as u32));
            limits::SAMPLE_SYMBOLS.check(lengths.clone().map(symbols_of).fold(0, usize::saturating_add))?;
        } else {
            limits::SAMPLE_STRINGS.check(self.count)?;
        }
        Ok(match self.selection {
            Selection::TrainingSet => {
                let set = own_set.ok_or_else(|| {
                    JobError::unsuitable("only Tomita's languages have a training set; set `tomita=`")
                })?;
                Box::new((0..set.len()).map(move |number| set.example(number).input().to_vec()))
            }
            Selection::All => Box::new(generate::all_words(symbols, lengths)),
            Selection::Balanced if is_mealy => {
                return Err(JobError::unsuitable(
                    "`balanced=true` needs one label for each string, and a Mealy machine has none",
                ));
            }
            Selection::Balanced => Box::new(generate::balanced_words(target, lengths, rng)?),
            Selection::Random if is_mealy && self.exclude.is_none() => {
                Box::new(generate::random_words(symbols, lengths, rng))
            }
            Selection::Random => Box::new(generate::distinct_words(symbols, lengths, rng)),
        })
    }

    fn excluded(&self, signature: &Signature, warnings: &mut Vec<String>) -> Result<HashSet<Vec<Symbol>>, JobError> {
        let Some(text) = &self.exclude else { return Ok(HashSet::new()) };
        let (strings, own) = automata::read_strings(text, &SampleOptions::default(), signature)?;
        warnings.extend(own.iter().map(ToString::to_string));
        let known = strings.signature().inputs().translation_to(signature.inputs());
        Ok(strings
            .examples()
            .filter_map(|string| string.input().iter().map(|symbol| known[symbol.index()]).collect())
            .collect())
    }

    fn shortfalls(&self, sample: &Sample) -> Vec<String> {
        let (kind, made, mut warnings) = (sample.signature().kind(), sample.len(), Vec::new());
        if matches!(self.selection, Selection::Random | Selection::Balanced) && made < self.count {
            let cause = if kind == Kind::Mealy {
                "the others start with a missing arc"
            } else {
                "raise `max_length=` for more"
            };
            warnings.push(format!("made only {made} of the {} asked for; {cause}", self.count));
        }
        let accepted = sample.examples().filter(|string| string.outputs() == [ACCEPT]).count();
        if kind == Kind::Dfa && self.selection == Selection::Random && LOPSIDED * accepted.min(made - accepted) < made {
            warnings.push(format!("{accepted} of the {made} strings are accepted; `balanced=true` evens that out"));
        }
        warnings
    }
}
