use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use super::*;
use crate::{Encoding, TextStream, limits};

fn cells(content: &str, separator: u8) -> Vec<Vec<String>> {
    let (mut rows, mut all) = (Rows::new(content, 1, Dialect::of(content, separator)), Vec::new());
    while let Some(row) = rows.next_row() {
        all.push(row.cells().map(str::to_owned).collect());
    }
    all
}

/// The lines of the rows of data, and the number of warnings.
fn listed(content: &str) -> (Vec<usize>, usize) {
    let (text, mut lines) = (Text::new("f", content), Vec::new());
    let listing = Listing::of(&text, Parting { share: 0.5, counts: |_, _| true });
    let visit = |row: &Row| {
        lines.push(row.line);
        Ok(())
    };
    listing.each_row(&text, visit).unwrap();
    (lines, listing.warnings.len())
}

#[test]
fn spaces_count_inside_quotes_and_quotes_inside_cells() {
    assert_eq!(cells(" a , \" b\" ,\"c \"\"d\"\"\"\n,,\n", b','), [["a", " b", "c \"d\""]]);
    assert_eq!(cells("\"x y\" z,5\"\n", b','), [["\"x y\" z", "5\""]]);
}

#[test]
fn between_tabs_quotes_count_only_if_the_file_keeps_to_them() {
    assert_eq!(cells("s\tl\n\"a\ta\"\t1\n", b'\t'), [["s", "l"], ["a\ta", "1"]]);
    assert_eq!(cells("\"a\"\t1\nb\"\t0\n", b'\t'), [["\"a\"", "1"], ["b\"", "0"]]);
    assert_eq!(cells("\"a\t1\nb\"\t0\n", b'\t'), [["\"a", "1"], ["b\"", "0"]]);
    assert_eq!(cells("a\tb\tc\n1\t\"\t\"\n", b'\t'), [["a", "b", "c"], ["1", "\"", "\""]]);
}

#[test]
fn titles_and_unknown_headers_are_skipped_with_a_warning() {
    for content in [
        "Name\tLatin\nдом\td o m\nмод\tm o d\n",
        "cyrillic,latin\nдом,dom\nмод,mod\n",
        "english\trussian\ndom\tдом\nmod\tмод\n",
        "term\tsounds\nmet\tM EH T\nterms\tT ER M Z\n",
        "English\tFrench\nthe house\tla maison\nthe kitchen\tla cuisine\n",
        "My lexicon\nbat\tB AE T\ntab\tT AE B\n",
        "Weekly export,\nbat,B AE T\ntab,T AE B\n",
        "My small lexicon\nbat B AE T\ntab T AE B\n",
        "word phones\nbat B AE T\ntab T AE B\n",
    ] {
        assert_eq!(listed(content), (vec![2, 3], 1), "{content:?}");
    }
    assert_eq!(listed("Names of towns\nName\tLatin\nдом\td o m\nмод\tm o d\nName\tLatin\n"), (vec![3, 4], 2));
    assert_eq!(listed("| Word | IPA |\n|---|:--|\n| a | b |\n"), (vec![3], 0));
}

#[test]
fn a_first_row_with_symbols_of_its_own_is_data() {
    for first in ["щ\tshch", "щи\tshch i", "ьъ\t", "сад\ts a d", "Юг\tYu g"] {
        assert_eq!(listed(&format!("{first}\nдом\td o m\nмир\tm i r\n")), (vec![1, 2, 3], 0), "{first:?}");
    }
    for first in ["ough\tOW1", "<unk>\tSPN", "SIL\tSIL", "Zoe\tZ OW1 IY0", "word\tW ER D", "cab K AE B"] {
        assert_eq!(listed(&format!("{first}\nbat\tB AE T\nback\tB AE K\n")), (vec![1, 2, 3], 0), "{first:?}");
    }
    assert_eq!(listed("Москва\tMoskva\nдом\tdom\nкот\tkot\n"), (vec![1, 2, 3], 0));
}

