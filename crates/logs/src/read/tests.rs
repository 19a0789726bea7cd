use std::io::{Cursor, Write};

use super::{ReadOptions, Source};
use crate::tests::learned;
use crate::{Log, Model};

const EVENTS: &str = "id,event\n7,open\n8,open\n7,read\n7,close\n8,close\n";
const TRACES: [&str; 2] = ["7: open read close", "8: open close"];

fn try_read(content: impl AsRef<[u8]>, options: &ReadOptions, model: Option<&Model>) -> Result<(Log, String), String> {
    let source = Source::new("log", Cursor::new(content.as_ref().to_vec()), Default::default());
    let (log, warnings) = source.and_then(|source| source.read(options, model)).map_err(|error| error.to_string())?;
    Ok((log, warnings.iter().map(|warning| format!("{warning}\n")).collect()))
}

fn listed(log: &Log) -> Vec<String> {
    (0..log.len()).map(|position| format!("{}: {}", log.id(position), log.spell(position))).collect()
}

fn read(content: impl AsRef<[u8]>, options: &ReadOptions) -> Vec<String> {
    listed(&try_read(content, options, None).unwrap().0)
}

fn refusal(content: impl AsRef<[u8]>, options: &ReadOptions) -> String {
    try_read(content, options, None).unwrap_err()
}

fn by_pattern(pattern: &str) -> ReadOptions {
    ReadOptions { pattern: Some(pattern.to_owned()), ..ReadOptions::default() }
}

fn gzipped(content: &str) -> Vec<u8> {
    let mut packer = flate2::write::GzEncoder::new(Vec::new(), flate2::Compression::fast());
    packer.write_all(content.as_bytes()).unwrap();
    packer.finish().unwrap()
}

