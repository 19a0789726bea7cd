//! Where two models behave most differently.
//!
//! The traffic of each machine is sent through both at once, which finds the pairs of states that the same traces
//! reach. At each pair, a G-test asks whether the counts of some event differ by more than chance would make them.

use std::collections::BTreeMap;

use base::Symbol;
use serde::Serialize;

use crate::Model;
use crate::counts::Counts;

/// Traffic is followed for this many steps, while it is worth a part of one trace of its log.
const MOST_STEPS: usize = 2000;
const LEAST_TRACES: f64 = 0.01;
/// Chance gives one such difference in about e to this power comparisons of two models.
const SIGNIFICANCE_NATS: f64 = 7.0;

/// One place at which two models expect different things.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Shift {
    /// A usual way to get there.
    pub after: Vec<String>,
    /// The event whose chance differs most, or None for the end of the trace.
    pub event: Option<String>,
    /// Its probability there, in each model.
    pub probabilities: [f64; 2],
    /// How often a trace gets there, on average, in each model.
    pub visits: [f64; 2],
    /// How much better the counts fit two probabilities than one, in bits.
    pub bits: f64,
}

/// A pair of states.
#[derive(Default)]
struct Place {
    visits: [f64; 2],
    /// The pair and the event by which it was first reached. The event is numbered as in the model of that side.
    from: Option<([usize; 2], usize, usize)>,
}

/// The differences between two models that chance does not explain, the largest first.
pub fn shifts(first: &Model, second: &Model) -> Vec<Shift> {
    let models = [first, second];
    let mut places = BTreeMap::<[usize; 2], Place>::new();
    let twins = [0, 1].map(|side| {
        let known = models[side].events().translation_to(models[1 - side].events());
        let end = models[1 - side].parts.machine.end();
        known.into_iter().map(|event| event.map(Symbol::index)).chain([Some(end)]).collect::<Vec<_>>()
    });
    (0..2).for_each(|side| send_traffic(models, side, &twins[side], &mut places));
    let tests = places.len() * first.parts.machine.width.max(second.parts.machine.width);
    let traces = models.map(|model| model.trace_count() as f64);
    let mut found = Vec::new();
    for (pair, place) in &places {
        let machines = models.map(|model| &model.parts.machine);
        let chance = |side: usize, event: Option<usize>| {
            event.map_or(0.0, |event| {
                f64::from(machines[side].row(pair[side])[event]) / machines[side].visits(pair[side]) as f64
            })
        };
        let trials =
            [0, 1].map(|side| (place.visits[side] * traces[side]).min(machines[side].visits(pair[side]) as f64));
        let events = (0..2).flat_map(|side| (0..machines[side].width).map(move |event| (side, event)));
        let tested = events.map(|(side, event)| {
            let mut probabilities = [chance(side, Some(event)), chance(1 - side, twins[side][event])];
            probabilities.rotate_left(side);
            (g_nats(probabilities, trials), side, event, probabilities)
        });
        let Some((nats, side, event, probabilities)) = tested.min_by(|a, b| b.0.total_cmp(&a.0)) else { continue };
        if nats > SIGNIFICANCE_NATS + (tests as f64).ln() {
            let (after, event) = (way_to(*pair, &places, models), models[side].events().names().get(event).cloned());
            found.push(Shift {
                after,
                event,
                probabilities,
                visits: place.visits,
                bits: nats / std::f64::consts::LN_2,
            });
        }
    }
    found.sort_by(|a, b| b.bits.total_cmp(&a.bits));
    found
}

/// Follows the traces of one side's machine for as long as the other machine has arcs for them.
fn send_traffic(models: [&Model; 2], side: usize, twins: &[Option<usize>], places: &mut BTreeMap<[usize; 2], Place>) {
    let [own, other]: [&Counts; 2] = [side, 1 - side].map(|side| &models[side].parts.machine);
    let least = LEAST_TRACES / models[side].trace_count() as f64;
    let mut front = vec![([0, 0], 1.0)];
    places.entry([0, 0]).or_default();
    for _ in 0..MOST_STEPS {
        let mut next = BTreeMap::<[usize; 2], f64>::new();
        front.sort_by(|a, b| f64::total_cmp(&b.1, &a.1));
        for (pair, mass) in front {
            places.entry(pair).or_default().visits[side] += mass;
            let share = mass / own.visits(pair[side]) as f64;
            for (event, target, count) in own.arcs_from(pair[side]).filter(|arc| share * f64::from(arc.2) > least) {
                let Some(arc) =
                    twins[event].map(|twin| pair[1 - side] * other.width + twin).filter(|&arc| other.counts[arc] > 0)
                else {
                    continue;
                };
                let mut reached = [target, other.targets[arc] as usize];
                reached.rotate_left(side);
                places.entry(reached).or_insert(Place { from: Some((pair, side, event)), ..Place::default() });
                *next.entry(reached).or_default() += share * f64::from(count);
            }
        }
        front = next.into_iter().collect();
    }
}

fn way_to(pair: [usize; 2], places: &BTreeMap<[usize; 2], Place>, models: [&Model; 2]) -> Vec<String> {
    let steps = std::iter::successors(places[&pair].from, |(pair, ..)| places[pair].from);
    let mut events: Vec<String> = steps.map(|(_, side, event)| models[side].events().names()[event].clone()).collect();
    events.reverse();
    events
}

/// Half the G statistic of two shares, each of so many trials.
fn g_nats(shares: [f64; 2], trials: [f64; 2]) -> f64 {
    let pooled = (shares[0] * trials[0] + shares[1] * trials[1]) / (trials[0] + trials[1]);
    let part = |own: f64, pooled: f64| if own > 0.0 && pooled > 0.0 { own * (own / pooled).ln() } else { 0.0 };
    (0..2).map(|side| trials[side] * (part(shares[side], pooled) + part(1.0 - shares[side], 1.0 - pooled))).sum()
}
