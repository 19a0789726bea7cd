use base::{Alphabet, seeded};
use proptest::prelude::*;

use super::*;
use crate::generate::tests::kinds;
use crate::generate::{labelled, random_machine, random_words};

fn read_with(content: &str, change: impl Fn(&mut SampleOptions)) -> Result<(Sample, Vec<Warning>), FileError> {
    let mut options = SampleOptions::default();
    change(&mut options);
    read_sample(&Text::new("f", content), &options)
}

fn read(content: &str) -> Result<(Sample, Vec<Warning>), FileError> {
    read_with(content, |_| {})
}

/// Each example as `input.input>output.output`.
fn rows(sample: &Sample) -> Vec<String> {
    let named = |symbols: &[base::Symbol], alphabet: &Alphabet| {
        symbols.iter().map(|&symbol| alphabet.name(symbol)).collect::<Vec<_>>().join(".")
    };
    let signature = sample.signature();
    sample
        .examples()
        .map(|example| {
            format!("{}>{}", named(example.input(), signature.inputs()), named(example.outputs(), signature.outputs()))
        })
        .collect()
}

#[test]
fn one_sample_reads_alike_however_it_is_saved() {
    for content in [
        "4 2\n1 4 0 0 1 1\n0 1 1\n1 0\n0 2 1 0\n",
        "My sample\n# made today\n\n4 2\r\n1 4 0 0 1 1 \r\n\r\n0 1 1\r\n1 0\r\n0 2 1 0",
        "1 4 0 0 1 1\n0 1 1\n1 0\n0 2 1 0\n",
        "+ 0 0 1 1\n- 1\n+\n- 1 0\n",
        "+\t0011\n−\t1\n+\t\n−\t10\n",
        "0011,1\n1,0\n,1\n10,0\n",
        "0 0 1 1\tTRUE\n1\tFALSE\n\tTRUE\n1 0\tFalse\n",
        "0011;accept;\n1;reject;\n;accept;\n10;reject;\n;;\n",
        "0011,1\n1,-1\n,1\n10,-1\n",
        "Weekly report,\n,\n0011,+\n1,-\n,+\n10,-\n",
        "Label , String\nyes, 0011\nno, \"1\"\n\n   \nyes, \"\"\nno, 10\n",
        "sep=;\nWeekly report;;\n;;\n;string;label;note\n1;0011;1.0;\"a; b\"\n2;1;0.0;\n3;;1.0;\n4;10;0.0;\n",
        "```csv\nstring,label\n0011,y\n1,n\nstring,label\n,y\n10,n\n```\n",
        "id,symb,type\n7,0,1\n8,1,0\n7,0,1\n7,1,\n9,,1\n3,1,0\n7,1,1\n3,0,0\n",
        "type:ok,symb:event,id:case\n1,0,a\n1,0,a\n1,1,a\n1,1,a\n0,1,b\n1,,c\n0,1,d\n0,0,d\n",
    ] {
        let (sample, _) = read(content).unwrap_or_else(|error| panic!("{error} in {content:?}"));
        assert_eq!(sample.signature().kind(), Kind::Dfa, "{content:?}");
        assert_eq!(rows(&sample), ["0.0.1.1>1", "1>0", ">1", "1.0>0"], "{content:?}");
    }
}

#[test]
fn tables_that_resemble_other_forms_stay_tables() {
    for (content, expected) in [
        ("0\t1\n1 1\t0\n0 1\t1\n", &["0>1", "1.1>0", "0.1>1"][..]),
        ("+ a,1\n- b,0\n", &["+.a>1", "-.b>0"]),
        ("string,1\nlabel,0\n", &["s.t.r.i.n.g>1", "l.a.b.e.l>0"]),
        ("#a,1\na#,0\n", &["#.a>1", "a.#>0"]),
        ("a,b\t1\n\"a\t0\n", &["a.,.b>1", "\".a>0"]),
        ("ab,red\nb,green\n,red\n", &["a.b>red", "b>green", ">red"]),
    ] {
        assert_eq!(rows(&read(content).unwrap().0), expected);
    }
}

