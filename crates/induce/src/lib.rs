//! Discrete automaton learners: state merging, local search and SAT.
