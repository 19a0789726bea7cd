use automata::generate::all_words;
use automata::{ACCEPT, Kind, REJECT, StateId, Transitions, tomita};
use base::{Alphabet, seeded};
use extract::Dynamics;
use proptest::prelude::*;
use rand::RngExt;

use super::cover::Cover;
use super::interval::{Interval, box_holds, point_box};
use super::*;
use crate::inject::tests::{agree, alphabet, machines, wirings};
use crate::{InjectSettings, InputCentre, Output, Source, Unit, inject};

fn verdict(network: &Network, machine: &Machine, max_steps: usize) -> Verdict {
    certify(network, machine, &CertifySettings { max_steps }, &Budget::unlimited()).unwrap()
}

fn refutation_of(network: &Network, machine: &Machine) -> Refutation {
    match verdict(network, machine, 100_000) {
        Verdict::Refuted(refutation) => refutation,
        other => panic!("{other:?} is no refutation"),
    }
}

/// `network` with noise of up to `size` on every weight, and a link from each unit to each neuron.
fn perturbed(network: &Network, size: f64, seed: u64) -> Network {
    let rng = &mut seeded(seed, &[]);
    let mut noise = || size * rng.random_range(-1.0..1.0);
    let (mut units, mut biases, mut outputs) =
        (network.units().to_vec(), network.biases().to_vec(), network.outputs().to_vec());
    for unit in &mut units {
        let weight = |neuron| unit.links.iter().find(|link| link.0 == neuron).map_or(0.0, |link| link.1);
        unit.links = (0..network.neurons()).map(|neuron| (neuron, weight(neuron) + noise())).collect();
        unit.centre.iter_mut().for_each(|x| *x += noise() / 100.0);
        unit.width *= 1.0 + noise() / 100.0;
    }
    let output_weights = outputs.iter_mut().flat_map(|output| output.weights.iter_mut().chain([&mut output.bias]));
    biases.iter_mut().chain(output_weights).for_each(|weight| *weight += noise());
    Network::new(network.signature().clone(), network.initial().to_vec(), biases, units, outputs).unwrap()
}

proptest! {
    #[test]
    fn an_injected_machine_is_certified_and_any_other_refuted(
        machine in machines(10), settings in wirings(), slot in any::<prop::sample::Index>(),
    ) {
        let network = inject(&machine, &settings).unwrap().network;
        prop_assert!(matches!(verdict(&network, &machine, 0), Verdict::Certified(_)));

        let (mut outputs, classes) = (machine.outputs().to_vec(), machine.signature().outputs().len());
        let slot = slot.index(outputs.len());
        outputs[slot] = Symbol::new((outputs[slot].index() + 1) % classes);
        let changed = Machine::new(machine.signature().clone(), machine.transitions().clone(), outputs).unwrap();
        match shortest_difference(&machine, &changed).unwrap() {
            Some(shortest) => prop_assert_eq!(refutation_of(&network, &changed).word.len(), shortest.word.len()),
            None => prop_assert!(matches!(verdict(&network, &changed, 0), Verdict::Certified(_))),
        }
    }

    #[test]
    fn an_image_holds_the_next_state_of_each_state_in_the_box(
        machine in machines(5), settings in wirings(), seed: u64, width in prop_oneof![Just(0.0), 0.0..0.5],
    ) {
        let network = perturbed(&inject(&machine, &settings).unwrap().network, 8.0, seed);
        let rng = &mut seeded(seed, &[1]);
        let state: Vec<f64> = (0..network.neurons()).map(|_| rng.random()).collect();
        let side = |x: &f64| Interval { low: x - width * rng.random::<f64>(), high: x + width * rng.random::<f64>() };
        let (sides, mut next): (Vec<_>, _) = (state.iter().map(side).collect(), state.clone());
        for (symbol, image) in image::images(&network, &sides) {
            network.step(&state, symbol, &mut next);
            prop_assert!(box_holds(&image, &point_box(&next)));
            prop_assert!(width > 0.0 || image.iter().all(|side| side.width() < 1e-10));
            let output = image::output_over(&network, &image);
            prop_assert!(output.is_none_or(|output| output == Dynamics::output(&network, &next)));
        }
    }
}

/// The noise is of the size at which about half the networks break, so that many lie near the edge.
#[test]
fn no_perturbed_network_that_is_certified_disagrees_with_its_machine() {
    let (certified, refuted) = (std::cell::Cell::new(0), std::cell::Cell::new(0));
    let cases = (machines(5), wirings(), 0.5..4.0f64, any::<u64>());
    let mut runner = proptest::test_runner::TestRunner::deterministic();
    let outcome = runner.run(&cases, |(machine, settings, size, seed)| {
        let network = perturbed(&inject(&machine, &settings).unwrap().network, size, seed);
        // The prover alone, so that the search for a counterexample cannot hide a false proof.
        let (claim, budget) = (Claim::new(&network, &machine).unwrap(), Budget::unlimited());
        let mut search = Search::new(&claim, &CertifySettings { max_steps: 1000 }, &budget);
        let is_proved = (0..20).any(|_| search.try_once(prove::prove).is_some());
        let symbols = machine.transitions().symbol_count();
        if is_proved {
            certified.set(certified.get() + 1);
            let mut search = Search::new(&claim, &CertifySettings { max_steps: 300 }, &budget);
            prop_assert!((0..20).all(|_| search.try_once(refute::refute).is_none()));
            prop_assert!(agree(&network, &machine, 1, 2000));
            let mut short = all_words(symbols, 0..=12).take(300);
            prop_assert!(short.all(|word| Predictor::output(&network, &word) == machine.output(&word)));
        } else if let Verdict::Refuted(Refutation { word, .. }) = verdict(&network, &machine, 1000) {
            refuted.set(refuted.get() + 1);
            prop_assert_ne!(Predictor::output(&network, &word), machine.output(&word));
        }
        Ok(())
    });
    outcome.unwrap();
    assert!(certified.get() > 50 && refuted.get() > 50, "{certified:?} certified, {refuted:?} refuted");
}