#[test]
fn traces_may_be_interleaved_and_keep_their_lines() {
    let (sample, warnings) = read("time,Output,ID,input\n1,ok,b,\"f(1,2)\"\n2,,a,x y\n\n3,a/b,b,x y\n").unwrap();
    assert_eq!((rows(&sample), warnings), (vec!["f(1,2).x y>ok.a/b".to_owned(), "x y>".to_owned()], Vec::new()));
    assert_eq!(sample.example(0).observations().map(|(.., line)| line).collect::<Vec<_>>(), [2, 5]);
    assert!(sample.example(1).is_labelled());
}

#[test]
fn flags_choose_columns_and_the_kind() {
    let by_name = |options: &mut SampleOptions| {
        (options.id_column, options.output_column) = (Some("Session".into()), Some("3".into()))
    };
    assert_eq!(rows(&read_with("session,input,reply\n1,a,b\n", by_name).unwrap().0), ["a>b"]);
    let by_position = |options: &mut SampleOptions| {
        (options.string_column, options.label_column) = (Some("2".into()), Some("1".into()))
    };
    assert_eq!(rows(&read_with("1,ab\n0,b\n", by_position).unwrap().0), ["a.b>1", "b>0"]);
    let (sample, _) = read_with("a,yes\nb,no\nab,maybe\n", |options| options.kind = Some(Kind::Moore)).unwrap();
    assert_eq!(sample.signature().outputs().names(), ["maybe", "no", "yes"]);
    assert_eq!(rows(&read_with("open,1\n", |options| options.symbols = Some(Split::Words)).unwrap().0), ["open>1"]);
}

#[test]
fn faults_are_placed_and_explained() {
    let long = format!("{},1\n", "a".repeat(1_000_001));
    for (content, expected) in [
        ("\n \n", "f: it is empty"),
        ("string,label\n", "f: it holds no labelled example"),
        ("1 2\n-1 1 0\n", "f: it holds no labelled example"),
        ("0110\n01\n", "f:1: no comma, semicolon or tab"),
        ("0110 1\n01 0\n111 1\n", "f:1: no comma, semicolon or tab"),
        ("01,1\n10\n11,0\n", "f:2: this row has 1 cell"),
        ("10\n01,1\n11,0\n", "f:1: this row has 1 cell"),
        ("string,label\n01,1\n1,0,1\n", "f:3: this row has 3 cells"),
        ("string,label\n\"01,1\n10,0\n", "f:2: a quote is opened here"),
        ("01,1\n10,0\n11,maybe\n", "f:3: the label \"maybe\" is neither"),
        ("text,spam\naa,1\nb,0\n", "if this row is a header"),
        ("1,0110\n0,011\n1,00\n", "`string_column=2`"),
        (
            "text,category\n01,a\n1,b\n0,a\n",
            "f:1: there is no column \"string\" or \"label\": the columns found are \"text\", \"category\"",
        ),
        (
            "id,input,reply\n1,a,b\n",
            "f:1: there is no column \"output\": the columns found are \"id\", \"input\", \"reply\"",
        ),
        ("id,input\n1,a\n", "f:1: there is no column \"output\""),
        ("input,output\na,b\n", "f:1: there is no column \"id\""),
        ("id,input,output\n1,a,b\n1,,c\n", "f:3: this row has no input"),
        ("id,symb,type\n1,a,1\n1,b,0\n", "f:3: this row has the id of line 2"),
        ("2 2\n1 2 0 1\n0 3 1\n", "f:3: this row gives its length as 3, but it is 1"),
        ("1 2\n1 99999999999999 0\n", "f:2: this row gives its length as 99999999999999"),
        ("+ a b\n- a\nb a\n", "f:3: this row has no label"),
        ("digraph {\n}", "f:1: this looks like a machine"),
        (&long, "f:1: past the limit of 1000000 symbols in a string"),
    ] {
        let message = read(content).map(|(sample, _)| rows(&sample)).unwrap_err().to_string();
        assert!(message.contains(expected), "{message}");
    }
}

