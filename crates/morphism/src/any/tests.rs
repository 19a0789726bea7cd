//! Holds the solvers for images of any length to trying all morphisms, and to planted codes.

use base::{Budget, Symbol, seeded};
use proptest::prelude::*;
use rand::RngExt;

use crate::fit::local::Solution;
use crate::problem::Problem;
use crate::testing::{config, pairs};
use crate::*;

type Rows = Vec<(String, String)>;
const LONGEST: usize = 4;

/// Every morphism from `abc` to strings of `x` and `y` with images of up to `longest`.
fn morphisms(longest: usize) -> Vec<[String; 3]> {
    let image = |length: usize, bits: usize| (0..length).map(|bit| ['x', 'y'][bits >> bit & 1]).collect::<String>();
    let images: Vec<String> = (0..=longest).flat_map(|n| (0..1 << n).map(move |bits| image(n, bits))).collect();
    let count = images.len();
    (0..count.pow(3)).map(|code| [1, count, count * count].map(|unit| images[code / unit % count].clone())).collect()
}

fn output<'a>(images: &'a [String; 3], input: &'a str) -> impl Iterator<Item = u8> {
    input.bytes().flat_map(|letter| images[usize::from(letter - b'a')].bytes())
}

fn gives(images: &[String; 3], (input, expected): &(String, String)) -> bool {
    output(images, input).eq(expected.bytes())
}

fn spaced(rows: &[(String, String)]) -> Pairs {
    let spaced = |output: &str| output.chars().flat_map(|letter| [letter, ' ']).collect();
    pairs(&rows.iter().map(|(input, output)| (input.clone(), spaced(output))).collect::<Rows>())
}

/// Pairs of a morphism, some of them replaced. No output needs a longer image than [`LONGEST`], unless there is a cap.
fn problems() -> impl Strategy<Value = (Rows, Option<usize>)> {
    let rows = prop::collection::vec(("[abc]{0,3}", prop::option::weighted(0.3, "[xy]{0,4}")), 1..7);
    (["[xy]{0,3}", "[xy]{0,2}", "[xy]{0,1}"], rows, prop::option::of(1..4_usize)).prop_map(|(images, rows, longest)| {
        let row = |(input, wrong): (String, Option<String>)| {
            let right = output(&images, &input).take(longest.map_or(LONGEST, |_| 9)).map(char::from).collect();
            (input, wrong.unwrap_or(right))
        };
        (rows.into_iter().map(row).collect(), longest)
    })
}

