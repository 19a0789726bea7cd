//! Proposing classes of events, from their names and from how they behave.
//!
//! Clusters are joined greedily while that makes the contexts of their members likelier, as in Brown's clustering (Brown,
//! Della Pietra, deSouza, Lai and Mercer, 1992). Unicode's categories tip the balance where an event is rare.

use std::cmp::Reverse;

use base::Alphabet;
use induce::Dirichlet;
use rustc_hash::FxHashMap;

use crate::counts::{Counts, NOWHERE, Variant};
use crate::partition::Partition;

/// Only the commonest events start alone. The others start with their category.
const MOST_CLUSTERS: usize = 128;
/// Contexts past this many are not told apart.
const MOST_CONTEXTS: usize = 1024;
/// The strength of the prior over an event's contexts.
const STRENGTH: f64 = 16.0;
/// What joining two clusters costs, in nats, if their categories differ, and gains if they are the same.
const CATEGORY_NATS: f64 = 3.0;

/// The broad category of a name that is one character. Longer names have none.
fn category(name: &str) -> Option<usize> {
    let mut characters = name.chars();
    let only = characters.next().filter(|_| characters.next().is_none())?;
    [char::is_numeric, char::is_lowercase, char::is_uppercase, char::is_alphabetic].iter().position(|holds| holds(only))
}

/// Each event with a context in which it came, and how often.
type Sightings<'a> = &'a mut dyn Iterator<Item = (usize, (usize, usize), u32)>;

/// Classes by the events that come before and after.
pub fn by_neighbours(corpus: &[Variant], names: &Alphabet) -> Partition {
    let pairs = || {
        let of_trace = |&(trace, copies): &Variant<'_>| {
            let events: Vec<usize> = trace.iter().map(|event| event.index()).collect();
            (0..events.len())
                .map(move |at| (at.checked_sub(1).map_or(names.len(), |at| events[at]), events[at], copies))
        };
        corpus.iter().flat_map(of_trace)
    };
    let before = &mut pairs().map(|(first, second, copies)| (second, (first, 0), copies));
    let after = &mut pairs().map(|(first, second, copies)| (first, (second, 0), copies));
    cluster(corpus, names, &mut [before, after])
}

/// Classes by the state of `machine` in which an event comes, together with the class of the next event.
pub fn by_states(corpus: &[Variant], names: &Alphabet, machine: &Counts, classes: &Partition) -> Partition {
    let sightings = corpus.iter().flat_map(|&(trace, copies)| {
        trace.windows(2).scan(0, move |state: &mut u32, pair| {
            let (from, event) = (Some(*state).filter(|&state| state != NOWHERE)? as usize, pair[0].index());
            *state = machine.targets[from * machine.width + classes.class_of(event)];
            Some((event, (from, classes.class_of(pair[1].index())), copies))
        })
    });
    cluster(corpus, names, &mut [&mut { sightings }])
}

struct Cluster {
    members: Vec<usize>,
    category: Option<usize>,
    /// For each view, the count of each context.
    counts: Vec<Vec<u64>>,
}

fn cluster(corpus: &[Variant], names: &Alphabet, views: &mut [Sightings]) -> Partition {
    let (shares, mut events) = (super::corpus::shares(corpus, names.len() + 1), Vec::from_iter(0..names.len()));
    events.sort_by(|&a, &b| shares[b].total_cmp(&shares[a]));
    let mut keys = Vec::from_iter(0..names.len());
    for &event in events.iter().skip(MOST_CLUSTERS) {
        keys[event] = names.len() + category(&names.names()[event]).map_or(0, |category| category + 1);
    }
    let first = Partition::by_keys(keys.iter().copied());
    let alone =
        |members: Vec<usize>| Cluster { category: category(&names.names()[members[0]]), members, counts: Vec::new() };
    let mut clusters: Vec<Cluster> = first.members().into_iter().take(first.width() - 1).map(alone).collect();
    let priors: Vec<Dirichlet> = views.iter_mut().map(|view| add_view(&mut clusters, &first, *view)).collect();
    let gain = |one: &Cluster, other: &Cluster| {
        let of_view = |(prior, (own, others)): (&Dirichlet, (&Vec<u64>, &Vec<u64>))| {
            let pooling = |context: usize, a: u64, b: u64| {
                prior.term(context, a + b) - prior.term(context, a) - prior.term(context, b)
            };
            let shared = own.iter().zip(others).enumerate().filter(|(_, (a, b))| **a > 0 && **b > 0);
            shared.map(|(context, (&a, &b))| pooling(context, a, b)).sum::<f64>()
                - pooling(own.len(), own.iter().sum(), others.iter().sum())
        };
        let are_kin = one.category.is_some() && one.category == other.category;
        priors.iter().zip(one.counts.iter().zip(&other.counts)).map(of_view).sum::<f64>()
            + if are_kin { CATEGORY_NATS } else { -CATEGORY_NATS }
    };
    let pairs = (0..clusters.len()).flat_map(|later| (0..later).map(move |earlier| (earlier, later)));
    let mut gains: Vec<(f64, usize, usize)> = pairs.map(|(a, b)| (gain(&clusters[a], &clusters[b]), a, b)).collect();
    while let Some(&(_, kept, joined)) = gains.iter().max_by(|a, b| a.0.total_cmp(&b.0)).filter(|best| best.0 > 0.0) {
        let (members, counts) =
            (std::mem::take(&mut clusters[joined].members), std::mem::take(&mut clusters[joined].counts));
        let category = clusters[joined].category;
        let own = &mut clusters[kept];
        own.category = own.category.filter(|_| own.category == category);
        own.members.extend(members);
        own.counts.iter_mut().flatten().zip(counts.into_iter().flatten()).for_each(|(own, more)| *own += more);
        gains.retain(|&(_, a, b)| a != joined && b != joined);
        gains
            .iter_mut()
            .filter(|pair| pair.1 == kept || pair.2 == kept)
            .for_each(|pair| pair.0 = gain(&clusters[pair.1], &clusters[pair.2]));
    }
    for (number, cluster) in clusters.iter().enumerate() {
        cluster.members.iter().for_each(|&event| keys[event] = number);
    }
    Partition::by_keys(keys)
}

