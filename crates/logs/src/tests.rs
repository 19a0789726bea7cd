use base::{Budget, Text};
use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed};
use rand::RngExt;

use crate::contexts::Context;
use crate::model::Parts;
use crate::{Log, Model, Settings};

pub fn cases(cases: u32) -> Config {
    Config { cases, rng_seed: RngSeed::Fixed(0), failure_persistence: None, ..Config::default() }
}

/// Traces of a random source of four states and three events.
pub fn random_log(seed: u64, traces: usize) -> Log {
    let rng = &mut base::seeded(seed, &[]);
    let moves: Vec<[(usize, usize); 3]> =
        (0..4).map(|_| [(); 3].map(|()| (rng.random_range(0..3), rng.random_range(0..4)))).collect();
    let mut trace = || {
        let (mut state, mut events) = (0, Vec::new());
        while events.is_empty() || rng.random_bool(0.85) {
            let (event, next) = moves[state][rng.random_range(0..3)];
            events.push(["a", "b", "c"][event]);
            state = next;
        }
        events
    };
    Log::from_traces((0..traces).map(|_| trace())).unwrap()
}

pub fn learned(log: &Log) -> Model {
    let settings = Settings { rounds: Some(2), ..Settings::default() };
    crate::learn(log, &settings, &Budget::unlimited(), &|_| {}).unwrap().model
}

fn log_of(traces: &[impl AsRef<str>]) -> Log {
    Log::from_traces(traces.iter().map(|trace| trace.as_ref().split_whitespace())).unwrap()
}

/// What the contexts predict, from their counts.
fn slow_backoff(parts: &Parts, history: &[usize], event: usize) -> f64 {
    let (totals, weights) = (parts.machine.event_totals(), parts.smoothing);
    let novelty = 0.5 + totals.iter().filter(|&&total| total == 1).count() as f64;
    let own = totals.get(event).map_or(novelty / 65536.0, |&total| total as f64 + 0.5);
    let mut chance = own / (totals.iter().sum::<u64>() as f64 + 0.5 * totals.len() as f64 + novelty);
    let mut parent = 0;
    for earlier in history.iter().copied().rev().chain([parts.machine.end()]) {
        let is_next = |context: &Context| context.parent == parent && usize::from(context.event) == earlier;
        let Some(found) = parts.contexts.iter().position(is_next) else { break };
        let next = &parts.contexts[found].next;
        let (kinds, sum) = (next.len() as f64, next.iter().map(|pair| f64::from(pair.1)).sum::<f64>());
        let count = next.iter().find(|pair| usize::from(pair.0) == event);
        let kept = count.map_or(0.0, |pair| f64::from(pair.1) - weights.context_discount);
        let passed_on = (weights.context_discount + weights.context_escape) * kinds;
        (chance, parent) = ((kept + passed_on * chance) / (sum + weights.context_escape * kinds), found as u32 + 1);
    }
    chance
}

