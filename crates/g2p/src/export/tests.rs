//! The exports against a slow search through their text.

use rustc_hash::FxHashMap;

use crate::testing::{rule_settings, toy_lexicon, toy_model};
use crate::*;

/// The rows of AT&T text, by their first state.
struct Rows<'a>(FxHashMap<&'a str, Vec<Vec<&'a str>>>);

impl<'a> Rows<'a> {
    fn new(text: &'a str) -> Self {
        let mut rows = FxHashMap::<_, Vec<_>>::default();
        text.lines()
            .map(|row| Vec::from_iter(row.split('\t')))
            .for_each(|row| rows.entry(row[0]).or_default().push(row));
        Self(rows)
    }

    /// The cost and the phones of every path from `state` that spells `word`.
    fn paths(&self, state: &str, word: &str) -> Vec<(f64, Vec<&'a str>)> {
        let cost = |field: Option<&&str>| field.map_or(0.0, |cost| cost.parse().unwrap());
        let mut paths = Vec::new();
        for row in &self.0[state] {
            let [_, to, input, output, ..] = row[..] else {
                paths.extend(word.is_empty().then(|| (cost(row.get(1)), Vec::new())));
                continue;
            };
            let Some(rest) = word.strip_prefix(input.trim_start_matches("<eps>")) else { continue };
            let written = Vec::from_iter(Some(output).filter(|&output| output != "<eps>"));
            let longer =
                |(own, phones): (f64, Vec<&'a str>)| (own + cost(row.get(4)), [&written[..], &phones].concat());
            paths.extend(self.paths(to, rest).into_iter().map(longer));
        }
        paths
    }
}

#[test]
fn each_word_has_one_path_through_the_rules() {
    for (cells, words) in [(1, 200), (5, 30), (9, 300)] {
        let mut settings = rule_settings();
        settings.rules.window = morphism::Width::new(cells).unwrap();
        let model = Model::train(&toy_lexicon(words, 0), &settings).unwrap();
        let text = model.to_att().unwrap().transducer;
        let (rows, unseen) = (Rows::new(&text), toy_lexicon(200, 1));
        for word in unseen.entries().iter().map(Entry::word).chain(["c", "aaxce", "hssh"]) {
            let [(_, phones)] = &rows.paths("0", word)[..] else { panic!("{word}") };
            assert_eq!(phones, model.predict(word).phones());
        }
        assert_eq!(model.to_arpa(), Err(ExportError::NoNgrams));
    }
}

#[test]
#[cfg_attr(not(feature = "training"), ignore = "trains a network")]
fn the_shortest_path_is_the_answer_of_the_ngrams() {
    let (text, predictor) =
        (toy_model().to_att().unwrap().transducer, Predictor::new(toy_model()).ngrams_only().unwrap());
    let rows = Rows::new(&text);
    for word in ["cace", "hex", "shice", "a", "xoxi", "tane"] {
        let (paths, answer) = (rows.paths("0", word), predictor.predict(word));
        let (least, phones) = paths.iter().min_by(|a, b| a.0.total_cmp(&b.0)).unwrap();
        let mass =
            |paths: &mut dyn Iterator<Item = &(f64, _)>| paths.map(|(cost, _)| (least - cost).exp()).sum::<f64>();
        let share = mass(&mut paths.iter().filter(|path| path.1 == *phones)) / mass(&mut paths.iter());
        assert_eq!(phones, answer.phones());
        assert!((answer.pronunciations[0].probability - share).abs() < 1e-6);
    }
}

#[test]
#[cfg_attr(not(feature = "training"), ignore = "trains a network")]
fn what_follows_any_ngram_of_the_arpa_file_sums_to_one() {
    let text = toy_model().to_arpa().unwrap();
    let rows = text.lines().map(|row| Vec::from_iter(row.split('\t'))).filter(|row| row.len() > 1);
    let power = |field: Option<&&str>| field.map_or(1.0, |log| 10_f64.powf(log.parse().unwrap()));
    let ngrams: FxHashMap<Vec<&str>, _> =
        rows.map(|row| (row[1].split(' ').collect(), [0, 2].map(|at| power(row.get(at))))).collect();
    let declared: usize = text.lines().filter_map(|row| row.strip_prefix("ngram ")?[2..].parse::<usize>().ok()).sum();
    assert!(
        declared == ngrams.len()
            && ngrams.contains_key(&vec!["<s>", "x}K|S"])
            && ngrams.contains_key(&vec!["e}_", "</s>"])
    );
    let chance = |context: &[&str], token: &[&str]| {
        (0..=context.len()).rev().fold(0.0, |lower, skipped| match ngrams.get(&[&context[skipped..], token].concat()) {
            Some([own, _]) => *own,
            None => lower * ngrams.get(&context[skipped..]).map_or(1.0, |[_, back_off]| *back_off),
        })
    };
    for context in ngrams.keys().step_by(20) {
        let sum: f64 = ngrams.keys().filter(|token| token.len() == 1).map(|token| chance(context, token)).sum();
        assert!((sum - 1.0).abs() < 0.005, "{context:?}: {sum}");
    }
}
