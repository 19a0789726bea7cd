//! Extraction from a network that is run on many states at once, or whose states were recorded.

mod clusters;
mod exploring;
mod observed;
#[cfg(test)]
mod tests;
mod weighed;

use base::{Alphabet, Symbol};

pub use self::clusters::{Clusters, Vectors};
pub use self::exploring::explore;
pub use self::observed::Observed;
pub use self::weighed::Weighed;

/// Any recurrent network that labels strings. A batch holds its state vectors one after another.
pub trait Batched {
    /// The state before any symbol.
    fn initial_state(&self) -> Vec<f64>;

    /// The state that follows each of `states` on `symbol`.
    fn step(&mut self, states: &[f64], symbol: Symbol) -> Result<Vec<f64>, NetworkError>;

    /// The label of each of `states`.
    fn outputs(&mut self, states: &[f64]) -> Result<Vec<Symbol>, NetworkError>;

    /// The names of all labels given so far. Later ones are added at the end.
    fn labels(&self) -> &Alphabet;
}

/// Why a network cannot be run. The message has the cause and the remedy.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{0}")]
#[non_exhaustive]
pub struct NetworkError(pub String);

impl NetworkError {
    /// An error with this message.
    pub fn new(message: impl ToString) -> Self {
        Self(message.to_string())
    }
}

/// The most numbers in one batch, which bounds the memory that the network needs.
const BATCH_NUMBERS: usize = 1 << 20;

/// A network whose answers are checked, so that nothing after it need doubt them.
struct Checked<'a> {
    network: &'a mut dyn Batched,
    initial: Vec<f64>,
}

impl<'a> Checked<'a> {
    fn new(network: &'a mut dyn Batched) -> Result<Self, NetworkError> {
        let initial = network.initial_state();
        if initial.is_empty() || initial.iter().any(|x| !x.is_finite()) {
            return Err(NetworkError::new("the initial state is empty or not finite; give at least one finite number"));
        }
        Ok(Self { network, initial })
    }

    fn width(&self) -> usize {
        self.initial.len()
    }

    fn batches<'s>(&self, states: &'s [f64]) -> std::slice::Chunks<'s, f64> {
        states.chunks(BATCH_NUMBERS.next_multiple_of(self.width()))
    }

    fn step(&mut self, states: &[f64], symbol: Symbol) -> Result<Vec<f64>, NetworkError> {
        let mut all = Vec::with_capacity(states.len());
        for batch in self.batches(states) {
            let next = self.network.step(batch, symbol)?;
            if next.len() != batch.len() {
                return Err(NetworkError::new("a step changed the number or the size of the states; keep both"));
            }
            if next.iter().any(|x| x.is_nan()) {
                return Err(NetworkError::new("a step gave a state that holds NaN; check the network's weights"));
            }
            all.extend(next);
        }
        Ok(all)
    }

    fn outputs(&mut self, states: &[f64]) -> Result<Vec<Symbol>, NetworkError> {
        let mut all = Vec::new();
        for batch in self.batches(states) {
            let (labels, known) = (self.network.outputs(batch)?, self.network.labels().len());
            if labels.len() * self.width() != batch.len() || labels.iter().any(|label| label.index() >= known) {
                return Err(NetworkError::new("the outputs do not match the states; give one known label for each"));
            }
            all.extend(labels);
        }
        Ok(all)
    }
}

/// A number as it is clustered. The bound keeps squared distances finite where a state grows without end.
fn narrowed(x: f64) -> f32 {
    x.clamp(-1e15, 1e15) as f32
}
