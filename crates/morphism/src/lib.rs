//! Learning string morphisms from unaligned pairs: solvers and reductions.
