//! `fsmith generate`.

use std::collections::HashSet;
use std::path::PathBuf;

use anyhow::{Result, anyhow, bail, ensure};
use automata::{Kind, Machine, MachineFormat, Sample, SampleFormat, SampleOptions, Signature, generate, tomita};
use base::{Alphabet, Split, Symbol, files, limits, seeded};
use clap::{ArgGroup, value_parser};
use serde_json::json;

use super::flags::check_not_an_input;
use super::summary::counted;
use super::{Console, Status, input};

const EXAMPLES: &str = "\
Examples:
  fsmith generate --tomita 4 --count 200 -o sample.csv
  fsmith generate --tomita 4 --all --min-length 1 --max-length 12 -o test.csv
  fsmith generate --regex '(ab|c)*d' --balanced --noise 0.05
  fsmith generate --random 20 --seed 7 --count 5000 -o sample.csv --save-target target.json
  fsmith generate protocol.dot --count 2000 -o traces.csv";

/// Make labelled strings or traces from a machine, a regex, a Tomita language or a random target
#[derive(clap::Args)]
#[command(after_help = EXAMPLES, group = ArgGroup::new("target").required(true).args(["machine", "regex", "tomita", "random"]))]
pub struct Args {
    /// The machine that gives the labels: JSON, DOT or AT&T text
    machine: Option<PathBuf>,
    /// Accept the strings that this matches whole, written with spaces if their symbols are words
    #[arg(long, value_name = "PATTERN", allow_hyphen_values = true)]
    regex: Option<String>,
    /// Accept Tomita's language N, from 1 to 7
    #[arg(long, value_name = "N", value_parser = value_parser!(u8).range(1..=7))]
    tomita: Option<u8>,
    /// Draw a machine of this many states; it may have fewer once minimised
    #[arg(long, value_name = "STATES", value_parser = value_parser!(u32).range(1..))]
    random: Option<u32>,
    /// The symbols of a regex or a random machine, as abc or "open close" [default: those the regex names, or 01]
    #[arg(long, value_name = "SYMBOLS", conflicts_with_all = ["machine", "tomita"], allow_hyphen_values = true)]
    alphabet: Option<String>,
    /// The kind of random machine: dfa, moore or mealy [default: dfa]
    #[arg(long, conflicts_with_all = ["machine", "tomita", "regex"])]
    kind: Option<Kind>,
    /// The classes or outputs of a random Moore or Mealy machine [default: 3]
    #[arg(long, value_name = "N", requires = "kind", value_parser = value_parser!(u16).range(1..))]
    outputs: Option<u16>,
    /// How many strings or traces. No string comes twice, but a trace may
    #[arg(short = 'n', long, value_name = "N", default_value_t = 1000, value_parser = value_parser!(u64).range(1..))]
    count: u64,
    /// Every string of the lengths asked for, shortest first
    #[arg(long, conflicts_with_all = ["count", "balanced"])]
    all: bool,
    /// Tomita's own training set for the language
    #[arg(long, conflicts_with_all = ["machine", "regex", "random", "count", "all", "balanced", "min_length", "max_length"])]
    training_set: bool,
    /// As many strings of each label as of any other, as far as there are enough
    #[arg(long)]
    balanced: bool,
    /// The shortest length [default: 0, or 1 for traces]
    #[arg(long, value_name = "N")]
    min_length: Option<usize>,
    /// The longest length [default: 20]
    #[arg(long, value_name = "N", required_if_eq("all", "true"))]
    max_length: Option<usize>,
    /// The chance that each label or output is replaced by another
    #[arg(long, value_name = "RATE", default_value_t = 0.0, allow_negative_numbers = true)]
    noise: f64,
    /// Leave out the strings of this sample, so as to make a test set for it
    #[arg(long, value_name = "SAMPLE")]
    exclude: Option<PathBuf>,
    /// The seed of every random choice
    #[arg(long, value_name = "N", default_value_t = 0)]
    seed: u64,
    /// Write the sample here, and not to standard output
    #[arg(short, long, value_name = "FILE")]
    output: Option<PathBuf>,
    /// csv, tsv, abbadingo, stamina, flexfringe, or lines for bare strings [default: by extension, or csv]
    #[arg(long, value_name = "FORM")]
    format: Option<SampleFormat>,
    /// Also write the machine that gave the labels; may be repeated
    #[arg(long, value_name = "FILE")]
    save_target: Vec<PathBuf>,
}

