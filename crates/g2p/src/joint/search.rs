//! Beam search over the readings of a word's letters, from the last letter to the first.
//!
//! Time is linear in the word's length and in the beam's width.

use base::Symbol;
use serde::{Deserialize, Serialize};

use super::shortlist::Shortlist;
use super::{Joint, Rescoring};
use crate::inventory::{Answer, Graphone, Inventory};
use crate::network::{Activations, History};
use crate::ngram::{Context, Matches};
use crate::recurrent::Ensemble;

/// The search for one answer drops what is this many nats behind the leader.
const MARGIN: f32 = 5.5;
/// What it drops within this many nats more still lowers the probability of the answer.
const COUNTED_BEYOND: f32 = 3.0;
/// The network is slow to ask, so a path is dropped without that if this much more would put it past the margin.
const USUAL_NETWORK_COST: f32 = 1.5;
/// The search for a list keeps this many paths for each answer, since several paths may give the same phones.
const PATHS_PER_ANSWER: usize = 4;
/// Recurrent networks may overturn a wider margin, and choose from a beam that is this many times as wide.
const RESCORED_MARGIN: f32 = 9.0;
const RESCORED_BEAMS: usize = 2;
/// They are too slow for what is longer than any word.
pub(crate) const LONGEST_RESCORED: usize = 100;
/// Narrows the beam for a word of many thousand letters, to bound time and memory.
const MOST_STEPS: usize = 1 << 21;

/// One way to read a whole word.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Path {
    pub graphones: Vec<Graphone>,
    /// Its costs under the n-gram model and under the network.
    pub costs: [f32; 2],
}

/// The costs of the `paths` of one word, with that under the `ensemble` as the third.
pub(crate) fn rescored(paths: &[Path], ensemble: &Ensemble, inventory: &Inventory) -> Vec<[f32; 3]> {
    let graphones: Vec<&[Graphone]> = paths.iter().map(|path| &path.graphones[..]).collect();
    let has_choice = paths.len() > 1 && graphones[0].len() <= LONGEST_RESCORED;
    let costs = if has_choice { ensemble.costs(&graphones, inventory) } else { vec![0.0; paths.len()] };
    paths.iter().zip(costs).map(|(path, cost)| [path.costs[0], path.costs[1], cost]).collect()
}

/// A reading of the word's last letters.
#[derive(Clone, Copy, Debug, Default)]
struct Partial {
    costs: [f32; 2],
    context: Context,
    history: History,
    /// Its latest step in the trail.
    step: u32,
    has_phones: bool,
}

#[derive(Clone, Copy, Debug)]
struct Extension {
    total: f32,
    costs: [f32; 2],
    parent: u32,
    graphone: Graphone,
}

impl Joint {
    /// The width and the margin of the search for one answer.
    pub fn first_search(&self, is_rescored: bool) -> (usize, f32) {
        if is_rescored { (RESCORED_BEAMS * self.beam, RESCORED_MARGIN) } else { (self.beam, MARGIN) }
    }
}

/// One thread's buffers for searching one model.
#[derive(Debug)]
pub(crate) struct Search<'a> {
    model: &'a Joint,
    inventory: &'a Inventory,
    activations: Activations,
    beam: Vec<Partial>,
    extensions: Vec<Extension>,
    /// Each step taken, with the step before it.
    trail: Vec<(Graphone, u32)>,
    shortlist: Shortlist,
    /// What the n-grams found for each path of the beam.
    matches: Vec<Matches>,
    /// About how much of the word's probability the margin has left to the beam.
    share_kept: f64,
}

impl<'a> Search<'a> {
    pub fn new(model: &'a Joint, inventory: &'a Inventory) -> Self {
        let activations = model.network.activations();
        let (beam, extensions, trail, shortlist, matches) = Default::default();
        Self { model, inventory, activations, beam, extensions, trail, shortlist, matches, share_kept: 1.0 }
    }

    /// One pronunciation, or else all that a search for `count` finds, the likeliest first. The first is always the same.
    pub fn answers(&mut self, word: &[Symbol], count: usize) -> Vec<Answer> {
        let (width, margin) = self.model.first_search(self.model.rescoring.is_some());
        let paths = self.paths(word, width, margin);
        let leader = self.merge(&paths).swap_remove(0);
        if count == 1 {
            return vec![leader];
        }
        let paths = self.paths(word, width.max(PATHS_PER_ANSWER * count), f32::INFINITY);
        led_by(leader, self.merge(&paths))
    }

