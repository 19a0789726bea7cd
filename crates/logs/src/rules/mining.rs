//! Choosing the rules of a log.
//!
//! A rule is a cliff: many traces meet it exactly, and next to none lie beyond. Counts that merely thin out, as chance
//! makes them, have no such edge. Of the rules that hold, only those that the simpler ones do not imply are kept.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use super::candidates::{self, Row};
use super::linear::Span;
use super::{Checker, Relation, Rule, Witness};
use crate::counts::Variant;
use crate::learn::thinned;

/// Rules are sought among the events that most traces have, in a sample of this many events.
const MOST_EVENTS: usize = 64;
const SAMPLED_EVENTS: usize = 100_000;
const MOST_RULES: usize = 100;
const LEAST_SUPPORT: u64 = 12;
/// Each event of a rule must occur in this many of the traces that support it.
const LEAST_PRESENCE: u64 = 5;

/// The rules of `corpus`, the firmest first, and the number of its traces that break one.
pub fn mine(corpus: &[Variant], width: usize) -> (Vec<Rule>, u64) {
    let (events, rows) = table(&thinned(corpus, SAMPLED_EVENTS), width);
    let candidates =
        candidates::simple(&rows, events.len()).into_iter().chain(candidates::equations(&rows, events.len()));
    let traces: u64 = rows.iter().map(|row| row.1).sum();
    let mut rules: Vec<Rule> = candidates.filter_map(|rule| tested(rule, &rows, traces)).collect();
    rules.sort_by_cached_key(|rule| {
        let size = rule.terms.iter().map(|term| term.1.abs()).sum::<i16>()
            + i16::from(rule.terms.len() > 1 && rule.constant != 0);
        (rule.relation != Relation::Equal, rule.unless.is_some(), size, rule.exceptions, Reverse(rule.support))
    });
    let mut rules = with_few_exceptions(unimplied(rules, events.len()), &rows, traces);
    rules.sort_by_key(|rule| Reverse(rule.support));
    rules.truncate(MOST_RULES);
    for rule in &mut rules {
        rule.terms
            .iter_mut()
            .map(|term| &mut term.0)
            .chain(&mut rule.unless)
            .for_each(|event| *event = events[usize::from(*event)]);
    }
    let (recounted, _) = recount(rules, corpus, width);
    recount(recounted.into_iter().filter(|rule| rule.exceptions <= 2 * tolerance(rule)).collect(), corpus, width)
}

/// The events that rules may name, and the traces' counts of them.
fn table(corpus: &[Variant], width: usize) -> (Vec<u16>, Vec<Row>) {
    // A trace that lost its end has lost some counts too.
    let whole: Vec<Variant> = corpus
        .iter()
        .copied()
        .filter(|(trace, _)| trace.last().is_some_and(|last| last.index() == width - 1))
        .collect();
    let (mut holders, mut last_seen) = (vec![0; width], vec![usize::MAX; width]);
    for (number, &(trace, copies)) in whole.iter().enumerate() {
        for event in trace.iter().filter(|event| std::mem::replace(&mut last_seen[event.index()], number) != number) {
            holders[event.index()] += u64::from(copies);
        }
    }
    let is_usable = |&event: &u16| holders[usize::from(event)] >= LEAST_PRESENCE;
    let mut events: Vec<u16> = (0..width as u16 - 1).filter(is_usable).collect();
    events.sort_by_key(|&event| Reverse(holders[usize::from(event)]));
    events.truncate(MOST_EVENTS);
    events.sort_unstable();
    let (mut rows, mut checker) = (BTreeMap::<Vec<u32>, u64>::new(), Checker::new(&[], width));
    for (trace, copies) in whole {
        let row = checker.counting(trace, |counts| events.iter().map(|&event| counts[usize::from(event)]).collect());
        *rows.entry(row).or_default() += u64::from(copies);
    }
    (events, rows.into_iter().collect())
}

/// The exceptions that a rule survives. Chance makes a bound far more easily than an equation.
fn tolerance(rule: &Rule) -> u64 {
    match rule.relation {
        Relation::Equal => few_of(rule.support),
        Relation::AtMost => rule.support / 200,
    }
}

/// 5 of 100, 22 of 2,000, and 1% of many.
fn few_of(traces: u64) -> u64 {
    (traces / 100).max(traces.isqrt() / 2).min(traces / 20)
}

