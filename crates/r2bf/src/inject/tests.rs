use automata::generate::{random_machine, random_words};
use automata::{ACCEPT, Predictor, REJECT, Signature, StateId, Transitions, tomita};
use base::{Alphabet, Symbol, seeded};
use proptest::prelude::*;
use rand::RngExt;

use super::*;

pub(crate) fn wirings() -> impl Strategy<Value = InjectSettings> {
    prop::sample::select(vec![Wiring::R2bf1, Wiring::Full]).prop_map(|wiring| InjectSettings { wiring, rho: None })
}

pub(crate) fn alphabet(symbols: usize) -> Alphabet {
    Alphabet::new((0..symbols).map(|symbol| symbol.to_string())).unwrap()
}

/// Machines of each kind. Half the DFAs lack some arcs, and may start anywhere.
pub(crate) fn machines(most_states: usize) -> impl Strategy<Value = Machine> {
    let kinds = prop::sample::select(vec![Kind::Dfa, Kind::Dfa, Kind::Dfa, Kind::Moore, Kind::Mealy]);
    (kinds, 1..=most_states, 1..5usize, any::<u64>()).prop_map(|(kind, states, symbols, seed)| {
        let (signature, rng) = (Signature::new(kind, alphabet(symbols), alphabet(3)), &mut seeded(seed, &[]));
        let whole = random_machine(&signature, states, rng).unwrap();
        if kind != Kind::Dfa || rng.random() {
            return whole;
        }
        let some =
            Transitions::from_fn(states, symbols, |from, on| whole.next(from, on).filter(|_| rng.random_bool(0.9)));
        let start = StateId::new(rng.random_range(0..states));
        Machine::new(signature, some.starting_at(start), whole.outputs().to_vec()).unwrap()
    })
}

/// Whether the two agree after every prefix of some random strings.
pub(crate) fn agree(network: &Network, machine: &Machine, strings: usize, length: usize) -> bool {
    let words = random_words(machine.transitions().symbol_count(), length..=length, seeded(7, &[]));
    words.take(strings).all(|word| {
        let (mut ours, mut theirs) = (Vec::new(), Vec::new());
        network.run(&word, &mut ours);
        machine.run(&word, &mut theirs);
        ours == theirs
    })
}

proptest! {
    #![proptest_config(ProptestConfig::with_cases(48))]

    #[test]
    fn network_and_machine_agree_on_strings_of_length_10_000(machine in machines(12), settings in wirings()) {
        let Injection { network, threshold, .. } = inject(&machine, &settings).unwrap();
        prop_assert_eq!(threshold.admit(&network), Ok(()));
        prop_assert!(agree(&network, &machine, 1, 10_000) && agree(&network, &machine, 30, 10));
    }
}

#[test]
fn parity_gives_the_network_of_figure_2() {
    let transitions = Transitions::from_fn(2, 2, |state, symbol| Some(StateId::new(state.index() ^ symbol.index())));
    let parity = Machine::new(Signature::dfa(Alphabet::binary()), transitions, vec![ACCEPT, REJECT]).unwrap();
    let Injection { network, weights, width, .. } = inject(&parity, &InjectSettings::default()).unwrap();
    let unit = |from, symbol, to| {
        let input = InputCentre::Symbol(Symbol::new(symbol));
        Unit::new(input, Source::Neuron(from), vec![1.0], width, vec![(to, weights.weight)])
    };
    assert_eq!(network.units(), [unit(0, 0, 0), unit(0, 1, 1), unit(1, 0, 1), unit(1, 1, 0)]);
    assert_eq!(network.initial(), [1.0, 0.0]);
    assert_eq!(network.outputs(), [Output::new(weights.bias, vec![weights.weight, 0.0])]);
    assert!(agree(&network, &parity, 1, 1000));
}

pub(crate) fn chain(kind: Kind, states: usize, symbols: usize) -> Machine {
    let next =
        |state: StateId, symbol: Symbol| (symbol.index() == 0).then(|| StateId::new((state.index() + 1) % states));
    let signature = Signature::new(kind, alphabet(symbols), alphabet(2));
    Machine::new(signature, Transitions::from_fn(states, symbols, next), vec![ACCEPT; states]).unwrap()
}

#[test]
fn only_arcs_that_exist_get_a_unit() {
    for (wiring, neurons) in [(Wiring::R2bf1, 16), (Wiring::Full, 5)] {
        let network = inject(&chain(Kind::Dfa, 16, 9), &InjectSettings { wiring, rho: None }).unwrap().network;
        assert_eq!((network.units().len(), network.neurons()), (16, neurons));
    }
}

#[test]
fn each_refusal_names_its_cause_and_a_remedy() {
    let refusal =
        |machine: &Machine, wiring, rho| inject(machine, &InjectSettings { wiring, rho }).unwrap_err().to_string();
    let no_000 = tomita::language(4).unwrap();
    assert!(refusal(&no_000, Wiring::R2bf1, Some(0.25)).contains("below 1/4; use rho = 0.1"));
    assert!(refusal(&no_000, Wiring::R2bf1, Some(0.24)).contains("no width makes a unit with 2 inputs"));
    assert!(refusal(&no_000, Wiring::R2bf1, Some(f64::NAN)).contains("`rho` is NaN"));
    assert!(refusal(&chain(Kind::Moore, 2, 2), Wiring::R2bf1, None).contains(r#""s0" has no arc on "1""#));
    assert!(refusal(&chain(Kind::Dfa, 700_000, 1), Wiring::Full, None).contains("use the r2bf1 wiring"));
}
