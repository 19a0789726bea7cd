//! From the lines of AT&T text to a machine: what kind it is, and what it has that a machine cannot keep.

use std::borrow::Cow;
use std::collections::BTreeMap;

use base::att::{is_epsilon, is_flag, is_foma_spelling, is_wildcard, name};
use base::{FileError, Text, Warning};

use super::rows::{ArcRow, Rows, is_fraction, weight};
use crate::files::machine::draft::{Draft, DraftState};
use crate::{Kind, Machine};

pub fn read(text: &Text, asked: Option<Kind>) -> Result<(Machine, Vec<Warning>), FileError> {
    let mut rows = Rows::parse(text)?;
    let start = start(&rows);
    let kind = asked.unwrap_or_else(|| guess_kind(&rows));
    let mut warnings = Vec::new();
    if kind == Kind::Mealy {
        warnings.extend(mealy_note(&rows, asked.is_some()).map(|note| Warning::new(text.name(), None, note)));
    }
    if let Some(line) = drop_weights(text, &mut rows, kind)? {
        let hint = match asked.is_none() && kind == Kind::Dfa && could_be_weights(&rows) {
            true => "; if the fourth column holds outputs, use `kind=mealy`",
            false => "",
        };
        warnings.push(text.warning(line, format!("weights are dropped, since a {kind} has none{hint}")));
    }
    if let Some(line) = rows.arcs.extract_if(.., |arc| is_wildcard(arc.input)).map(|arc| arc.line).min() {
        let message = "arcs on \"any other symbol\" are dropped, so the machine knows only the symbols that are named";
        warnings.push(text.warning(line, message));
    }
    let classes = if kind == Kind::Moore { take_classes(text, &mut rows)? } else { BTreeMap::new() };

    let numbers: Vec<u64> = rows.states.keys().copied().collect();
    let no_class = |state| {
        let remedy = "give each state one arc with no input, whose output is its class";
        text.file_error(format!("state {state} has no class"), remedy)
    };
    let position = |state: u64| numbers.binary_search(&state).map_err(|_| no_class(state));
    let mut draft = Draft::new(text);
    for arc in &rows.arcs {
        check_arc(text, arc, kind)?;
        let output = arc.fourth.filter(|_| kind == Kind::Mealy).map(name);
        let ends = [position(arc.ends[0])?, position(arc.ends[1])?];
        draft.arc(arc.line, ends, &name(arc.input), output.as_deref(), false)?;
    }
    let states = rows.states.iter().map(|(&state, final_row)| {
        let output = match kind {
            Kind::Dfa => Some(u8::from(final_row.is_some()).to_string()),
            Kind::Moore => Some(classes.get(&state).ok_or_else(|| no_class(state))?.to_string()),
            Kind::Mealy => None,
        };
        Ok(DraftState { name: format!("s{state}"), output })
    });
    Ok((draft.finish(kind, states.collect::<Result<_, FileError>>()?, position(start)?)?, warnings))
}

/// OpenFst starts in the state of the first line. foma and HFST, whose spellings tell their files, start in state 0.
fn start(rows: &Rows) -> u64 {
    let mut symbols = rows.arcs.iter().flat_map(|arc| [arc.input, arc.fourth.unwrap_or_default()]);
    let is_foma = symbols.any(is_foma_spelling);
    if is_foma && rows.states.contains_key(&0) { 0 } else { rows.first }
}

fn guess_kind(rows: &Rows) -> Kind {
    let is_silent = |arc: &ArcRow| arc.fourth.is_some_and(|output| is_epsilon(output) != is_epsilon(arc.input));
    let echoes = rows.arcs.iter().all(|arc| arc.fourth == Some(arc.input));
    let is_marked_mealy = rows.are_all_final()
        && rows.finals().all(|row| row.field == Some("0"))
        && rows.arcs.iter().all(|arc| arc.weight.is_none());
    if rows.arcs.iter().all(is_silent) && rows.arcs.iter().any(|arc| is_epsilon(arc.input)) {
        Kind::Moore
    } else if (echoes && !is_marked_mealy) || rows.arcs.iter().any(|arc| arc.fourth.is_none()) || is_weighted(rows) {
        Kind::Dfa
    } else {
        Kind::Mealy
    }
}

/// Whether every arc has four columns, and a number in the last.
fn could_be_weights(rows: &Rows) -> bool {
    rows.arcs.iter().all(|arc| arc.weight.is_none() && arc.fourth.and_then(weight).is_some())
        && rows.arcs.iter().any(|arc| arc.fourth != Some(arc.input))
}