#[test]
fn one_and_zero_are_labels_in_any_number_format() {
    let (sample, warnings) = read("string,label\na,1.00\nb,0.000000000000000000e+00\nab,1E0\n").unwrap();
    assert_eq!((rows(&sample), warnings), (["a>1", "b>0", "a.b>1"].map(String::from).to_vec(), Vec::new()));
}

#[test]
fn doubts_are_warned_of() {
    let stamped: String = (0..30).map(|row| format!("{},a,12:00:{row}\n", row / 3)).collect();
    for (content, expected) in [
        ("100000000000000 2\n1 1 0\n", "f:1: the header counts 100000000000000 strings, but there are 1"),
        ("Title\nstring,label\n0,1\n", "f:1: the text above line 2 is taken as a title"),
        ("00,1\n01,1\n1 0,0\n11,0\n", "f:3: this string has a space"),
        ("a,+\nb,-\nab,0\n", "`kind=moore`"),
        ("a,Red\nb,red\n", "f:2: \"Red\" and \"red\" count as two labels"),
        ("id,input,output\n1,open,a\n1,open,a\n1,OPEN.,a\n", "f:4: \"OPEN.\" and \"open\" count as two symbols"),
        ("id,input,output\n1,caf\u{e9},a\n2,cafe\u{301},a\n", "count as two symbols"),
        ("ε,1\na,0\n", "f:1: ε is read as a symbol"),
        (&format!("id,input,output\n{stamped}"), "nearly every output is distinct"),
    ] {
        let (_, warnings) = read(content).unwrap();
        assert!(warnings.len() == 1 && warnings[0].to_string().contains(expected), "{warnings:?}");
    }
}

macro_rules! case {
    ($name:literal) => {
        include_str!(concat!("../../../../../tests/cases/", $name))
    };
}

fn assert_reads(content: &str, expected: &[&str], warning: Option<&str>) {
    let (sample, warnings) = read(content).unwrap();
    assert_eq!(rows(&sample), expected, "{content:?}");
    assert_eq!(warnings.len(), warning.iter().len(), "{warnings:?}");
    assert!(warning.is_none_or(|warning| warnings[0].to_string().contains(warning)), "{warnings:?}");
}

#[test]
fn flexfringes_columns_are_joined() {
    assert_reads(case!("two-id-columns.csv"), &["GET__a.PUT__b>1", "PUT__a>0", "GET__b>0", "GET__a>0"], None);
    assert_reads("id,id:b,symb,type\na_,_b,x,1\na,__b,y,0\n", &["x>1", "y>0"], None);
    assert_reads("id:a,id:b,input,output\n1,1,x,y\n1,2,x,z\n", &["x>y", "x>z"], None);
    assert_reads("ff_id,ff_symb,ff_ttype,attr/f:size\n1,x,1,0.5\n", &["x>1"], Some("dropped: \"attr/f:size\""));
    let by_host = |options: &mut SampleOptions| options.id_column = Some("host".into());
    assert_eq!(rows(&read_with("id:host,id:n,symb,type\nh,1,x,1\nh,2,y,1\n", by_host).unwrap().0), ["x.y>1"]);
}

#[test]
fn flexfringes_attributes_and_data_are_no_part_of_a_symbol() {
    assert_reads(case!("attributes.dat"), &["0.1>1", "1>0", "1.0>0"], Some("f:2: FlexFringe's attributes"));
    assert_reads(case!("symbols-with-data.dat"), &["a.b>1", "b>0", "b.a>0"], Some("\"a/x\" is read as \"a\""));
    assert_reads("2:f/t 2:2\n1 1:0.5 a:1.0,2.0/x\n0 0:1.5\n", &["a>1", ">0"], Some("dropped"));
    assert_reads("2 3\n1 2 GET/a GET/b\n0 1 /c\n", &["GET/a.GET/b>1", "/c>0"], None);
    let signature = Signature::dfa(Alphabet::new(["a", "b"]).unwrap());
    let (strings, _) = read_strings(&Text::new("f", "1 2\n1 1 a/x\n"), &SampleOptions::default(), &signature).unwrap();
    assert_eq!(rows(&strings), ["a>"]);
}

