//! Our own form: versioned JSON with a line for each state. It is also how a machine serialises.

use base::stored::Format;
use base::{Alphabet, FileError, Split, Symbol, Text};
use serde::de::{Error, IgnoredAny};
use serde::{Deserialize, Deserializer, Serialize, Serializer};

use crate::{ACCEPT, Kind, Machine, REJECT, Signature, StateId, Transitions};

const NAME: &str = "fsmith-machine";
const VERSION: u32 = 1;

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct Stored<States = Vec<State>> {
    #[serde(rename = "format", default, skip_serializing)]
    _format: IgnoredAny,
    #[serde(rename = "version", default, skip_serializing)]
    _version: IgnoredAny,
    kind: Kind,
    #[serde(default)]
    symbols: Split,
    inputs: Alphabet,
    #[serde(default)]
    outputs: Alphabet,
    start: u32,
    states: States,
}

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct State {
    name: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    accepting: Option<bool>,
    #[serde(skip_serializing_if = "Option::is_none")]
    output: Option<String>,
    next: Vec<Option<u32>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    outputs: Option<Vec<Option<String>>>,
    /// The inputs whose arcs are guesses.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    guessed: Vec<String>,
}

impl State {
    fn of(machine: &Machine, state: StateId) -> Self {
        let (signature, kind) = (machine.signature(), machine.kind());
        let inputs = signature.inputs().symbols();
        let named = |output: Option<Symbol>| output.map(|output| signature.outputs().name(output).to_owned());
        let guessed = inputs.clone().filter(|&input| machine.is_guess(state, input));
        Self {
            name: Some(machine.state_name(state)),
            accepting: (kind == Kind::Dfa).then(|| machine.state_output(state) == Some(ACCEPT)),
            output: named(machine.state_output(state).filter(|_| kind == Kind::Moore)),
            next: inputs.clone().map(|input| Some(machine.next(state, input)?.index() as u32)).collect(),
            outputs: (kind == Kind::Mealy)
                .then(|| inputs.map(|input| named(machine.arc_output(state, input))).collect()),
            guessed: guessed.map(|input| signature.inputs().name(input).to_owned()).collect(),
        }
    }

    /// Appends this state's part of a machine's outputs, and checks all that its constructor does not.
    fn add_outputs(&self, signature: &Signature, states: usize, outputs: &mut Vec<Symbol>) -> Result<(), String> {
        let width = signature.inputs().len();
        if self.next.len() != width || self.outputs.as_ref().is_some_and(|outputs| outputs.len() != width) {
            return Err(format!("each list needs one entry for each of the {width} inputs"));
        }
        if let Some(target) = self.next.iter().flatten().find(|&&target| target as usize >= states) {
            return Err(format!("an arc leads to state {target}, but there are only {states} states"));
        }
        let output =
            |name: &String| signature.outputs().get(name).ok_or_else(|| format!("{name:?} is not among the `outputs`"));
        match (signature.kind(), self.accepting, &self.output, &self.outputs) {
            (Kind::Dfa, Some(accepting), None, None) => outputs.push(if accepting { ACCEPT } else { REJECT }),
            (Kind::Moore, None, Some(name), None) => outputs.push(output(name)?),
            (Kind::Mealy, None, None, Some(names)) => {
                for (name, target) in names.iter().zip(&self.next) {
                    outputs.push(match (name, target) {
                        (Some(name), Some(_)) => output(name)?,
                        (None, None) => Symbol::default(),
                        _ => return Err("`next` and `outputs` must be null in the same places".to_owned()),
                    });
                }
            }
            _ => {
                return Err(
                    "a DFA's state has `accepting`, a Moore machine's `output`, a Mealy machine's `outputs`".to_owned()
                );
            }
        }
        Ok(())
    }
}

impl Stored {
    fn into_machine(self) -> Result<Machine, Box<dyn std::error::Error>> {
        let signature = Signature::new(self.kind, self.inputs, self.outputs).written_as(self.symbols);
        let (states, inputs) = (self.states, signature.inputs());
        let (mut outputs, mut guessed) = (Vec::new(), rustc_hash::FxHashSet::default());
        for (number, state) in states.iter().enumerate() {
            let blame = |cause: String| format!("in state {number}, {cause}");
            state.add_outputs(&signature, states.len(), &mut outputs).map_err(blame)?;
            for name in &state.guessed {
                let input = inputs.get(name).ok_or_else(|| blame(format!("{name:?} is not among the `inputs`")))?;
                guessed.insert((StateId::new(number), input));
            }
        }
        let next = |state: StateId, input: Symbol| {
            states[state.index()].next[input.index()].map(|to| StateId::new(to as usize))
        };
        let transitions =
            Transitions::from_fn(states.len(), inputs.len(), next).starting_at(StateId::new(self.start as usize));
        let names =
            states.into_iter().enumerate().map(|(number, state)| state.name.unwrap_or_else(|| format!("s{number}")));
        let machine = Machine::new(signature, transitions, outputs)?.with_names(names.collect())?;
        Ok(machine.with_guesses(|state, input| guessed.contains(&(state, input))))
    }
}

/// Serialises one state at a time, since a list of them all is many times the size of the machine.
struct StatesOf<'a>(&'a Machine);

impl Serialize for StatesOf<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_seq(self.0.transitions().states().map(|state| State::of(self.0, state)))
    }
}

impl Serialize for Machine {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let signature = self.signature();
        let stored = Stored {
            _format: IgnoredAny,
            _version: IgnoredAny,
            kind: self.kind(),
            symbols: signature.split(),
            inputs: signature.inputs().clone(),
            outputs: signature.outputs().clone(),
            start: self.start().index() as u32,
            states: StatesOf(self),
        };
        stored.serialize(serializer)
    }
}

impl<'de> Deserialize<'de> for Machine {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        <Stored>::deserialize(deserializer)?.into_machine().map_err(D::Error::custom)
    }
}

pub fn read(text: &Text) -> Result<Machine, FileError> {
    Format::new(NAME, VERSION).from_json(text)
}

/// How the sample spelled its strings is left out, so that one sample gives one file however it was saved.
pub fn write(machine: &Machine) -> String {
    let signature = machine.signature();
    let mut keys = vec![("format", compact(NAME)), ("version", compact(VERSION)), ("kind", compact(machine.kind()))];
    keys.push(("inputs", compact(signature.inputs())));
    keys.extend((machine.kind() != Kind::Dfa).then(|| ("outputs", compact(signature.outputs()))));
    keys.push(("start", compact(machine.start().index())));
    let mut text = "{\n".to_owned();
    text.extend(keys.iter().map(|(key, value)| format!("  \"{key}\": {value},\n")));
    text += "  \"states\": [";
    for state in machine.transitions().states() {
        text.extend([if state.index() == 0 { "\n    " } else { ",\n    " }, &compact(State::of(machine, state))]);
    }
    text + "\n  ]\n}\n"
}

fn compact(value: impl Serialize) -> String {
    serde_json::to_string(&value).expect("names, numbers and lists of them are always JSON")
}