fn has_fractions(rows: &Rows) -> bool {
    rows.arcs.iter().any(|arc| arc.fourth.is_some_and(is_fraction))
}

/// Whether this is an acceptor with weights. A Mealy machine has no use for final states that differ.
fn is_weighted(rows: &Rows) -> bool {
    let some_accept = rows.finals().next().is_some() && !rows.are_all_final();
    // With no symbol tables, OpenFst prints a transducer's inputs and outputs both as whole numbers.
    let has_named_inputs = rows.arcs.iter().any(|arc| arc.input.parse::<u64>().is_err());
    could_be_weights(rows)
        && (some_accept || rows.finals().any(|row| row.weight != 0.0))
        && (has_fractions(rows) || has_named_inputs)
}

fn mealy_note(rows: &Rows, is_asked: bool) -> Option<String> {
    let may_be_weighted = !is_asked && could_be_weights(rows) && (has_fractions(rows) || !rows.are_all_final());
    let ignored = if rows.are_all_final() { "" } else { ", and which states are final is ignored" };
    let hint = if may_be_weighted { "; if the fourth column holds weights, use `kind=dfa`" } else { "" };
    (may_be_weighted || !ignored.is_empty())
        .then(|| format!("the arcs have outputs, so this is read as a Mealy machine{ignored}{hint}"))
}

/// Removes the arcs that an infinite weight rules out. Gives the first line with any other weight than zero.
fn drop_weights(text: &Text, rows: &mut Rows, kind: Kind) -> Result<Option<usize>, FileError> {
    let weight_of = |arc: &ArcRow| match arc.fourth {
        Some(field) if kind == Kind::Dfa && name(field) != name(arc.input) => {
            weight(field).filter(|_| arc.weight.is_none())
        }
        _ => Some(arc.weight.unwrap_or_default()),
    };
    if let Some(arc) = rows.arcs.iter().find(|arc| weight_of(arc).is_none()) {
        let remedy = "for a Mealy machine, give an output to every arc, and leave out `kind=`";
        return Err(text.error(arc.line, "this arc has an output, which a DFA's cannot have", remedy));
    }
    rows.arcs.retain(|arc| weight_of(arc) != Some(f64::INFINITY));
    let arc_lines = rows.arcs.iter().filter(|arc| weight_of(arc) != Some(0.0)).map(|arc| arc.line);
    Ok(arc_lines.chain(rows.finals().filter(|row| row.weight != 0.0).map(|row| row.line)).min())
}

/// Removes a Moore machine's last arcs and the final state that they lead to, and gives each state's class.
fn take_classes<'a>(text: &Text, rows: &mut Rows<'a>) -> Result<BTreeMap<u64, Cow<'a, str>>, FileError> {
    let mut classes = BTreeMap::new();
    for arc in rows.arcs.extract_if(.., |arc| is_epsilon(arc.input)) {
        if classes.insert(arc.ends[0], name(arc.fourth.unwrap_or_default())).is_some() {
            let remedy = "give each state one arc with no input";
            return Err(text.error(arc.line, "this state already has a class", remedy));
        }
    }
    rows.states.retain(|state, final_row| final_row.is_none() || classes.contains_key(state));
    Ok(classes)
}

fn check_arc(text: &Text, arc: &ArcRow, kind: Kind) -> Result<(), FileError> {
    let (cause, remedy) = match (kind, arc.fourth) {
        _ if is_epsilon(arc.input) => (
            "this arc has no input, so the machine is not deterministic",
            "remove such arcs first, as fstrmepsilon and fstdeterminize do",
        ),
        _ if is_flag(arc.input) => (
            "this arc is a flag diacritic, which reads no input",
            "remove such arcs first, as hfst-eliminate-flags and foma's `eliminate flags` do",
        ),
        (_, Some(output)) if is_wildcard(output) => ("this arc may write any symbol", "name the one that it writes"),
        (Kind::Mealy, None) => ("this arc has no output", "give it one, or leave out `kind=`"),
        (Kind::Moore, Some(output)) if !is_epsilon(output) => {
            ("this arc has both an input and an output, which a Moore machine's cannot have", "leave out `kind=`")
        }
        _ => return Ok(()),
    };
    Err(text.error(arc.line, cause, remedy))
}
