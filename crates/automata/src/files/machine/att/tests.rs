use base::Text;

use crate::{Kind, Machine, machine_table, read_machine_as};

fn read(att: &str, kind: Option<Kind>) -> (Machine, String) {
    let (machine, warnings) = read_machine_as(&Text::new("m", att), kind).unwrap();
    (machine, warnings.iter().map(ToString::to_string).collect())
}

#[test]
fn fomas_and_hfsts_spellings_are_symbols() {
    for (field, symbol) in [(" ", " "), ("@_SPACE_@", " "), ("@_TAB_@", "\t"), ("a b", "a b"), ("a@_SPACE_@b", "a b")] {
        let (machine, warnings) = read(&format!("0\t1\t{field}\t{field}\n1\n"), None);
        assert_eq!((machine.kind(), warnings.as_str()), (Kind::Dfa, ""));
        assert_eq!(machine.signature().inputs().names(), [symbol]);
    }
}

#[test]
fn weights_are_dropped_aloud_and_an_infinite_one_rules_out() {
    let plain = machine_table(&read("0 1 a\n1 0 b\n1\n", None).0);
    for att in ["0 1 a 0.5\n1 0 b 1.25\n1 0.75\n", "0 1 a a 2\n1 0 b b 3\n1 1 a a Infinity\n0 Infinity\n1\n"] {
        let (machine, warnings) = read(att, None);
        assert_eq!(machine_table(&machine), plain);
        assert!(warnings.starts_with("m:1: weights are dropped"), "{warnings}");
    }
}

#[test]
fn numbers_in_the_fourth_column_are_outputs_unless_the_kind_says_otherwise() {
    let att = "0 1 1 2\n1 0 2 1\n0\n1\n";
    assert_eq!([None, Some(Kind::Dfa)].map(|kind| read(att, kind).0.kind()), [Kind::Mealy, Kind::Dfa]);
}

#[test]
fn what_a_machine_cannot_hold_is_named() {
    let (machine, warnings) = read("0\t0\t@_IDENTITY_SYMBOL_@\t@_IDENTITY_SYMBOL_@\n0\t1\ta\ta\n1\n", None);
    assert!(machine.signature().inputs().names() == ["a"] && warnings.contains("any other symbol"));
    for (att, expected) in [
        ("0\t1\ta\ta\n1\t2\t@0@\t@0@\n2\n", "m:2: this arc has no input"),
        ("0\t1\t@P.CASE.UP@\t@P.CASE.UP@\n1\n", "m:1: this arc is a flag diacritic"),
        ("0\t1\ta\ta\n1\n--\n0\n", "m:3: a second transducer"),
    ] {
        let message = read_machine_as(&Text::new("m", att), None).unwrap_err().to_string();
        assert!(message.starts_with(expected), "{message}");
    }
}
