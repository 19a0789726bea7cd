//! A morphism as a result shows it.

use std::fmt::{self, Display};

use morphism::Morphism;
use serde::{Serialize, Serializer};

/// A morphism that displays as a rule on each line, and serialises as a map from each window to its output symbols.
#[derive(Clone, Debug)]
pub struct Rules(pub Morphism);

impl Serialize for Rules {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_map(self.0.named_rules())
    }
}

impl Display for Rules {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.named_rules().try_for_each(|(window, image)| writeln!(f, "{}", written(&window, &image)))
    }
}

/// One rule, as in `x → k s`.
pub(super) fn written(window: &str, image: &[&str]) -> String {
    format!("{window} → {}", if image.is_empty() { "ε".to_owned() } else { image.join(" ") })
}

/// What [`export`] gives.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Exported {
    /// The rules.
    pub morphism: Rules,
}

/// Readies `morphism` for showing. [`save_morphism`](crate::files::save_morphism) writes it.
///
/// ```
/// use fsmith::{base::{Budget, Split}, jobs::morphism::{check, export}, morphism::Pairs};
///
/// let found = check(&Pairs::new(Split::Chars, [("a", "x")])?, &Default::default(), &Budget::unlimited())?;
/// assert_eq!(export(found.morphism.unwrap().0).morphism.to_string(), "a → x\n");
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub fn export(morphism: Morphism) -> Exported {
    Exported { morphism: Rules(morphism) }
}
