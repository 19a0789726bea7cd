//! Sample files as people save them, and the limits on their size.

use crate::harness::{Folder, outside_data};

fn utf16(text: &str) -> Vec<u8> {
    format!("\u{feff}{text}").encode_utf16().flat_map(u16::to_le_bytes).collect()
}

#[test]
fn one_sample_gives_one_machine_however_it_is_saved() {
    let folder = Folder::new();
    let saved_as =
        |form: &str| folder.run(&format!("generate --tomita 4 --all --max-length 6 --format {form}")).succeeds().stdout;
    let csv = saved_as("csv");
    let each_row = |change: fn(&str, &str) -> String| -> String {
        csv.lines()
            .map(|row| row.split_once(',').unwrap())
            .map(|(string, label)| change(string, label) + "\n")
            .collect()
    };
    let mut files: Vec<Vec<u8>> =
        ["tsv", "abbadingo", "stamina", "flexfringe"].map(|form| saved_as(form).into()).into();
    files.extend(
        [
            format!("\u{feff}{csv}"),
            csv.replace('\n', "\r\n"),
            csv.replace(',', ";"),
            format!("Test results,\n,\n{csv},\n,\n"),
            csv.replace('\n', "\n\n"),
            csv.replace("string,label\n", ""),
            csv.replace(",1", ",True").replace(",0", ",false").replace("string,label", "STRING,Label"),
            each_row(|string, label| format!("{label}, \"{string}\", note")),
        ]
        .map(String::into_bytes),
    );
    files.push(utf16(&saved_as("tsv").replace('\n', "\r\n")));
    let machine = |content: &[u8]| {
        folder
            .write("sample", content)
            .run("learn sample --method merge --rounds 1 --no-estimate -o m.json")
            .succeeds();
        folder.read("m.json")
    };
    let expected = machine(csv.as_bytes());
    assert_eq!(expected.matches("\"name\"").count(), 4);
    for content in files {
        assert_eq!(machine(&content), expected, "{}", String::from_utf8_lossy(&content));
    }
}

#[test]
fn other_column_names_are_given_by_flag() {
    let folder = Folder::new();
    folder.write("m.att", "0 0 ping pong\n0\n").write("log.csv", "session;sent;got\n7;ping;pong\n");
    folder.run("eval m.att log.csv").fails(&["log.csv:1", "\"session\", \"sent\", \"got\"", "--id-column"]);
    let flags = "--id-column session --input-column sent --output-column got";
    assert_eq!(folder.run(&format!("eval m.att log.csv --json {flags}")).succeeds().json()["accuracy"], 1.0);
}

#[test]
fn another_encoding_is_named_by_flag() {
    let folder = Folder::new();
    folder.write("m.att", "\u{feff}0 0 é\n0\n").write("sample.csv", b"string,label\n\xe9\xe9,1\n");
    folder.run("eval m.att sample.csv").fails(&["sample.csv:2", "--encoding"]);
    assert_eq!(folder.run("eval m.att sample.csv --encoding latin1 --json").succeeds().json()["accuracy"], 1.0);
}

#[test]
fn input_past_a_limit_is_refused_by_name() {
    let folder = Folder::new();
    folder.write("m.att", "0 0 a\n0\n");
    folder.write("long.csv", format!("a,1\n{},0\n", "a".repeat(1_000_001)));
    folder.run("eval m.att long.csv").fails(&["long.csv:2", "symbols in a string"]);
    folder.write("wide.txt", (0..70_000).map(|number| format!("+ a s{number}\n")).collect::<String>());
    folder.run("eval m.att wide.txt").fails(&["wide.txt:65536", "symbols in an alphabet"]);
    folder.write("sparse.att", (0..20_000).map(|state| format!("{state} 0 s{state}\n")).collect::<String>());
    folder.run("convert sparse.att").fails(&["sparse.att", "arcs (states times symbols)"]);
    folder.write("claim.txt", "100000000000000 100000000000000\n1 1 a\n");
    folder.run("eval m.att claim.txt").succeeds().says(&["claim.txt:1", "100000000000000 strings, but there are 1"]);
}

#[test]
fn published_samples_load_whole() {
    let Some(data) = outside_data("") else { return };
    let folder = Folder::new();
    folder.write("m.att", "0 0 0\n0 0 1\n0\n");
    for name in ["abbadingo", "stamina", "mlregtest"] {
        let files = data.join(name).read_dir().unwrap().map(|entry| entry.unwrap().path());
        for path in files.filter(|path| path.extension().is_none_or(|extension| extension != "att")) {
            let content = folder.copy(&path, "sample").read("sample");
            let rows = content.lines().count()
                - usize::from(name != "mlregtest" && content.starts_with(|first: char| first.is_ascii_digit()));
            assert_eq!(folder.run("predict m.att sample").succeeds().stdout.lines().count(), rows, "{path:?}");
            if !path.ends_with("test.a.head") {
                assert_eq!(folder.run("eval m.att sample --json").succeeds().json()["examples"], rows, "{path:?}");
            }
        }
    }
}
