//! Finding a morphism that gives every pair, or the lines that rule one out.

use base::Budget;
use morphism::{CheckSettings, Class, Conflict, Pairs, Scope, SolveError, Verdict};
use serde::Serialize;

use super::{Evidence, Rules};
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
    /// The support of each rule. None if the pairs are many and time ran out.
    #[serde(flatten)]
    pub evidence: Option<Evidence>,
    /// Why none does.
    #[serde(flatten)]
    pub contradiction: Option<Contradiction>,
    #[serde(flatten)]
    scope: Scope,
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
    /// A wider class to try, if the lengths of the images are the cause.
    pub wider_class: Option<Class>,
    /// Whether a morphism of that class is known to give every pair.
    #[serde(skip)]
    is_wider_enough: bool,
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
    let scope = Scope::new(settings.class, settings.longest)?;
    let (consistent, morphism, contradiction) = match morphism::check(pairs, settings, budget)? {
        Verdict::Consistent(found) => (Some(true), Some(Rules(found)), None),
        Verdict::Inconsistent(conflict) => {
            let enough = morphism::wider(pairs, scope, settings.window, 1, budget).map(|wider| wider.class);
            (Some(false), None, Some(Contradiction::of(conflict, pairs, scope, enough)))
        }
        Verdict::Undecided => (None, None, None),
    };
    let evidence = morphism.as_ref().and_then(|Rules(found)| Evidence::of(found, pairs, scope, budget));
    Ok(Checked { consistent, morphism, evidence, contradiction, scope, pairs: pairs.len() })
}

impl Contradiction {
    fn of(Conflict { lines, irreducible, .. }: Conflict, pairs: &Pairs, scope: Scope, enough: Option<Class>) -> Self {
        let blamed: Vec<_> = lines.iter().filter_map(|&line| pairs.on_line(line)).collect();
        let mut wider_class = enough;
        let cause = match blamed[..] {
            [pair] if !scope.output_lengths(pair.input.len()).contains(&pair.output.len()) => {
                if !pair.input.is_empty() {
                    wider_class.get_or_insert(Class::reaching(pair.output.len().div_ceil(pair.input.len())));
                }
                let fault = if pair.output.len() > pair.input.len() { "long" } else { "short" };
                let (input, output) = (counted(pair.input.len(), "input symbol"), pair.output.len());
                format!("This output is too {fault} for the class: {input} cannot give {output}")
            }
            [_] => "This line cannot hold, even alone".to_owned(),
            _ if irreducible => format!("These {} lines cannot all hold, though any fewer can", blamed.len()),
            _ => format!("These {} lines cannot all hold, and more `time=` may show that fewer cannot", blamed.len()),
        };
        let quoted = blamed.iter().take(LINES_SHOWN).map(|&pair| {
            let (input, output) = pairs.written(pair);
            format!("{}: {input:.CHARACTERS_SHOWN$} → {output:.CHARACTERS_SHOWN$}", pair.line)
        });
        Self { quoted: quoted.collect(), lines, irreducible, wider_class, is_wider_enough: enough.is_some(), cause }
    }
}

impl Checked {
    /// The result in words, which cite the pairs as `name`.
    pub fn describe(&self, name: &str) -> String {
        let scope = self.scope;
        if let Some(Rules(found)) = &self.morphism {
            let (count, all) = (counted(found.rules().len(), "rule"), counted(self.pairs, "pair"));
            let mut text = vec![format!("Consistent: a morphism of {scope}, with {count}, gives all {all}.")];
            text.extend(self.evidence.iter().flat_map(Evidence::doubts));
            return text.join("\n");
        }
        let Some(Contradiction { lines, cause, quoted, wider_class, is_wider_enough, .. }) = &self.contradiction else {
            return "Undecided: time ran out. Give more `time=`, or try `fsmith morphism fit` with `method=local`."
                .to_owned();
        };
        let mut text = vec![format!("Inconsistent: no morphism of {scope} gives every pair.\n{cause}:")];
        text.extend(quoted.iter().map(|pair| format!("  {name}:{pair}")));
        if lines.len() > quoted.len() {
            text.push(format!("  and {} more, which `json=true` lists", lines.len() - quoted.len()));
        }
        text.extend(wider_class.map(|class| match (is_wider_enough, scope.widened_to(class)) {
            (true, wider) => format!("The lengths of the images are the cause: {wider} gives every pair."),
            (false, wider) => format!("Try {wider}, which allows that length."),
        }));
        text.push("`fsmith morphism fit` finds the morphism that comes closest.".to_owned());
        text.join("\n")
    }
}
