//! Export as a transducer in AT&T text, with the symbol tables that OpenFst's `fstcompile` takes.
//!
//! Each rule is an arc that reads the middle of its window and writes its image. A state is what two neighbouring
//! windows share, so with context the transducer guesses the symbols ahead; an input has at most one accepting path.

use std::path::Path;

use base::att::{self, Row};
use base::{FileError, files};
use rustc_hash::FxHashMap;

use crate::{Cell, Morphism};

/// The three files of an exported transducer.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Att {
    /// Arcs and final states.
    pub transducer: String,
    /// The table for `--isymbols`.
    pub input_symbols: String,
    /// The table for `--osymbols`.
    pub output_symbols: String,
}

impl Att {
    #[doc(hidden)]
    pub fn new(transducer: String, input_symbols: String, output_symbols: String) -> Self {
        Self { transducer, input_symbols, output_symbols }
    }
}

impl Morphism {
    /// Writes AT&T text if the name ends in `.att`, with `NAME.isyms` and `NAME.osyms` beside it. Otherwise writes JSON.
    pub fn save(&self, path: &Path) -> Result<(), FileError> {
        if !path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("att")) {
            return files::write(path, self.to_json());
        }
        let Att { transducer, input_symbols, output_symbols } = self.to_att();
        att::save(path, [transducer, input_symbols, output_symbols])
    }

    /// This morphism as a transducer.
    ///
    /// White space, and the first character of a name that the format reserves, are written as in `<U+0020>`.
    pub fn to_att(&self) -> Att {
        let reach = self.width().reach();
        let is_padding = |cells: &[Cell]| cells.iter().all(Option::is_none);
        // State 0 stands for every context at the start of a string.
        let mut states: FxHashMap<&[Cell], usize> = FxHashMap::default();
        let mut finals = vec![0];
        let mut last_state = 0;
        let mut rows = Vec::new();
        for (window, image) in self.rules() {
            let [from, to] = [&window[..2 * reach], &window[1..]].map(|context| {
                if is_padding(&context[..reach]) {
                    return 0;
                }
                *states.entry(context).or_insert_with(|| {
                    last_state += 1;
                    finals.extend(is_padding(&context[reach..]).then_some(last_state));
                    last_state
                })
            });
            let mut input = window[reach].map(|symbol| self.inputs().name(symbol));
            let mut at = from;
            let steps = image.len().max(1);
            for step in 0..steps {
                last_state += usize::from(step + 1 < steps);
                let next = if step + 1 < steps { last_state } else { to };
                let output = image.get(step).map(|&symbol| self.outputs().name(symbol));
                rows.push(Row::Arc { from: at, to: next, input: input.take(), output });
                at = next;
            }
        }
        // The first line names the start state.
        rows.extend(finals.into_iter().map(Row::Final));
        rows.sort_by_key(Row::state);
        Att {
            transducer: rows.iter().map(Row::to_string).collect(),
            input_symbols: att::symbol_table(self.inputs()),
            output_symbols: att::symbol_table(self.outputs()),
        }
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use crate::testing::{pairs, rules};
    use crate::{CheckSettings, Class, Verdict, Width, check};

    /// The outputs of all accepting paths from `state`.
    fn run(transducer: &str, state: &str, input: &str) -> Vec<String> {
        let mut outputs = Vec::new();
        for line in transducer.lines() {
            match line.split('\t').collect::<Vec<_>>()[..] {
                [end] if end == state && input.is_empty() => outputs.push(String::new()),
                [from, to, read, written] if from == state => {
                    let tails = input.strip_prefix(&read.replace("<eps>", "")).map(|rest| run(transducer, to, rest));
                    outputs.extend(tails.into_iter().flatten().map(|tail| written.replace("<eps>", "") + &tail));
                }
                _ => {}
            }
        }
        outputs
    }

    proptest! {
        #![proptest_config(crate::testing::config(200))]

        #[test]
        fn the_transducer_gives_what_the_morphism_gives(
            examples in prop::collection::vec(("[ab]{1,5}", "([xy] ){0,4}"), 1..4),
            reach in 0..3_usize,
            other in "[ab]{0,5}",
        ) {
            let settings = CheckSettings { class: Class::UpToTwo, window: Width::new(2 * reach + 1).unwrap(), longest: None };
            if let Verdict::Consistent(morphism) = check(&pairs(&examples), &settings, &Default::default()).unwrap() {
                let transducer = morphism.to_att().transducer;
                prop_assert!(transducer.starts_with('0'));
                for input in examples.iter().map(|(input, _)| input).chain([&other]) {
                    let expected = morphism.translate(input).map(|names| names.concat());
                    prop_assert_eq!(run(&transducer, "0", input), Vec::from_iter(expected));
                }
            }
        }
    }

    #[test]
    fn symbols_that_the_format_reserves_are_escaped() {
        let att = rules(1, &[(" ", "<eps>"), ("%", "")]).to_att();
        assert_eq!(att.transducer, "0\t0\t<U+0020>\t<U+003C>eps>\n0\t0\t%\t<eps>\n0\n");
        assert_eq!(att.output_symbols, "<eps>\t0\n<U+003C>eps>\t1\n");
    }
}
