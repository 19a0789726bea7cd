use std::io::{BufRead, BufReader, Write};
use std::net::TcpListener;
use std::time::Duration;

use super::*;
use crate::{LineSettings, LineSystem, SILENCE};

fn script(body: &str, settings: &LineSettings) -> LineSystem {
    LineSystem::command(&format!("sh -c {}", shlex::try_quote(body).unwrap()), settings).unwrap()
}

fn answers<const N: usize>(system: &mut LineSystem, inputs: [&str; N]) -> [String; N] {
    system.reset().unwrap();
    inputs.map(|input| system.step(input).unwrap())
}

#[test]
fn silence_and_crashes_are_outputs() {
    let body = r#"while read line; do case $line in
        quiet) ;; quit) exit 3;; crash) kill -9 $$;; bytes) printf 'a\377\r\n';; *) echo "$line";; esac; done"#;
    let mut system = script(body, &LineSettings { timeout: Duration::from_millis(700), ..LineSettings::default() });
    let heard = answers(&mut system, ["<silence>", "quiet", "bytes", "quit"]);
    assert_eq!(heard, ["\\<silence>", SILENCE, "a\\xff", "<exit 3>"]);
    assert_eq!(answers(&mut system, ["$HOME", "crash"]), ["$HOME", "<signal 9>"]);
}

#[test]
fn a_reset_line_keeps_the_program_unless_it_has_ended() {
    let settings = LineSettings { reset: Some("reset".to_owned()), greeting: 1, ..LineSettings::default() };
    let mut system = script("echo hello; while read line; do [ $line = quit ] && exit; echo $$; done", &settings);
    let [first, _] = answers(&mut system, ["who", "who"]);
    assert_eq!(answers(&mut system, ["who", "quit"]), [&first, "<exit 0>"]);
    assert_ne!(answers(&mut system, ["who"]), [first]);
}

#[test]
fn a_program_that_judges_one_string_by_its_exit_status_gives_a_dfa() {
    let mut system = script("read line; case $line in *ab) exit 0;; *) exit 1;; esac", &LineSettings::default());
    let settings = Settings { patience: Some(40), extra_states: Some(0), ..Settings::default() };
    let target = automata::from_regex("[ab]*ab", None).unwrap();
    assert!(are_equivalent(&learn(&mut system, target.signature(), &settings).machine, &target));
}

#[test]
fn a_service_is_learned_with_its_closed_connection() {
    let listener = TcpListener::bind("127.0.0.1:0").unwrap();
    let address = listener.local_addr().unwrap().to_string();
    std::thread::spawn(move || {
        for mut stream in listener.incoming().flatten() {
            let lines = BufReader::new(stream.try_clone().unwrap()).lines().map_while(Result::ok);
            for (count, _) in lines.take_while(|line| line != "bye").enumerate() {
                let _ = stream.write_all(format!("{}\n", count % 2).as_bytes());
            }
        }
    });
    let settings = LineSettings { timeout: Duration::from_secs(10), ..LineSettings::default() };
    let mut system = LineSystem::connect(&address, &settings).unwrap();
    let learned =
        learn(&mut system, &mealy(&["ping", "bye"]), &Settings { patience: Some(100), ..Settings::default() });
    assert_eq!(learned.states, 3);
    assert_eq!(learned.machine.signature().outputs().names(), ["0", "1", "<closed>"]);
}

#[test]
fn a_program_that_cannot_be_asked_is_an_error() {
    let error = |command| {
        let mut system = LineSystem::command(command, &LineSettings::default()).unwrap();
        Probe::new([&mut system], &Settings::default()).learn(&mealy(&["a"])).unwrap_err().to_string()
    };
    assert!(error("./no-such-program").contains("cannot start"));
    assert!(error("false").contains("<exit 1> for every input"));

    let mut flood = script("exec yes", &LineSettings::default());
    flood.reset().unwrap();
    let stopped =
        (0..10_000).find_map(|_| flood.step("a").inspect(|_| std::thread::sleep(Duration::from_millis(1))).err());
    assert!(stopped.unwrap().cause.contains("unasked"));
}
