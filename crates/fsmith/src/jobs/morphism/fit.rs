//! Finding the morphism with the least total loss.

use std::fmt::{self, Display};

use base::Budget;
use morphism::{Class, FitSettings, LongerRule, Loss, Method, Morphism, Pairs, SolveError};
use serde::Serialize;

use super::Rules;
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
    /// What a user should know and do. It is empty if all is well.
    pub advice: Vec<String>,
    /// Whether the run was cancelled before its proof, so that the morphism should not replace an earlier one.
    #[serde(skip)]
    pub is_unfinished: bool,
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
    let wrong_lines: Vec<usize> = morphism::mistakes(&fit.morphism, pairs).map(|pair| pair.line).collect();
    Ok(Fitted {
        total_loss: fit.total_loss,
        lower_bound: fit.lower_bound,
        optimal: fit.is_optimal(),
        within_budget: settings.budget.and_then(|most| fit.within(most)),
        risk: fit.total_loss as f64 / pairs.len() as f64,
        pairs: pairs.len(),
        pairs_right: pairs.len() - wrong_lines.len(),
        wrong_lines,
        advice: longer_images(&fit.morphism, pairs, settings.class, budget).into_iter().collect(),
        is_unfinished: budget.is_cancelled() && !fit.is_optimal(),
        morphism: Rules(fit.morphism),
        settings: *settings,
    })
}

/// Says so if the class, and not the data, is to blame for wrong pairs.
fn longer_images(fitted: &Morphism, pairs: &Pairs, class: Class, budget: &Budget) -> Option<String> {
    let overlong: Vec<usize> = morphism::overlong(pairs, class).map(|pair| pair.line).collect();
    let finding = match morphism::longer_rule(fitted, pairs, class, budget) {
        Some(LongerRule { window, image, more_pairs, .. }) => {
            format!("would fit better: {window} → {} gives {}", image.join(" "), counted(more_pairs, "more pair"))
        }
        None if overlong.is_empty() => return None,
        None => format!("would be needed to fit {}: {}", counted(overlong.len(), "line"), listed(&overlong)),
    };
    let remedy = if class == Class::UpToTwo { "" } else { " `class=up-to-two` allows two symbols." };
    Some(format!("Longer images than the class {class} allows {finding}.{remedy}"))
}

impl Fitted {
    /// Whether some morphism is within the budget of loss, if that is known. Without a budget, yes.
    pub fn answer(&self) -> Option<bool> {
        if self.settings.budget.is_some() { self.within_budget } else { Some(true) }
    }

    fn claim(&self) -> String {
        let remedy = if self.settings.method == Method::Local { "`method=exact`" } else { "More `time=`" };
        let bound = self.lower_bound;
        match (self.settings.budget, self.within_budget) {
            (Some(most), Some(true)) => format!("Yes: that is within the budget of {most}."),
            (Some(most), Some(false)) => format!("No: no morphism of the class is within the budget of {most}."),
            (Some(_), None) => format!("Undecided: no loss can be below {bound}. {remedy} may decide it."),
            (None, _) if self.optimal => "Proved optimal: no morphism of the class has a lower loss.".to_owned(),
            (None, _) => format!("Not proved optimal: no loss can be below {bound}. {remedy} may close the gap."),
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
        self.advice.iter().try_for_each(|line| writeln!(f, "{line}"))
    }
}
