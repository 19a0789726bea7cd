//! Symbols that look like markup, code or formulas stay text in all that is written.

use serde_json::Value;

use crate::harness::Folder;

const SYMBOLS: [&str; 6] = ["</script>", "\"];", ".*", "=1+1", "<b>&amp;", "a/b,c d"];

fn quoted(cell: &str) -> String {
    format!("\"{}\"", cell.replace('"', "\"\""))
}

/// A folder with what is learned from a log in which each of the symbols is answered by the next.
fn learned() -> Folder {
    let steps = SYMBOLS.iter().zip(SYMBOLS.iter().cycle().skip(1));
    let rows: String = steps
        .cycle()
        .take(60)
        .enumerate()
        .map(|(row, (input, output))| format!("{},{},{}\n", row / 5, quoted(input), quoted(output)))
        .collect();
    let folder = Folder::new();
    folder.write("log.csv", format!("id,input,output\n{rows}12,.*,</script>\n"));
    folder.run("learn log.csv --method merge --rounds 1 --noise 0.05 -o m.json -o m.dot -o m.att -o m.svg -o m.mmd --report r.html").succeeds();
    folder
}

#[test]
fn they_survive_machines_and_tables() {
    let folder = learned();
    let mut sorted = SYMBOLS;
    sorted.sort_unstable();
    for machine in ["m.json", "m.dot", "m.att"] {
        assert_eq!(
            folder.run(&format!("convert {machine} --json")).succeeds().json()["inputs"],
            serde_json::json!(sorted)
        );
        folder.run(&format!("diff m.json {machine}")).succeeds();
    }
    assert!(folder.read("m.dot").contains(r#"[exact_label="<\/script>/\"];", label="<&#47;script>/\"];"];"#));
    folder.run("generate m.json --count 20 -o again.csv").succeeds();
    assert!(folder.read("again.csv").contains(",'=1+1") && !folder.read("again.csv").contains(",=1+1"));
    assert_eq!(folder.run("eval m.json again.csv --json").succeeds().json()["accuracy"], 1.0);
}

#[test]
fn they_are_escaped_in_pictures() {
    let folder = learned();
    let (svg, mermaid) = (folder.read("m.svg"), folder.read("m.mmd"));
    assert!(svg.contains("&lt;/script&gt;") && svg.contains("&lt;b&gt;&amp;amp;") && !svg.contains("<b>"));
    assert!(mermaid.contains("#60;/script#62;") && mermaid.contains("#34;#93;#59;") && !mermaid.contains("<b>"));
}

#[test]
fn they_cannot_break_out_of_the_report() {
    let page = learned().read("r.html");
    assert_eq!((page.matches("<script").count(), page.matches("</script>").count()), (2, 2));
    assert!(!page.contains("<b>&amp;") && !page.contains("src=") && !page.contains("href="));
    let data = page.split("id=\"data\">").nth(1).unwrap().split("</script>").next().unwrap();
    let data: Value = serde_json::from_str(data).unwrap();
    assert!(data["machines"][0]["inputs"].as_array().unwrap().contains(&"</script>".into()));
    assert_eq!(data["listings"][0]["groups"][0]["rows"][0][2][0], 62);
}

#[test]
fn they_are_literal_in_a_regex() {
    let folder = Folder::new();
    folder.write("m.att", "0 1 .*\n1 2 =1+1\n2\n").run("convert m.att -o m.regex").succeeds();
    assert_eq!(folder.read("m.regex"), "^\\.\\*( |$)=1\\+1( |$)$\n");
}

#[test]
fn control_characters_reach_neither_the_terminal_nor_a_picture() {
    let folder = Folder::new();
    folder.write("s.csv", "string,label\na\x1b,red\x07\n\x1b,blue\na,blue\n\u{9b}a,green\n");
    folder.write("t.csv", "string,label\na\x1b,blue\n\x08,red\x07\n");
    folder.write("p.tsv", "a\x1b\tx \x07\na\tx\n\x1b\t\x07\n").write("bad.tsv", "\x1b\tx\n\x1b\t\x07\n");
    for command in [
        "learn s.csv --rounds 2 -o m.json -o m.dot -o m.svg -o m.mmd --report r.html",
        "convert m.json",
        "eval m.json t.csv",
        "morphism check p.tsv -o rules.json",
        "morphism check bad.tsv",
        "morphism fit bad.tsv",
        "morphism verify rules.json bad.tsv",
        "g2p train p.tsv --kind rules -o model",
        "g2p rules model",
        "g2p eval model bad.tsv",
    ] {
        let run = folder.run(command);
        assert!(matches!(run.status, Some(0 | 1)), "{run:#?}");
        assert!(!has_controls(&run.stdout) && !has_controls(&run.stderr), "{command}: {run:#?}");
    }
    for picture in ["m.dot", "m.svg", "m.mmd", "r.html"] {
        assert!(!has_controls(&folder.read(picture)), "{picture}");
    }
    folder.run("diff m.json m.dot").succeeds();
}

fn has_controls(text: &str) -> bool {
    text.contains(|character: char| character.is_control() && !"\n\t".contains(character))
}
