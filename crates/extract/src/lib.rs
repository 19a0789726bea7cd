//! Automaton extraction from state dynamics, and minimisation.
