//! Pictures of machines, drawn with no other program.

mod bundle;

pub(crate) use self::bundle::bundles;
