//! What both halves of fsmith need: alphabets, budgets, limits, seeded randomness and files.
//!
//! ```
//! use base::{Alphabet, Split};
//!
//! let mut alphabet = Alphabet::default();
//! for name in Split::Words.tokens("open read read close") {
//!     alphabet.intern(name)?;
//! }
//! assert_eq!(alphabet.names(), ["open", "read", "close"]);
//! # Ok::<(), base::LimitError>(())
//! ```

mod alphabet;
#[doc(hidden)]
pub mod att;
mod budget;
mod error;
pub mod files;
mod fingerprint;
pub mod limits;
mod meter;
mod random;
#[cfg(feature = "sat")]
#[doc(hidden)]
pub mod sat;
mod setting;
mod split;
pub mod stored;
#[doc(hidden)]
pub mod table;
mod text;
mod text_stream;
mod visible;

pub use alphabet::{Alphabet, AlphabetError, Symbol};
pub use budget::Budget;
pub use error::{Fault, FileError, SettingError, Warning};
pub use fingerprint::Fingerprint;
pub use limits::LimitError;
#[doc(hidden)]
pub use meter::{Meter, Spent};
pub use random::{SeededRng, seeded};
pub use setting::{choose, spell_settings};
pub use split::Split;
pub use text::{Encoding, Text};
#[doc(hidden)]
pub use text_stream::TextStream;
pub use visible::visible;
