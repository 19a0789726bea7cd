//! The functions that `-o` writes are compiled and run, and must answer as `predict` does.

use std::process::Command;

use automata::generate::{random_machine, random_words};
use automata::{Kind, Machine, Signature, StateId, Transducer, TransducerArc, TransducerState, Transitions, as_word};
use base::{Alphabet, Split, seeded};
use serde_json::Value;

use crate::harness::{Folder, Run, say_skipped};

const CHARACTERS: [&str; 9] = ["a", "\"", "\\", "?", " ", "é", "щ", "😀", "\u{202e}"];
const WORDS: [&str; 9] = ["open", "op", "\"\"\"", "*/", "??/", "{x}%s", "a b", "\\", "é1\n"];
const UNKNOWN: &str = "ö";

/// A machine, some strings, and what `predict` says of each: its outputs in hexadecimal, with `-` for none.
struct Case {
    /// None is a transducer.
    kind: Option<Kind>,
    takes_text: bool,
    strings: Vec<Vec<&'static str>>,
    answers: String,
}

fn hexadecimal(text: &str) -> String {
    text.bytes().map(|byte| format!("{byte:02x}")).collect()
}

fn write_machine(folder: &Folder, kind: Kind, inputs: Alphabet, seed: u64) {
    let signature = Signature::new(kind, inputs, Alphabet::new(WORDS).unwrap());
    // Past 255 states, the table needs wider integers.
    let whole = random_machine(&signature, [5, 256][seed as usize % 2], &mut seeded(seed, &[])).unwrap();
    let next = |from: StateId, on| whole.next(from, on).filter(|to| from.index() + to.index() != on.index());
    let machine = Machine::new(signature, Transitions::from_fn(whole.state_count(), 9, next), whole.outputs().to_vec());
    automata::save_machine(&machine.unwrap(), &folder.path("m.json")).unwrap();
}

fn write_transducer(folder: &Folder, inputs: Alphabet, split: Split) {
    let (width, mut outputs) = (inputs.len(), random_words(inputs.len(), 0..=2, seeded(0, &[])));
    let state = |own: usize| {
        let arc = |(input, writes)| TransducerArc { to: StateId::new((own + input) % 3), writes, is_guess: false };
        TransducerState {
            arcs: outputs.by_ref().take(width).enumerate().map(arc).collect(),
            ending: outputs.next().unwrap(),
        }
    };
    let transducer = Transducer::new((inputs.clone(), split), (inputs, split), (0..3).map(state).collect());
    folder.write("m.json", transducer.unwrap().to_json());
}

/// Writes `mN.py`, `mN.rs` and `mN.c` for a machine with a few missing arcs, or for a transducer.
fn case(folder: &Folder, number: usize) -> Case {
    let kind = (number < 6).then(|| [Kind::Dfa, Kind::Moore, Kind::Mealy][number % 3]);
    let (takes_text, seed) = (number < 3 || number == 6, number as u64);
    // A transducer's words cannot hold spaces.
    let inputs = if takes_text {
        &CHARACTERS[..]
    } else if kind.is_some() {
        &WORDS
    } else {
        &WORDS[..6]
    };
    let alphabet = Alphabet::new(inputs).unwrap();
    match kind {
        Some(kind) => write_machine(folder, kind, alphabet, seed),
        None => write_transducer(folder, alphabet, if takes_text { Split::Chars } else { Split::Words }),
    }
    folder.run(&format!("convert m.json -o m{number}.py -o m{number}.rs -o m{number}.c")).succeeds();

    let name = |symbol: &base::Symbol| inputs.get(symbol.index()).copied().unwrap_or(UNKNOWN);
    let strings: Vec<Vec<_>> = random_words(inputs.len() + 1, 0..=5, seeded(seed, &[1]))
        .take(60)
        .map(|it| it.iter().map(name).collect())
        .collect();
    let spelled = |names: &Vec<&str>| {
        if takes_text {
            names.concat()
        } else {
            Vec::from_iter(names.iter().map(|&it| if kind.is_some() { as_word(it) } else { it.into() })).join(" ")
        }
    };
    let predictions =
        folder.pipe(&(Vec::from_iter(strings.iter().map(spelled)).join("\n") + "\n"), "predict m.json --json").json();
    let line = |prediction: &Value| {
        let outputs = prediction["outputs"]
            .as_array()
            .cloned()
            .unwrap_or_else(|| vec![prediction[if kind.is_some() { "label" } else { "output" }].clone()]);
        outputs.iter().map(|output| output.as_str().map_or("-".to_owned(), hexadecimal) + " ").collect::<String>()
            + "\n"
    };
    let answers = predictions["predictions"].as_array().unwrap().iter().map(line).collect();
    Case { kind, takes_text, strings, answers }
}

