//! Learn small, readable finite-state machines from examples.