/// Counts the contexts of each cluster, and gives their prior.
fn add_view(clusters: &mut [Cluster], first: &Partition, view: Sightings) -> Dirichlet {
    let mut seen = FxHashMap::<(usize, usize), Vec<u64>>::default();
    for (event, context, copies) in view.filter(|sighting| first.class_of(sighting.0) < clusters.len()) {
        seen.entry(context).or_insert_with(|| vec![0; clusters.len()])[first.class_of(event)] += u64::from(copies);
    }
    let mut columns: Vec<(u64, _, Vec<u64>)> =
        seen.into_iter().map(|(context, counts)| (counts.iter().sum(), context, counts)).collect();
    columns.sort_unstable_by_key(|&(total, context, _)| (Reverse(total), context));
    columns.truncate(MOST_CONTEXTS);
    for (number, cluster) in clusters.iter_mut().enumerate() {
        cluster.counts.push(columns.iter().map(|column| column.2[number]).collect());
    }
    let all = columns.iter().map(|column| column.0).sum::<u64>() as f64;
    Dirichlet::new(&Vec::from_iter(columns.iter().map(|column| column.0 as f64 / all)), STRENGTH)
}

/// The nats that name the classes, and say which member of its class each event of `corpus` is.
pub fn cost(classes: &Partition, corpus: &[Variant], names: &Alphabet) -> f64 {
    let mut totals = vec![0; names.len() + 1];
    corpus
        .iter()
        .for_each(|&(trace, copies)| trace.iter().for_each(|event| totals[event.index()] += u64::from(copies)));
    let of_class = |members: &Vec<usize>| {
        let prior = Dirichlet::new(&[1.0 / members.len() as f64], members.len() as f64);
        let likelihood = members.iter().map(|&event| prior.term(0, totals[event])).sum::<f64>()
            - prior.visits_term(members.iter().map(|&event| totals[event]).sum());
        // A member that follows the one before it, within a category, is nearly free to name.
        let own_category = |event: usize| category(&names.names()[event]);
        let is_run = |pair: &&[usize]| {
            pair[0] + 1 == pair[1] && own_category(pair[0]).is_some() && own_category(pair[0]) == own_category(pair[1])
        };
        members.windows(2).filter(|pair| !is_run(pair)).count() as f64 * (names.len() as f64).ln() - likelihood
    };
    classes.members().iter().filter(|members| members.len() > 1).map(of_class).sum()
}

#[test]
fn letters_and_digits_are_found_to_be_two_classes() {
    use rand::RngExt;

    let rng = &mut base::seeded(0, &[]);
    let mut run_of = |members: &str| {
        (0..rng.random_range(1..4))
            .map(|_| members.chars().nth(rng.random_range(0..members.len())).unwrap())
            .collect::<String>()
    };
    let strings: Vec<String> = (0..300).map(|_| run_of("abcdefgh") + "-" + &run_of("0123")).collect();
    let log = crate::Log::from_traces(strings.iter().map(|string| string.chars().map(String::from))).unwrap();
    let names = log.alphabet().sorted();
    let corpus = super::corpus::Corpus::new(&log, &names, 0);
    let spelled = |members: Vec<usize>| {
        members.into_iter().filter_map(|event| names.names().get(event).cloned()).collect::<String>()
    };
    let found = by_neighbours(&corpus.part(|_| true), &names).members();
    assert_eq!(Vec::from_iter(found.into_iter().map(spelled)), ["0123", "-", "abcdefgh", ""]);
}
