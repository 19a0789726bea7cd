//! AT&T text, as OpenFst's `fstcompile` reads it and `fstprint` writes it.
//!
//! A DFA is an acceptor, written with each symbol twice. A Mealy machine is a transducer whose states are all final.
//! A Moore machine is a transducer that is silent until a last arc, with no input, gives the class.

use std::collections::BTreeMap;

use base::att::{Row, is_epsilon, name as unescaped, symbol_table};
use base::{FileError, Text, Warning};

use super::draft::{Draft, DraftState};
use crate::{ACCEPT, Kind, Machine};

pub fn write(machine: &Machine) -> String {
    let (inputs, outputs) = (machine.signature().inputs(), machine.signature().outputs());
    let transitions = machine.transitions();
    let step_output = |state, input| match machine.kind() {
        Kind::Dfa => Some(inputs.name(input)),
        Kind::Mealy => {
            machine.arc_output(state, input).map(|output| outputs.name(output)).filter(|name| !name.is_empty())
        }
        Kind::Moore => None,
    };
    // A Mealy machine that only echoes would read back as a DFA, so its final states spell out their weight.
    let echoes = machine.kind() == Kind::Mealy
        && transitions.arcs().all(|(from, input, _)| step_output(from, input) == Some(inputs.name(input)));
    let mut text = String::new();
    let mut add = |row: Row| text += &row.to_string();
    for state in std::iter::once(machine.start()).chain(transitions.states().filter(|&state| state != machine.start()))
    {
        let (from, mut has_arcs) = (state.index(), false);
        for (input, to) in inputs.symbols().filter_map(|input| Some((input, machine.next(state, input)?.index()))) {
            add(Row::Arc { from, to, input: Some(inputs.name(input)), output: step_output(state, input) });
            has_arcs = true;
        }
        match (machine.kind(), machine.state_output(state)) {
            (Kind::Moore, Some(class)) => {
                add(Row::Arc { from, to: machine.state_count(), input: None, output: Some(outputs.name(class)) })
            }
            _ if echoes => add(Row::Weighted(from, 0.0)),
            (Kind::Mealy, _) | (_, Some(ACCEPT)) => add(Row::Final(from)),
            _ if !has_arcs => add(Row::Weighted(from, f64::INFINITY)),
            _ => {}
        }
    }
    if machine.kind() == Kind::Moore {
        add(Row::Final(machine.state_count()));
    }
    text
}

/// The tables of input and of output symbols.
pub fn symbol_tables(machine: &Machine) -> [String; 2] {
    let (inputs, outputs) = (machine.signature().inputs(), machine.signature().outputs());
    [inputs, if machine.kind() == Kind::Dfa { inputs } else { outputs }].map(symbol_table)
}

struct ArcRow<'a> {
    line: usize,
    ends: [u64; 2],
    input: &'a str,
    output: Option<&'a str>,
    weight: Option<&'a str>,
}

/// A file's rows, before their meaning is known.
#[derive(Default)]
struct Rows<'a> {
    start: u64,
    arcs: Vec<ArcRow<'a>>,
    /// Whether each state is final.
    states: BTreeMap<u64, bool>,
    has_final_weights: bool,
    first_weighted_line: Option<usize>,
}

impl<'a> Rows<'a> {
    fn parse(text: &'a Text) -> Result<Self, FileError> {
        let mut rows = Self::default();
        for (line, row) in text.filled_lines() {
            let malformed = || {
                let remedy = "write SOURCE TARGET INPUT [OUTPUT] for an arc and STATE for a final state, with numbers \
                              for states; if this file is a sample, check the order of the arguments";
                text.error(line, "this is not a line of AT&T text", remedy)
            };
            let number = |field: &str| field.parse::<u64>().map_err(|_| malformed());
            let fields: Vec<&str> = row.split_whitespace().take(6).collect();
            let from = number(fields[0])?;
            if rows.states.is_empty() {
                rows.start = from;
            }
            let is_final = rows.states.entry(from).or_default();
            let weight = match fields[1..] {
                [] | [_] => {
                    let weight =
                        fields.get(1).map_or(Ok(0.0), |weight| weight.parse::<f64>().map_err(|_| malformed()))?;
                    *is_final = weight != f64::INFINITY;
                    rows.has_final_weights |= *is_final && fields.len() == 2;
                    if *is_final { weight } else { 0.0 }
                }
                [to, input, ref rest @ ..] if rest.len() <= 2 => {
                    let ends = [from, number(to)?];
                    rows.states.entry(ends[1]).or_default();
                    rows.arcs.push(ArcRow {
                        line,
                        ends,
                        input,
                        output: rest.first().copied(),
                        weight: rest.get(1).copied(),
                    });
                    rest.get(1).map_or(Ok(0.0), |weight| weight.parse::<f64>().map_err(|_| malformed()))?
                }
                _ => return Err(malformed()),
            };
            rows.first_weighted_line = rows.first_weighted_line.or((weight != 0.0).then_some(line));
        }
        Ok(rows)
    }