#[test]
fn spaces_at_the_ends_are_named_where_they_matter() {
    let (_, warnings) = read(case!("edge-spaces.csv")).unwrap();
    assert!(matches!(&warnings[..], [only] if only.line == Some(5) && only.message.contains("line 2 only by spaces")));
    assert_reads("a,1\n a,1\nb,1\nb,0\n", &["a>1", "a>1", "b>1", "b>0"], None);
    let by_characters = |content| read_with(content, |options| options.symbols = Some(Split::Chars)).unwrap();
    let (sample, warnings) = by_characters(case!("edge-spaces.csv"));
    assert!(rows(&sample)[3..5] == [" .1.2>0", "7. >0"] && warnings.is_empty());
    for content in ["label, string\nyes, 12\n", "12 , yes\n"] {
        assert_eq!(rows(&by_characters(content).0), ["1.2>1"]);
    }
}

#[test]
fn a_spreadsheets_numbers_are_warned_of() {
    for (content, line) in [(case!("spreadsheet-number.csv"), 4), ("id,input,output\n7,a,b\n1.2E+15,a,b\n", 3)] {
        let (_, warnings) = read(content).unwrap();
        assert!(matches!(&warnings[..], [only] if only.line == Some(line) && only.message.contains("spreadsheet")));
    }
}

#[test]
fn strings_are_split_as_the_machine_needs() {
    let binary = &["0", "1"][..];
    for (symbols, content, expected) in [
        (binary, "01\n\n1\n", &["0.1>", ">", "1>"][..]),
        (binary, "1 1\n1 1 0\n", &["1.1>", "1.1.0>"]),
        (binary, "01\n2\n3\n", &["0.1>", "2>", "3>"]),
        (binary, "2 2\n-1 2 0 1\n1 0\n", &["0.1>", ">"]),
        (binary, "? 0 1\n+ 1\n", &["0.1>", "1>"]),
        (binary, "string\n01\n", &["0.1>"]),
        (binary, "label,string\n1,01\n,1\n", &["0.1>", "1>"]),
        (binary, "01\t1\n1\t0\n", &["0.1>", "1>"]),
        (binary, "01\n11\n0 10\n", &["0.1>", "1.1>", "0. .1.0>"]),
        (binary, "", &[]),
        (&["a", ","], "a,a\n,\n", &["a.,.a>", ",>"]),
        (&["a", " "], "a a\n a\n", &["a. .a>", " .a>"]),
        (&["open", "x y"], "open\n", &["open>"]),
        (&["open", "x y"], "\"x y\" open\n", &["x y.open>"]),
        (&["open", "x y"], "id,input,output\n1,x y,a\n2,open,b\n1,open,c\n", &["x y.open>", "open>"]),
    ] {
        let signature = Signature::dfa(Alphabet::new(symbols).unwrap());
        let (strings, _) = read_strings(&Text::new("f", content), &SampleOptions::default(), &signature).unwrap();
        assert_eq!(rows(&strings), expected, "{content:?}");
    }
}

#[test]
fn a_class_that_would_read_as_no_label_is_not_written_to_a_table() {
    let (sample, _) = read("2 1\n\"\" 1 a\nred 0\n").unwrap();
    assert_eq!(rows(&sample), ["a>", ">red"]);
    assert!(write_sample(&sample, SampleFormat::Csv).unwrap_err().to_string().contains("would read as no label"));
    assert_eq!(rows(&read(&write_sample(&sample, SampleFormat::Abbadingo).unwrap()).unwrap().0), rows(&sample));
}

#[test]
fn a_formula_is_written_as_text() {
    let sample = Sample::from_labelled([("=1+1", true), ("-1", false)]).unwrap();
    assert_eq!(write_sample(&sample, SampleFormat::Csv).unwrap(), "string,label\n'=1+1,1\n-1,0\n");
}

