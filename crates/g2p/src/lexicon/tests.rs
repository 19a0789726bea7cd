use proptest::prelude::*;

use super::*;

fn parse(content: &str) -> Result<Lexicon, FileError> {
    Lexicon::parse(&Text::new("lexicon", content))
}

fn entries(content: &str) -> Vec<String> {
    parse(content).unwrap().entries.iter().map(|entry| format!("{}={}", entry.word, entry.phones)).collect()
}

#[test]
fn a_column_of_remarks_is_not_taken_for_characters() {
    let in_characters = |content| parse(content).unwrap().in_characters();
    assert_eq!(in_characters("dom\tдом\nkot\tкот\tchecked\n").unwrap_err().line, Some(2));
    for content in ["word\toutput\tnote\nkot\tкот\tchecked\n", "kot\t0.5\tкот\t\n"] {
        assert_eq!(&*in_characters(content).unwrap().entries[0].phones, "к о т");
    }
}

#[test]
fn one_output_of_two_words_does_not_change_how_the_rest_are_read() {
    let settings = crate::testing::rule_settings();
    let model = Model::train(&parse("dom\tд о м\n").unwrap(), &settings).unwrap();
    let lexicon = parse("dom\tдом\nmod\tмод\nmod dom\tмод дом\n").unwrap();
    assert!(lexicon.needs_characters_for(&model) && !parse("o\tо\nom\tо м\n").unwrap().needs_characters_for(&model));
    assert_eq!(lexicon.in_characters().unwrap().warnings()[0].line, Some(3));
}

#[test]
fn every_form_gives_the_same_entries() {
    for form in [
        "read\tR IY D\nread\tR EH D\na\tAH\n",
        "read R IY D\nread(2) R EH D # past tense\na AH",
        ";;; a comment, and more\r\nread  R IY D\r\nread(1)  R EH D\r\n\r\na  AH\r\n",
        "# made by hand\nread R IY D\nread R EH D\na AH\n",
        "read 1.0 R IY D\nread 0.35 R EH D\na 1 AH\n",
        "read 1,0 R IY D\nread 0,35 R EH D\na 1,0 AH\n",
        "read\t1\t0.2\t1.1\t0.9\tR IY D\nread\t0.4\t0.05\t1.0\t1.0\tR EH D\na\tAH\n",
        "read\tR IY D\nread R EH D\na\tAH\t\n\t\n",
        "My lexicon\n\nWord\tPhones\nread\tR IY D\nread\tR EH D\na\tAH\n",
        "phones\tnote\tword\nR IY D\t\tread\nR EH D\tpast tense\tread\nAH\t\ta\n",
        "\"read\"\t\"R IY D\"\n\"read\"\t\"R EH D\"\n\"a\"\t\"AH\"\n",
        "read,R IY D\n\"read\",\"R EH D\"\n,\na, AH\n",
        "read 1.0\tR IY D\nread  0.35\tR EH D\na\t1\tAH\n",
        "read 1 0.2 1.1 0.9\tR IY D\nread 0.4 0.05 1.0 1.0\tR EH D\na 1.0 0.5 1 1\tAH\n",
        "read\t0.9\t0.2\tR IY D\nread\t0.1\t0.2\tR EH D\na\tAH\n",
        "My lexicon\n\nread\tR IY D\nread\tR EH D\na\tAH\n",
        "My lexicon\nread R IY D\nread R EH D\na AH\n",
        "Term\tSounds\nread\tR IY D\nread\tR EH D\na\tAH\n",
        "word,prob,phones\nread,1,R IY D\nread,,R EH D\nword,prob,phones\na,0.5,AH\n",
        "read|R IY D\nread|R EH D\na|AH\n",
        "read\t\"R IY D\"\nread\tR EH D\n\"a\"\tAH\n",
        "sep=;\nword;ipa\nread;R IY D\nread;R EH D\na;AH\n",
    ] {
        assert_eq!(entries(form), ["read=R IY D", "read=R EH D", "a=AH"], "{form:?}");
    }
}

