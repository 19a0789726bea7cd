//! The templates of raw lines: their text, with what varies blanked.
//!
//! Words with digits, paths and addresses are blanked at once. The rest is Drain (He, Zhu, Zheng and Lyu, 2017): lines
//! of one length and first word are grouped if they share most words. Drain would then blank every word that varies
//! in a group, and so make one event of `status unpacked` and `status installed`. Here a word stays if it has two values
//! only, if one value dominates, or if it tells what comes before or after the line in its trace.

use std::collections::BTreeMap;
use std::ops::Range;

use base::LimitError;
use rustc_hash::FxHashMap;

use crate::limits;

const BLANK: &str = "<*>";
const CALENDAR: [&str; 19] = [
    "Jan", "Feb", "Mar", "Apr", "May", "Jun", "Jul", "Aug", "Sep", "Oct", "Nov", "Dec", "Mon", "Tue", "Wed", "Thu",
    "Fri", "Sat", "Sun",
];
/// The share of its words that a line must have in common with a group.
const LIKENESS: f64 = 0.5;
/// A word with more values is never kept, and one whose commonest value has this share of the lines always is.
const MOST_VALUES: usize = 64;
const DOMINANT_SHARE: f64 = 0.9;
/// What a word must tell about its line's neighbours, in nats a line, beyond what its values cost.
const TELLING_NATS: f64 = 0.15;
/// The lines whose neighbours are looked at.
const LINES_WEIGHED: usize = 500_000;

/// Adds `line` to `shape`, with single spaces and without the values that are sure to vary. `id` lies at `id_span`.
pub fn blank(line: &str, id: &str, id_span: Range<usize>, shape: &mut String) {
    let mut words = line.split_whitespace().peekable();
    while let Some(word) = words.next() {
        let start = word.as_ptr().addr() - line.as_ptr().addr();
        let holds_id = start < id_span.end && id_span.start < start + word.len();
        let is_date = || {
            CALENDAR.contains(&word.trim_matches(['[', '(', ',']))
                && words.peek().is_some_and(|next| has_digit(next) || CALENDAR.contains(next))
        };
        let is_dated = { is_date }();
        shape.extend((!shape.is_empty()).then_some(' '));
        if holds_id
            || is_dated
            || has_digit(word)
            || word.contains(['/', '@', '\\'])
            || (id.len() > 3 && word.contains(id))
        {
            // In `port=22` and `sshd[22]`, the name says what the value is.
            let name = word.split_inclusive(['=', '[', '(']).next().filter(|name| {
                let is_word = name
                    .trim_end_matches(['=', '[', '('])
                    .chars()
                    .all(|letter| letter.is_alphabetic() || "_-.".contains(letter));
                is_word
                    && name.len() > 1
                    && name.len() < word.len()
                    && !(holds_id && id_span.start < start + name.len())
            });
            shape.extend([name.unwrap_or_default(), BLANK]);
            shape.extend(
                name.and_then(|name| [('[', ']'), ('(', ')')].iter().find(|pair| name.ends_with(pair.0)))
                    .map(|pair| pair.1),
            );
        } else {
            shape.push_str(word);
        }
    }
    // Most lines start with a time, which would only clutter every template.
    let clutter = shape.len() - shape.trim_start_matches("<*> ").len();
    shape.drain(..clutter);
}

fn has_digit(word: &str) -> bool {
    word.bytes().any(|byte| byte.is_ascii_digit())
}

/// A line by the number of its shape, and the shapes before and after it in its trace.
pub type Neighboured = (u32, [Option<u32>; 2]);

/// One shape, as mining sees it.
struct Shape<'a> {
    words: Vec<&'a str>,
    lines: f64,
    /// The groups of the lines before and after its own, with their counts.
    neighbours: BTreeMap<(usize, Option<usize>), f64>,
}

/// The templates of the lines that have these `shapes`.
pub fn mine(shapes: &[&str], lines: impl Iterator<Item = Neighboured>) -> Result<Vec<String>, LimitError> {
    let mut shapes: Vec<Shape> = shapes
        .iter()
        .map(|text| Shape { words: text.split(' ').collect(), lines: 0.0, neighbours: BTreeMap::new() })
        .collect();
    let group_of = groups(&shapes)?;
    for (number, (shape, around)) in lines.enumerate() {
        let shape = &mut shapes[shape as usize];
        shape.lines += 1.0;
        for side in (0..2).filter(|_| number < LINES_WEIGHED) {
            *shape.neighbours.entry((side, around[side].map(|other| group_of[other as usize]))).or_default() += 1.0;
        }
    }
    let mut members = BTreeMap::<usize, Vec<&Shape>>::new();
    shapes.iter().zip(group_of).for_each(|(shape, group)| members.entry(group).or_default().push(shape));
    let (mut waiting, mut templates): (Vec<_>, _) = (members.into_values().collect(), Vec::new());
    while let Some(group) = waiting.pop() {
        let splits = (0..group[0].words.len())
            .map(|position| split(&group, position))
            .filter(|parts| (2..=MOST_VALUES).contains(&parts.len()));
        match splits.filter_map(|parts| Some((worth(&parts)?, parts))).min_by(|a, b| b.0.total_cmp(&a.0)) {
            Some((_, parts)) => waiting.extend(parts),
            None => templates.push(template(&group)),
        }
    }
    Ok(templates)
}