/// The forward algorithm, with a belief in every state and nothing dropped.
fn slow_bits(parts: &Parts, trace: &[usize]) -> f64 {
    let (machine, weights, states) =
        (&parts.classes.pooled(&parts.machine), parts.smoothing, 0..parts.machine.states());
    let class = |event: usize| if event < parts.machine.width { parts.classes.class_of(event) } else { usize::MAX };
    let count = |state: usize, event: usize| machine.row(state).get(class(event)).copied().map_or(0.0, f64::from);
    let shares = parts.classes.shares(&parts.machine.event_totals());
    let chance = |state: usize, history: &[usize], event: usize| {
        let (visits, backed_off) = (machine.visits(state) as f64, slow_backoff(parts, history, event));
        let kinds = machine.row(state).iter().filter(|&&count| count > 0).count() as f64;
        let escape = weights.escape * kinds / (visits / crate::smoothing::USUAL_VISITS).powf(weights.escape_decay);
        let kept =
            if count(state, event) > 0.0 { shares[event] * (count(state, event) - weights.discount) } else { 0.0 };
        let own = (kept + escape * backed_off) / (visits - weights.discount * kinds + escape);
        (1.0 - weights.blend) * own + weights.blend * backed_off
    };
    let mut belief: Vec<f64> = states.clone().map(|state| f64::from(state == 0)).collect();
    for (step, &event) in trace.iter().enumerate() {
        let mut arrivals = vec![0.0; belief.len()];
        for (_, to, count) in
            states.clone().flat_map(|state| machine.arcs_from(state)).filter(|arc| arc.0 == class(event))
        {
            arrivals[to] += f64::from(count);
        }
        if arrivals.iter().all(|&count| count == 0.0) {
            arrivals = states.clone().map(|state| machine.visits(state) as f64).collect();
        }
        let mut next = vec![0.0; belief.len()];
        for state in states.clone() {
            let mass = belief[state] * chance(state, &trace[..step], event);
            let (to, doubt) = match count(state, event) {
                0.0 => (state, 1.0 - weights.stay),
                uses => {
                    let doubt = weights.leak + (1.0 - weights.leak) / (1.0 + weights.trust * uses * uses);
                    (machine.targets[state * machine.width + class(event)] as usize, doubt)
                }
            };
            next[to] += mass * (1.0 - doubt);
            let usual = |to: usize| (1.0 - weights.spread) * arrivals[to] / arrivals.iter().sum::<f64>();
            states.clone().for_each(|to| next[to] += mass * doubt * (usual(to) + weights.spread / belief.len() as f64));
        }
        belief = next;
    }
    -states.map(|state| belief[state] * chance(state, trace, parts.machine.end())).sum::<f64>().log2()
}

proptest! {
    #![proptest_config(cases(12))]

    #[test]
    fn bits_are_those_of_the_forward_algorithm(seed in any::<u64>(), traces in 1..200usize) {
        let (model, test) = (learned(&random_log(seed, traces)), random_log(seed, traces + 20));
        let (known, scores) = (model.translation(&test), model.score(&test));
        for (trace, score) in test.traces().zip(scores).skip(traces) {
            let slow = slow_bits(&model.parts, &Vec::from_iter(trace.iter().map(|event| known[event.index()].index())));
            // The filter drops faint beliefs, which a rare trace would have needed.
            prop_assert!((score.bits - slow).abs() < 0.01 * slow + 0.02, "{} against {slow}", score.bits);
        }
    }

    #[test]
    fn the_probabilities_of_all_traces_sum_to_at_most_one(seed in any::<u64>(), traces in 1..200usize) {
        let (model, names) = (learned(&random_log(seed, traces)), ["a", "b", "c", "new"]);
        let words: Vec<_> = automata::generate::all_words(names.len(), 0..=5).collect();
        let log = Log::from_traces(words.iter().map(|word| word.iter().map(|event| names[event.index()]))).unwrap();
        let scores = model.score(&log);
        prop_assert!(scores.iter().all(|score| score.bits.is_finite() && score.surprise.is_finite()));
        prop_assert!(scores.iter().map(|score| (-score.bits).exp2()).sum::<f64>() <= 1.0);
        for next in model.next_events(&log, usize::MAX) {
            let sum: f64 = next.iter().map(|next| next.probability).sum();
            prop_assert!(sum > 0.5 && sum <= 1.0, "{sum}");
        }
    }

    #[test]
    fn a_model_reads_back_as_it_was_written(seed in any::<u64>(), traces in 1..60usize) {
        let model = learned(&random_log(seed, traces));
        prop_assert_eq!(Model::from_json(&Text::new("m.json", model.to_json())), Ok(model));
    }
}

/// Files are opened, used and closed in any order, but each is closed in the end.
fn interleaved_files(count: usize) -> Vec<String> {
    let rng = &mut base::seeded(0, &[]);
    let mut trace = || {
        let (mut events, mut open) = (vec!["open"], 1);
        while open > 0 {
            let (event, change) = [("open", 1), ("use", 0), ("close", -1), ("close", -1)][rng.random_range(0..4)];
            events.push(event);
            open += change;
        }
        events.join(" ")
    };
    (0..count).map(|_| trace()).collect()
}

