//! A program written against the release e8c6692, with the main calls of each crate.
//!
//! Never edit this file. If it stops compiling or passing, the change that did it breaks users' programs.

use std::collections::BTreeMap;
use std::error::Error;
use std::time::Duration;

use automata::{
    ACCEPT, Evaluation, Evidence, Kind, Learner, Machine, MachineFormat, Noise, Predictor, PrefixTree, REJECT, Sample,
    SampleFormat, SampleOptions, Signature, Standing, Task, generate, shortest_difference, tomita,
};
use base::{Alphabet, Budget, Fault, Split, Symbol, Text, seeded};

type Outcome = Result<(), Box<dyn Error>>;

fn no_000() -> Machine {
    tomita::language(4).unwrap()
}

fn sample() -> Sample {
    generate::labelled(&no_000(), generate::all_words(2, 0..=7), 0.0, &mut seeded(0, &[])).unwrap()
}

#[test]
fn base_has_alphabets_budgets_and_files() -> Outcome {
    let mut alphabet = Alphabet::default();
    for name in Split::Words.tokens("open read read close") {
        alphabet.intern(name)?;
    }
    assert_eq!(alphabet.names(), ["open", "read", "close"]);
    let budget = Budget::unlimited();
    budget.cancel();
    assert!(budget.is_spent());

    let folder = tempfile::tempdir()?;
    let path = folder.path().join("a.txt");
    base::files::write(&path, "é")?;
    assert_eq!(Text::decode("a.txt", &base::files::read(&path)?, base::Encoding::default())?.content(), "é");
    Ok(())
}

#[test]
fn automata_reads_writes_and_compares() -> Outcome {
    let options = SampleOptions::default();
    let (small, warnings) = automata::read_sample(&Text::new("s", "string,label\n0010,yes\n1000,no\n"), &options)?;
    assert_eq!((Evaluation::of(&no_000(), &small).accuracy(), warnings.len()), (1.0, 0));
    assert_eq!(automata::write_sample(&small, SampleFormat::Abbadingo)?, "2 2\n1 4 0 0 1 0\n0 4 1 0 0 0\n");
    assert_eq!(Evidence::of(&no_000(), &PrefixTree::new(&small)).mistakes, 0);

    let signature = Signature::new(Kind::Mealy, Alphabet::binary(), Alphabet::new(["x", "y"])?);
    let mealy = generate::random_machine(&signature, 5, &mut seeded(1, &[]))?;
    for format in [MachineFormat::Json, MachineFormat::Dot, MachineFormat::Att] {
        let (back, _) = automata::read_machine(&Text::new("m", automata::write_machine(&mealy, format)?))?;
        assert_eq!(shortest_difference(&back, &mealy)?, None);
    }
    let difference = shortest_difference(&no_000(), &automata::from_regex("[01]*", None)?)?.unwrap();
    assert_eq!(difference.signature.spell(&difference.word), "000");
    assert!(automata::machine_table(&no_000()).contains("accepts"));
    let error = automata::read_machine(&Text::new("m", "0 1 a\n1 x b\n")).unwrap_err();
    assert_eq!((error.fault, error.line), (Fault::Malformed, Some(2)));
    Ok(())
}

struct Parity;

impl extract::Dynamics for Parity {
    fn initial_state(&self) -> Vec<f64> {
        vec![1.0]
    }
    fn step(&self, state: &[f64], symbol: Symbol, next: &mut [f64]) {
        next[0] = (3.0 * state[0]).tanh() * [1.0, -1.0][symbol.index()];
    }
    fn output(&self, state: &[f64]) -> Symbol {
        if state[0] > 0.0 { ACCEPT } else { REJECT }
    }
}

#[test]
fn extract_clusters_and_minimises() -> Outcome {
    let tree = PrefixTree::new(&Sample::from_labelled([("0110", true), ("010", false)])?);
    let found = extract::extract(&Parity, &tree, &extract::Settings::default(), &Budget::unlimited())?;
    assert_eq!(extract::minimise(&found.machine).state_count(), 2);
    Ok(())
}

#[test]
fn induce_learns_in_three_ways() -> Outcome {
    let tree = PrefixTree::new(&sample());
    let (task, standing, budget) = (Task::new(&tree, Noise::Auto), Standing::default(), Budget::unlimited());
    let exact = induce::Exact::default().round(&task, &standing, &budget)?;
    assert_eq!(exact.least_states, 4);
    let merged = induce::Merge::default().round(&task, &standing, &budget)?;
    assert_eq!(shortest_difference(&merged.found[0].0, &no_000())?, None);
    let mut polish = induce::Polish::default();
    polish.runs = 2;
    assert_eq!(polish.round(&task, &standing, &budget)?.found.len(), 2);
    Ok(())
}