/// Each use of the seed has its own stream, so that noise changes neither the target nor the strings.
enum Stream {
    Target,
    Words,
    Noise,
}

type Words<'a> = Box<dyn Iterator<Item = Vec<Symbol>> + 'a>;

impl Args {
    pub fn run(self, console: &Console) -> Result<Status> {
        ensure!((0.0..=1.0).contains(&self.noise), "--noise is {}; make it a rate from 0 to 1", self.noise);
        ensure!(
            self.output.is_some() || !console.json(),
            "--json describes the sample, which then needs a file; add -o"
        );
        for path in self.output.iter().chain(&self.save_target) {
            check_not_an_input(path, self.machine.iter().chain(&self.exclude))?;
            files::check_writable(path)?;
        }
        if let Some(path) = self.output.as_ref().filter(|path| MachineFormat::from_path(path).is_ok()) {
            bail!("{}: -o takes the sample, as in sample.csv; for the machine, use --save-target", path.display());
        }
        let target = self.target(console)?;
        self.warn_of_target(console, &target);
        for path in &self.save_target {
            MachineFormat::from_path(path)?.check_kind(target.kind()).map_err(|error| error.in_file(path))?;
        }
        let sample =
            generate::labelled(&target, self.words(console, &target)?, self.noise, &mut self.rng(Stream::Noise))?;
        // A trace that starts with a missing arc has no row to stand in.
        let sample = if target.kind() == Kind::Mealy { sample.filtered(|trace| trace.is_labelled()) } else { sample };
        self.warn_of_shortfalls(console, &sample);

        let format =
            self.format.or(self.output.as_deref().and_then(SampleFormat::from_path)).unwrap_or(SampleFormat::Csv);
        let text = automata::write_sample(&sample, format)?;
        match &self.output {
            Some(path) => files::write(path, text)?,
            None => console.print(text)?,
        }
        self.save_target.iter().try_for_each(|path| automata::save_machine(&target, path))?;
        let (kind, states) = (target.kind(), target.state_count());
        if console.json() {
            console
                .print_json(&json!({ "kind": kind, "states": states, "examples": sample.len(), "seed": self.seed }))?;
        } else if self.output.is_some() {
            let examples = counted(sample.len(), if kind == Kind::Mealy { "trace" } else { "string" });
            console.note(format_args!("Wrote {examples} from a {kind} with {}.", counted(states, "state")));
        }
        Ok(Status::Done)
    }

    fn rng(&self, stream: Stream) -> base::SeededRng {
        seeded(self.seed, &[stream as u64])
    }

    fn target(&self, console: &Console) -> Result<Machine> {
        let alphabet =
            self.alphabet.as_deref().map(|symbols| Alphabet::new(Split::detect([symbols]).tokens(symbols.trim())));
        let alphabet =
            alphabet.transpose().map_err(|error| anyhow!("--alphabet: {error}"))?.map(|alphabet| alphabet.sorted());
        let target = if let Some(path) = &self.machine {
            input::machine(console, path)?
        } else if let Some(pattern) = &self.regex {
            extract::minimise(
                &automata::from_regex(pattern, alphabet.as_ref()).map_err(|error| anyhow!("--regex: {error}"))?,
            )
        } else if let Some(language) = self.tomita.and_then(|number| tomita::language(number.into())) {
            language
        } else {
            // Letters, since classes called 0 and 1 would read back as a DFA's labels.
            let name = |number: u16| {
                if number < 26 { char::from(b'A' + number as u8).to_string() } else { format!("A{number}") }
            };
            let outputs = Alphabet::new((0..self.outputs.unwrap_or(3)).map(name))?.sorted();
            let signature =
                Signature::new(self.kind.unwrap_or(Kind::Dfa), alphabet.unwrap_or_else(Alphabet::binary), outputs);
            extract::minimise(&generate::random_machine(
                &signature,
                self.random.unwrap_or(1) as usize,
                &mut self.rng(Stream::Target),
            )?)
        };
        ensure!(
            !target.signature().inputs().is_empty(),
            "the target has no input symbols; for a regex, list them with --alphabet"
        );
        Ok(target)
    }