#[test]
fn a_few_odd_traces_erase_no_rule() {
    let mut traces = interleaved_files(600);
    traces.extend(["open use", "open close close", "open open close"].map(str::to_owned));
    let model = learned(&log_of(&traces));
    let rule = model.rules().into_iter().find(|record| record.rule == r#"as many "close" as "open""#).unwrap();
    assert_eq!((rule.support, rule.exceptions), (600, 3));
    let today = log_of(&["open open open open open close close close close"]);
    assert!(model.score(&today)[0].surprise > model.threshold(0.001).unwrap());
    assert!(model.reasons(&today, &[0])[0].contains(r#"it has 4 of "close" and 5 of "open""#));
}

#[test]
fn one_odd_event_does_not_condemn_the_rest() {
    let cycles = |count: usize| "a b c d ".repeat(count);
    let model = learned(&log_of(&Vec::from_iter((0..400).map(|number| cycles(1 + number % 9)))));
    let strayed = [1, 7].map(|rest| format!("a b stray c d {}", cycles(rest)));
    let today = log_of(&strayed);
    let scores = model.score(&today);
    // The second has 24 more events, each of which would cost 2 bits to a trace that was lost.
    assert!(scores[1].bits - scores[0].bits < 4.0, "{scores:?}");
    assert_eq!(scores[1].step, 3);
    let reason = r#"At step 3 came "stray", which the training log never had; what usually comes there is "c" (>99%)."#;
    assert_eq!(model.reasons(&today, &[1]), [reason]);
}

#[test]
fn a_reason_names_where_a_trace_went_astray_or_else_its_length() {
    let asks = |count: usize| format!("open triage {}fix close", "ask ".repeat(count));
    let model = learned(&log_of(&Vec::from_iter((1..1024_usize).map(|number| asks(number.trailing_zeros() as usize)))));
    let today = log_of(&["triage open fix close".to_owned(), asks(60)]);
    assert_eq!(model.score(&today)[0].step, 1);
    let reasons = model.reasons(&today, &[0, 1]);
    assert!(reasons[0].starts_with("At step 1 came \"triage\""), "{reasons:?}");
    assert!(reasons[1].contains("64 events") || reasons[1].contains("of \"ask\""), "{reasons:?}");
}

#[test]
fn false_alarms_come_about_as_often_as_was_asked() {
    let (model, fresh) = (learned(&random_log(3, 2000)), random_log(3, 12_000));
    let (threshold, scores) = (model.threshold(0.02).unwrap(), model.score(&fresh));
    let alarms = scores[2000..].iter().filter(|score| score.surprise > threshold).count();
    assert!((100..400).contains(&alarms), "{alarms}");
}

#[test]
fn neither_threads_nor_the_order_of_traces_change_the_model() {
    let mut traces = interleaved_files(200);
    let on = |threads: usize, log: Log| {
        rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap().install(|| learned(&log))
    };
    let first = on(1, log_of(&traces));
    traces.reverse();
    assert_eq!(first, on(3, log_of(&traces)));
}

#[test]
fn a_spent_budget_still_gives_a_model() {
    let (log, budget) = (random_log(1, 300), Budget::unlimited().capped(std::time::Duration::ZERO));
    let learning = crate::learn(&log, &Settings::default(), &budget, &|_| {}).unwrap();
    assert!(learning.was_cut_short && learning.model.score(&log).iter().all(|score| score.bits.is_finite()));
}

#[test]
fn only_a_real_change_is_a_shift() {
    let with_failures = |one_in: usize, seed: u64| {
        let rng = &mut base::seeded(seed, &[]);
        let trace = |_| if rng.random_range(0..one_in) == 0 { "login pay fail" } else { "login pay done" };
        learned(&log_of(&Vec::from_iter((0..1000).map(trace))))
    };
    assert_eq!(crate::shifts(&with_failures(20, 0), &with_failures(20, 1)), []);
    let found = crate::shifts(&with_failures(20, 0), &with_failures(3, 1));
    assert_eq!((found.len(), found[0].after.join(" ")), (1, "login pay".to_owned()));
}