#[test]
fn a_stream_gives_the_rows_of_the_whole_text() {
    let content = format!("A log\r\nid;event\r\n{}", "7;\"a;b\"\r\n\r\n".repeat(10_000));
    let stream = TextStream::new("f", std::io::Cursor::new(content), Encoding::default(), limits::FILE_BYTES);
    let pieces: Vec<Text> = stream.map(Result::unwrap).collect();
    let as_header = |probe: &Probe, index: usize| (probe.rows[index].cells[0] == "id").then(|| probe.headed_by(index));
    let (table, mut rows) = (Head::of(&pieces[0], b",;").find_header(as_header).unwrap(), Vec::new());
    for piece in &pieces {
        let visit = |row: &Row| {
            rows.push((row.line, row.cell(1) == Some("a;b")));
            Ok(())
        };
        table.each_row(piece, visit).unwrap();
    }
    assert!(pieces.len() > 2 && rows.into_iter().eq((0..10_000).map(|row| (3 + 2 * row, true))));
}

#[test]
fn damage_is_named_only_where_it_is_out_of_place() {
    let line = |cells: &[&str]| {
        let mut damage = Damage::default();
        (1..).zip(cells).for_each(|(line, cell)| damage.note(line, cell));
        damage.warning(&Text::new("f", "")).and_then(|warning| warning.line)
    };
    for damaged in ["1.01E+11", "1,01E+11", "1e+05", "2-Jan", "Mar-01", "#NAME?", "#N/A"] {
        assert_eq!(line(&["0110", "1-2", damaged]), Some(3), "{damaged}");
    }
    assert_eq!(line(&["1.01E+11", "+.E5"]), None);
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn what_the_csv_crate_writes_is_read_back(
        rows in prop::collection::vec(["a[é\",;\t\n ]{0,3}b", "([\",;é]{1,3})?"], 1..5),
        separator in prop::sample::select(&b",;\t"[..]),
    ) {
        let mut writer = csv::WriterBuilder::new().delimiter(separator).from_writer(Vec::new());
        rows.iter().for_each(|row| writer.write_record(row).unwrap());
        let content = String::from_utf8(writer.into_inner().unwrap()).unwrap();
        let (mut reader, mut line) = (Rows::new(&content, 1, Dialect { separator, quoting: true }), 1);
        for expected in &rows {
            let row = reader.next_row().unwrap();
            prop_assert_eq!((row.line, row.cells().collect::<Vec<_>>()), (line, vec![&*expected[0], &*expected[1]]));
            line += expected[0].split('\n').count();
        }
        prop_assert!(reader.next_row().is_none());
    }

    #[test]
    fn any_text_is_cut_into_rows_that_it_holds(content in "([é\" ,;|#\t\n\u{feff}]|Name|word|ipa){0,30}") {
        let text = Text::new("f", content.as_str());
        let _ = Listing::of(&text, Parting { share: 0.5, counts: |_, _| true }).each_row(&text, |row| {
            assert!(content.lines().nth(row.line - 1).unwrap().ends_with(row.written()));
            Ok(())
        });
    }
}

#[test]
fn a_stream_gives_the_same_rows_wherever_it_is_cut() {
    let lines = ["a,b\n", "1,\"x\n", "\n", "y\"\n", "\"\"\n", "\n", "2,z"];
    let table = Table { dialect: Dialect { separator: b',', quoting: true }, first_line: 2, header: None };
    let rows = |lines: &[&str], size: usize| {
        let piece = |(at, lines): (usize, &[&str])| Ok(Text::new("t", lines.concat()).starting_on(at * size + 1));
        let mut rows = Vec::new();
        let outcome = table.each_streamed_row(lines.chunks(size).enumerate().map(piece), |row| {
            rows.push(format!("{}:{}", row.line, row.cells().collect::<Vec<_>>().join("|")));
            Ok(())
        });
        outcome.map(|()| rows.join(" ")).map_err(|error| error.line)
    };
    for size in 1..=lines.len() {
        assert_eq!(rows(&lines, size).as_deref(), Ok("2:1|x\n\ny 5: 7:2|z"));
        assert_eq!(rows(&lines[..3], size), Err(Some(2)));
    }
}
