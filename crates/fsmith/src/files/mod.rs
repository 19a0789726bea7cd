//! Reading machines and networks, and writing results so that nothing is lost.
//!
//! ```
//! use fsmith::files::{Model, Plan, save_machine};
//!
//! let folder = tempfile::tempdir()?;
//! let outputs = [folder.path().join("machine.dot")];
//! Plan::default().writes_machine(&outputs).check()?;
//! save_machine(&fsmith::automata::tomita::language(4).unwrap(), &outputs).result?;
//!
//! let (model, _warnings) = Model::read(&outputs[0], Default::default(), None)?;
//! assert_eq!(model.into_machine("machine.dot")?.state_count(), 4);
//! assert!(Plan::default().reads(&outputs).writes_machine(&outputs).check().is_err());
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod any_model;
mod model;
mod npz;
mod plan;
mod recording;
mod save;

pub use any_model::AnyModel;
pub use model::Model;
pub use plan::Plan;
pub use recording::Recording;
pub(crate) use save::minimising_advice;
pub use save::{
    Saved, check_forms, save_machine, save_morphism, save_stochastic, save_transducer, save_viewed, sparing,
};
