//! Signs that pairs need longer images than their class allows.
//!
//! One is an output that is too long for any morphism of the class. The other is a longer image that, given to one
//! window, makes more pairs hold. The lengths leave only one such image to try for each window of a wrong pair. Both
//! take one pass over the pairs, and the second is quadratic in the length of each wrong pair. A third is a
//! short search among images of any length that does better.

use std::cmp::Reverse;

use base::{Budget, Meter, Spent, Symbol};
use rustc_hash::FxHashMap;

use crate::check::Answer;
use crate::fit::local::Effort;
use crate::problem::Problem;
use crate::{Cell, Class, Morphism, Pair, Pairs, Scope, Width, ZeroOne, any};

/// The pairs whose output is longer than any morphism of `scope` can give.
pub fn overlong(pairs: &Pairs, scope: Scope) -> impl Iterator<Item = Pair<'_>> {
    pairs.iter().filter(move |pair| pair.output.len() > *scope.output_lengths(pair.input.len()).end())
}

/// A morphism of a wider class, as proof that the class is what keeps pairs from holding.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Wider {
    /// The narrowest class that it is in.
    pub class: Class,
    /// The pairs that it gets wrong.
    pub wrong: u64,
}

/// A morphism outside `scope` that gets fewer than `wrong` pairs wrong, if a short search finds one.
pub fn wider(pairs: &Pairs, scope: Scope, width: Width, wrong: u64, budget: &Budget) -> Option<Wider> {
    if scope == Class::Any.into() || wrong == 0 {
        return None;
    }
    let (problem, _) = Problem::with_repeats(pairs, Class::Any.into(), width, &mut budget.meter()).ok()?;
    let (images, own) = match any::decide(&problem, any::BRIEF, budget) {
        Ok(Some(Answer::Yes(images))) => (images, 0),
        _ if wrong == 1 || budget.is_spent() => return None,
        _ => any::climb(&problem, &ZeroOne, Effort::GUESS, budget).map(|found| (found.images, found.loss)).ok()?,
    };
    let lengths = || images.iter().map(|image| image.len());
    let is_outside = lengths().any(|length| !scope.lengths().contains(&length));
    (own < wrong && is_outside).then_some(Wider { class: Class::reaching(lengths().max()?), wrong: own })
}

/// A rule whose image is too long for a class, and which would better a morphism.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct LongerRule {
    /// The window, as it is written.
    pub window: String,
    /// The names of its image's symbols.
    pub image: Vec<String>,
    /// How many more pairs hold if this rule alone is changed.
    pub more_pairs: usize,
}

/// The one change to an image too long for `scope` that makes the most pairs hold, if any makes more hold than now.
///
/// `fitted` must have the alphabets of `pairs` and a rule for each of their windows, as that of [`fit`](crate::fit()) has.
/// Otherwise the answer is None, as it is when the pairs are many and `budget` is spent.
pub fn longer_rule(fitted: &Morphism, pairs: &Pairs, scope: Scope, budget: &Budget) -> Option<LongerRule> {
    if (fitted.inputs(), fitted.outputs()) != (pairs.inputs(), pairs.outputs()) {
        return None;
    }
    let (width, rules) = (fitted.width(), fitted.rules().collect::<Vec<(&[Cell], &[Symbol])>>());
    let (mut holding, mut mended) = (vec![0; rules.len()], FxHashMap::<_, usize>::default());
    let meter = &mut budget.closing_meter();
    for pair in pairs.iter() {
        meter.count(1 + pair.input.len() * width.lookup_steps()).ok()?;
        let padded = width.pad(pair.input);
        let used =
            padded.windows(width.cells()).map(|window| fitted.rule_number(window).map(|rule| (rule, rules[rule].1)));
        let used: Vec<(usize, &[Symbol])> = used.collect::<Option<_>>()?;
        let mut distinct: Vec<usize> = used.iter().map(|&(rule, _)| rule).collect();
        distinct.sort_unstable();
        distinct.dedup();
        let holds = used.iter().flat_map(|&(_, image)| image).eq(pair.output);
        for rule in distinct {
            if holds {
                holding[rule] += 1;
            } else if let Some(image) = mending_image(&used, rule, pair.output, meter).ok()?
                && image.len() > *scope.lengths().end()
            {
                *mended.entry((rule, image)).or_default() += 1;
            }
        }
    }
    // A pair holds with at most one image of a window, so all that hold now would be lost.
    let gains = mended.into_iter().filter(|&((rule, _), count)| count > holding[rule]);
    let (more_pairs, Reverse((rule, image))) =
        gains.map(|(key, count)| (count - holding[key.0], Reverse(key))).max()?;
    let image = fitted.output_names(image).into_iter().map(str::to_owned).collect();
    Some(LongerRule { window: fitted.window_name(rules[rule].0), image, more_pairs })
}

