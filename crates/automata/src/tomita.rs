//! Tomita's seven languages over `0` and `1`, and his training sets (Tomita, 1982).

use base::Alphabet;

use crate::{ACCEPT, Machine, REJECT, Sample, Signature, StateId, Transitions};

/// For each state: the target on 0, the target on 1, and whether it accepts.
type Rows = &'static [(usize, usize, bool)];

const LANGUAGES: [Rows; 7] = [
    // 1*
    &[(1, 0, true), (1, 1, false)],
    // (10)*
    &[(1, 2, true), (1, 1, false), (0, 1, false)],
    // No odd run of 1s is followed, anywhere later, by an odd run of 0s.
    &[(0, 1, true), (2, 0, true), (3, 4, false), (2, 3, true), (4, 4, false)],
    // No 000.
    &[(1, 0, true), (2, 0, true), (3, 0, true), (3, 3, false)],
    // An even number of 0s, and of 1s.
    &[(1, 2, true), (0, 3, false), (3, 0, false), (2, 1, false)],
    // The numbers of 1s and of 0s agree modulo 3.
    &[(1, 2, true), (2, 0, false), (0, 1, false)],
    // 0*1*0*1*
    &[(0, 1, true), (2, 1, true), (2, 3, true), (4, 3, true), (4, 4, false)],
];

/// Accepted strings, then rejected ones.
const TRAINING_SETS: [[&str; 2]; 7] = [
    ["1 11 111 1111 11111 111111 1111111 11111111", "0 10 01 00 011 110 11111110 10111111"],
    ["10 1010 101010 10101010 10101010101010", "1 0 11 00 01 101 100 1001010 10110 110101010"],
    [
        "1 0 01 11 00 100 110 111 000 100100 110000011100001 111101100010011100",
        "10 101 010 1010 1110 1011 10001 111010 1001000 11111000 0111001101 11011100110",
    ],
    [
        "1 0 10 01 00 100100 001111110100 0100100100 11100 010",
        "000 11000 0001 000000000 11111000011 1101010000010111 1010010001 0000 00000",
    ],
    [
        "11 00 1001 0101 1010 1000111101 1001100001111010 111111 0000",
        "0 111 011 000000000 1000 01 10 1110010100 010111111110 0001 011",
    ],
    [
        "10 01 1100 101010 111 000000 10111 0111101111 100100100",
        "1 0 11 00 101 011 11001 1111 00000000 010111 10111101111 1001001001",
    ],
    [
        "1 0 10 01 11111 000 00110011 0101 0000100001111 00100 011111011111 00",
        "1010 00110011000 0101010101 1011010 10101 010100 101001 100100110101",
    ],
];

/// The minimal DFA of language `number`, from 1 to 7.
pub fn language(number: usize) -> Option<Machine> {
    let rows = LANGUAGES.get(number.checked_sub(1)?)?;
    let transitions = Transitions::from_fn(rows.len(), 2, |state, symbol| {
        let (on_zero, on_one, _) = rows[state.index()];
        Some(StateId::new([on_zero, on_one][symbol.index()]))
    });
    let outputs = rows.iter().map(|row| if row.2 { ACCEPT } else { REJECT }).collect();
    Machine::new(Signature::dfa(Alphabet::binary()), transitions, outputs).ok()
}

/// Tomita's training set for language `number`, without the empty string.
pub fn training_set(number: usize) -> Option<Sample> {
    let [accepted, rejected] = TRAINING_SETS.get(number.checked_sub(1)?)?;
    let rows =
        accepted.split(' ').map(|string| (string, true)).chain(rejected.split(' ').map(|string| (string, false)));
    Sample::from_labelled(rows).ok()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::Evaluation;

    #[test]
    fn each_language_fits_its_training_set() {
        for number in 1..=7 {
            let record = Evaluation::of(&language(number).unwrap(), &training_set(number).unwrap());
            assert!(record.examples >= 15);
            assert_eq!(record.mistakes, [], "language {number}");
        }
    }
}