/// The number of each shape's group.
fn groups<'a>(shapes: &[Shape<'a>]) -> Result<Vec<usize>, LimitError> {
    // A leaf's groups, each with its number and the words that all its shapes share.
    let mut leaves = FxHashMap::<(usize, &str), Vec<(usize, Vec<&str>)>>::default();
    let (mut count, mut numbers) = (0, Vec::new());
    for Shape { words, .. } in shapes {
        let leaf = leaves.entry((words.len(), key(words[0]))).or_default();
        let shared = |common: &[&str]| {
            words.iter().zip(common).filter(|&(own, other)| *own != BLANK && key(own) == *other).count()
        };
        let needed = LIKENESS * words.iter().filter(|&&word| word != BLANK).count() as f64;
        match leaf.iter_mut().map(|group| (shared(&group.1), group)).rev().max_by_key(|&(shared, _)| shared) {
            Some((shared, (number, common))) if shared as f64 >= needed => {
                common
                    .iter_mut()
                    .zip(words)
                    .filter(|(other, own)| key(own) != **other)
                    .for_each(|(other, _)| *other = BLANK);
                numbers.push(*number);
            }
            _ => {
                limits::LINE_GROUPS.check(leaf.len() + 1)?;
                leaf.push((count, words.iter().map(|word| key(word)).collect()));
                numbers.push(count);
                count += 1;
            }
        }
    }
    Ok(numbers)
}

/// A word, or the `name=` that it starts with.
fn key(word: &str) -> &str {
    word.find('=').map_or(word, |at| &word[..=at])
}

fn split<'a, 'b>(group: &[&'a Shape<'b>], position: usize) -> Vec<Vec<&'a Shape<'b>>> {
    let mut parts = BTreeMap::<&str, Vec<&Shape>>::new();
    group.iter().for_each(|&shape| parts.entry(shape.words[position]).or_default().push(shape));
    parts.into_values().collect()
}

/// What the split tells about neighbours, in nats, if it is to be made.
fn worth(parts: &[Vec<&Shape>]) -> Option<f64> {
    let lines: Vec<f64> = parts.iter().map(|part| part.iter().map(|shape| shape.lines).sum()).collect();
    let tally = |shapes: &mut dyn Iterator<Item = &&Shape>| {
        let mut counts = BTreeMap::<_, f64>::new();
        shapes.flat_map(|shape| &shape.neighbours).for_each(|(&key, &count)| *counts.entry(key).or_default() += count);
        counts
    };
    // Each line has two neighbours. Each kind of neighbour that a part has costs a nat, as in Akaike's criterion.
    let fit = |counts: &BTreeMap<_, f64>| {
        let lines = counts.values().sum::<f64>() / 2.0;
        counts.values().map(|count| count * (count / lines).ln() - 1.0).sum::<f64>() + 2.0_f64.min(counts.len() as f64)
    };
    let pooled = tally(&mut parts.iter().flatten());
    let repeats = |part: &&Vec<&Shape>| part.iter().map(|shape| shape.lines).sum::<f64>() > 1.0;
    let gain = parts.iter().map(|part| fit(&tally(&mut part.iter()))).sum::<f64>()
        - fit(&pooled)
        - 1.5 * (parts.len() - 1) as f64;
    let is_telling = gain > TELLING_NATS * pooled.values().sum::<f64>() / 2.0
        && 2 * parts.iter().filter(repeats).count() > parts.len();
    let is_dominated = lines.iter().any(|&own| own >= DOMINANT_SHARE * lines.iter().sum::<f64>());
    (is_telling || is_dominated || parts.len() == 2).then_some(gain)
}

fn template(group: &[&Shape]) -> String {
    let word = |(position, &first): (usize, &&str)| {
        let all = |holds: &dyn Fn(&str) -> bool| group.iter().all(|shape| holds(shape.words[position]));
        if all(&|word| word == first) {
            first.to_owned()
        } else if key(first).ends_with('=') && all(&|word| key(word) == key(first)) {
            [key(first), BLANK].concat()
        } else {
            BLANK.to_owned()
        }
    };
    group[0].words.iter().enumerate().map(word).collect::<Vec<_>>().join(" ")
}

/// Finds a line's template.
pub struct Matcher<'a> {
    /// By their number of words, the most particular first.
    templates: FxHashMap<usize, Vec<(&'a str, Vec<&'a str>)>>,
}

impl<'a> Matcher<'a> {
    pub fn new(known: &'a [String]) -> Self {
        let mut known: Vec<&str> = known.iter().map(String::as_str).collect();
        known.sort_by_cached_key(|text| (text.matches(BLANK).count(), std::cmp::Reverse(text.len()), *text));
        let mut templates = FxHashMap::<usize, Vec<_>>::default();
        known.into_iter().for_each(|text| {
            templates.entry(text.split(' ').count()).or_default().push((text, text.split(' ').collect()))
        });
        Self { templates }
    }

    pub fn template_of(&self, shape: &str) -> Option<&'a str> {
        let words: Vec<&str> = shape.split(' ').collect();
        let fits = |(own, wanted): (&&str, &&str)| {
            own == wanted || wanted.strip_suffix(BLANK).is_some_and(|name| own.starts_with(name))
        };
        self.templates
            .get(&words.len())?
            .iter()
            .find(|(_, wanted)| words.iter().zip(wanted).all(fits))
            .map(|&(text, _)| text)
    }
}
