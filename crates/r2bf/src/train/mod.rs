//! Training networks on a sample. All that needs Burn is here.

mod cohorts;
mod descent;
mod fused;
mod hint;
mod learner;
mod model;
mod normalised;
mod recipe;
mod search;
mod second_order;
#[cfg(test)]
mod tests;
mod trainer;

pub use learner::NetworkLearner;
pub use model::Recurrent;
pub use search::NetworkSearch;
pub use second_order::SecondOrder;
pub use trainer::Trainer;