    /// The paths that a beam of `width` finds, which are at least one.
    pub(crate) fn paths(&mut self, word: &[Symbol], width: usize, margin: f32) -> Vec<Path> {
        let Self { model, inventory, .. } = *self;
        let width = width.min(MOST_STEPS / word.len().max(1)).max(1);
        let last_chance = word.iter().position(|&letter| inventory.can_sound(letter));
        self.share_kept = 1.0;
        self.trail.clear();
        self.beam.clear();
        self.beam.push(Partial { context: model.ngrams.start(), ..Partial::default() });
        for position in (0..word.len()).rev() {
            self.extend(word, position, margin, last_chance == Some(position));
            self.advance(width);
        }
        let finish = |partial: &Partial| {
            let mut step = partial.step;
            let retrace = |_| {
                let graphone;
                (graphone, step) = self.trail[step as usize];
                graphone
            };
            let [ngram, network] = partial.costs;
            let costs = [ngram + model.ngrams.end_cost(&partial.context), network];
            Path { graphones: word.iter().map(retrace).collect(), costs }
        };
        self.beam.iter().map(finish).collect()
    }

    /// Lists the ways to go on that are within `margin` of the best. If `must_sound`, none leaves the word silent.
    fn extend(&mut self, word: &[Symbol], position: usize, margin: f32, must_sound: bool) {
        let Joint { ngrams, network, mix, .. } = self.model;
        let letter = word[position];
        let (choices, rows) = (self.inventory.choices(letter), network.architecture.choices.row(letter.index()));
        self.shortlist.resize(choices.len());
        self.extensions.clear();
        self.matches.clear();
        let (mut bound, mut has_looked) = (f32::INFINITY, false);
        for (parent, partial) in (0..).zip(&self.beam) {
            self.matches.push(ngrams.costs(&partial.context, choices.start, &mut self.shortlist.ngram_costs));
            let least = self.shortlist.least_ngram_cost();
            let best_total = mix.total([partial.costs[0] + least, partial.costs[1]]);
            if best_total + USUAL_NETWORK_COST > bound {
                continue;
            }
            let needs_sound = must_sound && !partial.has_phones;
            let most = if needs_sound { f32::INFINITY } else { least + margin.min(bound - best_total) / mix.0[0] };
            let ask = |rows: &[u32], costs: &mut [f32]| {
                if !std::mem::replace(&mut has_looked, true) {
                    network.look_at(word, position, &mut self.activations);
                }
                network.costs(rows, &partial.history, &mut self.activations, costs);
            };
            for (place, [ngram, network]) in self.shortlist.within(most, rows, ask) {
                let graphone = (choices.start + place) as Graphone;
                let costs = [partial.costs[0] + ngram, partial.costs[1] + network];
                let total = mix.total(costs);
                if total <= bound + COUNTED_BEYOND && !(needs_sound && self.inventory.sound(graphone).is_empty()) {
                    bound = bound.min(total + margin);
                    self.extensions.push(Extension { total, costs, parent, graphone });
                }
            }
        }
        if margin.is_finite() && self.extensions.len() > 1 {
            let [mut dropped, mut kept] = [0.0; 2];
            self.extensions.retain(|extension| {
                let is_kept = extension.total <= bound;
                *if is_kept { &mut kept } else { &mut dropped } += (bound - margin - extension.total).exp();
                is_kept
            });
            self.share_kept *= f64::from(kept / (kept + dropped));
        }
    }

    /// Makes the best extensions the new beam.
    fn advance(&mut self, width: usize) {
        let rank = |one: &Extension, other: &Extension| {
            one.total.total_cmp(&other.total).then((one.parent, one.graphone).cmp(&(other.parent, other.graphone)))
        };
        if self.extensions.len() > width {
            self.extensions.select_nth_unstable_by(width, rank);
            self.extensions.truncate(width);
        }
        self.extensions.sort_unstable_by(rank);
        let parents = self.beam.len();
        for &Extension { costs, parent, graphone, .. } in &self.extensions {
            let (matches, parent) = (&self.matches[parent as usize], self.beam[parent as usize]);
            let sound = self.inventory.sound(graphone);
            self.beam.push(Partial {
                costs,
                context: self.model.ngrams.advance(matches, graphone),
                history: parent.history.after(sound),
                step: self.trail.len() as u32,
                has_phones: parent.has_phones || !sound.is_empty(),
            });
            self.trail.push((graphone, parent.step));
        }
        self.beam.drain(..parents);
    }

    /// Adds up the paths that give the same phones.
    fn merge(&self, paths: &[Path]) -> Vec<Answer> {
        let shares: Vec<f64> = match &self.model.rescoring {
            Some(Rescoring { ensemble, mix }) if paths[0].graphones.len() <= LONGEST_RESCORED => {
                mix.shares(rescored(paths, ensemble, self.inventory).into_iter()).collect()
            }
            _ => self.model.mix.shares(paths.iter().map(|path| path.costs)).collect(),
        };
        let answer = |(path, share): (&Path, f64)| Answer {
            phones: self.inventory.pronunciation(&path.graphones),
            probability: share * self.share_kept,
        };
        let mut answers: Vec<Answer> = paths.iter().zip(shares).map(answer).collect();
        answers.sort_by(|one, other| one.phones.cmp(&other.phones));
        answers.dedup_by(|later, kept| {
            let is_same = later.phones == kept.phones;
            kept.probability = (kept.probability + if is_same { later.probability } else { 0.0 }).min(1.0);
            is_same
        });
        answers.sort_by(|one, other| other.probability.total_cmp(&one.probability).then(one.phones.cmp(&other.phones)));
        answers
    }
}