/// One neuron and one symbol, with x' = sigmoid(bias + 8 exp(−4 (x − 1)²)). It accepts while x is above `level`.
fn one_neuron(bias: f64, level: f64) -> (Network, Machine) {
    let signature = Signature::dfa(alphabet(1));
    let unit = Unit::new(InputCentre::Symbol(Symbol::new(0)), Source::Neuron(0), vec![1.0], 0.5, vec![(0, 8.0)]);
    let network =
        Network::new(signature.clone(), vec![1.0], vec![bias], vec![unit], vec![Output::new(-level, vec![1.0])]);
    let everything = Machine::new(signature, Transitions::from_fn(1, 1, |state, _| Some(state)), vec![ACCEPT]);
    (network.unwrap(), everything.unwrap())
}

#[test]
fn a_drift_over_hundreds_of_symbols_is_refuted_and_a_stable_neighbour_certified() {
    // The high fixed point vanishes at the least bias that makes some x its own image.
    let needed = |x: f64| (x / (1.0 - x)).ln() - 8.0 * (-4.0 * (x - 1.0).powi(2)).exp();
    let edge = (5000..10_000).map(|x| needed(f64::from(x) / 1e4)).fold(f64::INFINITY, f64::min);
    let (drifting, everything) = one_neuron(edge - 1e-5, 0.5);
    assert!(refutation_of(&drifting, &everything).word.len() > 500);
    assert!(matches!(verdict(&one_neuron(edge + 1e-3, 0.5).0, &everything, 100_000), Verdict::Certified(_)));
}

#[test]
fn an_output_within_rounding_of_the_threshold_is_not_certified() {
    let network = one_neuron(-3.0, 0.5).0;
    let mut state = [1.0];
    (0..100).for_each(|_| network.step(&state.clone(), Symbol::new(0), &mut state));
    let (network, everything) = one_neuron(-3.0, state[0].next_down().next_down());
    assert_eq!(verdict(&network, &everything, 1000), Verdict::Unknown);
}

#[test]
fn the_check_refuses_boxes_that_prove_nothing() {
    let (network, everything) = one_neuron(-3.0, 0.5);
    let claim = Claim::new(&network, &everything).unwrap();
    let proves = |low, high| {
        let mut cover = Cover::new(claim.places(), 1.0);
        assert!(cover.insert(0, vec![Interval { low, high }], usize::MAX, |_| ()));
        claim.is_proved_by(&cover, &Budget::unlimited())
    };
    assert!(proves(0.9, 1.0));
    assert!(!proves(0.9, 0.995), "the initial state is outside");
    assert!(!proves(0.999, 1.0), "the image is outside");
    assert!(!proves(0.0, 1.0), "the output is wrong in places");
}

#[test]
fn symbols_are_matched_by_name_and_a_missing_one_rejects() {
    let ones = tomita::language(1).unwrap();
    let network = inject(&ones, &InjectSettings::default()).unwrap().network;
    let over = |names: &[&str], looping: &[&str]| {
        let loops = |_, symbol: Symbol| looping.contains(&names[symbol.index()]).then_some(StateId::new(0));
        let signature = Signature::dfa(Alphabet::new(names).unwrap());
        Machine::new(signature, Transitions::from_fn(1, names.len(), loops), vec![ACCEPT]).unwrap()
    };
    for names in [&["1"][..], &["1", "0"], &["x", "1"]] {
        assert!(matches!(verdict(&network, &over(names, &["1"]), 0), Verdict::Certified(_)));
    }
    let found = refutation_of(&network, &over(&["x", "1"], &["x", "1"]));
    assert_eq!((&*found.signature.spell(&found.word), found.network, found.machine), ("x", Some(REJECT), Some(ACCEPT)));
    let found = refutation_of(&network, &over(&["0"], &[]));
    assert_eq!((&*found.signature.spell(&found.word), found.network, found.machine), ("1", Some(ACCEPT), Some(REJECT)));
}

#[test]
fn a_spent_budget_and_another_kind_give_no_verdict() {
    let machine = tomita::language(4).unwrap();
    let (network, budget) = (inject(&machine, &InjectSettings::default()).unwrap().network, Budget::unlimited());
    budget.cancel();
    assert_eq!(certify(&network, &machine, &CertifySettings::default(), &budget), Ok(Verdict::Unknown));
    let signature = Signature::new(Kind::Moore, Alphabet::binary(), Alphabet::binary());
    let moore = Machine::new(signature, machine.transitions().clone(), machine.outputs().to_vec()).unwrap();
    let error = certify(&network, &moore, &CertifySettings::default(), &budget).unwrap_err();
    assert_eq!(error, CompareError::Kinds(Kind::Dfa, Kind::Moore));
}
