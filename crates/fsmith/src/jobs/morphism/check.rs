//! Finding a morphism that gives every pair, or the lines that rule one out.

use base::Budget;
use morphism::{CheckSettings, Class, Conflict, Pairs, SolveError, Verdict};
use serde::Serialize;

use super::Rules;
use crate::words::counted;

/// Lines of a conflict that are quoted. The JSON lists them all.
const LINES_SHOWN: usize = 20;
const CHARACTERS_SHOWN: usize = 80;

/// What [`check`] gives.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Checked {
    /// Whether a morphism of the class gives every pair. None if time ran out first.
    pub consistent: Option<bool>,
    /// One that does.
    pub morphism: Option<Rules>,
    /// Why none does.
    #[serde(flatten)]
    pub contradiction: Option<Contradiction>,
    #[serde(skip)]
    class: Class,
    #[serde(skip)]
    pairs: usize,
}

/// Pairs that cannot all hold.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Contradiction {
    /// Their lines.
    pub lines: Vec<usize>,
    /// Whether any fewer of them can.
    pub irreducible: bool,
    #[serde(skip)]
    cause: String,
    /// The first few, as `LINE: input → output`.
    #[serde(skip)]
    quoted: Vec<String>,
}

/// Decides whether a morphism gives all of `pairs`.
///
/// ```
/// use fsmith::{base::{Budget, Split}, jobs::morphism::check, morphism::Pairs};
///
/// let pairs = Pairs::new(Split::Chars, [("ab", "x y"), ("b", "y"), ("a", "z")])?;
/// let checked = check(&pairs, &Default::default(), &Budget::unlimited())?;
/// assert_eq!(checked.consistent, Some(false));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub fn check(pairs: &Pairs, settings: &CheckSettings, budget: &Budget) -> Result<Checked, SolveError> {
    let (consistent, morphism, contradiction) = match morphism::check(pairs, settings, budget)? {
        Verdict::Consistent(found) => (Some(true), Some(Rules(found)), None),
        Verdict::Inconsistent(conflict) => {
            (Some(false), None, Some(Contradiction::of(conflict, pairs, settings.class)))
        }
        Verdict::Undecided => (None, None, None),
    };
    Ok(Checked { consistent, morphism, contradiction, class: settings.class, pairs: pairs.len() })
}

impl Contradiction {
    fn of(Conflict { lines, irreducible, .. }: Conflict, pairs: &Pairs, class: Class) -> Self {
        let blamed: Vec<_> = lines.iter().filter_map(|&line| pairs.on_line(line)).collect();
        let cause = match blamed[..] {
            [pair] if !class.output_lengths(pair.input.len()).contains(&pair.output.len()) => {
                let fault = if pair.output.len() > pair.input.len() { "long" } else { "short" };
                let (input, output) = (counted(pair.input.len(), "input symbol"), pair.output.len());
                format!("This output is too {fault} for the class: {input} cannot give {output}")
            }
            [_] => "This line cannot hold, even alone".to_owned(),
            _ if irreducible => format!("These {} lines cannot all hold, though any fewer can", blamed.len()),
            _ => format!("These {} lines cannot all hold", blamed.len()),
        };
        let quoted = blamed.iter().take(LINES_SHOWN).map(|&pair| {
            let (input, output) = pairs.written(pair);
            format!("{}: {input:.CHARACTERS_SHOWN$} → {output:.CHARACTERS_SHOWN$}", pair.line)
        });
        Self { quoted: quoted.collect(), lines, irreducible, cause }
    }
}

impl Checked {
    /// The result in words, which cite the pairs as `name`.
    pub fn describe(&self, name: &str) -> String {
        let class = self.class;
        if let Some(Rules(found)) = &self.morphism {
            let (count, all) = (counted(found.rules().len(), "rule"), counted(self.pairs, "pair"));
            return format!("Consistent: a morphism of the class {class}, with {count}, gives all {all}.");
        }
        let Some(Contradiction { lines, cause, quoted, .. }) = &self.contradiction else {
            return "Undecided: time ran out. Give more `time=`, or try `fsmith morphism fit` with `method=local`."
                .to_owned();
        };
        let mut text = vec![format!("Inconsistent: no morphism of the class {class} gives every pair.\n{cause}:")];
        text.extend(quoted.iter().map(|pair| format!("  {name}:{pair}")));
        if lines.len() > quoted.len() {
            text.push(format!("  and {} more, which `json=true` lists", lines.len() - quoted.len()));
        }
        text.push("`fsmith morphism fit` finds the morphism that comes closest.".to_owned());
        text.join("\n")
    }
}
