//! Regular expressions to DFAs, and back.

mod compile;
mod eliminate;
mod expression;

pub use self::compile::{RegexError, from_regex};
pub(crate) use self::eliminate::{note, to_regex};

#[cfg(test)]
mod tests {
    use base::Alphabet;
    use proptest::prelude::*;
    use regex_automata::meta::Regex;

    use super::*;
    use crate::generate::all_words;
    use crate::generate::tests::machines;
    use crate::{Signature, shortest_difference, tomita};

    fn dfas(names: &[&str]) -> impl Strategy<Value = crate::Machine> + use<> {
        machines(Signature::dfa(Alphabet::new(names).unwrap()))
    }

    proptest! {
        #![proptest_config(crate::generate::tests::cases(256))]

        #[test]
        fn a_dfa_survives_the_trip(machine in prop_oneof![dfas(&["a", "b"]), dfas(&["a", "b", "c", "d", "."]), dfas(&["\n", "*", "]", "é"])]) {
            let back = from_regex(to_regex(&machine).unwrap().trim_end(), Some(machine.signature().inputs())).unwrap();
            prop_assert_eq!(shortest_difference(&machine, &back).unwrap(), None);
        }

        #[test]
        fn bytes_match_as_characters_do(machine in dfas(&["\t", "a", "à", "á", "語"])) {
            // In the C locale, grep takes each byte for a character.
            let as_bytes = |text: &str| text.bytes().map(char::from).collect::<String>();
            let regex = Regex::new(&as_bytes(to_regex(&machine).unwrap().trim_end())).unwrap();
            for word in all_words(5, 0..=3) {
                prop_assert_eq!(regex.is_match(&as_bytes(&machine.signature().spell(&word))), machine.accepts(&word));
            }
        }

        #[test]
        fn words_match_as_they_are_spelled(machine in dfas(&[".*", "a", "a b", "aa"])) {
            let pattern = to_regex(&machine).unwrap();
            let back = from_regex(pattern.trim_end(), Some(machine.signature().inputs())).unwrap();
            prop_assert_eq!(shortest_difference(&machine, &back).unwrap(), None);
            let regex = Regex::new(pattern.trim_end()).unwrap();
            for word in all_words(4, 0..=3) {
                prop_assert_eq!(regex.is_match(&machine.signature().spell(&word)), machine.accepts(&word));
            }
        }
    }

    #[test]
    fn simple_languages_get_simple_expressions() {
        for (number, expected) in [(1, "^1*$\n"), (2, "^(10)*$\n")] {
            assert_eq!(to_regex(&tomita::language(number).unwrap()).unwrap(), expected);
        }
        for pattern in
            ["^a+b?$", "^[a-e]x$", "^[0-7]$", "^$", "^[A-Z]{2,3}-[0-9]{4}$", "^[a-f0-9]{2,}[._-]$", "^(ab){3}$"]
        {
            assert_eq!(to_regex(&from_regex(pattern, None).unwrap()).unwrap().trim_end(), pattern);
        }
    }

    #[test]
    fn only_what_every_locale_reads_alike_is_written() {
        for (pattern, expected) in
            [("[à-ä\t]", "^(\t|à|á|â|ã|ä)$\n"), ("é+a+", "^(é)+a+$\n"), ("[]^-]", "^(-|\\]|\\^)$\n")]
        {
            let machine = from_regex(pattern, None).unwrap();
            assert_eq!((to_regex(&machine).unwrap().as_str(), note(&machine)), (expected, None));
        }
        let machine = from_regex("a\n", None).unwrap();
        assert_eq!(to_regex(&machine).unwrap(), "^a\\x0a$\n");
        assert!(note(&machine).unwrap().contains("grep does not"));
    }

    #[test]
    fn the_alphabet_is_what_a_pattern_names() {
        assert_eq!(from_regex(r"a.[^x]\d?é", None).unwrap().signature().inputs().names().concat(), "0123456789aé");
    }

    #[test]
    fn sizes_that_explode_are_refused() {
        assert!(matches!(from_regex("[01]*1[01]{40}", None), Err(RegexError::TooLarge)));
        let signature = Signature::dfa(Alphabet::binary());
        let tangle = crate::generate::random_machine(&signature, 300, &mut base::seeded(1, &[])).unwrap();
        assert!(to_regex(&tangle).unwrap_err().to_string().contains("characters in a regular expression"));
    }
}