proptest! {
    #![proptest_config(config(200))]

    #[test]
    fn check_and_the_open_rules_agree((rows, longest) in problems()) {
        let all = morphisms(longest.unwrap_or(LONGEST));
        let giving = |rows: &[_]| Vec::from_iter(all.iter().filter(|images| rows.iter().all(|row| gives(images, row))));
        let (pairs, budget) = (spaced(&rows), &Budget::unlimited());
        match check(&pairs, &CheckSettings { class: Class::Any, longest, ..Default::default() }, budget)? {
            Verdict::Consistent(found) => {
                let (giving, scope) = (giving(&rows), Scope::new(Class::Any, longest)?);
                prop_assert!(!giving.is_empty());
                for ((name, _), support) in found.named_rules().zip(support(&found, &pairs, scope, budget).unwrap()) {
                    let letter = usize::from(name.as_bytes()[0] - b'a');
                    let is_open = giving.iter().any(|images| images[letter] != giving[0][letter]);
                    let users = rows.iter().filter(|(input, _)| input.contains(&name)).count() as u64;
                    prop_assert_eq!((support.pairs, support.is_open), (users, Some(is_open)));
                }
            }
            Verdict::Inconsistent(Conflict { lines, irreducible }) => {
                let blamed: Rows = lines.iter().map(|line| rows[line - 1].clone()).collect();
                prop_assert!(irreducible && giving(&blamed).is_empty());
                for spared in 0..blamed.len() {
                    prop_assert!(!giving(&[&blamed[..spared], &blamed[spared + 1..]].concat()).is_empty());
                }
            }
            Verdict::Undecided => prop_assert!(false),
        }
    }

    #[test]
    fn fit_agrees((rows, longest) in problems(), most in 0..4_u64) {
        let wrong = |images: &[String; 3]| rows.iter().filter(|row| !gives(images, row)).count() as u64;
        let least = morphisms(longest.unwrap_or(LONGEST)).iter().map(wrong).min().unwrap();
        let (pairs, budget) = (spaced(&rows), &Budget::unlimited());
        let run = |most| {
            let settings = FitSettings { class: Class::Any, longest, budget: most, ..Default::default() };
            fit(&pairs, &ZeroOne, &settings, budget).unwrap()
        };
        let found = run(None);
        prop_assert_eq!([found.total_loss, found.lower_bound], [least; 2]);
        prop_assert_eq!(run(Some(most)).within(most), Some(least <= most));

        // Local search solves most small problems, which would leave the tree search with only proving to do.
        let (problem, _) = Problem::new(&pairs, Scope::new(Class::Any, longest)?, Width::ONE, &mut budget.meter())?;
        let mut best = Solution { images: Vec::new(), loss: u64::MAX, doubts: Vec::new() };
        let bound = super::prove(&problem, &ZeroOne, &mut best, 0, None, budget);
        prop_assert_eq!([bound, best.loss], [least; 2]);
    }

    #[test]
    fn the_bound_under_the_edit_loss_is_true((rows, _) in problems()) {
        let symbols = |letters: &mut dyn Iterator<Item = u8>| Vec::from_iter(letters.map(|it| Symbol::new(it.into())));
        let edits = |images: &[String; 3]| -> u32 {
            let of = |(input, expected): &(String, String)| {
                Levenshtein.between(&symbols(&mut output(images, input)), &symbols(&mut expected.bytes()))
            };
            rows.iter().map(of).sum()
        };
        let least = u64::from(morphisms(3).iter().map(edits).min().unwrap());
        let settings = FitSettings { class: Class::Any, longest: Some(3), ..Default::default() };
        let found = fit(&spaced(&rows), &Levenshtein, &settings, &Budget::unlimited())?;
        prop_assert!(found.lower_bound <= least && least <= found.total_loss);
    }
}

#[test]
fn a_code_is_recovered_and_its_spoiled_pairs_are_named() {
    for (seed, letters) in [(0, 26), (1, 8)] {
        let rng = &mut seeded(seed, &[]);
        let mut string = |lengths, first: u8, letters: u8| -> String {
            (0..rng.random_range(lengths)).map(|_| char::from(first + rng.random_range(0..letters))).collect()
        };
        let code: Vec<String> = (0..30).map(|_| string(0..7, b'a', letters)).collect();
        let encode = |word: &str| word.bytes().map(|letter| code[usize::from(letter - b'A')].as_str()).collect();
        let mut rows: Rows = (0..300).map(|_| string(3..13, b'A', 30)).map(|it| (it.clone(), encode(&it))).collect();
        let is_code = |found: &Morphism| found.named_rules().map(|(_, image)| image.concat()).eq(code.iter().cloned());

        let (settings, budget) = (CheckSettings { class: Class::Any, ..Default::default() }, &Budget::unlimited());
        assert!(matches!(check(&spaced(&rows), &settings, budget), Ok(Verdict::Consistent(found)) if is_code(&found)));
        let narrow = wider(&spaced(&rows), Class::UpToTwo.into(), Width::ONE, 1, budget);
        assert_eq!(narrow, Some(Wider { class: Class::Any, wrong: 0 }));

        rows.iter_mut().step_by(20).for_each(|(_, output)| *output = string(5..40, b'a', letters));
        let (pairs, settings) = (spaced(&rows), FitSettings { class: Class::Any, ..Default::default() });
        let found = fit(&pairs, &ZeroOne, &settings, budget).unwrap();
        assert!(is_code(&found.morphism) && found.is_optimal());
        assert!(mistakes(&found.morphism, &pairs).map(|pair| pair.line).eq((1..300).step_by(20)));
    }
}
