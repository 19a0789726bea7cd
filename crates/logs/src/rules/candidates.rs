//! Rules that may hold. Their events are the columns of a table of counts.

use rand::seq::{IndexedRandom, SliceRandom};
use rustc_hash::FxHashSet;

use super::linear::{Span, whole_factor};
use super::{Relation, Rule};

/// How many small sets of traces are searched for equations.
const DRAWS: u64 = 24;

/// A distinct vector of counts, and the traces that have it.
pub type Row = (Vec<u32>, u64);

/// Bounds on each event, and each pair's equality and inequalities.
pub fn simple(rows: &[Row], columns: usize) -> Vec<Rule> {
    let mut rules = Vec::new();
    for event in 0..columns as u16 {
        let mut counts: Vec<i32> =
            rows.iter().map(|row| row.0[usize::from(event)] as i32).filter(|&count| count > 0).collect();
        counts.sort_unstable();
        counts.dedup();
        for count in counts {
            rules.push(Rule::new(vec![(event, 1)], Relation::Equal, count));
            rules.push(Rule::new(vec![(event, 1)], Relation::AtMost, count));
            rules.push(Rule::new(vec![(event, -1)], Relation::AtMost, -count));
        }
        for other in (0..columns as u16).filter(|&other| other != event) {
            rules.extend((event < other).then(|| Rule::new(vec![(event, 1), (other, -1)], Relation::Equal, 0)));
            rules.push(Rule::new(vec![(event, 1), (other, -1)], Relation::AtMost, 0));
        }
    }
    rules
}

/// Equations with small whole weights.
///
/// One odd trace would erase an equation of the whole log. So, as in RANSAC (Fischler and Bolles, 1981), they are
/// sought in small draws of traces, most of which are clean. The events come in a new order each time, and each is
/// written in terms of those before it where it can be.
pub fn equations(rows: &[Row], columns: usize) -> Vec<Rule> {
    let holders = |column: usize| rows.iter().filter(|row| row.0[column] > 0).collect::<Vec<_>>();
    let holders: Vec<Vec<&Row>> = (0..columns).map(holders).collect();
    let (mut rules, mut seen) = (Vec::new(), FxHashSet::default());
    for draw in 0..DRAWS {
        let rng = &mut base::seeded(draw, &[]);
        let each = 2 + draw as usize % 3 + 12 / columns.max(1);
        let mut drawn: Vec<&Row> = Vec::new();
        for holders in &holders {
            // Half the draws favour usual traces, and half favour variety.
            let weight = |row: &&Row| if draw % 2 == 0 { row.1 as f64 } else { (row.1 as f64).sqrt() };
            drawn.extend(holders.sample_weighted(rng, each, weight).into_iter().flatten());
        }
        let mut order: Vec<usize> = (0..columns).collect();
        order.shuffle(rng);
        let (mut span, mut kept) = (Span::default(), Vec::new());
        span.add(vec![1.0; drawn.len()]);
        for column in order {
            match span.add(drawn.iter().map(|row| f64::from(row.0[column])).collect()) {
                None => kept.push(column),
                Some(weights) => rules.extend(
                    equation(column, &kept, &weights).filter(|rule| seen.insert((rule.terms.clone(), rule.constant))),
                ),
            }
        }
    }
    rules
}

/// The rule that `column` is a constant plus the `others`, by `weights`. Its first weight is above zero.
fn equation(column: usize, others: &[usize], weights: &[f64]) -> Option<Rule> {
    let factor = whole_factor(weights)?;
    let whole = |weight: f64| (factor * weight).round();
    let terms =
        others.iter().zip(weights.iter().skip(1)).map(|(&other, &weight)| (other as u16, -whole(weight) as i16));
    let mut terms: Vec<_> = terms.chain([(column as u16, factor as i16)]).filter(|term| term.1 != 0).collect();
    terms.sort_unstable();
    let sign = terms[0].1.signum();
    terms.iter_mut().for_each(|term| term.1 *= sign);
    Some(Rule::new(terms, Relation::Equal, (f64::from(sign) * whole(*weights.first()?)) as i32))
}
