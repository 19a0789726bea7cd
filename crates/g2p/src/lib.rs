//! Letter-to-sound models learned from a pronunciation dictionary.
