//! Recurrent radial basis function networks that learn automata, on Burn.