#[test]
fn one_log_reads_alike_however_it_is_saved() {
    let each_row = |change: fn(&str, &str) -> String| -> String {
        EVENTS
            .lines()
            .skip(1)
            .map(|row| row.split_once(',').unwrap())
            .map(|(id, event)| change(id, event) + "\n")
            .collect()
    };
    let files = [
        EVENTS.to_owned(),
        format!("\u{feff}{}", EVENTS.replace('\n', "\r\n")),
        EVENTS.replace(',', ";").replace("id;event", "Case ID;Activity"),
        EVENTS.replace(',', "\t").replace("id\tevent", "case:concept:name\tconcept:name"),
        format!("Sessions of Monday,\n,\n{EVENTS},\n\n"),
        format!("event,note,SESSION\n{}", each_row(|id, event| format!("\"{event}\",\"a, b\", {id}"))),
        each_row(|id, event| format!(r#"{{"session": {id}, "event": "{event}", "ms": 3}}"#)),
        "id,trace\n7,open read close\n8,\"open close\"\n".to_owned(),
    ];
    for file in files {
        assert_eq!(read(&file, &ReadOptions::default()), TRACES, "{file}");
        assert_eq!(read(gzipped(&file), &ReadOptions::default()), TRACES, "{file}");
    }
    let raw = each_row(|id, event| format!("12:00:01 [user {id}] {event} ok"));
    assert_eq!(read(raw, &by_pattern(r"user (?P<id>\d+)\] (?P<event>\w+)")), TRACES);
}

#[test]
fn xes_gives_only_the_names_of_its_events() {
    let file = include_str!("../../../../tests/cases/nested.xes");
    let expected = [r#"job 1: "Book in" "Strip & clean" "Strip & clean""#, "job 2: ", r#"3: "Book in" "Hand back""#];
    assert_eq!(read(gzipped(file), &ReadOptions::default()), expected);
    let with_lifecycle = read(file, &ReadOptions { lifecycle: true, ..ReadOptions::default() });
    assert!(with_lifecycle[0].ends_with(r#""Strip & clean+start" "Strip & clean+complete""#));
    let cut_off = file.lines().take(14).collect::<Vec<_>>().join("\n");
    assert!(refusal(cut_off, &ReadOptions::default()).starts_with("log:14: this is not sound XML"));
}

#[test]
fn traces_are_sorted_stably_by_numbers_or_dates() {
    let options = ReadOptions { order_column: Some("at".into()), ..ReadOptions::default() };
    let file = |[first, second, third]: [&str; 3]| format!("id;event;at\n1;c;{third}\n1;a;{first}\n1;b;{second}\n");
    for keys in [
        ["9", "9", "10"],
        ["-1.5", "-1.25", "1e3"],
        ["1700000000000000001", "1700000000000000002", "1700000000000000003"],
        ["2026-03-29T03:00:00+02:00", "2026-03-29T02:30:00+01:00", "2026-03-29 02:00:00Z"],
        ["2/1/2026 9:00", "1/2/2026 9:00", "13/2/2026 9:00"],
        ["1/2/2026", "2/1/2026", "2/13/2026"],
        ["Jan 31 23:59:59", "Feb 1 00:00:00", "Apr 1 00:00:00"],
    ] {
        assert_eq!(read(file(keys), &options), ["1: a b c"], "{keys:?}");
    }
    let ambiguous = refusal(file(["1/2/2026", "2/1/2026", "3/3/2026"]), &options);
    assert!(ambiguous.starts_with("log:3: the date \"1/2/2026\" is ambiguous"), "{ambiguous}");
    assert!(refusal(file(["1", "soon", "3"]), &options).starts_with("log:4: \"soon\" is neither"));
}

#[test]
fn bad_input_names_its_line_and_nothing_is_dropped_in_silence() {
    let plain = &ReadOptions::default();
    assert!(refusal(format!("{EVENTS}9\n"), plain).starts_with("log:7: this row has 1 of"));
    assert!(refusal(format!("{EVENTS}9,a,b\n"), plain).starts_with("log:7: this row has 3 cells"));
    assert!(refusal("{\"id\":1,\"event\":\"a\"}\n{\"id\":\n", plain).starts_with("log:2: this is not a JSON object"));
    assert!(refusal("user,verb\n1,a\n2,b\n", plain).contains("`id_column=` and `event_column=`"));
    assert!(refusal(&gzipped(&EVENTS.repeat(50))[..30], plain).contains("cut off"));
    assert!(refusal("a\n", &by_pattern(r"(\d+)")).contains("no group named id"));
    assert!(refusal("a\n", &by_pattern(r"(?<id>\d+)")).starts_with("log:1: no line matched"));
    let warnings = |file: &str, options| try_read(file, options, None).unwrap().1;
    assert!(warnings(&format!("{EVENTS},lost\n"), plain).starts_with("log:7: 1 row had no id"));
    assert!(warnings("1 a\nboot\nboot\n", &by_pattern(r"(?<id>\d+)")).starts_with("log:2: 2 lines matched no id"));
}

#[test]
fn templates_blank_what_varies_and_the_model_keeps_them() {
    let session = |number: usize| {
        let name = ["ann", "bob", "eve", "joe", "kim"][number % 5];
        format!("Mar 3 s{number} login by {name} from 10.0.0.{number}\nMar 4 s{number} sent bytes={number}0 to disk\n")
    };
    let (log, _) =
        try_read((0..50).map(session).collect::<String>(), &by_pattern(r" (?<id>s\d+) (?<message>.*)"), None).unwrap();
    assert_eq!(log.alphabet().sorted().names(), ["login by <*> from <*>", "sent bytes=<*> to disk"]);
    let tomorrow = "Apr 1 s1 login by zoe from ::1\nApr 1 s1 disk is on fire\n";
    let (today, _) = try_read(tomorrow, &ReadOptions::default(), Some(&learned(&log))).unwrap();
    assert_eq!(listed(&today), [r#"s1: "login by <*> from <*>" "disk is on fire""#]);
}
