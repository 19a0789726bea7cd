//! The functions that `-o` writes are compiled and run, and must answer as `predict` does.

use std::process::Command;

use automata::generate::{random_machine, random_words};
use automata::{Kind, Machine, Signature, StateId, Transitions, as_word};
use base::{Alphabet, seeded};
use serde_json::Value;

use crate::harness::{Folder, Run, say_skipped};

const CHARACTERS: [&str; 9] = ["a", "\"", "\\", "?", " ", "é", "щ", "😀", "\u{202e}"];
const WORDS: [&str; 9] = ["open", "op", "\"\"\"", "*/", "??/", "{x}%s", "a b", "\\", "é1\n"];
const UNKNOWN: &str = "ö";

/// A machine, some strings, and what `predict` says of each: its outputs in hexadecimal, with `-` for none.
struct Case {
    kind: Kind,
    takes_text: bool,
    strings: Vec<Vec<&'static str>>,
    answers: String,
}

fn hexadecimal(text: &str) -> String {
    text.bytes().map(|byte| format!("{byte:02x}")).collect()
}

/// Writes `mN.py`, `mN.rs` and `mN.c` for a machine with a few missing arcs.
fn case(folder: &Folder, number: usize) -> Case {
    let (kind, takes_text, seed) = ([Kind::Dfa, Kind::Moore, Kind::Mealy][number % 3], number < 3, number as u64);
    let inputs = if takes_text { CHARACTERS } else { WORDS };
    let signature = Signature::new(kind, Alphabet::new(inputs).unwrap(), Alphabet::new(WORDS).unwrap());
    // Past 255 states, the table needs wider integers.
    let whole = random_machine(&signature, [5, 256][number % 2], &mut seeded(seed, &[])).unwrap();
    let next = |from: StateId, on| whole.next(from, on).filter(|to| from.index() + to.index() != on.index());
    let machine = Machine::new(signature, Transitions::from_fn(whole.state_count(), 9, next), whole.outputs().to_vec());
    automata::save_machine(&machine.unwrap(), &folder.path("m.json")).unwrap();
    folder.run(&format!("convert m.json -o m{number}.py -o m{number}.rs -o m{number}.c")).succeeds();

    let name = |symbol: &base::Symbol| inputs.get(symbol.index()).copied().unwrap_or(UNKNOWN);
    let strings: Vec<Vec<_>> =
        random_words(10, 0..=5, seeded(seed, &[1])).take(60).map(|it| it.iter().map(name).collect()).collect();
    let spelled = |names: &Vec<&str>| {
        if takes_text { names.concat() } else { Vec::from_iter(names.iter().map(|it| as_word(it))).join(" ") }
    };
    let predictions =
        folder.pipe(&(Vec::from_iter(strings.iter().map(spelled)).join("\n") + "\n"), "predict m.json --json").json();
    let line = |prediction: &Value| {
        let outputs = prediction["outputs"].as_array().cloned().unwrap_or_else(|| vec![prediction["label"].clone()]);
        outputs.iter().map(|output| output.as_str().map_or("-".to_owned(), hexadecimal) + " ").collect::<String>()
            + "\n"
    };
    let answers = predictions["predictions"].as_array().unwrap().iter().map(line).collect();
    Case { kind, takes_text, strings, answers }
}

/// Writes `main` from a statement for each string, runs `commands`, and holds the last one's output to the answers.
fn check(main: &str, program: impl Fn(&[Case]) -> String, commands: &[&str]) {
    let folder = Folder::new();
    let cases: Vec<Case> = (0..6).map(|number| case(&folder, number)).collect();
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
            Kind::Dfa => format!("show([str(int({call}))])"),
            Kind::Moore => format!("show([{call}])"),
            Kind::Mealy => format!("show({call})"),
        }
    };
    let head = "import m0, m1, m2, m3, m4, m5\nassert m5.predict('open op') == m5.predict(['open', 'op'])\n\
                def show(outputs): print(''.join(('-' if it is None else it.encode().hex()) + ' ' for it in outputs))\n";
    check("main.py", |cases| head.to_owned() + &each(cases, statement), &["python3 -W error main.py"]);
}

#[test]
fn rust_agrees_with_predict() {
    let statement = |number, case: &Case, names: &[&str]| {
        let argument = if case.takes_text { format!("{:?}", names.concat()) } else { format!("&{names:?}") };
        let call = format!("m{number}::predict({argument})");
        match case.kind {
            Kind::Dfa => format!("show(&[Some([\"0\", \"1\"][{call} as usize])]);"),
            Kind::Moore => format!("show(&[{call}]);"),
            Kind::Mealy => format!("show(&{call});"),
        }
    };
    let head = r#"mod m0; mod m1; mod m2; mod m3; mod m4; mod m5;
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
            Kind::Dfa => format!("said[0] = m{number}({arguments}) ? \"1\" : \"0\"; show(1);"),
            Kind::Moore => format!("said[0] = m{number}({arguments}); show(1);"),
            Kind::Mealy => format!("show(m{number}({arguments}, said));"),
        }
    };
    let head = r#"#include <stdio.h>
        typedef const char *S;
        int m0(S), m3(const S *, size_t); S m1(S), m4(const S *, size_t); size_t m2(S, S *), m5(const S *, size_t, S *);
        S said[9];
        void show(size_t count) {
            for (size_t at = 0; at < count; at++) {
                for (S it = said[at]; it && *it; it++) printf("%02x", (unsigned char)*it);
                printf(said[at] ? " " : "- ");
            }
            puts("");
        }"#;
    let compile =
        (0..6).map(|number| format!("cc -std=c99 -Wall -Wextra -pedantic -Werror -Dpredict=m{number} -c m{number}.c"));
    let commands: Vec<String> =
        compile.chain(["cc main.c m0.o m1.o m2.o m3.o m4.o m5.o -o main", "./main"].map(String::from)).collect();
    let program = |cases: &[Case]| format!("{head}\nint main(void) {{\n{}}}", each(cases, statement));
    check("main.c", program, &Vec::from_iter(commands.iter().map(String::as_str)));
}
