use base::Text;

use super::*;

fn read(content: &str) -> Result<String, base::FileError> {
    Pairs::parse(&Text::new("pairs", content), PairsFormat::default()).map(|pairs| pairs.to_tsv())
}

#[test]
fn every_way_of_saving_gives_the_same_pairs() {
    let clean = "sol\tS O L\nles\tL E S\n";
    for saved in [
        "sol\tS O L\r\n\r\nles\tL E S",
        "Input,Output\nsol,S O L\nles,\"L E S\"\n,\n",
        "My table\n\noutput;input\nS O L;sol\nL E S;les\n",
        ";;; a dictionary\nsol  S O L\nles(2)  L E S # rare\n",
        "sol 1.0\tS O L\nles 0.5\tL E S\n",
        "sol 1 0.2 1.1 0.9 S O L\nles 0.5 0.2 1.1 0.9 L E S\n",
        "sep=;\nsol;S O L\n# the second\nles; \"L E S\"\n",
        "input\toutput\nsol\tS O L\ninput\toutput\nles\tL E S\n",
        "Two short words\n\nsol\tS O L\nles\tL E S\n",
        "surface\tword\tphones\nx\tsol\tS O L\ny\tles\tL E S\n",
        "sol -> S O L\nles → L E S\n",
        "Underlying form\tSurface form\nsol\tS O L\nles\tL E S\n",
        "sol\t0.99\tS O L\nles\t1.0\tL E S\n",
    ] {
        assert_eq!(read(saved).as_deref(), Ok(clean), "{saved:?}");
    }
}

#[test]
fn a_letter_in_parts_is_reported_where_the_parts_become_symbols() {
    let lines = |content| {
        let pairs = Pairs::parse(&Text::new("pairs", content), PairsFormat::default()).unwrap();
        pairs.warnings().iter().map(|warning| warning.line).collect::<Vec<_>>()
    };
    assert_eq!(lines("göl\tg o l\ngo\u{308}z\tg o z\n"), [Some(2)]);
    assert_eq!(lines("göl\tg o\u{308} l\nɛ\u{303}z\te z\n"), []);
}

#[test]
fn a_header_of_unknown_names_is_no_pair() {
    let text = Text::new("pairs", include_str!("../../../../tests/cases/pairs-header.tsv"));
    let pairs = Pairs::parse(&text, PairsFormat::default()).unwrap();
    assert_eq!((pairs.to_tsv().as_str(), pairs.warnings()[0].line), ("дом\td o m\nмод\tm o d\nом\to m\n", Some(1)));
}

#[test]
fn marks_of_other_forms_may_be_symbols() {
    for content in ["\"\t\"\na\tb\n", "#\t#\n,\t,\n;;;\t; ; ;\n", "a\t1 0\nb\t0 1\n", "a\t0.5\nb\t1.0\n"] {
        assert_eq!(read(content).as_deref(), Ok(content));
    }
    assert_eq!(read("1 0,1 0\n0 1,0 0\n").as_deref(), Ok("1 0\t1 0\n0 1\t0 0\n"));
}

#[test]
fn trimming_and_spreadsheets_are_warned_of() {
    for (content, expected) in [("a\tx\n a\ty x\n", "spaces at its ends"), ("10\tx y\n1E+11\tx x\n", "spreadsheet")] {
        let pairs = Pairs::parse(&Text::new("pairs", content), PairsFormat::default()).unwrap();
        assert!(matches!(pairs.warnings(), [only] if only.line == Some(2) && only.message.contains(expected)));
    }
}

#[test]
fn an_empty_output_keeps_its_tab() {
    assert_eq!(read("ab\tx\nb\t\n").as_deref(), Ok("ab\tx\nb\t\n"));
}

#[test]
fn a_malformed_row_gives_its_line() {
    for content in ["ab\tx\n\nb\n", "ab\tx\n\nb\tx\ty\n"] {
        assert_eq!(read(content).unwrap_err().line, Some(3), "{content:?}");
    }
}