#[test]
fn neural_stores_weights_and_checkpoints() -> Outcome {
    const FORMAT: base::stored::Format = base::stored::Format::new("example", 1);
    let mut weights = neural::Weights::default();
    weights.insert("bias", &[2], &[0.5_f32, -1.0]);
    let bytes = weights.encode(FORMAT, &BTreeMap::from([("layers", 3)]));
    let (_, file): (serde_json::Value, _) = neural::ModelFile::decode(FORMAT, "example", &bytes)?;
    assert_eq!(file.shaped::<f32>("bias", &[2])?, [0.5, -1.0]);

    let (folder, blobs) = (tempfile::tempdir()?, neural::Blobs::from([("state".to_owned(), vec![7])]));
    neural::Checkpoint::open(folder.path(), &[("job", "a")])?.0.save(&blobs)?;
    assert_eq!(neural::Checkpoint::open(folder.path(), &[("job", "a")])?.1, Some(blobs));
    Ok(())
}

#[test]
fn r2bf_trains_injects_and_certifies() -> Outcome {
    let rows = [("", true), ("1", true), ("111", true), ("0", false), ("10", false), ("011", false)];
    let (tree, budget) = (PrefixTree::new(&Sample::from_labelled(rows)?), Budget::unlimited());
    let task = Task::new(&tree, Noise::Auto);
    let learner = r2bf::NetworkLearner::new(&r2bf::Settings::default(), neural::Backend::Flex)?;
    let round = learner.round(&task, &Standing::default(), &budget)?;
    let (machine, witness) = &round.found[0];
    assert_eq!(machine.state_count(), 2);
    assert_eq!(r2bf::distil(&witness.network, &task, None, &budget)?.extraction.machine.state_count(), 2);

    let network = r2bf::inject(&no_000(), &r2bf::InjectSettings::default())?.network;
    let network = r2bf::Network::from_bytes("net", &network.to_bytes())?;
    assert_eq!(network.output(&[Symbol::new(0); 3]), Some(REJECT));
    let verdict = r2bf::certify(&network, &no_000(), &r2bf::CertifySettings::default(), &budget)?;
    assert!(matches!(verdict, r2bf::Verdict::Certified(_)));
    Ok(())
}

#[test]
fn morphism_checks_fits_and_reduces() -> Outcome {
    use morphism::{CheckSettings, FitSettings, Formula, Gadgets, Pairs, Reduction, Verdict};

    let budget = Budget::unlimited();
    let pairs = Pairs::new(Split::Chars, [("соль", "s o l"), ("лес", "l e s"), ("ось", "o s")])?;
    let Verdict::Consistent(rules) = morphism::check(&pairs, &CheckSettings::default(), &budget)? else {
        panic!("a fine morphism gives these pairs");
    };
    let rules = morphism::Morphism::from_json(&Text::new("rules", rules.to_json()))?;
    assert_eq!(rules.translate("лось")?, ["l", "o", "s"]);
    assert!(morphism::verify(&rules, &pairs).is_ok());
    let fit = morphism::fit(&pairs, &morphism::ZeroOne, &FitSettings::default(), &budget)?;
    assert_eq!((fit.total_loss, fit.is_optimal()), (0, true));

    let reduction = Reduction::new(&Formula::new(vec![vec![1], vec![-1]])?, Gadgets::default())?;
    let verdict = morphism::check(reduction.pairs(), &CheckSettings::default(), &budget)?;
    assert!(matches!(verdict, Verdict::Inconsistent(_)));
    Ok(())
}

#[test]
fn g2p_trains_and_predicts() -> Outcome {
    let entries = [("cat", "K A T"), ("cot", "K O T"), ("cent", "S E N T"), ("net", "N E T"), ("tan", "T A N")];
    let lexicon = g2p::Lexicon::new("example", entries)?;
    for kind in [g2p::Kind::Rules, g2p::Kind::Best] {
        let mut settings = g2p::Settings::default();
        settings.kind = kind;
        let model = g2p::Model::from_bytes("model", &g2p::Model::train(&lexicon, &settings)?.to_bytes())?;
        assert_eq!(model.predict("ten").phones(), ["T", "E", "N"]);
        assert!(g2p::Predictor::new(&model).nbest(2)?.lexicon(&lexicon).predict("cat").listed);
        assert_eq!(g2p::Alignment::learn(&lexicon, &settings)?.entries().len(), 5);
    }
    Ok(())
}

#[test]
fn fsmith_learns_with_a_hint_and_a_checkpoint() -> Outcome {
    let (sample, hint, folder) = (sample(), no_000(), tempfile::tempdir()?);
    let mut settings = fsmith::Settings::default();
    (settings.method, settings.seed, settings.time) = (fsmith::Method::Auto, 3, Some(Duration::from_secs(60)));
    let learned = fsmith::learn(&sample, &settings)?;
    assert!(learned.proved_minimal() && learned.suspects().is_empty());
    assert_eq!((learned.verdict, learned.estimate.map(|it| it.interval[1])), (fsmith::Verdict::Supported, Some(1.0)));

    let mut reports = 0;
    let job = fsmith::Job::new(&sample, &settings).hint(&hint).checkpoint(folder.path()).on_progress(|_| reports += 1);
    assert_eq!(fsmith::automata::shortest_difference(&job.run()?.machine, &hint)?, None);
    assert!(reports > 0);
    Ok(())
}
