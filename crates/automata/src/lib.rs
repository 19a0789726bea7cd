//! Samples, prefix trees, finite-state machines and their file formats.