/// `answers` with `leader` first. In the rare case that it overtakes others, they all share their probability evenly.
fn led_by(leader: Answer, mut answers: Vec<Answer>) -> Vec<Answer> {
    let place = answers.iter().position(|answer| answer.phones == leader.phones).unwrap_or_else(|| {
        answers.push(Answer { probability: 0.0, ..leader });
        answers.len() - 1
    });
    let overtaken = &mut answers[..=place];
    let even = overtaken.iter().map(|answer| answer.probability).sum::<f64>() / overtaken.len() as f64;
    overtaken.iter_mut().for_each(|answer| answer.probability = even);
    overtaken.rotate_right(1);
    answers
}

#[cfg(test)]
mod tests {
    use rustc_hash::FxHashMap;

    use super::*;
    use crate::model::Engine;
    use crate::testing::toy_model;

    /// The cost of one path, with no search.
    fn cost(model: &Joint, inventory: &Inventory, graphones: &[Graphone]) -> f32 {
        let word = inventory.spelling(graphones);
        let (mut context, mut history, mut sums) = (model.ngrams.start(), History::default(), [0.0; 2]);
        let mut activations = model.network.activations();
        for (position, &graphone) in graphones.iter().enumerate().rev() {
            let choices = inventory.choices(word[position]);
            let mut costs = vec![0.0; choices.len()];
            let matches = model.ngrams.costs(&context, choices.start, &mut costs);
            sums[0] += costs[usize::from(graphone) - choices.start];
            model.network.look_at(&word, position, &mut activations);
            let rows = model.network.architecture.choices.row(word[position].index());
            model.network.costs(rows, &history, &mut activations, &mut costs);
            sums[1] += costs[usize::from(graphone) - choices.start];
            context = model.ngrams.advance(&matches, graphone);
            history = history.after(inventory.sound(graphone));
        }
        model.mix.total([sums[0] + model.ngrams.end_cost(&context), sums[1]])
    }

    #[test]
    #[cfg_attr(not(feature = "training"), ignore = "trains a network")]
    fn a_wide_search_gives_the_probabilities_of_all_paths() {
        let model = toy_model();
        let (Engine::Joint(joint), inventory) = (&model.engine, &model.inventory) else { unreachable!() };
        for word in ["cace", "hex", "shice", "e", "he"] {
            let (letters, _) = model.spelling.read(word, inventory.letters());
            let mut paths = vec![Vec::new()];
            for &letter in &letters {
                let longer = |path: &Vec<Graphone>| {
                    inventory.choices(letter).map(|next| [&path[..], &[next as Graphone]].concat()).collect::<Vec<_>>()
                };
                paths = paths.iter().flat_map(longer).collect();
            }
            let mut expected: FxHashMap<Vec<Symbol>, f64> = FxHashMap::default();
            for path in &paths {
                *expected.entry(inventory.pronunciation(path)).or_default() +=
                    f64::from(-cost(joint, inventory, path)).exp();
            }
            expected.remove(&Vec::new());
            let total: f64 = expected.values().sum();
            let answers = Search::new(joint, inventory).answers(&letters, paths.len() + 1);
            assert_eq!(answers.len(), expected.len(), "{word}");
            for answer in answers {
                assert!((answer.probability - expected[&answer.phones] / total).abs() < 1e-3, "{word}");
            }
        }
    }

    #[test]
    #[cfg_attr(not(feature = "training"), ignore = "trains a network")]
    fn the_quick_search_finds_what_a_wide_one_does() {
        let model = toy_model();
        let (Engine::Joint(joint), inventory) = (&model.engine, &model.inventory) else { unreachable!() };
        let mut search = Search::new(joint, inventory);
        for entry in crate::testing::toy_lexicon(200, 1).entries() {
            let (letters, _) = model.spelling.read(entry.word(), inventory.letters());
            let paths = search.paths(&letters, 200, f32::INFINITY);
            let (wide, quick) = (search.merge(&paths).remove(0), search.answers(&letters, 1).remove(0));
            assert_eq!(quick.phones, wide.phones);
            assert!((quick.probability - wide.probability).abs() < 0.05, "{quick:?}, {wide:?}");
        }
    }

    #[test]
    fn the_plain_answer_leads_every_list() {
        let answer = |phone, probability| Answer { phones: vec![Symbol::new(phone)], probability };
        let list = led_by(answer(1, 0.9), vec![answer(0, 0.5), answer(1, 0.25), answer(2, 0.125)]);
        assert_eq!(list, [answer(1, 0.375), answer(0, 0.375), answer(2, 0.125)]);
        assert_eq!(led_by(answer(1, 0.9), vec![answer(0, 1.0)]), [answer(1, 0.5), answer(0, 0.5)]);
    }
}