    fn words<'a>(&self, console: &Console, target: &'a Machine) -> Result<Words<'a>> {
        let (symbols, is_mealy) = (target.signature().inputs().len(), target.kind() == Kind::Mealy);
        let shortest = self.min_length.unwrap_or(0).max(usize::from(is_mealy));
        let longest = self.max_length.unwrap_or(shortest.max(20));
        ensure!(shortest <= longest, "--max-length is {longest}; make it at least {shortest}");
        limits::STRING_SYMBOLS.check(longest)?;
        let lengths = shortest..=longest;
        let how_many = |length: usize| symbols.saturating_pow(length.min(64) as u32);
        if self.all {
            limits::SAMPLE_SYMBOLS.check(
                lengths.clone().map(|length| length.saturating_mul(how_many(length))).fold(0, usize::saturating_add),
            )?;
        } else {
            limits::SAMPLE_STRINGS.check(self.count as usize)?;
        }
        let words: Words =
            match self.tomita.filter(|_| self.training_set).and_then(|number| tomita::training_set(number.into())) {
                Some(set) => Box::new((0..set.len()).map(move |number| set.example(number).input().to_vec())),
                None if self.all => Box::new(generate::all_words(symbols, lengths)),
                None if is_mealy && self.balanced => {
                    bail!("--balanced needs one label for each string, and a Mealy machine has none")
                }
                None if is_mealy && self.exclude.is_none() => {
                    Box::new(generate::random_words(symbols, lengths, self.rng(Stream::Words)))
                }
                None if self.balanced => Box::new(generate::balanced_words(target, lengths, self.rng(Stream::Words))?),
                None => Box::new(generate::distinct_words(symbols, lengths, self.rng(Stream::Words))),
            };
        let excluded = self.excluded(console, target.signature())?;
        Ok(Box::new(words.filter(move |word| !excluded.contains(word)).take(if self.all {
            usize::MAX
        } else {
            self.count as usize
        })))
    }

    fn excluded(&self, console: &Console, signature: &Signature) -> Result<HashSet<Vec<Symbol>>> {
        let Some(path) = &self.exclude else { return Ok(HashSet::new()) };
        let (strings, warnings) = automata::read_strings(&console.read(path)?, &SampleOptions::default(), signature)?;
        console.warn_all(&warnings);
        let known = strings.signature().inputs().translation_to(signature.inputs());
        Ok(strings
            .examples()
            .filter_map(|string| string.input().iter().map(|symbol| known[symbol.index()]).collect())
            .collect())
    }

    fn warn_of_target(&self, console: &Console, target: &Machine) {
        let signature = target.signature();
        if self.regex.is_some() && !target.outputs().contains(&automata::ACCEPT) {
            console
                .warn("the pattern matches no string of these symbols; check --alphabet, and put spaces between words");
        }
        if signature.split() == Split::Chars && signature.inputs().get(" ").is_some() {
            console.warn("a space is one of the symbols, so learn from this sample with --symbols chars");
        }
    }

    fn warn_of_shortfalls(&self, console: &Console, sample: &Sample) {
        if self.all || self.training_set {
            return;
        }
        let kind = sample.signature().kind();
        if (sample.len() as u64) < self.count {
            let cause =
                if kind == Kind::Mealy { "the others start with a missing arc" } else { "raise --max-length for more" };
            console.warn(format_args!("made only {} of the {} asked for; {cause}", sample.len(), self.count));
        }
        let accepted = sample.examples().filter(|string| string.outputs() == [automata::ACCEPT]).count();
        if kind == Kind::Dfa && !self.balanced && 50 * accepted.min(sample.len() - accepted) < sample.len() {
            console.warn(format_args!(
                "{accepted} of the {} strings are accepted; --balanced evens that out",
                sample.len()
            ));
        }
    }
}