/// `rule` with its record, if it holds. Where one rare event marks the traces that break it, that event excuses them.
fn tested(mut rule: Rule, rows: &[Row], traces: u64) -> Option<Rule> {
    let (mut breakers, mut presence) = (Vec::new(), vec![0; rule.terms.len()]);
    for row @ (counts, copies) in rows {
        match rule.witness(counts) {
            Witness::Supports => {
                rule.support += copies;
                let present = presence.iter_mut().zip(&rule.terms).filter(|(_, term)| counts[usize::from(term.0)] > 0);
                present.for_each(|(seen, _)| *seen += copies);
            }
            Witness::Breaks if rule.exceptions > traces / 20 => return None,
            Witness::Breaks => {
                rule.exceptions += copies;
                breakers.push(row);
            }
            Witness::Silent => {}
        }
    }
    if rule.support < LEAST_SUPPORT
        || rule.exceptions > rule.support / 10
        || presence.iter().any(|&seen| seen < LEAST_PRESENCE)
    {
        return None;
    }
    if rule.unless.is_none() && rule.exceptions >= 3 {
        let holders = |rows: &mut dyn Iterator<Item = &Row>, column: usize| {
            rows.filter(|row| row.0[column] > 0).map(|row| row.1).sum::<u64>()
        };
        let marked = (0..rows[0].0.len()).map(|column| (column, holders(&mut breakers.iter().copied(), column)));
        let marks = marked.filter(|&(column, marked)| {
            2 * marked > rule.exceptions && 3 * marked >= holders(&mut rows.iter(), column)
        });
        if let Some((column, _)) = marks.min_by_key(|&(_, marked)| Reverse(marked)) {
            return tested(Rule { unless: Some(column as u16), support: 0, exceptions: 0, ..rule }, rows, traces);
        }
    }
    (rule.exceptions <= tolerance(&rule)).then_some(rule)
}

/// The rules that no earlier equation implies, and no two bounds do.
fn unimplied(rules: Vec<Rule>, columns: usize) -> Vec<Rule> {
    let vector = |terms: &[(u16, i16)], constant: i32| {
        let mut vector = vec![0.0; columns + 1];
        terms.iter().for_each(|&(event, weight)| vector[usize::from(event)] += f64::from(weight));
        vector[columns] = f64::from(constant);
        vector
    };
    // What the equations say of all traces, and of those that lack each excusing event.
    let mut spans: BTreeMap<Option<u16>, Span> = BTreeMap::from([(None, Span::default())]);
    let (mut kept, mut bounds) = (Vec::new(), Vec::<(Rule, Vec<i64>)>::new());
    for rule in rules {
        if let Some(event) = rule.unless.filter(|_| !spans.contains_key(&rule.unless)) {
            let mut without = spans[&None].clone();
            without.add(vector(&[(event, 1)], 0));
            spans.insert(rule.unless, without);
        }
        let own = vector(&rule.terms, rule.constant);
        match (rule.relation, spans.get_mut(&rule.unless)) {
            (Relation::Equal, Some(span)) => kept.extend(span.add(own).is_none().then_some(rule)),
            (_, span) => {
                // Two bounds that differ only by equations leave the same remainder.
                let remainder = span.map(|span| span.remainder(own)).unwrap_or_default();
                let key: Vec<i64> = remainder.iter().map(|part| (part * 1e4).round() as i64).collect();
                if key.iter().any(|&part| part != 0) && bounds.iter().all(|(_, other)| *other != key) {
                    bounds.push((rule, key));
                }
            }
        }
    }
    bounds.truncate(4 * MOST_RULES);
    while let Some((rule, key)) = bounds.pop() {
        let is_sum =
            |first: &[i64], second: &[i64]| (0..key.len()).all(|at| (first[at] + second[at] - key[at]).abs() <= 2);
        if !bounds.iter().any(|(_, first)| bounds.iter().any(|(_, second)| is_sum(first, second))) {
            kept.push(rule);
        }
    }
    kept
}

/// Many rules with a few exceptions each would condemn much of the log, so the cleanest are kept while few traces are odd.
fn with_few_exceptions(mut rules: Vec<Rule>, rows: &[Row], traces: u64) -> Vec<Rule> {
    rules.sort_by_key(|rule| (rule.relation != Relation::Equal, 10_000 * rule.exceptions / rule.support));
    let (mut is_odd, mut odd) = (vec![false; rows.len()], 0);
    rules.retain(|rule| {
        let newly: Vec<usize> =
            (0..rows.len()).filter(|&at| !is_odd[at] && rule.witness(&rows[at].0) == Witness::Breaks).collect();
        let more: u64 = newly.iter().map(|&at| rows[at].1).sum();
        let has_room = odd + more <= few_of(traces);
        if has_room {
            newly.into_iter().for_each(|at| is_odd[at] = true);
            odd += more;
        }
        has_room
    });
    rules
}

/// The rules with their records on the whole corpus, and the traces that break any.
fn recount(mut rules: Vec<Rule>, corpus: &[Variant], width: usize) -> (Vec<Rule>, u64) {
    rules.iter_mut().for_each(|rule| (rule.support, rule.exceptions) = (0, 0));
    let (mut checker, mut odd) = (Checker::new(&[], width), 0);
    for &(trace, copies) in if rules.is_empty() { &[] } else { corpus } {
        let (copies, mut is_odd) = (u64::from(copies), false);
        checker.counting(trace, |counts| {
            for rule in &mut rules {
                match rule.witness(counts) {
                    Witness::Supports => rule.support += copies,
                    Witness::Breaks => (rule.exceptions, is_odd) = (rule.exceptions + copies, true),
                    Witness::Silent => {}
                }
            }
        });
        odd += if is_odd { copies } else { 0 };
    }
    (rules, odd)
}