/// Writes `main` from a statement for each string, runs `commands`, and holds the last one's output to the answers.
fn check(main: &str, program: impl Fn(&[Case]) -> String, commands: &[&str]) {
    let folder = Folder::new();
    let cases: Vec<Case> = (0..8).map(|number| case(&folder, number)).collect();
    folder.write(main, program(&cases));
    let mut printed = String::new();
    for command in commands {
        let words: Vec<&str> = command.split(' ').collect();
        let program = words[0].strip_prefix("./").map_or(words[0].into(), |name| folder.path(name));
        let Ok(output) = Command::new(program).args(&words[1..]).current_dir(folder.path("")).output() else {
            return say_skipped(&format!("cannot run {}", words[0]));
        };
        printed = Run::from(output).succeeds().stdout;
    }
    assert_eq!(printed, cases.iter().map(|case| &*case.answers).collect::<String>());
}

fn each(cases: &[Case], statement: impl Fn(usize, &Case, &[&str]) -> String) -> String {
    let of_case = |(number, case): (usize, &Case)| {
        case.strings.iter().map(|it| statement(number, case, it) + "\n").collect::<String>()
    };
    cases.iter().enumerate().map(of_case).collect()
}

#[test]
fn python_agrees_with_predict() {
    let statement = |number, case: &Case, names: &[&str]| {
        let argument = if case.takes_text { Value::from(names.concat()) } else { Value::from(names) };
        let call = format!("m{number}.predict({argument})");
        match case.kind {
            Some(Kind::Dfa) => format!("show([str(int({call}))])"),
            Some(Kind::Moore) | None => format!("show([{call}])"),
            Some(Kind::Mealy) => format!("show({call})"),
        }
    };
    let head = "import m0, m1, m2, m3, m4, m5, m6, m7\nassert m5.predict('open op') == m5.predict(['open', 'op'])\n\
                def show(outputs): print(''.join(('-' if it is None else it.encode().hex()) + ' ' for it in outputs))\n";
    check("main.py", |cases| head.to_owned() + &each(cases, statement), &["python3 -W error main.py"]);
}

#[test]
fn rust_agrees_with_predict() {
    let statement = |number, case: &Case, names: &[&str]| {
        let argument = if case.takes_text { format!("{:?}", names.concat()) } else { format!("&{names:?}") };
        let call = format!("m{number}::predict({argument})");
        match case.kind {
            Some(Kind::Dfa) => format!("show(&[Some([\"0\", \"1\"][{call} as usize])]);"),
            Some(Kind::Moore) => format!("show(&[{call}]);"),
            Some(Kind::Mealy) => format!("show(&{call});"),
            None => format!("show(&[{call}.as_deref()]);"),
        }
    };
    let head = r#"mod m0; mod m1; mod m2; mod m3; mod m4; mod m5; mod m6; mod m7;
        fn show(outputs: &[Option<&str>]) {
            for it in outputs { print!("{} ", it.map_or("-".to_owned(), |it| it.bytes().map(|it| format!("{it:02x}")).collect())) }
            println!()
        }"#;
    let program = |cases: &[Case]| format!("{head}\nfn main() {{\n{}}}", each(cases, statement));
    check("main.rs", program, &["rustc --edition 2021 -D warnings main.rs", "./main"]);
}

#[test]
fn c_agrees_with_predict() {
    let literal = |name: &str| format!("\"{}\"", name.bytes().map(|byte| format!("\\{byte:03o}")).collect::<String>());
    let statement = |number, case: &Case, names: &[&str]| {
        let list: String = names.iter().map(|name| literal(name) + ", ").collect();
        let arguments = if case.takes_text {
            literal(&names.concat())
        } else {
            format!("(const char *[]){{{list}0}}, {}", names.len())
        };
        match case.kind {
            Some(Kind::Dfa) => format!("said[0] = m{number}({arguments}) ? \"1\" : \"0\"; show(1);"),
            Some(Kind::Moore) => format!("said[0] = m{number}({arguments}); show(1);"),
            Some(Kind::Mealy) => format!("show(m{number}({arguments}, said));"),
            None => format!("said[0] = m{number}({arguments}, text, 99) < 0 ? 0 : text; show(1);"),
        }
    };
    let head = r#"#include <stdio.h>
        typedef const char *S;
        int m0(S), m3(const S *, size_t); S m1(S), m4(const S *, size_t); size_t m2(S, S *), m5(const S *, size_t, S *);
        long m6(S, char *, size_t), m7(const S *, size_t, char *, size_t);
        S said[9];
        char text[99];
        void show(size_t count) {
            for (size_t at = 0; at < count; at++) {
                for (S it = said[at]; it && *it; it++) printf("%02x", (unsigned char)*it);
                printf(said[at] ? " " : "- ");
            }
            puts("");
        }"#;
    let compile =
        (0..8).map(|number| format!("cc -std=c99 -Wall -Wextra -pedantic -Werror -Dpredict=m{number} -c m{number}.c"));
    let commands: Vec<String> = compile
        .chain(["cc main.c m0.o m1.o m2.o m3.o m4.o m5.o m6.o m7.o -o main", "./main"].map(String::from))
        .collect();
    let program = |cases: &[Case]| format!("{head}\nint main(void) {{\n{}}}", each(cases, statement));
    check("main.c", program, &Vec::from_iter(commands.iter().map(String::as_str)));
}
