//! Finding the morphism with the least total loss.

use std::fmt::{self, Display};

use base::Budget;
use morphism::{Class, FitSettings, LongerRule, Loss, Method, Morphism, Pairs, Scope, SolveError};
use serde::Serialize;

use super::{Evidence, Rules};
use crate::words::{counted, listed};

/// What [`fit`] gives. It displays as its loss, and what is proved of that.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Fitted {
    /// The loss of the morphism over all pairs.
    pub total_loss: u64,
    /// Proved: no morphism of the class has less.
    pub lower_bound: u64,
    /// Whether the two are equal.
    pub optimal: bool,
    /// Whether some morphism is within the budget of loss, if there is one and that is decided.
    pub within_budget: Option<bool>,
    /// The mean loss of a pair.
    pub risk: f64,
    /// The pairs.
    pub pairs: usize,
    /// Those that it gives.
    pub pairs_right: usize,
    /// The lines of the others.
    pub wrong_lines: Vec<usize>,
    /// The best morphism found.
    pub morphism: Rules,
    /// The support of each rule. None if the pairs are many and time ran out.
    #[serde(flatten)]
    pub evidence: Option<Evidence>,
    /// What a user should know and do. It is empty if all is well.
    pub advice: Vec<String>,
    /// Whether the run was cancelled before its proof, so that the morphism should not replace an earlier one.
    #[serde(skip)]
    pub is_unfinished: bool,
    #[serde(flatten)]
    scope: Scope,
    #[serde(skip)]
    is_out_of_time: bool,
    #[serde(skip)]
    settings: FitSettings,
}

/// The morphism of the class that comes closest to `pairs`.
///
/// ```
/// use fsmith::{base::{Budget, Split}, jobs::morphism::fit, morphism::{Pairs, ZeroOne}};
///
/// let pairs = Pairs::new(Split::Chars, [("ab", "x y"), ("ba", "y x"), ("a", "z")])?;
/// let fitted = fit(&pairs, &ZeroOne, &Default::default(), &Budget::unlimited())?;
/// assert_eq!((fitted.wrong_lines, fitted.optimal), (vec![3], true));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub fn fit(pairs: &Pairs, loss: &dyn Loss, settings: &FitSettings, budget: &Budget) -> Result<Fitted, SolveError> {
    let fit = morphism::fit(pairs, loss, settings, budget)?;
    let (scope, is_out_of_time) = (Scope::new(settings.class, settings.longest)?, budget.is_spent());
    let wrong_lines: Vec<usize> = morphism::mistakes(&fit.morphism, pairs).map(|pair| pair.line).collect();
    Ok(Fitted {
        total_loss: fit.total_loss,
        lower_bound: fit.lower_bound,
        optimal: fit.is_optimal(),
        within_budget: settings.budget.and_then(|most| fit.within(most)),
        risk: fit.total_loss as f64 / pairs.len() as f64,
        pairs: pairs.len(),
        pairs_right: pairs.len() - wrong_lines.len(),
        evidence: Evidence::of(&fit.morphism, pairs, scope, budget),
        advice: other_lengths(&fit.morphism, pairs, scope, wrong_lines.len(), budget).into_iter().collect(),
        wrong_lines,
        is_unfinished: budget.is_cancelled() && !fit.is_optimal(),
        morphism: Rules(fit.morphism),
        scope,
        is_out_of_time,
        settings: *settings,
    })
}

/// Says so if the class, and not the data, is to blame for wrong pairs.
fn other_lengths(fitted: &Morphism, pairs: &Pairs, scope: Scope, wrong: usize, budget: &Budget) -> Option<String> {
    let overlong = || morphism::overlong(pairs, scope).filter(|pair| !pair.input.is_empty());
    let lines: Vec<usize> = overlong().map(|pair| pair.line).collect();
    let needed = overlong().map(|pair| pair.output.len().div_ceil(pair.input.len())).max();
    let longer = match morphism::longer_rule(fitted, pairs, scope, budget) {
        Some(LongerRule { window, image, more_pairs, .. }) => {
            let gain = counted(more_pairs, "more pair");
            Some((format!("would fit better: {window} → {} gives {gain}", image.join(" ")), image.len()))
        }
        None => needed.map(|length| {
            (format!("would be needed to fit {}: {}", counted(lines.len(), "line"), listed(&lines)), length)
        }),
    };
    let wider = morphism::wider(pairs, scope, fitted.width(), wrong as u64, budget).map(|wider| {
        let right = counted(pairs.len() - wider.wrong as usize, "pair");
        format!("{} gets {right} right.", scope.widened_to(wider.class))
    });
    let Some((finding, length)) = longer else {
        return wider.map(|wider| format!("Images of other lengths fit better: {wider}"));
    };
    let remedy = wider.unwrap_or_else(|| format!("Try {}.", scope.widened_to(Class::reaching(length))));
    Some(format!("Longer images than {scope} allows {finding}. {remedy}"))
}

impl Fitted {
    /// Whether some morphism is within the budget of loss, if that is known. Without a budget, yes.
    pub fn answer(&self) -> Option<bool> {
        if self.settings.budget.is_some() { self.within_budget } else { Some(true) }
    }

    fn claim(&self) -> String {
        let Self { scope, lower_bound: bound, .. } = self;
        let gap = format!("no morphism of {scope} has a loss below {bound}");
        match (self.settings.budget, self.within_budget) {
            (Some(most), Some(true)) => format!("Yes: that is within the budget of {most}."),
            (Some(most), Some(false)) => format!("No: no morphism of {scope} is within the budget of {most}."),
            (Some(_), None) => format!("Undecided: {gap}. {} may decide it.", self.remedy()),
            (None, _) if self.optimal => format!("Proved optimal: no morphism of {scope} has a lower loss."),
            (None, _) => format!("Not proved optimal: {gap}. {} may close the gap.", self.remedy()),
        }
    }

    /// Only among long images does an exact search end before its time with no proof.
    fn remedy(&self) -> String {
        match self.settings.budget {
            _ if self.settings.method == Method::Local => "`method=exact`".to_owned(),
            _ if self.is_out_of_time => "More `time=`".to_owned(),
            None if self.total_loss == self.wrong_lines.len() as u64 => format!("`budget={}`", self.total_loss - 1),
            _ => "`loss=zero-one`, or a lower `longest=`,".to_owned(),
        }
    }
}

impl Display for Fitted {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let all = counted(self.pairs, "pair");
        writeln!(f, "Total loss {}, with {} of {all} right.", self.total_loss, self.pairs_right)?;
        if !self.wrong_lines.is_empty() {
            writeln!(f, "Wrong lines: {}.", listed(&self.wrong_lines))?;
        }
        writeln!(f, "{}", self.claim())?;
        let doubts = self.evidence.iter().flat_map(Evidence::doubts);
        doubts.chain(self.advice.iter().cloned()).try_for_each(|line| writeln!(f, "{line}"))
    }
}