    fn kind(&self) -> Kind {
        let is_silent = |arc: &ArcRow| arc.output.is_some_and(|output| is_epsilon(output) != is_epsilon(arc.input));
        let echoes = self.arcs.iter().all(|arc| arc.output.is_none_or(|output| output == arc.input));
        let is_marked = self.has_final_weights
            && self.states.values().all(|&is_final| is_final)
            && self.arcs.iter().all(|arc| arc.output.is_some() && arc.weight.is_none());
        if self.arcs.iter().all(is_silent) && self.arcs.iter().any(|arc| is_epsilon(arc.input)) {
            Kind::Moore
        } else if (echoes && !is_marked) || self.arcs.iter().any(|arc| arc.output.is_none()) {
            Kind::Dfa
        } else {
            Kind::Mealy
        }
    }
}

pub fn read(text: &Text, kind: Option<Kind>) -> Result<(Machine, Vec<Warning>), FileError> {
    let mut rows = Rows::parse(text)?;
    let kind = kind.unwrap_or_else(|| rows.kind());
    let mut classes = BTreeMap::new();
    if kind == Kind::Moore {
        for arc in rows.arcs.extract_if(.., |arc| is_epsilon(arc.input)) {
            if classes.insert(arc.ends[0], unescaped(arc.output.unwrap_or_default())).is_some() {
                return Err(text.error(
                    arc.line,
                    "this state already has a class",
                    "give each state one arc with no input",
                ));
            }
        }
        rows.states.retain(|state, is_final| !*is_final || classes.contains_key(state));
    }
    let numbers: Vec<u64> = rows.states.keys().copied().collect();
    let no_class = |state| {
        text.file_error(
            format!("state {state} has no class"),
            "give each state one arc with no input, whose output is its class",
        )
    };
    let position = |state: u64| numbers.binary_search(&state).map_err(|_| no_class(state));
    let mut draft = Draft::new(text);
    for arc in &rows.arcs {
        if is_epsilon(arc.input) {
            let remedy = "remove such arcs first, as fstrmepsilon and fstdeterminize do";
            return Err(text.error(arc.line, "this arc has no input, so the machine is not deterministic", remedy));
        }
        if kind == Kind::Dfa
            && let Some(field) = arc.output.filter(|&field| field != arc.input)
        {
            let remedy = "give an output to all arcs or to none";
            field
                .parse::<f64>()
                .map_err(|_| text.error(arc.line, "this arc has an output, and others have none", remedy))?;
            rows.first_weighted_line.get_or_insert(arc.line);
        }
        let output = arc.output.filter(|_| kind == Kind::Mealy).map(unescaped);
        draft.arc(
            arc.line,
            [position(arc.ends[0])?, position(arc.ends[1])?],
            &unescaped(arc.input),
            output.as_deref(),
            false,
        )?;
    }
    let states = rows.states.iter().map(|(&state, &is_final)| {
        let output = match kind {
            Kind::Dfa => Some(u8::from(is_final).to_string()),
            Kind::Moore => Some(classes.get(&state).ok_or_else(|| no_class(state))?.to_string()),
            Kind::Mealy => None,
        };
        Ok(DraftState { name: format!("s{state}"), output })
    });
    let machine = draft.finish(kind, states.collect::<Result<_, FileError>>()?, position(rows.start)?)?;
    let mut warnings = Vec::from_iter(rows.first_weighted_line.map(|line| text.warning(line, "weights are ignored")));
    if kind == Kind::Mealy && rows.states.values().any(|is_final| !is_final) {
        let message =
            "the arcs have outputs, so this is read as a Mealy machine, and which states are final is ignored";
        warnings.push(Warning::new(text.name(), None, message));
    }
    Ok((machine, warnings))
}