#[test]
fn odd_words_and_phones_are_kept() {
    assert_eq!(entries("hạ lệnh\th aː ˧˨\n"), ["hạ lệnh=h aː ˧˨"]);
    assert_eq!(entries("a_b| _ |\n}|c } x|y\n"), ["a_b|=_ |", "}|c=} x|y"]);
    assert_eq!(
        entries("#HASH  HH AE\n;SEMI  S EH\n(1)  W\nHAT  HH AE T\n"),
        ["#HASH=HH AE", ";SEMI=S EH", "(1)=W", "HAT=HH AE T"]
    );
    assert_eq!(entries("y\t1 j\nd\t\"d \"\n"), ["y=1 j", "d=\"d \""]);
    assert_eq!(entries("a b\tA # B\nb\tB # a letter\n"), ["a b=A # B", "b=B"]);
}

#[test]
fn a_probability_before_the_tab_is_no_part_of_the_word() {
    let lexicon = parse(include_str!("../../../../tests/cases/kaldi-probability-then-tab.txt")).unwrap();
    assert_eq!((lexicon.entries[0].word(), lexicon.entries[0].probability()), ("bat", Some(1.0)));
    assert_eq!(entries("web 1.0\tW EH B\nweb\tW EH B\n"), ["web 1.0=W EH B", "web=W EH B"]);
    assert_eq!(entries("web 1.0\t0.5\tW EH B\n"), ["web 1.0=W EH B"]);
}

#[test]
fn noises_are_set_apart_from_words_that_look_like_them() {
    let noises = "{LG} spn\n++UH++ +UH+\n<s> SIL\nxq spn\n";
    let lexicon = parse(&format!("{noises}[laughter-no] N OW\n!NO N OW\nno N OW\n실 sil\n")).unwrap();
    assert_eq!(lexicon.noises().iter().map(Entry::line).collect::<Vec<_>>(), [1, 2, 3, 4]);
    assert_eq!((lexicon.entries().len(), lexicon.warnings().len(), entries(noises).len()), (4, 1, 4));
}

#[test]
fn faults_give_their_line() {
    for (content, line, cause) in [
        ("a\tA\n\nb\n", 3, "no phones"),
        ("a A\nb # none\n", 2, "no phones"),
        ("a 1.0 A\nb 0.5\n", 2, "no phones"),
        ("a\ta\nb\tb\na b\t\n", 3, "no phones"),
        ("a,A\nb,\n", 2, "no phones"),
        ("a\tA\nb\tB\nnew york\n", 3, "no phones"),
        ("a,A\nb,\"B\nc,C\nd,D\ne,E\n", 2, "never closed"),
        ("a\tA\n\tB\n", 2, "no word"),
        ("a\tA\nbe\tB E\tverb\n", 2, "one column too many"),
        (&format!("{}\tA\n", "a".repeat(1001)), 1, "limit of 1000"),
    ] {
        let error = parse(content).unwrap_err();
        assert!(error.line == Some(line) && error.cause.contains(cause), "{content:?}: {error}");
    }
    assert!(parse(";;; nothing\n").unwrap_err().cause.contains("no entries"));
}

#[test]
fn phones_without_spaces_get_a_warning() {
    let content: String = (0..20).map(|word| format!("w{word}\twəd{word}\n")).collect();
    assert!(parse(&content).unwrap().warnings()[0].message.contains("spaces separate the phones"));
}

proptest! {
    #[test]
    fn any_text_is_read_or_refused(content in "([aé1 .,;#\"\t\n]|\\(1\\)|word|ipa){0,30}") {
        for entry in parse(&content).iter().flat_map(Lexicon::entries) {
            prop_assert!(!entry.word().is_empty() && entry.phones().all(|phone| !phone.is_empty()));
        }
    }
}
