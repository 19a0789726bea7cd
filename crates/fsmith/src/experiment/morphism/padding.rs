//! The study `padding`: section 4.3's claim that padding pairs and training a classifier can miss the optimum.
//!
//! Every dictionary of one size is tried. Outputs are padded with a dummy symbol to the length of their inputs, and a
//! classifier gives each letter one symbol or the dummy. It misses if every classifier that gets the most symbols right
//! has a higher zero-one loss than the best morphism, so that no way of breaking ties could save it.

use anyhow::{Result, ensure};
use automata::generate::all_words;
use base::{Budget, SettingError, Split, Symbol};
use morphism::{FitSettings, Pairs, ZeroOne};
use serde::Deserialize;
use serde_json::json;

use crate::experiment::study::{Run, Study};

const LETTERS: [&str; 3] = ["a", "b", "c"];
const OUTPUTS: [&str; 2] = ["x", "y"];

#[derive(Clone, Copy, PartialEq, Deserialize)]
#[serde(rename_all = "lowercase")]
enum Place {
    /// Dummies go after the output.
    End,
    /// Dummies go wherever suits the classifier best.
    Best,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Padding {
    /// The symbols in all inputs and outputs.
    size: usize,
    place: Place,
}

/// A pair, with how each classifier does on it: the symbols that it gets right, and whether the output is wrong.
struct Entry {
    input: Vec<Symbol>,
    output: Vec<Symbol>,
    marks: Vec<(usize, bool)>,
}

impl Study for Padding {
    fn check(&self) -> Result<(), SettingError> {
        SettingError::require((1..=9).contains(&self.size), "size", self.size, "1 to 9")
    }

    fn columns(&self) -> Vec<&'static str> {
        vec!["dictionaries", "misses", "share", "example", "padded_loss", "optimum"]
    }

    fn run(&self, run: &mut Run) -> Result<()> {
        let entries = self.entries();
        let (mut dictionaries, mut misses, mut first) = (0, 0, None);
        each_dictionary(&entries, self.size, &mut Vec::new(), &mut |dictionary| {
            let total = |classifier: usize| {
                let marks = dictionary.iter().map(|entry| entry.marks[classifier]);
                marks.fold((0, 0), |(right, loss), mark| (right + mark.0, loss + usize::from(mark.1)))
            };
            let totals = (0..dictionary[0].marks.len()).map(total);
            let padded = totals.clone().min_by_key(|&(right, loss)| (std::cmp::Reverse(right), loss)).map(|it| it.1);
            let optimum = totals.map(|(_, loss)| loss).min();
            dictionaries += 1;
            if padded > optimum {
                misses += 1;
                first
                    .get_or_insert_with(|| (dictionary.iter().map(|entry| entry.written()).collect(), padded, optimum));
            }
        });
        let mut row =
            json!({ "dictionaries": dictionaries, "misses": misses, "share": misses as f64 / dictionaries as f64 });
        if let Some((pairs, padded, optimum)) = first {
            let pairs: Vec<(String, String)> = pairs;
            let shown: Vec<_> = pairs.iter().map(|(input, output)| format!("⟨{input}, {output}⟩")).collect();
            let pairs = Pairs::new(Split::Chars, pairs)?;
            let exact = morphism::fit(&pairs, &ZeroOne, &FitSettings::default(), &Budget::unlimited())?;
            ensure!(optimum == Some(exact.total_loss as usize), "the exact solver and enumeration disagree");
            (row["example"], row["padded_loss"], row["optimum"]) =
                (shown.join(" ").into(), padded.into(), optimum.into());
        }
        run.row(row);
        Ok(())
    }
}

impl Padding {
    /// All pairs that fit the size and can be padded, the smallest first.
    fn entries(&self) -> Vec<Entry> {
        let classifiers: Vec<_> = all_words(OUTPUTS.len() + 1, LETTERS.len()..=LETTERS.len()).collect();
        let mut entries = Vec::new();
        for input in all_words(LETTERS.len(), 1..=self.size) {
            for output in all_words(OUTPUTS.len(), 0..=input.len().min(self.size - input.len())) {
                let mark = |classifier: &Vec<Symbol>| {
                    let class =
                        |letter: &Symbol| Some(classifier[letter.index()]).filter(|it| it.index() < OUTPUTS.len());
                    let predicted: Vec<Option<Symbol>> = input.iter().map(class).collect();
                    (self.symbols_right(&predicted, &output), !predicted.iter().flatten().eq(&output))
                };
                let marks = classifiers.iter().map(mark).collect();
                entries.push(Entry { input: input.clone(), output, marks });
            }
        }
        entries.sort_by_key(Entry::size);
        entries
    }

    fn symbols_right(&self, predicted: &[Option<Symbol>], output: &[Symbol]) -> usize {
        let Some((first, rest)) = predicted.split_first() else { return 0 };
        let may_pad = output.is_empty() || (self.place == Place::Best && output.len() < predicted.len());
        let padded = may_pad.then(|| usize::from(first.is_none()) + self.symbols_right(rest, output));
        let given =
            output.split_first().map(|(&own, tail)| usize::from(*first == Some(own)) + self.symbols_right(rest, tail));
        padded.max(given).unwrap_or(0)
    }
}

impl Entry {
    fn size(&self) -> usize {
        self.input.len() + self.output.len()
    }

    fn written(&self) -> (String, String) {
        let input = Split::Chars.join(self.input.iter().map(|letter| LETTERS[letter.index()]));
        (input, Split::Words.join(self.output.iter().map(|symbol| OUTPUTS[symbol.index()])))
    }
}

/// Visits each multiset of `entries` whose sizes add up to `room`.
fn each_dictionary<'a>(
    entries: &'a [Entry],
    room: usize,
    chosen: &mut Vec<&'a Entry>,
    visit: &mut impl FnMut(&[&Entry]),
) {
    if room == 0 {
        return visit(chosen);
    }
    for (index, entry) in entries.iter().enumerate().take_while(|(_, entry)| entry.size() <= room) {
        chosen.push(entry);
        each_dictionary(&entries[index..], room - entry.size(), chosen, visit);
        chosen.pop();
    }
}