/// The image of `rule` with which the rules that are `used` give `output`, if there is one.
fn mending_image<'a>(
    used: &[(usize, &[Symbol])],
    rule: usize,
    output: &'a [Symbol],
    meter: &mut Meter,
) -> Result<Option<&'a [Symbol]>, Spent> {
    meter.count(used.len())?;
    let others = || used.iter().filter(|&&(own, _)| own != rule).map(|(_, image)| image.len());
    let Some(left) = output.len().checked_sub(others().sum()) else { return Ok(None) };
    let start = used.iter().take_while(|&&(own, _)| own != rule).map(|(_, image)| image.len()).sum();
    let image = &output[start..][..left / (used.len() - others().count())];
    Ok(used.iter().flat_map(|&(own, usual)| if own == rule { image } else { usual }).eq(output).then_some(image))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing::pairs;
    use crate::{FitSettings, ZeroOne, fit};

    fn spelled(rows: &[(&str, &str)]) -> Pairs {
        let spaced = |output: &str| output.chars().flat_map(|letter| [letter, ' ']).collect();
        pairs(&rows.iter().map(|&(input, output)| (input.to_owned(), spaced(output))).collect::<Vec<_>>())
    }

    fn advice(pairs: &Pairs) -> Option<(String, String, usize)> {
        let (class, budget) = (Class::UpToTwo, &Budget::unlimited());
        let found = fit(pairs, &ZeroOne, &FitSettings { class, ..FitSettings::default() }, budget).unwrap();
        longer_rule(&found.morphism, pairs, class.into(), budget)
            .map(|it| (it.window, it.image.join(" "), it.more_pairs))
    }

    const PLAIN: [(&str, &str); 4] = [("лес", "les"), ("тис", "tis"), ("лист", "list"), ("ели", "eli")];

    #[test]
    fn an_output_past_the_longest_of_the_class_is_overlong() {
        let pairs = spelled(&[("щи", "shchi"), ("щит", "shchit"), ("лес", "les"), ("", "a"), ("ь", "")]);
        let lines = |class: Class| overlong(&pairs, class.into()).map(|pair| pair.line).collect::<Vec<_>>();
        assert_eq!(lines(Class::UpToTwo), [1, 4]);
        assert_eq!(lines(Class::VeryFine), [1, 2, 4]);
    }

    #[test]
    fn a_longer_image_is_found_even_if_no_output_is_overlong() {
        let long = [("щит", "shchit"), ("лещ", "leshch"), ("щелищи", "shchelishchi"), ("щи", "shchi")];
        let hidden = spelled(&[&long[..3], &PLAIN].concat());
        assert_eq!(overlong(&hidden, Class::UpToTwo.into()).count(), 0);
        assert_eq!(advice(&hidden), Some(("щ".into(), "s h c h".into(), 3)));
        assert_eq!(advice(&spelled(&[long, PLAIN].concat())), Some(("щ".into(), "s h c h".into(), 4)));
    }

    #[test]
    fn one_wrong_pair_does_not_call_for_a_longer_image() {
        assert_eq!(advice(&spelled(&PLAIN)), None);
        assert_eq!(advice(&spelled(&[&PLAIN[..], &[("лес", "lesss")]].concat())), None);
    }
}
