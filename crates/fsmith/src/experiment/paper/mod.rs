//! The studies that repeat the experiments of Frasconi, Gori, Maggini and Soda (1996). `docs/paper.md` lists them.

mod bounds;
mod lengths;
mod measures;
mod start;

pub use bounds::Bounds;
pub use start::Start;