#[test]
fn what_would_be_misread_is_not_written() {
    let (sample, _) = read_with("string,label\n\"a\nb\",1\n", |options| options.symbols = Some(Split::Chars)).unwrap();
    assert!(
        write_sample(&sample, SampleFormat::Lines).unwrap_err().to_string().contains("\"a\\nb\" would be read back")
    );
}

const FORMS: [&str; 7] = ["csv", "tsv", "abbadingo", "stamina", "events", "traces", "lines"];

fn alphabets(name: &'static str) -> impl Strategy<Value = Alphabet> {
    prop::collection::btree_set(name, 1..4).prop_map(|names| Alphabet::new(names).unwrap())
}

/// Every form but `lines` can hold these.
fn awkward_alphabets() -> impl Strategy<Value = Alphabet> {
    prop_oneof![alphabets("[ab ,;\"'=/é\t]{1,2}[ab ,\"'=/é\t]?"), alphabets("[a ,;\"'=/:\t|#+]")]
}

fn hostile_alphabets() -> impl Strategy<Value = Alphabet> {
    let words = "[a1 ,;|\"'=/:#?+\\-\\\\\t\n\r\0\u{a0}\u{feff}]{0,3}|string|label|id|sep=|-1|yes|```";
    prop_oneof![alphabets(words), alphabets("[a01 ,;|\"'=#?+\\-\t\n\r\0\u{a0}\u{feff}]")]
}

fn random_sample(signature: &Signature, seed: u64) -> Sample {
    let (rng, shortest) = (&mut seeded(seed, &[]), usize::from(signature.kind() == Kind::Mealy));
    let words = random_words(signature.inputs().len(), shortest..=4, seeded(seed, &[1])).take(6);
    labelled(&random_machine(signature, 3, rng).unwrap(), words, 0.0, rng).unwrap()
}

/// Whether `form` holds `sample`. Fails if it is written, and then read as another.
fn survives(sample: &Sample, form: &str) -> Result<bool, TestCaseError> {
    let Ok(content) = write_sample(sample, form.parse().unwrap()) else { return Ok(false) };
    let text = Text::decode(format!("f.{form}"), content.as_bytes(), base::Encoding::default()).unwrap();
    let (options, mut expected) = (SampleOptions::default().suiting(sample.signature()), rows(sample));
    let back = if form == "lines" {
        expected.iter_mut().for_each(|row| row.truncate(row.find('>').unwrap() + 1));
        read_strings(&text, &SampleOptions::default(), sample.signature())
    } else {
        read_sample(&text, &options)
    };
    prop_assert_eq!(back.map(|(back, _)| rows(&back)), Ok(expected), "{:?}", content);
    Ok(true)
}

proptest! {
    #![proptest_config(crate::generate::tests::cases(500))]

    #[test]
    fn awkward_symbols_survive_every_form(kind in kinds(), inputs in awkward_alphabets(), outputs in alphabets("[ab ,;\"'=/é\t]{1,2}[ab ,\"'=/é\t]?"), seed: u64) {
        let sample = random_sample(&Signature::new(kind, inputs, outputs), seed);
        let forms = match kind {
            Kind::Dfa => &["csv", "tsv", "abbadingo", "stamina", "events"][..],
            Kind::Moore => &["csv", "tsv", "abbadingo", "events"],
            Kind::Mealy => &["csv", "tsv", "traces"],
        };
        for form in forms {
            prop_assert!(survives(&sample, form)?, "{}: {:?}", form, write_sample(&sample, form.parse().unwrap()));
        }
    }

    #[test]
    fn any_symbols_are_read_back_or_refused(kind in kinds(), inputs in hostile_alphabets(), outputs in hostile_alphabets(), seed: u64) {
        let sample = random_sample(&Signature::new(kind, inputs, outputs), seed);
        for form in FORMS {
            survives(&sample, form)?;
        }
    }
}
